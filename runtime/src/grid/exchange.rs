//! How members learn of each other's outcomes. Only messages carry them, since a team has no
//! symmetric memory of its own.

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::base::error::{Sent, invalid};
use crate::collective::{Call, Purpose, Tag};
use crate::{Result, Team};

/// With more, a round of messages would hold little but lengths.
const MOST_MEMBERS: usize = 1024;
const LENGTH_BYTES: usize = size_of::<u64>();

pub fn digest(text: &str) -> [u8; 8] {
    Sha256::digest(text)[..8].try_into().expect("a digest is longer")
}

impl Team<'_> {
    /// Every member's bytes, of any length.
    fn gather(&self, mine: &[u8]) -> Result<Vec<Vec<u8>>> {
        if self.size() > MOST_MEMBERS {
            let size = self.size();
            return Err(invalid(format!("a grid has up to {MOST_MEMBERS} members, not {size}")));
        }
        let round_bytes = self.comm.shape.most_messaged();
        let mut outgoing = [&(mine.len() as u64).to_le_bytes(), mine].concat();
        let (mut all, mut round) = (vec![vec![]; self.size()], vec![0; round_bytes * self.size()]);
        let (mut sent, mut ends) = (0, Vec::new());
        while sent == 0 || ends.iter().any(|&end| end > sent) {
            outgoing.resize(outgoing.len().max(sent + round_bytes), 0);
            let (tag, part) = (Tag::plain(Purpose::Grid), outgoing[sent..].as_ptr());
            // SAFETY: both buffers are long enough, and the call ends before they do.
            unsafe { self.run(Call::gather(tag, round.as_mut_ptr(), part, round_bytes)) }?;
            for (member, part) in round.chunks(round_bytes).enumerate() {
                if sent == 0 {
                    let length: u64 = bytemuck::pod_read_unaligned(&part[..LENGTH_BYTES]);
                    ends.push(LENGTH_BYTES + length as usize);
                }
                all[member].extend(&part[..ends[member].saturating_sub(sent).min(round_bytes)]);
            }
            sent += round_bytes;
        }
        Ok(all.into_iter().map(|mut bytes| bytes.split_off(LENGTH_BYTES)).collect())
    }

    /// Every member's value, at a step that all members are known to reach.
    pub(super) fn exchange<T: Serialize + DeserializeOwned>(&self, mine: &T) -> Result<Vec<T>> {
        let decode = |bytes: Vec<u8>| {
            let garbled = |_| self.pe.domain().fail(invalid("a member is out of step".into()));
            postcard::from_bytes(&bytes).map_err(garbled)
        };
        let encoded = postcard::to_stdvec(mine).expect("plain data can be encoded");
        self.gather(&encoded)?.into_iter().map(decode).collect()
    }

    /// Begins a collective call, whose arguments `terms` describe, one to a line. All members get every
    /// member's number, or else the same error: the first member's, or that their terms differ.
    pub(super) fn agree(&self, terms: &str, outcome: Result<u64>) -> Result<Vec<u64>> {
        let all = self.exchange(&(digest(terms), outcome.map_err(|error| Sent::of(&error))))?;
        self.first_failure(all.iter().map(|(_, outcome)| outcome.as_ref().err()))?;
        let Some(other) = all.iter().position(|(digest, _)| *digest != all[0].0) else {
            return Ok(all.into_iter().filter_map(|(_, outcome)| outcome.ok()).collect());
        };
        let terms = self.exchange(&terms.to_owned())?;
        let [first, second] = [0, other].map(|member| terms[member].lines().chain(["no more"]));
        let (first, second) = first.zip(second).find(|(a, b)| a != b).unwrap_or_default();
        let [one, another] = [0, other as u32].map(|member| self.comm.pe(member));
        Err(invalid(format!("PE {one} has {first}, but PE {another} has {second}")))
    }

    /// The first of the members' failures, which names its PE unless all have it.
    pub(super) fn first_failure<'a>(
        &self,
        mut failures: impl Iterator<Item = Option<&'a Sent>> + Clone,
    ) -> Result<()> {
        let first = (0..).zip(failures.clone()).find_map(|(member, it)| Some((member, it?)));
        let Some((member, first)) = first else { return Ok(()) };
        Err(match failures.all(|failure| failure == Some(first)) {
            true => first.to_error(),
            false => first.on_pe(self.comm.pe(member)),
        })
    }
}
