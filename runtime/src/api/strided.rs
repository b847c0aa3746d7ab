//! Strided transfers to and from slices.

use bytemuck::Pod;

use super::slice::LocalBuffer;
use crate::{Destination, Error, ErrorKind, Result, Slice, Source, Strides};

impl<T: Pod> Slice<'_, T> {
    /// As [`put`](Self::put), for evenly spaced blocks at the start of each side.
    ///
    /// ```
    /// # let pe = symheap::Pe::init()?;
    /// let matrix = pe.alloc::<u8>(symheap::Memory::Host, 6)?;
    /// let column = symheap::Strides { remote: 3, local: 1, block: 1, blocks: 2 };
    /// matrix.slice(1..)?.put_strided(&[7, 8], column, 0)?;
    /// assert_eq!(matrix.to_vec(0)?, [0, 7, 0, 0, 8, 0]);
    /// # Ok::<(), symheap::Error>(())
    /// ```
    pub fn put_strided(&self, from: impl Source<T>, strides: Strides, pe: usize) -> Result<()> {
        self.strided(true, from.buffer(), strides, pe)
    }

    /// As [`get`](Self::get), for evenly spaced blocks at the start of each side.
    pub fn get_strided(
        &self,
        mut to: impl Destination<T>,
        strides: Strides,
        pe: usize,
    ) -> Result<()> {
        self.strided(false, to.buffer_mut(), strides, pe)
    }

    fn strided(
        &self,
        put: bool,
        buffer: LocalBuffer<'_>,
        strides: Strides,
        pe: usize,
    ) -> Result<()> {
        buffer.owner.map_or(Ok(()), |owner| self.pe.check_owns(owner))?;
        let (remote, local) = strides.extents()?;
        if remote > self.len || local > buffer.len {
            let message = format!(
                "the blocks span {remote} elements of a symmetric slice of {}, and {local} of a local buffer of {}",
                self.len, buffer.len
            );
            return Err(Error::new(ErrorKind::OutOfRange, message));
        }
        let pe = self.context.world_pe(pe)?;
        // SAFETY: both extents are within their sides, and a get's buffer came from `buffer_mut`.
        unsafe {
            strides.transfer(self.context, put, self.sym_addr, buffer.local, size_of::<T>(), pe)
        }
    }
}
