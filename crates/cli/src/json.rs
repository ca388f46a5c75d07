//! What `--json` prints.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::terminal::steers;

/// A JSON array whose items are made one at a time. As `Value`s, those of a large input would not
/// fit in memory.
pub(crate) struct Items<I>(pub(crate) I);

/// Escapes the controls that JSON does not: it knows only ASCII's. The others can occur only in
/// strings, where an escape is valid.
struct Escaping<W>(W);

/// Writes one indented value and a newline. Keys keep the order that they were given in.
pub(crate) fn write(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut *out), value)?;
    writeln!(out)
}

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Items<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let text = str::from_utf8(bytes).expect("serde_json writes whole characters");
        let mut written = 0;
        for (at, character) in text.char_indices().filter(|&(_, it)| it != '\n' && steers(it)) {
            write!(self.0, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
            written = at + character.len_utf8();
        }
        self.0.write_all(&bytes[written..]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
