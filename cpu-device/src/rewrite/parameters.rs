//! The parameters of a function or template, and where their names are or would be.

use std::ops::Range;

use super::tokens::{Edit, Tokens, is_identifier};

const QUALIFIERS: &str =
    "const volatile __restrict__ __restrict register struct union enum template noexcept";
const TYPES: &str = "void bool char char8_t char16_t char32_t wchar_t short int long signed \
                     unsigned float double auto __int128";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

pub(super) struct Parameter {
    /// Its words, without a default.
    pub declaration: Range<usize>,
    /// The word that is its name, or else the word that a name would follow.
    name: Result<usize, usize>,
    pack: bool,
}

impl Parameter {
    pub fn name<'a>(&self, tokens: &Tokens<'a>) -> Option<&'a str> {
        self.name.ok().map(|at| tokens.words[at])
    }

    pub fn rename(&self, tokens: &Tokens<'_>, name: &str) -> Edit {
        match self.name {
            Ok(at) => tokens.replace(at, name),
            Err(at) => tokens.insert_after(at, format!(" {name} ")),
        }
    }

    /// How to pass it on, if it is called `name`.
    pub fn argument(&self, name: &str) -> String {
        format!("{name}{}", if self.pack { "..." } else { "" })
    }
}

/// Those between the brackets at `open` and `close`.
pub(super) fn list(tokens: &Tokens<'_>, open: usize, close: usize) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    let mut at = open + 1;
    while at < close && tokens.words[at..close] != ["void"] {
        let (start, mut default) = (at, None);
        while at < close && tokens.words[at] != "," {
            if tokens.words[at] == "=" {
                default.get_or_insert(at);
            }
            at = skip_within(tokens, at, open).min(close);
        }
        parameters.push(parameter(tokens, start..default.unwrap_or(at), open));
        at += 1;
    }
    parameters
}

fn skip_within(tokens: &Tokens<'_>, at: usize, open: usize) -> usize {
    match tokens.words[at] {
        "<" => tokens.closing_since(at, open).unwrap_or(at) + 1,
        _ => tokens.skip(at),
    }
}

/// The name is the first identifier after a whole type.
fn parameter(tokens: &Tokens<'_>, declaration: Range<usize>, open: usize) -> Parameter {
    let (mut at, mut typed, mut pack) = (declaration.start, false, false);
    let name = loop {
        let (word, next) = (tokens.word(at), tokens.word(at + 1));
        match word {
            _ if at >= declaration.end => break Err(declaration.end - 1),
            "[" if next == "[" => {}
            "[" | ")" => break Err(at - 1),
            // The parentheses of a declarator, as in `float (*rows)[4]`.
            "(" if matches!(next, "*" | "&") => at += 1,
            "(" => break Err(at - 1),
            "..." => pack = true,
            "__attribute__" | "alignas" => at += 1,
            "decltype" | "__typeof__" | "__typeof" => (at, typed) = (at + 1, true),
            // In `typename T::U` and `class Known`, the type is still to come.
            "typename" | "class" => typed = tokens.words[open] == "<",
            _ if !is_identifier(word) || among(QUALIFIERS, word) => {}
            _ if !typed || among(TYPES, word) => typed = true,
            _ if tokens.before(at) == "::" || matches!(next, "::" | "<") => {}
            _ => break Ok(at),
        }
        at = if at < declaration.end { skip_within(tokens, at, open) } else { at };
    };
    Parameter { declaration, name, pack }
}
