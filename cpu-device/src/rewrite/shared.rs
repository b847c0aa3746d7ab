//! `extern __shared__`, which no macro can express.

use std::ops::Range;

use super::tokens::{Edit, Tokens};

/// Turns each `extern __shared__ T name[]` into a reference to the block's dynamic shared memory.
pub(super) fn edits(tokens: &Tokens<'_>) -> Vec<Edit> {
    let Tokens { words, spans, .. } = tokens;
    let mut edits = Vec::new();
    for start in (0..words.len()).filter(|&at| words[at] == "extern") {
        let qualifier = |word: &&&str| matches!(**word, "volatile" | "const");
        let before = words[..start].iter().rev().find(|word| !qualifier(word));
        let rest = words[start..].iter().take_while(|word| !matches!(**word, ";" | "{"));
        let declaration = &words[start..start + rest.count()];
        if before == Some(&"__shared__") || declaration.contains(&"__shared__") {
            edits.extend(bind_arrays(declaration, &spans[start..]));
        }
    }
    edits
}

/// The edits for a declaration that begins with its `extern`.
fn bind_arrays(words: &[&str], spans: &[Range<usize>]) -> Vec<Edit> {
    let insert = |at: usize, text: &str| (at..at, text.to_owned());
    let mut edits = Vec::new();
    for name in (1..words.len()).filter(|&at| words[at + 1..].starts_with(&["[", "]"])) {
        let mut end = name + 3;
        loop {
            end += match words.get(end) {
                Some(&"[") => bracketed(&words[end..]),
                Some(&("__attribute__" | "__align__")) => 1 + bracketed(&words[end + 1..]),
                _ => break,
            };
        }
        edits.extend([
            insert(spans[name].start, "(&"),
            insert(spans[name].end, ")"),
            insert(spans[end - 1].end, " = ::symheap_cpu::DynamicShared()"),
        ]);
    }
    if !edits.is_empty() {
        edits.insert(0, (spans[0].clone(), "static".to_owned()));
    }
    edits
}

/// How many words there are up to the end of the bracket that the first opens.
fn bracketed(words: &[&str]) -> usize {
    let mut depth = 0;
    let close = words.iter().position(|word| {
        depth += i32::from(matches!(*word, "(" | "[")) - i32::from(matches!(*word, ")" | "]"));
        depth <= 0
    });
    close.map_or(words.len(), |at| at + 1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn dynamic_shared(source: &str) -> String {
        let tokens = super::Tokens::of_preprocessed(source);
        tokens.apply(super::edits(&tokens))
    }

    #[test]
    fn declarations_become_references() {
        for (source, expected) in [
            ("extern __shared__ float a[];", "static __shared__ float (&a)[]@;"),
            ("__shared__ extern int a [ ], b[];", "__shared__ static int (&a) [ ]@, (&b)[]@;"),
            (
                "extern\n__shared__ /*;*/ T\na[][N[0]];",
                "static\n__shared__ /*;*/ T\n(&a)[][N[0]]@;",
            ),
            ("extern __shared__ T a[] __align__(8);", "static __shared__ T (&a)[] __align__(8)@;"),
            ("1'0; extern __shared__ T a[];", "1'0; static __shared__ T (&a)[]@;"),
            ("'\"'; extern __shared__ T a[];", "'\"'; static __shared__ T (&a)[]@;"),
        ] {
            let expected = expected.replace('@', " = ::symheap_cpu::DynamicShared()");
            assert_eq!(dynamic_shared(source), expected);
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        for source in [
            "// extern __shared__ float a[];",
            "/* é\nextern __shared__ float a[]; */",
            r#""\" extern __shared__ float a[];""#,
            r#"R"x(" )" extern __shared__ float a[];)x""#,
            "extern int a[]; __shared__ int b[4];",
            "extern \"C\" __global__ void k(int a[]) { __shared__ int b[4]; }",
        ] {
            assert_eq!(dynamic_shared(source), source);
        }
    }

    proptest! {
        #[test]
        fn any_text_keeps_its_lines(
            source in r#"(extern |__shared__ |__align__|a\[\]|R"|/\*|[\]\[();'"\\/*é1\n]){0,30}"#,
        ) {
            let breaks = |text: &str| text.matches('\n').count();
            prop_assert_eq!(breaks(&dynamic_shared(&source)), breaks(&source));
        }
    }
}
