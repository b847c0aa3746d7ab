//! `--trace`: a timeline of all PEs, and a table of who sent how much to whom.
//!
//! Each PE's [`Recorder`] keeps a ring of events, which its [`TraceExporter`] sends over the control
//! channel to the root broker's [`Writer`]. So hosts need share no file system, and a PE that is
//! killed loses only its last moments.

mod event;
mod exporter;
mod tracer;
mod traffic;
mod writer;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use event::{Batch, Reply, now};
use event::{Category, Event, Track, What};
pub(crate) use exporter::TraceExporter;
use parking_lot::{Condvar, Mutex};
use rustix::thread::gettid;
use traffic::TrafficMatrix;
pub(crate) use writer::{Writer, create_file};

use crate::base::watchdog::Activity;

/// Events that a job's PEs together send while they run. Each then keeps only its ring's worth.
const EVENTS_IN_A_JOB: usize = 2_000_000;
const RING: std::ops::RangeInclusive<usize> = 1 << 10..=1 << 16;
/// Threads and teams of one PE that get a track.
const MOST_TRACKS: usize = 1024;

struct TrackState {
    number: u32,
    /// The span under way.
    open: Option<Event>,
}

#[derive(Default)]
struct Log {
    events: VecDeque<Event>,
    dropped: u64,
    tracks: BTreeMap<Track, TrackState>,
    /// Names of tracks, not yet sent.
    names: VecDeque<(u32, String)>,
    traffic: TrafficMatrix,
    /// Whether the traffic has changed since the last batch.
    has_news: bool,
    /// The last batch is being made, and nothing more is recorded.
    ended: bool,
}

#[derive(Default)]
pub(crate) struct Recorder {
    rank: usize,
    ring: usize,
    log: Mutex<Log>,
    /// Held while batches are made and sent, so that they keep their order.
    sender: Mutex<exporter::Sender>,
    inbox: Mutex<exporter::Inbox>,
    /// For `inbox`, and for a ring that is filling up.
    changed: Condvar,
}

impl Track {
    fn of(activity: Activity<'_>) -> Self {
        match activity {
            Activity::QueuedCollective(team, _) => Self::Team(team),
            _ => Self::this_thread(),
        }
    }

    fn this_thread() -> Self {
        Self::Thread(gettid().as_raw_nonzero().get())
    }
}

/// As "proxy 4711", with the number that a debugger shows.
fn thread_name() -> String {
    let thread = std::thread::current();
    let name = thread.name().map_or("thread", |name| name.trim_start_matches("symheap-"));
    format!("{name} {}", gettid().as_raw_nonzero())
}

impl Log {
    fn track(&mut self, track: Track, name: impl FnOnce() -> String) -> Option<&mut TrackState> {
        let number = self.tracks.len();
        if number < MOST_TRACKS && !self.tracks.contains_key(&track) {
            self.names.push_back((number as u32, crate::base::shortened(&name(), 200)));
            self.tracks.insert(track, TrackState { number: number as u32, open: None });
        }
        let state = self.tracks.get_mut(&track);
        self.dropped += u64::from(state.is_none());
        state
    }
}

impl Recorder {
    pub fn new(rank: usize, size: usize) -> Self {
        let share = EVENTS_IN_A_JOB / size;
        let ring = share.clamp(*RING.start(), *RING.end());
        let mut recorder = Self { rank, ring, ..Self::default() };
        recorder.sender.get_mut().allowance = share;
        recorder
    }

    fn push(&self, log: &mut Log, event: Event) {
        if log.ended {
            return;
        }
        if log.events.len() >= self.ring {
            log.events.pop_front();
            log.dropped += 1;
        }
        log.events.push_back(event);
        if log.events.len() == self.ring / 4 {
            self.changed.notify_all();
        }
    }

    /// Something that this thread began at `start`, and has now done.
    fn record(&self, start: u64, what: What) {
        let (track, len, log) = (Track::this_thread(), now() - start, &mut *self.log.lock());
        if let Some(&mut TrackState { number, .. }) = log.track(track, thread_name) {
            self.push(log, Event { track: number, start, len, what });
        }
    }

    /// Begins a span, unless the track has one under way: waits inside waits would flood it.
    pub fn begin(&self, activity: Activity<'_>, text: &dyn Fn() -> String) -> bool {
        let track = Track::of(activity);
        if self.log.lock().tracks.get(&track).is_some_and(|state| state.open.is_some()) {
            return false;
        }
        let name = || match activity {
            Activity::QueuedCollective(_, team) => format!("non-blocking, {team}"),
            _ => thread_name(),
        };
        let category = match activity {
            Activity::Wait => Category::Wait,
            _ => Category::Collective,
        };
        // The text is made outside the lock, since making it may read a word through a context.
        let (text, log) = (text(), &mut *self.log.lock());
        let Some(state) = log.track(track, name).filter(|state| state.open.is_none()) else {
            return false;
        };
        let what = What::Span { category, text, finished: false };
        state.open = Some(Event { track: state.number, start: now(), len: 0, what });
        true
    }

    pub fn end(&self, activity: Activity<'_>) {
        let (track, log) = (Track::of(activity), &mut *self.log.lock());
        if let Some(mut event) = log.tracks.get_mut(&track).and_then(|state| state.open.take()) {
            event.len = now() - event.start;
            if let What::Span { finished, .. } = &mut event.what {
                *finished = true;
            }
            self.push(log, event);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_ring_drops_its_oldest_events_and_counts_them() {
        let recorder = Recorder::new(0, 4096);
        (0..1500).for_each(|start| recorder.record(start, What::Fence));
        let log = recorder.log.lock();
        assert_eq!((log.events.len(), log.dropped, log.events[0].start), (1024, 476, 476));
    }
}
