//! Rewrites the syntax of CUDA that a C++ compiler cannot parse, and nothing else. Every line stays
//! where it was, so diagnostics and debuggers name the user's own.
//! It uses only its lexer, `tokens`, and each construct has a file.

mod assembly;
mod kernel;
mod launch;
mod parameters;
mod shared;
mod tokens;

use self::tokens::Tokens;

/// The names, literals and marks of a source that has not been preprocessed, and where each lies.
pub fn words(text: &str) -> (Vec<&str>, Vec<std::ops::Range<usize>>) {
    let Tokens { words, spans, .. } = Tokens::of_source(text);
    (words, spans)
}

/// Turns the preprocessor's output into C++. It has `__global__` only if it is of a whole program.
pub(crate) fn to_cpp(text: &str) -> Result<String, String> {
    let tokens = Tokens::of_preprocessed(text);
    let mut edits = shared::edits(&tokens);
    for (at, word) in tokens.words.iter().enumerate() {
        let found = match *word {
            "__shared__" => Ok(vec![tokens.replace(at, "thread_local")]),
            "__global__" => kernel::edits(&tokens, at),
            "<<" if tokens.word(at + 1) == "<" && tokens.before(at) != "operator" => {
                launch::edits(&tokens, at)
            }
            "__cluster_dims__" => Err("the CPU device has no clusters (__cluster_dims__)".into()),
            "asm" | "__asm" | "__asm__" => Ok(assembly::edits(&tokens, at)),
            _ => continue,
        };
        edits.extend(found.map_err(|why| format!("{}: error: {why}", tokens.place(at)))?);
    }
    Ok(tokens.apply(edits))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::to_cpp;

    #[test]
    fn a_launch_becomes_a_call() {
        for (before, callee, after) in [
            ("", "k", ""),
            ("if (a < b)", "::n::k<A<int>, (1 > 2)>", ""),
            ("else", "::k", ""),
            ("if (a)", "(*table[i])", ""),
            ("return a ?", "it->get(1).kernels[2]", " : b"),
            ("{}", "T::template k<1>", ""),
        ] {
            let source = format!("{before} {callee}<<<f<A<1>>(2), n<B<3>>>>>(x, (y)){after};");
            let rewritten = to_cpp(&source).unwrap().replace(' ', "");
            let expected = format!(
                "{before}(::symheap_cpu::Configuration(f<A<1>>(2),n<B<3>>),{callee}(x,(y))){after};"
            );
            assert_eq!(rewritten, expected.replace(' ', ""));
        }
    }

    #[test]
    fn other_text_is_left_alone() {
        let source = "friend S& operator<<<T>(S&, T); auto s = u8R\"(\" k<<<1, 1>>>())\";
            A<B<C<int>>>(1); int f() asm(\"f.b32\"); void g() { asm volatile(\"pause\"); }";
        assert_eq!(to_cpp(source).unwrap(), source);
    }

    #[test]
    fn an_error_has_the_users_place() {
        let error = to_cpp("# 1 \"a.h\"\n\n# 7 \"my file.cu\" 2\n\nk<<<1, 1>>(x);").unwrap_err();
        assert!(error.starts_with("my file.cu:8: error: ") && error.contains(">>>"), "{error}");
    }

    proptest! {
        #[test]
        fn any_text_keeps_its_lines(
            source in r#"(__global__ void k\(int a\)\{|__global__ void k\(|template<|k<<<|>>>\(|\)\{|int |a |asm\("ld\.u32|::|\.\.\.|k|__func__|\+|[\]\[(){}<>;,="é\n]){0,24}"#,
        ) {
            let breaks = |text: &str| text.matches('\n').count();
            if let Ok(rewritten) = to_cpp(&source) {
                prop_assert_eq!(breaks(&rewritten), breaks(&source));
            }
        }
    }
}
