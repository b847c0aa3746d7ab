//! `symheap cc` on CUDA: files, flags, diagnostics and debugging.

use std::path::{Path, PathBuf};

use symheap_tests::{Outcome, Run, command, cpu_cc, repository, scratch, symheap};
use tempfile::TempDir;

/// What the program in `tests/cuda/program/parts` prints: each rank counts 10 + 1 + 1 + 100 times.
const SUM: &str = "225792\n";

fn folder() -> TempDir {
    tempfile::tempdir_in(scratch()).unwrap()
}

/// Runs `symheap cc` in `folder` for each line, in which `@` stands for the parts' folder.
fn build_parts(folder: &Path, lines: &[&str], first: &[&str]) {
    let parts = repository().join("tests/cuda/program/parts/");
    for line in lines {
        let words = line.split(' ').map(|word| word.replace('@', parts.to_str().unwrap()));
        symheap().current_dir(folder).arg("cc").args(first).args(words).succeeds();
    }
}

fn parts_make_one_program(compiler: &str) {
    let folder = folder();
    let lines = [
        "-shared -Xcompiler -fPIC @library.cu -o libparts.so -lcudart",
        "-gencode arch=compute_90,code=sm_90 -dc -lineinfo -Xptxas -v -std=c++14 -MMD @device.cu",
        "-dlink device.o -o linked.o",
        "-lib @allocate.c -o libc_part.a",
        "-arch=sm_80 -rdc=true @main.cu device.o linked.o @sum.cpp -L. -lparts,c_part -lcuda -ldl \
         -Xlinker -rpath,$ORIGIN",
    ];
    build_parts(
        folder.path(),
        &lines,
        &["--cpu", "-ccbin", compiler, "-Xcompiler=-Wall,-Wextra,-Werror"],
    );
    assert_eq!(command(folder.path().join("a.out")).succeeds().stdout, SUM);
    let rule = std::fs::read_to_string(folder.path().join("device.d")).unwrap();
    assert!(rule.starts_with("device.o:") && rule.contains("parts.h"), "{rule}");
}

#[test]
fn files_in_three_languages_and_a_shared_object_make_one_program() {
    parts_make_one_program("gcc");
}

#[test]
#[ignore = "needs clang"]
fn clang_builds_them_too() {
    parts_make_one_program("clang++");
}

#[test]
#[ignore = "needs nvcc"]
fn without_cpu_nvcc_builds_and_links() {
    let folder = folder();
    let text = "#include <shmem.h>\n#include <symheap.cuh>\n__global__ void k(symheap::Pe) {}\n\
                int main() { shmem_init(); printf(\"%d %d\", shmem_n_pes(), __NVCC__); shmem_finalize(); }";
    std::fs::write(folder.path().join("a.cu"), format!("#include <stdio.h>\n{text}")).unwrap();
    build_parts(folder.path(), &["-c a.cu", "--nvcc a.o"], &[]);
    assert_eq!(command(folder.path().join("a.out")).succeeds().stdout, "1 1");
}

#[test]
fn a_missing_compiler_is_named() {
    let nowhere = [("PATH", "/nonexistent"), ("CUDA_HOME", "/nonexistent")];
    symheap().envs(nowhere).args(["cc", "a.cu"]).outcome().fails_saying(&["nvcc", "--cpu"]);
    cpu_cc().envs(nowhere).arg("a.cu").outcome().fails_saying(&["cannot run g++"]);
}

fn compile(folder: &TempDir, text: &str, flags: &[&str]) -> (PathBuf, Outcome) {
    std::fs::write(folder.path().join("mine.cu"), text).unwrap();
    let outcome = cpu_cc().current_dir(folder).arg("mine.cu").args(flags).outcome();
    (folder.path().join("a.out"), outcome)
}

#[test]
fn diagnostics_name_the_users_lines_and_what_is_unsupported() {
    let folder = folder();
    let text = "template <class T>
        __global__ void k(T a,
                          int) { first_mistake(a); }
        void f() { k<int>
            <<<1,
               second_mistake>>>(1,
               third_mistake);
            cudaIpcGetMemHandle(0, 0); }
        __global__ void t(cudaTextureObject_t) {}
        template __global__ void k(char, int);";
    let mut outcome = compile(&folder, text, &[]).1;
    for (line, word) in [
        (3, "first_mistake"),
        (6, "second_mistake"),
        (7, "third_mistake"),
        (8, "cudaIpcGetMemHandle"),
        (9, "no textures"),
    ] {
        outcome = outcome.fails_saying(&[&format!("mine.cu:{line}:"), word]);
    }

    let text = "\n__global__ void __cluster_dims__(2) k() {}";
    compile(&folder, text, &[]).1.fails_saying(&["mine.cu:2:", "no clusters"]);
    compile(&folder, "#include <cuda/atomic>", &[]).1.fails_saying(&["error", "no libcu++"]);
    let text = "// __CUDA_ARCH__\n#if __CUDA_ARCH__ >= 700\n#endif";
    let warnings = compile(&folder, text, &["-c"]).1.exits_with(0).stderr;
    assert!(warnings.starts_with("mine.cu:2: warning: __CUDA_ARCH__"), "{warnings}");

    let text = "inline __device__ void unused() { asm(\"trap;\"); }\n\
                __global__ void k(int* a) {\n asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(*a)); }";
    let outcome = compile(&folder, text, &[]).1.fails_saying(&["mine.cu:3:", "inline PTX"]);
    assert!(!outcome.stderr.contains("mine.cu:1:"), "{outcome}");
}

#[test]
fn lanes_that_may_count_on_lockstep_are_warned_of() {
    let (folder, text) =
        (folder(), "__shared__ int sums[32];\n__device__ void add(volatile int* s);");
    let warnings = compile(&folder, text, &["-c"]).1.exits_with(0).stderr;
    assert!(warnings.starts_with("mine.cu:2: warning") && warnings.contains("nvcc"), "{warnings}");
}

#[test]
fn lanes_are_followed_through_other_files_on_request() {
    let folder = folder();
    let helper = "__device__ unsigned active() { return __activemask(); }";
    std::fs::write(folder.path().join("helper.cu"), helper).unwrap();
    cpu_cc().current_dir(&folder).args(["-c", "helper.cu"]).succeeds();
    let text = r#"__device__ unsigned active();
        __global__ void k() { const unsigned lanes = active(); if (threadIdx.x == 1) printf("%x", lanes); }
        int main() { k<<<1, 8>>>(); return cudaDeviceSynchronize(); }"#;
    for (flag, lanes) in [("-DNOTHING", "2"), ("-DSYMHEAP_CPU_FOLLOW_LANES", "ff")] {
        let ran = command(compile(&folder, text, &["helper.o", flag]).0).succeeds();
        assert_eq!((&*ran.stdout, ran.stderr.contains("FOLLOW_LANES")), (lanes, lanes == "2"));
    }
}

const PREEMPTED: &str = "tests/cuda/program/preempted.cu";

#[test]
fn preemption_leaves_the_program_its_signals_and_the_c_library_its_locks() {
    for arguments in [&[PREEMPTED][..], &[PREEMPTED, "--static-symheap"]] {
        let program = symheap_tests::cpu_program(arguments);
        assert_eq!(command(&program).succeeds().stderr, "");
        // The program's own handler exits with this status.
        command(&program).arg("fault").outcome().exits_with(42);
    }
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_finds_nothing_in_a_correct_program() {
    let program = symheap_tests::cpu_program(&[PREEMPTED]);
    let ran = command("valgrind").args(["-q", "--fair-sched=yes"]).arg(program).succeeds();
    assert_eq!(ran.stderr, "");
}

#[test]
#[ignore = "needs gdb"]
fn gdb_stops_at_a_kernels_line_and_knows_its_thread() {
    let folder = folder();
    let text = "__global__ void square(int* out,
                                       int factor) {
            __syncthreads();
            const int mine = factor * threadIdx.x;
            out[threadIdx.x] = mine * mine;
        }
        int main() {
            int* out;
            cudaMalloc(&out, 32 * sizeof(int));
            square<<<1, 32>>>(out, 3);
            return cudaDeviceSynchronize();
        }";
    let (program, built) = compile(&folder, text, &["-G"]);
    built.exits_with(0);
    let script = ["break mine.cu:5 if threadIdx.x == 7", "run", "backtrace 1", "print mine"];
    let script = script.into_iter().flat_map(|line| ["-ex", line]);
    let said = command("gdb").args(["-batch", "-nx"]).args(script).arg(program).succeeds().stdout;
    let frame = said.lines().find(|line| line.starts_with("#0")).unwrap_or_default();
    assert!(["square", "factor=3", "mine.cu:5"].iter().all(|it| frame.contains(it)), "{said}");
    assert!(said.contains("$1 = 21"), "{said}");
}
