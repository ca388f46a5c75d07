//! The function that a call stands in, and the order in which a call is checked.

use alloc::vec::Vec;
use alloc::{format, vec};

use super::features::{FeatureSet, TargetSet};
use super::{Argument, Builtin, Finding, FindingKind, back_end, front_end};
use crate::message::{Quoted, did_you_mean};
use crate::{Processor, Subtarget, TargetError};

/// A function that calls builtins, with the features that clang gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Caller {
    pub(super) subtarget: Subtarget,
    pub(super) target: TargetSet,
    features: FeatureSet,
}

impl Caller {
    /// A function with clang's features for the subtarget's processor and wave size.
    ///
    /// clang's features are not the back end's, so no other feature of the subtarget carries over.
    /// Name those in [`with_features`](Self::with_features).
    pub fn new(subtarget: impl Into<Subtarget>) -> Self {
        let subtarget = subtarget.into();
        let target = TargetSet::of(subtarget.processor().name(), subtarget.wave_size());
        Self { subtarget, target, features: target.features() }
    }

    /// Applies a feature string such as `+wavefrontsize64,+extended-image-insts`.
    ///
    /// As in clang, a feature brings no other with it.
    pub fn with_features(&self, text: &str) -> Result<Self, TargetError> {
        let mut caller = Self::new(self.subtarget.with_features(text)?);
        // One processor's targets differ in the wave size alone, which the subtarget settles.
        let waves = FeatureSet::of("wavefrontsize32").0 | FeatureSet::of("wavefrontsize64").0;
        let mut features = self.features.0;
        for edit in crate::features::edits(self.subtarget.processor(), text) {
            let edit = edit?;
            let bit = FeatureSet::of(edit.feature.name()).0;
            features = if edit.on { features | bit } else { features & !bit };
        }
        caller.features.0 = caller.features.0 & waves | features & !waves;
        Ok(caller)
    }

    /// What the back end compiles the function for.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    /// Whether clang offers the builtin here, which is what `__has_builtin` says.
    pub fn has_builtin(&self, builtin: Builtin) -> bool {
        self.subtarget.is_gcn() && self.features.contains(builtin.needs())
    }

    /// Checks a call to the builtin with this name, which need not have its prefix.
    ///
    /// The result holds errors, or else warnings, or nothing if the call is sound.
    pub fn check_call(&self, name: &str, arguments: &[Argument<'_>]) -> Vec<Finding> {
        let unknown = |message, help| {
            vec![Finding { help, ..Finding::new(FindingKind::UnknownBuiltin, message) }]
        };
        let Some(builtin) = Builtin::from_name(name) else {
            let word = name.trim_start_matches(Builtin::PREFIX);
            let help = did_you_mean(word, Builtin::all().map(Builtin::name));
            return unknown(format!("clang 22 has no AMDGCN builtin {}", Quoted(name)), help);
        };
        if !self.subtarget.is_gcn() {
            let processor = self.subtarget.processor();
            return unknown(
                format!("{processor} is an r600 processor, with no AMDGCN builtins"),
                None,
            );
        }
        let mut findings = front_end::check(self, builtin, arguments);
        findings.extend(self.missing_features(builtin));
        if findings.iter().any(Finding::is_error) {
            findings.retain(Finding::is_error);
        } else {
            findings.extend(back_end::check(self, builtin, arguments));
        }
        findings
    }

    pub(super) fn has(&self, feature: &str) -> bool {
        FeatureSet::of(feature).0 & self.features.0 != 0
    }

    fn missing_features(&self, builtin: Builtin) -> Option<Finding> {
        let missing = FeatureSet(builtin.needs().0 & !self.features.0);
        let names: Vec<_> = missing.names().collect();
        let (name, processor) = (builtin.name(), self.subtarget.processor());
        let message = match names[..] {
            [] => return None,
            [wave @ ("wavefrontsize32" | "wavefrontsize64")] => {
                let size = self.subtarget.wave_size();
                format!("`{name}` needs {wave}, and {processor} runs wave{size} here")
            }
            _ => format!("`{name}` needs {}, which {processor} lacks", names.join(" and ")),
        };
        let able = builtin.working_targets();
        let help = match able.list() {
            Some(_) if able.processors().contains(&processor.name()) => {
                format!("turn it on with the feature string `+{}`", names.join(",+"))
            }
            Some(list) => format!("it is available on {list}"),
            // Only `extended-image-insts` is on no processor.
            None if names.iter().all(|name| self.subtarget.has_feature(name)) => format!(
                "clang 22 gives it to no processor, though the back end has it for {processor}; \
                 turn it on with the feature string `+{}`",
                names.join(",+")
            ),
            None => "clang 22 compiles it for no processor unless features are forced on".into(),
        };
        Some(Finding::new(FindingKind::MissingFeature, message).help(help))
    }
}

impl Builtin {
    /// The processors for which clang 22 both offers and compiles this builtin, in some wave size.
    pub fn processors(self) -> impl Iterator<Item = Processor> {
        self.working_targets().processors().into_iter().filter_map(Processor::from_name)
    }

    pub(super) fn working_targets(self) -> TargetSet {
        let mut needs = self.needs();
        if back_end::is_half_precision_image(self) {
            needs.0 |= FeatureSet::of("16-bit-insts").0;
        }
        TargetSet(TargetSet::having(needs).0 & !self.gaps().0)
    }
}
