//! Reads a kernel's source for what cannot work across PEs, and puts the grid's headers before it.

use std::ops::Range;

use symheap_cuda_device::DeviceInfo;

use crate::Result;
use crate::base::error::invalid;

/// The threads in a block of the runtime's own kernels.
const SERIAL_THREADS: u32 = 1;
const PARALLEL_THREADS: u32 = 128;
/// Those kernels. `share.cuh` has the first, and `pages.cuh` the others, which work on pieces.
pub const RUNTIME_KERNELS: [&str; 6] = [ENTER, SNAPSHOT, COMPARE, MERGE, DIGEST, MEASURE];
pub const ENTER: &str = "symheap_grid::enter";
pub const SNAPSHOT: &str = "symheap_grid::snapshot";
pub const COMPARE: &str = "symheap_grid::compare";
pub const MERGE: &str = "symheap_grid::merge";
pub const DIGEST: &str = "symheap_grid::digest";
pub const MEASURE: &str = "symheap_grid::measure";

const ATOMICS: [&str; 11] =
    ["Add", "Sub", "Min", "Max", "Exch", "CAS", "And", "Or", "Xor", "Inc", "Dec"];
const UNSEEN_ATOMICS: [&str; 10] = [
    "__nv_atomic_",
    "__atomic_",
    "__sync_",
    "__iAtomic",
    "__uAtomic",
    "__ullAtomic",
    "__fAtomic",
    "__dAtomic",
    "atomic_ref",
    "atomic_flag",
];
const FOREIGN_HEADERS: [&str; 6] =
    ["symheap", "nvshmem", "/atomic", "<atomic", "/semaphore", "/latch"];
/// What shows that a header is named by its path, and so is the user's own.
const PATHS: [&str; 3] = ["\"/", "</", "../"];

/// How a source is compiled.
#[derive(Clone, Copy)]
pub struct Variant {
    /// The threads in a block of the runtime's own kernels.
    pub threads: u32,
    /// A share is launched as grids of its own, so `blockIdx` and `gridDim` must be replaced.
    pub offsets_blocks: bool,
    /// Each load and store is checked. Of the runtime's own kernels it has only `enter`.
    pub is_watched: bool,
}

impl Variant {
    const GPU: Self = Self { threads: PARALLEL_THREADS, offsets_blocks: true, is_watched: false };

    pub fn of(device: &DeviceInfo, is_watched: bool) -> Self {
        let threads = if device.parallel_threads { PARALLEL_THREADS } else { SERIAL_THREADS };
        Self { threads, offsets_blocks: !device.launches_partial_grids, is_watched }
    }
}

/// What a GPU compiles for a source, and the kernels that the runtime adds to it.
pub fn cuda_form(file_name: &str, source: &str) -> Result<(String, [&'static str; 6])> {
    let unit = prepare(file_name, source, Variant::GPU)?;
    Ok((unit + &epilogue(&[]), RUNTIME_KERNELS))
}

/// Follows a source that is not watched, and has the compiler say what the kernels' parameters
/// point to. The kernels are named outside the runtime's namespace, which has names of its own.
pub fn epilogue(kernels: &[String]) -> String {
    let (mut aliases, mut cases) = (String::new(), String::new());
    for (index, name) in kernels.iter().enumerate() {
        let alias = format!("symheap_grid_kernel_{index}");
        aliases += &format!("using {alias} = decltype(symheap_grid::parameters_of({name}));\n");
        cases += &format!("symheap_k == {index} ? {alias}::pointee(symheap_p) : ");
    }
    format!(
        "\n\n#line 1 \"<listed kernels>\"\n{aliases}\
         __device__ unsigned long long symheap_grid::pointee(unsigned long long symheap_k, \
         unsigned long long symheap_p) {{ return {cases}0; }}\n"
    )
}

pub fn prepare(file_name: &str, source: &str, variant: Variant) -> Result<String> {
    let text = Text::new(source);
    if let Some((at, why)) = text.obstacle() {
        let line = 1 + source[..text.spans[at].start].matches('\n').count();
        return Err(invalid(format!(
            "{file_name}:{line}: cannot be launched across PEs: it {why}"
        )));
    }
    let Variant { threads, offsets_blocks, is_watched } = variant;
    let include = |header| format!("#include <symheap/grid/{header}>\n");
    let indices = if offsets_blocks { include("indices.cuh") } else { String::new() };
    let unit = match is_watched {
        true => format!("#define SYMHEAP_GRID_WATCHED\n{indices}{}", include("watch.h")),
        false => {
            format!("#define SYMHEAP_GRID_THREADS {threads}\n{}{indices}", include("pages.cuh"))
        }
    } + &include("atomics.cuh");
    Ok(format!("{unit}#line 1 {file_name:?}\n{}", text.with_guarded_atomics()))
}

/// A source, split into tokens.
struct Text<'a> {
    source: &'a str,
    words: Vec<&'a str>,
    spans: Vec<Range<usize>>,
    /// For each word of a directive, the index of its first `#`.
    directives: Vec<Option<usize>>,
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn is_atomic(word: &str) -> bool {
    let unscoped = word.strip_suffix("_block").or(word.strip_suffix("_system")).unwrap_or(word);
    unscoped.strip_prefix("atomic").is_some_and(|verb| ATOMICS.contains(&verb))
}

/// Whether PTX has a global atomic, or reads the index that a block has on its own PE.
fn is_unfit_assembly(literal: &str) -> bool {
    let mut instructions = literal.split([' ', '"', ';', '{', '\t']).flat_map(|it| it.split("\\t"));
    instructions.any(|it| {
        let is_atomic = it.starts_with("atom.") || it.starts_with("red.");
        is_atomic && !it.contains(".shared") || it.contains("%ctaid") || it.contains("%nctaid")
    })
}

impl<'a> Text<'a> {
    fn new(source: &'a str) -> Self {
        let (words, spans) = symheap_cpu_device::words(source);
        let mut directive = None;
        let directives = (0..words.len()).map(|at| {
            let ends_line = |line: &str| !line.trim_end().ends_with('\\');
            let space = || &source[spans[at - 1].end..spans[at].start];
            if at == 0 || space().split('\n').rev().skip(1).any(ends_line) {
                directive = (words[at] == "#").then_some(at);
            }
            directive
        });
        Self { source, directives: directives.collect(), words, spans }
    }

    /// Empty outside the text.
    fn word(&self, at: usize, step: isize) -> &'a str {
        self.words.get(at.wrapping_add_signed(step)).copied().unwrap_or("")
    }

    fn line(&self, at: usize) -> &'a str {
        let start = self.source[..self.spans[at].start].rfind('\n').map_or(0, |end| end + 1);
        self.source[start..].lines().next().unwrap_or("")
    }

    /// The words after `at`, up to the bracket that closes the first.
    fn bracketed(&self, at: usize) -> &[&'a str] {
        let (rest, mut depth) = (&self.words[at + 1..], 0);
        let end = rest.iter().position(|word| {
            depth += i32::from(*word == "(") - i32::from(*word == ")");
            depth <= 0
        });
        &rest[..end.map_or(rest.len(), |end| end + 1)]
    }

    /// The names that `declared` finds, given the index of any word.
    fn names(&self, declared: impl Fn(usize) -> Option<&'a str>) -> Vec<&'a str> {
        (0..self.words.len()).filter_map(declared).filter(|name| is_name(name)).collect()
    }

    /// Some qualifiers, and the macros with no arguments that hold one of them.
    fn with_aliases(&self, qualifiers: &[&'a str]) -> Vec<&'a str> {
        let mut names = qualifiers.to_vec();
        for (word, directive) in self.words.iter().zip(&self.directives) {
            let Some(start) = directive.filter(|_| names.contains(word)) else { continue };
            if self.word(start, 1) == "define" && self.word(start, 3) != "(" {
                names.push(self.word(start, 2));
            }
        }
        names
    }

    /// The first word that rules the source out, and how that continues "it …".
    fn obstacle(&self) -> Option<(usize, String)> {
        let grids = self.names(|at| match (self.words[at], self.word(at, -1)) {
            ("grid_group", _) => Some(self.word(at, if self.word(at, 1) == "&" { 2 } else { 1 })),
            ("this_grid", "=") => Some(self.word(at, -2)),
            ("this_grid", "::") if self.word(at, -3) == "=" => Some(self.word(at, -4)),
            _ => None,
        });
        let volatiles = self.names(|at| {
            let rest = (self.words[at] == "volatile").then(|| &self.words[at..])?;
            let declaration = rest.split(|word| !is_name(word) && *word != "*").next()?;
            declaration.contains(&"*").then(|| declaration[declaration.len() - 1])
        });
        let storage = self.with_aliases(&["__device__", "__managed__", "static"]);
        let harmless =
            self.with_aliases(&["const", "constexpr", "__constant__", "__shared__", "operator"]);
        let is_grid = |word: &&str| *word == "this_grid" || grids.contains(word);
        let is_volatile = |word: &&str| *word == "volatile" || volatiles.contains(word);
        let why = |at: usize| -> Option<String> {
            let receiver = || self.word(at, if self.word(at, -2) == ")" { -4 } else { -2 });
            Some(match self.words[at] {
                "sync" | "synchronize" | "barrier_arrive"
                    if self.word(at, -1) == "." && is_grid(&receiver())
                        || self.bracketed(at).iter().any(is_grid) =>
                {
                    "synchronises the whole grid, whose blocks run on different PEs: split it into \
                     two launches"
                        .into()
                }
                "while" if self.bracketed(at).iter().any(is_volatile) => {
                    "waits on volatile memory, which a block on another PE cannot write".into()
                }
                "__cluster_dims__" | "this_cluster" => {
                    "uses clusters, which a PE's share of the blocks would split".into()
                }
                word if storage.contains(&word) && self.declares_variable(at, &harmless) => {
                    "has a static or device variable, which PEs would not share: pass it as an \
                     array, or make it const"
                        .into()
                }
                "__constant__" if self.lacks_value(at) => {
                    "has a __constant__ variable with no value, which nothing could set: pass it \
                     as an array"
                        .into()
                }
                "include" if PATHS.iter().any(|it| self.includes(at, it)) => {
                    "includes a header that cannot be examined: put its text in the source".into()
                }
                "atomic" if self.word(at, 1) == "#" => {
                    "pastes together the name of an atomic, which cannot be followed".into()
                }
                "include" if FOREIGN_HEADERS.iter().any(|it| self.includes(at, it)) => {
                    "includes a header for atomics or communication that cannot be followed".into()
                }
                word if UNSEEN_ATOMICS.iter().any(|start| word.starts_with(start)) => {
                    format!(
                        "uses {word}, an atomic that cannot be merged: use atomicAdd and its kin"
                    )
                }
                word if word.starts_with('"')
                    && is_unfit_assembly(word)
                    && self.is_assembly(at) =>
                {
                    "has PTX with a global atomic or a block's index".into()
                }
                _ => return None,
            })
        };
        (0..self.words.len()).find_map(|at| Some((at, why(at)?)))
    }

    fn includes(&self, at: usize, header: &str) -> bool {
        let named = || self.line(at).split_inclusive('>').next().unwrap_or("");
        self.word(at, -1) == "#" && named().contains(header)
    }

    fn is_assembly(&self, literal: usize) -> bool {
        let statement = self.words[..literal].rsplit(|word| *word == ";").next().unwrap_or(&[]);
        statement.iter().any(|word| word.trim_matches('_') == "asm")
    }

    /// The indices among `all` that are in the same directive as `at`, or like it in none.
    fn beside(&self, at: usize, all: Range<usize>) -> impl DoubleEndedIterator<Item = usize> {
        all.filter(move |&other| self.directives[other] == self.directives[at])
    }

    /// Whether the qualifier at `at` is on a variable that has none of the `harmless` words.
    fn declares_variable(&self, at: usize, harmless: &[&str]) -> bool {
        let mut skipped = at;
        let end = self.beside(at, at + 1..self.words.len()).find(|&next| {
            if matches!(self.words[next], "__align__" | "__attribute__" | "alignas") {
                skipped = next + self.bracketed(next).len();
            }
            next > skipped && matches!(self.words[next], "(" | "=" | ";" | "[" | "{")
        });
        let Some(end) = end else { return false };
        let declaration = self.beside(at, 0..end).rev().map(|before| self.words[before]);
        let mut declaration = declaration.take_while(|word| !";{}".contains(word));
        // A lambda's qualifiers follow its captures, and no name follows them.
        let is_lambda =
            self.words[end] == "{" && self.words[at.saturating_sub(2)..at].contains(&"]");
        self.words[end] != "(" && !is_lambda && !declaration.any(|word| harmless.contains(&word))
    }

    fn lacks_value(&self, at: usize) -> bool {
        let mut rest = self.beside(at, at..self.words.len()).map(|next| self.words[next]);
        rest.find(|word| matches!(*word, "=" | "{" | ";")) == Some(";")
    }

    /// Each atomic calls its guard in `symheap/grid/atomics.cuh`. Headers keep their own, which a
    /// macro would rename too.
    fn with_guarded_atomics(&self) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for at in (0..self.words.len()).filter(|&at| is_atomic(self.words[at])) {
            // Where a result's type may be deduced, a plus makes it the plain number.
            let is_value = match self.word(at, -1) {
                "=" | "," => true,
                "(" => is_name(self.word(at, -2)) && !self.line(at).contains("#define"),
                _ => false,
            };
            let plus = if is_value && self.word(at, 1) == "(" { "+" } else { "" };
            text.extend([&self.source[copied..self.spans[at].start], plus, "symheap_grid_"]);
            copied = self.spans[at].start;
        }
        text + &self.source[copied..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const GPU: Variant = Variant::GPU;
    const CPU: Variant =
        Variant { threads: SERIAL_THREADS, offsets_blocks: false, is_watched: false };

    #[test]
    fn what_cannot_work_is_refused_with_its_line_and_reason() {
        for (source, reason) in [
            ("cg::this_grid().sync();", "synchronises the whole grid"),
            ("auto g = cg::this_grid(); g.sync();", "synchronises the whole grid"),
            ("void f(grid_group& all) { cg::sync(all); }", "synchronises the whole grid"),
            ("void f(volatile unsigned int* n) { while (*n < gridDim.x); }", "waits on volatile"),
            ("do {} while (*(volatile int*)flag == 0);", "waits on volatile"),
            ("__device__ unsigned count = 0;", "device variable"),
            ("static __device__ __align__(16) float table[4];", "device variable"),
            ("int __device__ count;", "device variable"),
            ("__global__ void k() { static int calls; }", "static or device variable"),
            ("#define COUNTER(name) __device__ int name;", "device variable"),
            ("__constant__ float mask[9];", "with no value"),
            ("#include \"/home/helpers.cuh\"", "cannot be examined"),
            ("#define UPDATE(verb) atomic##verb", "pastes together"),
            ("__iAtomicAdd(p, 1);", "uses __iAtomicAdd"),
            ("#include <cuda/atomic>", "includes a header"),
            ("#include <symheap.cuh>", "includes a header"),
            ("__nv_atomic_fetch_add(p, 1);", "uses __nv_atomic_fetch_add"),
            (r#"asm volatile("red.global.add.u32 [%0], 1;" :: "l"(p));"#, "has PTX"),
            (r#"asm("mov.u32 %0, %%ctaid.x;" : "=r"(x));"#, "has PTX"),
            ("__global__ void __cluster_dims__(2) k() {}", "uses clusters"),
        ] {
            let error = prepare("k.cu", &format!("\n{source}"), GPU).unwrap_err().to_string();
            assert!(error.starts_with("k.cu:2: ") && error.contains(reason), "{source}: {error}");
        }
    }

    #[test]
    fn no_directive_hides_a_variable() {
        for source in [
            "#define N 256\n__device__ unsigned count = 0;",
            "#define FIXED const\n__device__ unsigned count;",
            "#define GLOBAL __device__\nGLOBAL unsigned count;",
            "#define COUNTER(name) \\\n__device__ unsigned name;",
        ] {
            let error = prepare("k.cu", source, GPU).unwrap_err().to_string();
            assert!(error.starts_with("k.cu:2: ") && error.contains("device variable"), "{error}");
        }
    }

    #[test]
    fn their_harmless_likenesses_are_not() {
        let source = r#"
            #include <cooperative_groups.h> // not symheap.cuh, and no grid.sync()
            #define BOTH __host__ __device__
            struct S { int a; __device__ int& operator[](int); __device__ S() {} };
            __device__ const float table[] = {1}; __device__ __constant__ int factor = 2;
            __device__ void warp_sum(volatile float* s, int i) { s[i] += s[i + 1]; while (i--); }
            #define SHARED __shared__
            static BOTH int twice(int x) { return 2 * x; } __constant__ int steps[2]{1, 2};
            __global__ void k() {
                static SHARED float sums[32]; static constexpr int n = 1; static const int m[] = {2};
                auto g = [] __host__ __device__ { return 1; };
                auto grid = cg::this_grid(); auto block = cg::this_thread_block();
                block.sync(); cg::sync(block); __syncthreads(); printf("red.blue %d", grid.size());
                asm("atom.shared.add.u32 %0, [%1], 1;"); auto f = [] __device__ { return 1; };
            }"#;
        assert!(prepare("k.cu", source, CPU).unwrap().ends_with(source));
    }

    proptest! {
        #[test]
        fn any_text_is_refused_or_keeps_its_lines(
            source in r#"(__device__ |__constant__ |#define |__align__|while|volatile |sync|this_grid|grid_group |atomicAdd|#include|a |::|[.*&(){};,="é\n]){0,24}"#,
        ) {
            if let Ok(unit) = prepare("k.cu", &source, CPU) {
                let (_, text) = unit.split_once("\"k.cu\"\n").unwrap();
                prop_assert_eq!(text.replace("symheap_grid_", "").replace('+', ""), source);
            }
        }
    }
}
