//! A forked child has its own memory, and is no PE.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Command;

use symheap::{DeviceChoice, Memory, Pe, Result, Settings, TransportChoice};
use symheap_tests::{Run, c_source, command, compile, job, program};

fn on_cpu(mut command: Command) -> Command {
    command.env("SYMHEAP_DEVICE", "cpu");
    command
}

#[test]
fn a_c_child_has_all_memory_as_of_the_fork() {
    let linked_in = compile(&c_source("process/forks"), "forks-static", &["--static-symheap"]);
    for forks in [program("process/forks"), linked_in] {
        assert_eq!(on_cpu(job(3, &forks)).succeeds().stdout, "6 arrays\n".repeat(3));
    }
    let over_tcp =
        on_cpu(job(2, program("process/forks"))).env("SYMHEAP_TRANSPORT", "tcp").succeeds();
    assert_eq!(over_tcp.stdout, "3 arrays\n".repeat(2));
}

#[test]
fn a_c_childs_call_is_refused_and_the_job_goes_on() {
    for (scene, call) in
        [("call", "shmem_long_p"), ("init", "shmem_init"), ("cuda", "CUDA runtime")]
    {
        let outcome = job(2, program("process/forks")).arg(scene).succeeds();
        let said = format!("{call}: called in a forked child");
        assert_eq!(outcome.stderr.matches(&said).count(), 2, "{outcome}");
    }
}

#[test]
fn a_child_made_with_no_handlers_cannot_reach_the_heap() {
    command(program("process/forks")).arg("bare").succeeds();
}

#[test]
fn a_fork_costs_only_the_pages_in_use() {
    job(2, program("process/forks")).arg("sparse").env("SHMEM_SYMMETRIC_SIZE", "64G").succeeds();
}

/// Runs `work` in a forked child, and returns whether it ended well.
fn succeeds_in_child(work: impl FnOnce() -> Result<()>) -> bool {
    let mut status = -1;
    // SAFETY: glibc lets a child allocate, and this one ends without returning.
    unsafe {
        match libc::fork() {
            0 => libc::_exit(!matches!(catch_unwind(AssertUnwindSafe(work)), Ok(Ok(()))) as i32),
            child => libc::waitpid(child, &mut status, 0),
        }
    };
    status == 0
}

fn is_refused<T>(outcome: Result<T>) -> bool {
    outcome.is_err_and(|error| error.to_string().contains("in a forked child"))
}

fn fork_in_a_job(pe: &Pe) -> Result<()> {
    let (me, other) = (pe.rank(), 1 - pe.rank());
    for memory in [Memory::Host, Memory::Device] {
        let array = pe.alloc::<u64>(memory, 1)?;
        let mut owned = Some((pe.context()?, pe.device()?.stream()?, pe.register(vec![0u8; 9])?));
        array.put(&[7], other)?;
        pe.barrier()?;
        assert!(succeeds_in_child(|| {
            assert_eq!(array.to_vec(me)?, [7]);
            for target in [me, other] {
                assert!(is_refused(array.put(&[8], target)));
                assert!(is_refused(array.at(0)?.add(1, target)));
            }
            assert!(is_refused(array.to_vec(other)) && is_refused(pe.barrier()));
            assert!(is_refused(pe.alloc::<u8>(memory, 1)) && is_refused(pe.context()));
            assert!(is_refused(pe.device()) && is_refused(owned.as_ref().unwrap().1.synchronize()));
            pe.abort("a child cannot fail the job");
            owned.take();
            Ok(())
        }));
        pe.barrier()?;
        assert_eq!(array.via(&owned.as_ref().unwrap().0)?.to_vec(other)?, [7]);
    }
    Ok(())
}

#[test]
fn a_rust_child_reads_its_copy_and_is_refused_all_else() {
    for transport in [TransportChoice::Shm, TransportChoice::Tcp] {
        let mut settings = Settings::default();
        (settings.device, settings.transport) = (DeviceChoice::Cpu, transport);
        symheap::run_threads(2, &settings, fork_in_a_job).unwrap();

        let mut pe = Some(Pe::init_with(settings).unwrap());
        pe.as_ref().unwrap().device().unwrap();
        assert!(succeeds_in_child(|| {
            assert!(is_refused(pe.take().unwrap().finalize()));
            Ok(())
        }));
        pe.unwrap().finalize().unwrap();
    }
}

#[test]
fn a_forked_child_has_its_own_globals_with_either_library() {
    let source = c_source("process/globals");
    job(2, compile(&source, "globals-shared", &[])).succeeds();
    job(2, compile(&source, "globals-static", &["--static-symheap"])).succeeds();
}
