//! Kernels, and the headers that they include, with no GPU.

mod contention;
mod copy_accesses;
mod language;
mod thread_sanitizer;
