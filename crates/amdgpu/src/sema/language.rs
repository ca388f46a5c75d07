//! The source languages.

/// The language of a kernel, which decides its default workgroup size and the types of literals.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// OpenCL C 2.0.
    #[default]
    OpenCl,
    /// HIP device code.
    Hip,
}

impl Language {
    /// The largest workgroup of a kernel whose attributes do not say.
    pub(super) fn default_max_work_group_size(self) -> u32 {
        match self {
            Self::OpenCl => 256,
            Self::Hip => 1024,
        }
    }
}
