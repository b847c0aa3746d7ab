//! Jobs as a cluster starts them: across hosts, and under other launchers than `symheap run`.

mod hosts;
mod launchers;
