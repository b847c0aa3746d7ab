//! The process is the program's: its descriptors, forks, signals, limits, cores and output.

mod forks;
mod output;

use std::process::Command;

use symheap_tests::{
    Host, Outcome, Run, Running, command, compile, eventually, job, program, symheap, symheap_path,
};

/// Shell that runs `line`, in which `"$0"` is the `symheap` command.
fn shell(line: &str) -> Command {
    let mut shell = command("bash");
    shell.args(["-c", line]).arg(symheap_path()).env("SYMHEAP_DEVICE", "cpu");
    shell
}

/// Two PEs that start from the torchrun variables. `adjust` is given each one's rank.
fn in_framework(name: &str, adjust: impl Fn(usize, &mut Command)) -> Vec<Outcome> {
    // Holding the port keeps other tests' jobs apart from this one.
    let store = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let start = |rank: usize| {
        let mut pe = command(program(name));
        pe.envs([("WORLD_SIZE", "2"), ("MASTER_ADDR", "127.0.0.1"), ("SYMHEAP_DEVICE", "cpu")]);
        pe.env("MASTER_PORT", store.local_addr().unwrap().port().to_string());
        adjust(rank, pe.env("RANK", rank.to_string()));
        pe.start()
    };
    [0, 1].map(start).into_iter().map(Running::finish).map(|pe| pe.exits_with(0)).collect()
}

#[test]
fn no_descriptor_of_the_library_is_a_standard_one() {
    for transport in ["shm", "tcp"] {
        let run = |closing: &str, closed: &str, later: &str| {
            let mut job = job(2, "sh");
            job.args(["-c", &format!(r#"exec "$0" {later} {closing}"#)]);
            job.arg(program("process/descriptors")).env("CLOSED", closed);
            job.envs([("SYMHEAP_DEVICE", "cpu"), ("SYMHEAP_TRANSPORT", transport)]).succeeds();
        };
        run("<&-", "0", "");
        run(">&-", "1", "");
        run("<&- >&- 2>&-", "012", "");
        run("", "", "2");
        run("", "", "012");
    }
    let descriptors = program("process/descriptors");
    shell(r#"CLOSED=012 "$1" <&- >&- 2>&-"#).arg(&descriptors).succeeds();
    shell(r#""$0" run -n 2 "$1" <&- >&- 2>&-"#).arg(&descriptors).succeeds();
}

#[test]
fn no_thread_of_the_library_takes_a_signal() {
    let folder = tempfile::tempdir().unwrap();
    for transport in ["shm", "tcp"] {
        let mut job = job(2, program("process/threads"));
        job.envs([("SYMHEAP_DEVICE", "cpu"), ("SYMHEAP_TRANSPORT", transport)]).succeeds();
        job.env("SYMHEAP_SHUFFLE", "1").env("SYMHEAP_TRACE", folder.path().join("t")).succeeds();
    }
}

#[test]
#[ignore = "needs Open MPI, root and iproute2"]
fn no_thread_of_libpmix_takes_a_signal() {
    let host = Host::alone("localhost");
    let mut mpirun = host.command("mpirun.openmpi");
    mpirun.args(["--allow-run-as-root", "--oversubscribe"]);
    mpirun.args(["-n", "2"]).arg(program("process/threads"));
    mpirun.env("SYMHEAP_DEVICE", "cpu").succeeds();
}

#[test]
#[ignore = "needs 2 cores"]
fn in_a_framework_only_the_librarys_threads_are_bound_unless_asked() {
    let all = rustix::thread::sched_getaffinity(None).unwrap().count();
    let programs_cores = |variables: &[(&str, &str)]| -> Vec<u32> {
        let pes = in_framework("process/threads", |_, pe| {
            pe.env("LIBRARY_CORES", (all - 1).to_string()).envs(variables.iter().copied());
        });
        pes.iter().map(|pe| pe.stdout.trim().parse().unwrap()).collect()
    };
    assert_eq!(programs_cores(&[("SYMHEAP_TRANSPORT", "tcp")]), [all, all]);
    for asking in ["SYMHEAP_BIND", "SYMHEAP_BIND_PROGRAM"] {
        assert!(programs_cores(&[(asking, "1")]).iter().all(|&cores| cores < all));
    }
}

#[test]
fn a_file_size_limit_is_named_and_never_kills() {
    let limited = |kib: u32, line: &str| {
        let mut shell = shell(&format!("ulimit -f {kib}; {line}"));
        shell.arg(program("process/descriptors"));
        shell.env("SHMEM_SYMMETRIC_SIZE", "1M");
        shell
    };
    let refused = |command: &mut Command, what| {
        command.outcome().exits_with(1).fails_saying(&[what, "File too large", "`ulimit -f`"]);
    };
    for start in ["", r#""$0" run -n 2"#] {
        // The first is too little for the globals too, which move before `main`.
        for kib in [1, 2000] {
            refused(&mut limited(kib, &format!(r#"{start} "$1""#)), "SHMEM_SYMMETRIC_SIZE");
        }
        refused(&mut limited(4000, &format!(r#"{start} "$1""#)), "shmemx_device_malloc");
        limited(20_000, &format!(r#"{start} "$1""#)).succeeds();
    }
}

#[test]
fn a_misspelt_variable_is_named_once_with_the_nearest_real_one() {
    let note = "symheap: SYMHEAP_TRANPSORT is not a setting, and is ignored; the nearest one is \
                SYMHEAP_TRANSPORT\n";
    let said = |command: &mut Command| command.env("SYMHEAP_TRANPSORT", "tcp").succeeds().stderr;
    assert_eq!(said(&mut job(3, program("ring"))), note);
    assert_eq!(said(&mut command(program("ring"))), note);
    assert_eq!(said(symheap().args(["info", "--device=cpu"])), note);
    for ranks in [&[0, 1][..], &[1]] {
        let pes = in_framework("ring", |rank, pe| {
            pe.envs(ranks.contains(&rank).then_some(("SYMHEAP_TRANPSORT", "tcp")));
        });
        assert_eq!([&*pes[0].stderr, &*pes[1].stderr], [note, ""]);
    }
}

#[test]
fn a_pe_that_is_killed_while_it_compiles_leaves_no_folder() {
    let [own, temporary] =
        [(); 2].map(|()| tempfile::tempdir_in(symheap_tests::scratch()).unwrap());
    let compiler = own.path().join("compiler");
    // It answers questions about itself, and hangs once it is given a folder for compiling.
    let script =
        r#"case $TMPDIR in "$WATCHED"/*) touch "$0.runs"; exec sleep 600;; esac; exec g++ "$@""#;
    std::fs::write(&compiler, script).unwrap();
    let mut pe = command(env!("CARGO_BIN_EXE_workload"));
    pe.args(["kernels", "1"]).env("CXX", format!("sh {}", compiler.display()));
    pe.envs([("TMPDIR", temporary.path()), ("WATCHED", temporary.path())]);
    let pe = pe.env("SYMHEAP_CACHE_DIR", own.path()).env("SYMHEAP_DEVICE", "cpu").start();
    eventually("the compiler runs", || compiler.with_extension("runs").exists());
    // This kills its whole process group.
    drop(pe);
    eventually("the folder is gone", || temporary.path().read_dir().unwrap().next().is_none());
}

#[test]
fn globals_of_one_size_in_different_executables_are_not_symmetric() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["a = 1, b = 1", "b = 1, a = 1"].map(|order| {
        let source = folder.path().join("layout.c");
        let main = "int main(void) { shmem_init(); shmem_int_p(&a, 2, 0); shmem_finalize(); }";
        std::fs::write(&source, format!("#include <shmem.h>\nint {order};\n{main}\n")).unwrap();
        compile(&source, &format!("layout-{}", &order[..1]), &["-Wl,--build-id"])
    });
    let mut job = job(2, "sh");
    job.args(["-c", r#"[ $SYMHEAP_RANK = 0 ] && exec "$0"; exec "$1""#]).args([first, second]);
    job.outcome().fails_saying(&["runs another executable"]);
}
