//! Loops that may wait for another thread of their block, which shares their OS thread.
//!
//! Any that may read a `volatile` word is made to let the others run. One that reads only shared
//! memory, and does nothing else, also tells the executor, which can then prove a deadlock.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::functions::{self, Function, Kind, is_arithmetic};
use super::tokens::{Edit, Tokens, is_identifier, is_number};

const TURN: &str = "::symheap_cpu::in_loop()";

pub(super) fn edits<'a>(tokens: &Tokens<'a>, functions: &[Function<'a>]) -> Vec<Edit> {
    let fresh = fresh_reads(tokens, functions);
    // By loop, since a lambda's are also those of the function around it.
    let mut edits = BTreeMap::new();
    for function in functions {
        let may_spin = function.words.clone().any(|at| reads_afresh(tokens, at, &fresh));
        for at in function.body.clone().unwrap_or_default() {
            let is_loop = matches!(tokens.words[at], "while" | "for") && tokens.word(at + 1) == "(";
            let Some(close) = is_loop.then(|| tokens.closing(at + 1)).flatten() else { continue };
            let (open, is_while) = (at + 1, tokens.words[at] == "while");
            if is_while && only_watches_its_block(tokens, function, open, close) {
                let call = "::symheap_cpu::awaits_block(static_cast<bool>(".to_owned();
                let end = tokens.insert_after(close - 1, "))".to_owned());
                edits.insert(at, vec![tokens.insert_after(open, call), end]);
            } else if may_spin {
                let turn = if is_while { turn_in_while } else { turn_in_for };
                edits.entry(at).or_insert(Vec::from_iter(turn(tokens, open, close)));
            }
        }
    }
    edits.into_values().flatten().collect()
}

fn reads_afresh(tokens: &Tokens<'_>, at: usize, fresh: &HashSet<&str>) -> bool {
    fresh.contains(tokens.words[at]) || is_volatile(tokens, at)
}

fn is_volatile(tokens: &Tokens<'_>, at: usize) -> bool {
    tokens.words[at] == "volatile" && !tokens.before(at).contains("asm")
}

/// The names of `volatile` variables, members and types, and of the functions that use any.
fn fresh_reads<'a>(tokens: &Tokens<'a>, functions: &[Function<'a>]) -> HashSet<&'a str> {
    let mut names = HashSet::from(["__ldcv", "__ldcg", "__atomic_load_n"]);
    for at in (0..tokens.words.len()).filter(|&at| is_volatile(tokens, at)) {
        if let Some(function) = functions.iter().rfind(|it| it.words.contains(&at)) {
            names.extend((function.kind != Kind::Kernel).then_some(function.name));
            continue;
        }
        if tokens.before(at) == "=" && tokens.word(at.wrapping_sub(3)) == "using" {
            names.insert(tokens.words[at - 2]);
        }
        let rest = (at..tokens.words.len())
            .take_while(|&at| !matches!(tokens.words[at], ";" | "(" | ")" | "{" | ">" | "="));
        let declared =
            rest.filter(|&at| matches!(tokens.word(at + 1), ";" | "," | "[" | "=" | "{"));
        // The standard library's own names begin with an underscore.
        let is_name = |it: &&str| is_identifier(it) && !is_arithmetic(it) && !it.starts_with('_');
        names
            .extend(declared.skip_while(|&it| it == at).map(|at| tokens.words[at]).filter(is_name));
    }
    functions::spread(tokens, functions, &mut names);
    names
}

fn turn_in_while(tokens: &Tokens<'_>, open: usize, close: usize) -> Option<Edit> {
    let condition = &tokens.words[open + 1..close];
    let declared = condition.iter().take_while(|it| !matches!(**it, "(" | "[" | "=" | "," | "."));
    let declares = declared.clone().filter(|it| is_identifier(it)).count() > 1
        && condition.get(declared.count()) == Some(&"=");
    let is_no_loop = matches!(condition, [] | ["0" | "false"]);
    (!declares && !is_no_loop).then(|| tokens.insert_after(open, format!("{TURN}, ")))
}

/// A loop that just counts is left alone, so that it can still become vector code.
fn turn_in_for(tokens: &Tokens<'_>, open: usize, close: usize) -> Option<Edit> {
    let [_, condition, step] = tokens.clauses(open, close)?;
    let counter = match tokens.words[step.clone()] {
        ["+", "+", name] | ["-", "-", name] | [name, "+", "+"] | [name, "-", "-"] => name,
        [name, "+" | "-" | "*" | "/" | "<<", "=", ..] | [name, ">", ">=", ..] => name,
        _ => "",
    };
    let counts = matches!(tokens.words[condition.clone()], [name, "<" | ">" | "<=" | ">=", ..] if name == counter)
        && !tokens.words[condition].iter().any(|it| matches!(*it, "&" | "|"));
    let body = &tokens.words[close + 1..tokens.end_of_statement(close + 1)];
    let leaves = body.iter().any(|it| matches!(*it, "break" | "return" | "goto"));
    let comma = if step.is_empty() { "" } else { "," };
    (!counts || leaves).then(|| tokens.insert_after(step.start - 1, format!(" {TURN}{comma}")))
}

/// Whether nothing but a write to shared memory can end the `while` loop.
fn only_watches_its_block(
    tokens: &Tokens<'_>,
    function: &Function<'_>,
    open: usize,
    close: usize,
) -> bool {
    let earlier = function.words.start..open;
    let is_idle = match tokens.words[close + 1..tokens.end_of_statement(close + 1)] {
        // It might be the end of a `do` loop.
        [";"] => !tokens.words[earlier.clone()].contains(&"do"),
        ["{", ref body @ .., "}"] | ref body => body.split(|it| *it == ";").all(|it| match it {
            [] | ["__threadfence" | "__threadfence_block", "(", ")"] => true,
            ["__nanosleep", "(", time, ")"] => is_number(time),
            _ => false,
        }),
    };
    let mut watches = false;
    let is_still = |at: usize| match tokens.words[at] {
        "=" | "->" | "::" | "{" => false,
        // `>>=` is read as `>` and `>=`.
        ">=" => tokens.before(at) != ">",
        mark @ ("+" | "-") => tokens.word(at + 1) != mark,
        // Not to follow a pointer.
        "*" => is_identifier(tokens.before(at)) || is_number(tokens.before(at)),
        "threadIdx" | "blockIdx" | "blockDim" | "warpSize" | "true" | "false" => true,
        _ if tokens.before(at) == "." => true,
        "atomicCAS" | "atomicExch" | "atomicAdd" | "atomicOr" => settles(tokens, at),
        word if is_identifier(word) => match declaration(tokens, earlier.clone(), word) {
            Some(declaration) => {
                let shared = declaration.contains(&"__shared__");
                watches |= shared;
                shared || !declaration.iter().any(|it| matches!(*it, "static" | "extern"))
            }
            None => false,
        },
        _ => true,
    };
    is_idle && (open + 1..close).all(is_still) && watches
}

/// Whether the atomic at `at`, if repeated, soon changes nothing more.
fn settles(tokens: &Tokens<'_>, at: usize) -> bool {
    let Some(close) = tokens.closing(at + 1).filter(|_| tokens.word(at + 1) == "(") else {
        return false;
    };
    let mut operands = tokens.words[at + 2..close].split(|it| *it == ",").skip(1);
    let adds = tokens.words[at] == "atomicAdd";
    operands.all(|it| matches!(it, [value] if is_number(value) && (!adds || *value == "0")))
}

/// The words before `name` where it is declared `within`, if it is a number or an array of them.
fn declaration<'t>(
    tokens: &'t Tokens<'_>,
    within: Range<usize>,
    name: &str,
) -> Option<&'t [&'t str]> {
    let mut mentions = within.clone().filter(|&at| tokens.words[at] == name);
    let first = mentions.next()?;
    // It may be declared again, as something else, in an inner scope.
    let may_declare = |before: &str| is_identifier(before) || matches!(before, "*" | ">");
    let binds = |at: usize| tokens.before(at) == "&" && tokens.word(at + 1) == "=";
    if mentions.any(|at| may_declare(tokens.before(at)) || binds(at)) {
        return None;
    }
    let before = &tokens.words[within.start..first];
    let start = before.iter().rposition(|it| matches!(*it, ";" | "{" | "}" | "(" | ","))?;
    let words = &before[start + 1..];
    let is_qualifier = |it| matches!(it, "__shared__" | "volatile" | "const" | "static" | "extern");
    // A parameter that looks like an array is a pointer.
    let is_pointer = tokens.word(first + 1) == "[" && !words.contains(&"__shared__");
    let is_number = words.iter().all(|it| is_arithmetic(it) || is_qualifier(*it));
    (!words.is_empty() && is_number && !is_pointer).then_some(words)
}

#[cfg(test)]
mod tests {
    use super::super::kernels;

    fn rewritten(before: &str, body: &str) -> String {
        kernels(&format!("{before}\n__global__ void k(int* p, int n, int q[]) {{ {body} }}"), &[]).0
    }

    #[test]
    fn a_loop_that_may_read_a_volatile_word_takes_turns() {
        let peek = "__device__ int peek(int* p) { return *(volatile int*)p; }
            __device__ int look(int* p) { return peek(p); }";
        for (before, body, turns) in [
            ("", "while (!*(volatile int*)p);", true),
            (peek, "do {} while (!look(p));", true),
            ("struct S { volatile int a, b[2]; };", "for (;;) if (s->b[0]) break;", true),
            ("using V = volatile int;", "for (int i = 0; i < n; ++i) if (*(V*)p) return;", true),
            ("#define PEEK(p) \\\n *(volatile int*)p", "while (PEEK(p)) {}", true),
            (peek, "while (n--) asm volatile(\"\");", false),
            (peek, "for (int i = 0; i < n; i += 2) p[i] = look(p);", false),
            (peek, "while (int* it = p + look(p)) {} for (int a : b) {}", false),
        ] {
            assert_eq!(rewritten(before, body).contains("in_loop"), turns, "{body}");
        }
    }

    #[test]
    fn only_a_spin_that_nothing_outside_can_end_is_said_to_await_its_block() {
        for (spin, is_closed) in [
            ("while (!s);", true),
            ("while (a[threadIdx.x / 32] != n + 1) { __nanosleep(10); }", true),
            ("while (atomicCAS(&a[0], 0, 1) != 0) __threadfence();", true),
            ("while (atomicAdd(a, 1) < 100);", false),
            ("while (!s && n--);", false),
            ("while (!s && (n >>= 1));", false),
            ("while (!s && !*p);", false),
            ("while (!s && !q[0]);", false),
            ("while (!s && !global);", false),
            ("while (!s && clock64() < n);", false),
            ("while (!s) s = *p;", false),
            ("do s = *p; while (!s);", false),
            ("{ volatile int& s = *p; while (!s); }", false),
            ("while (n);", false),
        ] {
            let body = format!("__shared__ volatile int s; __shared__ int a[4]; {spin}");
            assert_eq!(rewritten("", &body).contains("awaits_block"), is_closed, "{spin}");
        }
    }
}
