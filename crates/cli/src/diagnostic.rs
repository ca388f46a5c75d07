//! Errors, warnings and notes on standard error. Every message goes through here.

use std::io::{self, BufWriter, Write};
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spirv_target::syntax;

use crate::input::Source;
use crate::status::Status;
use crate::terminal::{ends, head, safe, tail};

/// How many messages of one sort to show for one input. Finding a line's number costs a pass over
/// the text, so this also keeps the time linear.
pub(crate) const MOST_PER_INPUT: usize = 20;

/// How many characters of a line to show before a span, of it and after it.
const SHOWN_BEFORE: usize = 48;
const SHOWN_WITHIN: usize = 64;
const SHOWN_AFTER: usize = 24;

/// How many characters to keep at each end of a message, which may quote a name of any length.
const SHOWN_OF_MESSAGE: usize = 600;

/// A message for the user. Its parts may hold any text; they are made safe when it is shown.
#[must_use]
pub(crate) struct Diagnostic {
    level: Level<'static>,
    message: String,
    excerpt: Option<Box<Excerpt>>,
    help: Option<String>,
}

/// A place in a source, and the part of its line that is shown.
struct Excerpt {
    name: String,
    line: usize,
    /// Counted in characters, from 1.
    column: usize,
    text: String,
    marked: Range<usize>,
}

/// Shows messages about one source in the order of their spans, however many there are. Those after
/// the first [`MOST_PER_INPUT`] get one line each, with no excerpt.
pub(crate) fn show_all(source: &Source<'_>, mut messages: Vec<(Diagnostic, Range<usize>)>) {
    messages.sort_by_key(|(_, span)| span.start);
    let mut messages = messages.into_iter();
    for (diagnostic, span) in messages.by_ref().take(MOST_PER_INPUT) {
        diagnostic.at(source, span).show();
    }
    let (name, mut stderr) = (safe(source.name), BufWriter::with_capacity(1 << 16, io::stderr()));
    let (mut offset, mut line, mut column) = (0, 1, 1);
    for (Diagnostic { level, message, .. }, span) in messages {
        let passed = &source.text[offset..span.start];
        line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
        column = match passed.rsplit_once('\n') {
            Some((_, last)) => 1 + last.chars().count(),
            None => column + passed.chars().count(),
        };
        offset = span.start;
        let level = if level == Level::ERROR { "error" } else { "warning" };
        writeln!(stderr, "{name}:{line}:{column}: {level}: {}", safe(&message)).ok();
    }
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self::new(Level::ERROR, message.into())
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::new(Level::WARNING, message.into())
    }

    pub(crate) fn note(message: impl Into<String>) -> Self {
        Self::new(Level::NOTE, message.into())
    }

    /// The parser's error, at its place in `source`.
    pub(crate) fn syntax(source: &Source<'_>, error: &syntax::Error) -> Self {
        Self::error(error.message()).at(source, error.span()).maybe_help(error.help())
    }

    /// Points at some bytes of a source. Of a span of several lines, the first is shown.
    pub(crate) fn at(self, source: &Source<'_>, span: Range<usize>) -> Self {
        Self { excerpt: Some(Box::new(Excerpt::new(source, span))), ..self }
    }

    pub(crate) fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(ends(&help.into(), SHOWN_OF_MESSAGE)), ..self }
    }

    /// Adds the help that a library's error has, if any.
    pub(crate) fn maybe_help(self, help: Option<impl Into<String>>) -> Self {
        help.into_iter().fold(self, Self::help)
    }

    /// Shows the message, in colour if that goes to a terminal and `NO_COLOR` is not set.
    pub(crate) fn show(self) {
        let title = Group::with_title(self.level.clone().primary_title(safe(&self.message)));
        let help = self.help.as_deref().map(|help| Level::HELP.message(safe(help)));
        // The excerpt is short already, and must not be cut again.
        let renderer = Renderer::styled().term_width(usize::from(u16::MAX));
        let rendered = match self.excerpt.map(|excerpt| *excerpt) {
            None => renderer.render(&[title.elements(help)]),
            // A snippet would count the column from its own start, which may be the middle of a
            // line. So the place is rendered apart, above a snippet that has no path.
            Some(Excerpt { name, line, column, text, marked }) => {
                let place = title.element(Origin::path(name).line(line).char_column(column));
                let mark = AnnotationKind::Primary.span(marked);
                let snippet = Snippet::source(text).line_start(line).annotation(mark);
                let body = Group::with_level(self.level).element(snippet).elements(help);
                format!("{}\n{}", renderer.render(&[place]), renderer.render(&[body]))
            }
        };
        // If standard error is closed, there is nowhere left to say so.
        writeln!(anstream::stderr(), "{rendered}").ok();
    }

    /// Shows the message as the reason why an input is bad.
    pub(crate) fn fail(self) -> Status {
        self.show();
        Status::BadInput
    }

    fn new(level: Level<'static>, message: String) -> Self {
        Self { level, message: ends(&message, SHOWN_OF_MESSAGE), excerpt: None, help: None }
    }
}

impl Excerpt {
    fn new(source: &Source<'_>, span: Range<usize>) -> Self {
        let (earlier, later) = source.text.split_at(span.start);
        let start = memchr::memrchr(b'\n', earlier.as_bytes()).map_or(0, |newline| newline + 1);
        let end = memchr::memchr2(b'\n', b'\r', later.as_bytes()).unwrap_or(later.len());
        let before = &earlier[start..];
        let (within, after) = later[..end].split_at(span.len().min(end));

        let show = |part: String| safe(&part.replace('\t', "    "));
        let mut text = show(tail(before, SHOWN_BEFORE));
        let marked_from = text.len();
        text += &show(head(within, SHOWN_WITHIN));
        let marked = marked_from..text.len();
        text += &show(head(after, SHOWN_AFTER));
        Self {
            name: safe(source.name),
            line: 1 + memchr::memchr_iter(b'\n', earlier.as_bytes()).count(),
            column: 1 + before.chars().count(),
            text,
            marked,
        }
    }
}
