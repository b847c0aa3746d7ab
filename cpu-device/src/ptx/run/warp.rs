//! A warp: groups of lanes that are at the same place, and the choice of which group runs.
//!
//! The group that is least far along runs, so lanes reconverge at the first place they share. A
//! group that only polls, or has run for long while others could, is deferred until the others have
//! had their turn. So a lane may wait for any other, as on a GPU since Volta.

use std::rc::Rc;

use symheap_cuda_device::{FailureCause, KernelFailure};

use super::barriers::BARRIERS;
use super::block::BlockState;
use super::frame::{Frame, Storage};
use super::memory::{Memory, Polls};
use super::{Executed, Fault, Lanes, window};
use crate::ptx::code::{
    BasicBlock, Call, Edge, Location, Row, Source, Terminator, each_lane, lanes_where,
};
use crate::ptx::types::low_bits;

/// The most basic blocks in a warp's turn.
const QUANTUM: u32 = 1024;
/// A group is deferred after this many fruitless polls, or this many basic blocks while others wait.
const MAX_POLLS: u32 = 8;
const MAX_LEAD: u32 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// It waits for other lanes, in the warp operation that ends its basic block.
    Exchanging,
    /// It waits for the rest of its warp, at the barrier that ends its basic block.
    AtBarrier,
    /// Its warp has arrived, and it waits for other warps.
    InBarrier,
}

#[derive(Clone)]
pub struct Group<'p> {
    pub lanes: u32,
    pub frame: Rc<Frame<'p>>,
    /// Its basic block.
    pub at: Edge,
    pub state: State,
}

impl<'p> Group<'p> {
    /// Lanes that are ready at the start of a frame's function.
    fn entering(lanes: u32, frame: Rc<Frame<'p>>) -> Self {
        Self { lanes, frame, at: Edge { target: 0, rank: 0 }, state: State::Ready }
    }

    pub fn block(&self) -> &'p BasicBlock {
        &self.frame.function.blocks[self.at.target as usize]
    }

    /// These of its lanes, ready to go on to a successor of its basic block.
    pub fn onward(&self, lanes: u32, successor: usize) -> Self {
        let at = self.block().successors[successor];
        Self { lanes, frame: self.frame.clone(), at, state: State::Ready }
    }

    /// Names a location in its function, and the kernel's own call if it is inside one.
    pub fn describe(&self, location: Location) -> String {
        let Frame { program, function, caller, .. } = &*self.frame;
        let line = program.describe(function.unit, location);
        let calls = std::iter::successors(caller.as_ref(), |(it, _)| it.caller.as_ref());
        let Some((kernel, call)) = calls.last() else { return line };
        let call = kernel.function.blocks[*call as usize].location;
        format!("{line}, in a call from {}", program.describe(kernel.function.unit, call))
    }

    /// Adds the thread and the source location to a fault of one of its lanes.
    #[cold]
    fn failure(&self, block: &BlockState, first: u32, fault: Fault, at: Location) -> KernelFailure {
        let ((lane, failure), line) = (*fault.0, self.describe(at));
        let thread = block.name_thread(first + lane as u32);
        KernelFailure { reason: format!("{thread} {failure}, at {line}"), ..failure }
    }
}

/// What a warp did with its turn.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    pub instructions: u64,
    pub polled: bool,
    pub stored: bool,
}

pub struct Warp<'p> {
    pub first_thread: u32,
    /// The lanes that have not exited. Each is in one group.
    pub live: u32,
    pub groups: Vec<Group<'p>>,
    pub storage: Box<Storage>,
    pub turn: Turn,
    polls: Polls,
    deferred: u32,
    /// Basic blocks that have run while another group could have.
    lead: u32,
}

impl<'p> Warp<'p> {
    pub fn new(kernel: Rc<Frame<'p>>, first: u32, live: u32, mut storage: Box<Storage>) -> Self {
        storage.make_room(&kernel, live);
        let groups = vec![Group::entering(live, kernel)];
        let (turn, polls, deferred, lead) = Default::default();
        Self { first_thread: first, live, groups, storage, turn, polls, deferred, lead }
    }

    /// The numbers in the block of these lanes' threads.
    pub fn threads(&self, lanes: u32) -> impl Iterator<Item = usize> {
        each_lane(lanes).map(|lane| self.first_thread as usize + lane)
    }

    pub fn is_ready(&self) -> bool {
        self.groups.iter().any(|group| group.state == State::Ready)
    }

    /// A register, as a group's lanes see it.
    pub fn row<'a>(&'a self, group: &Group<'_>, source: &'a Source) -> &'a Row {
        source.row(&self.storage.registers[group.frame.first_register..])
    }

    /// Adds a group, which joins any other at its place.
    pub fn insert(&mut self, group: Group<'p>) {
        let is_twin = |it: &&mut Group<'_>| {
            it.at.target == group.at.target
                && it.state == group.state
                && it.frame.is_same(&group.frame)
        };
        match self.groups.iter_mut().find(is_twin) {
            Some(twin) => {
                (twin.lanes, twin.at.rank) =
                    (twin.lanes | group.lanes, twin.at.rank.max(group.at.rank))
            }
            None if group.lanes != 0 => self.groups.push(group),
            None => {}
        }
    }

    fn choose(&mut self) -> Option<Group<'p>> {
        let may_run =
            |(_, it): &(_, &Group<'_>)| it.state == State::Ready && it.lanes & self.deferred == 0;
        let candidates = self.groups.iter().enumerate().filter(may_run);
        let (index, _) = candidates.min_by(|(_, a), (_, b)| {
            Frame::compare((&a.frame, a.at.rank), (&b.frame, b.at.rank))
        })?;
        Some(self.groups.swap_remove(index))
    }

    /// Runs until every group waits or is deferred, or the turn is over. Says why a thread failed.
    pub fn take_turn(&mut self, block: &mut BlockState) -> Result<(), KernelFailure> {
        let mut budget = QUANTUM;
        (self.turn, self.polls.fruitless, self.polls.has_stored) = (Turn::default(), 0, false);
        while budget > 0 {
            let Some(mut group) = self.choose() else {
                self.deferred = 0;
                break;
            };
            let is_alone = !self.is_ready();
            self.lead = if is_alone { 0 } else { self.lead + 1 };
            self.execute(&mut group, block, is_alone, &mut budget)?;
            let left = self.leave_block(&group, block);
            left.map_err(|fault| {
                group.failure(block, self.first_thread, fault, group.block().location)
            })?;
            if self.polls.fruitless >= MAX_POLLS || self.lead > MAX_LEAD {
                self.turn.polled |= self.polls.fruitless > 0;
                self.deferred |= group.lanes;
                (self.polls.fruitless, self.lead) = (0, 0);
            }
        }
        self.turn.polled |= self.polls.fruitless > 0;
        self.turn.stored = self.polls.has_stored;
        Ok(())
    }

    /// Runs the operations of a group's basic block. A group that `is_alone` goes on through
    /// further blocks for as long as its lanes agree.
    fn execute(
        &mut self,
        group: &mut Group<'p>,
        block: &mut BlockState,
        is_alone: bool,
        budget: &mut u32,
    ) -> Result<(), KernelFailure> {
        let (frame, Storage { registers, predicates, stacks }) = (&group.frame, &mut *self.storage);
        let (polls, first_thread) = (&mut self.polls, self.first_thread);
        let local = frame.local.clone();
        let mut lanes = Lanes {
            registers: &mut registers[frame.first_register..],
            predicates: &mut predicates[frame.first_predicate..],
            memory: Memory { block, stacks, frame: local, polls, first_thread, leader: 0 },
        };
        loop {
            let code = group.block();
            for operation in &code.operations {
                let active = group.lanes & operation.guard.lanes(lanes.predicates);
                if active != 0 {
                    lanes.memory.leader = active.trailing_zeros() as usize;
                    (operation.action)(&mut lanes, active).map_err(|fault| {
                        group.failure(lanes.memory.block, first_thread, fault, operation.location)
                    })?;
                }
            }
            self.turn.instructions += code.instructions;
            lanes.memory.block.counts.instructions +=
                code.instructions * u64::from(group.lanes.count_ones());
            *budget -= 1;
            if !is_alone || *budget == 0 || lanes.memory.polls.fruitless >= MAX_POLLS {
                return Ok(());
            }
            group.at = match &code.terminator {
                Terminator::Jump => code.successors[0],
                Terminator::Branch(condition) => {
                    match condition.lanes(lanes.predicates) & group.lanes {
                        0 => code.successors[1],
                        taken if taken == group.lanes => code.successors[0],
                        _ => return Ok(()),
                    }
                }
                _ => return Ok(()),
            };
        }
    }

    /// Carries out the terminator of a group's basic block.
    fn leave_block(&mut self, group: &Group<'p>, block: &mut BlockState) -> Executed {
        match &group.block().terminator {
            Terminator::Jump => self.insert(group.onward(group.lanes, 0)),
            Terminator::Branch(condition) => {
                let taken =
                    condition.lanes(&self.storage.predicates[group.frame.first_predicate..]);
                self.insert(group.onward(group.lanes & taken, 0));
                self.insert(group.onward(group.lanes & !taken, 1));
            }
            Terminator::Switch(index) => {
                let indices = self.row(group, index).map(|index| index & low_bits(32));
                for (lanes, index) in partition(group.lanes, indices) {
                    if index >= group.block().successors.len() as u64 {
                        let what = format!("branched by the illegal index {index}");
                        return Err(Fault::of_first(lanes, what));
                    }
                    self.insert(group.onward(lanes, index as usize));
                }
            }
            Terminator::Call(call) => {
                for (lanes, callee) in partition(group.lanes, *self.row(group, &call.callee)) {
                    self.enter(group, lanes, call, callee)?;
                }
            }
            Terminator::Return => self.return_to_caller(group),
            Terminator::Exchange(exchange) => {
                let members = self.row(group, &exchange.members);
                let outside = each_lane(group.lanes).find(|&lane| members[lane] >> lane & 1 == 0);
                if let Some(lane) = outside {
                    return Err(Fault::new(lane, "gave a warp operation a mask without its lane"));
                }
                self.insert(Group { state: State::Exchanging, ..group.clone() });
                self.complete_exchanges(&mut block.weak);
            }
            Terminator::Barrier(barrier) => {
                let number = barrier.number.as_ref().map_or(0, |it| self.uniform(group, it));
                if number as usize >= BARRIERS {
                    let what = format!("named barrier {number}, of 0 to 15");
                    return Err(Fault::of_first(group.lanes, what));
                }
                // Groups that wait at one instruction may name different barriers, so none merge.
                self.groups.push(Group { state: State::AtBarrier, ..group.clone() });
            }
            Terminator::Exit => {
                self.live &= !group.lanes;
                self.complete_exchanges(&mut block.weak);
            }
        }
        Ok(())
    }

    fn enter(&mut self, group: &Group<'p>, lanes: u32, call: &Call, address: u64) -> Executed {
        let fault = |what| Fault::of_first(lanes, what);
        let offset = address.wrapping_sub(window::FUNCTIONS);
        let index = (offset / window::FUNCTION_STRIDE) as usize;
        let entry = group.frame.program.functions.get(index).filter(|it| it.kernel.is_none());
        let Some(entry) = entry.filter(|_| offset.is_multiple_of(window::FUNCTION_STRIDE)) else {
            let what = format!("called the illegal address {address:#x}, which is no function's");
            return Err(fault(what).caused_by(FailureCause::IllegalAddress));
        };
        let refuse = |why: &KernelFailure| {
            fault(format!("called a function with {why}")).caused_by(why.cause)
        };
        let function = group.frame.program.function(index).map_err(refuse)?;
        if function.parameters.len() != call.arguments.len() {
            return Err(fault(format!("called {} with the wrong number of arguments", entry.name)));
        }
        let frame = Rc::new(group.frame.call(group.at.target, function).map_err(fault)?);
        self.storage.make_room(&frame, lanes);
        self.storage.pass(lanes, (&group.frame, &call.arguments), (&frame, &function.parameters));
        self.insert(Group::entering(lanes, frame));
        Ok(())
    }

    fn return_to_caller(&mut self, group: &Group<'p>) {
        let (frame, block) = group.frame.caller.clone().expect("a kernel exits, and never returns");
        let code = &frame.function.blocks[block as usize];
        let Terminator::Call(call) = &code.terminator else {
            unreachable!("a call made the frame")
        };
        let (lanes, results) = (group.lanes, &group.frame.function.results);
        self.storage.pass(lanes, (&group.frame, results), (&frame, &call.results));
        self.insert(Group { lanes, frame, at: code.successors[0], state: State::Ready });
    }
}

/// Splits lanes into the sets that have the same key.
fn partition(mut rest: u32, keys: Row) -> impl Iterator<Item = (u32, u64)> {
    std::iter::from_fn(move || {
        let key = keys[each_lane(rest).next()?];
        let lanes = lanes_where(rest, |lane| keys[lane] == key);
        rest &= !lanes;
        Some((lanes, key))
    })
}
