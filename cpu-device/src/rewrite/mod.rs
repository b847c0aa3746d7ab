//! Rewrites the parts of CUDA that no macro can express. Every line stays where it was, so
//! diagnostics and debuggers name the user's own.

mod assembly;
mod functions;
mod kernel;
mod launch;
mod parameters;
mod shape;
mod shared;
mod solitary;
mod spins;
mod strides;
mod tokens;

use std::collections::HashMap;

use self::functions::Kind;
pub(super) use self::shape::GENERAL;
use self::solitary::Solitary;
use self::tokens::Tokens;

/// Rewrites a source of kernels alone, which has not been preprocessed. Also gives the shape of
/// each kernel that is `listed`, such as `ns::fill<int>`.
pub(super) fn kernels(text: &str, listed: &[&str]) -> (String, Vec<String>) {
    let tokens = Tokens::of_source(text);
    let functions = functions::all(&tokens);
    let solitary =
        Solitary::find(&tokens, &functions).filter(|_| solitary::is_whole(&tokens, &functions));
    let mut edits = shared::edits(&tokens);
    edits.extend(spins::edits(&tokens, &functions));
    let mut shapes = HashMap::new();
    for kernel in functions.iter().filter(|it| it.kind == Kind::Kernel && it.body.is_some()) {
        // Of two with one name, which is listed cannot be told.
        if functions.iter().filter(|it| it.name == kernel.name && it.body.is_some()).count() == 1 {
            let (shape, own) = shape::of(&tokens, &functions, solitary.as_ref(), kernel);
            shapes.insert(kernel.name, shape);
            edits.extend(own);
        }
    }
    let find = |kernel: &str| shapes.get(kernel.split('<').next()?.rsplit("::").next()?).cloned();
    let shapes = listed.iter().map(|kernel| find(kernel).unwrap_or_else(|| GENERAL.to_owned()));
    (tokens.apply(edits), shapes.collect())
}

/// The names, literals and marks of a source that has not been preprocessed, and where each lies.
pub fn words(text: &str) -> (Vec<&str>, Vec<std::ops::Range<usize>>) {
    let Tokens { words, spans, .. } = Tokens::of_source(text);
    (words, spans)
}

/// Turns a whole CUDA program into C++. `text` is the preprocessor's output for a file that was
/// preceded by `symheap/cpu/program.h`. An error is worded as a compiler's, with its place.
pub fn program(text: &str) -> Result<String, String> {
    let tokens = Tokens::of_preprocessed(text);
    let functions = functions::all(&tokens);
    let solitary = Solitary::find(&tokens, &functions);
    let mut edits = shared::edits(&tokens);
    edits.extend(spins::edits(&tokens, &functions));
    for (at, word) in tokens.words.iter().enumerate() {
        let found = match *word {
            "__shared__" => Ok(vec![tokens.replace(at, "thread_local")]),
            "__device__" => Ok(vec![tokens.replace(at, "")]),
            "__global__" => {
                let kernel = functions.iter().find(|function| function.words.start == at);
                let shaped = kernel.map(|it| shape::of(&tokens, &functions, solitary.as_ref(), it));
                let (shape, own) = shaped.unwrap_or_else(|| (GENERAL.to_owned(), Vec::new()));
                edits.extend(own);
                kernel::edits(&tokens, at, &shape)
            }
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

    use super::{kernels, program};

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
            let rewritten = program(&source).unwrap().replace(' ', "");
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
        assert_eq!(program(source).unwrap(), source);
    }

    #[test]
    fn an_error_has_the_users_place() {
        let error = program("# 1 \"a.h\"\n\n# 7 \"my file.cu\" 2\n\nk<<<1, 1>>(x);").unwrap_err();
        assert!(error.starts_with("my file.cu:8: error: ") && error.contains(">>>"), "{error}");
    }

    #[test]
    fn a_kernel_may_follow_a_stray_first_word() {
        assert_eq!(kernels("+__global__ void k(){", &["k"]).1, ["void"]);
    }

    proptest! {
        #[test]
        fn any_text_keeps_its_lines(
            source in r#"(__global__ void k\(int a\)\{|__global__ void k\(|template<|k<<<|>>>\(|\)\{|int |a |asm\("ld\.u32|::|\.\.\.|__device__ |volatile |while\(|for\(|do |#define |\+|blockIdx\.x\*blockDim\.x\+threadIdx\.x|[\]\[(){}<>;,="é\n]){0,24}"#,
        ) {
            let breaks = |text: &str| text.matches('\n').count();
            prop_assert_eq!(breaks(&kernels(&source, &["k"]).0), breaks(&source));
            if let Ok(rewritten) = program(&source) {
                prop_assert_eq!(breaks(&rewritten), breaks(&source));
            }
        }
    }
}
