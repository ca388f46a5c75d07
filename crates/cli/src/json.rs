//! What `--json` prints.

use std::io::{self, Write};

use serde_json::Value;

use crate::terminal::steers;

/// Writes one indented value and a newline. Keys keep the order that they were given in.
pub(crate) fn write(out: &mut impl Write, value: &Value) -> io::Result<()> {
    write_text(out, &serde_json::to_string_pretty(value)?)
}

/// Writes a value that is JSON text already, and a newline.
pub(crate) fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    // JSON escapes only ASCII's controls. The others can occur only in strings, where this is valid.
    let mut written = 0;
    for (at, character) in text.char_indices().filter(|&(_, each)| each != '\n' && steers(each)) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
        written = at + character.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}
