//! Answers the question that a kernel asks before each call. `include/symheap/requests.cuh` asks.

use symheap_cuda_device::link::{Question, Status, Topic};

use super::calls::{signal_word, transfer_verb};
use super::sources::Put;
use super::tracker::KERNELS;
use super::{Checker, Operand, Site};
use crate::base::op::Local;
use crate::context::Domain;
use crate::context::observer::Origin;
use crate::context::paths::Paths;
use crate::{ErrorKind, Result};

impl Checker {
    /// Whether the call may go ahead.
    pub fn answer(&self, paths: &mut Paths, question: &Question) -> Result<Status> {
        let Question { topic, pe, operands: [_, (source, len), _], position, .. } = *question;
        let outcome = self.examine_question(&paths.domain, question);
        if self.keep_for_host(&paths.domain, outcome)? != Status::Ok {
            return Ok(Status::CheckFailed);
        }
        // What these find is an earlier call's bug, so this one goes ahead.
        let watched = match (topic, paths.domain.segments.locate(source)) {
            // A kernel has copied any other source by the time that its call returns.
            (Topic::PutLater, Some(from)) if len != 0 => {
                paths.domain.segments.check_range(from, len, 1)?;
                let (from, site) = (Local::Symmetric(from), Site::Kernel(position));
                let put = Put { context: KERNELS, pe, from, len, site };
                self.watch_source(paths, Origin::Kernel, put)
            }
            (Topic::Learned | Topic::Get | Topic::Collective, _)
                if self.sources.note_learning(Origin::Kernel) =>
            {
                self.release_announced(paths, Origin::Kernel)
            }
            _ => Ok(()),
        };
        self.keep_for_host(&paths.domain, watched).map(|_| Status::Ok)
    }

    fn examine_question(&self, domain: &Domain, question: &Question) -> Result<()> {
        let Question { topic, pe, operands: [first, second, third], elements, element, position } =
            *question;
        let written = |name, (address, len)| Operand::written(name, address, len);
        let read = |name, (address, len)| Operand::read(name, address, len);
        let ivars = written("ivars", first);
        let examine = |call: String, operands: &[Operand]| {
            self.examine(domain, format_args!("{call} in a kernel's {position}"), operands)
        };
        match topic {
            Topic::Put | Topic::PutLater | Topic::Get => {
                if third.0 != 0 {
                    let dest = written("dest", first).on(domain, pe);
                    examine(
                        format!("signal to PE {pe}"),
                        &[dest, signal_word(domain, third.0, pe)],
                    )?;
                }
                if first.1 == 0 {
                    return Ok(());
                }
                let puts = topic != Topic::Get;
                let sides = if puts { [first, second] } else { [second, first] };
                let ends = |sides| Operand::ends(domain, puts, sides, pe);
                let operands = if elements <= 1 {
                    ends(sides)
                } else {
                    let steps = sides.map(|(_, len)| len.saturating_sub(element) / (elements - 1));
                    let one = ends(sides.map(|(address, _)| (address, element)));
                    Operand::spaced(one, elements, steps)
                };
                examine(format!("{} PE {pe}", transfer_verb(puts)), &operands)
            }
            Topic::Atomic => examine(format!("atomic on PE {pe}"), &[written("the word", first)]),
            Topic::Wait => {
                examine("wait or test".into(), &[ivars, read("status", second)])?;
                examine("wait or test".into(), &[ivars, written("indices", third)])
            }
            // Kernels always refuse a collective's overlapping buffers.
            Topic::Collective => {
                examine("collective".into(), &[read("dest", first), read("source", second)])
            }
            Topic::Learned => Ok(()),
        }
    }

    /// Keeps a finding for the host's next synchronisation. Other errors pass.
    pub(super) fn keep_for_host(&self, domain: &Domain, outcome: Result<()>) -> Result<Status> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::CheckFailed => {
                self.kernel_finding.lock().get_or_insert_with(|| {
                    // A C program that sees its kernel trap may abort, and make no further call.
                    if domain.control.on_exit.get().is_some() {
                        crate::note!("{error}");
                    }
                    error
                });
                Ok(Status::CheckFailed)
            }
            outcome => outcome.map(|()| Status::Ok),
        }
    }
}
