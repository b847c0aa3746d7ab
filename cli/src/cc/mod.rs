//! `symheap cc` and `symheap c++`: the compiler, with symheap's headers and library.
//! `cpu` builds for the CPU device, from the arguments that `nvcc_flags` reads.

mod cpu;
mod nvcc_flags;

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, anyhow, ensure};
use symheap_cuda_device::cuda::locate_nvcc;

use crate::installation::folder_with;

/// Flags with which the compiler stops before linking.
const NO_LINK: &str = "-c -S -E -M -MM -fsyntax-only -dc -dw -dlink -lib -ptx -cubin -fatbin \
                       --compile --preprocess --device-c --device-w --device-link --lib --ptx \
                       --cubin --fatbin";

#[derive(clap::Args)]
pub struct Args {
    /// What the compiler takes. A .cu file or --nvcc chooses nvcc; --cpu builds CUDA for the CPU
    /// device; --static-symheap links the static library
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    args: Vec<OsString>,
}

/// Becomes the compiler that `variable` names, or else `default`, unless the input is CUDA.
pub fn main(Args { mut args }: Args, variable: &str, default: &str) -> Result<ExitCode> {
    let mut take = |flag: &str| args.extract_if(.., |arg| arg == flag).count() > 0;
    let (cpu, nvcc, static_library) = (take("--cpu"), take("--nvcc"), take("--static-symheap"));
    ensure!(!(cpu && nvcc), "--cpu and --nvcc cannot both be given");
    let has = |flags: &str| args.iter().any(|arg| flags.split(' ').any(|flag| arg == flag));
    let source_tree = concat!(env!("CARGO_MANIFEST_DIR"), "/../include");
    let include = folder_with("shmem.h", ["../include", source_tree])?;
    let product = Product { include, is_static: static_library || has("-static -static-pie") };
    if cpu {
        return cpu::build(args, &product);
    }

    let is_input = |arg: &&OsString| *arg == "-" || !arg.as_encoded_bytes().starts_with(b"-");
    let is_cuda = |input: &OsString| input.as_encoded_bytes().ends_with(b".cu");
    // `-x c++ kernels.cu` is for the host's compiler.
    let language = args.windows(2).rfind(|pair| pair[0] == "-x").map(|pair| &pair[1]);
    let has_cuda = language.map_or(args.iter().filter(is_input).any(is_cuda), |it| it == "cu");
    let (variable, compiler) = match (nvcc || has_cuda, chosen("SYMHEAP_NVCC")) {
        (false, _) => (variable, chosen(variable).unwrap_or_else(|| default.into())),
        (true, Some(nvcc)) => ("SYMHEAP_NVCC", nvcc),
        (true, None) => ("SYMHEAP_NVCC", find_nvcc()?),
    };
    let mut command = Command::new(&compiler);
    // First, because MPI's flags name a folder that can hold another `shmem.h`.
    command.arg("-I").arg(&product.include).args(&args);
    if args.iter().any(|arg| is_input(&arg)) && !has(NO_LINK) {
        product.link(&mut command)?;
    }
    Err(command.exec()).with_context(|| {
        format!("cannot run {} ({variable} names the compiler)", compiler.display())
    })
}

/// The variables are not `CC` and the like, which build systems set to this very command.
fn chosen(variable: &str) -> Option<OsString> {
    std::env::var_os(variable).filter(|name| !name.is_empty())
}

fn find_nvcc() -> Result<OsString> {
    locate_nvcc().map(Into::into).map_err(|why| {
        anyhow!("{why}; set CUDA_HOME or SYMHEAP_NVCC, or build for the CPU device with --cpu")
    })
}

/// Where symheap's headers are, and which form of its library to link.
struct Product {
    include: PathBuf,
    is_static: bool,
}

impl Product {
    /// Adds the library, in words that gcc, clang and nvcc all take.
    fn link(&self, command: &mut Command) -> Result<()> {
        let library = if self.is_static { "libshmem.a" } else { "libshmem.so" };
        // Cargo always puts a library in `deps`, and beside the program only if it was asked for.
        let folder = folder_with(library, ["deps", ".", "../lib"])?;
        command.arg("-L").arg(&folder).arg(format!("-l:{library}"));
        if self.is_static {
            // A profiler's own `shmem_` routines come first, and replace the library's.
            command.args(["-Xlinker", "--allow-multiple-definition", "-lpthread", "-ldl", "-lm"]);
        } else {
            command.args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&folder);
        }
        Ok(())
    }
}
