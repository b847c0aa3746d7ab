//! A fault that a PE brings on itself, some time into a phase of the job.

use std::time::Duration;

use rustix::process::{Signal, getpid, kill_process};

#[derive(Clone, Copy)]
pub enum Phase {
    Init,
    Allocation,
    Traffic,
    Finalize,
}

/// `VICTIM PHASE MICROSECONDS HOW`, as `tests/c/faults/traffic.c` describes; or nothing.
pub struct Fault(Option<(u8, Duration, String)>);

/// Prints a word and the time, by a clock that all processes share.
pub fn note(word: &str) {
    println!("{word} {}", symheap_tests::shared_clock().as_micros());
}

pub fn die() {
    kill_process(getpid(), Signal::KILL).unwrap();
}

impl Fault {
    pub fn parse(arguments: &[String]) -> Self {
        let [victim, phase, delay, how] = arguments else { return Self(None) };
        let delay = Duration::from_micros(delay.parse().unwrap());
        Self(
            (victim.parse() == Ok(crate::rank()))
                .then(|| (phase.parse().unwrap(), delay, how.clone())),
        )
    }

    pub fn arm(&self, now: Phase) {
        let Some((_, delay, how)) = self.0.clone().filter(|it| it.0 == now as u8) else { return };
        // SAFETY: the child only sleeps and exits.
        unsafe {
            if how == "fork" && libc::fork() == 0 {
                libc::sleep(600);
                libc::_exit(0);
            }
        }
        std::thread::spawn(move || {
            std::thread::sleep(delay);
            note("fault");
            match &*how {
                // SAFETY: it has no precondition.
                "exit" => unsafe { libc::_exit(0) },
                "mark" => {}
                _ => die(),
            }
        });
    }

    /// Keeps a victim that has finalized from escaping.
    pub fn await_it(&self) {
        while self.0.as_ref().is_some_and(|(.., how)| how != "mark") {
            std::thread::park();
        }
    }
}
