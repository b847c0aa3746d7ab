//! The relays' part in diagnoses: the others pass notes on, and the root's desk acts on them.

use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::time::Instant;

use super::tracing::Tracing;
use super::{Between, Hop, Relay, post};
use crate::control::notes::{Down, Up};
use crate::control::socket::{Failure, FromHub};
use crate::tools::waits::{ANSWER_TIME, Wait, report};

/// A roll call under way.
struct Inquiry {
    since: Instant,
    answers: Vec<Option<Vec<Wait>>>,
    unanswered: usize,
    /// The PE that has timed out, and its words. With none, the job goes on.
    cause: Option<(usize, String)>,
}

#[derive(Default)]
pub(super) struct Desk {
    /// An event counter, by which the launcher asks for a report.
    pub bell: Option<Arc<OwnedFd>>,
    roll_calls: u32,
    inquiry: Option<Inquiry>,
    pub tracing: Tracing,
}

impl Desk {
    /// Whether it has something to do that no message will announce.
    pub fn is_busy(&self) -> bool {
        self.inquiry.is_some() || self.tracing.is_hurrying()
    }
}

impl Relay {
    pub(super) fn note_up(&mut self, from: usize, note: Up) {
        self.desk.tracing.observe(from, &note);
        if !self.is_root {
            return self.tell_neighbours(&Between::Up { from, note }, Hop::Member(0));
        }
        match note {
            Up::Overdue(what) => {
                self.inquire();
                if let Some(inquiry) = &mut self.desk.inquiry {
                    inquiry.cause.get_or_insert((from, what));
                }
            }
            Up::Answer { roll_call, waits } => {
                if let Some(inquiry) = &mut self.desk.inquiry
                    && roll_call == self.desk.roll_calls
                    && inquiry.answers[from].replace(waits).is_none()
                {
                    inquiry.unanswered -= 1;
                }
            }
            Up::OpenTrace(_) | Up::AskClock | Up::Trace(_) => self.trace(from, note),
        }
    }

    /// To one PE, or to all.
    pub(super) fn note_down(&mut self, to: Option<usize>, note: Down) {
        match to.map(|pe| self.hops.get(pe)) {
            Some(Some(&Hop::Member(index))) => {
                return post(&mut self.members[index..=index], &FromHub::Note(note), None);
            }
            Some(Some(&Hop::Neighbour(index))) if self.is_root => {
                let link = self.neighbours[index].as_mut().map(|neighbour| &mut neighbour.link);
                return link.map_or((), |link| link.queue(&Between::Down(to, note)));
            }
            Some(_) => return,
            None if self.is_root => {
                self.tell_neighbours(&Between::Down(None, note.clone()), Hop::Member(0))
            }
            None => {}
        }
        post(&mut self.members, &FromHub::Note(note.clone()), None);
        let Down::RollCall(roll_call) = note else { return };
        for pe in 0..self.hops.len() {
            if self.has_gone(pe) {
                self.note_up(pe, Up::Answer { roll_call, waits: vec!["finalized".into()] });
            }
        }
    }

    pub(super) fn has_gone(&self, pe: usize) -> bool {
        match self.hops[pe] {
            Hop::Member(index) => self.members[index].is_none(),
            Hop::Neighbour(index) => self.is_root && self.neighbours[index].is_none(),
        }
    }

    fn inquire(&mut self) {
        if self.desk.inquiry.is_none() && !self.failed {
            let (since, size) = (Instant::now(), self.hops.len());
            let answers = vec![None; size];
            self.desk.inquiry = Some(Inquiry { since, answers, unanswered: size, cause: None });
            self.desk.roll_calls += 1;
            self.note_down(None, Down::RollCall(self.desk.roll_calls));
        }
    }

    /// Starts the roll call that the launcher wants, and ends one that is complete or out of time.
    /// Returns the job's failure if a timeout began it.
    pub(super) fn tend_desk(&mut self) -> Option<Failure> {
        self.tend_trace();
        if self.desk.bell.as_ref().is_some_and(|bell| rustix::io::read(bell, &mut [0; 8]).is_ok()) {
            self.inquire();
        }
        let is_over = |it: &mut Inquiry| {
            it.unanswered == 0 || it.since.elapsed() > ANSWER_TIME || self.failed
        };
        let Inquiry { mut answers, cause, .. } = self.desk.inquiry.take_if(is_over)?;
        for (_, answer) in answers.iter_mut().enumerate().filter(|&(pe, _)| self.has_gone(pe)) {
            answer.get_or_insert_with(|| vec!["finalized".into()]);
        }
        // Another failure has ended the waits, and says more than they would.
        if self.failed {
            return None;
        }
        report::print(cause.as_ref().map(|(pe, what)| (*pe, &**what)), &answers);
        cause.map(|(pe, what)| Failure { timed_out: true, ..Failure::new(pe, what) })
    }
}
