//! A kernel that is one grid-stride loop is made to do the turns of many threads side by side:
//!
//! ```text
//! for (int i = first; i < n; i += step) BODY
//! for (int at = first; at < n; at += step) for (auto i = at, end = reach(at, n); i < end; ++i) BODY
//! ```
//!
//! That is the same work only if no turn leaves anything to the next, and none knows its thread.

use std::collections::HashSet;
use std::ops::Range;

use super::functions::{self, Function, Kind, is_arithmetic, is_wide_integer};
use super::parameters;
use super::tokens::{Edit, Tokens, is_identifier, is_number};

/// The kernel is solitary, and `sums` are where it computes its thread's index.
pub(super) fn edits(
    tokens: &Tokens<'_>,
    functions: &[Function<'_>],
    kernel: &Function<'_>,
    sums: &[Range<usize>],
) -> Option<Vec<Edit>> {
    let (body, [sum]) = (kernel.body.clone()?, sums) else { return None };
    let start = body.clone().find(|&at| tokens.words[at] == "for")?;
    let close = tokens.closing(start + 1)?;
    let [first, condition, step] = tokens.clauses(start + 1, close)?;
    let equals =
        first.clone().find(|&at| tokens.words[at] == "=").filter(|&at| at > first.start + 1)?;
    let (index, turn) = (tokens.before(equals), close + 1..body.end);
    let ([compared, "<", bound @ ..], [stepped, "+", "=", stride @ ..]) =
        (&tokens.words[condition.clone()], &tokens.words[step.clone()])
    else {
        return None;
    };

    let mut outer = declared(tokens, body.start..start)?;
    let mentions = |name| body.clone().filter(|&at| tokens.words[at] == name).count();
    let begins_at_sum = match tokens.words[equals + 1..first.end] {
        [name] => {
            tokens.words[..sum.start].ends_with(&[name, "="])
                && is_wide(&tokens.words[body.start..sum.start - 2])
                && matches!(tokens.word(sum.end), ";" | ",")
                && mentions(name) == 2
        }
        _ => *sum == (equals + 1..first.end),
    };
    let is_fixed = |words: &[&str]| {
        let is_call = |it: &[&str]| it[1] == "(" && is_identifier(it[0]) && !is_arithmetic(it[0]);
        let is_plain = |it: &&str| is_identifier(it) || is_number(it) || "+-*/().".contains(it);
        let is_load = |it: &[&str]| it[1] == "*" && "+-*/(".contains(it[0]);
        let changes = |it: &[&str]| matches!(it, ["+", "+"] | ["-", "-"]);
        words.first().is_some_and(|it| *it != "*")
            && words.iter().all(is_plain)
            && !words.contains(&index)
            && !words.windows(2).any(|it| is_call(it) || is_load(it) || changes(it))
    };
    let given = parameters::list(tokens, kernel.parameters.start - 1, kernel.parameters.end);
    let pointers = given.iter().filter(|it| tokens.words[it.declaration.clone()].contains(&"*"));
    let pointers: HashSet<_> = pointers.filter_map(|it| it.name(tokens)).collect();
    outer.extend(given.iter().filter_map(|it| it.name(tokens)).chain([index]));
    let writers = writers(tokens, functions);
    let is_right = begins_at_sum
        && is_wide(&tokens.words[first.start..equals - 1])
        && [*compared, *stepped] == [index; 2]
        && is_fixed(bound)
        && is_fixed(stride)
        && tokens.end_of_statement(turn.start) == turn.end
        && !tokens.words[body.clone()].iter().any(|word| writers.contains(word))
        && !(body.start..start).any(|at| is_call(tokens, at, functions))
        && turn.clone().all(|at| leaves_nothing(tokens, at, &outer, &pointers));

    let bound = tokens.spell(condition.start + 2..condition.end);
    let inner = format!(
        " for (auto {index} = symheap_at, symheap_end = ::symheap_cpu::reach(symheap_at, {bound}); \
         {index} < symheap_end; ++{index})"
    );
    let renamed =
        [equals - 1, condition.start, step.start].map(|at| tokens.replace(at, "symheap_at"));
    is_right.then(|| renamed.into_iter().chain([tokens.insert_after(close, inner)]).collect())
}

/// Whether the last statement that begins among the words declares wide integers.
fn is_wide(words: &[&str]) -> bool {
    let statement = words.rsplit(|it| *it == ";").next().unwrap_or_default();
    let mut kind = statement.iter().filter(|it| !matches!(**it, "const" | "std" | "::")).peekable();
    kind.peek().is_some_and(|it| is_wide_integer(it) || **it == "auto")
        && !kind.any(|it| matches!(*it, "char" | "short"))
}

/// The names that the statements declare, if they do nothing but give numbers their first values.
fn declared<'a>(tokens: &Tokens<'a>, statements: Range<usize>) -> Option<HashSet<&'a str>> {
    let mut names = HashSet::new();
    for at in statements {
        let (word, before) = (tokens.words[at], tokens.before(at));
        let is_type =
            |it| is_arithmetic(it) || matches!(it, "auto" | "const" | "constexpr" | "std");
        if matches!(before, ";" | "{") && !is_type(word)
            || matches!(word, "{" | "[" | "&" | "static")
        {
            return None;
        } else if word == "=" && (is_type(tokens.before(at - 1)) || tokens.before(at - 1) == ",") {
            names.insert(before);
        } else if target(tokens, at).is_some() || word == ";" && is_type(tokens.before(at - 1)) {
            return None;
        }
    }
    Some(names)
}

fn is_call(tokens: &Tokens<'_>, at: usize, functions: &[Function<'_>]) -> bool {
    functions.iter().any(|it| it.kind != Kind::Macro && it.name == tokens.words[at])
}

/// The functions and macros that might change a variable of their caller's.
fn writers<'a>(tokens: &Tokens<'a>, functions: &[Function<'a>]) -> HashSet<&'a str> {
    let writes = |it: &&Function<'_>| match it.kind {
        Kind::Macro => {
            it.words.clone().any(|at| escapes(tokens, at) || target(tokens, at).is_some())
        }
        _ => it.kind == Kind::Named && tokens.words[it.parameters.clone()].contains(&"&"),
    };
    let mut names = functions.iter().filter(writes).map(|it| it.name).collect();
    functions::spread(tokens, functions, &mut names);
    names
}

/// Whether the word leaves a loop, or may make a reference or an address.
fn escapes(tokens: &Tokens<'_>, at: usize) -> bool {
    match tokens.words[at] {
        "&" if tokens.before(at) == "&" || tokens.word(at + 1) == "&" => {
            matches!(tokens.word(at + 2), "=" | "{" | ":")
        }
        "&" => !is_number(tokens.word(at + 1)),
        word => matches!(word, "break" | "return" | "goto" | "decltype" | "static"),
    }
}

/// If the word at `at` assigns, increments or decrements: where what it changes begins.
fn target(tokens: &Tokens<'_>, at: usize) -> Option<usize> {
    let (word, before) = (tokens.words[at], tokens.before(at));
    let mut start = match word {
        "=" if "+-*/%&|^".contains(before) || before == "<<" => at - 1,
        "=" => at,
        ">=" if before == ">" => at - 1,
        "+" | "-" if tokens.word(at + 1) != word => return None,
        "+" | "-" if is_identifier(tokens.word(at + 2)) || "(*".contains(tokens.word(at + 2)) => {
            return Some(at + 2);
        }
        "+" | "-" => at,
        _ => return None,
    };
    loop {
        start -= 1;
        if tokens.words[start] == "]" {
            start = tokens.opening(start).unwrap_or(start);
        } else if matches!(tokens.before(start), "." | "->") {
            start -= 1;
        } else {
            return Some(start);
        }
    }
}

/// Whether the word, in a turn, changes none of the `outer` variables and lets the loop go on.
fn leaves_nothing(
    tokens: &Tokens<'_>,
    at: usize,
    outer: &HashSet<&str>,
    pointers: &HashSet<&str>,
) -> bool {
    let is_memory_or_own = |start: usize| match tokens.word(start) {
        name if pointers.contains(name) => matches!(tokens.word(start + 1), "[" | "->"),
        name => is_identifier(name) && !outer.contains(name),
    };
    // A member that is an array would give a pointer into the variable.
    let has_members = outer.contains(tokens.words[at]) && tokens.word(at + 1) == ".";
    !escapes(tokens, at) && !has_members && target(tokens, at).is_none_or(is_memory_or_own)
}
