//! A host program that makes one compute pipeline on lavapipe, under the validation layer.

#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::{CString, c_void};
use std::io::Cursor;
use std::sync::Mutex;

use ash::{Entry, ext, vk};

/// What the application asks for.
#[derive(Clone, Debug)]
pub(crate) struct Request {
    pub(crate) minor: u32,
    pub(crate) extensions: Vec<&'static str>,
    pub(crate) features: Vec<&'static str>,
}

/// Declares the features that a request may name, each in its struct.
macro_rules! features {
    ($($field:ident: $type:ty { $($name:literal $member:ident),* })*) => {
        pub(crate) const FEATURES: &[&str] = &[$($($name,)*)*];

        #[derive(Default)]
        struct Features {
            $($field: Option<$type>,)*
        }

        impl Features {
            fn enable(&mut self, name: &str) {
                match name {
                    $($($name => self.$field.get_or_insert_default().$member = vk::TRUE,)*)*
                    _ => panic!("the host does not know {name}"),
                }
            }
        }
    };
}

features! {
    core: vk::PhysicalDeviceFeatures {
        "shaderFloat64" shader_float64, "shaderInt64" shader_int64, "shaderInt16" shader_int16,
        "shaderResourceResidency" shader_resource_residency
    }
    narrow: vk::PhysicalDeviceShaderFloat16Int8Features<'static> {
        "shaderFloat16" shader_float16, "shaderInt8" shader_int8
    }
    bytes: vk::PhysicalDevice8BitStorageFeatures<'static> {
        "storageBuffer8BitAccess" storage_buffer8_bit_access
    }
    halves: vk::PhysicalDevice16BitStorageFeatures<'static> {
        "storageBuffer16BitAccess" storage_buffer16_bit_access
    }
    wide_atomics: vk::PhysicalDeviceShaderAtomicInt64Features<'static> {
        "shaderBufferInt64Atomics" shader_buffer_int64_atomics,
        "shaderSharedInt64Atomics" shader_shared_int64_atomics
    }
    float_atomics: vk::PhysicalDeviceShaderAtomicFloatFeaturesEXT<'static> {
        "shaderBufferFloat32AtomicAdd" shader_buffer_float32_atomic_add,
        "shaderSharedFloat32AtomicAdd" shader_shared_float32_atomic_add
    }
    subgroups: vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures<'static> {
        "shaderSubgroupExtendedTypes" shader_subgroup_extended_types
    }
    zeroing: vk::PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures<'static> {
        "shaderZeroInitializeWorkgroupMemory" shader_zero_initialize_workgroup_memory
    }
    maintenance: vk::PhysicalDeviceMaintenance4Features<'static> { "maintenance4" maintenance4 }
}

type Errors = Mutex<BTreeSet<String>>;

/// The IDs of the rules that the layer sees broken by a module, with a value for its constant 0.
pub(crate) fn broken_rules(module: &[u8], constant: Option<u32>, request: &Request) -> Vec<String> {
    let errors = Errors::default();
    let application =
        vk::ApplicationInfo::default().api_version(vk::make_api_version(0, 1, request.minor, 0));
    let layers = [c"VK_LAYER_KHRONOS_validation".as_ptr()];
    let extensions = [ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()];
    // Otherwise the layer remembers, on disk, the modules that it has passed.
    let mut no_cache = vk::ValidationFeaturesEXT::default()
        .disabled_validation_features(&[vk::ValidationFeatureDisableEXT::SHADER_VALIDATION_CACHE]);
    let info = vk::InstanceCreateInfo::default()
        .application_info(&application)
        .enabled_layer_names(&layers)
        .enabled_extension_names(&extensions)
        .push_next(&mut no_cache);
    let listening = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(vk::DebugUtilsMessageSeverityFlagsEXT::ERROR)
        .message_type(vk::DebugUtilsMessageTypeFlagsEXT::VALIDATION)
        .pfn_user_callback(Some(record))
        .user_data((&raw const errors).cast_mut().cast());

    // SAFETY: each struct borrows what it points to, `errors` outlives the messenger, and each
    // object is destroyed once, before its parent.
    unsafe {
        let entry = Entry::load().expect("this test needs the Vulkan loader");
        let instance = entry.create_instance(&info, None).expect("this test needs the layer");
        let debug = ext::debug_utils::Instance::new(&entry, &instance);
        let messenger = debug.create_debug_utils_messenger(&listening, None).unwrap();
        let device = lavapipe(&instance, request);
        make_pipeline(&device, module, constant);
        device.destroy_device(None);
        debug.destroy_debug_utils_messenger(messenger, None);
        instance.destroy_instance(None);
    }
    errors.into_inner().unwrap().into_iter().collect()
}

fn lavapipe(instance: &ash::Instance, request: &Request) -> ash::Device {
    let mut features = Features::default();
    request.features.iter().for_each(|name| features.enable(name));
    let names = Vec::from_iter(request.extensions.iter().map(|&it| CString::new(it).unwrap()));
    let names = Vec::from_iter(names.iter().map(|name| name.as_ptr()));
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let core = features.core.unwrap_or_default();
    let mut info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&names)
        .enabled_features(&core);
    macro_rules! chain {
        ($($field:ident)*) => {$(
            if let Some(next) = &mut features.$field {
                info = info.push_next(next);
            }
        )*};
    }
    chain!(narrow bytes halves wide_atomics float_atomics subgroups zeroing maintenance);

    // SAFETY: the instance is alive, the handles are its own, and `info` borrows its chain.
    unsafe {
        let is_lavapipe = |&gpu: &vk::PhysicalDevice| {
            let properties = instance.get_physical_device_properties(gpu);
            properties.device_name_as_c_str().unwrap().to_bytes().starts_with(b"llvmpipe")
        };
        let gpu = instance.enumerate_physical_devices().unwrap().into_iter().find(is_lavapipe);
        let device = instance.create_device(gpu.expect("this test needs lavapipe"), &info, None);
        device.unwrap_or_else(|error| panic!("{request:?}: {error}"))
    }
}

/// The layout has one storage buffer.
fn make_pipeline(device: &ash::Device, module: &[u8], constant: Option<u32>) {
    let words = ash::util::read_spv(&mut Cursor::new(module)).unwrap();
    let bindings = [vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
        .descriptor_count(1)
        .stage_flags(vk::ShaderStageFlags::COMPUTE)];
    let entries = Vec::from_iter(constant.map(|_| vk::SpecializationMapEntry::default().size(4)));
    let data = constant.unwrap_or(0).to_ne_bytes();
    let values = vk::SpecializationInfo::default().map_entries(&entries).data(&data);

    // SAFETY: the device is alive and each object is destroyed once. The layer stops the calls that
    // it finds invalid before they reach the driver, and nothing is dispatched.
    unsafe {
        let info = vk::ShaderModuleCreateInfo::default().code(&words);
        let Ok(shader) = device.create_shader_module(&info, None) else { return };
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let sets = [device.create_descriptor_set_layout(&info, None).unwrap()];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&sets);
        let layout = device.create_pipeline_layout(&info, None).unwrap();
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(shader)
            .name(c"main")
            .specialization_info(&values);
        let info = [vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout)];
        let made = device.create_compute_pipelines(vk::PipelineCache::null(), &info, None);
        made.into_iter().flatten().for_each(|pipeline| device.destroy_pipeline(pipeline, None));
        device.destroy_pipeline_layout(layout, None);
        device.destroy_descriptor_set_layout(sets[0], None);
        device.destroy_shader_module(shader, None);
    }
}

/// Notes the rule, and tells the layer to stop the call.
unsafe extern "system" fn record(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    message: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    errors: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: Vulkan passes a valid message, and the pointer that the messenger was made with.
    let (rule, errors) =
        unsafe { ((*message).message_id_name_as_c_str(), &*errors.cast::<Errors>()) };
    errors.lock().unwrap().insert(rule.unwrap_or(c"").to_string_lossy().into_owned());
    vk::TRUE
}
