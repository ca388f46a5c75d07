//! Passing over text without making tokens of it.

use std::ops::Range;

use smallvec::SmallVec;

use super::{Lexer, SUFFIX, Token, TokenKind};
use crate::MAX_NESTING;
use crate::error::{Error, ErrorKind};

/// What a search through a whole file stops at.
pub(crate) enum Landmark<'a> {
    /// A name that starts with `#` or `!`.
    Name(Token<'a>),
    /// The comment at which `mlir-opt --split-input-file` starts a new file.
    Split,
}

/// The offsets of the brackets that are open, innermost last.
#[derive(Default)]
struct OpenBrackets(SmallVec<[usize; 16]>);

impl<'a> Lexer<'a> {
    /// Skips from the `(`, `[`, `{` or `<` that is next to its partner, and gives the span.
    ///
    /// Strings and comments hide the brackets in them. Angle brackets are counted only in a group
    /// that begins with one and outside its other brackets, since `<` and `>` also compare.
    pub fn skip_balanced(&mut self) -> Result<Range<usize>, Error> {
        if !matches!(self.next_byte(), Some(b'(' | b'[' | b'{' | b'<')) {
            return Err(self.expected("an opening bracket"));
        }
        self.skip_group(false)
    }

    /// Skips the `<...>` at the position as MLIR finds the end of a dialect's attribute or type:
    /// every bracket counts, even in a comment.
    pub fn skip_dialect_body(&mut self) -> Result<Range<usize>, Error> {
        if self.byte(0) != Some(b'<') {
            return Err(self.expected("`<` right after the name"));
        }
        self.skip_group(true)
    }

    /// Moves past the next landmark that is outside strings and comments.
    pub(crate) fn next_landmark(&mut self) -> Option<Result<Landmark<'a>, Error>> {
        loop {
            let is_stop = |byte: &u8| matches!(byte, b'!'..=b'#' | b'/');
            let rest = self.rest();
            self.offset += rest.iter().position(is_stop).unwrap_or(rest.len());
            let start = self.offset;
            match self.byte(0)? {
                b'"' => {
                    if let Err(error) = self.string() {
                        return Some(Err(error));
                    }
                }
                b'/' if self.skip_comment() => {
                    if self.text[start..self.offset].contains("// -----") {
                        return Some(Ok(Landmark::Split));
                    }
                }
                sigil @ (b'#' | b'!') if self.is_at(1, SUFFIX) => {
                    let kind =
                        if sigil == b'#' { TokenKind::HashName } else { TokenKind::BangName };
                    return Some(self.suffix_name().map(|()| {
                        Landmark::Name(Token { kind, text: &self.text[start..self.offset], start })
                    }));
                }
                _ => self.offset += 1,
            }
        }
    }

    fn skip_group(&mut self, is_dialect_body: bool) -> Result<Range<usize>, Error> {
        let (start, bytes) = (self.offset, self.text.as_bytes());
        let mut open = OpenBrackets::default();
        while let Some(byte) = self.byte(0) {
            let counts_angles =
                || is_dialect_body || open.0.last().is_none_or(|&at| bytes[at] == b'<');
            match byte {
                b'"' => {
                    self.string()?;
                    continue;
                }
                b'/' if !is_dialect_body && self.skip_comment() => continue,
                b'-' if self.byte(1) == Some(b'>') => self.offset += 1,
                0 if is_dialect_body => return Err(self.unexpected_character()),
                b'<' | b'>' if !counts_angles() => {}
                b'(' | b'[' | b'{' | b'<' => open.push(self.offset)?,
                b')' | b']' | b'}' | b'>' => open.pop(bytes, self.offset)?,
                _ => {}
            }
            self.offset += 1;
            if open.0.is_empty() {
                return Ok(start..self.offset);
            }
        }
        let at = open.0.last().copied().unwrap_or(start);
        let message = format!("this `{}` is never closed", char::from(bytes[at]));
        Err(Error::new(ErrorKind::Syntax, at..at + 1, message))
    }
}

impl OpenBrackets {
    fn push(&mut self, at: usize) -> Result<(), Error> {
        if self.0.len() == MAX_NESTING {
            let message = format!("brackets are nested more than {MAX_NESTING} deep");
            return Err(Error::new(ErrorKind::Limit, at..at + 1, message));
        }
        self.0.push(at);
        Ok(())
    }

    fn pop(&mut self, bytes: &[u8], at: usize) -> Result<(), Error> {
        let opened = self.0.pop().unwrap_or(at);
        match [bytes[opened], bytes[at]].map(char::from) {
            ['(', ')'] | ['[', ']'] | ['{', '}'] | ['<', '>'] => Ok(()),
            [opener, closer] => {
                let message = format!("this `{opener}` is closed by a `{closer}`");
                Err(Error::new(ErrorKind::Syntax, opened..opened + 1, message))
            }
        }
    }
}
