//! The README and `docs/`: their code compiles, and their links lead somewhere.

mod code;
mod links;
mod page;
mod suites;
