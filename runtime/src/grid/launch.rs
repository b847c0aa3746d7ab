//! One member's part in a launch.

use std::ops::Range;

use bytemuck::Zeroable;
use rangemap::RangeSet;
use symheap_cuda_device::LaunchConfig;

use super::abi::{Argument, Fault, MOST_ARRAYS, Notice, Report};
use super::array::Given;
use super::footprint::Extent;
use super::share::{boxes, share_of};
use super::twins::{self, Twinned};
use super::workshop::{Entry, Workshop};
use super::{GridArg, GridKernel, Replica, Use, merge};
use crate::error::{Sent, invalid};
use crate::{Error, ErrorKind, Result};

/// An array as one argument gives it.
struct Passed<'a> {
    array: &'a Replica<'a>,
    usage: Use,
    extent: Extent,
}

pub struct Launch<'a> {
    kernel: &'a GridKernel<'a>,
    entry: Entry,
    config: LaunchConfig,
    share: Range<u64>,
    values: Vec<Vec<u8>>,
    passed: Vec<Passed<'a>>,
    /// The distinct arrays that the kernel may write, in the same order on every member.
    written: Vec<Twinned<'a>>,
}

impl<'a> Passed<'a> {
    fn new(kernel: &GridKernel<'_>, arg: &GridArg<'a>) -> Result<Option<Self>> {
        let (array, usage) = match (&arg.given, arg.footprint) {
            (Given::Array(array, usage), _) => (*array, *usage),
            (_, None) => return Ok(None),
            (_, Some(_)) => return Err(invalid("a value cannot have a footprint".into())),
        };
        kernel.team.pe.check_owns(array.team.pe)?;
        let name = &array.name;
        if array.team.core.members != kernel.team.core.members {
            return Err(invalid(format!("array `{name}` is not of the kernel's team")));
        }
        if usage == Use::Unsupported || usage.accumulates() && !matches!(array.element, 4 | 8) {
            return Err(invalid(format!(
                "array `{name}` can accumulate only a sum, min or max of 32- or 64-bit integers"
            )));
        }
        let stated = arg.footprint.map(|footprint| footprint.in_bytes(array.element));
        let extent = stated.transpose()?.unwrap_or(Extent::whole(array.bytes()));
        Ok(Some(Self { array, usage, extent }))
    }

    fn for_kernels(&self) -> Argument {
        Argument {
            begin: self.array.address(),
            bytes: self.array.bytes(),
            element: self.array.element,
            usage: self.usage as u64,
            wraps: self.extent.wraps.into(),
            axes: self.extent.axes,
        }
    }
}

/// Refuses arguments that could not be merged.
fn check_together(passed: &[Passed<'_>]) -> Result<()> {
    if passed.len() > MOST_ARRAYS {
        return Err(invalid(format!(
            "a launch has up to {MOST_ARRAYS} arrays, not {}",
            passed.len()
        )));
    }
    for (index, one) in passed.iter().enumerate() {
        for other in &passed[..index] {
            let [a, b] = [one, other].map(|it| it.array);
            let end = |array: &Replica<'_>| array.address() + array.bytes();
            if !std::ptr::eq(a, b) && a.address().max(b.address()) < end(a).min(end(b)) {
                return Err(invalid(format!("arrays `{}` and `{}` overlap", b.name, a.name)));
            }
            let accumulates = one.usage.accumulates() || other.usage.accumulates();
            if std::ptr::eq(a, b) && accumulates && one.usage != other.usage {
                return Err(invalid(format!(
                    "array `{}` is accumulated, and has another mark",
                    a.name
                )));
            }
        }
    }
    Ok(())
}

impl<'a> Launch<'a> {
    /// Does all that needs no other member: checks, compiles, allocates and fetches.
    pub fn prepare(
        kernel: &'a GridKernel<'a>,
        workshop: &mut Workshop,
        config: LaunchConfig,
        args: &[GridArg<'a>],
    ) -> Result<Self> {
        let GridKernel { team, name, weights, .. } = kernel;
        if config.cooperative {
            return Err(invalid(format!(
                "kernel {name} cannot be cooperative: there is no grid-wide synchronisation across PEs"
            )));
        }
        if weights.len() != team.size() {
            let (given, size) = (weights.len(), team.size());
            return Err(invalid(format!("{given} weights were given for a team of {size}")));
        }
        let share = share_of(config.grid, weights, team.rank())?;
        let passed = args.iter().filter_map(|arg| Passed::new(kernel, arg).transpose());
        let passed = passed.collect::<Result<Vec<_>>>()?;
        check_together(&passed)?;

        let value = |arg: &GridArg<'_>| match &arg.given {
            Given::Value(bytes) => bytes.clone(),
            Given::Array(array, _) => array.address().to_le_bytes().to_vec(),
        };
        let values: Vec<_> = args.iter().map(value).collect();
        let is_stated = args.iter().any(|arg| arg.footprint.is_some());
        let entry = workshop.entry(name, is_stated && kernel.checked && !workshop.is_gpu())?;
        crate::api::check_sizes(name, &*entry.kernel, values.iter().map(Vec::len).collect())?;

        let mut launch = Self { kernel, entry, config, share, values, passed, written: Vec::new() };
        let fetching = launch.start_fetches(workshop);
        team.pe.quiet().and(fetching).map(|()| launch)
    }

    /// What is only written is fetched too: against a stale twin, a store of the stale value would
    /// not look like a change.
    fn start_fetches(&mut self, workshop: &Workshop) -> Result<()> {
        let boxes = boxes(self.config.grid, self.share.clone());
        for (index, &Passed { array, .. }) in self.passed.iter().enumerate() {
            let is_same = |other: &&Passed<'_>| std::ptr::eq(other.array, array);
            if self.passed[..index].iter().any(|earlier| is_same(&earlier)) {
                continue;
            }
            let (mut touched, mut written, mut usage) = (RangeSet::new(), RangeSet::new(), None);
            for passed in self.passed.iter().filter(is_same) {
                let pages = if passed.usage == Use::Read { &mut touched } else { &mut written };
                boxes
                    .iter()
                    .for_each(|&blocks| passed.extent.add_pages(blocks, array.bytes(), pages));
                usage = usage.or((passed.usage != Use::Read).then_some(passed.usage));
            }
            touched.extend(written.iter().cloned());
            let mut books = array.books.lock();
            touched.iter().try_for_each(|pages| array.start_fetch(&mut books, pages))?;
            if let Some(usage) = usage.filter(|_| self.kernel.team.size() > 1) {
                self.written.push(Twinned::new(array, books, usage, written, workshop)?);
            }
        }
        Ok(())
    }

    /// Runs this member's blocks, and settles with the others who has which page.
    ///
    /// # Safety
    /// The arguments suit the kernel, and what it does with them is sound.
    pub unsafe fn run(mut self, workshop: &mut Workshop) -> Result<()> {
        let team = &self.kernel.team;
        // Without its twins, a member cannot say what it has changed.
        let give_up = |error| team.pe.space().fail(error);
        let mut notice = Notice { count: self.passed.len() as u64, ..Notice::zeroed() };
        for (argument, passed) in notice.arguments.iter_mut().zip(&self.passed) {
            *argument = passed.for_kernels();
        }
        let values: Vec<_> = self.values.iter().map(Vec::as_slice).collect();

        twins::take(&self.written, workshop).map_err(give_up)?;
        let blocks = (self.config, self.share.clone());
        // SAFETY: the caller's promise.
        let (outcome, report) = unsafe { workshop.run(&self.entry, blocks, &notice, &values) };
        let error = self.describe(report).or(outcome.err());
        let changes = twins::changes(&self.written, workshop)
            .map_err(|later| give_up(error.clone().unwrap_or(later)))?;

        let all = team.exchange(&(changes, error.as_ref().map(Sent::of)))?;
        let (changes, failures): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let settled = merge::settle(self.kernel, &mut self.written, &changes, workshop);
        team.first_failure(failures.iter().map(Option::as_ref)).and(settled)
    }

    fn describe(
        &self,
        Report { fault, argument, offset, block: [x, y, z] }: Report,
    ) -> Option<Error> {
        let fault = Fault::from_code(fault)?;
        let Passed { array, usage, .. } = self.passed.get(argument as usize)?;
        let atomic = "made an atomic on";
        let (did, why) = match fault {
            Fault::WrongAtomic if usage.accumulates() => {
                (atomic, "which is not the operation or the type that the array accumulates")
            }
            Fault::WrongAtomic => (
                atomic,
                "which is not marked as accumulated: across PEs, global atomics can only add up \
                 integers or find their min or max",
            ),
            Fault::FloatAtomic => {
                (atomic, "which is not an integer: the result would depend on the order of the PEs")
            }
            Fault::UsedResult => (
                "used the result of an atomic on",
                "which lacks what blocks on other PEs have accumulated",
            ),
            Fault::StrayWrite if *usage == Use::Read => ("wrote", "which is marked as only read"),
            Fault::StrayWrite => ("wrote", "outside its footprint"),
            Fault::StrayRead => ("read", "outside its footprint"),
        };
        let kind = match fault {
            Fault::StrayRead | Fault::StrayWrite => ErrorKind::OutOfRange,
            _ => ErrorKind::InvalidArgument,
        };
        let (kernel, place) = (&self.kernel.name, array.byte_named(offset));
        Some(Error::new(
            kind,
            format!("block ({x}, {y}, {z}) of kernel {kernel} {did} {place}, {why}"),
        ))
    }
}
