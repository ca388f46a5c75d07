//! The tokens of C, as far as attributes need them.

use alloc::format;
use core::ops::Range;

use super::{NotationError, NotationErrorKind};

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// Where the last token that was taken ends.
    position: usize,
    /// The next token, which is empty at the end.
    next: Range<usize>,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, position: 0, next: token_after(text, 0) }
    }

    pub(super) fn peek(&self) -> &'a str {
        &self.text[self.span()]
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.next.clone()
    }

    pub(super) fn position(&self) -> usize {
        self.position
    }

    pub(super) fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.position = self.next.end;
        self.next = token_after(self.text, self.position);
        token
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), NotationError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub(super) fn expected(&self, what: &str) -> NotationError {
        NotationError::new(NotationErrorKind::Syntax, self.span(), format!("expected {what}"))
    }
}

fn token_after(text: &str, position: usize) -> Range<usize> {
    let mut rest = text[position..].trim_start();
    loop {
        let after_comment = match rest.split_at_checked(2) {
            Some(("/*", comment)) => comment.split_once("*/").map(|(_, after)| after),
            Some(("//", comment)) => Some(comment.trim_start_matches(|c| c != '\n')),
            _ => None,
        };
        let Some(after) = after_comment else { break };
        rest = after.trim_start();
    }
    let start = text.len() - rest.len();
    start..start + token_len(rest)
}

fn token_len(rest: &str) -> usize {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    match rest.chars().next() {
        None => 0,
        Some(quote @ ('"' | '\'')) => {
            let mut is_escaped = false;
            let end = rest[1..].find(|c| {
                let closes = c == quote && !is_escaped;
                is_escaped = c == '\\' && !is_escaped;
                closes
            });
            end.map_or(rest.len(), |end| end + 2)
        }
        Some(first) if is_word(first) => {
            let mut after_exponent = false;
            // An apostrophe separates digits. A sign after `e` is part of a number, even in hex.
            let end = rest.find(|c| {
                let continues = is_word(c) || c == '\'' || after_exponent && "+-".contains(c);
                after_exponent = first.is_ascii_digit() && "eEpP".contains(c);
                !continues
            });
            end.unwrap_or(rest.len())
        }
        // A comment that is never closed takes the rest.
        Some(_) if rest.starts_with("/*") => rest.len(),
        Some(_) if matches!(rest.get(..2), Some("--" | "++" | "<<" | ">>" | "&&" | "||")) => 2,
        Some(other) => other.len_utf8(),
    }
}
