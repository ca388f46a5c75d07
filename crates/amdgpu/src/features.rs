//! Sets of LLVM's subtarget features, and the strings that edit them.

use crate::generated::{FEATURE_COUNT, FEATURES, Feature};
use crate::{Architecture, Processor, TargetError, TargetErrorKind};

pub(crate) struct FeatureRow {
    pub(crate) feature: Feature,
    pub(crate) name: &'static str,
    pub(crate) architectures: &'static [Architecture],
    pub(crate) implies: &'static [Feature],
}

/// A set that holds whatever its members imply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct FeatureSet([u64; FEATURE_COUNT.div_ceil(64)]);

/// One item of a feature string.
pub(crate) struct Edit<'a> {
    pub(crate) feature: Feature,
    pub(crate) on: bool,
    pub(crate) text: &'a str,
}

impl Feature {
    pub(crate) fn name(self) -> &'static str {
        FEATURES[self as usize].name
    }
}

impl FeatureSet {
    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.0[feature as usize / 64] >> (feature as usize % 64) & 1 == 1
    }

    pub(crate) fn enable(&mut self, feature: Feature) {
        self.0[feature as usize / 64] |= 1 << (feature as usize % 64);
        FEATURES[feature as usize].implies.iter().for_each(|implied| self.enable(*implied));
    }

    /// As in LLVM, whatever implies the feature goes with it, even the processor's generation.
    pub(crate) fn disable(&mut self, feature: Feature) {
        if self.has(feature) {
            self.0[feature as usize / 64] &= !(1 << (feature as usize % 64));
            for row in FEATURES.iter().filter(|row| row.implies.contains(&feature)) {
                self.disable(row.feature);
            }
        }
    }
}

pub(crate) fn of(
    architecture: Architecture,
) -> impl DoubleEndedIterator<Item = &'static FeatureRow> {
    FEATURES.iter().filter(move |row| row.architectures.contains(&architecture))
}

/// Reads a feature string as llc's `-mattr` does: in any case, and with `+` optional.
pub(crate) fn edits(
    processor: Processor,
    text: &str,
) -> impl Iterator<Item = Result<Edit<'_>, TargetError>> {
    text.split(',').map(str::trim).filter(|item| !item.is_empty()).map(move |item| {
        let name = item.strip_prefix(['+', '-']).unwrap_or(item);
        // Of `DumpCode` and `dumpcode`, llc means the lower-case one, which sorts last.
        let row = of(processor.architecture())
            .rfind(|row| row.name.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                TargetError::new(TargetErrorKind::UnknownFeature, text, name).on(processor)
            })?;
        Ok(Edit { feature: row.feature, on: !item.starts_with('-'), text: item })
    })
}
