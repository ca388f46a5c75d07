//! Reads and formats the text of MLIR's SPIR-V target attributes.
//!
//! [`parse`] and [`print()`] handle one attribute. A [`Parser`] also reads them out of whole
//! `.mlir` files, and can be held to exactly what MLIR 22 accepts.
//!
//! ```
//! use spirv_target_attr::Context;
//! use spirv_target_syntax as syntax;
//!
//! let cx = Context::new();
//! let abi = syntax::parse(&cx, "#spirv.interface_var_abi< (0x10,7) >")?;
//! assert_eq!(syntax::print(abi), "#spirv.interface_var_abi<(16, 7)>");
//!
//! let error = syntax::parse(&cx, "#spirv.vce<v1.0, [Shadr], []>").unwrap_err();
//! assert_eq!(error.span(), 18..23);
//! assert_eq!(error.help(), Some("did you mean `Shader`?"));
//! # Ok::<(), syntax::Error>(())
//! ```

mod aliases;
mod error;
mod format;
mod grammar;
mod lexer;
mod parser;
mod scan;
#[cfg(feature = "serde")]
pub mod serde;
mod suggest;

use spirv_target_attr::{Attribute, Context, Mode, TargetEnv};

pub use aliases::Aliases;
pub use error::{Error, ErrorKind};
pub use format::{Edit, Formatted};
pub use parser::Parser;
pub use scan::{Found, Scan};

/// What the other crates of this workspace share. It is not promised, so they pin this crate's version.
#[doc(hidden)]
pub mod internal {
    pub use crate::lexer::{Lexer, Token, TokenKind};
}

/// The deepest that brackets may nest in text that is skipped.
pub const MAX_NESTING: usize = 1024;

/// The most items in one list, such as a triple's capabilities.
pub const MAX_LIST_LEN: usize = 1 << 20;

/// The most items in an array that is used through an alias. Each use copies the array, so without
/// a small limit a short file could fill the memory.
pub const MAX_ALIASED_LIST_LEN: usize = 1024;

/// Parses a text that is exactly one target attribute.
pub fn parse<'cx>(cx: &'cx Context, text: &str) -> Result<Attribute<'cx>, Error> {
    Parser::new(cx).parse(text)
}

/// Parses a text that is exactly one `#spirv.target_env`.
pub fn parse_target_env<'cx>(cx: &'cx Context, text: &str) -> Result<TargetEnv<'cx>, Error> {
    Parser::new(cx).parse_as(text)
}

/// The canonical text of an attribute. Parsing it gives the same handle.
///
/// [`Attribute::write_to`] appends to a string that you already have.
pub fn print<'cx>(attribute: impl Into<Attribute<'cx>>) -> String {
    print_in(Mode::Lossless, attribute.into())
}

/// The text that MLIR 22 prints, which cuts a device short at its first `Unknown`.
///
/// A name that MLIR 22 lacks is printed as Khronos spells it.
pub fn print_strict<'cx>(attribute: impl Into<Attribute<'cx>>) -> String {
    print_in(Mode::Strict, attribute.into())
}

fn print_in(mode: Mode, attribute: Attribute<'_>) -> String {
    // A real device's environment is several hundred bytes; the other kinds are short.
    let mut text = String::with_capacity(if matches!(attribute, Attribute::TargetEnv(_)) {
        1024
    } else {
        128
    });
    attribute.write_to(&mut text, mode);
    text
}
