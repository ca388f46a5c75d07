//! Users' text in messages.

use alloc::format;
use alloc::string::String;

/// A piece of the input as a message shows it: in backticks, cut short and in printable ASCII.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 64;
    let mut shown = String::new();
    for character in text.chars() {
        if shown.len() >= SHOWN {
            return format!("`{shown}...`");
        }
        match character {
            ' '..='~' => shown.push(character),
            _ => shown.extend(character.escape_default()),
        }
    }
    format!("`{shown}`")
}
