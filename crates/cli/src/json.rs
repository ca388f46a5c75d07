//! What `--json` prints.

use std::io::{self, Write};

use serde_json::Value;

use crate::terminal::steers;

/// Writes one indented value and a newline. Keys keep the order that they were given in.
pub(crate) fn write(out: &mut impl Write, value: &Value) -> io::Result<()> {
    write_text(out, &serde_json::to_string_pretty(value)?)
}

/// Writes what [`write()`] would for an object of a summary and an array, one item at a time.
pub(crate) fn write_with_list(
    out: &mut impl Write,
    (summary_key, summary): (&str, Value),
    (list_key, items): (&str, impl Iterator<Item = Value>),
) -> io::Result<()> {
    write!(out, "{{\n  \"{summary_key}\": {summary},\n  \"{list_key}\": ")?;
    write_items(out, items, "\n  ")?;
    writeln!(out, "\n}}")
}

/// Writes a value that is JSON text already, and a newline.
pub(crate) fn write_text(out: &mut impl Write, text: &str) -> io::Result<()> {
    write_escaped(out, text)?;
    writeln!(out)
}

/// Takes a value too large to hold as text from serde_json, which writes whole characters.
pub(crate) struct Escaping<W>(pub(crate) W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write_escaped(&mut self.0, &String::from_utf8_lossy(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// `new_line` is a line break and the array's own indentation.
fn write_items(
    out: &mut impl Write,
    items: impl Iterator<Item = Value>,
    new_line: &str,
) -> io::Result<()> {
    let (inner, mut before, mut end) = (format!("{new_line}  "), "", "");
    write!(out, "[")?;
    for item in items {
        write!(out, "{before}{inner}")?;
        write_escaped(out, &serde_json::to_string_pretty(&item)?.replace('\n', &inner))?;
        (before, end) = (",", new_line);
    }
    write!(out, "{end}]")
}

fn write_escaped(out: &mut impl Write, text: &str) -> io::Result<()> {
    // JSON escapes only ASCII's controls. The others can occur only in strings, where this is valid.
    let mut written = 0;
    for (at, character) in text.char_indices().filter(|&(_, each)| each != '\n' && steers(each)) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
        written = at + character.len_utf8();
    }
    out.write_all(&text.as_bytes()[written..])
}
