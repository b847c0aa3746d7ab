//! The `symheap` command.

mod bench;
mod cc;
mod columns;
mod console;
mod cudart;
mod demo;
mod info;
mod manuals;
mod nvshmem_home;
mod options;
mod run;
mod selftest;
mod spelling;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::console::Console;

/// A one-sided memory runtime for GPU clusters.
#[derive(Parser)]
#[command(name = "symheap", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a program's PEs on this machine
    Run(run::Args),
    /// Compile and link C or CUDA with symheap's headers and library; --cpu needs no GPU
    #[command(disable_help_flag = true)]
    Cc(cc::Args),
    /// The same for C++
    #[command(name = "c++", disable_help_flag = true)]
    Cxx(cc::Args),
    /// Print a folder for NVSHMEM_HOME, with which existing build files use symheap
    NvshmemHome,
    /// Print the library to preload, under another launcher, to run nvcc's programs with no GPU
    Cudart,
    /// Show GPUs, NICs and settings, and the placement and routes that a job would have
    Info(info::Args),
    /// Solve a 2-D heat problem with kernels that exchange their own halo rows
    Demo(demo::Args),
    /// Check every operation on every route, memory and initiator of this machine
    Selftest(selftest::Args),
    /// Time transfers, atomics and collectives, by initiator, memory and route
    Bench(bench::Args),
    #[command(hide = true)]
    BenchPe,
    #[command(hide = true)]
    DemoPe(demo::Problem),
    #[command(hide = true)]
    DemoGridPe(demo::grid::Problem),
    #[command(hide = true)]
    SelftestPe(selftest::worker::Args),
    #[command(hide = true)]
    WriteManuals { share: std::path::PathBuf },
}

fn main() -> ExitCode {
    console::survive_file_size_limit();
    let outcome = match Cli::try_parse_from(spelling::normalize(std::env::args_os().collect())) {
        Ok(cli) => {
            // SAFETY: no thread has been started yet.
            unsafe { symheap::internal::announce_unknown_variables() };
            execute(cli.command)
        }
        // Help and the version come this way too.
        Err(message) => {
            let stream = if message.use_stderr() { Console::Error } else { Console::Output };
            let _ = message.print().inspect_err(|cause| stream.note_loss(cause));
            Ok(ExitCode::from(message.exit_code() as u8))
        }
    };
    let status = outcome.unwrap_or_else(|error| complain(console::describe(&error)));
    match console::first_loss().map(complain) {
        Some(failure) if status == ExitCode::SUCCESS => failure,
        _ => status,
    }
}

fn complain(message: String) -> ExitCode {
    Console::Error.say(format_args!("symheap: {message}"));
    ExitCode::FAILURE
}

fn execute(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Run(args) => run::main(args),
        Command::Cc(args) => cc::main(args, "SYMHEAP_CC", "cc"),
        Command::Cxx(args) => cc::main(args, "SYMHEAP_CXX", "c++"),
        Command::NvshmemHome => nvshmem_home::main(),
        Command::Cudart => cudart::main(),
        Command::Info(args) => info::main(args),
        Command::Demo(args) => demo::main(args),
        Command::Selftest(args) => selftest::main(args),
        Command::Bench(args) => bench::main(args),
        Command::BenchPe => bench::empty_pe(),
        Command::DemoPe(problem) => demo::solver::main(problem),
        Command::DemoGridPe(problem) => demo::grid::launched(&problem),
        Command::SelftestPe(args) => selftest::worker::main(args),
        Command::WriteManuals { share } => manuals::write(Cli::command(), &share),
    }
}
