//! `k<<<shape>>>(arguments)` becomes `(Configuration(shape), k(arguments))`, so the compiler still
//! chooses among overloads, deduces, converts and fills in defaults.

use super::tokens::{Edit, Tokens, is_identifier};

/// The edits for the launch whose `<<` and `<` begin at `open`.
pub(super) fn edits(tokens: &Tokens<'_>, open: usize) -> Result<Vec<Edit>, String> {
    let callee = callee(tokens, open).ok_or("no kernel is named before this <<<")?;
    let mut close = open + 2;
    while !tokens.words[close.min(tokens.words.len())..].starts_with(&[">", ">", ">", "("]) {
        close = match tokens.word(close) {
            "" | ";" | ")" | "}" => {
                return Err("this <<< has no >>> with arguments after it".into());
            }
            "<" => close + 1,
            _ => tokens.skip(close),
        };
    }
    let end = tokens.closing(close + 3).ok_or("this launch's arguments have no end")?;
    let blanked = (callee..=open).chain([close, close + 1]);
    let mut edits: Vec<_> = blanked.map(|at| tokens.replace(at, "")).collect();
    edits.extend([
        tokens.replace(open + 1, "(::symheap_cpu::Configuration("),
        tokens.replace(close + 2, &format!("), {}", tokens.spell(callee..open))),
        tokens.insert_after(end, ")".into()),
    ]);
    Ok(edits)
}

/// Where the postfix expression that ends before `end` begins.
fn callee(tokens: &Tokens<'_>, end: usize) -> Option<usize> {
    let is_name = |word| {
        is_identifier(word)
            && !matches!(word, "if" | "else" | "for" | "while" | "do" | "return" | "constexpr")
    };
    let mut start = end;
    loop {
        start = start.checked_sub(1)?;
        match tokens.words[start] {
            ">" | "]" => start = tokens.opening(start)?,
            ")" => {
                start = tokens.opening(start)?;
                let before = tokens.before(start);
                if !is_name(before) && !matches!(before, ">" | "]") {
                    return Some(start);
                }
            }
            word if is_name(word) => {
                start -= usize::from(tokens.before(start) == "template");
                match tokens.before(start) {
                    "." | "->" => start -= 1,
                    "::" => {
                        start -= 1;
                        if !is_name(tokens.before(start)) && tokens.before(start) != ">" {
                            return Some(start);
                        }
                    }
                    _ => return Some(start),
                }
            }
            _ => return None,
        }
    }
}
