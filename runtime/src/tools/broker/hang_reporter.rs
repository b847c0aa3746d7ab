//! The root broker asks every PE for a *wait dump*, and prints their answers as one hang report.

use std::time::Instant;

use crate::base::wait::Wait;
use crate::control::broker::Broker;
use crate::control::socket::Failure;
use crate::tools::notes::{Down, Up};
use crate::tools::waits::{ANSWER_TIME, report};

/// A wait dump under way.
struct Dump {
    since: Instant,
    answers: Vec<Option<Vec<Wait>>>,
    unanswered: usize,
    /// The PE that has timed out, and its words. With none, the job goes on.
    cause: Option<(usize, String)>,
}

#[derive(Default)]
pub(super) struct HangReporter {
    /// The number of the latest dump.
    number: u32,
    dump: Option<Dump>,
}

fn gone(broker: &Broker) -> Vec<usize> {
    (0..broker.job_size()).filter(|&pe| broker.has_gone(pe)).collect()
}

fn finalized() -> Vec<Wait> {
    vec!["finalized".into()]
}

/// Away from the root: answers for this host's PEs that have left the job.
pub(super) fn answer_for_finalized(broker: &mut Broker, dump: u32) {
    for pe in gone(broker) {
        broker.send_up(pe, &Up::Waits { dump, waits: finalized() });
    }
}

impl HangReporter {
    pub fn is_busy(&self) -> bool {
        self.dump.is_some()
    }

    /// At the root, starts a dump unless one is under way. With a `cause`, its end fails the job.
    pub fn start(&mut self, broker: &mut Broker, cause: Option<(usize, String)>) {
        if let Some(dump) = &mut self.dump {
            dump.cause = dump.cause.take().or(cause);
        } else if broker.is_root() && !broker.has_failed() {
            let (since, size) = (Instant::now(), broker.job_size());
            self.dump = Some(Dump { since, answers: vec![None; size], unanswered: size, cause });
            self.number += 1;
            broker.send_down(None, &Down::DumpWaits(self.number));
            gone(broker).into_iter().for_each(|pe| self.record(pe, self.number, finalized()));
        }
    }

    pub fn record(&mut self, pe: usize, number: u32, waits: Vec<Wait>) {
        if let Some(dump) = &mut self.dump
            && number == self.number
            && dump.answers[pe].replace(waits).is_none()
        {
            dump.unanswered -= 1;
        }
    }

    /// Prints a dump that is complete or out of time. Returns the job's failure if a timeout began it.
    pub fn progress(&mut self, broker: &Broker) -> Option<Failure> {
        // Another failure has ended the waits, and says more than they would.
        if broker.has_failed() {
            self.dump = None;
        }
        let is_over = |dump: &mut Dump| dump.unanswered == 0 || dump.since.elapsed() > ANSWER_TIME;
        let Dump { mut answers, cause, .. } = self.dump.take_if(is_over)?;
        for pe in gone(broker) {
            answers[pe].get_or_insert_with(finalized);
        }
        report::print(cause.as_ref().map(|(pe, what)| (*pe, &**what)), &answers);
        cause.map(|(pe, what)| Failure { timed_out: true, ..Failure::new(pe, what) })
    }
}
