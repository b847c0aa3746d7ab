//! Cases where two features meet, each of which is right alone.

use symheap::{DeviceChoice, LaunchConfig, Memory, Pe, Result, Settings};
use symheap_tests::{Run, command, compile, job, repository, scratch, symheap_path};

fn alone(discrete: bool, work: impl Fn(&Pe) -> Result<()> + Sync) {
    let mut settings = Settings::default();
    (settings.device, settings.cpu_discrete) = (DeviceChoice::Cpu, discrete);
    symheap::run_threads(1, &settings, work).unwrap();
}

#[test]
fn what_a_shrink_cut_off_does_not_return_with_a_move() {
    alone(false, |pe| {
        let mut array = pe.alloc::<u8>(Memory::Host, 64)?;
        let _in_the_way = pe.alloc::<u8>(Memory::Host, 1)?;
        array.put(&[0xff; 64], 0)?;
        array.resize(8)?;
        array.resize(1000)?;
        assert_eq!(array.to_vec(0)?, [&[0xff; 8][..], &[0; 992]].concat());
        Ok(())
    });
}

#[test]
fn a_large_overlapping_put_on_the_device_is_a_move() {
    alone(true, |pe| {
        let mut model: Vec<u32> = (0..400_000).collect();
        let array = pe.alloc(Memory::Device, model.len())?;
        array.put(&model, 0)?;
        for (from, to) in [(0..399_997, 3), (5..400_000, 0)] {
            pe.quiet()?;
            array.slice(to..to + from.len())?.put(&array.slice(from.clone())?, 0)?;
            model.copy_within(from, to);
            assert!(array.to_vec(0)? == model);
        }
        Ok(())
    });
}

#[test]
fn kernels_that_contend_for_cells_or_a_lock_all_finish() {
    alone(false, |pe| {
        let device = pe.device()?;
        // SAFETY: the source holds only device code.
        let [crowd, lock] = unsafe {
            device.compile(
                "kernels.cu",
                include_str!("kernels.cu"),
                ["crowd_the_cells", "lock_by_fetch_or"],
            )
        }?;
        let (counter, words) =
            (pe.alloc::<i32>(Memory::Host, 1)?, pe.alloc::<i32>(Memory::Host, 256)?);
        let shared = pe.alloc::<u32>(Memory::Device, 2)?;
        // SAFETY: the arguments are the kernels', and there is a word for each warp.
        unsafe {
            crowd.launch(LaunchConfig::new(8, 1024), &[&device.handle(), &counter, &words])?;
            lock.launch(LaunchConfig::new(1, 16), &[pe, &shared.at(0)?, &shared.at(1)?])?;
        }
        device.synchronize()?;
        assert_eq!((counter.to_vec(0)?, words.to_vec(0)?), (vec![256 * 31 * 2], vec![1; 256]));
        assert_eq!(shared.to_vec(0)?, [0, 16]);
        Ok(())
    });
}

#[test]
fn a_forked_child_has_its_own_globals_with_either_library() {
    let source = repository().join("tests/tests/corners/globals.c");
    job(2, compile(&source, "corners-shared", &[])).succeeds();
    job(2, compile(&source, "corners-static", &["--static-symheap"])).succeeds();
}

fn in_bash(script: &str) -> std::process::Command {
    let mut bash = command("bash");
    bash.args(["-c", script]).arg(symheap_path()).current_dir(scratch());
    bash
}

#[test]
fn a_failed_job_spares_the_process_that_reads_its_output() {
    let script = r#"exec > >(sleep 0.5; cat) 2>&1; exec "$0" run -n 1 sh -c 'echo hello; exit 3'"#;
    // The outer pipe ends only once the slow reader has.
    let outcome = in_bash(&format!("set -o pipefail; ({script}) | cat")).outcome().exits_with(3);
    assert_eq!(outcome.stdout, "hello\nsymheap: PE 0 exited with status 3\n");
}

#[test]
fn a_job_under_nohup_outlives_a_hang_up() {
    let script =
        r#"trap '' HUP; exec "$0" run -n 1 sh -c 'kill -HUP $PPID $$; sleep 0.3; echo alive'"#;
    assert_eq!(in_bash(script).succeeds().stdout, "alive\n");
}
