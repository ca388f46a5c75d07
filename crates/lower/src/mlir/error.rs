//! Errors and warnings, with their places in the text.

use std::fmt;
use std::ops::Range;

use spirv_target_syntax as syntax;

/// Why a file cannot be read or lowered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

/// The sort of fault that an [`Error`] reports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not valid MLIR.
    Syntax,
    /// The text may be valid, but has something that cannot be lowered, such as a `tensor`.
    Unsupported,
    /// The text is past a stated limit.
    Limit,
    /// The lowering refused a function.
    Refused(crate::Error),
}

/// Something that a lowered function does not keep as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning<'f> {
    /// The bytes that it is about.
    pub span: Range<usize>,
    /// The name of the function.
    pub function: &'f str,
    /// What happened.
    pub warning: crate::Warning,
}

/// Every reason why the functions of a file cannot be lowered. `Display` gives a line to each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The reasons, function by function. There is at least one.
    pub errors: Vec<Error>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    span: Range<usize>,
    message: String,
    help: Option<String>,
}

impl Error {
    /// The sort of fault.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The bytes at fault. They lie within the text, on character boundaries.
    pub fn span(&self) -> Range<usize> {
        self.0.span.clone()
    }

    /// What is wrong, without the position or the help.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it, where that is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Whether the text is sound, and only a function's sizes or its target stand in the way.
    pub fn is_misfit(&self) -> bool {
        matches!(self.kind(), ErrorKind::Refused(error) if error.kind.is_misfit())
    }

    pub(super) fn syntax(span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, span, message.into())
    }

    pub(super) fn unsupported(span: Range<usize>, message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, span, message.into())
    }

    pub(super) fn limit(span: Range<usize>, message: String) -> Self {
        Self::new(ErrorKind::Limit, span, message)
    }

    pub(super) fn refused(span: Range<usize>, function: &str, error: crate::Error) -> Self {
        let message = match error.kind.is_misfit() {
            true => format!("{} does not fit: {error}", quoted(function)),
            false => format!("cannot lower {}: {error}", quoted(function)),
        };
        Self::new(ErrorKind::Refused(error), span, message)
    }

    pub(super) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    #[cold]
    fn new(kind: ErrorKind, span: Range<usize>, message: String) -> Self {
        Self(Box::new(Details { kind, span, message, help: None }))
    }
}

impl Failure {
    /// Whether every error [is a misfit](Error::is_misfit).
    pub fn is_misfit(&self) -> bool {
        self.errors.iter().all(Error::is_misfit)
    }
}

impl From<syntax::Error> for Error {
    #[cold]
    fn from(error: syntax::Error) -> Self {
        let is_limit = error.kind() == syntax::ErrorKind::Limit;
        let kind = if is_limit { ErrorKind::Limit } else { ErrorKind::Syntax };
        let converted = Self::new(kind, error.span(), error.message().to_owned());
        error.help().into_iter().fold(converted, Self::with_help)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (at byte {})", self.message(), self.0.span.start)?;
        self.help().map_or(Ok(()), |help| write!(f, "; {help}"))
    }
}

impl fmt::Display for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "in {}, {}", quoted(self.function), self.warning)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.errors.iter().enumerate();
        lines.try_for_each(|(at, error)| write!(f, "{}{error}", if at == 0 { "" } else { "\n" }))
    }
}

impl std::error::Error for Error {}
impl std::error::Error for Failure {}

/// A piece of the input for a message: in backticks, cut short, and without control characters.
pub(super) fn quoted(text: &str) -> String {
    // Generated kernels have long names that differ only near the end.
    const SHOWN: usize = 200;
    let mut shown = String::from("`");
    let mut characters = text.chars();
    for character in characters.by_ref().take(SHOWN) {
        match character {
            ' '..='~' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown + if characters.next().is_some() { "...`" } else { "`" }
}
