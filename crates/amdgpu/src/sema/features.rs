//! The features that gate builtins, and the targets that clang gives them to.
//!
//! These are not the back end's features: clang keeps a table of its own, with no implications.

use alloc::string::String;
use alloc::vec::Vec;

use super::generated::features::{FEATURES, TARGET_FEATURES, TARGETS};

/// One bit for each word of `FEATURES`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct FeatureSet(pub(super) u128);

/// One bit for each word of `TARGETS`: a processor in its default wave size, or `NAME/wave64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct TargetSet(pub(super) u128);

const WAVE64: &str = "/wave64";

impl FeatureSet {
    /// The set of this one feature, which is empty if it gates no builtin.
    pub(super) fn of(name: &str) -> Self {
        Self(FEATURES.split(' ').position(|known| known == name).map_or(0, |index| 1 << index))
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'static str> {
        members(FEATURES, self.0)
    }

    pub(super) fn contains(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

impl TargetSet {
    /// The set of this one target, which is empty if clang does not know the processor.
    pub(super) fn of(processor: &str, wave_size: u32) -> Self {
        let in_wave64 =
            |name: &str| wave_size == 64 && name.strip_suffix(WAVE64) == Some(processor);
        let index = TARGETS.split(' ').position(in_wave64);
        let index = index.or_else(|| TARGETS.split(' ').position(|name| name == processor));
        Self(index.map_or(0, |index| 1 << index))
    }

    /// The targets that have all of these features.
    pub(super) fn having(needs: FeatureSet) -> Self {
        let able = TARGET_FEATURES.iter().enumerate();
        let able = able.filter(|&(_, &features)| FeatureSet(features).contains(needs));
        Self(able.map(|(index, _)| 1 << index).sum())
    }

    /// The features of the first target.
    pub(super) fn features(self) -> FeatureSet {
        FeatureSet(TARGET_FEATURES.get(self.0.trailing_zeros() as usize).copied().unwrap_or(0))
    }

    /// The processors, each once.
    pub(super) fn processors(self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for name in members(TARGETS, self.0).map(|name| name.trim_end_matches(WAVE64)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The processors for a message, or `None` if there are none.
    pub(super) fn list(self) -> Option<String> {
        (self.0 != 0).then(|| self.processors().join(", "))
    }
}

fn members(words: &'static str, set: u128) -> impl Iterator<Item = &'static str> {
    words.split(' ').enumerate().filter(move |(index, _)| set >> index & 1 != 0).map(|pair| pair.1)
}
