//! Text that cannot be read, and so gets no verdict.

use crate::message::text_error;

text_error! {
    /// Text that is not in the notation of arguments or attributes.
    NotationError(NotationErrorKind)
}

/// The sort of fault that a [`NotationError`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NotationErrorKind {
    /// The text does not follow the notation.
    Syntax,
    /// It may be C, but is more than integer arithmetic.
    Unsupported,
    /// The text is past a limit of size or nesting.
    Limit,
}
