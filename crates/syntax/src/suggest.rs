//! Errors for words that name nothing, with the word that was probably meant.

use std::ops::Range;

use spirv_target_attr::internal::Quoted;
use spirv_target_attr::{Capability, ClientApi, Extension, Mode, Named, Vendor, Version};

use crate::error::{Error, ErrorKind};

/// The error for a word that is not a `T` in this mode.
#[cold]
pub(crate) fn refused_name<T: Named>(word: &str, span: Range<usize>, mode: Mode) -> Error {
    if let Some(value) = T::from_name(word) {
        let error = Error::new(
            ErrorKind::NotInMlir,
            span,
            format!("MLIR 22 has no {} {}", T::WHAT, Quoted(word)),
        );
        return match value.mlir_name() {
            Some(name) => error.with_help(format!("MLIR 22 spells it `{name}`")),
            None if word == Capability::CooperativeMatrixNV.name() => {
                error.with_help("MLIR removed it in favour of `CooperativeMatrixKHR`")
            }
            None => error.with_help("Khronos has published it, so only strict mode refuses it"),
        };
    }
    let usable = |name: &&str| match mode {
        Mode::Strict => T::from_name(name).and_then(T::mlir_name) == Some(name),
        _ => true,
    };
    let error = unknown(T::WHAT, word, span, &T::spellings().filter(usable).collect::<Vec<_>>());
    match (T::WHAT, old_version(word)) {
        (Version::WHAT, Some(version)) => {
            error.with_kind(ErrorKind::Outdated).with_help(format!("it is now spelled `{version}`"))
        }
        (Capability::WHAT, _) if Extension::from_name(word).is_some() => {
            error.with_help("it is an extension, and those go in the second list")
        }
        (Extension::WHAT, _) if Capability::from_name(word).is_some() => {
            error.with_help("it is a capability, and those go in the first list")
        }
        (Vendor::WHAT, _) if ClientApi::from_name(word).is_some() => {
            error.with_help(format!("it is a client API, which is written `api={word}`"))
        }
        _ => error,
    }
}

/// The error for a word that is not one of `choices`. It names the nearest, or all if they are few.
#[cold]
pub(crate) fn unknown(what: &str, word: &str, span: Range<usize>, choices: &[&str]) -> Error {
    let error =
        Error::new(ErrorKind::UnknownName, span, format!("unknown {what} {}", Quoted(word)));
    match nearest(word, choices, (word.len() / 3).clamp(1, 8)) {
        Some(name) => error.with_help(format!("did you mean `{name}`?")),
        None if choices.len() <= 10 => {
            error.with_help(format!("expected one of {}", choices.join(", ")))
        }
        None => error,
    }
}

/// The choice that is fewest edits from `word`, ignoring case, if that is at most `edits`.
pub(crate) fn nearest<'a>(word: &str, choices: &[&'a str], edits: usize) -> Option<&'a str> {
    choices
        .iter()
        // This also keeps a huge word out of the quadratic distance.
        .filter(|choice| choice.len().abs_diff(word.len()) <= edits)
        .map(|&choice| {
            (strsim::osa_distance(&choice.to_ascii_lowercase(), &word.to_ascii_lowercase()), choice)
        })
        .filter(|&(distance, _)| distance <= edits)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, choice)| choice)
}

/// The version that MLIR once spelled like `V_1_3`.
fn old_version(word: &str) -> Option<Version> {
    Version::from_name(&format!("v1.{}", word.strip_prefix("V_1_")?))
}
