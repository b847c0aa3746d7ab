//! Compiling CUDA source to a shared object with the host's C++ compiler.

use std::fmt::Write;
use std::process::{Command, Output, Stdio};
use std::{env, fs, io};

use crate::failed;
use crate::rewrite;
use symheap_cuda_device::cache::Entry;
use symheap_cuda_device::headers::KERNEL_API;
use symheap_cuda_device::{Error, Result, Source};

macro_rules! embed {
    ($($name:literal),*) => {
        &[$((
            concat!("symheap/cpu/", $name),
            include_str!(concat!("../include/symheap/cpu/", $name)),
        )),*]
    };
}

const LANGUAGE: &[(&str, &str)] = embed![
    "abi.h",
    "atomics.h",
    "cuda.h",
    "intrinsics.h",
    "launch.h",
    "narrow.h",
    "qualifiers.h",
    "saturate.h",
    "threads.h",
    "toolkit/cooperative_groups.h",
    "toolkit/cooperative_groups/reduce.h",
    "toolkit/cooperative_groups/scan.h",
    "toolkit/cuda_bf16.h",
    "toolkit/cuda_fp16.h",
    "vectors.h",
    "warp.h"
];

/// What gives C++ the meaning that kernels count on, whoever compiles them.
pub const KERNEL_FLAGS: &[&str] = &[
    // Kernels load float4 from arrays of float as a matter of course.
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-ffp-contract=off",
];

/// What g++ needs to turn the loop over a block's threads into vector code.
pub const GCC_FLAGS: &[&str] = &[
    "-ftree-loop-vectorize",
    "-fvect-cost-model=dynamic",
    "-fsplit-loops",
    "-funswitch-loops",
    // Keeps the halves of `x < width && y < height` apart, so that each can leave the loop.
    "--param=logical-op-non-short-circuit=0",
    // It would take the address of threadIdx, after which any store might change that.
    "-fno-tree-slp-vectorize",
];

const INPUT: &str = "kernels.cpp";
const OUTPUT: &str = "kernels.so";
const FLAGS: &[&str] = &[
    "-std=c++17",
    "-O2",
    "-g1",
    "-pipe",
    "-shared",
    "-fPIC",
    // Only the kernels' records are exported, so each kernel is inlined into its loop.
    "-fvisibility=hidden",
    "-fno-exceptions",
    "-fno-rtti",
    // Half of a stack in executor/stacks.h.
    "-Wframe-larger-than=131072",
    "-Wl,--as-needed,-z,defs",
    "-I.",
    "-Isymheap/cpu/toolkit",
    "-include",
    "symheap/cpu/cuda.h",
    INPUT,
    "-o",
    OUTPUT,
];

/// The name under which the record of the source's `index`th kernel is exported.
pub(crate) fn record_symbol(index: usize) -> String {
    format!("symheap_cpu_kernel_{index}")
}

/// The compiled source, from the cache if it is there.
pub(crate) fn shared_object(source: Source<'_>, watched: bool) -> Result<Vec<u8>> {
    let compiler = Compiler::find()?;
    let (text, shapes) = rewrite::kernels(source.text, source.kernels);
    let unit = translation_unit(Source { text: &text, ..source }, &shapes);
    let own_flags = compiler.own_flags(shapes.iter().any(|it| it != rewrite::GENERAL));
    let files = || LANGUAGE.iter().chain(KERNEL_API).copied().chain([(INPUT, unit.as_str())]);
    let watching = if watched { compiler.watching_flags() } else { "" };
    let flags = || FLAGS.iter().chain(KERNEL_FLAGS).chain(own_flags.into_iter().flatten()).copied();
    let flags = || flags().chain(watching.split_whitespace());
    let inputs = [compiler.command.as_str(), &compiler.version].into_iter().chain(flags());
    Entry::new(inputs.chain(files().flat_map(|(path, text)| [path, text]))).get_or_build(|| {
        let directory = symheap_cuda_device::scratch_folder();
        let directory = directory.map_err(failed("making a directory to compile in"))?;
        for (path, text) in files() {
            let path = directory.path().join(path);
            fs::create_dir_all(path.parent().unwrap_or(directory.path()))
                .and_then(|()| fs::write(path, text))
                .map_err(failed("writing a kernel's source"))?;
        }
        let output = run(&compiler.command, |it| {
            it.args(flags()).current_dir(&directory).env("TMPDIR", ".")
        })?;
        let log = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() {
            let log = format!("{log}{} ended with {}", compiler.command, output.status);
            return Err(Error::Compile { name: source.name.to_owned(), log });
        }
        if !log.is_empty() {
            tracing::warn!("{} compiled with warnings:\n{log}", source.name);
        }
        fs::read(directory.path().join(OUTPUT)).map_err(failed("reading a compiled kernel"))
    })
}

fn translation_unit(source: Source<'_>, shapes: &[String]) -> String {
    let name = source.name.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " ");
    let text = source.text;
    let mut unit =
        format!("#line 1 \"{name}\"\n{text}\n\n#line 1 \"<kernels listed for {name}>\"\n");
    for (index, kernel) in source.kernels.iter().enumerate() {
        let (symbol, shape) = (record_symbol(index), &shapes[index]);
        let _ = write!(unit, "using {symbol}_shape = {shape}; ");
        let _ = writeln!(unit, "SYMHEAP_CPU_SHAPED_KERNEL({symbol}, {symbol}_shape, {kernel})");
    }
    unit
}

struct Compiler {
    /// A program, and perhaps arguments.
    command: String,
    /// Its release, target and configuration.
    version: String,
}

impl Compiler {
    fn find() -> Result<Self> {
        let chosen = env::var("CXX").ok().filter(|command| !command.trim().is_empty());
        let command = chosen.unwrap_or_else(|| "g++".to_owned());
        let output = run(&command, |it| it.arg("-v"))?;
        Ok(Self { version: String::from_utf8_lossy(&output.stderr).into_owned(), command })
    }

    /// The sanitizer for the Linux kernel needs no library, and can be told to make only calls.
    fn watching_flags(&self) -> &'static str {
        if self.version.contains("clang version") {
            "-fsanitize=kernel-address -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset \
             -mllvm -asan-instrumentation-with-call-threshold=0 -mllvm -asan-stack=0 \
             -mllvm -asan-globals=0"
        } else {
            "-fsanitize=kernel-address -Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset \
             --param=asan-instrumentation-with-call-threshold=0 -U_FORTIFY_SOURCE"
        }
    }

    /// Vectorising takes time, so it is left out where it cannot help.
    fn own_flags(&self, vectorise: bool) -> [&'static [&'static str]; 2] {
        if self.version.contains("clang version") {
            [&["-Werror=frame-larger-than"], &[]]
        } else {
            [
                &["-Werror=frame-larger-than=131072", "-fwhole-program"],
                if vectorise { GCC_FLAGS } else { &[] },
            ]
        }
    }
}

fn run(command: &str, adjust: impl FnOnce(&mut Command) -> &mut Command) -> Result<Output> {
    let mut words = command.split_whitespace();
    let mut process = Command::new(words.next().unwrap_or_default());
    // The locale would otherwise change the version's text, and with it the cache's key.
    process.args(words).env("LC_ALL", "C").stdin(Stdio::null());
    adjust(&mut process).output().map_err(|error: io::Error| {
        if matches!(error.raw_os_error(), Some(libc::EMFILE | libc::EAGAIN | libc::ENOMEM)) {
            return failed("running the compiler")(error);
        }
        Error::Unavailable(format!(
            "the CPU device compiles kernels with `{command}`, which cannot be run ({error}): \
             install g++, or set CXX to a C++17 compiler"
        ))
    })
}
