//! A team's collectives, blocking and not.

use bytemuck::Pod;
use symheap_cuda_device::combine;

use crate::base::op::Local;
use crate::collective::{Call, Operation, Purpose, Span, Tag};
use crate::heap::Traffic;
use crate::{Error, ErrorKind, Reduction, Request, Result, Slice, Team};

mod sealed {
    pub trait Sealed {
        const KIND: super::combine::DataType;
    }
}

/// A type that can be reduced: an integer of up to 64 bits, or a float of 16 to 64.
pub trait Number: Pod + sealed::Sealed {}

pub(crate) fn data_type_of<T: Number>() -> combine::DataType {
    T::KIND
}

macro_rules! numbers {
    ($($ty:ty: $kind:ident),*) => {$(
        impl sealed::Sealed for $ty {
            const KIND: combine::DataType = combine::DataType::$kind;
        }
        impl Number for $ty {}
    )*};
}
numbers!(i8: I8, i16: I16, i32: I32, i64: I64, isize: I64, u8: U8, u16: U16, u32: U32, u64: U64);
numbers!(usize: U64, half::f16: F16, half::bf16: BF16, f32: F32, f64: F64);

/// Defines each collective's blocking and non-blocking form from its operation and count.
macro_rules! collectives {
    ($team:ident, $dest:ident, $source:ident; $(
        $(#[$doc:meta])*
        $name:ident, $start:ident<T: $bound:ident>($($arg:ident: $ty:ty),*) = $call:expr;
    )*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name<'a, T: $bound>(
            &self,
            $dest: &'a Slice<'_, T>,
            $source: &'a Slice<'_, T>,
            $($arg: $ty),*
        ) -> Result<()> {
            let $team = self;
            // SAFETY: all buffers are symmetric.
            unsafe { self.run($call?) }
        }

        #[doc = concat!("Starts a [`", stringify!($name), "`](Self::", stringify!($name), ").")]
        pub fn $start<'a, T: $bound>(
            &self,
            $dest: &'a Slice<'_, T>,
            $source: &'a Slice<'_, T>,
            $($arg: $ty),*
        ) -> Result<Request<'a>>
        where
            'pe: 'a,
        {
            let $team = self;
            // SAFETY: all buffers are symmetric.
            unsafe { self.start($call?) }
        }
    )*};
}

/// All of these are collective over the team. `dest` and `source` are on either heap, lie apart
/// unless said otherwise, and are the same ranges on every member. A member's buffers are touched
/// only while it is in the call, so calls need no barrier between them. Kernels that use the buffers
/// must have ended.
impl<'pe> Team<'pe> {
    /// Waits until every member has arrived. Completes no operation.
    #[inline]
    pub fn sync(&self) -> Result<()> {
        self.pe.job.teams.engine.sync(&self.comm, Tag::plain(Purpose::Barrier))
    }

    /// Starts a [`sync`](Self::sync).
    pub fn start_sync(&self) -> Result<Request<'pe>> {
        // SAFETY: there are no buffers.
        unsafe { self.start(Call::sync(Tag::plain(Purpose::Barrier))) }
    }

    /// As [`Pe::barrier`](crate::Pe::barrier), among the members.
    #[inline]
    pub fn barrier(&self) -> Result<()> {
        self.pe.job.complete()?;
        self.sync()?;
        self.pe.job.kernel_fault()
    }

    /// Completes this PE's operations as a [`barrier`](Self::barrier) does, and starts a sync.
    pub fn start_barrier(&self) -> Result<Request<'pe>> {
        self.pe.job.complete()?;
        self.start_sync()
    }

    collectives! {
        team, dest, source;

        /// Copies `source` on member `root` to `dest`, which may be the same, on every member.
        broadcast, start_broadcast<T: Pod>(root: usize) = {
            team.call(Operation::Broadcast { root, writes_root: true }, source.len(), dest, source, None)
        };

        /// Fills `dest` with every member's `source`, in their order.
        fcollect, start_fcollect<T: Pod>() = {
            team.call(Operation::FixedCollect, source.len(), dest, source, None)
        };

        /// Packs every member's `source` into the start of `dest`, in their order. The ranges may
        /// differ between members. A `dest` that is too short fails the job.
        collect, start_collect<T: Pod>() = {
            team.call(Operation::Collect, source.len(), dest, source, None)
        };

        /// Copies block `j` of `source` on member `i` to block `i` of `dest` on member `j`.
        alltoall, start_alltoall<T: Pod>() = {
            team.call(Operation::AllToAll, source.len() / team.size(), dest, source, None)
        };

        /// An [`alltoall`](Self::alltoall) of blocks of `count` elements, which lie a stride apart.
        /// The slices may be longer than that takes.
        alltoall_strided, start_alltoall_strided<T: Pod>(
            dest_stride: usize, source_stride: usize, count: usize
        ) = {
            let operation = Operation::AllToAllStrided { dest: dest_stride, source: source_stride };
            team.call(operation, count, dest, source, None)
        };

        /// Sends the first `counts[0]` elements of `source` to member 0, the next `counts[1]` to
        /// member 1, and so on. What arrives is packed into the start of `dest` in the senders'
        /// order, and `received` takes the count from each. The ranges may differ between members.
        /// A `dest` that is too short fails the job.
        alltoallv, start_alltoallv<T: Pod>(counts: &[usize], received: &'a Slice<'_, usize>) = {
            team.call(Operation::AllToAllVarying(counts), dest.len(), dest, source, Some(received))
        };

        /// Combines the members' `source`, element by element, into `dest`, which may be the same.
        /// Floating-point results are identical on every member, and from run to run.
        reduce, start_reduce<T: Number>(op: Reduction) = {
            team.call(Operation::Reduce(T::KIND, op), source.len(), dest, source, None)
        };

        /// As [`reduce`](Self::reduce), but member `i` gets only block `i` of the result.
        reduce_scatter, start_reduce_scatter<T: Number>(op: Reduction) = {
            team.call(Operation::ReduceScatter(T::KIND, op), dest.len(), dest, source, None)
        };

        /// Sums the `source` of the members up to and with this one into `dest`, which may be the same.
        inclusive_scan, start_inclusive_scan<T: Number>() = {
            team.call(Operation::Scan { number: T::KIND, inclusive: true }, source.len(), dest, source, None)
        };

        /// As [`inclusive_scan`](Self::inclusive_scan), without this member; member 0 gets zeros.
        exclusive_scan, start_exclusive_scan<T: Number>() = {
            team.call(Operation::Scan { number: T::KIND, inclusive: false }, source.len(), dest, source, None)
        };
    }

    #[inline(always)]
    pub(super) fn call<'c, T: Pod>(
        &self,
        operation: Operation<'c>,
        count: usize,
        dest: &Slice<'_, T>,
        source: &Slice<'_, T>,
        received: Option<&Slice<'_, usize>>,
    ) -> Result<Call<'c>> {
        use Operation::{AllToAllStrided, AllToAllVarying, Collect};
        let [mut dest_len, source_len] = operation.extents(count, self.size())?;
        if let Collect = operation {
            dest_len = dest.len();
        }
        let may_be_longer = matches!(operation, AllToAllStrided { .. } | AllToAllVarying(_));
        let spans = [
            self.span("dest", dest, dest_len, may_be_longer)?,
            self.span("source", source, source_len, may_be_longer)?,
        ];
        let domain = self.pe.domain();
        // How much of a collect's dest is written is not known yet.
        if domain.observer.is_some() && !matches!(operation, Collect) {
            operation.show(domain, spans, size_of::<T>() as u64, &[])?;
        }
        let received = received.map(|slice| self.span("received", slice, self.size(), false));
        let received = received.transpose()?.map(|span| Local::Symmetric(span.sym_addr));
        Call::new(operation, (count, size_of::<T>()), spans, received, self.size())
    }

    #[inline(always)]
    pub(super) fn span<T: Pod>(
        &self,
        name: &str,
        slice: &Slice<'_, T>,
        needed: usize,
        may_be_longer: bool,
    ) -> Result<Span> {
        self.pe.check_owns(slice.pe)?;
        if slice.len() == needed || may_be_longer && slice.len() > needed {
            return Ok(Span { sym_addr: slice.sym_addr, len: (needed * size_of::<T>()) as u64 });
        }
        Err(wrong_length(name, slice.len(), needed, self.size()))
    }
}

#[cold]
fn wrong_length(name: &str, len: usize, needed: usize, members: usize) -> Error {
    let message =
        format!("{name} has {len} elements, but in a team of {members} the call takes {needed}");
    Error::new(ErrorKind::OutOfRange, message)
}
