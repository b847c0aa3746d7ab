//! Context handles.

use std::ffi::c_long;

use symheap::internal::{Raw, bytes_of, invalid};
use symheap::{Context, Result, Team};

use crate::handles::Handles;
use crate::pointers::output;
use crate::state;

pub type shmem_ctx_t = usize;
pub type shmem_ctx_session_config_t = std::ffi::c_void;

const INVALID: usize = 0;
const DEFAULT: usize = 1;
/// Either option promises that threads never use the context at once.
const SERIALIZED_OR_PRIVATE: c_long = 1 | 2;

/// Each context with its team's handle.
static OPEN: Handles<(Context<'static>, usize)> = Handles::new();

#[inline(always)]
pub unsafe fn on(ctx: shmem_ctx_t) -> Result<Raw<'static>> {
    state::current()?;
    // SAFETY: the crate's contract.
    unsafe { try_on(ctx) }.ok_or_else(|| unusable(ctx))
}

#[cold]
fn unusable(ctx: shmem_ctx_t) -> symheap::Error {
    invalid(match ctx {
        INVALID => "ctx is SHMEM_CTX_INVALID".into(),
        _ => format!("ctx ({ctx:#x}) has been destroyed, or its team has"),
    })
}

#[inline(always)]
pub unsafe fn try_on(ctx: shmem_ctx_t) -> Option<Raw<'static>> {
    let default = state::try_current()?;
    match ctx {
        INVALID => None,
        DEFAULT => Some(default),
        // SAFETY: the crate's contract.
        _ => unsafe { OPEN.get(ctx) }.map(|(context, _)| Raw::on(context)),
    }
}

/// For the routines that do nothing with `SHMEM_CTX_INVALID`.
#[inline(always)]
pub unsafe fn unless_invalid(
    ctx: shmem_ctx_t,
    work: impl FnOnce(Raw<'static>) -> Result<()>,
) -> Result<()> {
    // SAFETY: the crate's contract.
    if ctx == INVALID { Ok(()) } else { work(unsafe { on(ctx) }?) }
}

/// Opens a context for a team, or for the world.
pub unsafe fn open(
    on: Raw<'static>,
    team: Option<&Team<'static>>,
    options: c_long,
) -> Result<Context<'static>> {
    if options & SERIALIZED_OR_PRIVATE == 0 {
        return team.map_or_else(|| on.pe().context(), Team::context);
    }
    // SAFETY: the option's promise; no thread is in the library during finalize.
    unsafe { on.serialized_context(team) }
}

/// Gives the program a handle to `opened`. A context that could not be opened is no error in C.
pub unsafe fn create(
    opened: Result<Context<'static>>,
    team: usize,
    ctx: *mut shmem_ctx_t,
) -> Result<i32> {
    let handle = opened.map_or(INVALID, |context| OPEN.insert((context, team)));
    // SAFETY: the crate's contract.
    unsafe { output("ctx", ctx, handle) }?;
    Ok((handle == INVALID).into())
}

pub fn destroy(ctx: shmem_ctx_t) -> Result<()> {
    if ctx == INVALID {
        return Ok(());
    }
    let (context, _) = OPEN.remove(ctx).ok_or_else(|| {
        invalid(format!("ctx ({ctx:#x}) is the default context, or was destroyed already"))
    })?;
    context.quiet()
}

/// The handle of a context's team, which for the default context is `world`.
pub unsafe fn team_of(ctx: shmem_ctx_t, world: usize) -> Option<usize> {
    match ctx {
        INVALID => None,
        DEFAULT => Some(world),
        // SAFETY: the crate's contract.
        _ => unsafe { OPEN.get(ctx) }.map(|(_, team)| *team),
    }
}

pub fn destroy_those_of(team: usize) -> Result<()> {
    OPEN.remove_if(|(_, owner)| *owner == team).iter().try_for_each(|(context, _)| context.quiet())
}

pub fn destroy_all() {
    OPEN.remove_if(|_| true);
}

pub unsafe fn pe_quiet(on: Raw<'_>, target_pes: *const i32, npes: usize) -> Result<()> {
    if npes == 0 {
        return Ok(());
    }
    on.local("target_pes", target_pes, bytes_of::<i32>(npes))?;
    // SAFETY: the crate's contract.
    let pes = unsafe { std::slice::from_raw_parts(target_pes, npes) };
    pes.iter().try_for_each(|&pe| on.quiet_pe(pe))
}
