//! The small numbers by which kernels name teams.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use symheap_cuda_device::Event;
use symheap_cuda_device::link::TeamInfo;
use symheap_cuda_device::link::abi::TEAMS;

use super::communicator::{SHARED, WORLD};
use super::{Call, Communicator, Engine, Purpose, Tag};
use crate::base::events::Events;
use crate::context::{Domain, Members};
use crate::{Error, ErrorKind, Reduction, Result};

/// Which team has each number on this PE. The device has a copy from its attachment on.
pub(crate) struct KernelIds {
    table: Mutex<Table>,
    domain: Arc<Domain>,
}

struct Table {
    teams: [TeamInfo; TEAMS],
    /// The ends of each team's collectives on streams.
    queued: [Events; TEAMS],
    /// Numbers whose teams are gone, and which are free once their queued collectives have ended.
    retired: Vec<usize>,
    published: bool,
}

/// A team's hold on its number.
pub(crate) struct KernelId {
    value: usize,
    all: Arc<KernelIds>,
}

impl Communicator {
    fn info(&self) -> TeamInfo {
        let Members { start, stride, size } = self.members;
        TeamInfo { size, rank: self.rank(), start, stride }
    }
}

impl KernelIds {
    pub fn new(domain: Arc<Domain>, world: &Communicator, shared: &Communicator) -> Arc<Self> {
        let mut teams = [TeamInfo::default(); TEAMS];
        (teams[WORLD as usize], teams[SHARED as usize]) = (world.info(), shared.info());
        let queued = std::array::from_fn(|_| Events::default());
        let table = Table { teams, queued, retired: Vec::new(), published: false };
        Arc::new(Self { table: Mutex::new(table), domain })
    }

    /// Keeps a team's number, and its state on the device, until `event`.
    pub fn hold(&self, number: usize, event: Event) {
        self.table.lock().queued[number].push(event);
    }

    /// Waits for no one: a member's collective has awaited all that the others write to it.
    fn free_retired(&self, table: &mut Table) -> Result<()> {
        for number in std::mem::take(&mut table.retired) {
            let has_ended = table.queued[number].have_occurred();
            if has_ended.map_err(|error| self.domain.fail(error.into()))? {
                table.teams[number] = TeamInfo::default();
                self.copy_to_device(table, number..number + 1)?;
            } else {
                table.retired.push(number);
            }
        }
        Ok(())
    }

    /// Copies the table to the device, whose heap's reserved bytes have just been committed.
    pub fn publish(&self) -> Result<()> {
        let mut table = self.table.lock();
        table.published = true;
        self.copy_to_device(&table, 0..TEAMS)
    }

    fn copy_to_device(&self, table: &Table, numbers: std::ops::Range<usize>) -> Result<()> {
        let Some(memory) = self.domain.device.get().filter(|_| table.published) else {
            return Ok(());
        };
        // SAFETY: the table is published only once those bytes are committed.
        let copied = unsafe { memory.link.set_teams(numbers.start, &table.teams[numbers]) };
        copied.map_err(|error| self.domain.fail(error.into()))
    }

    /// Takes the first number from `lowest` on that is free here, ready for peers' kernels.
    fn claim(self: &Arc<Self>, lowest: usize, team: &Communicator) -> Result<Option<KernelId>> {
        let mut table = self.table.lock();
        self.free_retired(&mut table)?;
        let Some(value) = (lowest..TEAMS).find(|&value| table.teams[value].size == 0) else {
            return Ok(None);
        };
        table.teams[value] = team.info();
        self.copy_to_device(&table, value..value + 1)?;
        Ok(Some(KernelId { value, all: self.clone() }))
    }

    /// Collective the first time for a split. Members claim before they compare, so teams that are
    /// numbered at once by different threads never get the same number.
    pub fn of(self: &Arc<Self>, engine: &Engine, team: &Communicator) -> Result<usize> {
        if let WORLD | SHARED = team.id {
            return Ok(team.id as usize);
        }
        if let Some(number) = team.kernel_id.get() {
            return Ok(number.value);
        }
        let largest = |mut word: u64| {
            let call = Call::fold(Tag::plain(Purpose::NumberTeam), Reduction::Max, &raw mut word);
            // SAFETY: the call ends before `word` does.
            unsafe { engine.run(team, &call) }.map(|()| word)
        };
        let mut lowest = 0;
        while lowest < TEAMS {
            let claimed = self.claim(lowest, team)?;
            let mine = claimed.as_ref().map_or(TEAMS, |number| number.value) as u64;
            let (highest, least) = (largest(mine)?, !largest(!mine)?);
            if let Some(number) = claimed.filter(|_| highest == least) {
                return Ok(team.kernel_id.get_or_init(|| number).value);
            }
            lowest = highest as usize;
            // Teams that are in each other's way would otherwise climb in step through every number.
            let turn = BuildHasherDefault::<DefaultHasher>::new().hash_one((team.id, lowest)) % 8;
            std::thread::sleep(Duration::from_micros(250 * turn));
        }
        let message = format!(
            "kernels can name {TEAMS} teams at once, and no number is free on every member of this \
             one: destroy a team that has one"
        );
        Err(Error::new(ErrorKind::OutOfMemory, message))
    }
}

impl Drop for KernelId {
    fn drop(&mut self) {
        if self.all.domain.health.check_process().is_err() {
            return;
        }
        let mut table = self.all.table.lock();
        table.retired.push(self.value);
        // An error has failed the job, and so shows in the next call.
        let _ = self.all.free_retired(&mut table);
    }
}
