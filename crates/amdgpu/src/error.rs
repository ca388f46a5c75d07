//! Why a triple, target ID or feature string was refused.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::{Architecture, Os, Processor, features};

/// A fault in a processor name, triple, target ID or feature string.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TargetError {
    kind: TargetErrorKind,
    word: String,
    span: Range<usize>,
}

/// What is wrong with the word that a [`TargetError`] points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetErrorKind {
    /// No processor has this name.
    UnknownProcessor,
    /// The triple starts with neither `amdgcn` nor `r600`.
    UnknownArchitecture,
    /// The triple names an OS that the back end does not support.
    UnknownOs,
    /// The processor belongs to the other architecture than the triple's.
    WrongArchitecture(Processor),
    /// A target ID holds something other than `xnack` or `sramecc` followed by `+` or `-`.
    UnknownSetting,
    /// A target ID sets the same feature twice.
    RepeatedSetting,
    /// A target ID sets a feature that this processor lacks.
    UnsupportedSetting(Processor),
    /// This architecture has no such feature.
    UnknownFeature(Architecture),
    /// The feature string leaves both wave32 and wave64 on.
    TwoWaveSizes,
    /// This processor cannot run the wave size that the feature string leaves.
    UnsupportedWaveSize(Processor),
}

impl TargetError {
    /// The fault.
    pub fn kind(&self) -> TargetErrorKind {
        self.kind
    }

    /// The offending word, cut to 64 characters.
    pub fn word(&self) -> &str {
        &self.word
    }

    /// The bytes of the word in the text that was being read.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The words that would have been known here, to pick a suggestion from.
    pub fn candidates(&self) -> Vec<&'static str> {
        match self.kind {
            TargetErrorKind::UnknownProcessor => Processor::names().collect(),
            TargetErrorKind::UnknownArchitecture => ["amdgcn", "r600"].into(),
            TargetErrorKind::UnknownOs => Os::ALL.map(Os::name).into(),
            TargetErrorKind::UnknownSetting => ["sramecc+", "sramecc-", "xnack+", "xnack-"].into(),
            TargetErrorKind::UnknownFeature(architecture) => {
                features::of(architecture).map(|row| row.name).collect()
            }
            _ => Vec::new(),
        }
    }

    /// `word` must be a slice of `text`.
    pub(crate) fn new(kind: TargetErrorKind, text: &str, word: &str) -> Self {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        Self { kind, word: word.chars().take(64).collect(), span: start..start + word.len() }
    }

    pub(crate) fn moved_by(mut self, bytes: usize) -> Self {
        self.span = self.span.start + bytes..self.span.end + bytes;
        self
    }
}

impl fmt::Display for TargetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use TargetErrorKind::*;
        let word = self.word.escape_debug();
        match self.kind {
            UnknownProcessor => write!(f, "unknown processor `{word}`"),
            UnknownArchitecture => {
                write!(f, "unknown architecture `{word}`; expected amdgcn or r600")
            }
            UnknownOs => write!(f, "unknown OS `{word}`; expected amdhsa, amdpal or mesa3d"),
            WrongArchitecture(processor) => {
                write!(f, "{processor} needs an {} triple", processor.architecture().name())
            }
            UnknownSetting => write!(
                f,
                "unknown target ID setting `{word}`; expected xnack or sramecc, followed by + or -"
            ),
            RepeatedSetting => write!(f, "the target ID sets `{word}` twice"),
            UnsupportedSetting(processor) => write!(f, "{processor} has no `{word}` setting"),
            UnknownFeature(architecture) => {
                write!(f, "unknown {} feature `{word}`", architecture.name())
            }
            TwoWaveSizes => f.write_str("wavefrontsize32 and wavefrontsize64 exclude each other"),
            UnsupportedWaveSize(processor) => {
                let size = processor.wave_sizes()[0];
                write!(f, "`{word}` is not possible on {processor}, which runs only wave{size}")
            }
        }
    }
}

impl core::error::Error for TargetError {}
