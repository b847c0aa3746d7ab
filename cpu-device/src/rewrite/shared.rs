//! `extern __shared__`, which no macro can express.

use super::tokens::{Edit, Tokens};

/// Turns each `extern __shared__ T name[]` into a reference to the block's dynamic shared memory.
pub(super) fn edits(tokens: &Tokens<'_>) -> Vec<Edit> {
    let (words, mut edits) = (&tokens.words, Vec::new());
    for start in (0..words.len()).filter(|&at| words[at] == "extern") {
        let before = words[..start].iter().rfind(|word| !matches!(**word, "volatile" | "const"));
        let len = words[start..].iter().take_while(|word| !matches!(**word, ";" | "{")).count();
        let declaration = &words[start..start + len];
        if before != Some(&"__shared__") && !declaration.contains(&"__shared__") {
            continue;
        }
        let arrays = (1..len).filter(|&at| declaration[at + 1..].starts_with(&["[", "]"]));
        let bindings: Vec<_> = arrays.flat_map(|name| bind(tokens, start + name)).collect();
        edits.extend((!bindings.is_empty()).then(|| tokens.replace(start, "static")));
        edits.extend(bindings);
    }
    edits
}

/// The edits for the array whose name is at `name`.
fn bind(tokens: &Tokens<'_>, name: usize) -> [Edit; 2] {
    let mut end = name + 1;
    while let word @ ("[" | "__attribute__" | "__align__") = tokens.word(end) {
        end = tokens.skip(end + usize::from(word != "[")).min(tokens.words.len());
    }
    let reference = tokens.replace(name, &format!("(&{})", tokens.spell(name..name + 1)));
    [reference, tokens.insert_after(end - 1, " = ::symheap_cpu::DynamicShared()".into())]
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
