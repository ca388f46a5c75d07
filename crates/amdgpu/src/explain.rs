//! What limits occupancy, how to raise it, and what really fits.

use alloc::vec::Vec;
use core::fmt;

use crate::{
    Bounds, Function, Occupancy, RegisterFile, Registers, Resource, ResourceError, Subtarget,
    Warning,
};

/// An occupancy with its causes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Explanation {
    /// llc's figures.
    pub occupancy: Occupancy,
    /// What each resource in play would allow.
    pub limits: Vec<Limit>,
    /// The resources that hold llc's figure where it is; never empty. It is only
    /// [`Resource::WaveSlots`] when the EU is full.
    pub limiters: Vec<Resource>,
    /// A way to at least one more wave, if there is any.
    pub gain: Option<Gain>,
    /// The second figure, which counts LDS granules and whole workgroups.
    pub resident: Resident,
}

/// The waves per EU that one resource allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limit {
    /// The resource. The limit of LDS is for the function's workgroup sizes.
    pub resource: Resource,
    /// The waves per EU.
    pub waves: u32,
}

/// Changes that, made together, raise llc's figure.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Gain {
    /// The changes; never empty.
    pub changes: Vec<Change>,
    /// llc's figure after them.
    pub waves: u32,
    /// The second figure after them, which shows whether another workgroup really fits.
    pub resident: Resident,
}

/// A new value for one resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Change {
    /// The resource.
    pub resource: Resource,
    /// Its value now. For a range of workgroup sizes, the largest.
    pub from: u32,
    /// The value that it needs. For the workgroup size, the only size.
    pub to: u32,
}

/// What fits on a CU when LDS is rounded up to granules and only whole workgroups count.
///
/// This is not LLVM's figure. It follows from LLVM's hardware parameters and was not measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Resident {
    /// The size that was counted: the largest that the function allows.
    pub workgroup_size: u32,
    /// The bytes of LDS that a workgroup is given.
    pub allocated_lds: u32,
    /// The workgroups on a CU. It is 0 if the registers of even one do not fit.
    pub workgroups_per_cu: u32,
    /// Their waves.
    pub waves_per_cu: u32,
    /// The waves on the busiest EU, to compare with llc's figure.
    pub waves_per_eu: u32,
}

/// The quantity that a [series](Subtarget::series) varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Axis {
    /// VGPRs, from 1 to all that a wave can have.
    Vgprs,
    /// Bytes of LDS, from 0 to all that a workgroup can have.
    Lds,
    /// A single workgroup size, from 1 to the largest.
    WorkgroupSize,
}

/// A stretch of an [`Axis`] over which both figures stay the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    /// The first and last value.
    pub values: Bounds,
    /// llc's figure.
    pub waves: u32,
    /// [`Resident::waves_per_eu`].
    pub resident_waves: u32,
}

impl Subtarget {
    /// The [occupancy](Self::occupancy), what limits it, and what to change to gain a wave.
    pub fn explain(
        &self,
        function: &Function,
        registers: Registers,
    ) -> Result<Explanation, ResourceError> {
        let occupancy = self.occupancy(function, registers)?;
        let limits = self.limits(function, registers, &occupancy);
        let without_lds = self.occupancy_range(occupancy.flat_workgroup_size, 0).max;
        let lds_matters = occupancy.range.max != without_lds;
        let is_limiter = |limit: &&Limit| {
            limit.waves == occupancy.waves
                && match limit.resource {
                    Resource::WaveSlots => true,
                    _ if occupancy.waves == self.max_waves_per_eu() => false,
                    Resource::Lds => lds_matters,
                    _ => true,
                }
        };
        Ok(Explanation {
            limiters: limits.iter().filter(is_limiter).map(|limit| limit.resource).collect(),
            limits,
            gain: self.gain(*function, registers, &occupancy),
            resident: self.resident(function, &occupancy),
            occupancy,
        })
    }

    /// Both figures along a whole axis with all else unchanged, as steps in ascending order that
    /// leave no gap. r600 has no steps along VGPRs.
    pub fn series(
        &self,
        function: &Function,
        registers: Registers,
        axis: Axis,
    ) -> Result<Vec<Step>, ResourceError> {
        self.occupancy(function, registers)?;
        // Nothing changes between one of these values and the next.
        let mut ends: Vec<u32> = match axis {
            Axis::Vgprs => (1..=self.registers.map_or(0, |file| file.arch_vgprs())).collect(),
            Axis::WorkgroupSize => self.whole_wave_sizes().collect(),
            Axis::Lds => {
                let granule = self.lds_granule().unwrap_or(1);
                self.lds_shares().flat_map(|share| [share, share - share % granule]).collect()
            }
        };
        ends.sort_unstable();
        ends.dedup();

        let mut steps: Vec<Step> = Vec::new();
        for end in ends {
            let (mut function, mut registers) = (*function, registers);
            match axis {
                Axis::Vgprs => registers.vgprs = end,
                Axis::Lds => function.lds_bytes = end,
                Axis::WorkgroupSize => function.flat_workgroup_size = Some(Bounds::exactly(end)),
            }
            let occupancy = self.occupancy(&function, registers)?;
            let (waves, resident_waves) =
                (occupancy.waves, self.resident(&function, &occupancy).waves_per_eu);
            match steps.last_mut() {
                Some(last) if (last.waves, last.resident_waves) == (waves, resident_waves) => {
                    last.values.max = end;
                }
                last => {
                    let first = u32::from(axis != Axis::Lds);
                    let start = last.map_or(first, |last| last.values.max + 1);
                    steps.push(Step { values: Bounds::new(start, end), waves, resident_waves });
                }
            }
        }
        Ok(steps)
    }

    fn limits(&self, function: &Function, used: Registers, occupancy: &Occupancy) -> Vec<Limit> {
        let mut limits = Vec::new();
        let mut add = |resource, waves| limits.push(Limit { resource, waves });
        add(Resource::WaveSlots, self.max_waves_per_eu());
        let file = self.registers.map(|file| file.for_function(function));
        if let Some(file) = file {
            add(Resource::Vgprs, file.waves_with_vgprs(occupancy.combined_vgprs));
            add(Resource::Sgprs, file.waves_with_sgprs(file.fixed_sgprs().unwrap_or(used.sgprs)));
        }
        if function.lds_bytes > 0 {
            add(Resource::Lds, occupancy.range.max);
        }
        add(Resource::WorkgroupSize, self.occupancy_range(occupancy.flat_workgroup_size, 0).max);
        let is_dropped =
            occupancy.warnings().any(|w| matches!(w, Warning::WavesPerEuDropped { .. }));
        let max = function.waves_per_eu.and_then(|request| request.max).filter(|_| !is_dropped);
        if let (Some(file), Some(max)) = (file, max) {
            // The maximum acts only through padding, which can be too coarse to reach it.
            let by_vgprs = file.waves_with_vgprs(file.vgpr_padding(max));
            add(Resource::WavesPerEu, by_vgprs.min(file.waves_with_sgprs(file.sgpr_padding(max))));
        }
        limits
    }

    fn resident(&self, function: &Function, occupancy: &Occupancy) -> Resident {
        let workgroup_size = occupancy.flat_workgroup_size.max;
        let waves_per_group = self.waves_per_workgroup(workgroup_size);
        let allocated_lds = function.lds_bytes.next_multiple_of(self.lds_granule().unwrap_or(1));
        let by_registers = self.registers.map_or(self.max_waves_per_eu(), |file| {
            let file = file.for_function(function);
            let by_vgprs = file.waves_with_vgprs(occupancy.padded_vgprs);
            by_vgprs.min(file.waves_with_sgprs(occupancy.padded_sgprs))
        });
        let workgroups_per_cu = self
            .max_workgroups_per_cu(workgroup_size)
            .min(self.local_memory_size().checked_div(allocated_lds).unwrap_or(u32::MAX))
            .min(by_registers * self.eus_per_cu() / waves_per_group);
        let waves_per_cu = workgroups_per_cu * waves_per_group;
        let waves_per_eu = waves_per_cu.div_ceil(self.eus_per_cu());
        Resident { workgroup_size, allocated_lds, workgroups_per_cu, waves_per_cu, waves_per_eu }
    }

    fn gain(&self, mut function: Function, used: Registers, now: &Occupancy) -> Option<Gain> {
        let goal = now.waves + 1;
        if goal > self.max_waves_per_eu() {
            return None;
        }
        let mut changes = Vec::new();
        let mut change = |resource, from, to| changes.push(Change { resource, from, to });

        let registers = match self.registers {
            Some(file) => registers_for(&file.for_function(&function), used, goal)?,
            None => used,
        };
        let (sizes, lds_bytes) =
            self.shape_for(now.flat_workgroup_size, function.lds_bytes, goal)?;
        for (resource, from, to) in [
            (Resource::Vgprs, used.vgprs, registers.vgprs),
            (Resource::Agprs, used.agprs, registers.agprs),
            (Resource::Sgprs, used.sgprs, registers.sgprs),
            (Resource::Lds, function.lds_bytes, lds_bytes),
        ] {
            if from != to {
                change(resource, from, to);
            }
        }
        function.lds_bytes = lds_bytes;
        if sizes != now.flat_workgroup_size {
            change(Resource::WorkgroupSize, now.flat_workgroup_size.max, sizes.max);
            function.flat_workgroup_size = Some(sizes);
        }
        // This comes last because the changes above can make a dropped request valid.
        if self.occupancy(&function, registers).ok()?.waves < goal {
            let from = function.waves_per_eu.as_mut()?.max.replace(goal)?;
            change(Resource::WavesPerEu, from, goal);
        }
        let after = self.occupancy(&function, registers).ok()?;
        let resident = self.resident(&function, &after);
        (after.waves >= goal).then_some(Gain { changes, waves: after.waves, resident })
    }

    /// Workgroup sizes and LDS use that allow `goal` waves. The sizes change only if no cut of LDS
    /// is enough, and then to the nearest size that works.
    fn shape_for(&self, sizes: Bounds, lds_bytes: u32, goal: u32) -> Option<(Bounds, u32)> {
        let fit = |sizes| {
            let cuts = self.lds_shares().filter(|share| *share < lds_bytes);
            let mut amounts = [lds_bytes].into_iter().chain(cuts);
            Some((sizes, amounts.find(|lds| self.occupancy_range(sizes, *lds).max >= goal)?))
        };
        fit(sizes).or_else(|| {
            let others = self.whole_wave_sizes().map(Bounds::exactly).filter_map(fit);
            others.min_by_key(|(other, lds)| (*lds < lds_bytes, other.max.abs_diff(sizes.max)))
        })
    }

    /// The most LDS with which 1, 2, 3 and more workgroups fit.
    fn lds_shares(&self) -> impl Iterator<Item = u32> {
        let (pool, most) = (self.local_memory_size(), self.addressable_local_memory_size());
        (1..=self.wave_slots()).map(move |groups| (pool / groups).min(most))
    }

    fn whole_wave_sizes(&self) -> impl Iterator<Item = u32> {
        (self.wave_size()..=self.max_flat_workgroup_size()).step_by(self.wave_size() as usize)
    }
}

/// The least cut of `used` with which `goal` waves fit.
fn registers_for(file: &RegisterFile, used: Registers, goal: u32) -> Option<Registers> {
    let fits = |sgprs: &u32| file.waves_with_sgprs(file.fixed_sgprs().unwrap_or(*sgprs)) >= goal;
    let sgprs = (0..=used.sgprs).rev().find(fits)?;
    let combined = file.combined_vgprs(used.vgprs, used.agprs);
    let budget = file.max_vgprs_for_waves(goal);
    let (vgprs, agprs) = if file.waves_with_vgprs(combined) >= goal {
        (used.vgprs, used.agprs)
    } else if !file.is_unified() || used.agprs == 0 {
        (used.vgprs.min(budget), used.agprs.min(budget))
    } else if used.agprs > used.vgprs {
        // One more wave at most halves the budget, so the larger bank can take the whole cut.
        (used.vgprs, used.agprs.checked_sub(combined - budget)?)
    } else {
        (budget.checked_sub(used.agprs)? & !3, used.agprs)
    };
    Some(Registers { vgprs, agprs, sgprs })
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { resource, from, to } = self;
        match resource {
            Resource::Lds => write!(f, "cut LDS from {from} to {to} bytes"),
            Resource::WorkgroupSize => write!(f, "use workgroups of exactly {to} workitems"),
            Resource::WavesPerEu => write!(f, "raise the maximum waves per EU from {from} to {to}"),
            _ => write!(f, "cut {resource} from {from} to {to}"),
        }
    }
}
