//! The relays' part in a trace: the root writes it, and all give it time when the job fails.

use std::collections::BTreeSet;
use std::time::Instant;

use super::{NOTICE_TIME, Relay, post};
use crate::control::notes::{Down, Up};
use crate::control::socket::FromHub;
use crate::tools::trace::{Reply, Writer, now};

#[derive(Default)]
pub(super) struct Tracing {
    /// The PEs whose events pass here, until their last have.
    senders: BTreeSet<usize>,
    /// The job's failure, or a batch since then.
    last_news: Option<Instant>,
    writer: Option<Writer>,
    /// No more is waited for.
    is_over: bool,
    /// The file could not take all of the trace.
    pub is_cut_short: bool,
}

impl Tracing {
    /// Completes the file, and returns whether it was open.
    pub fn close(&mut self) -> bool {
        self.writer.take().map(|writer| self.is_cut_short = !writer.close()).is_some()
    }

    /// Whether the job has failed, and this relay's process must live on for the trace's sake.
    pub fn is_hurrying(&self) -> bool {
        self.last_news.is_some() && !self.is_over
    }

    pub fn observe(&mut self, from: usize, note: &Up) {
        match note {
            Up::AskClock => drop(self.senders.insert(from)),
            Up::Trace(batch) => {
                self.last_news = self.last_news.map(|_| Instant::now());
                if batch.is_last {
                    self.senders.remove(&from);
                    self.is_over |= self.senders.is_empty();
                }
            }
            _ => {}
        }
    }
}

impl Relay {
    /// At the root.
    pub(super) fn trace(&mut self, from: usize, note: Up) {
        let writer = &mut self.desk.tracing.writer;
        let reply = match note {
            Up::OpenTrace(path) if from == 0 => {
                let opened = Writer::open(path.into(), self.hops.len());
                Reply::Opened(opened.map(|it| *writer = Some(it)).map_err(|why| why.to_string()))
            }
            Up::AskClock => Reply::Clock(now()),
            Up::Trace(batch) => {
                if let Some(writer) = writer {
                    writer.write(from, batch);
                }
                Reply::Taken
            }
            _ => return,
        };
        self.note_down(Some(from), Down::Trace(reply));
    }

    /// Has this host's PEs send their last events. A C program ends on the news that follows.
    pub(super) fn hurry_trace(&mut self) {
        if !self.desk.tracing.senders.is_empty() {
            self.desk.tracing.last_news = Some(Instant::now());
            post(&mut self.members, &FromHub::Note(Down::Trace(Reply::Hurry)), None);
        }
    }

    pub(super) fn tend_trace(&mut self) {
        let tracing = &self.desk.tracing;
        if tracing.is_hurrying()
            && (tracing.last_news.is_some_and(|news| news.elapsed() > NOTICE_TIME)
                || tracing.senders.iter().all(|&pe| self.has_gone(pe)))
        {
            self.desk.tracing.is_over = true;
        }
        if self.desk.tracing.is_over && self.desk.tracing.close() {
            self.note_down(None, Down::Trace(Reply::Closed));
        }
    }
}
