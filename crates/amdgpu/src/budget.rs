//! The registers that the allocator may give a function.

use crate::generated::Feature;
use crate::{CallingConvention, Function, Generation, Os, Setting, Subtarget};

impl Subtarget {
    /// The combined VGPRs that the register allocator may give the function. None on r600.
    pub fn vgpr_budget(&self, function: &Function) -> Option<u32> {
        let file = self.registers?.for_function(function);
        let waves = self.waves_per_eu(function);
        let most = file.max_vgprs_for_waves(waves.min);
        // On a unified file, the request is doubled to leave as many AGPRs.
        let scale = if file.is_unified() { 2 } else { 1 };
        let requested = function.vgpr_limit.filter(|limit| *limit != most);
        let requested = requested.map_or(most, |limit| limit.saturating_mul(scale));
        Some(requested.max(file.vgpr_padding(waves.max)).min(most))
    }

    /// The SGPRs that the register allocator may give the function, without the reserved ones.
    /// None on r600.
    ///
    /// A [limit](Function::sgpr_limit) is raised to the SGPRs that the function is started with.
    /// Those are counted for a kernel that has arguments and declines no input with an
    /// `amdgpu-no-*` attribute, and for a shader that has no `inreg` arguments.
    pub fn sgpr_budget(&self, function: &Function) -> Option<u32> {
        let file = self.registers?;
        let waves = self.waves_per_eu(function);
        let (most, reserved) = (file.max_sgprs_for_waves(waves.min), self.reserved_sgprs(function));
        let requested = (function.sgpr_limit)
            .filter(|limit| *limit > reserved)
            .map(|limit| limit.max(self.preloaded_sgprs(function)))
            .filter(|limit| (file.sgpr_padding(waves.max)..=most).contains(limit));
        let total = file.fixed_sgprs().or(requested).unwrap_or(most);
        Some(total.saturating_sub(reserved).min(most).min(file.addressable_sgprs()))
    }

    /// VCC, and before gfx10 the pairs for flat scratch and XNACK.
    fn reserved_sgprs(&self, function: &Function) -> u32 {
        let has_flat_scratch = self.initializes_flat_scratch(function)
            || self.features.has(Feature::architected_flat_scratch);
        match self.generation() {
            generation if generation >= Generation::Gfx10 => 2,
            Generation::VolcanicIslands | Generation::Gfx9 if has_flat_scratch => 6,
            Generation::SeaIslands if has_flat_scratch => 4,
            _ if matches!(self.target_id().xnack(), Setting::Any | Setting::On) => 4,
            _ => 2,
        }
    }

    /// The user and system SGPRs of a kernel. A shader's are too few to raise a valid limit.
    fn preloaded_sgprs(&self, function: &Function) -> u32 {
        if !function.calling_convention.is_kernel() {
            return 0;
        }
        let has = |feature| self.features.has(feature);
        let is_architected = has(Feature::architected_flat_scratch);
        let has_scratch_descriptor = self.is_hsa_or_mesa_kernel(function)
            && !is_architected
            && !has(Feature::enable_flat_scratch);
        // The dispatch, queue and kernarg pointers and the dispatch ID take a pair each. So does
        // the base of flat scratch, except on PAL, where the kernel loads it.
        let is_passed = self.initializes_flat_scratch(function) && self.os() != Os::AmdPal;
        let pairs = 4 + u32::from(is_passed);
        let workgroup_ids = if has(Feature::architected_sgprs) { 0 } else { 3 };
        let mut count = 4 * u32::from(has_scratch_descriptor) + 2 * pairs + workgroup_ids;
        if has(Feature::user_sgpr_init16_bug) && self.wave_size() == 32 {
            count = count.max(16);
        }
        // The wave's offset in scratch memory comes last.
        count + u32::from(!is_architected)
    }

    /// Whether the function sets up flat scratch itself.
    fn initializes_flat_scratch(&self, function: &Function) -> bool {
        use CallingConvention::{Chain, ChainPreserve};
        let has = |feature| self.features.has(feature);
        let convention = function.calling_convention;
        let is_entry = convention.is_kernel()
            || convention.is_shader() && !matches!(convention, Chain | ChainPreserve);
        let is_wanted = has(Feature::enable_flat_scratch) && is_entry
            || self.is_hsa_or_mesa_kernel(function) && convention.is_kernel();
        is_wanted && has(Feature::flat_address_space) && !has(Feature::architected_flat_scratch)
    }
}
