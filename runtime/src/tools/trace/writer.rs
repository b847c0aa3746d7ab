//! Writes PEs' events in the array form of Chrome's JSON trace format, which needs no end to be read.

use std::fmt::{self, Write as _};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{OFlags, fcntl_setfl};
use symheap_cuda_device::process::making_files;

use super::MOST_TRACKS;
use super::event::{Batch, Event, Operation, What, now};
use super::traffic::Summary;
use crate::base::op::{Segment, SymAddr};
use crate::base::wait::pe_list;
use crate::segment::named;
use crate::{Error, MAX_PES, Result};

/// Makes an empty trace file, or says why not.
pub(crate) fn create_file(path: &Path) -> Result<File> {
    let mut options = File::options();
    // A pipe with no reader is refused, not waited for.
    options.write(true).create(true).truncate(true).custom_flags(libc::O_NONBLOCK);
    let file = making_files(|| {
        let mut file = options.open(path)?;
        fcntl_setfl(&file, OFlags::empty())?;
        file.write_all(b"[").map(|()| file)
    });
    file.map_err(|cause| {
        Error::system(format_args!("write the trace to {path:?} (SYMHEAP_TRACE)"), cause)
    })
}

/// What a PE has last said of itself.
#[derive(Clone, Default)]
struct PeStatus {
    is_named: bool,
    has_ended: bool,
    dropped: u64,
    traffic: Summary,
}

pub(crate) struct Writer {
    path: PathBuf,
    out: BufWriter<File>,
    /// The first failure to write. Counting goes on after it.
    outcome: io::Result<()>,
    separator: &'static str,
    /// Time 0, on this process's clock.
    origin: u64,
    events: u64,
    pes: Vec<PeStatus>,
}

/// Nanoseconds, shown as the format's microseconds.
struct Micros(u64);

impl fmt::Display for Micros {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

/// A JSON string. Not by serde_json, whose comparisons would break type inference in our users' code.
struct Quoted<'a>(&'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        self.0.chars().try_for_each(|c| match c {
            '"' | '\\' | ..' ' => write!(f, "\\u{:04x}", c as u32),
            _ => f.write_char(c),
        })?;
        f.write_char('"')
    }
}

impl Writer {
    pub fn open(path: PathBuf, size: usize) -> Result<Self> {
        Ok(Self {
            out: BufWriter::with_capacity(1 << 16, create_file(&path)?),
            path,
            outcome: Ok(()),
            separator: "\n",
            origin: now(),
            events: 0,
            pes: vec![PeStatus::default(); size],
        })
    }

    /// Viewers treat process 0 specially, and want no two threads or processes to share a number.
    fn line(&mut self, pe: usize, track: u32, fields: fmt::Arguments<'_>) {
        let (pid, tid) = (pe + 1, 2 * MAX_PES + pe * MOST_TRACKS + track as usize);
        if self.outcome.is_ok() {
            let separator = std::mem::replace(&mut self.separator, ",\n");
            self.outcome = write!(self.out, r#"{separator}{{"pid":{pid},"tid":{tid},{fields}}}"#);
        }
    }

    fn describe(&mut self, pe: usize, track: u32, what: &str, key: &str, value: &dyn fmt::Display) {
        let args = format!(r#"{{"{key}":{value}}}"#);
        self.line(pe, track, format_args!(r#""ph":"M","name":"{what}","args":{args}"#));
    }

    pub fn write(&mut self, pe: usize, batch: Batch) {
        let Batch { alignment, names, events, dropped, traffic, is_last } = batch;
        if !self.pes[pe].is_named {
            let clock = format!("clock within {} us", alignment.error.div_ceil(1000));
            self.describe(pe, 0, "process_name", "name", &Quoted(&format!("PE {pe}")));
            self.describe(pe, 0, "process_sort_index", "sort_index", &pe);
            self.describe(pe, 0, "process_labels", "labels", &Quoted(&clock));
        }
        self.pes[pe] = PeStatus { is_named: true, has_ended: is_last, dropped, traffic };
        for (track, name) in names {
            self.describe(pe, track, "thread_name", "name", &Quoted(&name));
        }
        for event in events {
            // A PE may have been waiting in init before the file was opened.
            let since_origin = |time: u64| {
                time.saturating_add_signed(alignment.offset).saturating_sub(self.origin)
            };
            let [start, end] =
                [event.start, event.start.saturating_add(event.len)].map(since_origin);
            self.event(pe, Event { start, len: end - start, ..event });
        }
        // This process may be killed too.
        if self.outcome.is_ok() {
            self.outcome = self.out.flush();
        }
    }

    fn event(&mut self, pe: usize, Event { track, start, len, what }: Event) {
        self.events += 1;
        let (start, len) = (Micros(start), Micros(len));
        let mut slice = |rest: fmt::Arguments<'_>| {
            self.line(pe, track, format_args!(r#""ph":"X","ts":{start},"dur":{len},{rest}"#))
        };
        match what {
            What::Fence => slice(format_args!(r#""cat":"ordering","name":"fence""#)),
            What::Quiet => slice(format_args!(r#""cat":"ordering","name":"quiet""#)),
            What::Operation(Operation { opcode, peer, bytes, route, by, at: (code, offset) }) => {
                let at = Segment::from_code(code.into())
                    .map(|segment| named(SymAddr { segment, offset }));
                slice(format_args!(
                    r#""cat":"{by}","name":"{opcode}","args":{{"peer":{peer},"bytes":{bytes},"route":"{route}","at":"{}"}}"#,
                    at.unwrap_or_default()
                ))
            }
            What::Span { category, text, finished } => {
                let text = text.strip_prefix("in ").unwrap_or(&text);
                let name = Quoted(text.split_once(", ").map_or(text, |(name, _)| name));
                slice(format_args!(
                    r#""cat":"{category}","name":{name},"args":{{"what":{},"finished":{finished}}}"#,
                    Quoted(text)
                ))
            }
        }
    }

    /// Completes the file, and prints the table on standard error. Returns whether all was written.
    pub fn close(mut self) -> bool {
        let earlier = std::mem::replace(&mut self.outcome, Ok(()));
        let outcome =
            earlier.and_then(|()| self.out.write_all(b"\n]\n")).and_then(|()| self.out.flush());
        let (path, events) = (self.path.display(), self.events);
        let mut text = match &outcome {
            Ok(()) => format!("symheap: wrote {events} events to {path}"),
            Err(cause) => format!("symheap: could not write all of the trace to {path}: {cause}"),
        };
        if let dropped @ 1.. = self.pes.iter().fold(0, |sum, pe| pe.dropped.saturating_add(sum)) {
            text += &format!(", and dropped {dropped}, which the table still counts");
        }
        let cut: Vec<_> = (0..self.pes.len()).filter(|&pe| !self.pes[pe].has_ended).collect();
        if !cut.is_empty() {
            text += &format!("; the last moments of {} are missing", pe_list(&cut));
        }
        let mut traffic = Summary::default();
        self.pes.iter().for_each(|pe| traffic.absorb(&pe.traffic));
        let _ = io::stderr().write_all(format!("{text}\n{}", traffic.table()).as_bytes());
        outcome.is_ok()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_threads_name_cannot_break_the_file() {
        assert_eq!(super::Quoted("é\"\\\n").to_string(), r#""é\u0022\u005c\u000a""#);
    }
}
