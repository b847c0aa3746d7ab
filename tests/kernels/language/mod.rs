//! Awkward but valid kernels give the same, known answers in each way that the CPU device runs them.

mod answers;

use std::fmt::Write;

use answers::{FILES, Kernels};
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::cuda::{Compiler, ComputeCapability};
use symheap_cuda_device::{Device, LaunchConfig, Module, Priority, Source};
use symheap_tests::{Run, command, cpu_cc, repository};

const FOLDER: &str = "tests/cuda/language";
const SCRATCH_WORDS: usize = 1024;

/// Takes each kernel's 128 words, in order.
fn check(kernels: Kernels, found: &[u32]) {
    assert_eq!(found.len(), kernels.len() * 128);
    let wrong = kernels.iter().zip(found.chunks(128)).filter_map(|((name, answer), found)| {
        let (at, expected) = (0..128)
            .map(|at| (at, answer(at / 64, at % 64)))
            .find(|it| found[it.0 as usize] != it.1)?;
        Some(format!("{name}: word {at} is {:#x}, not {expected:#x}", found[at as usize]))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

/// `load` gives a source's module, and the name that each of its kernels has there.
fn check_loaded(load: impl Fn(&dyn Device, Source<'_>) -> (Box<dyn Module>, Vec<String>)) {
    let device = CpuDevice::open(Options::default()).unwrap();
    for (file, kernels) in FILES {
        let path = repository().join(FOLDER).join(file);
        let text = std::fs::read_to_string(&path).unwrap();
        let names: Vec<_> = kernels.iter().map(|kernel| kernel.0).collect();
        let source = Source { name: path.to_str().unwrap(), text: &text, kernels: &names };
        let (module, symbols) = load(&*device, source);
        let mut found = Vec::new();
        for symbol in symbols {
            let words = device.alloc_pinned(SCRATCH_WORDS * 4).unwrap();
            let stream = device.stream(Priority::Normal).unwrap();
            let (kernel, out) = (module.kernel(&symbol).unwrap(), words.device());
            let config = LaunchConfig::new(2, 64).shared_bytes(256);
            // SAFETY: each kernel keeps to the words, which are read once it has ended.
            unsafe {
                stream.launch(&kernel, config, &[bytemuck::bytes_of(&out)]).unwrap();
                symheap_tests::eventually(&symbol, || stream.is_idle().unwrap());
                found.extend(std::slice::from_raw_parts(words.host().as_ptr().cast::<u32>(), 128));
            }
        }
        check(kernels, &found);
    }
}

fn check_programs(flags: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("main.cu"), folder.path().join("program"));
    for (file, kernels) in FILES {
        let list = kernels.iter().fold(String::new(), |mut list, (name, _)| {
            write!(list, "{name}, ").map(|()| list).unwrap()
        });
        let text = format!(
            r#"#include "{file}"
            void (*const kernels[])(unsigned*) = {{{list}}};
            int main() {{
                for (auto kernel : kernels) {{
                    unsigned* out;
                    cudaMallocManaged(&out, {SCRATCH_WORDS} * 4);
                    cudaMemset(out, 0, {SCRATCH_WORDS} * 4);
                    kernel<<<2, 64, 256>>>(out);
                    if (cudaDeviceSynchronize()) return 1;
                    for (int i = 0; i < 128; ++i) printf("%u ", out[i]);
                }}
            }}"#
        );
        std::fs::write(&source, text).unwrap();
        let mut build = cpu_cc();
        build.args(flags).args(["-I", FOLDER]).arg(&source).arg("-o").arg(&program);
        let said = build.succeeds().stderr;
        assert_eq!(said.contains("to follow each lane"), file == "lanes.cu", "{said}");
        let ran = command(&program).succeeds();
        assert_eq!(ran.stderr, "");
        let found: Vec<_> = ran.stdout.split_whitespace().map(|it| it.parse().unwrap()).collect();
        check(kernels, &found);
    }
}

#[test]
fn compiled_at_run_time() {
    check_loaded(|device, source| {
        // SAFETY: the source holds only device code.
        let module = unsafe { device.compile(source) }.unwrap_or_else(|error| panic!("{error}"));
        (module, source.kernels.iter().map(|&name| name.to_owned()).collect())
    });
}

#[test]
#[ignore = "needs clang++"]
fn compiled_at_run_time_by_clang() {
    let mut again = command(std::env::current_exe().unwrap());
    let ran =
        again.args(["--exact", "language::compiled_at_run_time"]).env("CXX", "clang++").succeeds();
    assert!(ran.stdout.contains("1 passed"), "{ran}");
}

#[test]
fn in_programs() {
    check_programs(&[]);
    check_programs(&["-G"]);
}

#[test]
#[ignore = "needs clang++"]
fn in_programs_by_clang() {
    check_programs(&["-ccbin", "clang++"]);
    check_programs(&["-ccbin", "clang++", "-G"]);
}

fn check_ptx(compiler: Compiler) {
    check_loaded(|device, source| {
        let binary = compiler.compile(source, ComputeCapability { major: 9, minor: 0 });
        let binary = binary.unwrap_or_else(|error| panic!("{error}"));
        let symbols: Vec<_> = binary.symbols.iter().map(|it| it.to_str().unwrap()).collect();
        let module = device.load_ptx(&binary.ptx, &symbols);
        (module.unwrap(), symbols.into_iter().map(str::to_owned).collect())
    });
}

#[test]
#[ignore = "needs nvcc"]
fn as_ptx_from_nvcc() {
    check_ptx(Compiler::Nvcc);
}

#[test]
#[ignore = "needs NVRTC"]
fn as_ptx_from_nvrtc() {
    check_ptx(Compiler::Nvrtc);
}
