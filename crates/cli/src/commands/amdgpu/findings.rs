//! How `attr` and `call` show what they found.

use std::ops::Range;

use serde_json::{Value, json};
use spirv_target::amdgpu::sema::Finding;

use crate::diagnostic::{Diagnostic, MOST_PER_INPUT};
use crate::input::Input;
use crate::status::Status;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Exit with 1 on a warning: clang accepts it, and the back end ignores it or dies on it
    #[arg(long)]
    deny_warnings: bool,

    /// Print JSON
    #[arg(long)]
    pub(super) json: bool,
}

impl Options {
    /// Shows each finding at its place in `text`, and gives the answer.
    pub(super) fn show(
        &self,
        findings: &[Finding],
        text: &str,
        span: impl Fn(&Finding) -> Option<Range<usize>>,
    ) -> Status {
        for finding in findings.iter().take(MOST_PER_INPUT) {
            let new = if finding.is_error() { Diagnostic::error } else { Diagnostic::warning };
            let diagnostic = finding.help.iter().fold(new(&finding.message), Diagnostic::help);
            span(finding).into_iter().fold(diagnostic, |shown, span| at(shown, text, span)).show();
        }
        if findings.len() > MOST_PER_INPUT {
            Diagnostic::note(format!("{} more are not shown", findings.len() - MOST_PER_INPUT))
                .show();
        }
        let is_refused = findings.iter().any(|finding| finding.is_error() || self.deny_warnings);
        if is_refused { Status::No } else { Status::Yes }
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
    choices: impl Iterator<Item = &'a str>,
) -> Option<String> {
    let most = (word.len() / 3).min(8);
    // This also keeps a huge word out of the quadratic distance.
    let near = choices.filter(|choice| choice.len().abs_diff(word.len()) <= most);
    let (edits, name) = near.map(|choice| (strsim::osa_distance(word, choice), choice)).min()?;
    (1..=most).contains(&edits).then(|| format!("did you mean `{name}`?"))
}

/// `error`, `warning` or `ok`, whether or not warnings are denied.
pub(super) fn verdict(findings: &[Finding]) -> &'static str {
    findings.iter().max_by_key(|finding| finding.is_error()).map_or("ok", severity)
}

pub(super) fn to_json(findings: &[Finding]) -> Value {
    let each = findings.iter().map(|finding| {
        json!({
            "severity": severity(finding),
            "kind": finding.kind.name(),
            "attribute": finding.attribute,
            "argument": finding.argument,
            "message": finding.message,
            "help": finding.help,
        })
    });
    each.collect()
}

fn severity(finding: &Finding) -> &'static str {
    if finding.is_error() { "error" } else { "warning" }
}
