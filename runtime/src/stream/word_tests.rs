//! Turns a wait into the tests that a stream can make of a word by itself.

use symheap_cuda_device::WordTest;
use symheap_cuda_device::combine::DataType;
use symheap_cuda_device::link::{Coded, Compare};
use symheap_cuda_device::stream_operation::StreamOperation;

/// A word that ends the wait passes every test.
pub(super) struct Plan {
    pub tests: Vec<WordTest>,
    /// No other word does. Otherwise the wait kernel follows, and seldom has to wait.
    pub is_exact: bool,
}

/// `None` for a wait that only a kernel can make.
pub(super) fn plan(wait: &StreamOperation) -> Option<Plan> {
    if wait.count != 1 || wait.word != 0 || wait.source != 0 {
        return None;
    }
    let (all, is_signed) = match DataType::ALL[usize::from(wait.data_type)] {
        DataType::U32 => (u32::MAX.into(), false),
        DataType::I32 => (u32::MAX.into(), true),
        DataType::U64 => (u64::MAX, false),
        DataType::I64 => (u64::MAX, true),
        _ => return None,
    };
    let value = wait.value & all;
    let least = match Compare::from_code(wait.op.into())? {
        Compare::Eq => return Some(Plan { tests: vec![WordTest::Equals(value)], is_exact: true }),
        Compare::Ne if value == 0 => return Some(unsigned_at_least(1, all)),
        Compare::Ge => value,
        Compare::Gt => value.checked_add(1)?,
        _ => return None,
    };
    match is_signed {
        false if (1..=all).contains(&least) => Some(unsigned_at_least(least, all)),
        // A word far enough below zero passes this too.
        true if (1..=all / 2).contains(&least) => {
            Some(Plan { tests: vec![WordTest::HasReached(least)], is_exact: false })
        }
        _ => None,
    }
}

/// [`WordTest::HasReached`] would never pass a word that is half the range above `least`. So for
/// each bit of `least`, from the top, the word must have that bit or a higher one that `least`
/// lacks. A word that only grows passes the last test just when it has come to `least`.
fn unsigned_at_least(least: u64, all: u64) -> Plan {
    let bits = (0..u64::BITS).rev().filter(|bit| least >> bit & 1 != 0);
    let test = |bit: u32| WordTest::HasAnyOf((1u64 << bit) | (all & !least & (u64::MAX << bit)));
    // Between two tests the word may fall.
    Plan { tests: bits.map(test).collect(), is_exact: least.is_power_of_two() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::build::{self, Comparand};

    fn plan_for(data_type: DataType, compare: Compare, value: u64) -> Option<Plan> {
        plan(&build::wait((64, 1), 0, data_type, compare, Comparand::One(value)))
    }

    /// As `cuda.h` defines them. Both numbers are moved to the top of 64 bits.
    fn passes(test: WordTest, word: u64, unused: u64) -> bool {
        match test {
            WordTest::Equals(value) => word == value,
            WordTest::HasAnyOf(bits) => word & bits != 0,
            WordTest::HasReached(value) => (word.wrapping_sub(value) << unused) as i64 >= 0,
        }
    }

    #[test]
    fn no_plan_misses_a_word_and_no_exact_one_passes_a_wrong_word() {
        use DataType::{I32, I64, U32, U64};
        let mut planned = 0;
        for (data_type, is_signed) in [(U32, false), (I32, true), (U64, false), (I64, true)] {
            let unused = 64 - 8 * data_type.size();
            let all = u64::MAX >> unused;
            let near =
                |middle: u64| (0..24).map(move |it| middle.wrapping_add(it).wrapping_sub(12));
            let words: Vec<_> =
                [0, 1000, all / 2].into_iter().flat_map(near).map(|it| it & all).collect();
            let number = |word: u64| match is_signed {
                true => i128::from((word << unused) as i64 >> unused),
                false => word.into(),
            };
            for (&compare, &value) in
                Compare::ALL.iter().flat_map(|it| words.iter().map(move |value| (it, value)))
            {
                let Some(Plan { tests, is_exact }) = plan_for(data_type, compare, value) else {
                    continue;
                };
                planned += 1;
                for &word in &words {
                    let holds = match compare {
                        Compare::Eq => word == value,
                        Compare::Ne => word != value,
                        Compare::Ge => number(word) >= number(value),
                        Compare::Gt => number(word) > number(value),
                        other => panic!("{other:?} has a plan"),
                    };
                    let passed = tests.iter().all(|&test| passes(test, word, unused));
                    let may_be_early = is_signed && !is_exact && passed;
                    assert!(
                        passed == holds || may_be_early,
                        "{data_type:?}: {word} {compare:?} {value}"
                    );
                }
            }
        }
        assert!(planned > 4 * 72 * 2, "{planned}");
    }

    #[test]
    fn a_wait_for_one_bit_needs_no_kernel_and_a_wait_on_a_set_has_no_plan() {
        for (compare, value, is_exact) in
            [(Compare::Ge, 4, true), (Compare::Gt, 0, true), (Compare::Ge, 5, false)]
        {
            assert_eq!(plan_for(DataType::U64, compare, value).unwrap().is_exact, is_exact);
        }
        for (count, ignored, comparand) in
            [(2, 0, Comparand::One(1)), (1, 8, Comparand::One(1)), (1, 0, Comparand::Each(8))]
        {
            assert!(
                plan(&build::wait((64, count), ignored, DataType::U64, Compare::Eq, comparand))
                    .is_none()
            );
        }
    }
}
