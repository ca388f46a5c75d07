//! Workgroup sizes, workitem IDs, and the waves that workgroups and LDS allow.

use core::ops::Range;

use crate::warning::{DropReason, Warning};
use crate::{Bounds, CallingConvention, Dimension, Function, Os, Subtarget, WavesRequest};

impl Subtarget {
    /// The workgroup sizes of a function that asks for none.
    pub fn default_flat_workgroup_size(&self, convention: CallingConvention) -> Bounds {
        let max = if convention.is_graphics_stage() {
            self.wave_size()
        } else {
            self.max_flat_workgroup_size()
        };
        Bounds::new(self.min_flat_workgroup_size(), max)
    }

    /// The workgroup sizes in effect: the function's request, or the default if that is invalid.
    pub fn flat_workgroup_size(&self, function: &Function) -> Bounds {
        self.settle_flat_workgroup_size(function).0
    }

    /// The waves per EU that the compiler aims at. The upper end is MIR's `occupancy` before
    /// registers are allocated.
    pub fn waves_per_eu(&self, function: &Function) -> Bounds {
        let sizes = self.flat_workgroup_size(function);
        self.effective_waves_per_eu(function.waves_per_eu, sizes, function.lds_bytes)
    }

    /// [`waves_per_eu`](Self::waves_per_eu) from the values that it depends on.
    pub fn effective_waves_per_eu(
        &self,
        request: Option<WavesRequest>,
        sizes: Bounds,
        lds_bytes: u32,
    ) -> Bounds {
        self.settle_waves_per_eu(request, sizes, self.occupancy_range(sizes, lds_bytes).max).0
    }

    /// The waves in a workgroup of this many workitems, and at least one.
    pub(crate) fn waves_per_workgroup(&self, size: u32) -> u32 {
        (size.saturating_sub(1) >> self.wave_size_log2()) + 1
    }

    /// The waves that each EU must hold for one workgroup of this size to run. On r600, LLVM
    /// counts waves of 64 here, whatever the processor runs.
    pub fn waves_per_eu_for_workgroup(&self, size: u32) -> u32 {
        let waves =
            if self.is_gcn() { self.waves_per_workgroup(size) } else { size.max(1).div_ceil(64) };
        waves.div_ceil(self.eus_per_cu())
    }

    /// The workgroups of this size that the wave slots and barriers of a CU allow.
    pub fn max_workgroups_per_cu(&self, size: u32) -> u32 {
        let barriers = if self.is_wgp_mode() { 32 } else { 16 };
        match self.waves_per_workgroup(size) {
            _ if !self.is_gcn() => 8,
            // A lone wave needs no barrier.
            1 => self.wave_slots(),
            waves => (self.wave_slots() / waves).min(barriers),
        }
    }

    /// LLVM's lowest and highest waves per EU for these workgroup sizes and this LDS use, with no
    /// regard to registers.
    ///
    /// For a range of sizes this is LLVM's estimate from the two ends, which need not be the true
    /// extremes. Sizes outside the subtarget's limits count as the nearest limit.
    pub fn occupancy_range(&self, sizes: Bounds, lds_bytes: u32) -> Bounds {
        let groups_in_lds = self.local_memory_size() / lds_bytes.max(1);
        if groups_in_lds == 0 {
            return Bounds::exactly(1);
        }
        let shape = |size: u32| {
            let size = size.min(self.max_flat_workgroup_size());
            (self.waves_per_workgroup(size), self.max_workgroups_per_cu(size).min(groups_in_lds))
        };
        let (small, small_groups) = shape(sizes.min);
        let (large, large_groups) = shape(sizes.max);
        let (mut low, mut high) = (small * small_groups, large * large_groups);
        if high < low {
            // Large groups leave slots empty, so each end moves to a size between the two that
            // keeps its number of groups.
            let slots = self.wave_slots();
            low = large_groups * slots.div_ceil(large_groups + 1).min(large).max(small);
            high = small_groups * (slots / small_groups).min(large);
        }
        let clamp = |waves: u32| waves.clamp(1, self.max_waves_per_eu());
        Bounds::new(clamp(low / self.eus_per_cu()), clamp(high.div_ceil(self.eus_per_cu())))
    }

    /// LLVM's figure for the LDS that a workgroup can use and still reach this many waves per EU.
    ///
    /// In WGP mode it can exceed the [addressable size](Self::addressable_local_memory_size).
    pub fn max_lds_for_waves(&self, function: &Function, waves_per_eu: u32) -> u32 {
        let waves_per_group = self.waves_per_workgroup(self.flat_workgroup_size(function).max);
        let groups = waves_per_eu.saturating_mul(self.eus_per_cu()) / waves_per_group;
        self.local_memory_size() / groups.max(1)
    }

    /// The highest workitem ID in a dimension. A required size of 0 wraps around, as in LLVM.
    pub fn max_workitem_id(&self, function: &Function, dimension: Dimension) -> u32 {
        self.extent(function, dimension).wrapping_sub(1)
    }

    /// The `range` to attach to a read of the workitem ID. A required size of 0 gives none.
    pub fn workitem_id_range(
        &self,
        function: &Function,
        dimension: Dimension,
    ) -> Option<Range<u32>> {
        Some(0..self.extent(function, dimension)).filter(|range| !range.is_empty())
    }

    /// The sizes to attach as a `range` to a read of the workgroup size. Without a dimension,
    /// as for a load, the required size is not used.
    pub fn local_size_range(
        &self,
        function: &Function,
        dimension: Option<Dimension>,
    ) -> Option<Bounds> {
        match dimension.and_then(|dimension| function.required_size(dimension)) {
            Some(0) => None,
            Some(size) => Some(Bounds::exactly(size)),
            None => Some(Bounds::new(0, self.flat_workgroup_size(function).max)),
        }
    }

    /// Whether only one workitem of a wave is ever active.
    pub fn is_single_lane(&self, function: &Function) -> bool {
        Dimension::ALL.into_iter().all(|dimension| self.max_workitem_id(function, dimension) == 0)
    }

    /// Whether the X ID divided by the wave size is the same throughout a wave.
    pub fn waves_split_x_evenly(&self, function: &Function) -> bool {
        function
            .required_workgroup_size
            .is_some_and(|[x, y, z]| (y <= 1 && z <= 1) || x.is_power_of_two())
    }

    /// Whether waves [split X evenly](Self::waves_split_x_evenly), and the Y and Z IDs are also
    /// the same throughout a wave.
    pub fn waves_split_x_evenly_with_uniform_yz(&self, function: &Function) -> bool {
        function.required_workgroup_size.is_some_and(|[x, y, z]| {
            (y <= 1 && z <= 1) || (x.is_power_of_two() && x >= self.wave_size())
        })
    }

    /// Whether the function follows Mesa's kernel ABI, as everything but a shader does there.
    pub fn is_mesa_kernel(&self, function: &Function) -> bool {
        self.os() == Os::Mesa3d && !function.calling_convention.is_shader()
    }

    /// Whether the OS is HSA or the function is a [Mesa kernel](Self::is_mesa_kernel).
    pub fn is_hsa_or_mesa_kernel(&self, function: &Function) -> bool {
        self.os() == Os::AmdHsa || self.is_mesa_kernel(function)
    }

    pub(crate) fn wave_slots(&self) -> u32 {
        self.max_waves_per_eu() * self.eus_per_cu()
    }

    pub(crate) fn settle_flat_workgroup_size(
        &self,
        function: &Function,
    ) -> (Bounds, Option<Warning>) {
        let used = self.default_flat_workgroup_size(function.calling_convention);
        let Some(requested) = function.flat_workgroup_size else { return (used, None) };
        let limit = self.max_flat_workgroup_size();
        let reason = if requested.min > requested.max {
            DropReason::MinimumAboveMaximum
        } else if requested.min < self.min_flat_workgroup_size() {
            DropReason::ZeroMinimum
        } else if requested.max > limit {
            DropReason::AboveHardwareLimit { limit }
        } else {
            return (requested, None);
        };
        (used, Some(Warning::WorkgroupSizeDropped { requested, used, reason }))
    }

    /// `reachable` is the upper end of the occupancy range.
    pub(crate) fn settle_waves_per_eu(
        &self,
        request: Option<WavesRequest>,
        sizes: Bounds,
        reachable: u32,
    ) -> (Bounds, Option<Warning>) {
        let needed = self.waves_per_eu_for_workgroup(sizes.max).min(reachable);
        let used = Bounds::new(needed, reachable);
        let Some(requested) = request else { return (used, None) };
        let limit = self.max_waves_per_eu();
        let (min, max) = (requested.min, requested.max.unwrap_or(limit));
        let reason = if min == 0 {
            DropReason::ZeroMinimum
        } else if requested.max.is_some() && min > max {
            DropReason::MinimumAboveMaximum
        } else if min.max(max) > limit {
            DropReason::AboveHardwareLimit { limit }
        } else if min < needed {
            DropReason::BelowOneWorkgroup { workgroup_size: sizes.max, needed }
        } else if min > reachable {
            DropReason::Unreachable { reachable }
        } else {
            return (Bounds::new(min, max.min(reachable)), None);
        };
        (used, Some(Warning::WavesPerEuDropped { requested, used, reason }))
    }

    fn extent(&self, function: &Function, dimension: Dimension) -> u32 {
        function.required_size(dimension).unwrap_or_else(|| self.flat_workgroup_size(function).max)
    }
}
