//! Sets of logical processors, in the forms that Linux writes them.

use std::fmt;
use std::ops::Deref;

use rustix::thread::CpuSet;

/// The most that Linux can be built for.
const MAX_CPUS: usize = 8192;

/// The numbers of some logical processors, in order.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cpus(Vec<usize>);

impl Cpus {
    /// Reads a list such as `0-3,8`.
    pub(super) fn from_list(text: &str) -> Option<Self> {
        let range = |item: &str| {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            Some(first.parse().ok()?..=last.parse().ok().filter(|&last| last < MAX_CPUS)?)
        };
        let ranges: Option<Vec<_>> = text.trim().split_terminator(',').map(range).collect();
        Some(ranges?.into_iter().flatten().collect())
    }

    /// Reads a mask such as `00ff,ffff0000`: words of 32 bits, the highest first.
    pub(super) fn from_mask(text: &str) -> Option<Self> {
        let (mut cpus, mut lowest) = (Vec::new(), 0);
        for word in text.rsplit(',').map(str::trim) {
            let word = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
            let width = (4 * word.len()).next_multiple_of(32);
            if word.is_empty() || lowest + width > MAX_CPUS {
                return None;
            }
            for (place, digit) in word.chars().rev().enumerate() {
                let digit = digit.to_digit(16)?;
                let bits = (0..4).filter(|bit| digit >> bit & 1 == 1);
                cpus.extend(bits.map(|bit| lowest + 4 * place + bit));
            }
            lowest += width;
        }
        Some(Self(cpus))
    }

    /// The same set, as `sched_setaffinity` takes it.
    pub(crate) fn mask(&self) -> CpuSet {
        let mut mask = CpuSet::new();
        self.iter().for_each(|&cpu| mask.set(cpu));
        mask
    }

    /// Whether `cpu` is one of them.
    pub fn has(&self, cpu: usize) -> bool {
        self.0.binary_search(&cpu).is_ok()
    }
}

impl Deref for Cpus {
    type Target = [usize];

    fn deref(&self) -> &[usize] {
        &self.0
    }
}

impl FromIterator<usize> for Cpus {
    fn from_iter<I: IntoIterator<Item = usize>>(cpus: I) -> Self {
        let mut cpus = Vec::from_iter(cpus);
        cpus.sort_unstable();
        cpus.dedup();
        Self(cpus)
    }
}

impl fmt::Display for Cpus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = |run: &[usize]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<_> = self.0.chunk_by(|a, b| a + 1 == *b).map(range).collect();
        f.pad(&ranges.join(","))
    }
}
