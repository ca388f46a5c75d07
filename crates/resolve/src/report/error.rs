//! Why a report cannot be read.

use std::fmt;
use std::ops::Range;

/// A report is malformed, cut off or too large.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    help: Option<String>,
    span: Range<usize>,
}

impl Error {
    /// The bytes of the text that are at fault. It is empty where something is missing.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// What is wrong, without the position or the help.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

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
        write!(f, "{} (at byte {})", self.message, self.span.start)?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Error {}
