//! The kernels, device functions and macros of a source.

use std::collections::HashSet;
use std::ops::Range;

use super::tokens::{Tokens, is_identifier};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Kernel,
    /// It is called by its name.
    Named,
    /// An operator, constructor, destructor or lambda, which runs without being named.
    Implicit,
    Macro,
}

pub(super) struct Function<'a> {
    pub kind: Kind,
    pub name: &'a str,
    /// From its qualifier, or a macro's name, to its end.
    pub words: Range<usize>,
    /// What is between its parentheses; empty for a macro.
    pub parameters: Range<usize>,
    /// What is between its braces. None if it is only declared.
    pub body: Option<Range<usize>>,
}

pub(super) fn all<'a>(tokens: &Tokens<'a>) -> Vec<Function<'a>> {
    let classes =
        tokens.words.windows(2).filter(|it| matches!(it[0], "struct" | "class" | "union"));
    let classes: HashSet<_> = classes.map(|it| it[1]).collect();
    let found = |at: usize| match tokens.words[at] {
        "define" if tokens.before(at) == "#" && is_identifier(tokens.word(at + 1)) => {
            let (name, words) = (tokens.word(at + 1), at + 1..tokens.end_of_line(at + 1));
            let body = Some(at + 2..words.end);
            Some(Function { kind: Kind::Macro, name, words, parameters: 0..0, body })
        }
        "__global__" | "__device__" => function(tokens, at, &classes),
        _ => None,
    };
    (0..tokens.words.len()).filter_map(found).collect()
}

fn function<'a>(
    tokens: &Tokens<'a>,
    marker: usize,
    classes: &HashSet<&str>,
) -> Option<Function<'a>> {
    let head = tokens.words[marker..].iter().take_while(|it| !matches!(**it, "(" | ";" | "{"));
    let (name, open) = match head.clone().any(|it| *it == "operator")
        || tokens.before(marker) == "]"
    {
        true => ("operator", marker + head.count()),
        false => name_and_parameters(tokens, marker).map(|(at, open)| (tokens.words[at], open))?,
    };
    let kind = match tokens.words[marker] {
        "__global__" => Kind::Kernel,
        _ if name == "operator" || classes.contains(name) => Kind::Implicit,
        _ => Kind::Named,
    };
    let (mut at, mut initialises) = (open, false);
    loop {
        match tokens.word(at) {
            "" | ";" | "=" | "}" => break,
            ":" => initialises = true,
            "{" if !(initialises && is_identifier(tokens.before(at))) => break,
            _ => {}
        }
        at = tokens.skip(at);
    }
    let body = tokens.closing(at).filter(|_| tokens.word(at) == "{").map(|end| at + 1..end);
    let words = marker..body.as_ref().map_or(at, |body| body.end + 1);
    let parameters = if at == open { at..at } else { open + 1..tokens.closing(open)? };
    Some(Function { kind, name, words, parameters, body })
}

/// The unqualified name of the function whose qualifier is at `marker`, and the `(` of its parameters.
pub(super) fn name_and_parameters(tokens: &Tokens<'_>, marker: usize) -> Option<(usize, usize)> {
    let (mut at, mut name) = (marker + 1, None);
    loop {
        match tokens.word(at) {
            "" | ";" | "{" | "}" | "=" => return None,
            "__attribute__" | "decltype" | "alignas" | "__align__" | "__launch_bounds__"
            | "__maxnreg__" => (at, name) = (at + 1, None),
            "(" => return Some((name?, at)),
            "void" => name = None,
            word if is_identifier(word) => name = Some(at),
            _ => {}
        }
        at = tokens.skip(at);
    }
}

/// Adds to `names` those of the functions that mention one of them, however indirectly.
pub(super) fn spread<'a>(tokens: &Tokens<'a>, all: &[Function<'a>], names: &mut HashSet<&'a str>) {
    let mut rest: Vec<_> = all.iter().filter(|function| function.kind != Kind::Kernel).collect();
    let mut known = 0;
    while std::mem::replace(&mut known, names.len()) != known {
        rest.retain(|function| {
            let mentions = tokens.words[function.words.clone()].iter().any(|it| names.contains(it));
            names.extend(mentions.then_some(function.name));
            !mentions
        });
    }
}

/// Whether the word is all or part of the name of a type of number.
pub(super) fn is_arithmetic(word: &str) -> bool {
    is_wide_integer(word) || matches!(word, "bool" | "char" | "short" | "float" | "double")
}

/// The same, for integers of 32 bits or more.
pub(super) fn is_wide_integer(word: &str) -> bool {
    matches!(word, "int" | "long" | "signed" | "unsigned" | "uint" | "size_t" | "ptrdiff_t")
        || matches!(word, "int32_t" | "uint32_t" | "int64_t" | "uint64_t")
}
