//! `symheap demo`.

mod common;

use std::io::BufReader;

use common::{FaultyCompiler, run, symheap};

#[test]
fn any_number_of_pes_matches_the_serial_solve() {
    // Bands of one, two and three rows have no block, or one, for inner rows.
    for (pes, size) in [(1, 1), (1, 30), (2, 64), (3, 50), (4, 4), (4, 7), (5, 13)] {
        run(&mut symheap(&format!("demo -n {pes} --size {size} --steps 45 --device cpu")))
            .status(0)
            .says(&format!("PEs: {pes} Device: CPU device"))
            .says("step 20 of 45 step 40 of 45 step 45 of 45")
            .says(&format!("All {} cells match", size * size));
    }
}

#[test]
fn halos_pass_through_the_proxy_and_a_discrete_device() {
    let routes = [
        ("", "Route: shm (kernels"),
        ("--proxy", "Route: shm through the proxy"),
        ("--transport tcp", "Route: tcp"),
    ];
    for (flag, route) in routes {
        // Rows this long are sent from the heap, and not through a bounce cell.
        for (size, steps) in [(40, 60), (1100, 3)] {
            let args = format!("demo -n 3 --size {size} --steps {steps} --device cpu {flag}");
            for discrete in ["0", "1"] {
                run(symheap(&args).env("SYMHEAP_CPU_DISCRETE", discrete))
                    .status(0)
                    .says(route)
                    .says("cells match");
            }
        }
    }
}

#[test]
fn a_halo_that_is_not_sent_fails_the_comparison() {
    let no_copy = ["symheap/transfers.cuh", "copy<Group>(route.data,", "if (false) &"];
    let compiler = FaultyCompiler::new(&[no_copy]);
    run(compiler.install(&mut symheap("demo --size 32 --steps 20 --device cpu")))
        .status(1)
        .says("cells differ from the serial solve")
        .does_not_say("cells match");
}

const SMALL_GRID: &str = "demo grid --scale 0.005 --repeats 1 --device cpu";

#[test]
fn five_kernels_across_one_to_five_pes_match_one_pe() {
    for (pes, transport) in (1..=5).flat_map(|pes| [(pes, "shm"), (pes, "tcp")]) {
        let discrete = if pes == 3 { "1" } else { "0" };
        let mut demo = symheap(&format!("{SMALL_GRID} -n {pes} --transport {transport}"));
        run(demo.env("SYMHEAP_CPU_DISCRETE", discrete))
            .status(0)
            .says(&format!("Route: {transport}"))
            .says("speed-up")
            .says("All 5 results match");
    }
    run(&mut symheap("demo grid --scale 0")).status(2).says("--scale");
}

#[test]
fn a_byte_that_is_not_merged_fails_the_comparison() {
    let whole_words = ["symheap/grid/pages.cuh", "(mine & ~their_bytes)", "(Word(0))"];
    let compiler = FaultyCompiler::new(&[whole_words]);
    run(compiler.install(&mut symheap(&format!("{SMALL_GRID} scatter"))))
        .status(1)
        .says("words of `bytes` differ from the run on one PE")
        .does_not_say("results match");
}

#[test]
#[ignore = "needs nvcc and NVRTC"]
fn nvidias_compilers_take_the_cuda_form_of_a_grid() {
    use symheap_cuda_device::Source;
    use symheap_cuda_device::cuda::{Compiler, ComputeCapability};

    let source = concat!(
        include_str!("../src/demo/grid/kernels.cu"),
        "#include <cooperative_groups.h>
         __global__ void ranks(unsigned* out) {
             auto block = cooperative_groups::this_thread_block();
             auto slot = atomicInc(out, 5u);
             out[slot++] = block.group_index().y;
         }"
    );
    let (text, helpers) = symheap::internal::cuda_grid_form("kernels.cu", source).unwrap();
    let kernels = &[&helpers[..], &["ranks", "histogram"]].concat();
    for compiler in [Compiler::Nvcc, Compiler::Nvrtc] {
        let source = Source { name: "kernels.cu", text: &text, kernels };
        let ptx = compiler.compile(source, ComputeCapability { major: 9, minor: 0 }).unwrap().ptx;
        // Even a header's use of the index has the box's offset added, and a refusal ends a thread.
        let (_, ranks) = ptx.rsplit_once(".entry _Z5ranks").unwrap();
        let ranks = ranks.split(".entry ").next().unwrap();
        for part in ["%ctaid.y", "ld.global.nc.u32", "exit;"] {
            assert!(ranks.contains(part), "{compiler:?} has no {part} in {ranks}");
        }
    }
}

#[test]
fn the_picture_is_bright_where_the_plate_is_hot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a plate.png");
    run(symheap("demo --size 64 --steps 10 --device cpu --picture").arg(&path)).status(0);

    let file = BufReader::new(std::fs::File::open(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!(reader.info().size(), (64, 64));
    let mut pixels = vec![0; 64 * 64 * 3];
    reader.next_frame(&mut pixels).unwrap();
    let red = |x: usize, y: usize| pixels[(y * 64 + x) * 3];
    assert!(red(35, 32) > 240 && red(0, 60) > 200, "the large disc, and the wall's foot");
    assert!(red(32, 1) < 20 && red(20, 60) < 20, "cold parts");
}

#[test]
fn a_terminal_gets_a_bar_in_place_of_lines() {
    use rustix::fs::{Mode, OFlags};
    use rustix::pty::{OpenptFlags, openpt, ptsname, unlockpt};
    use std::io::Read;

    let screen = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    unlockpt(&screen).unwrap();
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = rustix::fs::open(ptsname(&screen, []).unwrap(), flags, Mode::empty()).unwrap();
    let mut demo = symheap("demo --size 16 --steps 100 --device cpu")
        .env("TERM", "xterm")
        .env_remove("NO_COLOR")
        .stdout(terminal)
        .spawn()
        .unwrap();
    let mut shown = Vec::new();
    // Ends in an error when the last writer has gone.
    let _ = std::fs::File::from(screen).read_to_end(&mut shown);
    assert!(demo.wait().unwrap().success());
    let shown = String::from_utf8_lossy(&shown);
    assert!(shown.contains("░ step 20 of 100") && shown.contains("cells match"), "{shown}");
    assert!(!shown.contains("\nstep "), "{shown}");
}

#[test]
fn bad_input_is_refused_by_name() {
    for (args, status, cause) in [
        ("-n 9 --size 8", 1, "9 PEs cannot share 8 rows"),
        ("-n 0", 1, "PEs"),
        ("--size 0", 2, "--size"),
        ("--size 16385", 2, "--size"),
        ("--steps 0", 2, "--steps"),
        ("--picture /dev/null/plate.png", 1, "cannot write /dev/null/plate.png"),
    ] {
        run(&mut symheap(&format!("demo --device cpu {args}")))
            .status(status)
            .says(cause)
            .does_not_say("Solved");
    }
    run(symheap("demo --device cpu").env("SYMHEAP_DEVICE_SIZE", "1k"))
        .status(1)
        .says("SYMHEAP_DEVICE_SIZE sets its size");
}

#[test]
#[ignore = "needs nvcc and NVRTC"]
fn nvidias_compilers_fuse_nothing_in_the_stencil() {
    use symheap_cuda_device::Source;
    use symheap_cuda_device::cuda::{Compiler, ComputeCapability};

    let text = include_str!("../src/demo/heat.cu");
    for compiler in [Compiler::Nvcc, Compiler::Nvrtc] {
        let source = Source { name: "heat.cu", text, kernels: &["heat_step"] };
        let ptx = compiler.compile(source, ComputeCapability { major: 9, minor: 0 }).unwrap().ptx;
        assert!(ptx.contains("mul.f32") && !ptx.contains("fma.") && !ptx.contains(".ftz"));
    }
}
