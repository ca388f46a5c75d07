//! The files of the Device Simulation layer, which `vulkaninfo --json` wrote until Vulkan 1.3.

use super::Error;
use super::draft::{Draft, PROPERTIES};
use super::json::Object;
use crate::{Device, Origin};

pub(super) fn read(root: &Object<'_>) -> Result<Device, Error> {
    let mut draft = Draft::default();
    for (key, value) in &root.members {
        if key.starts_with("VkPhysicalDevice") {
            value.state_struct(&mut draft, key)?;
        } else if key == "ArrayOfVkExtensionProperties" {
            value.state_extensions(&mut draft)?;
        }
    }
    let properties = root.require(PROPERTIES)?;
    draft.finish(Origin::Report).ok_or_else(|| properties.error("`apiVersion` is missing"))
}
