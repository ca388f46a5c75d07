//! Cooperative-matrix shapes, which no report holds, from public sources.

use spirv_target_attr::{CoopMatrixPropsKhrKey as Shape, ScalarType, Support};

use crate::Driver;
use crate::vulkan::{Facts, Feature};

const BF16: ScalarType = ScalarType::BF16;
const F16: ScalarType = ScalarType::F16;
const F32: ScalarType = ScalarType::F32;
const S8: ScalarType = ScalarType::SI8;
const S32: ScalarType = ScalarType::SI32;
const U8: ScalarType = ScalarType::UI8;
const U32: ScalarType = ScalarType::UI32;

/// A driver's whole list for one family. The `bf16` shapes come last.
pub(super) struct List {
    shapes: &'static [Shape],
    pub(super) source: &'static str,
}

impl List {
    /// The list for a device that has cooperative matrices, where a source states one.
    pub(super) fn find(driver: Driver, architecture: &str, facts: &Facts) -> Option<Self> {
        if facts.feature(Feature::cooperativeMatrix) != Support::Yes {
            return None;
        }
        let (shapes, source): (&[Shape], _) = match (driver, architecture) {
            (Driver::RADV, "RDNA 3" | "RDNA 4") => (&RADV, RADV_SOURCE),
            (Driver::AMDVLK, _) => (&AMD, AMDVLK_SOURCE),
            (Driver::AMD, "RDNA 2") => (&AMD, CLEAVE_SOURCE),
            (Driver::AMD, "RDNA 3") => (&AMD, EXECUTORCH_SOURCE),
            (Driver::NVIDIA, "Ampere") => (&NVIDIA, AMPERE_SOURCE),
            (Driver::NVIDIA, "Ada") => (&NVIDIA, CLEAVE_SOURCE),
            (Driver::ANV, "Gen9" | "Gen11" | "Xe-LP") => (&INTEL_EMULATED, ANV_SOURCE),
            (Driver::ANV, "Xe-HPG") => (&INTEL_XE_HPG, ANV_SOURCE),
            (Driver::ANV, "Xe2") => (&INTEL_XE2, ANV_SOURCE),
            _ => return None,
        };
        Some(Self { shapes, source })
    }

    /// The shapes without those whose element type the device's driver did not yet have.
    pub(super) fn on(&self, facts: &Facts) -> &'static [Shape] {
        let has_bf16 = facts.feature(Feature::shaderBFloat16CooperativeMatrix) == Support::Yes;
        &self.shapes[..self.shapes.partition_point(|shape| has_bf16 || shape.a_type != BF16)]
    }
}

const RADV_SOURCE: &str = "Mesa 02d195a3, src/amd/vulkan/radv_physical_device.c";
const ANV_SOURCE: &str = "Mesa 1c69aec1, src/intel/vulkan/anv_physical_device.c";
const AMDVLK_SOURCE: &str = "GPUOpen-Drivers/xgl e9782eb, icd/api/vk_physical_device.cpp";
const EXECUTORCH_SOURCE: &str = "pytorch/executorch pull request 18726";
const CLEAVE_SOURCE: &str = "doomtr666/cleave 07c98ec2, doc/plan-quantization.md";
const AMPERE_SOURCE: &str = "SilyNoMeta/OpenDLSS-NR 53f1f46d, docs/ampere/PLAN.md";

/// AMD's only size, with the types of A, B and the sum.
const fn cube(a: ScalarType, b_type: ScalarType, sum: ScalarType) -> Shape {
    Shape { b_type, ..Shape::new([16, 16, 16], a, sum) }
}

const fn saturating(shape: Shape) -> Shape {
    Shape { acc_sat: true, ..shape }
}

static RADV: [Shape; 16] = [
    cube(F16, F16, F16),
    cube(F16, F16, F32),
    cube(U8, U8, U32),
    cube(U8, S8, U32),
    cube(S8, U8, U32),
    cube(S8, S8, U32),
    cube(U8, U8, S32),
    cube(U8, S8, S32),
    cube(S8, U8, S32),
    cube(S8, S8, S32),
    saturating(cube(U8, U8, S32)),
    saturating(cube(U8, S8, S32)),
    saturating(cube(S8, U8, S32)),
    saturating(cube(S8, S8, S32)),
    cube(BF16, BF16, BF16),
    cube(BF16, BF16, F32),
];

static AMD: [Shape; 11] = [
    cube(F16, F16, F16),
    cube(F16, F16, F32),
    cube(U8, U8, S32),
    cube(U8, S8, S32),
    cube(S8, U8, S32),
    cube(S8, S8, S32),
    saturating(cube(F16, F16, F16)),
    saturating(cube(U8, U8, S32)),
    saturating(cube(U8, S8, S32)),
    saturating(cube(S8, U8, S32)),
    saturating(cube(S8, S8, S32)),
];

static NVIDIA: [Shape; 11] = [
    Shape::new([16, 16, 16], F16, F16),
    Shape::new([16, 8, 16], F16, F16),
    Shape::new([16, 8, 8], F16, F16),
    Shape::new([16, 16, 16], F16, F32),
    Shape::new([16, 8, 16], F16, F32),
    Shape::new([16, 8, 8], F16, F32),
    Shape::new([16, 16, 32], U8, U32),
    Shape::new([16, 16, 32], S8, S32),
    Shape::new([16, 8, 32], U8, U32),
    Shape::new([16, 8, 32], S8, S32),
    Shape::new([16, 16, 16], BF16, F32),
];

/// GPUs without matrix units, on which the driver uses ordinary arithmetic.
static INTEL_EMULATED: [Shape; 4] = [
    Shape::new([8, 8, 16], F16, F16),
    Shape::new([8, 8, 16], F16, F32),
    Shape::new([8, 8, 32], S8, S32),
    Shape::new([8, 8, 32], U8, U32),
];

static INTEL_XE_HPG: [Shape; 4] = [
    Shape::new([8, 8, 16], F16, F32),
    Shape::new([8, 8, 32], S8, S32),
    Shape::new([8, 8, 32], U8, U32),
    Shape::new([8, 8, 16], BF16, F32),
];

static INTEL_XE2: [Shape; 6] = [
    Shape::new([8, 16, 16], F16, F16),
    Shape::new([8, 16, 16], F16, F32),
    Shape::new([8, 16, 32], S8, S32),
    Shape::new([8, 16, 32], U8, U32),
    Shape::new([8, 16, 16], BF16, BF16),
    Shape::new([8, 16, 16], BF16, F32),
];
