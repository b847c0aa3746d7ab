//! `symheap run --check`: each bug gets its message, and the same program without it gets none.

use std::path::Path;
use std::process::Command;

use symheap::{ErrorKind, Memory, Pe, Result, Settings, SignalOp, run_threads};
use symheap_tests::{Run, c_source, compile, cpu_program, symheap};

use crate::hangs::in_kernels;
use crate::remedies::has_remedy;

fn checked(pes: usize, program: &Path) -> Command {
    let mut command = symheap();
    command.args(["run", "--check", "--device", "cpu", "-n", &pes.to_string()]).arg(program);
    command.env("SHMEM_SYMMETRIC_SIZE", "4M").env("SYMHEAP_CPU_DISCRETE", "1");
    command
}

/// Each line is a case's name, and then the parts of its message, between bars.
fn finds(program: &Path, cases: &str) {
    for case in cases.trim().lines() {
        let parts: Vec<_> = case.split('|').map(str::trim).collect();
        let outcome = checked(2, program).arg(parts[0]).outcome().fails_saying(&parts[1..]);
        let is_finding = |line: &&str| parts[1..].iter().all(|part| line.contains(part));
        has_remedy("Wrong calls", outcome.stderr.lines().find(is_finding).unwrap());
    }
    for transport in ["shm", "tcp"] {
        checked(2, program).env("SYMHEAP_TRANSPORT", transport).succeeds();
    }
}

#[test]
fn finds_the_bugs_of_a_c_program() {
    let cases = "
        put_dest | PE 0: shmem_long_put: called in put_dest at 0x | PE 0's put to PE 1: dest (48 bytes at host heap+0x1000) runs 8 bytes past the end of allocation 1 (40 bytes at host heap+0x1000, made by shmem_calloc in words at 0x
        put_source | shmem_putmem_nbi | source (33 bytes | runs 1 bytes past the end of allocation 2
        get_source | shmem_long_get | get from PE 1: source | past the end of allocation 2
        get_dest | shmem_long_get_nbi | dest | past the end of allocation 2
        after_end | shmem_long_p | lies 0 bytes after the end of allocation 1
        before_start | shmem_long_g | lies 8 bytes before the start of allocation 2
        before_first | shmem_long_g | lies 8 bytes before the start of allocation 1
        strided | shmem_long_iput | dest (3 blocks of 8 bytes, 16 apart | runs 8 bytes past the end of allocation 1
        atomic | shmem_long_atomic_add | atomic on PE 1: the word | after the end of allocation 1
        fetch | shmem_long_atomic_fetch_nbi | fetch (8 bytes | after the end of allocation 2
        signal_word | shmem_signal_set | the signal word | after the end of allocation 3
        wait_word | shmem_long_wait_until | after the end of allocation 1
        test_set | shmem_long_test_any | ivars (48 bytes | past the end of allocation 1
        lock | shmem_set_lock | after the end of allocation 1
        past_global | shmem_long_put | runs 8 bytes past the end of the global global (40 bytes
        fcollect | shmem_long_fcollect | dest (48 bytes | past the end of allocation 1
        collect | collective: dest (56 bytes | runs 16 bytes past the end of allocation 1
        on_device | shmem_putmem | allocation 4 (10 bytes at device heap+ | made by shmemx_device_malloc
        after_free | shmem_long_p | used after the free of allocation 4 | freed by shmem_free in after_free
        after_realloc | shmem_long_p | used after the free of allocation 4 | freed by shmem_realloc
        double_free | shmem_free | allocation 4 | freed by shmem_free | was freed already
        free_inside | shmem_free | 8 bytes inside allocation 4
        free_global | shmem_free | the global global (40 bytes | is no allocation
        free_in_use | shmem_free | another context's put to PE | still under way on allocation 4
        free_in_collective | shmem_free | a non-blocking collective is still under way on allocation 4
        changed | PE 0's non-blocking put to PE 1, made by shmem_long_put_nbi in changed at | changed before the put was complete, in the global local
        changed_on_context | made by shmem_ctx_long_put_nbi | changed before | allocation 2
        changed_on_device | made by shmem_long_put_nbi | device heap | changed before | allocation 4
        unmapped | made by shmem_putmem_nbi | was unmapped or freed before
        changed_before_answer | made by shmem_long_put_signal_nbi | changed before | allocation 2
        put_to_self | shmem_long_put | put to PE 0: dest | overlaps source | in allocation 1
        get_from_self | shmem_long_get | get from PE 0: dest | overlaps source
        strided_to_self | shmem_long_iput | dest (2 blocks | overlaps source (2 blocks
        signal_in_dest | shmem_uint64_put_signal | dest | overlaps the signal word | in allocation 3
        reduce | shmem_long_sum_reduce | overlaps source | in allocation 1
        alltoalls | shmem_long_alltoalls | dest (2 blocks | overlaps source
        work_array | shmem_long_sum_to_all | dest | overlaps pWrk
        sync_array | shmem_broadcast64 | source | overlaps pSync
        status | shmem_long_test_all | ivars | overlaps status
        indices | shmem_long_wait_until_some | ivars | overlaps indices";
    let program = compile(&c_source("special/wrong_calls"), "wrong-calls", &["-O0"]);
    finds(&program, cases);
    // It is the flag that finds them.
    symheap().args(["run", "-n", "2"]).arg(program).arg("put_dest").succeeds();
}

#[test]
fn finds_the_bugs_of_kernels_and_streams() {
    let cases = "
        put | PE 0's put to PE 1 in a kernel's block (0, 1, 0), thread 3: dest (48 bytes | runs 8 bytes past the end of allocation 1 (40 bytes at device heap+ | made by nvshmem_calloc
        get_dest | get from PE 1 in a kernel's | dest | past the end of allocation 2
        get_value | get from PE 1 in a kernel's | 8 bytes before the start of allocation 2
        strided | put to PE 1 in a kernel's | dest (3 blocks of 8 bytes, 16 apart | past the end
        atomic | atomic on PE 1 in a kernel's | after the end of allocation 1
        signal | signal to PE 1 in a kernel's | after the end of allocation 3
        wait | wait or test in a kernel's | after the end of allocation 1
        after_free | put to PE 1 in a kernel's | after the free of allocation 4 | freed by nvshmem_free
        put_to_self | put to PE 0 in a kernel's | overlaps source
        strided_to_self | put to PE 0 in a kernel's | overlaps source (2 blocks
        signal_in_dest | signal to PE 1 in a kernel's | overlaps the signal word
        indices | wait or test in a kernel's | overlaps indices
        changed | made by a kernel's block (0, 1, 0), thread 3 | changed before | allocation 2
        changed_unfinished | made by a kernel's | changed before | allocation 2
        lanes | thread 5: dest (8 bytes | after the end of allocation 1
        block_put | thread 0: dest (41 bytes | past the end of allocation 1
        fcollect | collective in a kernel's | dest (48 bytes | past the end of allocation 1
        reduce | collective in a kernel's | dest (48 bytes | past the end of allocation 1
        changed_before_answer | PE 0's non-blocking put to PE 1, made by a kernel's | changed before
        host_put | nvshmem_long_put: called in main | past the end of allocation 1
        host_changed | made by nvshmem_long_put_nbi in main | changed before | allocation 2
        stream_put | nvshmemx_long_put_on_stream | on a stream: source | past the end of allocation 2
        stream_wait | nvshmemx_long_wait_until_on_stream | after the free of allocation 4
        stream_reduce | nvshmemx_long_sum_reduce_on_stream | past the end of allocation 1
        stream_changed | made by a kernel's | changed before | allocation 2";
    finds(&cpu_program(&["-O0", "tests/nvshmem/wrong_calls.cu"]), cases);
}

#[test]
fn a_kernels_bug_is_told_to_a_program_that_ends_at_the_trap() {
    let outcome = in_kernels("overrun").env("SYMHEAP_CHECK", "1").outcome().exits_with(3);
    outcome.fails_saying(&["PE 1's put to PE 0 in a kernel's", "after the end of allocation 1"]);
}

fn in_a_checked_job(heap: u64, work: impl Fn(&Pe) -> Result<()> + Sync) -> Result<()> {
    let mut settings = Settings::default();
    (settings.check, settings.host_size) = (true, heap);
    settings.device = symheap::DeviceChoice::Cpu;
    run_threads(2, &settings, work).map(drop)
}

#[track_caller]
fn is_finding(outcome: Result<()>, parts: &[&str]) {
    let error = outcome.unwrap_err();
    let says_all = parts.iter().all(|part| error.to_string().contains(part));
    assert!(error.kind() == ErrorKind::CheckFailed && says_all, "{error:?}");
}

#[test]
fn rust_gets_an_error_and_goes_on() {
    let outcome = in_a_checked_job(1 << 20, |pe| {
        let (me, other) = (pe.rank(), 1 - pe.rank());
        let (array, line) = (pe.alloc::<u64>(Memory::Device, 8)?, line!());
        let (low, middle, high) = (array.slice(..4)?, array.slice(2..6)?, array.slice(4..)?);
        let made = format!("made by Pe::alloc at {}:{line}", file!());
        is_finding(
            low.put(&middle, me),
            &[&format!("PE {me}'s put to PE {me}"), "overlaps", &made],
        );
        low.put(&high, me)?;
        let signal = low.put_signal(&[0; 4], array.at(3)?, 1, SignalOp::Set, other);
        is_finding(signal, &["overlaps the signal word", "allocation 1"]);
        let stream = pe.device()?.stream()?;
        is_finding(stream.get(&low, &middle, me), &["on a stream", "overlaps"]);

        let (doomed, context) = (pe.alloc::<u64>(Memory::Host, 4)?, pe.context()?);
        doomed.via(&context)?.put(&[0; 4], other)?;
        is_finding(doomed.free(), &["another context's put", "allocation 2"]);
        pe.barrier()
    });
    outcome.unwrap();
}

#[test]
fn a_changed_source_fails_a_rust_job() {
    let outcome = in_a_checked_job(1 << 20, |pe| {
        let (to, from) = (pe.alloc::<u64>(Memory::Host, 4)?, pe.alloc::<u64>(Memory::Host, 4)?);
        if pe.rank() == 0 {
            let changed = pe.nonblocking(|scope| {
                scope.put(&to, &from, 1)?;
                from.put(&[1; 4], 0)
            });
            is_finding(changed, &["made by Scope::put", "changed before", "allocation 2"]);
        }
        pe.barrier()
    });
    assert!(outcome.unwrap_err().to_string().contains("changed before"));
}

#[test]
fn a_heap_holds_just_what_it_holds_unchecked() {
    const HEAP: usize = 64 << 10;
    let outcome = in_a_checked_job(HEAP as u64, |pe| {
        for len in [64, HEAP, 1024, HEAP / 2, HEAP] {
            let fill = (0..HEAP / len).map(|_| pe.alloc::<u8>(Memory::Host, len));
            let mut arrays = fill.collect::<Result<Vec<_>>>()?;
            assert_eq!(pe.alloc::<u8>(Memory::Host, 1).unwrap_err().kind(), ErrorKind::OutOfMemory);
            arrays[0].resize(len - 1)?;
            // The order of drops must not make the PEs' quarantines differ.
            if pe.rank() == 0 {
                arrays.reverse();
            }
        }
        Ok(())
    });
    outcome.unwrap();
}
