//! Inline PTX becomes a call that is an error if it is compiled. The host's assembler would name
//! neither the cause nor the place, and an unused function in a header should do no harm.

use super::tokens::{Edit, Tokens};

/// What no host's assembly language has after a dot, or as an instruction.
const SUFFIXES: &str = "b8 b16 b32 b64 b128 u16 u32 u64 s16 s32 s64 f16 f16x2 bf16 f32 f64 pred \
                        sync aligned arrive async cta gl gpu sys reg proxy wait launch_dependents";
const INSTRUCTIONS: [&str; 3] = ["trap;", "exit;", "brkpt;"];

/// The edits for the `asm` at `start`.
pub(super) fn edits(tokens: &Tokens<'_>, start: usize) -> Vec<Edit> {
    let is_statement = matches!(tokens.before(start), ";" | "{" | "}" | ":" | "else" | "do")
        || tokens.before(start) == ")" && follows_condition(tokens, start - 1);
    let open = (start + 1..start + 4).find(|&at| tokens.word(at) == "(");
    let Some((open, close)) = open.and_then(|open| Some((open, tokens.closing(open)?))) else {
        return Vec::new();
    };
    let code = tokens.words[open + 1..close].iter().take_while(|word| !word.starts_with(':'));
    let code: String = code.map(|word| word.trim_matches('"')).collect();
    let mut suffixes = code.split('.').skip(1).filter_map(|rest| {
        rest.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next()
    });
    let is_ptx = suffixes.any(|suffix| SUFFIXES.split(' ').any(|known| known == suffix))
        || INSTRUCTIONS.contains(&code.trim());
    if !(is_statement && is_ptx) {
        return Vec::new();
    }
    let blanked = (start + 1..=close).map(|at| tokens.replace(at, ""));
    blanked.chain([tokens.replace(start, "::symheap_cpu::inline_ptx()")]).collect()
}

/// After a function's parameters, `asm` gives its name for the linker.
fn follows_condition(tokens: &Tokens<'_>, close: usize) -> bool {
    let keyword = tokens.opening(close).map(|open| tokens.before(open));
    matches!(keyword, Some("if" | "constexpr" | "for" | "while"))
}
