//! Users' text in messages.

/// A query or a piece of a report as a message shows it: in backticks, escaped and cut short.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 100;
    let mut characters = text.chars();
    let head: String = characters.by_ref().take(SHOWN).collect();
    format!("`{}{}`", head.escape_debug(), if characters.next().is_some() { "..." } else { "" })
}
