//! Chooses the loop over a kernel's threads, among those of `symheap/cpu/launch.h`.

use std::ops::Range;

use super::functions::{Function, is_wide_integer};
use super::solitary::Solitary;
use super::tokens::{Edit, Tokens};
use super::{parameters, strides};

/// The kernel is not worth a second copy.
pub const GENERAL: &str = "void";
const MOST_WORDS: usize = 400;
/// Parts of names that mean waiting or much code.
const HEAVY: [&str; 6] = ["sync", "atomic", "shmem", "symheap", "printf", "cooperative"];
/// `blockIdx.x * blockDim.x + threadIdx.x`, as [`outline`] spells it.
const SUMS: [&str; 4] = ["b*d+t", "d*b+t", "t+b*d", "t+d*b"];

/// The type that names the loop, and the edits that it needs.
pub(super) fn of(
    tokens: &Tokens<'_>,
    functions: &[Function<'_>],
    solitary: Option<&Solitary<'_, '_>>,
    kernel: &Function<'_>,
) -> (String, Vec<Edit>) {
    let sums = index_sums(tokens, kernel.words.clone());
    let is_index = |at: usize| {
        matches!(tokens.words[at..], ["threadIdx" | "blockIdx", ".", "y" | "z", ..])
            || sums.iter().any(|sum| sum.contains(&at))
    };
    if let [sum, ..] = &sums[..]
        && solitary.is_some_and(|solitary| solitary.allows(kernel, is_index))
    {
        return match strides::edits(tokens, functions, kernel, &sums) {
            Some(edits) => ("::symheap_cpu::Strided".to_owned(), edits),
            None => {
                let (counter, offset) = (counter(tokens, kernel, sum.start), offset(tokens, sum));
                (format!("::symheap_cpu::Flat<{counter}, {offset}>"), Vec::new())
            }
        };
    }
    // A wrong guess from here on costs only time.
    let words = &tokens.words[kernel.words.clone()];
    let is_heavy = |word: &&str| HEAVY.iter().any(|part| word.contains(part));
    let is_light = words.len() <= MOST_WORDS && !words.iter().any(is_heavy);
    let first_use = kernel.words.clone().find(|&at| is_light && tokens.words[at] == "threadIdx");
    let shape =
        first_use.map(|at| format!("::symheap_cpu::Blockwise<{}>", counter(tokens, kernel, at)));
    (shape.unwrap_or_else(|| GENERAL.to_owned()), Vec::new())
}

/// The type in which the variable that is declared in the statement of the word at `at` is
/// compared with its bound.
fn counter(tokens: &Tokens<'_>, kernel: &Function<'_>, at: usize) -> &'static str {
    let statement = tokens.words[..at].rsplit(|word| matches!(*word, ";" | "{")).next();
    let declared = statement.and_then(|it| it.split(|word| *word == "=").next()).unwrap_or(&[]);
    let mut tests = tokens.words[at..kernel.words.end].windows(3);
    let bound = tests.find(|it| it.first() == declared.last() && matches!(it[1], "<" | ">="));
    let given = parameters::list(tokens, kernel.parameters.start - 1, kernel.parameters.end);
    let bound = bound.and_then(|test| given.iter().find(|it| it.name(tokens) == Some(test[2])));
    let bound = bound.map_or(&[][..], |it| &tokens.words[it.declaration.clone()]);
    let has = |names: &[&str]| declared.iter().chain(bound).any(|word| names.contains(word));
    let wide = has(&["long", "size_t", "int64_t", "uint64_t", "ptrdiff_t"]);
    match (wide, has(&["unsigned", "auto", "uint", "uint32_t", "size_t", "uint64_t"])) {
        (false, false) => "int",
        (false, true) => "unsigned",
        (true, false) => "long",
        (true, true) => "unsigned long",
    }
}

/// The small number that is added to the sum at once, as a stencil's border is.
fn offset(tokens: &Tokens<'_>, sum: &Range<usize>) -> u8 {
    match (&tokens.words[..sum.start], &tokens.words[sum.end..]) {
        ([.., number, "+"], _) | (_, ["+", number, ";" | ",", ..]) => number.parse().unwrap_or(0),
        _ => 0,
    }
}

/// The places where a thread's index in x is computed, as a whole operand of `+` or `-` at most.
fn index_sums(tokens: &Tokens<'_>, within: Range<usize>) -> Vec<Range<usize>> {
    const LONGEST: usize = 36;
    let starts = within.clone().filter(|&at| matches!(tokens.before(at), "=" | "(" | "[" | "+"));
    let mut sums: Vec<Range<usize>> = Vec::new();
    for start in starts.filter(|&at| tokens.before(at) != "+" || is_addition(tokens, at)) {
        let ends = start + 11..within.end.min(start + LONGEST);
        let mut ends =
            ends.filter(|&end| matches!(tokens.word(end), ";" | "," | ")" | "]" | "+" | "-"));
        let is_sum = |&end: &usize| {
            outline(&tokens.words[start..end]).is_some_and(|it| SUMS.contains(&&*it))
        };
        if sums.last().is_none_or(|last| last.end <= start) {
            sums.extend(ends.find(is_sum).map(|end| start..end));
        }
    }
    sums
}

/// Whether the word at `at` follows just such as `= 1 +`. After a float, each term would be rounded.
fn is_addition(tokens: &Tokens<'_>, at: usize) -> bool {
    matches!(tokens.words[..at], [.., "=", term, "+"] if term.bytes().all(|it| it.is_ascii_digit()))
}

/// An expression of built-in indices, a letter for each, without casts to wide integers.
fn outline(mut words: &[&str]) -> Option<String> {
    let mut text = String::new();
    while !words.is_empty() {
        let (letter, len) = match words {
            ["blockIdx", ".", "x", ..] => ("b", 3),
            ["blockDim", ".", "x", ..] => ("d", 3),
            ["threadIdx", ".", "x", ..] => ("t", 3),
            ["std", "::", ..] => ("", 2),
            ["static_cast", ..] => ("", 1),
            [mark @ ("(" | ")" | "<" | ">" | "*" | "+"), ..] => (*mark, 1),
            [word, ..] if is_wide_integer(word) => (if text.ends_with('T') { "" } else { "T" }, 1),
            _ => return None,
        };
        text += letter;
        words = &words[len..];
    }
    text = text.replace("(T)", "").replace("<T>", "T");
    for term in ["b", "d", "t", "b*d", "d*b"] {
        text = text.replace(&format!("T({term})"), term).replace(&format!("({term})"), term);
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::super::kernels;

    const SUM: &str = "blockIdx.x * blockDim.x + threadIdx.x";

    fn shape(before: &str, body: &str) -> String {
        let text =
            format!("{before}\ntemplate <class T> __global__ void k(T* p, int n) {{ {body} }}");
        kernels(&text.replace('@', SUM), &["ns::k<x::y>"]).1[0].replace("::symheap_cpu::", "")
    }

    #[test]
    fn a_kernel_is_flat_only_if_nothing_in_it_can_tell() {
        let twice = "__device__ float twice(float x) { return fmaxf(x, 0) * 2; }";
        let lane =
            "__device__ int lane() { return threadIdx.x; } __device__ int f() { return lane(); }";
        for (before, body, expected) in [
            ("", "int i = @; if (i < n) p[i] = T(1);", "Flat<int, 0>"),
            (
                twice,
                "unsigned i = 1 + @ - n; p[i] = twice(p[i + threadIdx.y]);",
                "Flat<unsigned, 1>",
            ),
            (
                lane,
                "long i = threadIdx.x + (long)blockDim.x * size_t(blockIdx.x);",
                "Flat<long, 0>",
            ),
            (
                "",
                "size_t i = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;",
                "Flat<unsigned long, 0>",
            ),
            ("", "int i = @ * 2;", "Blockwise<int>"),
            ("", "int i = 2 * @;", "Blockwise<int>"),
            ("", "int i = n - @;", "Blockwise<int>"),
            ("", "int i = blockIdx.x * (blockDim.x + threadIdx.x);", "Blockwise<int>"),
            ("", "int i = short(blockIdx.x) * blockDim.x + threadIdx.x;", "Blockwise<int>"),
            ("", "int i = @; p[i] = blockIdx.x;", "Blockwise<int>"),
            ("", "int i = @; p[i] = unknown(i);", "Blockwise<int>"),
            ("", "int i = @; p[i] = (*p->f)(i);", "Blockwise<int>"),
            ("", "int i = @; __shared__ int s;", "Blockwise<int>"),
            (lane, "int i = @; p[i] = f();", "Blockwise<int>"),
            ("#define LANE threadIdx.x", "int i = @; p[i] = LANE;", "Blockwise<int>"),
            ("#include \"lane.h\"", "int i = @; p[i] = LANE;", "Blockwise<int>"),
            (
                "struct S { __device__ operator int() { return blockIdx.x; } };",
                "int i = @;",
                "Blockwise<int>",
            ),
            ("__global__ void k(int) {}", "int i = @;", "void"),
            ("", "int i = @; __syncthreads();", "void"),
        ] {
            assert_eq!(shape(before, body), expected, "{before} {body}");
        }
    }

    #[test]
    fn a_grid_stride_loop_is_shared_only_if_its_turns_are_independent() {
        let bump =
            "__device__ void bump(int& x) { ++x; } __device__ int f(int x) { bump(x); return x; }";
        let each = "for (int i = @; i < n; i += gridDim.x * blockDim.x)";
        for (before, body, is_shared) in [
            ("", "# p[i] += 1;", true),
            (bump, "# { float s = 0; for (int j = 0; j < n; ++j) s += p[j]; p[i] = s; }", true),
            (
                "",
                "const int me = @, step = 4; for (size_t i = me; i < n - 1; i += step) p[i] = 0;",
                true,
            ),
            ("", "int me = @; for (int i = me; i < n; i += 4) p[i] = me;", false),
            ("", "int me = @; for (int i = me; i < n; i += me) p[i] = 0;", false),
            ("", "int s = 0; # p[i] = s += 1;", false),
            ("", "int s = 0; # p[i] = ++s;", false),
            ("", "int s = 0; # p[i] = (s)++;", false),
            ("", "int s = 0; # p[i] = s >>= 1;", false),
            ("", "int s = 0; # { int& r = s; p[i] = r++; }", false),
            (bump, "int s = 0; # { bump(s); p[i] = s; }", false),
            ("#define BUMP n++", "# p[i] = BUMP;", false),
            ("", "# *p++ = i;", false),
            ("", "# p[i++] = 0;", false),
            ("", "# if (p[i]++) break;", false),
            ("", "# p[i] = @;", false),
            ("", "# p[i] = 0; p[0] += 1;", false),
            ("", "p[0] += 1; # p[i] = 0;", false),
            ("", "int s = p[0]++; # p[i] = 0;", false),
            ("", "for (int i = @; i < p[0]; i += 4) p[i] = 0;", false),
        ] {
            let found = shape(before, &body.replace('#', each));
            assert_eq!(found == "Strided", is_shared, "{before} {body}: {found}");
        }
    }
}
