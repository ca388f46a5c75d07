//! The host side: runs one compute shader once on this machine's first Vulkan device.

use std::error::Error;
use std::ffi::CString;

use ash::vk;

/// A storage buffer, and where the shader expects it.
pub(crate) struct Buffer {
    pub(crate) set: u32,
    pub(crate) binding: u32,
    pub(crate) words: Vec<u32>,
}

/// One dispatch.
pub(crate) struct Launch<'a> {
    pub(crate) code: &'a [u32],
    pub(crate) entry_point: &'a str,
    pub(crate) push_constants: &'a [u8],
    pub(crate) workgroups: u32,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs the shader, and leaves in each buffer what the device left there.
///
/// Vulkan's objects are not destroyed, since the process is about to end.
///
/// # Safety
///
/// The code must be valid for the device, and stay within the buffers and push constants given.
pub(crate) unsafe fn run(launch: &Launch<'_>, buffers: &mut [Buffer]) -> Result<()> {
    // SAFETY: Each call takes handles that were made above it and are never destroyed. The memory
    // is mapped whole, is as long as the words copied, and is read only once the device is idle.
    unsafe {
        // The loader must stay open for as long as the driver's threads run.
        let entry = Box::leak(Box::new(ash::Entry::load()?));
        let version = entry.try_enumerate_instance_version()?.unwrap_or(vk::API_VERSION_1_0);
        let application = vk::ApplicationInfo::default().api_version(version);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = entry.create_instance(&info, None)?;
        let gpu = *instance.enumerate_physical_devices()?.first().ok_or("no Vulkan device")?;
        let families = instance.get_physical_device_queue_family_properties(gpu);
        let family =
            families.iter().position(|it| it.queue_flags.contains(vk::QueueFlags::COMPUTE));
        let family = family.ok_or("no compute queue")? as u32;
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
        let device = instance.create_device(gpu, &info, None)?;

        let (layout, sets) = descriptor_sets(&device, buffers, launch.push_constants.len())?;
        let memory = instance.get_physical_device_memory_properties(gpu);
        let mut mappings = Vec::new();
        for buffer in &*buffers {
            mappings.push(upload(&device, &memory, buffer, sets[buffer.set as usize])?);
        }

        let info = vk::ShaderModuleCreateInfo::default().code(launch.code);
        let name = CString::new(launch.entry_point)?;
        let stage = vk::PipelineShaderStageCreateInfo::default()
            .stage(vk::ShaderStageFlags::COMPUTE)
            .module(device.create_shader_module(&info, None)?)
            .name(&name);
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
        let pipelines = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
        let pipeline = pipelines.map_err(|(_, error)| error)?[0];

        let info = vk::CommandPoolCreateInfo::default().queue_family_index(family);
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(device.create_command_pool(&info, None)?)
            .command_buffer_count(1);
        let commands = device.allocate_command_buffers(&info)?[0];
        let compute = vk::PipelineBindPoint::COMPUTE;
        device.begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())?;
        device.cmd_bind_pipeline(commands, compute, pipeline);
        device.cmd_bind_descriptor_sets(commands, compute, layout, 0, &sets, &[]);
        if !launch.push_constants.is_empty() {
            let stage = vk::ShaderStageFlags::COMPUTE;
            device.cmd_push_constants(commands, layout, stage, 0, launch.push_constants);
        }
        device.cmd_dispatch(commands, launch.workgroups, 1, 1);
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        device.cmd_pipeline_barrier(
            commands,
            vk::PipelineStageFlags::COMPUTE_SHADER,
            vk::PipelineStageFlags::HOST,
            vk::DependencyFlags::empty(),
            &[to_host],
            &[],
            &[],
        );
        device.end_command_buffer(commands)?;

        let commands = [commands];
        let submission = vk::SubmitInfo::default().command_buffers(&commands);
        device.queue_submit(
            device.get_device_queue(family, 0),
            &[submission],
            vk::Fence::null(),
        )?;
        device.device_wait_idle()?;
        for (buffer, mapping) in buffers.iter_mut().zip(mappings) {
            mapping.copy_to_nonoverlapping(buffer.words.as_mut_ptr(), buffer.words.len());
        }
        Ok(())
    }
}

/// A pipeline layout with these buffers, and a set for each number up to the highest that they use.
fn descriptor_sets(
    device: &ash::Device,
    buffers: &[Buffer],
    push_constant_bytes: usize,
) -> Result<(vk::PipelineLayout, Vec<vk::DescriptorSet>)> {
    let last_set = buffers.iter().map(|buffer| buffer.set).max().ok_or("no buffers")?;
    let mut layouts = Vec::new();
    // SAFETY: The device is alive, and each structure borrows only what outlives its call.
    unsafe {
        for set in 0..=last_set {
            let bindings = Vec::from_iter(buffers.iter().filter(|it| it.set == set).map(|it| {
                vk::DescriptorSetLayoutBinding::default()
                    .binding(it.binding)
                    .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
                    .descriptor_count(1)
                    .stage_flags(vk::ShaderStageFlags::COMPUTE)
            }));
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            layouts.push(device.create_descriptor_set_layout(&info, None)?);
        }
        let range = vk::PushConstantRange::default()
            .stage_flags(vk::ShaderStageFlags::COMPUTE)
            .size(push_constant_bytes as u32);
        let ranges = Vec::from_iter((range.size > 0).then_some(range));
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&layouts)
            .push_constant_ranges(&ranges);
        let layout = device.create_pipeline_layout(&info, None)?;

        let sizes = [vk::DescriptorPoolSize::default()
            .ty(vk::DescriptorType::STORAGE_BUFFER)
            .descriptor_count(buffers.len() as u32)];
        let info =
            vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(device.create_descriptor_pool(&info, None)?)
            .set_layouts(&layouts);
        Ok((layout, device.allocate_descriptor_sets(&info)?))
    }
}

/// Copies a buffer to memory that both sides see, binds it in `set`, and returns its mapping.
fn upload(
    device: &ash::Device,
    memory: &vk::PhysicalDeviceMemoryProperties,
    buffer: &Buffer,
    set: vk::DescriptorSet,
) -> Result<*mut u32> {
    let info = vk::BufferCreateInfo::default()
        .size(size_of_val(&buffer.words[..]) as u64)
        .usage(vk::BufferUsageFlags::STORAGE_BUFFER);
    let shared = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
    // SAFETY: The device and the set are alive, and the allocation is at least as long as the words.
    unsafe {
        let handle = device.create_buffer(&info, None)?;
        let wanted = device.get_buffer_memory_requirements(handle);
        let kind = (0..memory.memory_type_count).find(|&kind| {
            wanted.memory_type_bits & (1 << kind) != 0
                && memory.memory_types[kind as usize].property_flags.contains(shared)
        });
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(wanted.size)
            .memory_type_index(kind.ok_or("no memory that the host can map")?);
        let allocation = device.allocate_memory(&info, None)?;
        device.bind_buffer_memory(handle, allocation, 0)?;
        let mapping = device.map_memory(allocation, 0, vk::WHOLE_SIZE, Default::default())?;
        let mapping = mapping.cast::<u32>();
        mapping.copy_from_nonoverlapping(buffer.words.as_ptr(), buffer.words.len());

        let whole = [vk::DescriptorBufferInfo::default().buffer(handle).range(vk::WHOLE_SIZE)];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(buffer.binding)
            .descriptor_type(vk::DescriptorType::STORAGE_BUFFER)
            .buffer_info(&whole);
        device.update_descriptor_sets(&[write], &[]);
        Ok(mapping)
    }
}
