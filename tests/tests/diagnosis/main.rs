//! Wrong programs and failing jobs get the right message, and right programs get none.

// Failures.

// Hangs and traces.
mod hangs;
mod traces;

// `--check`.
mod check;

// `--shuffle`.
mod shuffle;
