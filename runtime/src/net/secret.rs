//! What the members of a job know, and strangers do not.

use std::fmt;

use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

use crate::{Error, Result};

/// A job's key. It has no `==`, whose timing would tell how much of a guess was right.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Secret([u8; 32]);

impl Secret {
    pub fn random() -> Result<Self> {
        random_bytes().map(Self)
    }

    /// The same text gives the same secret, which is as hard to guess as the text.
    pub fn from_text(text: impl AsRef<[u8]>) -> Self {
        Self(Self([0; 32]).mac(&[b"symheap secret", text.as_ref()]).finalize().into_bytes().into())
    }

    /// A secret that takes both this one and `bytes` to work out, and tells nothing of either.
    pub fn derive(&self, purpose: &str, bytes: &[u8]) -> Self {
        Self(self.mac(&[b"derive", purpose.as_bytes(), bytes]).finalize().into_bytes().into())
    }

    /// HMAC-SHA256 of `parts`, each after its length so that no two lists read alike.
    pub(super) fn mac(&self, parts: &[&[u8]]) -> Hmac<Sha256> {
        let mut mac = Hmac::new_from_slice(&self.0).expect("HMAC takes a key of any length");
        for part in parts {
            Mac::update(&mut mac, &(part.len() as u64).to_le_bytes());
            Mac::update(&mut mac, part);
        }
        mac
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

pub(super) fn random_bytes() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| Error::system("get random bytes", cause))?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_differ_unless_made_from_one_text() {
        assert_ne!(Secret::random().unwrap().0, Secret::random().unwrap().0);
        assert_ne!(Secret::from_text("a").0, Secret::from_text("b").0);
        assert_eq!(Secret::from_text("a").0, Secret::from_text("a").0);
        assert_eq!(format!("{:?}", Secret::from_text("a")), "Secret(..)");
    }
}
