//! Versions of the Vulkan API.

use std::fmt;

/// A Vulkan version. Later versions compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ApiVersion {
    /// The first number.
    pub major: u8,
    /// The second number.
    pub minor: u16,
    /// The revision of the specification.
    pub patch: u16,
}

impl ApiVersion {
    /// `major.minor.patch`
    pub const fn new(major: u8, minor: u16, patch: u16) -> Self {
        Self { major, minor, patch }
    }

    /// The version in a `VkPhysicalDeviceProperties::apiVersion`.
    pub const fn from_packed(packed: u32) -> Self {
        Self::new(
            (packed >> 22 & 0x7f) as u8,
            (packed >> 12 & 0x3ff) as u16,
            (packed & 0xfff) as u16,
        )
    }

    /// The version as Vulkan packs it.
    pub const fn to_packed(self) -> u32 {
        (self.major as u32 & 0x7f) << 22
            | (self.minor as u32 & 0x3ff) << 12
            | self.patch as u32 & 0xfff
    }

    /// Whether this is `major.minor` or later.
    pub fn is_at_least(self, major: u8, minor: u16) -> bool {
        self >= Self::new(major, minor, 0)
    }
}

impl fmt::Display for ApiVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}
