//! Weakens each fence, barrier, ordering and scope of the kernel headers in turn, in nvcc's PTX,
//! and expects a scenario to fail in the interpreter's weak mode. `--nocapture` shows which.

mod host;
mod pinned;
mod rig;
mod sites;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::pinned::PINNED;
use crate::rig::Rig;
use crate::sites::{Mutant, Program};

/// Nearly every mutant fails with any seed. A few need one that holds a message and not its flag.
const SEEDS: u64 = 24;

fn include() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().join("include")
}

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    let ptx = tempfile::NamedTempFile::new().unwrap();
    // Each mutant is loaded anew, so the PTX has each cold path once.
    let output = Command::new("nvcc")
        .args(["--ptx", "-lineinfo", "-arch=sm_90", "--std=c++17", "-DSYMHEAP_OUTLINE", "-I"])
        .arg(include())
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fences/scenarios.cu"))
        .arg("-o")
        .arg(ptx.path())
        .output()
        .expect("nvcc runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Program::new(&std::fs::read_to_string(ptx).unwrap(), &include())
});

/// A kernel's name, and how long a mutant of it may take before it is held to hang.
type Scenario = (&'static str, Duration);

/// Runs every scenario as it is.
fn pass_all(seed: u64) -> Vec<Scenario> {
    let rig = Rig::new(&PROGRAM.text(None), seed);
    let pass = |scenario| {
        let start = Instant::now();
        assert_eq!(rig.run(scenario, Duration::from_secs(120)), Ok(()), "{scenario}, seed {seed}");
        (scenario, Duration::from_secs(2) + 20 * start.elapsed())
    };
    PROGRAM.kernels().into_iter().map(pass).collect()
}

/// Finds a scenario that fails, and says how.
fn expose(mutant: &Mutant, scenarios: &[Scenario]) -> Option<(Scenario, String)> {
    let ptx = PROGRAM.text(Some(mutant));
    (0..SEEDS).find_map(|seed| {
        let rig = Rig::new(&ptx, seed);
        scenarios.iter().find_map(|&it| Some((it, rig.run(it.0, it.1).err()?)))
    })
}

#[test]
#[ignore = "needs nvcc"]
fn the_headers_pass_every_scenario() {
    for seed in 1..=5 {
        pass_all(seed);
    }
}

#[test]
#[ignore = "needs nvcc"]
fn the_scenarios_compile_every_ordering_of_the_headers() {
    let folders = ["", "symheap", "symheap/collective", "symheap/nvshmem"]
        .map(|folder| include().join(folder));
    let files = folders.iter().flat_map(|it| it.read_dir().unwrap()).map(|it| it.unwrap().path());
    let headers = files.filter(|file| file.extension().is_some_and(|it| it == "cuh"));
    let missed: Vec<_> = headers.flat_map(|header| PROGRAM.missed_lines(&header)).collect();
    assert!(missed.is_empty(), "add a scenario that reaches:\n{}", missed.join("\n"));
}

#[test]
#[ignore = "needs nvcc"]
fn orderings_that_no_run_can_show_are_still_there() {
    for pin in PINNED {
        let found = PROGRAM.mutants.iter().filter(|mutant| pin.covers(mutant)).count();
        assert_eq!(found, pin.count, "{pin:?}");
    }
}

#[test]
#[ignore = "needs nvcc"]
fn each_weakening_fails_a_scenario() {
    let mut scenarios = pass_all(0);
    scenarios.sort_by_key(|(_, limit)| *limit);
    // The next mutant is a neighbour, so the scenario that has just failed gets the first try.
    scenarios.insert(0, scenarios[0]);
    let (mut exposed, mut unnoticed) = (Vec::new(), Vec::new());
    for mutant in PROGRAM.mutants.iter().filter(|it| !PINNED.iter().any(|pin| pin.covers(it))) {
        match expose(mutant, &scenarios) {
            Some((scenario, why)) => {
                exposed.push(format!("{mutant}\n    fails {}: {why}", scenario.0));
                scenarios[0] = scenario;
            }
            None => unnoticed.push(mutant.to_string()),
        }
    }
    let advice = "add a scenario that fails, or say in pinned.rs why none can";
    assert!(unnoticed.is_empty(), "{advice}:\n{}", unnoticed.join("\n"));
    // A failure shows what was printed, and this list would bury its message.
    println!("{}", exposed.join("\n"));
}
