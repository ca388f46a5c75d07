//! A kernel's attributes taken together: the IR attributes they give, and what comes of those.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::AttributeKind::{self, *};
use super::FindingKind::{self, BackEndFails, Ignored, Inconsistent};
use super::{Attribute, Finding, Language};
use crate::{Bounds, Function, Registers, Subtarget, Warning, WavesRequest};

/// A lower `amdgpu-num-sgpr` may not hold a kernel's inputs, which depend on what its body uses.
const FEWEST_SAFE_SGPRS: u32 = 16;
/// VCC, flat scratch and the XNACK mask, which `amdgpu-num-sgpr` counts and a budget does not.
const MOST_RESERVED_SGPRS: u32 = 6;

/// The result of [`check_attributes`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct CheckedAttributes {
    /// The kernel, unless there are errors.
    pub kernel: Option<Kernel>,
    /// The first error of each attribute that has one, or else the warnings.
    pub findings: Vec<Finding>,
}

/// A kernel with the IR attributes that clang gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Kernel(Function);

/// Checks a kernel's attributes as clang does, and holds the result against the back end's limits.
pub fn check_attributes(
    subtarget: &Subtarget,
    language: Language,
    attributes: &[Attribute],
) -> CheckedAttributes {
    let (mut written, mut errors) = (Written::default(), Vec::new());
    for (index, attribute) in attributes.iter().enumerate() {
        match attribute.check(language) {
            Ok(values) => written.add(index, attribute, values),
            Err(error) => errors.push(error.of(index)),
        }
    }
    if !errors.is_empty() {
        return CheckedAttributes { kernel: None, findings: errors };
    }
    let function = written.function(language);
    written.check_required_size(&function);
    written.check_occupancy(subtarget, &function);
    written.check_vgprs(subtarget, &function);
    written.check_sgprs(subtarget, &function);
    written.warnings.sort_by_key(|warning| warning.attribute);
    CheckedAttributes { kernel: Some(Kernel(function)), findings: written.warnings }
}

impl Kernel {
    /// The kernel as [`Subtarget::occupancy`] and the other queries take it.
    pub fn function(&self) -> Function {
        self.0
    }

    /// The key and value of each IR attribute, in the order that LLVM prints them.
    pub fn ir_attributes(&self) -> impl Iterator<Item = (&'static str, String)> + use<> {
        let function = &self.0;
        [
            ("amdgpu-flat-work-group-size", function.flat_workgroup_size.map(|v| v.to_string())),
            (
                "amdgpu-max-num-workgroups",
                function.max_workgroups.map(|[x, y, z]| format!("{x},{y},{z}")),
            ),
            ("amdgpu-num-sgpr", function.sgpr_limit.map(|v| v.to_string())),
            ("amdgpu-num-vgpr", function.vgpr_limit.map(|v| v.to_string())),
            ("amdgpu-waves-per-eu", function.waves_per_eu.map(|v| v.to_string())),
        ]
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
    }
}

/// The first attribute of each kind, which is the one that counts.
#[derive(Default)]
struct Written {
    first: Vec<(AttributeKind, usize, [u32; 3])>,
    warnings: Vec<Finding>,
}

impl Written {
    fn add(&mut self, index: usize, attribute: &Attribute, values: [u32; 3]) {
        let kind = attribute.kind;
        let warning = match (kind, self.values(kind)) {
            (Other, _) => Finding {
                help: attribute.help.clone(),
                ..Finding::new(Ignored, "not an AMDGPU attribute, so it is passed over")
            },
            (LaunchBounds, _) => {
                Finding::new(Ignored, "`launch_bounds` has no effect on an AMD GPU").help(
                    "HIP's `__launch_bounds__` macro stands for `amdgpu_flat_work_group_size` \
                     and `amdgpu_waves_per_eu`",
                )
            }
            (_, None) => return self.first.push((kind, index, values)),
            (_, Some(first)) if first == values => return,
            (_, Some(_)) => {
                Finding::new(Ignored, "this attribute is repeated, and only the first counts")
            }
        };
        self.warnings.push(warning.of(index));
    }

    fn values(&self, kind: AttributeKind) -> Option<[u32; 3]> {
        self.first.iter().find(|entry| entry.0 == kind).map(|entry| entry.2)
    }

    /// The arguments of an attribute whose first is not 0, which is how one is switched off.
    fn active(&self, kind: AttributeKind) -> Option<[u32; 3]> {
        self.values(kind).filter(|values| values[0] != 0)
    }

    fn warn(&mut self, about: AttributeKind, kind: FindingKind, message: String) {
        let attribute = self.first.iter().find(|entry| entry.0 == about).map(|entry| entry.1);
        self.warnings.push(Finding { attribute, ..Finding::new(kind, message) });
    }

    fn function(&self, language: Language) -> Function {
        let flat_workgroup_size =
            match (self.active(FlatWorkGroupSize), self.values(ReqdWorkGroupSize)) {
                (Some([min, max, _]), _) => Some(Bounds::new(min, max)),
                (None, Some([x, y, z])) => Some(Bounds::exactly(x.wrapping_mul(y).wrapping_mul(z))),
                // Writing (0, 0) removes the language's default too.
                (None, None) if self.values(FlatWorkGroupSize).is_some() => None,
                (None, None) => Some(Bounds::new(1, language.default_max_work_group_size())),
            };
        let waves = |[min, max, _]: [u32; 3]| WavesRequest { min, max: (max != 0).then_some(max) };
        Function {
            flat_workgroup_size: flat_workgroup_size.filter(|size| size.min != 0),
            waves_per_eu: self.active(WavesPerEu).map(waves),
            required_workgroup_size: self.values(ReqdWorkGroupSize),
            max_workgroups: self.values(MaxNumWorkGroups),
            vgpr_limit: self.active(NumVgpr).map(|values| values[0]),
            sgpr_limit: self.active(NumSgpr).map(|values| values[0]),
            ..Function::kernel()
        }
    }

    fn check_required_size(&mut self, function: &Function) {
        let Some(size) = function.required_workgroup_size else { return };
        let total: u128 = size.into_iter().map(u128::from).product();
        let message = match (u32::try_from(total), function.flat_workgroup_size) {
            (Ok(0), _) => "a required size of 0 fits no launch".into(),
            (Err(_), _) => format!("the required size of {total} workitems overflows 32 bits"),
            (Ok(total), Some(Bounds { min, max })) if !(min..=max).contains(&total) => format!(
                "the required size of {total} workitems is outside the flat workgroup size of \
                 {min} to {max}, which the kernel is compiled for"
            ),
            _ => return,
        };
        self.warn(ReqdWorkGroupSize, Inconsistent, message);
    }

    fn check_occupancy(&mut self, subtarget: &Subtarget, function: &Function) {
        // A kernel that uses nothing exceeds no limit, so the query does not fail.
        let occupancy = subtarget.occupancy(function, Registers::default());
        for warning in occupancy.iter().flat_map(|occupancy| occupancy.warnings()) {
            let about = match warning {
                Warning::WorkgroupSizeDropped { .. }
                    if self.active(FlatWorkGroupSize).is_some() =>
                {
                    FlatWorkGroupSize
                }
                Warning::WorkgroupSizeDropped { .. } => ReqdWorkGroupSize,
                _ => WavesPerEu,
            };
            self.warn(about, Ignored, warning.to_string());
        }
    }

    fn check_vgprs(&mut self, subtarget: &Subtarget, function: &Function) {
        let Some(limit) = function.vgpr_limit else { return };
        let (Some(file), Some(budget)) =
            (subtarget.register_file(), subtarget.vgpr_budget(function))
        else {
            return self.warn(NumVgpr, Ignored, "r600 has no VGPRs to limit".into());
        };
        // On a unified file, the limit is doubled to leave as many AGPRs.
        let (wanted, what) = match file.is_unified() {
            true => (2 * u64::from(limit), format!("{limit} VGPRs and as many AGPRs")),
            false => (u64::from(limit), format!("{limit} VGPRs")),
        };
        let Bounds { min, max } = subtarget.waves_per_eu(function);
        if wanted > budget.into() {
            let message = format!(
                "a limit of {what} has no effect: at {min} or more waves per EU, \
                 a wave has at most {budget}"
            );
            self.warn(NumVgpr, Ignored, message);
        } else if wanted < budget.into() {
            let message = format!(
                "a limit of {what} is raised to {budget}, which {max} or fewer waves per EU imply"
            );
            self.warn(NumVgpr, Ignored, message);
        } else if limit == 1 {
            let message = "register allocation fails on almost any kernel with one VGPR";
            self.warn(NumVgpr, BackEndFails, message.into());
        }
    }

    fn check_sgprs(&mut self, subtarget: &Subtarget, function: &Function) {
        let Some(limit) = function.sgpr_limit else { return };
        let unlimited = Function { sgpr_limit: None, ..*function };
        let Some(budget) = subtarget.sgpr_budget(&unlimited) else {
            return self.warn(NumSgpr, Ignored, "r600 has no SGPRs to limit".into());
        };
        if subtarget.sgpr_budget(function) == Some(budget) {
            if !(budget..=budget + MOST_RESERVED_SGPRS).contains(&limit) {
                let waves = subtarget.waves_per_eu(function);
                let message = format!(
                    "a limit of {limit} SGPRs is ignored: at {} to {} waves per EU, \
                     the kernel gets {budget} and the reserved ones",
                    waves.min, waves.max
                );
                self.warn(NumSgpr, Ignored, message);
            }
        } else if limit < FEWEST_SAFE_SGPRS {
            let message = format!(
                "a limit of {limit} SGPRs cannot hold a kernel's inputs: \
                 the back end raises it, or fails"
            );
            self.warn(NumSgpr, BackEndFails, message);
        }
    }
}
