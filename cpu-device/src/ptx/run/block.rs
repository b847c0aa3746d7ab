//! Runs one block at a time on one OS thread, by giving its warps turns.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use symheap_cuda_device::{KernelFailure, LaunchConfig, RunningThread};

use super::backoff::Backoff;
use super::barriers::Barriers;
use super::frame::{Frame, Storage};
use super::memory::{GARBAGE, SLACK};
use super::warp::{State, Warp};
use crate::address_map::{Mapping, Region};
use crate::ptx::link::{DYNAMIC_SHARED, Program, RESERVED_SHARED};
use crate::ptx::port::Port;
use crate::ptx::types::low_bits;
use crate::ptx::{Counts, PtxKernel, weak};

/// A warp that runs more instructions than this in a turn, with no poll, is taken to be at work.
const WORKING_INSTRUCTIONS: u64 = 64;

/// What the blocks of one launch have in common.
pub(crate) struct Launch<'a> {
    pub kernel: &'a PtxKernel,
    pub name: &'a str,
    pub config: LaunchConfig,
    /// Packed without padding.
    pub arguments: &'a [u8],
    /// Unlike that of any other launch.
    pub number: u64,
    pub multiprocessors: u32,
    /// Set when any block of the grid fails. Relaxed: it guards no data.
    pub failed: &'a AtomicBool,
    /// Says that the block may be waiting for one that has not begun.
    pub stalled: &'a dyn Fn(),
    /// Zeroed memory for a cooperative grid's barrier.
    pub grid_workspace: Option<&'a AtomicU64>,
}

/// What the running block's threads share.
pub struct BlockState {
    pub program: Arc<Program>,
    pub config: LaunchConfig,
    pub launch_number: u64,
    pub multiprocessors: u32,
    pub static_shared_bytes: u64,
    pub grid_workspace: u64,
    pub thread_indices: Vec<[u32; 3]>,
    pub parameters: Vec<u8>,
    /// The block's place in the grid, counted with x fastest and by axis.
    pub number: u64,
    pub index: [u32; 3],
    pub port: Port,
    pub counts: Counts,
    /// By their numbers in the program. Each is made when it is first touched.
    shared: Vec<Option<Vec<u8>>>,
    /// The mappings last used, and the address map's version that they belong to.
    mappings: [Mapping; 4],
    version: u64,
}

fn by_axis(number: u64, [x, y, _]: [u32; 3]) -> [u32; 3] {
    let (x, y) = (u64::from(x), u64::from(y));
    [number % x, number / x % y, number / x / y].map(|it| it as u32)
}

impl BlockState {
    pub fn name_thread(&self, thread: u32) -> String {
        let ([x, y, z], [i, j, k]) = (self.thread_indices[thread as usize], self.index);
        format!("thread ({x}, {y}, {z}) of block ({i}, {j}, {k})")
    }

    /// The shared variable in this stride of addresses, and [`SLACK`] bytes more.
    #[inline(always)]
    pub fn shared_variable(&mut self, stride: u64) -> Option<&mut [u8]> {
        let number = stride.checked_sub(1)? as usize;
        if !matches!(self.shared.get(number), Some(Some(_))) {
            self.make_shared_variable(number)?;
        }
        self.shared[number].as_deref_mut()
    }

    #[cold]
    fn make_shared_variable(&mut self, number: usize) -> Option<()> {
        let len = *self.program.shared_sizes.read().get(number)?;
        let len = if number == DYNAMIC_SHARED { self.config.shared_bytes.into() } else { len };
        self.shared.resize(self.shared.len().max(number + 1), None);
        let fill = if number == RESERVED_SHARED { 0 } else { GARBAGE };
        self.shared[number] = Some(vec![fill; len as usize + SLACK]);
        Some(())
    }

    /// Whose memory these bytes are, if kernels may touch them.
    #[inline(always)]
    pub fn region(&mut self, address: u64, size: u64) -> Option<Region> {
        let known = self.mappings.iter().find(|it| it.contains(address, size));
        known.map(|it| it.region).or_else(|| self.look_up(address, size))
    }

    #[cold]
    fn look_up(&mut self, address: u64, size: u64) -> Option<Region> {
        let start = self.grid_workspace;
        let workspace = Mapping { start, end: start + 8, region: Region::Device };
        let workspace = Some(workspace).filter(|it| start != 0 && it.contains(address, size));
        let found = workspace.or_else(|| self.program.environment.addresses.find(address, size))?;
        self.mappings.rotate_right(1);
        self.mappings[0] = found;
        Some(found.region)
    }

    pub fn forget_mappings(&mut self) {
        self.mappings = [Mapping::EMPTY; 4];
    }

    fn refresh_mappings(&mut self) {
        let version = self.program.environment.addresses.version();
        if std::mem::replace(&mut self.version, version) != version {
            self.forget_mappings();
        }
    }
}

/// One worker's part in a launch.
pub(crate) struct Runner<'a> {
    launch: Launch<'a>,
    program: &'a Program,
    kernel: Rc<Frame<'a>>,
    state: BlockState,
    /// Those that have begun and not ended.
    warps: Vec<Warp<'a>>,
    #[allow(clippy::vec_box, reason = "storage moves between warps")]
    spare: Vec<Box<Storage>>,
    answered: u32,
    weak: Option<Arc<weak::Launch>>,
}

impl<'a> Runner<'a> {
    /// # Safety
    /// The kernel has accepted the launch, and memory that it uses stays exposed until it ends.
    pub unsafe fn new(launch: Launch<'a>) -> Self {
        let (program, config) = (&launch.kernel.program, launch.config);
        let function = program.function(launch.kernel.index).expect("the launch was checked");
        let (mut parameters, mut arguments) = (Vec::new(), launch.arguments);
        for slot in &function.parameters {
            parameters.resize(slot.offset as usize, 0);
            parameters
                .extend(arguments.split_off(..slot.len as usize).expect("the sizes were checked"));
        }
        let threads = 0..config.block.iter().product::<u32>();
        let state = BlockState {
            program: program.clone(),
            config,
            launch_number: launch.number,
            multiprocessors: launch.multiprocessors,
            static_shared_bytes: launch.kernel.needs().map_or(0, |it| it.static_shared_bytes),
            grid_workspace: launch.grid_workspace.map_or(0, |it| it.as_ptr() as u64),
            thread_indices: threads.map(|thread| by_axis(thread.into(), config.block)).collect(),
            parameters,
            number: 0,
            index: [0; 3],
            port: Port(None),
            counts: Counts::default(),
            shared: Vec::new(),
            mappings: [Mapping::EMPTY; 4],
            version: 0,
        };
        program.environment.workers.fetch_add(1, Relaxed);
        let kernel = Rc::new(Frame::new(function, None).expect("decoding bounds a kernel's frame"));
        let weak = program.environment.addresses.weak.as_ref().map(|it| it.join(launch.number));
        let answered = program.environment.question.load(Relaxed);
        Self {
            launch,
            program,
            kernel,
            state,
            warps: Vec::new(),
            spare: Vec::new(),
            answered,
            weak,
        }
    }

    /// What its blocks have done so far.
    pub fn counts(&self) -> Counts {
        self.state.counts
    }

    /// Runs blocks to their end, or says why one failed.
    pub fn run(&mut self, mut blocks: Range<u64>) -> Result<(), KernelFailure> {
        blocks.try_for_each(|number| {
            (self.state.number, self.state.index) =
                (number, by_axis(number, self.state.config.grid));
            let threads = self.state.thread_indices.len();
            self.state.port = Port(self.weak.as_ref().map(|launch| launch.block(threads)));
            let outcome = self.run_block();
            self.warps.clear();
            self.state.shared.get_mut(RESERVED_SHARED).map(Option::take);
            self.state.counts.narrow_scopes +=
                self.state.port.0.take().map_or(0, |it| it.narrow_scopes());
            outcome
        })
    }

    fn run_block(&mut self) -> Result<(), KernelFailure> {
        let threads = self.state.thread_indices.len() as u32;
        let (mut live, mut begun) = (low_bits(threads.div_ceil(32)) as u32, 0);
        let (mut barriers, mut backoff, mut has_stalled) =
            (Barriers::default(), Backoff::default(), false);
        // What this block waits for may never come once another has failed.
        while live != 0 && !self.launch.failed.load(Relaxed) {
            self.state.refresh_mappings();
            let (mut next, mut ran, mut polled, mut worked) = (0, false, false, false);
            loop {
                // A warp begins only now, so that it can take the storage of one that has ended.
                if next == self.warps.len() && begun < threads {
                    let (lanes, storage) = (low_bits(threads - begun) as u32, self.spare.pop());
                    self.warps.push(Warp::new(
                        self.program,
                        self.kernel.clone(),
                        begun,
                        lanes,
                        storage.unwrap_or_default(),
                    ));
                    begun += 32;
                }
                let Some(warp) = self.warps.get_mut(next) else { break };
                next += 1;
                if !warp.is_ready() {
                    continue;
                }
                warp.take_turn(&mut self.state)?;
                (ran, polled) = (true, polled || warp.turn.polled);
                worked |= warp.turn.stored
                    || !warp.turn.polled && warp.turn.instructions > WORKING_INSTRUCTIONS;
                barriers.note_arrival(warp, &mut self.state.port);
                if warp.live == 0 {
                    live &= !(1 << (warp.first_thread / 32));
                    next -= 1;
                    self.spare.push(self.warps.remove(next).storage);
                }
                barriers.open(&mut self.warps, live, &mut self.state.port);
            }
            if !ran {
                return Err(self.describe_deadlock().into());
            }
            self.state.port.tick();
            self.answer_hang_report();
            if worked || !polled {
                backoff.reset();
                continue;
            }
            if !std::mem::replace(&mut has_stalled, true) {
                (self.launch.stalled)();
            }
            backoff.idle();
        }
        Ok(())
    }

    /// The groups that `select`, with those at one place as one: its first thread and how many.
    fn places(&self, select: impl Fn(State) -> bool) -> Vec<(u32, u32, State, String)> {
        let mut places: Vec<(u32, u32, State, String)> = Vec::new();
        for (warp, group) in
            self.warps.iter().flat_map(|warp| warp.groups.iter().map(move |it| (warp, it)))
        {
            let place = group.describe(self.program, group.block().location);
            let (thread, count) =
                (warp.first_thread + group.lanes.trailing_zeros(), group.lanes.count_ones());
            match places.iter_mut().find(|it| select(group.state) && it.3 == place) {
                Some(known) => (known.0, known.1) = (known.0.min(thread), known.1 + count),
                None => places.extend(select(group.state).then_some((
                    thread,
                    count,
                    group.state,
                    place,
                ))),
            }
        }
        places
    }

    #[cold]
    fn describe_deadlock(&self) -> String {
        let waits = self.places(|_| true).into_iter().map(|(thread, count, state, place)| {
            let what = if state == State::Exchanging { "a warp operation" } else { "a barrier" };
            format!("{count} from thread {thread} on wait in {what} at {place}")
        });
        let [x, y, z] = self.state.index;
        format!(
            "block ({x}, {y}, {z}) is deadlocked: of its threads, {}",
            waits.collect::<Vec<_>>().join("; ")
        )
    }

    fn answer_hang_report(&mut self) {
        let environment = &self.program.environment;
        let question = environment.question.load(Relaxed);
        if std::mem::replace(&mut self.answered, question) == question {
            return;
        }
        let (block, name) = (self.state.number, self.launch.name);
        let threads = self.places(|state| state == State::Ready).into_iter().map(
            |(thread, count, _, place)| RunningThread {
                block,
                thread,
                is_shared: count > 1,
                location: format!("in {name}, at {place}"),
            },
        );
        environment.answers.lock().push(threads.collect());
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        self.program.environment.workers.fetch_sub(1, Relaxed);
    }
}
