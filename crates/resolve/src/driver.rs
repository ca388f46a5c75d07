//! Vulkan drivers, by the names that people use.

use std::borrow::Cow;
use std::fmt;

/// A Vulkan driver, which is a `VkDriverId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Driver(u32);

/// The driver behind a report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DriverInfo {
    /// Which driver, if the report says.
    pub id: Option<Driver>,
    /// Its version as its maker writes it, or empty.
    pub version: Cow<'static, str>,
}

/// Our name and Vulkan's for each `VkDriverId`, from 1.
const DRIVERS: [(&str, &str); 29] = [
    ("amd", "AMD_PROPRIETARY"),
    ("amdvlk", "AMD_OPEN_SOURCE"),
    ("radv", "MESA_RADV"),
    ("nvidia", "NVIDIA_PROPRIETARY"),
    ("intel", "INTEL_PROPRIETARY_WINDOWS"),
    ("anv", "INTEL_OPEN_SOURCE_MESA"),
    ("imagination", "IMAGINATION_PROPRIETARY"),
    ("qualcomm", "QUALCOMM_PROPRIETARY"),
    ("arm", "ARM_PROPRIETARY"),
    ("swiftshader", "GOOGLE_SWIFTSHADER"),
    ("ggp", "GGP_PROPRIETARY"),
    ("broadcom", "BROADCOM_PROPRIETARY"),
    ("lavapipe", "MESA_LLVMPIPE"),
    ("moltenvk", "MOLTENVK"),
    ("coreavi", "COREAVI_PROPRIETARY"),
    ("juice", "JUICE_PROPRIETARY"),
    ("verisilicon", "VERISILICON_PROPRIETARY"),
    ("turnip", "MESA_TURNIP"),
    ("v3dv", "MESA_V3DV"),
    ("panvk", "MESA_PANVK"),
    ("samsung", "SAMSUNG_PROPRIETARY"),
    ("venus", "MESA_VENUS"),
    ("dozen", "MESA_DOZEN"),
    ("nvk", "MESA_NVK"),
    ("pvr", "IMAGINATION_OPEN_SOURCE_MESA"),
    ("honeykrisp", "MESA_HONEYKRISP"),
    ("vulkansc", "VULKAN_SC_EMULATION_ON_VULKAN"),
    ("kosmickrisp", "MESA_KOSMICKRISP"),
    ("gfxstream", "MESA_GFXSTREAM"),
];

impl Driver {
    /// The driver with this `VkDriverId`.
    pub const fn from_id(id: u32) -> Self {
        Self(id)
    }

    /// The driver with a short name such as `radv`, in any case, or a Vulkan name such as
    /// `VK_DRIVER_ID_MESA_RADV`.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("VK_").trim_start_matches("DRIVER_ID_");
        let name = name.trim_end_matches("_KHR");
        let is_named =
            |&(ours, vulkan): &(&str, &str)| ours.eq_ignore_ascii_case(name) || vulkan == name;
        DRIVERS.iter().position(is_named).map(|index| Self(index as u32 + 1))
    }

    /// Its `VkDriverId`.
    pub const fn id(self) -> u32 {
        self.0
    }

    /// Its short name, unless it is newer than our tables.
    pub fn name(self) -> Option<&'static str> {
        DRIVERS.get((self.0 as usize).checked_sub(1)?).map(|&(name, _)| name)
    }
}

impl fmt::Display for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => write!(f, "driver {}", self.0),
        }
    }
}

impl DriverInfo {
    /// A driver and its version.
    pub fn new(id: Option<Driver>, version: impl Into<Cow<'static, str>>) -> Self {
        Self { id, version: version.into() }
    }
}
