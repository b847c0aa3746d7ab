//! Sends a PE's events to the root broker while the job runs, and the rest when it ends.

use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::event::{Alignment, Batch, Reply, now};
use super::{Log, Recorder};
use crate::context::Domain;
use crate::control::Control;
use crate::tools::notes::Up;
use crate::{Error, ErrorKind, Result};

const PERIOD: Duration = Duration::from_millis(50);
/// Of names and events. The summary takes up to 2 KiB more, and a message has 16.
const BATCH_BYTES: usize = 12 << 10;
/// Batches that may be on their way, which bounds what brokers hold.
const WINDOW: u32 = 8;
const CLOCK_SAMPLES: usize = 8;
/// How long an ending PE waits for a root broker that says nothing.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Sender {
    alignment: Alignment,
    /// Events that may still be sent before the end.
    pub allowance: usize,
}

#[derive(Default)]
pub(super) struct Inbox {
    /// The reply to a question of start-up, and when it came.
    answer: Option<(Reply, u64)>,
    on_their_way: u32,
    closed: bool,
    stop: bool,
}

/// Each sample is this PE's time before, the root's, and this PE's after.
fn align(samples: &[[u64; 3]]) -> Alignment {
    // The clocks are then one and the same, or agree as well as can be told.
    let agree = samples.iter().all(|[before, root, after]| (before..=after).contains(&root));
    let quickest = samples.iter().min_by_key(|[before, _, after]| after - before);
    quickest.map_or_else(Alignment::default, |&[before, root, after]| {
        let half = (after - before) / 2;
        match agree {
            true => Alignment { offset: 0, error: 2 * half },
            false => Alignment { offset: root.wrapping_sub(before + half) as i64, error: half },
        }
    })
}

impl Log {
    fn batch(&mut self, alignment: Alignment, with_events: bool) -> Batch {
        let (mut names, mut events, mut bytes) = (Vec::new(), Vec::new(), 0);
        while bytes < BATCH_BYTES {
            if let Some(name) = self.names.pop_front() {
                bytes += 8 + name.1.len();
                names.push(name);
            } else if let Some(event) = with_events.then(|| self.events.pop_front()).flatten() {
                bytes += event.most_bytes();
                events.push(event);
            } else {
                break;
            }
        }
        let is_last = self.ended && self.events.is_empty();
        let (dropped, traffic) = (self.dropped, self.traffic.summary());
        Batch { alignment, names, events, dropped, traffic, is_last }
    }
}

impl Recorder {
    /// On the listener's thread.
    pub fn hear(&self, control: &Control, reply: Reply) {
        let (time, mut inbox) = (now(), self.inbox.lock());
        match reply {
            Reply::Opened(_) | Reply::Clock(_) => inbox.answer = Some((reply, time)),
            Reply::Taken => inbox.on_their_way = inbox.on_their_way.saturating_sub(1),
            Reply::Closed => inbox.closed = true,
            Reply::Flush => {
                drop(inbox);
                return self.send_the_rest(control);
            }
        }
        self.changed.notify_all();
    }

    fn ask(&self, control: &Control, question: Up) -> Result<(Reply, u64)> {
        control.send_note(question)?;
        control.health.wait_for(|| "in init".into(), || Ok(self.inbox.lock().answer.take()))
    }

    fn set_up(&self, control: &Control, path: &Path) -> Result<()> {
        if self.rank == 0
            && let (Reply::Opened(Err(why)), _) =
                self.ask(control, Up::OpenTrace(path.as_os_str().into()))?
        {
            return Err(Error::new(ErrorKind::Setting, why));
        }
        let mut samples = Vec::new();
        for _ in 0..CLOCK_SAMPLES {
            let before = now();
            if let (Reply::Clock(root), after) = self.ask(control, Up::AskClock)? {
                samples.push([before, root, after]);
            }
        }
        self.sender.lock().alignment = align(&samples);
        Ok(())
    }

    /// Returns whether more is ready to go.
    fn send_some(&self, control: &Control) -> bool {
        let (mut sender, mut log) = (self.sender.lock(), self.log.lock());
        let has_events = sender.allowance > 0 && !log.events.is_empty();
        if log.ended || !(std::mem::take(&mut log.has_news) || has_events) {
            return false;
        }
        let batch = log.batch(sender.alignment, sender.allowance > 0);
        sender.allowance = sender.allowance.saturating_sub(batch.events.len());
        let has_more = sender.allowance > 0 && log.events.len() >= BATCH_BYTES / 64;
        drop(log);
        self.inbox.lock().on_their_way += 1;
        control.note(Up::Trace(batch), PATIENCE) && has_more
    }

    fn send_until_stopped(&self, control: &Control) {
        let mut has_more = false;
        loop {
            let mut inbox = self.inbox.lock();
            if !has_more && !inbox.stop {
                let is_slack = |inbox: &mut Inbox| !inbox.stop && !self.is_filling();
                self.changed.wait_while_for(&mut inbox, is_slack, PERIOD);
            }
            self.changed
                .wait_while(&mut inbox, |inbox| !inbox.stop && inbox.on_their_way >= WINDOW);
            if inbox.stop {
                return;
            }
            drop(inbox);
            has_more = self.send_some(control);
        }
    }

    /// Only the exporter's thread asks, under the inbox's lock, which comes after the others.
    fn is_filling(&self) -> bool {
        let may_send = self.sender.try_lock().is_some_and(|sender| sender.allowance > 0);
        let has_many = |log: &Log| !log.ended && log.events.len() >= self.ring / 4;
        may_send && self.log.try_lock().is_some_and(|log| has_many(&log))
    }

    /// Ends the recording, and sends what is left, with the spans that are under way.
    pub fn send_the_rest(&self, control: &Control) {
        let (sender, mut log) = (self.sender.lock(), self.log.lock());
        if std::mem::replace(&mut log.ended, true) {
            return;
        }
        let unfinished: Vec<_> =
            log.tracks.values_mut().filter_map(|state| state.open.take()).collect();
        for mut event in unfinished {
            event.len = now() - event.start;
            log.events.push_back(event);
        }
        loop {
            let batch = log.batch(sender.alignment, true);
            let is_last = batch.is_last;
            if !control.note(Up::Trace(batch), PATIENCE) || is_last {
                return;
            }
        }
    }
}

/// Runs a traced PE's sending thread. Dropping it ends the PE's part of the trace.
pub(crate) struct TraceExporter {
    control: Arc<Control>,
    recorder: Arc<Recorder>,
    thread: parking_lot::Mutex<Option<JoinHandle<()>>>,
}

impl TraceExporter {
    /// Collective. If the file cannot be written, all PEs get that error.
    pub fn start(domain: &Domain, recorder: &Arc<Recorder>, path: &Path) -> Result<Self> {
        let (control, recorder) = (domain.control.clone(), recorder.clone());
        control.agree(recorder.set_up(&control, path))?;
        let shared = (control.clone(), recorder.clone());
        let thread = crate::spawn("trace", move || shared.1.send_until_stopped(&shared.0));
        let thread = thread.map_err(|error| domain.fail(error))?;
        Ok(Self { control, recorder, thread: Some(thread).into() })
    }

    /// Returns once the file is complete, since the process may be about to end.
    pub fn finish(&self) {
        let Some(thread) = self.thread.lock().take() else { return };
        let recorder = &self.recorder;
        recorder.inbox.lock().stop = true;
        recorder.changed.notify_all();
        let _ = thread.join();
        recorder.send_the_rest(&self.control);
        let (mut inbox, start) = (recorder.inbox.lock(), Instant::now());
        // After a failure the broker may be gone. Otherwise it may have many other PEs' events to write.
        let patience =
            || if self.control.health.check().is_ok() { 12 * PATIENCE } else { PATIENCE };
        while !inbox.closed && start.elapsed() < patience() {
            recorder.changed.wait_for(&mut inbox, PERIOD);
        }
    }
}

impl Drop for TraceExporter {
    fn drop(&mut self) {
        // A PE that is dropped in mid-job must not keep the others waiting for that news.
        if self.thread.lock().is_some() {
            self.control.fail("ended without finalizing");
        }
        self.finish();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quickest_round_trip_aligns_a_clock_that_differs() {
        let ahead = [[5000, 200, 5900], [6000, 1050, 6100], [7000, 2300, 7400]];
        assert_eq!(align(&ahead), Alignment { offset: -5000, error: 50 });
        assert_eq!(align(&[[100, 190, 200], [300, 301, 700]]), Alignment { offset: 0, error: 100 });
    }
}
