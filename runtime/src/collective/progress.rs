//! The thread that advances non-blocking collectives while their callers do other things.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Engine;
use super::call::Call;
use crate::Result;
use crate::base::backoff::Backoff;
use crate::collective::Communicator;

/// The thread stays awake this long after its last work: waking it is most of the cost of a start.
const LINGER: Duration = Duration::from_micros(200);

#[derive(Default)]
struct Inbox {
    teams: Vec<Arc<Communicator>>,
    stop: bool,
}

/// Starts on first need, and sleeps while nothing is in flight.
#[derive(Default)]
pub(crate) struct ProgressThread {
    inbox: Arc<Mutex<Inbox>>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl ProgressThread {
    /// Queues a collective, and returns its number in the team.
    ///
    /// # Safety
    /// The call's private buffers are valid until it has finished, or the thread is stopped.
    pub unsafe fn start(
        &self,
        engine: &Arc<Engine>,
        team: &Arc<Communicator>,
        call: Call<'_>,
    ) -> Result<u64> {
        engine.domain().health.check()?;
        let mut thread = self.thread.lock();
        let thread = match &mut *thread {
            Some(thread) => thread,
            none => {
                let (serving, inbox) = (engine.clone(), self.inbox.clone());
                let spawned = crate::spawn("progress", move || serve(&serving, &inbox));
                none.insert(spawned.map_err(|error| engine.domain().fail(error))?)
            }
        };
        let number = team.queue.push(call.into_owned());
        self.inbox.lock().teams.push(team.clone());
        thread.thread().unpark();
        Ok(number)
    }

    /// Abandons whatever is still in flight.
    pub fn stop(&self) {
        self.inbox.lock().stop = true;
        if let Some(thread) = self.thread.lock().take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

impl Drop for ProgressThread {
    fn drop(&mut self) {
        self.stop();
    }
}

fn serve(engine: &Engine, inbox: &Mutex<Inbox>) {
    let domain = engine.domain();
    let (mut teams, mut adopted) = (Vec::<Arc<Communicator>>::new(), false);
    // It never spins: it may share a core with the work that it is meant to overlap.
    let (mut backoff, mut last_work) = (Backoff::new(0), Instant::now());
    loop {
        let mut inbox = inbox.lock();
        if inbox.stop {
            return;
        }
        let mut moved = !inbox.teams.is_empty();
        for team in inbox.teams.drain(..) {
            if !teams.iter().any(|known| Arc::ptr_eq(known, &team)) {
                teams.push(team);
            }
        }
        drop(inbox);
        if let Some(memory) = domain.device.get().filter(|_| !adopted) {
            adopted = true;
            let _ = memory.device.adopt_thread().map_err(|error| domain.fail(error.into()));
        }
        // An error has failed the job, which is what the callers' waits report.
        teams.retain(|team| {
            moved |= engine.try_advance(team).unwrap_or(false);
            let goes_on =
                domain.health.check().is_ok() && !team.queue.has_finished(team.queue.started());
            // A wait inside a step may have used up a wake-up, so look at the inbox once more.
            moved |= !goes_on;
            goes_on
        });
        if moved || !teams.is_empty() && domain.health.help() {
            (backoff, last_work) = (Backoff::new(0), Instant::now());
        } else if teams.is_empty() && last_work.elapsed() > LINGER {
            std::thread::park();
        } else {
            backoff.pause();
        }
    }
}
