//! How a wait is put into words.

use std::fmt::Debug;

use serde::{Deserialize, Serialize};

use crate::base::shortened;
use crate::{Compare, Result};

/// Bytes of a description, so that a PE's answer fits one message.
const LONGEST: usize = 300;

/// What a thread or a kernel waits for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Wait {
    /// Words that continue "PE 3 …" and "PEs 0-2 …".
    pub(crate) text: String,
    /// For a lock, the PE before this one in its queue.
    pub(crate) behind: Option<usize>,
}

impl From<String> for Wait {
    fn from(text: String) -> Self {
        Self { text: shortened(&text, LONGEST), behind: None }
    }
}

impl From<&str> for Wait {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Wait {
    /// For a program that polls for the same in a loop of its own.
    pub(crate) fn tested(self) -> Self {
        format!("{} (by a loop of tests)", self.text).into()
    }

    pub(crate) fn on_copies() -> Self {
        "in a wait for the device's copies".into()
    }

    pub(crate) fn on_device_atomic() -> Self {
        "in a wait for an atomic on device memory, which needs a free multiprocessor".into()
    }

    /// For something that only `peer` can do, or the network to it.
    pub(crate) fn on_peer(what: &str, peer: usize) -> Self {
        format!("in a wait for {what} PE {peer}").into()
    }
}

/// `call` waits until the word `at`, which holds `held`, compares so with `wanted`.
#[cold]
pub(crate) fn word_wait<T: Debug>(
    call: &str,
    at: &str,
    held: Result<T>,
    compare: Compare,
    wanted: T,
) -> Wait {
    let sign = match compare {
        Compare::Eq => "==",
        Compare::Ne => "!=",
        Compare::Gt => ">",
        Compare::Ge => ">=",
        Compare::Lt => "<",
        Compare::Le => "<=",
    };
    let held = held.map_or(String::new(), |held| format!(", holds {held:?}"));
    format!("in {call} at {at}{held}, wants {sign} {wanted:?}").into()
}

/// Ascending numbers, as "PE 3" or "PEs 0-2, 5".
pub(crate) fn pe_list(pes: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let ranges: Vec<_> = pes.chunk_by(|a, b| a + 1 == *b).map(range).collect();
    format!("PE{} {}", if pes.len() == 1 { "" } else { "s" }, ranges.join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_become_ranges() {
        assert_eq!(pe_list(&[3]), "PE 3");
        assert_eq!(pe_list(&[0, 1, 2, 5, 7, 8]), "PEs 0-2, 5, 7-8");
    }
}
