//! Sizes, spelled as the OpenSHMEM specification says.

/// Reads a non-negative decimal number and an optional multiplier (k, m, g or t, in either case),
/// after which the rest is ignored. A fraction of a byte rounds up.
pub fn parse(text: &str) -> Result<u64, String> {
    let end = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
    let (mut number, mut suffix) = text.split_at(end);
    if let Some(exponent) = suffix.strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
        suffix = digits.trim_start_matches(|c: char| c.is_ascii_digit());
        number = &text[..text.len() - suffix.len()];
    }
    let expected = || "expected a size such as 512M, 3.1G or 65536".to_owned();
    let shift = match suffix.trim_start().chars().next().map(|c| c.to_ascii_lowercase()) {
        None => 0,
        Some('k') => 10,
        Some('m') => 20,
        Some('g') => 30,
        Some('t') => 40,
        Some(_) => return Err(expected()),
    };
    // Exact: the limit is far below 2^53, and scaling by a power of two loses nothing.
    let bytes = (number.parse::<f64>().map_err(|_| expected())? * (1u64 << shift) as f64).ceil();
    if bytes > crate::MAX_HEAP_BYTES as f64 {
        return Err(format!("a heap holds at most {}", format(crate::MAX_HEAP_BYTES)));
    }
    Ok(bytes as u64)
}

/// The shortest exact spelling with a whole number.
pub fn format(bytes: u64) -> String {
    let units = [(30, "G"), (20, "M"), (10, "K")];
    match units.iter().find(|(shift, _)| bytes != 0 && bytes.trailing_zeros() >= *shift) {
        Some((shift, unit)) => format!("{}{unit}", bytes >> shift),
        None => bytes.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_spellings_of_the_specification() {
        for (text, bytes) in [
            ("20m", 20_971_520),
            ("3.1M", 3_250_586),
            (".5m", 524_288),
            ("20kk", 20_480),
            ("0", 0),
            ("1.", 1),
            ("0.1", 1),
            ("2GiB", 2 << 30),
            ("64 MB", 64 << 20),
            (".5T", 1 << 39),
            ("1e6", 1_000_000),
            ("2.5e-1k", 256),
        ] {
            assert_eq!(parse(text), Ok(bytes), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_size() {
        for text in
            ["", "m", ".", "-1", "1.2.3", "12x", "1,5G", "0x100", "inf", "nan", "1e", "1e99", "2t"]
        {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    proptest::proptest! {
        #[test]
        fn formatting_reads_back(count in 0..1000u64, shift in 0..30u32) {
            assert_eq!(parse(&format(count << shift)), Ok(count << shift));
        }
    }
}
