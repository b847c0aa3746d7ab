//! Wrong programs and failing jobs get the right message, and right programs get none.

mod remedies;

// Failures.
mod campaign;
mod failures;
mod shortages;
mod soak;

// Hangs and traces.
mod hangs;
mod traces;

// `--check`.
mod check;

// `--shuffle`.
mod shuffle;

// All of those flags at once.
mod together;
