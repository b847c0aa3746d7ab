//! The C library, where a program cannot check itself: how it is built, and how it ends.

mod bad_input;
mod cpu_programs;
mod cuda_builds;
mod endings;
mod interface;
mod kernel_programs;
mod linking;
mod nvcc_programs;
mod nvshmem;
mod variables;
