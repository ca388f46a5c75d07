//! One attribute of a kernel, and what clang demands of its arguments.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::FindingKind::{InvalidValue, NotConstant, WrongLanguage};
use super::{Finding, Language};

/// An attribute of a kernel, with its arguments evaluated.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute {
    /// Which attribute it is.
    pub kind: AttributeKind,
    /// Its arguments, however many were written.
    pub arguments: Vec<Value>,
    /// For [`AttributeKind::Other`], the name that may have been meant.
    pub(super) help: Option<String>,
}

/// The attributes that bear on a kernel's launch and registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttributeKind {
    /// `amdgpu_flat_work_group_size(MIN, MAX)`.
    FlatWorkGroupSize,
    /// `amdgpu_waves_per_eu(MIN[, MAX])`.
    WavesPerEu,
    /// `amdgpu_num_sgpr(N)`.
    NumSgpr,
    /// `amdgpu_num_vgpr(N)`.
    NumVgpr,
    /// `amdgpu_max_num_work_groups(X[, Y[, Z]])`.
    MaxNumWorkGroups,
    /// OpenCL's `reqd_work_group_size(X, Y, Z)`.
    ReqdWorkGroupSize,
    /// OpenCL's `work_group_size_hint(X, Y, Z)`, which changes no IR attribute.
    WorkGroupSizeHint,
    /// CUDA's `launch_bounds`, which has no effect on an AMD GPU.
    LaunchBounds,
    /// Any other attribute. It is passed over with a warning.
    Other,
}

/// The value of an attribute's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Value {
    /// An `int`. Where a negative one is allowed, it wraps to 32 unsigned bits.
    Int(i32),
    /// An integer of an unsigned or wider type, which must lie within 32 unsigned bits.
    Integer(i128),
    /// Anything that is not an integer constant.
    NotInteger,
}

impl Attribute {
    /// An attribute with these arguments.
    pub fn new(kind: AttributeKind, arguments: impl IntoIterator<Item: Into<Value>>) -> Self {
        Self { kind, arguments: arguments.into_iter().map(Into::into).collect(), help: None }
    }

    /// The arguments, with those left out filled in, or the first fault.
    pub(super) fn check(&self, language: Language) -> Result<[u32; 3], Finding> {
        use AttributeKind::*;
        let (kind, name) = (self.kind, self.kind.name());
        let (least, most) = match kind {
            Other => return Ok([0; 3]),
            LaunchBounds if language == Language::OpenCl => return Ok([0; 3]),
            NumSgpr | NumVgpr => (1, 1),
            WavesPerEu => (1, 2),
            MaxNumWorkGroups | LaunchBounds => (1, 3),
            FlatWorkGroupSize => (2, 2),
            ReqdWorkGroupSize | WorkGroupSizeHint => (3, 3),
        };
        if !(least..=most).contains(&self.arguments.len()) {
            return Err(Finding::count(name, least, Some(most), self.arguments.len()));
        }

        let is_size = matches!(kind, ReqdWorkGroupSize | WorkGroupSizeHint);
        let is_count = is_size || kind == MaxNumWorkGroups;
        // clang lets a size be zero if it is zero in every dimension.
        let may_be_zero =
            !is_count || is_size && self.arguments.iter().all(|value| value.is_zero());
        let mut values = [u32::from(is_count); 3];
        for (position, &argument) in self.arguments.iter().enumerate() {
            let fault = |kind, what: &str| {
                Finding::new(kind, format!("argument {position} of `{name}` {what}")).at(position)
            };
            values[position] = match argument {
                Value::NotInteger => {
                    return Err(fault(NotConstant, "must be an integer constant")
                        .help("write the value in place of a macro or a named constant"));
                }
                Value::Int(value) if is_count && value < 0 => {
                    return Err(fault(InvalidValue, &format!("must be at least 1, not {value}")));
                }
                _ if argument.is_zero() && !may_be_zero => {
                    return Err(fault(InvalidValue, "must be at least 1, not 0"));
                }
                Value::Int(value) => value.cast_unsigned(),
                Value::Integer(value) => u32::try_from(value).map_err(|_| {
                    fault(InvalidValue, &format!("is {value}, which does not fit 32 unsigned bits"))
                })?,
            };
        }

        let [min, max, _] = values;
        let fault = |position, message| Err(Finding::new(InvalidValue, message).at(position));
        match kind {
            FlatWorkGroupSize | WavesPerEu if min == 0 && max != 0 => {
                fault(0, format!("`{name}` has a maximum of {max}, so its minimum cannot be 0"))
            }
            WavesPerEu if max == 0 => Ok(values),
            FlatWorkGroupSize | WavesPerEu if min > max => {
                fault(1, format!("`{name}` has a maximum of {max}, below its minimum of {min}"))
            }
            _ if is_size && language != Language::OpenCl => {
                Err(Finding::new(WrongLanguage, format!("`{name}` is for OpenCL kernels only"))
                    .help("HIP bounds the size with `amdgpu_flat_work_group_size`"))
            }
            _ => Ok(values),
        }
    }
}

impl AttributeKind {
    pub(super) const NAMED: &[Self] = &[
        Self::FlatWorkGroupSize,
        Self::WavesPerEu,
        Self::NumSgpr,
        Self::NumVgpr,
        Self::MaxNumWorkGroups,
        Self::ReqdWorkGroupSize,
        Self::WorkGroupSizeHint,
        Self::LaunchBounds,
    ];

    /// The kind that is spelled `name` or `__name__`, or else [`Other`](Self::Other).
    pub fn from_name(name: &str) -> Self {
        let name = name.strip_prefix("__").and_then(|rest| rest.strip_suffix("__")).unwrap_or(name);
        Self::NAMED.iter().copied().find(|kind| kind.name() == name).unwrap_or(Self::Other)
    }

    /// The spelling in source code, which is empty for [`Other`](Self::Other).
    pub fn name(self) -> &'static str {
        match self {
            Self::FlatWorkGroupSize => "amdgpu_flat_work_group_size",
            Self::WavesPerEu => "amdgpu_waves_per_eu",
            Self::NumSgpr => "amdgpu_num_sgpr",
            Self::NumVgpr => "amdgpu_num_vgpr",
            Self::MaxNumWorkGroups => "amdgpu_max_num_work_groups",
            Self::ReqdWorkGroupSize => "reqd_work_group_size",
            Self::WorkGroupSizeHint => "work_group_size_hint",
            Self::LaunchBounds => "launch_bounds",
            Self::Other => "",
        }
    }
}

impl Value {
    fn is_zero(self) -> bool {
        matches!(self, Self::Int(0) | Self::Integer(0))
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<u32> for Value {
    fn from(value: u32) -> Self {
        Self::Integer(value.into())
    }
}

impl From<i64> for Value {
    fn from(value: i64) -> Self {
        Self::Integer(value.into())
    }
}

impl From<u64> for Value {
    fn from(value: u64) -> Self {
        Self::Integer(value.into())
    }
}
