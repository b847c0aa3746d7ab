//! `--shuffle`: a program that lacks an ordering call fails, and passes with it. The self-test has the
//! same for kernels.

use symheap::{DeviceChoice, LaunchConfig, Memory, Pe, Result, Settings};
use symheap_cuda_device::Source;
use symheap_cuda_device::cuda::{Compiler, ComputeCapability};
use symheap_tests::{Run, job, program, symheap};

const WRONG: &str = "fence long_put strided other_context third_pe earlier_put last_word same_word \
    source_reuse early_get early_fetch sync_only";
const RIGHT_EITHER_WAY: &str = "no_further_call store_after_fence destroyed_context locked";
/// About one round in five is stale. If only one in a hundred were, a scene would miss once in 10^21 runs.
const MOST_ROUNDS: u64 = 5000;

/// Plays each scene of `unordered.c`, and expects this ending of it.
fn play(form: &str, rounds: u64, scenes: &str, ending: &str) {
    for transport in ["shm", "tcp"] {
        let outcome = symheap()
            .args(["run", "-n", "3", "--shuffle", "7", "--transport", transport])
            .arg(program("special/unordered"))
            .args([form, &rounds.to_string()])
            .args(scenes.split_whitespace())
            .succeeds();
        for scene in scenes.split_whitespace() {
            let line = format!("{scene}: {ending}");
            assert!(
                outcome.stdout.lines().any(|it| it.starts_with(&line)),
                "no {line:?}: {outcome}"
            );
        }
    }
}

#[test]
fn each_missing_call_gives_stale_data() {
    play("wrong", MOST_ROUNDS, WRONG, "stale in round");
}

#[test]
fn with_the_call_there_is_none() {
    play("right", 20, &format!("{WRONG} {RIGHT_EITHER_WAY}"), "sound");
}

fn shuffled(work: impl Fn(&Pe) -> Result<()> + Sync) {
    let mut settings = Settings::default();
    (settings.device, settings.shuffle) = (DeviceChoice::Cpu, Some(7));
    symheap::run_threads(2, &settings, work).unwrap();
}

#[test]
fn a_sync_on_a_stream_completes_no_put_and_a_barrier_does() {
    shuffled(|pe| {
        let (me, world, stream) = (pe.rank(), pe.world(), pe.device()?.stream()?);
        let [mine, inbox, seen] = [(); 3].map(|()| pe.alloc::<u64>(Memory::Device, 1).unwrap());
        let is_stale = |round: u64, completes: bool| -> Result<bool> {
            mine.put(&[round], me)?;
            pe.barrier()?;
            stream.put(&inbox, &mine, 1 - me)?;
            if completes { stream.barrier(&world) } else { stream.sync(&world) }?;
            stream.get(&seen, &inbox, me)?;
            stream.synchronize()?;
            pe.barrier()?;
            Ok([seen.to_vec(0)?, seen.to_vec(1)?] != [[round]; 2])
        };
        assert!((1..=20).all(|round| !is_stale(round, true).unwrap()));
        assert!((21..MOST_ROUNDS).any(|round| is_stale(round, false).unwrap()));
        pe.barrier()
    });
}

#[test]
fn a_kernels_store_by_a_peer_pointer_stays_behind_its_fence() {
    const SOURCE: &str = r#"
        #include <symheap.cuh>
        __global__ void relay(symheap::Pe pe, int* words) {
          for (int round = 1; round <= 50; ++round) {
            if (pe.rank() == 0) {
              pe.put_value(&words[0], round, 1);
              pe.fence();
              *static_cast<volatile int*>(pe.peer_ptr(&words[1], 1)) = round;
            }
            pe.wait_until(&words[1], symheap::Compare::Eq, round);
            if (pe.rank() == 1) {
              words[2] += words[0] == round;
              pe.put_value(&words[1], round, 0);
            }
          }
        }"#;
    shuffled(|pe| {
        // SAFETY: the source holds only device code.
        let [relay] = unsafe { pe.device()?.compile("relay.cu", SOURCE, ["relay"]) }?;
        let words = pe.alloc::<i32>(Memory::Device, 3)?;
        // SAFETY: these are the kernel's parameters, and `words` outlives `synchronize`.
        unsafe { relay.launch(LaunchConfig::new(1, 1), &[pe, &words]) }?;
        pe.device()?.synchronize()?;
        pe.barrier()?;
        assert_eq!(words.to_vec(1)?, [50; 3]);
        pe.barrier()
    });
}

#[test]
fn a_bad_seed_is_refused_by_name() {
    job(1, program("special/unordered"))
        .env("SYMHEAP_SHUFFLE", "-1")
        .outcome()
        .fails_saying(&["SYMHEAP_SHUFFLE=\"-1\"", "expected a whole number"]);
}

#[test]
#[ignore = "needs NVRTC"]
fn ptx_that_lacks_a_system_fence_between_its_own_stores_gives_stale_data() {
    // PE 1 counts the rounds in which it finds the flag without the data.
    const SOURCE: &str = r#"
        #include <symheap.cuh>
        extern "C" __global__ void relay(symheap::Pe pe, int* words, int fences) {
          int* other = pe.peer_ptr(words, 1 - pe.rank());
          for (int round = 1; round <= 20; ++round) {
            if (pe.rank() == 0) {
              other[0] = round;
              if (fences == 1) __threadfence();
              if (fences == 2) __threadfence_system();
              *static_cast<volatile int*>(&other[1]) = round;
            }
            while (*static_cast<volatile int*>(&words[1]) != round) continue;
            __threadfence_system();
            if (pe.rank() == 1) {
              words[2] += words[0] != round;
              __threadfence_system();
              *static_cast<volatile int*>(&other[1]) = round;
            }
          }
        }"#;
    let source = Source { name: "relay.cu", text: SOURCE, kernels: &["relay"] };
    let ptx =
        Compiler::Nvrtc.compile(source, ComputeCapability { major: 9, minor: 0 }).unwrap().ptx;
    shuffled(|pe| {
        let [relay] = pe.device()?.load_ptx(&ptx, ["relay"])?;
        let is_stale = |fences: i32| -> Result<bool> {
            let words = pe.alloc::<i32>(Memory::Device, 3)?;
            // SAFETY: these are the kernel's parameters, and `words` outlives `synchronize`.
            unsafe { relay.launch(LaunchConfig::new(1, 1), &[pe, &words, &fences]) }?;
            pe.device()?.synchronize()?;
            pe.barrier()?;
            let stale_rounds = words.to_vec(1)?[2];
            pe.barrier().map(|()| stale_rounds != 0)
        };
        assert_eq!([is_stale(0)?, is_stale(1)?, is_stale(2)?], [true, true, false]);
        Ok(())
    });
}
