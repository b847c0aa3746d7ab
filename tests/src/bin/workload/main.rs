//! A Rust PE for the tests of failures. The first argument names a scene.

mod fault;
mod soak;
mod traffic;

use std::process::ExitCode;

use fault::{Fault, Phase, note};
use symheap::{Pe, Result};
use traffic::Traffic;

/// The launcher's word for it, which is there before the job is.
fn rank() -> usize {
    let rank = std::env::var("SYMHEAP_RANK").or_else(|_| std::env::var("RANK"));
    rank.map_or(0, |rank| rank.parse().unwrap())
}

/// As `tests/c/faults/traffic.c`, and perhaps with kernels.
fn traffic(rounds: u64, kernels: bool, fault: Fault) -> Result<()> {
    fault.arm(Phase::Init);
    let pe = Pe::init().inspect_err(|_| note("failed"))?;
    let work = || {
        fault.arm(Phase::Allocation);
        let traffic = Traffic::new(&pe, kernels)?;
        for round in 1..=rounds {
            traffic.round(round)?;
            if round == 1 {
                fault.arm(Phase::Traffic);
            }
        }
        Ok(())
    };
    if let Err(error) = work() {
        note("failed");
        pe.abort(&format!("{error}"));
        return Err(error);
    }
    fault.arm(Phase::Finalize);
    pe.finalize().inspect_err(|_| note("failed"))?;
    fault.await_it();
    Ok(())
}

/// The last PE fails a job in which kernels spin. Then all go on to another, or if that PE is
/// `killed`, those that are left.
fn go_on(killed: bool) -> Result<()> {
    let pe = Pe::init()?;
    let (last, traffic) = (pe.size() - 1, Traffic::new(&pe, true)?);
    traffic.round(1)?;
    traffic.spin_in_kernels()?;
    if pe.rank() == last {
        traffic.await_spinners()?;
        if killed {
            fault::die();
        }
        pe.abort("on purpose");
    }
    assert_eq!(pe.device()?.synchronize().unwrap_err().failed_pe(), Some(last));
    assert_eq!(pe.barrier().unwrap_err().failed_pe(), Some(last));
    traffic.check_only_own_data_is_left(last)?;
    drop(traffic);
    drop(pe);
    if killed {
        // SAFETY: the job's threads have ended with it.
        unsafe { std::env::set_var("WORLD_SIZE", last.to_string()) };
    }
    symheap::run(|pe| {
        Traffic::new(pe, true)?.round(1)?;
        println!("PE {} of {} went on", pe.rank(), pe.size());
        Ok(())
    })
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments[index].parse::<u64>().unwrap();
    let outcome = match &*arguments[0] {
        "host" => traffic(number(1), false, Fault::parse(&arguments[2..])),
        "kernels" => traffic(number(1), true, Fault::parse(&arguments[2..])),
        "abort-and-go-on" => go_on(false),
        "die-and-go-on" => go_on(true),
        "cycles" => soak::cycles(number(1)),
        "soak" => soak::mixed_traffic(number(1)),
        scene => panic!("there is no scene {scene}"),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Dropping the PE has waited for its kernels.
    note("released");
    let text = error.to_string();
    assert!(error.failed_pe().is_none_or(|pe| text.contains(&format!("failed: PE {pe} "))));
    let line = format!("symheap: PE {}: {text}\n", rank());
    eprint!("{line}");
    ExitCode::FAILURE
}
