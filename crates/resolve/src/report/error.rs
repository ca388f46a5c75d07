//! Why a report cannot be read.

use std::fmt;
use std::ops::Range;

/// A report is malformed, cut off or too large.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The bytes of the text that are at fault. It is empty where something is missing.
    pub span: Range<usize>,
}

impl Error {
    pub(super) fn new(message: impl fmt::Display, span: Range<usize>) -> Self {
        Self { message: message.to_string(), help: None, span }
    }

    pub(super) fn cut_off(cause: impl fmt::Display, at: usize) -> Self {
        Self::new(format!("the report is cut off: {cause}"), at..at)
    }

    pub(super) fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// A report's own text, made short and safe enough for a message.
pub(super) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 100;
    let shown: String = text.chars().take(MAX_CHARS).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{ellipsis}`", shown.escape_debug())
}
