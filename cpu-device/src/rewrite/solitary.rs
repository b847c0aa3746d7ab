//! Code that provably neither waits for other threads, nor shares anything with them, nor asks
//! which it is. Whatever cannot be read here is taken to do all three.

use std::collections::HashSet;

use super::functions::{self, Function, Kind, is_arithmetic};
use super::tokens::{Tokens, is_identifier};

/// Each also with `f` after it, or `__` before.
const MATHS: &str = "abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf \
    erfc exp exp10 exp2 expm1 fabs fdivide floor fma fmax fmin fmod hypot isfinite isinf isnan ldexp \
    lgamma llabs log log10 log1p log2 lrint max min nearbyint normcdf pow rint round rsqrt saturate \
    sin sinh sinpi sqrt tan tanh tgamma trunc ldg popc popcll clz ffs brev mulhi umulhi mul24 umul24 \
    fadd_rn fsub_rn fmul_rn fdiv_rn fmaf_rn dadd_rn dmul_rn fma_rn float_as_int int_as_float \
    float_as_uint uint_as_float half2float float2half bfloat162float float2bfloat16";
/// What else may come before a `(`.
const NO_CALLS: &str = "if else for while do switch return constexpr sizeof alignof static_cast \
    reinterpret_cast const_cast __attribute__ always_inline __launch_bounds__ pragma unroll";
const SOCIABLE: [&str; 6] = ["__shared__", "volatile", "asm", "__asm", "__asm__", "thread_local"];
/// Headers that define no macro or operator that would matter here.
const KNOWN_HEADERS: &str = "symheap nvshmem nvshmemx cuda_fp16 cuda_bf16 cooperative_groups assert \
    float limits math stddef stdint stdio stdlib string cassert cmath cstddef cstdint cstdio";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub(super) fn is_maths(name: &str) -> bool {
    let name = name.strip_prefix("__").unwrap_or(name);
    among(MATHS, name) || name.strip_suffix('f').is_some_and(|name| among(MATHS, name))
}

pub(super) struct Solitary<'t, 'a> {
    tokens: &'t Tokens<'a>,
    defined: HashSet<&'a str>,
    sociable: HashSet<&'a str>,
}

impl<'t, 'a> Solitary<'t, 'a> {
    /// None if something that is not solitary might run without being named.
    pub fn find(tokens: &'t Tokens<'a>, functions: &[Function<'a>]) -> Option<Self> {
        let callable = || functions.iter().filter(|function| function.kind != Kind::Kernel);
        let with_body = callable().filter(|function| function.body.is_some());
        let defined = with_body.map(|function| function.name).collect();
        let mut found =
            Self { tokens, defined, sociable: HashSet::from(["threadIdx", "blockIdx"]) };
        // What is only declared may be an overload that another file defines.
        let is_sociable = |it: &&Function<'_>| it.body.is_none() || !found.allows(it, |_| false);
        let sociable: Vec<_> = callable().filter(is_sociable).map(|it| it.name).collect();
        found.sociable.extend(sociable);
        functions::spread(tokens, functions, &mut found.sociable);
        let hides =
            |it: &Function<'_>| it.kind == Kind::Implicit && found.sociable.contains(it.name);
        (!functions.iter().any(hides)).then_some(found)
    }

    /// Whether a function is solitary, but for the words that are `excused`.
    pub fn allows(&self, function: &Function<'_>, excused: impl Fn(usize) -> bool) -> bool {
        let start = match function.kind {
            Kind::Macro => function.words.start + 1,
            _ => function.parameters.start,
        };
        (start..function.words.end).all(|at| {
            let word = self.tokens.words[at];
            let is_directive = word == "#" && self.tokens.word(at + 1) != "pragma";
            let is_refused =
                is_directive || SOCIABLE.contains(&word) || self.sociable.contains(word);
            excused(at) || !is_refused && (word != "(" || at == start || self.allows_call(at))
        })
    }

    /// Whether the `(` at `open` is that of no call, or of a call of something that can be read.
    fn allows_call(&self, open: usize) -> bool {
        let tokens = self.tokens;
        let callee = match tokens.before(open) {
            "]" | "}" => return false,
            // A cast or a condition, or else the call of a pointer or of a call's result.
            ")" => {
                return tokens.opening(open - 1).is_some_and(|start| {
                    let inside = &tokens.words[start + 1..open - 1];
                    among("if for while", tokens.before(start))
                        || inside.iter().all(|it| is_arithmetic(it) || among("const *", it))
                });
            }
            ">" => match tokens.opening(open - 1) {
                Some(start) => start - 1,
                None => return true,
            },
            _ => open - 1,
        };
        let name = tokens.words[callee];
        let is_type = || {
            let parameter =
                |it: &[&str]| matches!(it, ["class" | "typename", known] if *known == name);
            is_arithmetic(name)
                || name.len() == 1 && tokens.words[..callee].windows(2).rev().any(parameter)
        };
        !is_identifier(name)
            || !matches!(tokens.before(callee), "." | "->")
                && (self.defined.contains(name)
                    || among(NO_CALLS, name)
                    || is_maths(name)
                    || name.strip_prefix("make_").is_some_and(|it| it.ends_with(['2', '3', '4']))
                    || is_type())
    }
}

/// Whether a source that has not been preprocessed shows all that its kernels could run unawares.
pub(super) fn is_whole(tokens: &Tokens<'_>, functions: &[Function<'_>]) -> bool {
    (0..tokens.words.len()).all(|at| match tokens.words[at..] {
        ["#", "include", "<", name, ".", ..] | ["#", "include", "<", name, ">", ..] => {
            among(KNOWN_HEADERS, name)
        }
        // What the runtime puts before a kernel that is launched across PEs.
        ["#", "include", "<", "symheap", "/", "grid", ..] => true,
        ["#", "include", ..] => false,
        ["threadIdx" | "blockIdx", ..] => functions.iter().any(|it| it.words.contains(&at)),
        _ => true,
    })
}
