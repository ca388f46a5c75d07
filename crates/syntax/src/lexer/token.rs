//! One token and its value.

use std::borrow::Cow;
use std::ops::Range;

use spirv_target_attr::internal::Quoted;

use crate::error::{Error, ErrorKind};

/// A token, as it is spelled in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token<'a> {
    /// What sort of token it is.
    pub kind: TokenKind,
    /// The spelling, with any sigil or quotes.
    pub text: &'a str,
    /// The byte offset of the spelling.
    pub start: usize,
}

/// The sorts of token in MLIR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// The end of the text.
    End,
    /// `gpu.func`, `true`, `i32`
    Word,
    /// `@main`, `@"any name"`
    AtName,
    /// `#alias`, `#spirv.vce`
    HashName,
    /// `%value`
    PercentName,
    /// `^block`
    CaretName,
    /// `!alias`, `!llvm.ptr`
    BangName,
    /// `42`, `0x2a`
    Integer,
    /// `1.5e3`
    Float,
    /// `"text"`
    String,
    /// `->`
    Arrow,
    /// `:`
    Colon,
    /// `,`
    Comma,
    /// `...`
    Ellipsis,
    /// `=`
    Equal,
    /// `<`
    Less,
    /// `>`
    Greater,
    /// `{`
    LeftBrace,
    /// `}`
    RightBrace,
    /// `(`
    LeftParen,
    /// `)`
    RightParen,
    /// `[`
    LeftSquare,
    /// `]`
    RightSquare,
    /// `-`
    Minus,
    /// `+`
    Plus,
    /// `?`
    Question,
    /// `/`
    Slash,
    /// `*`
    Star,
    /// `|`
    Bar,
    /// `{-#`
    MetadataStart,
    /// `#-}`
    MetadataEnd,
}

impl<'a> Token<'a> {
    /// The bytes of the text that it covers.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The value of an integer, if that fits 128 bits. Leading zeros do not mean octal.
    #[inline]
    pub fn integer(&self) -> Option<u128> {
        match (self.kind, self.text.strip_prefix("0x")) {
            (TokenKind::Integer, Some(digits)) => u128::from_str_radix(digits, 16).ok(),
            // Nineteen digits always fit 64 bits, which are much quicker to multiply.
            (TokenKind::Integer, None) if self.text.len() <= 19 => {
                self.text.parse::<u64>().ok().map(u128::from)
            }
            (TokenKind::Integer, None) => self.text.parse().ok(),
            _ => None,
        }
    }

    /// The contents of a string or the name of a symbol, with escapes undone. MLIR's strings may
    /// hold any bytes.
    pub fn string(&self) -> Option<Cow<'a, [u8]>> {
        let spelling = match self.kind {
            TokenKind::String => self.text,
            TokenKind::AtName => self.text.get(1..)?,
            _ => return None,
        };
        let unquoted = spelling.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let mut rest = unquoted.unwrap_or(spelling);
        if !rest.contains('\\') {
            return Some(rest.as_bytes().into());
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escape)) = rest.split_once('\\') {
            let (byte, len) = match *escape.as_bytes().first()? {
                b'n' => (b'\n', 1),
                b't' => (b'\t', 1),
                literal @ (b'"' | b'\\') => (literal, 1),
                _ => (u8::from_str_radix(escape.get(..2)?, 16).ok()?, 2),
            };
            bytes.extend(plain.bytes().chain([byte]));
            rest = &escape[len..];
        }
        bytes.extend(rest.bytes());
        Some(bytes.into())
    }

    /// The error "expected `wanted`, found this token".
    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Error {
        let message = match self.kind {
            TokenKind::End => format!("expected {wanted}, found the end of the text"),
            _ => format!("expected {wanted}, found {}", Quoted(self.text)),
        };
        Error::new(ErrorKind::Syntax, self.span(), message)
    }
}

impl TokenKind {
    pub(super) fn of_punctuation(byte: u8) -> Option<Self> {
        Some(match byte {
            b':' => Self::Colon,
            b',' => Self::Comma,
            b'=' => Self::Equal,
            b'<' => Self::Less,
            b'>' => Self::Greater,
            b'{' => Self::LeftBrace,
            b'}' => Self::RightBrace,
            b'(' => Self::LeftParen,
            b')' => Self::RightParen,
            b'[' => Self::LeftSquare,
            b']' => Self::RightSquare,
            b'-' => Self::Minus,
            b'+' => Self::Plus,
            b'?' => Self::Question,
            b'/' => Self::Slash,
            b'*' => Self::Star,
            b'|' => Self::Bar,
            _ => return None,
        })
    }
}
