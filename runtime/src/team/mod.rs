//! Teams: who is in one, and how they split.

mod numbers;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::base::error::invalid;
use crate::base::op::SymmetricAddress;
use crate::collective::{Call, Engine, ProgressThread, Purpose, Queue, Shape, Tag};
use crate::context::{Context, Members};
use crate::segment::Space;
use crate::{MAX_PES, Result};
use numbers::{Number, Numbers};

const WORLD: u64 = 0;
const SHARED: u64 = 1;
const HOST: u64 = 2;
/// Marks the id of an active set. The rest is the place of its `pSync`.
const ACTIVE_SET: u64 = 1 << 63;
const KEPT_ACTIVE_SETS: usize = 64;

/// A subset's start, stride and size, not yet checked.
type Triplet = [i64; 3];
type ActiveSets = Vec<(Triplet, Arc<Core>)>;

/// A member's state for one team.
pub(crate) struct Core {
    /// The same on all members, and unlike that of any other team that two of them share.
    pub id: u64,
    pub members: Members,
    pub shape: Shape,
    pub queue: Queue,
    /// Set once a split team has been given to kernels.
    number: OnceLock<Number>,
}

impl Members {
    /// The member that is the job's PE `pe`, if any.
    pub fn member(self, pe: usize) -> Option<usize> {
        let distance = pe as isize - self.start as isize;
        let member = usize::try_from(distance / self.stride).ok()?;
        (distance % self.stride == 0 && member < self.size).then_some(member)
    }

    /// Members `start`, `start + stride`, … of these.
    fn subset(self, [start, stride, size]: Triplet) -> Result<Self> {
        let last = i128::from(start) + i128::from(stride) * (i128::from(size) - 1);
        let within = |member: i128| (0..self.size as i128).contains(&member);
        if size < 1 || stride == 0 && size > 1 || !within(start.into()) || !within(last) {
            let parent = self.size;
            return Err(invalid(format!(
                "start {start}, stride {stride} and size {size} do not name distinct PEs among {parent}"
            )));
        }
        let stride = if size == 1 { 1 } else { stride as isize * self.stride };
        Ok(Self { start: self.world_pe(start as usize)?, stride, size: size as usize })
    }
}

/// The PEs that belong, if they are evenly spaced, as a team's are; or else this one alone.
fn members_where(space: &Space, belongs: impl Fn(usize) -> bool) -> Members {
    let all: Vec<_> = (0..space.size).filter(|&pe| belongs(pe)).collect();
    match all[..] {
        [start, next, ..] if all.windows(2).all(|two| two[1] - two[0] == next - start) => {
            Members { start, stride: (next - start) as isize, size: all.len() }
        }
        _ => Members { start: space.rank, stride: 1, size: 1 },
    }
}

impl Core {
    /// None unless this PE is a member.
    fn new(space: &Space, id: u64, members: Members) -> Option<Arc<Self>> {
        let host = |member| space.mapped_set(members.world_pe(member).expect("it is a member"));
        let shape =
            Shape::new(members.member(space.rank)?, members.size, space.health.crowded, host);
        Some(Arc::new(Self {
            id,
            members,
            shape,
            queue: Queue::default(),
            number: OnceLock::new(),
        }))
    }

    #[inline(always)]
    pub fn rank(&self) -> usize {
        self.shape.me as usize
    }

    /// The job's number for a member.
    #[inline(always)]
    pub fn pe(&self, member: u32) -> usize {
        self.members.start.wrapping_add_signed(member as isize * self.members.stride)
    }
}

/// The same words on every member.
impl std::fmt::Display for Core {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Members { start, stride, size } = self.members;
        let last = self.pe(size as u32 - 1);
        let pes = match stride {
            1 => format!("PEs {start}-{last}"),
            _ => format!("PEs {start} to {last} by {stride}"),
        };
        match self.id {
            WORLD => f.write_str("the world team"),
            SHARED => write!(f, "the shared team ({pes})"),
            HOST => write!(f, "the host's team ({pes})"),
            ACTIVE_SET.. => write!(f, "an active set ({pes})"),
            id => write!(f, "the team of split {} ({pes})", id / 2 / MAX_PES as u64),
        }
    }
}

/// A PE's predefined teams, and what runs all its teams' collectives.
pub(crate) struct Teams {
    // Dropped first: the thread ends before what it uses.
    pub progress: ProgressThread,
    pub engine: Arc<Engine>,
    pub world: Arc<Core>,
    pub shared: Arc<Core>,
    pub numbers: Arc<Numbers>,
    splits: AtomicU64,
    /// Only for their schedules' sake: an active set has no other state between calls.
    active_sets: Mutex<ActiveSets>,
}

impl Teams {
    pub fn new(context: Context) -> Self {
        let space = &*context.space;
        let all = Members { start: 0, stride: 1, size: space.size };
        let team = |id, members| Core::new(space, id, members).expect("this PE is a member");
        let (world, shared) =
            (team(WORLD, all), team(SHARED, members_where(space, |pe| space.is_mapped(pe))));
        Self {
            progress: ProgressThread::default(),
            numbers: Numbers::new(context.space.clone(), &world, &shared),
            world,
            shared,
            engine: Arc::new(Engine::new(context)),
            splits: AtomicU64::new(1),
            active_sets: Mutex::default(),
        }
    }

    fn space(&self) -> &Space {
        &self.engine.context().space
    }

    /// The team of this host's PEs. A PE has one at a time.
    pub fn of_this_host(&self) -> Arc<Core> {
        let space = self.space();
        let members = members_where(space, |pe| space.host_of(pe) == space.host_of(space.rank));
        Core::new(space, HOST, members).expect("this PE is a member")
    }

    /// Returns once every member has come with the same tag. Completes no operation.
    #[inline]
    pub fn meet(&self, team: &Core, tag: Tag) -> Result<()> {
        // SAFETY: the call has no buffers.
        unsafe { self.engine.run(team, &Call::sync(tag)) }?;
        self.engine.context().note_learning()
    }

    /// Collective. An even id that no other split has: each proposal is made once in the job.
    fn fresh_id(&self, parent: &Core, tag: Tag) -> Result<u64> {
        let proposal =
            self.splits.fetch_add(1, Relaxed) * MAX_PES as u64 + self.space().rank as u64;
        let mut id = 2 * proposal;
        // SAFETY: the call ends before `id` does.
        unsafe { self.engine.run(parent, &Call::largest(tag, &raw mut id)) }?;
        Ok(id)
    }

    /// Collective over the parent. The triplet is checked once agreed, so all get an error alike.
    pub fn split_strided(&self, parent: &Core, triplet: Triplet) -> Result<Option<Arc<Core>>> {
        let id = self.fresh_id(parent, Tag::split(Purpose::SplitStrided, triplet))?;
        Ok(Core::new(self.space(), id, parent.members.subset(triplet)?))
    }

    /// Collective over the parent. This PE's row and column.
    pub fn split_2d(&self, parent: &Core, width: i64) -> Result<[Arc<Core>; 2]> {
        let id = self.fresh_id(parent, Tag::split(Purpose::Split2d, [0, 0, width]))?;
        if width < 1 {
            return Err(invalid(format!("a row has at least 1 PE, not {width}")));
        }
        let (me, size) = (parent.rank() as i64, parent.members.size as i64);
        let width = width.min(size);
        let (x, row_start) = (me % width, me - me % width);
        let team = |id, triplet| -> Result<_> {
            let members = parent.members.subset(triplet)?;
            Ok(Core::new(self.space(), id, members).expect("a PE is in its own row and column"))
        };
        let row = team(id, [row_start, 1, width.min(size - row_start)])?;
        Ok([row, team(id + 1, [x, width, (size - x + width - 1) / width])?])
    }

    /// The team of a deprecated C collective. Calls with different `sync` words are independent.
    #[inline]
    pub fn active_set(&self, triplet: Triplet, sync: SymmetricAddress) -> Result<Arc<Core>> {
        let id = ACTIVE_SET | (sync.segment as u64) << 56 | sync.offset;
        let mut kept = self.active_sets.lock();
        if let Some((_, team)) = kept.iter().find(|(set, team)| team.id == id && *set == triplet) {
            return Ok(team.clone());
        }
        self.add_active_set(&mut kept, triplet, id)
    }

    #[cold]
    fn add_active_set(
        &self,
        kept: &mut ActiveSets,
        triplet: Triplet,
        id: u64,
    ) -> Result<Arc<Core>> {
        let team = Core::new(self.space(), id, self.world.members.subset(triplet)?)
            .ok_or_else(|| invalid("the calling PE is not in the active set".into()))?;
        if kept.len() == KEPT_ACTIVE_SETS {
            kept.clear();
        }
        kept.push((triplet, team.clone()));
        Ok(team)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Memory, Reduction, Team, run_threads};

    /// A schedule for several hosts is valid on one too, so the engine can run it here.
    #[test]
    fn collectives_go_through_leaders() {
        let outcome = run_threads(7, &Default::default(), |pe| {
            let (members, me) = (pe.teams.world.members, pe.rank());
            let shape = Shape::new(me, 7, true, |member| member % 3);
            let (queue, number) = Default::default();
            let core = Arc::new(Core { id: 2, members, shape, queue, number });
            let team = Team { pe, core };
            for len in [1, 100, 60_000] {
                let array = pe.alloc::<usize>(Memory::Host, len)?;
                array.put(&vec![me; len], me)?;
                team.reduce(&array, &array, Reduction::Sum)?;
                team.inclusive_scan(&array, &array)?;
                team.broadcast(&array, &array, 4)?;
                assert!(array.to_vec(me)? == vec![5 * 21; len]);
            }
            Ok::<_, crate::Error>(())
        });
        outcome.unwrap();
    }
}
