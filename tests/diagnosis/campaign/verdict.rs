//! Whether a job ended as its fault demands.

use std::time::Duration;

use symheap_tests::Outcome;

use super::trial::{Evidence, Fault, Phase, Trial};
use crate::remedies::failures_have_remedies;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    /// Every PE that still needed the victim named it.
    Named,
    /// The victim was lost before the others had met it, and they ran out of time.
    NeverMet,
    /// The others no longer needed it.
    Unneeded,
}

pub struct Verdict {
    pub ending: Ending,
    /// From the fault until the last PE's call had failed, and until the last had dropped the job.
    /// Only Rust PEs tell.
    pub times: [Option<Duration>; 2],
}

fn moments<'a>(outcomes: &'a [Outcome], word: &'a str) -> impl Iterator<Item = Duration> {
    let lines = outcomes.iter().flat_map(|outcome| outcome.stdout.lines());
    lines.filter_map(move |line| line.strip_prefix(word)?.parse().ok()).map(Duration::from_micros)
}

/// The PEs that a text says have failed the job.
fn named(text: &str) -> impl Iterator<Item = usize> {
    text.split("the job has failed: PE ")
        .skip(1)
        .map(|rest| rest.split(' ').next().unwrap().parse().unwrap())
}

/// Whether PE `by` may hold PE `named` to have failed first.
fn is_to_blame(trial: &Trial, by: usize, named: usize) -> bool {
    let is_cut_off = |pe: usize| trial.hosts[pe] == trial.hosts[trial.victim];
    match trial.fault {
        Fault::Cut => is_cut_off(by) != is_cut_off(named),
        Fault::Part => trial.hosts[named] != 0,
        _ => named == trial.victim,
    }
}

/// Panics unless all is as it should be.
pub fn judge(trial: &Trial, Evidence { outcomes, cut_at }: &Evidence) -> Verdict {
    let all: String = outcomes.iter().map(Outcome::to_string).collect();
    let require = |holds: bool, what: &str| assert!(holds, "{what}: {trial:?}\n{all}");
    require(
        !["wrong data", "not true", "panicked"].iter().any(|it| all.contains(it)),
        "wrong data",
    );

    failures_have_remedies(&all);

    let unmet = ["s (SYMHEAP_START_TIMEOUT)", "was gathering the others has gone"];
    let never_met = trial.may_not_meet() && unmet.iter().any(|words| all.contains(words));
    let is_victim = |pe| !trial.is_cut() && !trial.by_symheap_run && pe == trial.victim;
    let mut ending = Ending::Unneeded;
    for (pe, outcome) in outcomes.iter().enumerate().filter(|&(pe, _)| !is_victim(pe)) {
        if outcome.status.success() {
            require(trial.phase == Phase::Finalize, "a PE did not notice");
            continue;
        }
        let mut named = named(&outcome.stderr).peekable();
        if trial.by_symheap_run {
            let verdict = outcome.stderr.lines().last().unwrap_or_default();
            let (status, how) = match trial.fault {
                Fault::Exit => (1, "ended"),
                _ => (128 + 9, "was killed by SIGKILL"),
            };
            let is_right = verdict.starts_with(&format!("symheap: PE {} {how}", trial.victim));
            require(is_right && outcome.status.code() == Some(status), "the launcher is wrong");
        } else {
            require(outcome.status.code() == Some(1), "a PE crashed");
            require(never_met || named.peek().is_some(), "a PE named nobody");
        }
        require(never_met || named.all(|named| is_to_blame(trial, pe, named)), "wrongly named");
        ending = if never_met { Ending::NeverMet } else { Ending::Named };
    }
    let fault = cut_at.or(moments(outcomes, "fault ").next()).filter(|_| ending == Ending::Named);
    let time = |word| moments(outcomes, word).max()?.checked_sub(fault?);
    Verdict { ending, times: [time("failed "), time("released ")] }
}
