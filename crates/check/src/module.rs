//! A module, its entry points and what each of them needs.

use std::fmt;
use std::sync::{Arc, OnceLock};

use spirv::ExecutionModel;
use spirv_target_attr::verdict::Need;
use spirv_target_attr::{Capability, Extension, Version};
use spirv_target_resolve::vulkan::Fact;

use crate::{Error, Specialization, read};

/// What has been read of a SPIR-V module, with its specialization constants folded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    pub(crate) version: Declared<Version, (u8, u8)>,
    pub(crate) capabilities: Vec<Declared<Capability, u32>>,
    pub(crate) extensions: Vec<Declared<Extension, String>>,
    pub(crate) spec_ids: Vec<u32>,
    pub(crate) shared_needs: Arc<[Need<Fact>]>,
    pub(crate) entry_points: Vec<EntryPoint>,
}

/// Something that a module declares, which may be newer than our tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declared<T, Raw> {
    /// Our tables have it.
    Known(T),
    /// They do not, so here it is as the module has it.
    Unknown(Raw),
}

/// One entry point of a module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EntryPoint {
    pub(crate) name: String,
    pub(crate) stage: Stage,
    pub(crate) workgroup_size: Option<[u32; 3]>,
    pub(crate) workgroup_memory: u64,
    pub(crate) workgroup_variables: Vec<WorkgroupVariable>,
    pub(crate) push_constant_bytes: u64,
    pub(crate) needs: EntryNeeds,
}

/// An entry point's needs. The module's are copied in only on request, since a module can have
/// thousands of entry points.
#[derive(Clone, Debug)]
pub(crate) struct EntryNeeds {
    shared: Arc<[Need<Fact>]>,
    own: Box<[Need<Fact>]>,
    all: OnceLock<Box<[Need<Fact>]>>,
}

/// An entry point's execution model. `Display` gives its name in SPIR-V.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stage(pub(crate) u32);

/// A variable's share of workgroup memory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct WorkgroupVariable {
    /// Its ID in the module.
    pub id: u32,
    /// Its name, if the module has one. This is the module's text, and may hold any character.
    pub name: Option<String>,
    /// Where it starts. Blocks alias each other, and all start at zero.
    pub offset: u64,
    /// Its size, with the padding inside it.
    pub bytes: u64,
}

impl Module {
    /// Reads a module in either byte order.
    pub fn read(bytes: &[u8], specialization: &Specialization) -> Result<Self, Error> {
        read::module(bytes, specialization)
    }

    /// The SPIR-V version, or the major and minor numbers of one that is newer than our tables.
    pub fn version(&self) -> Declared<Version, (u8, u8)> {
        self.version
    }

    /// The capabilities that it declares, in order and without repeats or implied ones.
    pub fn capabilities(&self) -> &[Declared<Capability, u32>] {
        &self.capabilities
    }

    /// The extensions that it declares, in order and without repeats.
    pub fn extensions(&self) -> &[Declared<Extension, String>] {
        &self.extensions
    }

    /// The `SpecId`s of its specialization constants, in order and without repeats.
    pub fn spec_ids(&self) -> &[u32] {
        &self.spec_ids
    }

    /// What it needs whichever entry point is used: its version, capabilities and extensions.
    /// No limit is among these, so judge an entry point by [`EntryPoint::needs`].
    pub fn shared_needs(&self) -> &[Need<Fact>] {
        &self.shared_needs
    }

    /// Its entry points, in order. Only a library, which declares `Linkage`, has none.
    pub fn entry_points(&self) -> &[EntryPoint] {
        &self.entry_points
    }
}

impl<T: Copy, Raw> Declared<T, Raw> {
    /// The value, if our tables have it.
    pub fn known(&self) -> Option<T> {
        match self {
            Self::Known(value) => Some(*value),
            Self::Unknown(_) => None,
        }
    }
}

impl EntryPoint {
    /// Its name. This is the module's text, and may hold any character.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its execution model.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// Its invocations along x, y and z, if its stage has workgroups and the module fixes their size.
    pub fn workgroup_size(&self) -> Option<[u32; 3]> {
        self.workgroup_size
    }

    /// The bytes of workgroup memory that it reaches, with padding.
    pub fn workgroup_memory(&self) -> u64 {
        self.workgroup_memory
    }

    /// The variables in that memory, in the order that they are laid out.
    pub fn workgroup_variables(&self) -> &[WorkgroupVariable] {
        &self.workgroup_variables
    }

    /// The end of the last push constant in the block that it uses, or zero.
    pub fn push_constant_bytes(&self) -> u64 {
        self.push_constant_bytes
    }

    /// All that a target must have to run it: the module's [shared needs](Module::shared_needs),
    /// then [its own](Self::own_needs).
    pub fn needs(&self) -> &[Need<Fact>] {
        let EntryNeeds { shared, own, all } = &self.needs;
        all.get_or_init(|| [&**shared, &**own].concat().into())
    }

    /// What it needs beyond the module's [shared needs](Module::shared_needs).
    pub fn own_needs(&self) -> &[Need<Fact>] {
        &self.needs.own
    }
}

impl EntryNeeds {
    pub(crate) fn new(shared: Arc<[Need<Fact>]>, own: Vec<Need<Fact>>) -> Self {
        Self { shared, own: own.into(), all: OnceLock::new() }
    }
}

impl PartialEq for EntryNeeds {
    fn eq(&self, other: &Self) -> bool {
        self.shared == other.shared && self.own == other.own
    }
}

impl Eq for EntryNeeds {}

impl Stage {
    /// A compute shader: `GLCompute`.
    pub const COMPUTE: Self = Self(ExecutionModel::GLCompute as u32);
    /// An OpenCL kernel: `Kernel`.
    pub const KERNEL: Self = Self(ExecutionModel::Kernel as u32);

    /// Its number in a SPIR-V module.
    pub fn number(self) -> u32 {
        self.0
    }

    /// Whether it is a compute shader or a kernel, to which the limits on workgroups apply.
    pub fn is_compute(self) -> bool {
        self == Self::COMPUTE || self == Self::KERNEL
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ExecutionModel::from_u32(self.0) {
            Some(model) => write!(f, "{model:?}"),
            None => write!(f, "execution model {}", self.0),
        }
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
