//! Runs all members' schedules on symbolic memory, with no network.
//!
//! It takes one order of events, and proves that every other gives the same result: each receive
//! names its sender, so only a race could make a difference, and vector clocks find any two accesses
//! to a cell that the messages leave unordered. A copy counts as under way until its `Complete`,
//! and a put until its target has the next message from its sender.

use std::collections::VecDeque;
use std::rc::Rc;

use super::{At, Buffer, NOTE, Plan, Schedule, Shape, Step};

/// The checker's unit of memory, in bytes: one element, or one note.
pub const CELL: u64 = NOTE;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value {
    Garbage,
    /// `sum` says what went in, and `order` in what order it was combined.
    Data {
        sum: u64,
        order: u64,
    },
    Note {
        offset: u64,
        len: u64,
    },
}

fn mix(x: u64) -> u64 {
    let x = (x ^ x >> 31).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (x ^ x >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// What a cell of a member's source starts with.
pub fn input(member: usize, cell: usize) -> u64 {
    mix((member as u64) << 32 | cell as u64)
}

/// A member, and the step by which its access is over.
type Access = (u32, u32);

#[derive(Clone)]
struct Cell {
    value: Value,
    write: Access,
    reads: Vec<Access>,
}

struct Message {
    payload: Vec<Value>,
    /// The sender's step, and what it knew of the others' if it had heard anything.
    step: u32,
    clock: Option<Rc<Vec<u32>>>,
    /// The cells of the puts that it follows.
    puts: Vec<At>,
}

struct Member {
    shape: Shape,
    schedule: Schedule,
    /// For each step, the next `Complete`. Steps count from 1; 0 is the time before the call.
    completes: Vec<u32>,
    taken: usize,
    /// How far each member is known to have got. One that is not known to have come is at 0.
    clock: Rc<Vec<u32>>,
    /// The last clock merged into that: a run of messages from one sender all carry the same.
    merged: Rc<Vec<u32>>,
    has_heard: bool,
    buffers: [Vec<Cell>; 3],
    /// The cells that it has put to, and that no message follows yet.
    puts: Vec<At>,
    /// The longest chain of messages that has led here.
    depth: u32,
}

pub struct World {
    members: Vec<Member>,
    /// By sender, then receiver.
    messages: Vec<Vec<VecDeque<(Message, u32)>>>,
    plan: Plan,
    in_place: bool,
}

impl World {
    /// `cells` are those of source and dest.
    pub fn new(shapes: Vec<Shape>, plan: Plan, cells: [usize; 2], in_place: bool) -> Self {
        let member = |shape: Shape| {
            let mut schedule = Schedule::default();
            schedule.build(&shape, plan);
            check_greeting(&shape, &schedule.steps);
            let (me, mut completes) = (shape.me, vec![u32::MAX; schedule.steps.len() + 1]);
            for (index, step) in schedule.steps.iter().enumerate().rev() {
                let is_one = *step == Step::Complete;
                completes[index] = if is_one { index as u32 + 1 } else { completes[index + 1] };
            }
            // The program wrote both buffers just before the call.
            let cell = |value| Cell { value, write: (me, 1), reads: Vec::new() };
            let data = |index| cell(Value::Data { sum: input(me as usize, index), order: 0 });
            let garbage = |count| vec![cell(Value::Garbage); count];
            let work = garbage((schedule.work_bytes / CELL) as usize);
            let buffers = [(0..cells[0]).map(data).collect(), garbage(cells[1]), work];
            let clock = Rc::new(vec![0; shape.size as usize]);
            Member {
                shape,
                schedule,
                completes,
                taken: 0,
                clock,
                merged: Rc::default(),
                has_heard: false,
                buffers,
                puts: Vec::new(),
                depth: 0,
            }
        };
        let queues = |_| shapes.iter().map(|_| VecDeque::new()).collect();
        Self {
            messages: shapes.iter().map(queues).collect(),
            members: shapes.into_iter().map(member).collect(),
            plan,
            in_place,
        }
    }

    pub fn write_note(&mut self, member: usize, index: usize, (offset, len): (usize, usize)) {
        let [offset, len] = [offset, len].map(|cells| cells as u64 * CELL);
        self.members[member].buffers[2][index].value = Value::Note { offset, len };
    }

    pub fn dest(&self, member: usize) -> Vec<Value> {
        self.members[member].buffers[usize::from(!self.in_place)]
            .iter()
            .map(|it| it.value)
            .collect()
    }

    /// The most rounds of messages, and the most bytes of `Work`, on any member.
    pub fn costs(&self) -> (u32, u64) {
        let most = |(depth, work): (u32, u64), member: &Member| {
            (depth.max(member.depth), work.max(member.schedule.work_bytes))
        };
        self.members.iter().fold((0, 0), most)
    }

    /// The bytes that each member sends to, or fetches from, other hosts. Past its greeting, a
    /// message counts as at least one.
    pub fn across_hosts(&self) -> Vec<u64> {
        let bytes = |member: &Member| {
            let is_far = |other| !member.shape.is_near(other);
            let of = |step: &Step| match *step {
                Step::Send { to, len, .. } if is_far(to) => len.max(1),
                Step::Copy { to, from, len } | Step::Put { to, from, len, .. }
                    if is_far(to.member) || is_far(from.member) =>
                {
                    len
                }
                _ => 0,
            };
            member.schedule.steps.iter().skip(1).map(of).sum()
        };
        self.members.iter().map(bytes).collect()
    }

    /// The messages that all members send.
    pub fn messages(&self) -> usize {
        let steps = self.members.iter().flat_map(|member| &member.schedule.steps);
        steps.filter(|step| matches!(step, Step::Send { .. })).count()
    }

    pub fn run(&mut self) {
        let everyone = 0..self.members.len() as u32;
        let mut moved = true;
        while std::mem::take(&mut moved) {
            for me in everyone.clone() {
                while self.step(me) {
                    moved = true;
                }
            }
        }
        for me in everyone {
            let member = &self.members[me as usize];
            let stuck_at = member.schedule.steps.get(member.taken);
            assert_eq!(stuck_at, None, "member {me} is deadlocked");
            // The program writes both buffers as soon as it has left.
            for cell in member.buffers.iter().flatten() {
                member.check_after(cell.reads.iter().chain([&cell.write]));
            }
        }
        assert!(self.messages.iter().flatten().all(VecDeque::is_empty), "a message is left over");
    }

    fn buffer_of(&self, at: At) -> usize {
        if self.in_place && at.buffer == Buffer::Dest { 0 } else { at.buffer as usize }
    }

    fn cell(&mut self, at: At) -> &mut Cell {
        let buffer = self.buffer_of(at);
        &mut self.members[at.member as usize].buffers[buffer][(at.offset / CELL) as usize]
    }

    /// Has `me` read, or write `value` to, a cell in its current step.
    fn touch(&mut self, me: u32, at: At, lasting: bool, value: Option<Value>) -> Value {
        assert!(at.member == me || at.buffer != Buffer::Work);
        assert_eq!(at.offset % CELL, 0);
        let member = &self.members[me as usize];
        let over = if lasting { member.completes[member.taken] } else { member.taken as u32 + 1 };
        let buffer = self.buffer_of(at);
        let (owner, index) = (at.member as usize, (at.offset / CELL) as usize);
        let cell = &self.members[owner].buffers[buffer][index];
        member.check_after(cell.reads.iter().filter(|_| value.is_some()).chain([&cell.write]));
        let cell = &mut self.members[owner].buffers[buffer][index];
        match value {
            Some(value) => *cell = Cell { value, write: (me, over), reads: Vec::new() },
            None => cell.reads.push((me, over)),
        }
        assert_ne!(cell.value, Value::Garbage, "member {me} uses {at:?} before it is written");
        cell.value
    }

    fn copy(&mut self, me: u32, to: At, from: At, len: u64, lasting: bool) {
        assert!(to.member == me || from.member == me);
        if self.in_place
            && from.buffer == Buffer::Source
            && to == (At { buffer: Buffer::Dest, ..from })
        {
            return;
        }
        for offset in cells(len) {
            let value = self.touch(me, from + offset, lasting, None);
            self.touch(me, to + offset, lasting, Some(value));
        }
    }

    fn check_payload(&self, me: u32, at: At, len: u64) {
        assert!(at.member == me && len <= self.members[me as usize].shape.limits.payload);
        assert!(!self.plan.on_device || at.buffer == Buffer::Work);
    }

    fn step(&mut self, me: u32) -> bool {
        let member = &self.members[me as usize];
        let Some(&step) = member.schedule.steps.get(member.taken) else { return false };
        let own = |buffer| At { member: me, buffer, offset: 0 };
        match step {
            Step::Send { to, from, len } => {
                self.check_payload(me, from, len);
                let (step, depth) = (member.taken as u32 + 1, member.depth + 1);
                let clock = member.has_heard.then(|| member.clock.clone());
                let payload = cells(len).map(|at| self.touch(me, from + at, false, None)).collect();
                let earlier = &mut self.members[me as usize].puts;
                let puts = earlier.extract_if(.., |cell| cell.member == to).collect();
                let queue = &mut self.messages[me as usize][to as usize];
                queue.reserve_exact(1);
                queue.push_back((Message { payload, step, clock, puts }, depth));
            }
            Step::Receive { from, to, len } => {
                self.check_payload(me, to, len);
                let next = self.messages[from as usize][me as usize].pop_front();
                let Some((message, depth)) = next else { return false };
                assert_eq!(message.payload.len() as u64 * CELL, len);
                let member = &mut self.members[me as usize];
                let clock = Rc::make_mut(&mut member.clock);
                if let Some(news) = message.clock.filter(|it| !Rc::ptr_eq(it, &member.merged)) {
                    for (mine, theirs) in clock.iter_mut().zip(&*news) {
                        *mine = (*mine).max(*theirs);
                    }
                    member.merged = news;
                }
                clock[from as usize] = clock[from as usize].max(message.step);
                (member.has_heard, member.depth) = (true, member.depth.max(depth));
                let now = member.taken as u32 + 1;
                message.puts.into_iter().for_each(|at| self.cell(at).write = (me, now));
                for (offset, value) in cells(len).zip(message.payload) {
                    self.touch(me, to + offset, false, Some(value));
                }
            }
            Step::Copy { to, from, len } => {
                self.copy(me, to, from, len, to.member != from.member || self.plan.on_device)
            }
            Step::Put { to, from, len, blocking } => {
                assert!(from.member == me && to.member != me && !self.plan.on_device);
                for offset in cells(len) {
                    let value = self.touch(me, from + offset, !blocking, None);
                    self.touch(me, to + offset, false, Some(value));
                    self.cell(to + offset).write = (me, u32::MAX);
                    self.members[me as usize].puts.push(to + offset);
                }
            }
            Step::Convert { to, from, len, widens } => {
                assert!(self.plan.wide && to.member == me && member.shape.is_near(from.member));
                // A partial result takes two cells, each of which holds its value.
                for offset in cells(len) {
                    let halves = [2 * offset, 2 * offset + CELL];
                    if widens {
                        let value = self.touch(me, from + offset, false, None);
                        assert!(
                            matches!(value, Value::Data { order: 0, .. }),
                            "it is rounded twice"
                        );
                        for half in halves {
                            self.touch(me, to + half, false, Some(value));
                        }
                    } else {
                        let values = halves.map(|half| self.touch(me, from + half, false, None));
                        assert_eq!(values[0], values[1]);
                        self.touch(me, to + offset, false, Some(values[0]));
                    }
                }
            }
            Step::CopyStrided { to, from, count, strides } => (0..count).for_each(|i| {
                self.copy(
                    me,
                    to + i * strides.dest,
                    from + i * strides.source,
                    strides.element,
                    true,
                )
            }),
            Step::Gather => {
                let mut to = own(Buffer::Dest);
                for member in 0..member.shape.size {
                    let note =
                        self.touch(me, own(Buffer::Work) + NOTE * u64::from(member), false, None);
                    let Value::Note { offset, len } = note else { panic!("{note:?} is no note") };
                    self.copy(me, to, At { member, buffer: Buffer::Source, offset }, len, true);
                    to = to + len;
                }
            }
            Step::Combine { to, left, right, len, wide } => {
                assert_eq!(wide, self.plan.wide);
                assert!(
                    to.member == me
                        && [left, right].iter().all(|it| member.shape.is_near(it.member))
                );
                for offset in cells(len) {
                    let inputs = [left, right].map(|at| self.touch(me, at + offset, false, None));
                    let [Value::Data { sum: a, order: x }, Value::Data { sum: b, order: y }] =
                        inputs
                    else {
                        panic!("{inputs:?} are combined")
                    };
                    let value =
                        Value::Data { sum: a.wrapping_add(b), order: mix(mix(a ^ x) ^ b ^ y) };
                    self.touch(me, to + offset, false, Some(value));
                }
            }
            Step::Zero { offset, len } => cells(len).for_each(|cell| {
                let zero = Some(Value::Data { sum: 0, order: 0 });
                self.touch(me, own(Buffer::Work) + offset + cell, false, zero);
            }),
            Step::Complete => {}
        }
        self.members[me as usize].taken += 1;
        true
    }

    /// Whether each member left only after every member had come.
    pub fn synchronises(&self) -> bool {
        self.members.iter().all(|member| {
            (0..member.shape.size).all(|it| it == member.shape.me || member.clock[it as usize] > 0)
        })
    }

    /// Takes a step out, to show that the checker notices.
    pub fn sabotage(&mut self, chosen: impl Fn(&Step) -> bool) {
        for member in &mut self.members {
            let steps = &mut member.schedule.steps;
            let index = steps.iter().rposition(&chosen).expect("there is such a step");
            steps[index] = Step::Zero { offset: 0, len: 0 };
        }
    }
}

impl Member {
    fn check_after<'a>(&self, earlier: impl Iterator<Item = &'a Access>) {
        let (me, now) = (self.shape.me, self.taken as u32 + 1);
        for &(other, over) in earlier {
            let known = if other == me { now } else { self.clock[other as usize] };
            let step = self.schedule.steps.get(self.taken);
            assert!(
                over <= known,
                "{step:?} of member {me} races with step {over} of member {other}"
            );
        }
    }
}

fn cells(len: u64) -> impl Iterator<Item = u64> {
    (0..len).step_by(CELL as usize)
}

/// The rule by which a disagreement is always noticed.
fn check_greeting(shape: &Shape, steps: &[Step]) {
    if shape.opens_by_tree() {
        let tree = shape.tree(shape.all(), 0);
        let (mut children, mut parent) = (tree.children(shape.me), tree.parent(shape.me));
        let mut last = None;
        for step in steps {
            match *step {
                Step::Send { to, .. } => parent = parent.filter(|&parent| parent != to),
                // A child that is known to agree sends the rest of its data too.
                Step::Receive { from, .. } if last.replace(from) == Some(from) => {}
                Step::Receive { from, .. } => match children.next() {
                    Some(child) => assert_eq!(from, child),
                    None => break,
                },
                _ => {}
            }
        }
        assert_eq!((children.next(), parent), (None, None));
    } else if shape.size > 1 {
        let first_sent =
            steps.iter().find(|it| matches!(it, Step::Send { .. } | Step::Receive { .. }));
        let first_heard = steps.iter().find(|it| matches!(it, Step::Receive { .. }));
        assert!(matches!(first_sent, Some(&Step::Send { to, .. }) if to == shape.all().ahead(1)));
        assert!(
            matches!(first_heard, Some(&Step::Receive { from, .. }) if from == shape.all().behind(1))
        );
    }
}
