//! Splits PTX into tokens.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// An identifier or an opcode.
    Word(&'a str),
    /// A directive or a modifier, without its dot.
    Dotted(&'a str),
    Integer(u64),
    /// The bits of a `0f` literal, which never passes through double precision.
    Single(u32),
    Double(f64),
    String(&'a str),
    Symbol(&'a str),
    End,
}

/// A place in the text, from which parsing can resume.
#[derive(Debug, Clone, Copy)]
pub struct Cursor {
    offset: usize,
    pub line: u32,
}

impl Cursor {
    pub const START: Self = Self { offset: 0, line: 1 };
}

pub struct Lexer<'a> {
    text: &'a str,
    pub cursor: Cursor,
}

fn continues_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$'
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, cursor: Cursor) -> Self {
        Self { text, cursor }
    }

    /// The next token, and where it starts.
    pub fn next(&mut self) -> (Token<'a>, Cursor) {
        self.skip_blanks();
        let (start, rest) = (self.cursor, &self.text[self.cursor.offset..]);
        let word_end = |from: usize| {
            from + rest[from..].bytes().take_while(|&byte| continues_word(byte)).count()
        };
        let (token, len) = match rest.as_bytes() {
            // PTX that was cut out of a binary keeps its terminating NUL.
            [] | [0, ..] => (Token::End, 0),
            [b'.', ..] => {
                let mut end = word_end(1);
                while rest[end..].starts_with("::") {
                    end = word_end(end + 2);
                }
                (Token::Dotted(&rest[1..end]), end)
            }
            [b'0'..=b'9', ..] => number(rest, word_end),
            [first, ..] if continues_word(*first) || *first == b'%' => {
                let end = word_end(1);
                (if &rest[..end] == "%" { Token::Symbol } else { Token::Word }(&rest[..end]), end)
            }
            [b'"', ..] => match rest[1..].split_once('"') {
                Some((string, _)) => (Token::String(string), string.len() + 2),
                None => (Token::Symbol("\""), 1),
            },
            [b'<', b'<', ..] | [b'>', b'>', ..] => (Token::Symbol(&rest[..2]), 2),
            _ => {
                let len = rest.chars().next().map_or(0, char::len_utf8);
                (Token::Symbol(&rest[..len]), len)
            }
        };
        self.cursor.offset += len;
        (token, start)
    }

    fn skip_blanks(&mut self) {
        loop {
            let rest = &self.text[self.cursor.offset..];
            let len = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
                [blank, ..] if blank.is_ascii_whitespace() => 1,
                // Editors on Windows begin a file with a byte order mark.
                [0xef, 0xbb, 0xbf, ..] => 3,
                _ => return,
            };
            self.cursor.line += rest[..len].bytes().filter(|&byte| byte == b'\n').count() as u32;
            self.cursor.offset += len;
        }
    }
}

/// A malformed number comes back as a symbol, which no rule of the grammar accepts.
fn number(text: &str, word_end: impl Fn(usize) -> usize) -> (Token<'_>, usize) {
    let mut end = word_end(0);
    let prefix = text.get(..2).filter(|_| end > 2).unwrap_or_default().to_ascii_lowercase();
    let digits = |from: usize, radix: u32| {
        u64::from_str_radix(text[from..end].trim_end_matches('U'), radix).ok()
    };
    let token = match prefix.as_str() {
        "0x" => digits(2, 16).map(Token::Integer),
        "0b" => digits(2, 2).map(Token::Integer),
        "0f" => digits(2, 16).and_then(|bits| bits.try_into().ok()).map(Token::Single),
        "0d" => digits(2, 16).map(f64::from_bits).map(Token::Double),
        _ if text[end..].starts_with('.') || text[..end].contains(['e', 'E']) => {
            if text[end..].starts_with('.') {
                end = word_end(end + 1);
            }
            if text[..end].ends_with(['e', 'E']) && text[end..].starts_with(['+', '-']) {
                end = word_end(end + 1);
            }
            text[..end].parse().ok().map(Token::Double)
        }
        _ => digits(0, if text.starts_with('0') { 8 } else { 10 }).map(Token::Integer),
    };
    (token.unwrap_or(Token::Symbol(&text[..end])), end)
}
