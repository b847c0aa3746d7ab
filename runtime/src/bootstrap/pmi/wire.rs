//! The lines of PMI-1's wire protocol: `cmd=name key=value …` and a newline.

use std::io::{self, Read};

/// Launchers limit values to 1,024 bytes.
const LONGEST_LINE: usize = 4096;

/// Reads on until `line` ends in a newline, and no further: MPI may share the socket.
pub(super) fn read_line(mut stream: impl Read, line: &mut Vec<u8>) -> io::Result<()> {
    while line.last() != Some(&b'\n') {
        if line.len() == LONGEST_LINE {
            return Err(io::Error::new(io::ErrorKind::InvalidData, "its reply is too long"));
        }
        let mut byte = [0];
        stream.read_exact(&mut byte)?;
        line.extend(byte);
    }
    Ok(())
}

/// A reply that has the expected name and reports success.
#[derive(Debug)]
pub(super) struct Reply(String);

impl Reply {
    pub fn parse(line: &[u8], expected: &str) -> Result<Self, String> {
        let reply = Self(String::from_utf8_lossy(line).trim().to_owned());
        if reply.field("cmd") == Some(expected) && reply.field("rc").is_none_or(|rc| rc == "0") {
            return Ok(reply);
        }
        // A value may be the job's secret.
        let shown: Vec<_> = reply.words().filter(|word| !word.starts_with("value=")).collect();
        Err(format!("it replied {:?}", shown.join(" ")))
    }

    pub fn field(&self, key: &str) -> Option<&str> {
        self.words().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_failure_is_shown_without_its_value() {
        let error = Reply::parse(b"cmd=get_result rc=-1 msg=no_key value=5ec2e7\n", "get_result");
        assert_eq!(error.unwrap_err(), "it replied \"cmd=get_result rc=-1 msg=no_key\"");
        assert!(Reply::parse(b"cmd=barrier_out\n", "put_result").is_err());
    }

    const REPLY: &[u8] = b"cmd=get_result rc=0 msg=success value=00ff\n";

    fn check_reply(bytes: &[u8]) {
        let mut line = Vec::new();
        let whole = read_line(bytes, &mut line).is_ok();
        assert!(line.len() <= LONGEST_LINE && bytes.starts_with(&line));
        assert_eq!(whole, bytes.iter().take(LONGEST_LINE).any(|&byte| byte == b'\n'));
        if Reply::parse(&line, "get_result").is_ok() {
            assert!(String::from_utf8_lossy(&line).contains("cmd=get_result"));
        }
    }

    #[test]
    #[cfg(feature = "fuzzing")]
    fn fuzz_pmi() {
        crate::base::fuzz::run(Just(REPLY.to_vec()), check_reply);
    }

    proptest! {
        #[test]
        fn every_field_is_found(fields in btree_map("k[a-z_]{0,6}", "[!-~]{0,20}", 0..6), gap in " {1,3}") {
            let words: String = fields.iter().map(|(key, value)| format!("{gap}{key}={value}")).collect();
            let stream = format!("cmd=name rc=0{words}\nnext");
            let (mut stream, mut line) = (stream.as_bytes(), Vec::new());
            read_line(&mut stream, &mut line).unwrap();
            prop_assert_eq!(stream, b"next");
            let reply = Reply::parse(&line, "name").unwrap();
            for (key, value) in &fields {
                prop_assert_eq!(reply.field(key), Some(value.as_str()));
            }
            prop_assert_eq!(reply.field("absent"), None);
        }

        #[test]
        fn damaged_replies_are_refused_or_read_within_bounds(
            edits in vec((any::<prop::sample::Index>(), any::<u8>(), prop_oneof![9 => 0..3usize, 1 => 0..6000usize]), 0..5),
        ) {
            let mut bytes = REPLY.to_vec();
            for (at, byte, count) in edits {
                let at = at.index(bytes.len());
                bytes.splice(at..=at, std::iter::repeat_n(byte, count));
            }
            check_reply(&bytes);
        }
    }
}
