//! Reading an input, and turning its bytes into text and back.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use crate::diagnostic::Diagnostic;
use crate::terminal;

/// The most that one input may hold. MLIR files with their weights in them reach gigabytes.
const MAX_GIB: u64 = 8;
const MAX_BYTES: u64 = MAX_GIB << 30;

const MLIR_BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// The bytes of a file, of standard input or of an argument.
pub(crate) struct Input {
    /// What to call it in a message.
    name: String,
    bytes: Vec<u8>,
}

/// An input as text, without its byte order mark.
pub(crate) struct Source<'a> {
    pub(crate) name: &'a str,
    pub(crate) text: Cow<'a, str>,
    encoding: &'static Encoding,
    has_bom: bool,
    /// Whether bytes that were not valid in the encoding were replaced.
    is_lossy: bool,
}

/// Whether this argument stands for standard input.
pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

impl Input {
    /// Reads a file, or standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (name, bytes) = if is_stdin(path) {
            ("<stdin>".to_owned(), read_all(io::stdin().lock(), 0))
        } else {
            let read = |file: File| read_all(&file, file.metadata()?.len());
            (terminal::tail(&path.to_string_lossy(), 256), File::open(path).and_then(read))
        };
        match bytes {
            Ok(bytes) => Ok(Self { name, bytes }),
            Err(error) => Err(Diagnostic::error(format!("cannot read {name}: {error}"))),
        }
    }

    /// An argument that is itself the input.
    pub(crate) fn argument(text: &OsStr) -> Self {
        Self { name: "<argument>".to_owned(), bytes: text.as_encoded_bytes().to_vec() }
    }

    /// What to call it in a message.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The text, which is UTF-8 unless a byte order mark says that it is UTF-16.
    pub(crate) fn source(&self) -> Result<Source<'_>, Diagnostic> {
        let Self { name, bytes } = self;
        if bytes.starts_with(MLIR_BYTECODE_MAGIC) {
            return Err(Diagnostic::error(format!("{name} is MLIR bytecode, not text"))
                .help("`mlir-opt` prints it as text, which can be piped to `-`"));
        }
        let has_bom = Encoding::for_bom(bytes).is_some();
        // Otherwise such a file would pass for one that has nothing of ours in it.
        if !has_bom && bytes.iter().take(16).any(|&byte| byte == 0) {
            return Err(Diagnostic::error(format!("{name} is not text: it has NUL bytes"))
                .help("if it is UTF-16, save it with a byte order mark or as UTF-8"));
        }
        let (text, encoding, is_lossy) = UTF_8.decode(bytes);
        Ok(Source { name, text, encoding, has_bom, is_lossy })
    }
}

impl Source<'_> {
    /// Fails unless [`write_like`](Self::write_like) can give back the very bytes that were read.
    pub(crate) fn require_lossless(&self) -> Result<(), Diagnostic> {
        if !self.is_lossy {
            return Ok(());
        }
        let start = self.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        let message =
            format!("this is not valid {}, so it cannot be written back", self.encoding.name());
        Err(Diagnostic::error(message).at(self, start..start).help("save the file as UTF-8"))
    }

    /// Writes a text in this source's encoding, with a byte order mark if it had one.
    pub(crate) fn write_like<'a>(
        &self,
        pieces: impl Iterator<Item = &'a str>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let bom = self.has_bom.then_some("\u{feff}");
        // encoding_rs decodes UTF-16 but does not encode it.
        let bytes_of = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        bom.into_iter().chain(pieces).try_for_each(|piece| match self.encoding == UTF_8 {
            true => out.write_all(piece.as_bytes()),
            false => piece.encode_utf16().try_for_each(|unit| out.write_all(&bytes_of(unit))),
        })
    }
}

/// Reads to the end. `expected_len` is the size as far as it is known, which for a pipe is 0.
fn read_all(reader: impl Read, expected_len: u64) -> io::Result<Vec<u8>> {
    let check = |len: u64| match len <= MAX_BYTES {
        true => Ok(()),
        false => Err(io::Error::other(format!("it is larger than the limit of {MAX_GIB} GiB"))),
    };
    check(expected_len)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(expected_len.try_into().unwrap_or(usize::MAX))?;
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64)?;
    Ok(bytes)
}
