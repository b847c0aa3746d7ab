//! Every PE's part of a wait dump, as one report.

use std::collections::HashMap;
use std::io::Write;

use crate::base::wait::{Wait, pe_list};

/// By PE. `None` for one that has not answered.
pub(crate) type Answers = [Option<Vec<Wait>>];

/// Prints the report on standard error. `cause` is the PE that timed out, and its words.
pub(crate) fn print(cause: Option<(usize, &str)>, answers: &Answers) {
    let cause = cause.map_or(String::new(), |(pe, what)| format!("PE {pe} {what}. "));
    let report = format!("symheap: {cause}What each PE waits for:\n{}", lines(answers));
    let _ = std::io::stderr().write_all(report.as_bytes());
}

/// A line for each kind of wait, in the order of their lowest PEs.
fn lines(answers: &Answers) -> String {
    let (mut order, mut pes_of) = (Vec::new(), HashMap::<String, Vec<usize>>::new());
    for (pe, answer) in answers.iter().enumerate() {
        let texts = match answer {
            Some(waits) => waits.iter().map(|wait| with_holder(wait, answers)).collect(),
            None => vec!["not answering: stopped in a debugger, or by a signal?".to_owned()],
        };
        for text in texts {
            let pes = pes_of.entry(text.clone()).or_default();
            order.extend(pes.is_empty().then_some(text));
            pes.extend((pes.last() != Some(&pe)).then_some(pe));
        }
    }
    order.iter().map(|text| format!("  {} {text}\n", pe_list(&pes_of[text]))).collect()
}

/// A lock is held by the PE in its queue that does not wait for it.
fn with_holder(wait: &Wait, answers: &Answers) -> String {
    let Some(mut ahead) = wait.behind else { return wait.text.clone() };
    // Answers come from different moments, so they may form a circle.
    for _ in 0..answers.len() {
        let Some(Some(theirs)) = answers.get(ahead) else { break };
        match theirs.iter().find(|it| it.text == wait.text).and_then(|it| it.behind) {
            Some(next) => ahead = next,
            None => return format!("{}, held by PE {ahead}", wait.text),
        }
    }
    format!("{}, behind PE {ahead}", wait.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn behind(pe: usize) -> Option<Vec<Wait>> {
        Some(vec![Wait { text: "in lock".into(), behind: Some(pe) }])
    }

    #[test]
    fn a_holder_is_named_only_if_the_queue_can_be_followed_to_it() {
        let holder = Some(vec!["asleep".into()]);
        assert_eq!(
            lines(&[behind(2), holder, behind(1)]),
            "  PEs 0, 2 in lock, held by PE 1\n  PE 1 asleep\n"
        );
        assert!(lines(&[behind(1), None]).starts_with("  PE 0 in lock, behind PE 1\n  PE 1 not"));
        assert!(!lines(&[behind(1), behind(0), behind(9)]).contains("held"));
    }
}
