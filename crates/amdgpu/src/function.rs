//! What LLVM reads from a function and its attributes.

use core::fmt;

/// The attributes of a function that the subtarget looks at. The default is a bare kernel.
///
/// Values are requests, and may be anything: the subtarget drops those that LLVM drops.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Function {
    /// The calling convention.
    pub calling_convention: CallingConvention,
    /// `amdgpu-flat-work-group-size`.
    pub flat_workgroup_size: Option<Bounds>,
    /// `amdgpu-waves-per-eu`.
    pub waves_per_eu: Option<WavesRequest>,
    /// `!reqd_work_group_size`. The back end does not derive the flat size from it; clang does.
    pub required_workgroup_size: Option<[u32; 3]>,
    /// `amdgpu-max-num-workgroups`.
    pub max_workgroups: Option<[u32; 3]>,
    /// The bytes of LDS that a workgroup uses.
    pub lds_bytes: u32,
    /// `amdgpu-num-vgpr`.
    pub vgpr_limit: Option<u32>,
    /// `amdgpu-num-sgpr`.
    pub sgpr_limit: Option<u32>,
    /// `amdgpu-dynamic-vgpr-block-size`.
    pub dynamic_vgpr_block: Option<DynamicVgprBlock>,
    /// Which implicit arguments follow the explicit ones.
    pub implicit_arguments: ImplicitArguments,
    /// The module's `amdhsa_code_object_version`.
    pub code_object_version: CodeObjectVersion,
}

/// A minimum and a maximum, both included. It prints as in an attribute: `1,256`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The lower end.
    pub min: u32,
    /// The upper end.
    pub max: u32,
}

/// The value of `amdgpu-waves-per-eu`. It prints as in the attribute: `2` or `2,4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WavesRequest {
    /// The compiler uses few enough registers for this many waves.
    pub min: u32,
    /// The compiler pads the register counts so that no more than this many waves fit.
    pub max: Option<u32>,
}

/// One axis of a workgroup or grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// The first, along which waves are filled.
    X,
    /// The second.
    Y,
    /// The third.
    Z,
}

/// The calling conventions that the back end tells apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallingConvention {
    /// `amdgpu_kernel`.
    #[default]
    Kernel,
    /// `spir_kernel`.
    SpirKernel,
    /// `amdgpu_vs`.
    Vertex,
    /// `amdgpu_ls`, a vertex shader before tessellation.
    Local,
    /// `amdgpu_hs`.
    Hull,
    /// `amdgpu_es`, the shader before a geometry shader.
    Export,
    /// `amdgpu_gs`.
    Geometry,
    /// `amdgpu_ps`.
    Pixel,
    /// `amdgpu_cs`.
    Compute,
    /// `amdgpu_cs_chain`.
    Chain,
    /// `amdgpu_cs_chain_preserve`.
    ChainPreserve,
    /// `amdgpu_gfx`, a function that shaders call.
    Gfx,
    /// `amdgpu_gfx_whole_wave`.
    GfxWholeWave,
    /// `ccc`, or any other convention of an ordinary function.
    C,
}

/// The number of VGPRs in a block, for a function that allocates them as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DynamicVgprBlock {
    /// Blocks of 16.
    Of16 = 16,
    /// Blocks of 32.
    Of32 = 32,
}

/// The arguments that the runtime appends to a kernel's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ImplicitArguments {
    /// All that the OS and code object version define.
    #[default]
    All,
    /// `amdgpu-no-implicitarg-ptr`.
    Unused,
    /// `amdgpu-implicitarg-num-bytes`, which Mesa ignores.
    Bytes(u32),
}

/// A version of the HSA code object format that LLVM 22 writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum CodeObjectVersion {
    /// Version 4, with 56 bytes of implicit arguments.
    V4 = 4,
    /// Version 5, with 256.
    V5 = 5,
    /// Version 6, which adds generic processors.
    #[default]
    V6 = 6,
}

impl Function {
    /// A function with this calling convention and no attributes.
    pub fn new(calling_convention: CallingConvention) -> Self {
        Self { calling_convention, ..Self::default() }
    }

    /// A kernel with no attributes.
    pub fn kernel() -> Self {
        Self::default()
    }

    /// Requests workgroups of `min` to `max` workitems.
    #[must_use]
    pub fn with_flat_workgroup_size(self, min: u32, max: u32) -> Self {
        Self { flat_workgroup_size: Some(Bounds { min, max }), ..self }
    }

    /// Requests at least `min` waves per EU, and at most `max`.
    #[must_use]
    pub fn with_waves_per_eu(self, min: u32, max: Option<u32>) -> Self {
        Self { waves_per_eu: Some(WavesRequest { min, max }), ..self }
    }

    /// Sets the bytes of LDS that a workgroup uses.
    #[must_use]
    pub fn with_lds(self, lds_bytes: u32) -> Self {
        Self { lds_bytes, ..self }
    }

    /// The required size of a workgroup in one dimension.
    pub fn required_size(&self, dimension: Dimension) -> Option<u32> {
        self.required_workgroup_size.map(|size| size[dimension as usize])
    }

    /// The most workgroups in each dimension of a launch.
    pub fn max_workgroup_counts(&self) -> [u32; 3] {
        self.max_workgroups.unwrap_or([u32::MAX; 3])
    }
}

impl Bounds {
    /// From `min` to `max`.
    pub const fn new(min: u32, max: u32) -> Self {
        Self { min, max }
    }

    /// One value.
    pub const fn exactly(value: u32) -> Self {
        Self { min: value, max: value }
    }
}

impl Dimension {
    /// X, Y and Z.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];
}

impl CallingConvention {
    /// The convention that LLVM IR spells this way.
    pub fn from_name(name: &str) -> Option<Self> {
        CONVENTIONS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    /// The spelling in LLVM IR.
    pub fn name(self) -> &'static str {
        CONVENTIONS[self as usize].1
    }

    /// Whether functions of this convention receive a kernarg segment.
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::SpirKernel)
    }

    /// Whether this is a graphics or compute shader.
    pub fn is_shader(self) -> bool {
        self.is_graphics_stage()
            || matches!(self, Self::Compute | Self::Chain | Self::ChainPreserve)
    }

    pub(crate) fn is_graphics_stage(self) -> bool {
        use CallingConvention::*;
        matches!(self, Vertex | Local | Hull | Export | Geometry | Pixel)
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.min, self.max)
    }
}

impl fmt::Display for WavesRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.min)?;
        self.max.map_or(Ok(()), |max| write!(f, ",{max}"))
    }
}

const CONVENTIONS: [(CallingConvention, &str); 14] = [
    (CallingConvention::Kernel, "amdgpu_kernel"),
    (CallingConvention::SpirKernel, "spir_kernel"),
    (CallingConvention::Vertex, "amdgpu_vs"),
    (CallingConvention::Local, "amdgpu_ls"),
    (CallingConvention::Hull, "amdgpu_hs"),
    (CallingConvention::Export, "amdgpu_es"),
    (CallingConvention::Geometry, "amdgpu_gs"),
    (CallingConvention::Pixel, "amdgpu_ps"),
    (CallingConvention::Compute, "amdgpu_cs"),
    (CallingConvention::Chain, "amdgpu_cs_chain"),
    (CallingConvention::ChainPreserve, "amdgpu_cs_chain_preserve"),
    (CallingConvention::Gfx, "amdgpu_gfx"),
    (CallingConvention::GfxWholeWave, "amdgpu_gfx_whole_wave"),
    (CallingConvention::C, "ccc"),
];
