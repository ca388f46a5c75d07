//! What the subcommands' messages have in common.

use std::cmp::Reverse;
use std::ops::Range;

use crate::diagnostic::{Diagnostic, MOST_PER_INPUT};
use crate::input::Input;

/// Shows the first few messages, and says how many more there are.
pub(super) fn show_first(mut diagnostics: impl Iterator<Item = Diagnostic>) {
    diagnostics.by_ref().take(MOST_PER_INPUT).for_each(Diagnostic::show);
    let more = diagnostics.count();
    if more > 0 {
        Diagnostic::note(format!("{more} more are not shown")).show();
    }
}

/// Points at some bytes of an argument.
pub(super) fn at(diagnostic: Diagnostic, text: &str, span: Range<usize>) -> Diagnostic {
    let input = Input::argument(text.as_ref());
    // The span holds only if decoding dropped no byte order mark.
    match input.source().ok().filter(|source| source.text == text) {
        Some(source) => diagnostic.at(&source, span),
        None => diagnostic,
    }
}

/// Help that names the choice nearest to a misspelled word.
pub(super) fn did_you_mean<'a>(
    word: &str,
    choices: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let (lower, most) = (word.to_ascii_lowercase(), (word.len() / 3).min(8));
    // This also keeps a huge word out of the quadratic distance.
    let near = choices.into_iter().filter(|choice| choice.len().abs_diff(word.len()) <= most);
    // Of equally near names, the one that differs last is of the same family.
    let shared = |name: &str| name.bytes().zip(lower.bytes()).take_while(|(a, b)| a == b).count();
    let rank = |name| (strsim::osa_distance(&lower, name), Reverse(shared(name)), name);
    let (edits, _, name) = near.map(rank).min()?;
    (edits <= most && name != word).then(|| format!("did you mean `{name}`?"))
}
