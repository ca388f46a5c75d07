//! The calls into Vulkan, which are this crate's only unsafe code.

use std::ffi::{CStr, c_void};
use std::{mem, ptr};

use ash::{Entry, khr, vk};

use super::Error;
use crate::generated::vulkan_structs::STRUCTS;
use crate::vulkan::structs::Struct;

/// A `VkInstance`, and the library that holds its functions.
pub(super) struct Instance {
    raw: ash::Instance,
    /// How to ask about structs newer than Vulkan 1.0, if the loader can.
    chained: Option<Chained>,
    entry: Entry,
}

/// A `VkPhysicalDevice`.
#[derive(Clone, Copy)]
pub(super) struct Gpu<'a> {
    instance: &'a Instance,
    raw: vk::PhysicalDevice,
}

#[derive(Clone, Copy)]
struct Chained {
    features: vk::PFN_vkGetPhysicalDeviceFeatures2,
    properties: vk::PFN_vkGetPhysicalDeviceProperties2,
    /// Whether these are Vulkan 1.1's functions, which a Vulkan 1.0 device does not have.
    is_core: bool,
}

/// Room for any of [`STRUCTS`], which may be newer than ash.
#[repr(C, align(8))]
struct AnyStruct {
    s_type: vk::StructureType,
    p_next: *mut c_void,
    words: [u32; MAX_WORDS],
}

/// The longest of [`STRUCTS`], and a word for the padding that may end it.
const MAX_WORDS: usize = {
    let (mut longest, mut index) = (0, 0);
    while index < STRUCTS.len() {
        if STRUCTS[index].size > longest {
            longest = STRUCTS[index].size;
        }
        index += 1;
    }
    longest.div_ceil(size_of::<u32>()) + 1
};

const FEATURE_COUNT: usize = size_of::<vk::PhysicalDeviceFeatures>() / size_of::<vk::Bool32>();

impl Instance {
    pub(super) fn new() -> Result<Self, Error> {
        // SAFETY: this opens the system's Vulkan loader, which is trusted as any system library is.
        // The entry keeps it open, and outlives every call: `drop` runs before the fields go.
        let entry = unsafe { Entry::load() }.map_err(Error::no_loader)?;
        // SAFETY: this needs no instance and takes no arguments.
        let version = unsafe { entry.try_enumerate_instance_version() };
        let version =
            version.map_err(failed("vkEnumerateInstanceVersion"))?.unwrap_or(vk::API_VERSION_1_0);
        // SAFETY: this needs no instance, and names no layer.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) };
        let offered = offered.map_err(failed("vkEnumerateInstanceExtensionProperties"))?;
        let has =
            |name: &CStr| offered.iter().any(|each| each.extension_name_as_c_str() == Ok(name));

        // Without the portability extension and flag, the loader hides MoltenVK.
        let (portability, properties2) =
            (khr::portability_enumeration::NAME, khr::get_physical_device_properties2::NAME);
        let enabled = Vec::from_iter(
            [portability, properties2].into_iter().filter(|name| has(name)).map(CStr::as_ptr),
        );
        let application =
            vk::ApplicationInfo::default().application_name(c"spirv-target").api_version(version);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_extension_names(&enabled);
        if has(portability) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // SAFETY: `info` borrows all that it points to, and asks only for what the loader offers.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|result| match result {
            vk::Result::ERROR_INCOMPATIBLE_DRIVER => Error::no_device(),
            _ => failed("vkCreateInstance")(result),
        })?;

        let chained = if has(properties2) {
            let extension = khr::get_physical_device_properties2::Instance::new(&entry, &raw);
            Some(Chained {
                features: extension.fp().get_physical_device_features2_khr,
                properties: extension.fp().get_physical_device_properties2_khr,
                is_core: false,
            })
        } else {
            (version >= vk::API_VERSION_1_1).then(|| Chained {
                features: raw.fp_v1_1().get_physical_device_features2,
                properties: raw.fp_v1_1().get_physical_device_properties2,
                is_core: true,
            })
        };
        Ok(Self { raw, chained, entry })
    }

    pub(super) fn gpus(&self) -> Result<Vec<Gpu<'_>>, Error> {
        // SAFETY: the instance is alive.
        match unsafe { self.raw.enumerate_physical_devices() } {
            Ok(gpus) => Ok(gpus.into_iter().map(|raw| Gpu { instance: self, raw }).collect()),
            // The loader says this when drivers are installed but none finds its hardware.
            Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Err(Error::no_device()),
            Err(result) => Err(failed("vkEnumeratePhysicalDevices")(result)),
        }
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: nothing was created from the instance, and each `Gpu` borrows it.
        unsafe { self.raw.destroy_instance(None) }
    }
}

impl Gpu<'_> {
    pub(super) fn properties(self) -> vk::PhysicalDeviceProperties {
        // SAFETY: the handle is from this instance, which is alive.
        unsafe { self.instance.raw.get_physical_device_properties(self.raw) }
    }

    pub(super) fn extensions(self) -> Result<Vec<String>, Error> {
        // SAFETY: the handle is from this instance, which is alive.
        let extensions =
            unsafe { self.instance.raw.enumerate_device_extension_properties(self.raw) };
        let extensions = extensions.map_err(failed("vkEnumerateDeviceExtensionProperties"))?;
        let names = extensions.iter().filter_map(|each| each.extension_name_as_c_str().ok());
        Ok(names.map(|name| name.to_string_lossy().into_owned()).collect())
    }

    /// The members of one of [`STRUCTS`], other than the limits, as 32-bit words.
    pub(super) fn query(self, structure: &Struct) -> Option<Vec<u32>> {
        let Some(s_type) = structure.s_type else {
            return (structure.name == "VkPhysicalDeviceFeatures")
                .then(|| self.core_features().to_vec());
        };
        let chained = self.chained()?;
        let s_type = vk::StructureType::from_raw(s_type.cast_signed());
        let mut result = AnyStruct { s_type, p_next: ptr::null_mut(), words: [0; MAX_WORDS] };
        let p_next = (&raw mut result).cast();
        // SAFETY: the handle is alive. `result` has Vulkan's header, is aligned and long enough for
        // the struct that its `s_type` names, and outlives the call. Any bits are valid words, and
        // a zeroed struct asks the driver to follow no pointer.
        unsafe {
            if structure.name.contains("Features") {
                (chained.features)(
                    self.raw,
                    &mut vk::PhysicalDeviceFeatures2 { p_next, ..Default::default() },
                );
            } else {
                (chained.properties)(
                    self.raw,
                    &mut vk::PhysicalDeviceProperties2 { p_next, ..Default::default() },
                );
            }
        }
        Some(result.words.to_vec())
    }

    pub(super) fn driver(self) -> Option<vk::PhysicalDeviceDriverProperties<'static>> {
        let chained = self.chained()?;
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        // SAFETY: the handle is alive, and the chain borrows `driver` for the call.
        unsafe {
            (chained.properties)(
                self.raw,
                &mut vk::PhysicalDeviceProperties2::default().push_next(&mut driver),
            )
        };
        Some(driver)
    }

    /// The shapes of `VK_KHR_cooperative_matrix`, unless the device or the loader lacks the query.
    pub(super) fn matrix_shapes(
        self,
    ) -> Result<Option<Vec<vk::CooperativeMatrixPropertiesKHR<'static>>>, Error> {
        const QUERY: &CStr = c"vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
        let Instance { raw, entry, .. } = self.instance;
        let has_extension =
            self.extensions()?.iter().any(|name| name == "VK_KHR_cooperative_matrix");
        // SAFETY: the instance is alive and the name is a C string.
        let address = unsafe { entry.get_instance_proc_addr(raw.handle(), QUERY.as_ptr()) };
        if !has_extension || address.is_none() {
            return Ok(None);
        }
        let extension = khr::cooperative_matrix::Instance::new(entry, raw);
        let query = extension.fp().get_physical_device_cooperative_matrix_properties_khr;
        let failed = failed("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR");
        let mut count = 0;
        // SAFETY: the device has the extension, and a null array asks only for the count.
        unsafe { query(self.raw, &mut count, ptr::null_mut()) }.result().map_err(&failed)?;
        let mut shapes = vec![vk::CooperativeMatrixPropertiesKHR::default(); count as usize];
        // SAFETY: `shapes` has `count` elements, each with its header.
        unsafe { query(self.raw, &mut count, shapes.as_mut_ptr()) }.result().map_err(&failed)?;
        shapes.truncate(count as usize);
        Ok(Some(shapes))
    }

    fn core_features(self) -> [vk::Bool32; FEATURE_COUNT] {
        // SAFETY: the handle is alive, and the struct is `repr(C)` with only `VkBool32` members.
        unsafe { mem::transmute(self.instance.raw.get_physical_device_features(self.raw)) }
    }

    fn chained(self) -> Option<Chained> {
        self.instance.chained.filter(|chained| {
            !chained.is_core || self.properties().api_version >= vk::API_VERSION_1_1
        })
    }
}

fn failed(function: &'static str) -> impl Fn(vk::Result) -> Error {
    move |result| Error::call_failed(function, result)
}
