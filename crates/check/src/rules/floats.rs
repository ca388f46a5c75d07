//! Float controls, which a capability offers for some width and a property for each.

use spirv::{ExecutionMode, FPFastMathMode};
use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_resolve::vulkan::{Fact, Feature, Property};

use super::{Rules, runtime};

/// Values of `VkShaderFloatControlsIndependence`.
const ONLY_32_BITS_ARE_INDEPENDENT: u32 = 0;
const ALL_ARE_INDEPENDENT: u32 = 1;

/// Each rule is named after its property.
macro_rules! rules {
    ($($mode:ident: $($feature:ident $number:literal),*;)*) => {
        [$((
            ExecutionMode::$mode,
            [$((Feature::$feature, runtime!(stringify!($feature), "-", $number))),*],
        )),*]
    };
}

/// For each mode, the property and the rule for 16, 32 and 64 bits.
const BY_WIDTH: [(ExecutionMode, [(Feature, &str); 3]); 6] = rules! {
    SignedZeroInfNanPreserve:
        shaderSignedZeroInfNanPreserveFloat16 "06293",
        shaderSignedZeroInfNanPreserveFloat32 "06294",
        shaderSignedZeroInfNanPreserveFloat64 "06295";
    DenormPreserve:
        shaderDenormPreserveFloat16 "06296",
        shaderDenormPreserveFloat32 "06297",
        shaderDenormPreserveFloat64 "06298";
    DenormFlushToZero:
        shaderDenormFlushToZeroFloat16 "06299",
        shaderDenormFlushToZeroFloat32 "06300",
        shaderDenormFlushToZeroFloat64 "06301";
    RoundingModeRTE:
        shaderRoundingModeRTEFloat16 "06302",
        shaderRoundingModeRTEFloat32 "06303",
        shaderRoundingModeRTEFloat64 "06304";
    RoundingModeRTZ:
        shaderRoundingModeRTZFloat16 "06305",
        shaderRoundingModeRTZFloat32 "06306",
        shaderRoundingModeRTZFloat64 "06307";
    FPFastMathDefault:
        shaderSignedZeroInfNanPreserveFloat16 "09559",
        shaderSignedZeroInfNanPreserveFloat32 "09561",
        shaderSignedZeroInfNanPreserveFloat64 "09563";
};

const WIDTHS: [u32; 3] = [16, 32, 64];

impl Rules<'_> {
    pub(super) fn float_controls(&mut self) {
        let (mut denormals, mut rounding) = ([None; 3], [None; 3]);
        for (mode, parameters) in self.modes() {
            let Some((_, rules)) = BY_WIDTH.iter().find(|&&(row, _)| row == mode) else { continue };
            let width = match (mode, parameters) {
                (ExecutionMode::FPFastMathDefault, &[ty, flags]) => self.preserved_width(ty, flags),
                _ => parameters.first().copied(),
            };
            let Some(slot) = WIDTHS.iter().position(|&known| Some(known) == width) else {
                continue;
            };
            let (feature, rule) = rules[slot];
            self.need_feature(feature, format!("{mode:?} for {}-bit floats", WIDTHS[slot]), rule);
            match mode {
                ExecutionMode::DenormPreserve | ExecutionMode::DenormFlushToZero => {
                    denormals[slot] = Some(mode);
                }
                ExecutionMode::RoundingModeRTE | ExecutionMode::RoundingModeRTZ => {
                    rounding[slot] = Some(mode);
                }
                _ => {}
            }
        }
        self.independence(
            denormals,
            Property::DenormBehaviorIndependence,
            runtime!("denormBehaviorIndependence-06289"),
            runtime!("denormBehaviorIndependence-06290"),
        );
        self.independence(
            rounding,
            Property::RoundingModeIndependence,
            runtime!("roundingModeIndependence-06291"),
            runtime!("roundingModeIndependence-06292"),
        );
    }

    /// The width of a type, if these fast-math flags keep its signed zeros, infinities or NaNs.
    fn preserved_width(&self, ty: u32, flags: u32) -> Option<u32> {
        let fast = FPFastMathMode::NSZ | FPFastMathMode::NOT_INF | FPFastMathMode::NOT_NAN;
        let flags = FPFastMathMode::from_bits_retain(self.contents.integer(flags).ok()? as u32);
        let width = self.contents.ty(self.contents.type_named(ty)?).kind.width();
        width.filter(|_| !flags.contains(fast))
    }

    /// A width for which no mode is given conflicts with none.
    fn independence(
        &mut self,
        modes: [Option<ExecutionMode>; 3],
        property: Property,
        if_only_32_bits: &'static str,
        if_none: &'static str,
    ) {
        let conflict = |a: usize, b: usize| {
            let (first, second) = modes[a].zip(modes[b]).filter(|(a, b)| a != b)?;
            Some(format!("{first:?} for {} bits with {second:?} for {}", WIDTHS[a], WIDTHS[b]))
        };
        let is = |value| Requirement::Api(Fact::Equals(property, value));
        if let Some(because) = conflict(0, 2) {
            self.need(is(ALL_ARE_INDEPENDENT), because, if_only_32_bits);
        } else if let Some(because) = conflict(0, 1).or_else(|| conflict(1, 2)) {
            let any_of = [ONLY_32_BITS_ARE_INDEPENDENT, ALL_ARE_INDEPENDENT].map(is);
            self.needs.push(Need::any_of(any_of, because).by_rule(if_none));
        }
    }
}
