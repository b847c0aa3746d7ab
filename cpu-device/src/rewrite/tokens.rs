//! C++ as words, literals and marks, without comments and spaces.

use std::ops::Range;

/// Bytes of the text, and what replaces them.
pub(super) type Edit = (Range<usize>, String);

/// Marks whose parts would be misread. `>>` is not one, since it may close two lists.
const LONG_MARKS: [&[u8]; 8] = [b"...", b"::", b"->", b"<<", b"<=", b">=", b"==", b"!="];

pub(super) struct Tokens<'a> {
    text: &'a str,
    pub words: Vec<&'a str>,
    pub spans: Vec<Range<usize>>,
}

pub(super) fn is_identifier(word: &str) -> bool {
    word.bytes().all(in_word) && word.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

impl<'a> Tokens<'a> {
    pub fn of_source(text: &'a str) -> Self {
        Self::new(text, false)
    }

    /// Leaves out line markers and pragmas too.
    pub fn of_preprocessed(text: &'a str) -> Self {
        Self::new(text, true)
    }

    fn new(text: &'a str, preprocessed: bool) -> Self {
        let (mut words, mut spans, mut at) = (Vec::new(), Vec::new(), 0);
        while at < text.len() {
            let rest = &text[at..];
            let through = |end: &str, from| rest[from..].find(end).map(|at| from + at + end.len());
            let (len, kept) = match rest.as_bytes() {
                [b' ' | b'\t'..=b'\r' | b'\\', ..] => (Some(1), false),
                [b'/', b'/', ..] => (through("\n", 2), false),
                [b'/', b'*', ..] => (through("*/", 2), false),
                [b'#', ..] if preprocessed => (through("\n", 1), false),
                [quote @ (b'"' | b'\''), ..] => (quoted(rest, *quote), true),
                [first, ..] if in_word(*first) => (word(rest), true),
                bytes @ [b'.' | b':' | b'-' | b'<' | b'>' | b'=' | b'!', ..] => {
                    let mark = LONG_MARKS.iter().find(|mark| bytes.starts_with(mark));
                    (Some(mark.map_or(1, |mark| mark.len())), true)
                }
                _ => (Some(1), true),
            };
            let end = at + len.unwrap_or(rest.len());
            if kept {
                words.push(&text[at..end]);
                spans.push(at..end);
            }
            at = end;
        }
        Self { text, words, spans }
    }

    /// Empty past the end.
    pub fn word(&self, at: usize) -> &'a str {
        self.words.get(at).copied().unwrap_or("")
    }

    pub fn before(&self, at: usize) -> &'a str {
        self.word(at.wrapping_sub(1))
    }

    /// The word that closes the bracket at `open`, which may begin a list of template arguments.
    pub fn closing(&self, open: usize) -> Option<usize> {
        self.closing_since(open, open)
    }

    /// The same, in a list of parameters that begins at `from`.
    pub fn closing_since(&self, open: usize, from: usize) -> Option<usize> {
        self.partner(open..self.words.len(), 1, |at| self.opens_arguments(at, from))
    }

    /// The word that balances the first of `walk`, which goes forwards if `direction` is 1 and
    /// backwards if it is -1. A `<` counts only if it `opens` a list of template arguments.
    fn partner(
        &self,
        walk: impl Iterator<Item = usize>,
        direction: i32,
        opens: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let mut walk = walk.peekable();
        let first = *walk.peek()?;
        let angled = self.word(first) == if direction > 0 { "<" } else { ">" };
        let (mut brackets, mut angles) = (0, 0);
        for at in walk {
            match self.words[at] {
                "(" | "[" | "{" => brackets += direction,
                ")" | "]" | "}" => brackets -= direction,
                _ if !angled || brackets > 0 => {}
                "<" if opens(at) => angles += direction,
                "<" if at == first => return None,
                ">" => angles -= direction,
                ";" => return None,
                _ => {}
            }
            if brackets < 0 {
                return None;
            } else if brackets == 0 && angles == 0 {
                return Some(at);
            }
        }
        None
    }

    /// Whether the `<` at `at` follows a template's name. A name that has stood alone since `from`,
    /// as a template's parameter does where it is declared, is taken for a number's.
    fn opens_arguments(&self, at: usize, from: usize) -> bool {
        let name = self.before(at);
        let declares = |at: usize| {
            self.words[at] == name && self.word(at + 1) != "<" && self.before(at) != "class"
        };
        is_identifier(name) && !(from..at - 1).any(declares)
    }

    /// The word that opens the bracket, or list of template arguments, that `close` ends.
    pub fn opening(&self, close: usize) -> Option<usize> {
        self.partner((0..=close).rev(), -1, |at| is_identifier(self.before(at)))
    }

    /// The word after the one at `at`, or after the brackets that it opens.
    pub fn skip(&self, at: usize) -> usize {
        let opens = matches!(self.word(at), "(" | "[" | "{" | "<");
        1 + if opens { self.closing(at).unwrap_or(at) } else { at }
    }

    /// Some words, on one line.
    pub fn spell(&self, words: Range<usize>) -> String {
        let mut line = String::new();
        for at in words.clone() {
            if at > words.start && self.spans[at - 1].end < self.spans[at].start {
                line.push(' ');
            }
            line.extend(self.words[at].split('\n'));
        }
        line
    }

    /// Pads with spaces, so that later columns stay where they were if they can.
    pub fn replace(&self, at: usize, with: &str) -> Edit {
        let word = self.words[at];
        let breaks = "\n".repeat(word.matches('\n').count());
        (self.spans[at].clone(), format!("{with:0$}{breaks}", word.len()))
    }

    pub fn insert_after(&self, at: usize, text: String) -> Edit {
        (self.spans[at].end..self.spans[at].end, text)
    }

    /// The file and line of a word, by the line markers.
    pub fn place(&self, at: usize) -> String {
        let lines = self.text[..self.spans[at].start].rsplit('\n').skip(1);
        let marked = lines.enumerate().find_map(|(since, line)| {
            let (number, file) = line.strip_prefix("# ")?.split_once(" \"")?;
            Some(format!("{}:{}", file.rsplit_once('"')?.0, number.parse::<usize>().ok()? + since))
        });
        marked.unwrap_or_else(|| "<input>".to_owned())
    }

    pub fn apply(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut rewritten, mut copied) = (String::new(), 0);
        for (span, replacement) in edits {
            // Spans overlap only where one construct runs into another, which will not compile.
            let Some(between) = self.text.get(copied..span.start) else { continue };
            rewritten.extend([between, &replacement]);
            copied = span.end;
        }
        rewritten + &self.text[copied..]
    }
}

/// The length of the name, number or raw string that `text` begins with.
fn word(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut len = 1;
    while in_word(*bytes.get(len)?) || (bytes[len] == b'\'' && bytes[0].is_ascii_digit()) {
        len += 1;
    }
    if bytes[len] == b'"'
        && matches!(&text[..len], "R" | "LR" | "uR" | "UR" | "u8R")
        && let Some((delimiter, _)) = text[len + 1..].split_once('(')
    {
        let end = format!("){delimiter}\"");
        return text.find(&end).map(|at| at + end.len());
    }
    Some(len)
}

/// The length of the literal that `text` begins with. An unclosed one ends with its line.
fn quoted(text: &str, quote: u8) -> Option<usize> {
    let mut escaped = false;
    let close = text.bytes().skip(1).position(|byte| {
        let closes = !escaped && (byte == quote || byte == b'\n');
        escaped = !escaped && byte == b'\\';
        closes
    });
    close.map(|at| at + 2)
}
