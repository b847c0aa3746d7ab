//! The README and `docs/`: their code compiles, their links lead somewhere, and the source has the
//! layers that they show.

mod code;
mod layers;
mod links;
mod page;
mod suites;
