//! Reading an input, and turning its bytes into text and back.

use std::borrow::Cow;
use std::collections::TryReserveError;
use std::ffi::OsStr;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use encoding_rs::{CoderResult, Encoding, UTF_8, UTF_16BE};

use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::output::Output;
use crate::terminal;

/// How much is read before the format is chosen. It holds a report's longest banner, in UTF-16.
const START_BYTES: u64 = 4 << 20;

/// How each thing starts that is mistaken for our text, what it is, and what to do about it.
const OTHER_FORMATS: &[(&[u8], &str, &str)] = &[
    (
        b"ML\xefR",
        "MLIR bytecode, not text",
        "`mlir-opt` prints it as text, which can be piped to `-`",
    ),
    (b"\x03\x02\x23\x07", "a SPIR-V module, not text", READ_MODULES),
    (b"\x07\x23\x02\x03", "a SPIR-V module, not text", READ_MODULES),
    (b"\x7fELF", "an ELF object, not text", WRITE_ASSEMBLY),
    (b"__CLANG_OFFLOAD_BUNDLE__", "a bundle of objects, not text", WRITE_ASSEMBLY),
    (b"BC\xc0\xde", "LLVM bitcode, not text", "`llc` compiles it to assembly"),
    // This would pass for UTF-16 with a NUL after each letter.
    (b"\xff\xfe\0\0", "UTF-32", "save it as UTF-8"),
];

const READ_MODULES: &str = "`check` and `needs` read modules";
const WRITE_ASSEMBLY: &str =
    "`amdgpu occupancy` reads assembly: compile with `-S`, and for HIP `--offload-device-only`";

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
    /// Reads MLIR text from a file, or from standard input for `-`.
    pub(crate) fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::read_as(path, |_| Format::Mlir)
    }

    /// Reads a file, or standard input for `-`, in the format that its first bytes suggest.
    /// A file past that format's limit is read no further.
    pub(crate) fn read_as(
        path: &Path,
        format_of: impl FnOnce(&Self) -> Format,
    ) -> Result<Self, Diagnostic> {
        if is_stdin(path) {
            return Self::read_from("<stdin>".to_owned(), io::stdin().lock(), 0, format_of);
        }
        let name = terminal::tail(&path.to_string_lossy(), 256);
        if path.is_dir() {
            // A command that reads both text and binary files mostly gets binary ones.
            let usual = format_of(&Self { name: name.clone(), bytes: vec![0] });
            let files = Path::new(&name).join(usual.pattern());
            return Err(unreadable(&name, "it is a folder")
                .help(format!("name what is in it, as in `{}`", files.display())));
        }
        match File::open(path).and_then(|file| Ok((file.metadata()?.len(), file))) {
            Ok((len, file)) => Self::read_from(name, file, len, format_of),
            Err(error) => Err(unreadable(&name, error)),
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

    /// Whether it starts as text does: with a byte order mark, or with no NUL byte.
    pub(crate) fn is_text(&self) -> bool {
        Encoding::for_bom(&self.bytes).is_some() || !self.bytes.iter().take(16).any(|&it| it == 0)
    }

    /// The text, which is UTF-8 unless a byte order mark says that it is UTF-16.
    pub(crate) fn source(&self) -> Result<Source<'_>, Diagnostic> {
        self.require_text()?;
        let Self { name, bytes } = self;
        let (encoding, bom_len) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (text, is_lossy) = decode(encoding, &bytes[bom_len..])
            .map_err(|_| unreadable(name, "there is not enough memory to decode it"))?;
        Ok(Source { name, text, encoding, has_bom: bom_len > 0, is_lossy })
    }

    fn require_text(&self) -> Result<(), Diagnostic> {
        let name = &self.name;
        for &(start, what, help) in OTHER_FORMATS {
            if self.bytes.starts_with(start) {
                return Err(Diagnostic::error(format!("{name} is {what}")).help(help));
            }
        }
        // Otherwise such a file would pass for one that has nothing of ours in it.
        if !self.is_text() {
            return Err(Diagnostic::error(format!("{name} is not text: it has NUL bytes"))
                .help("if it is UTF-16, save it with a byte order mark or as UTF-8"));
        }
        Ok(())
    }

    /// `expected_len` is the size as far as it is known, which for a pipe is 0.
    fn read_from(
        name: String,
        reader: impl Read,
        expected_len: u64,
        format_of: impl FnOnce(&Self) -> Format,
    ) -> Result<Self, Diagnostic> {
        let mut input = Self { name, bytes: Vec::new() };
        let mut reader = reader.take(START_BYTES);
        let start = input.extend(&mut reader, expected_len.min(START_BYTES));
        start.map_err(|error| unreadable(&input.name, error))?;
        // A terminal would wait for a second end of input.
        if reader.limit() > 0 {
            return Ok(input);
        }
        let format = format_of(&input);
        let limit = format.describe_limit();
        if expected_len <= format.max_bytes() {
            if format != Format::Spirv {
                input.require_text()?;
            }
            reader.set_limit(format.max_bytes() - START_BYTES);
            let rest = input.extend(&mut reader, expected_len.saturating_sub(START_BYTES));
            // The byte past the limit is not kept, since that could double the buffer.
            reader.set_limit(u64::from(reader.limit() == 0));
            match rest.and_then(|()| io::copy(&mut reader, &mut io::sink())) {
                Ok(0) => return Ok(input),
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::OutOfMemory => {
                    return Err(unreadable(&input.name, format!("memory ran out before {limit}")));
                }
                Err(error) => return Err(unreadable(&input.name, error)),
            }
        }
        Err(unreadable(&input.name, format!("it is larger than {limit}")))
    }

    /// Reads to the end. Running out of memory is an error, and does not abort.
    fn extend(&mut self, reader: &mut impl Read, expected_len: u64) -> io::Result<()> {
        self.bytes.try_reserve_exact(expected_len.try_into().unwrap_or(usize::MAX))?;
        reader.read_to_end(&mut self.bytes).map(drop)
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

    /// Prints a rewritten file: as [`write_like`](Self::write_like) does, unless a person reads it.
    pub(crate) fn print_like(
        &self,
        mut pieces: impl Iterator<Item: AsRef<str>>,
        out: &mut Output,
    ) -> io::Result<()> {
        match out.is_terminal() {
            true => pieces.try_for_each(|piece| out.write_file_text(piece.as_ref())),
            false => self.write_like(pieces, out),
        }
    }

    /// Writes a text in this source's encoding, with a byte order mark if it had one.
    pub(crate) fn write_like(
        &self,
        mut pieces: impl Iterator<Item: AsRef<str>>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        let bom = self.has_bom.then_some("\u{feff}");
        // encoding_rs decodes UTF-16 but does not encode it.
        let bytes_of = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        let mut write = |piece: &str| match self.encoding == UTF_8 {
            true => out.write_all(piece.as_bytes()),
            false => piece.encode_utf16().try_for_each(|unit| out.write_all(&bytes_of(unit))),
        };
        bom.map_or(Ok(()), &mut write)?;
        pieces.try_for_each(|piece| write(piece.as_ref()))
    }
}

fn unreadable(name: &str, reason: impl Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {name}: {reason}"))
}

/// The text, and whether any bytes were replaced. `Encoding::decode` aborts if memory runs out.
fn decode<'a>(
    encoding: &'static Encoding,
    mut bytes: &'a [u8],
) -> Result<(Cow<'a, str>, bool), TryReserveError> {
    if encoding == UTF_8
        && let Some(text) = UTF_8.decode_without_bom_handling_and_without_replacement(bytes)
    {
        return Ok((text, false));
    }
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut text, mut is_lossy) = (String::new(), false);
    let bytes_per_unit = if encoding == UTF_8 { 1 } else { 2 };
    loop {
        text.try_reserve_exact(bytes.len() / bytes_per_unit + 16)?;
        let (result, read, has_replaced) = decoder.decode_to_string(bytes, &mut text, true);
        (bytes, is_lossy) = (&bytes[read..], is_lossy || has_replaced);
        if result == CoderResult::InputEmpty {
            return Ok((text.into(), is_lossy));
        }
    }
}
