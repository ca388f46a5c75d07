//! What an AMD processor can do, whatever drives it.

use spirv_target_amdgpu::{Flag, Generation, Processor, Subtarget};
use spirv_target_attr::{
    Capability, CapabilitySet, ClientApi, DeviceId, DeviceType, Extension, Named, Vendor, Version,
};

use super::{Abilities, Limits};
use crate::vulkan::Property;

/// Something that a processor has or lacks, and the SPIR-V names for it.
type Row = (fn(&Subtarget) -> bool, &'static [Capability], &'static [Extension]);

/// `Kernel` is left out because MLIR takes it as a request for OpenCL's addressing model.
const ROWS: &[Row] = {
    use Capability as C;
    use Extension as E;
    &[
        (|_| true, &[C::Matrix, C::Shader], &[E::SPV_KHR_storage_buffer_storage_class]),
        // Memory is addressed by the byte, and narrow arithmetic is widened where it must be.
        (
            Subtarget::is_gcn,
            &[
                C::Int8,
                C::Int16,
                C::Int64,
                C::Int64Atomics,
                C::Float64,
                C::StorageBuffer8BitAccess,
                C::UniformAndStorageBuffer8BitAccess,
                C::StoragePushConstant8,
                C::StorageBuffer16BitAccess,
                C::UniformAndStorageBuffer16BitAccess,
                C::StoragePushConstant16,
                C::VariablePointersStorageBuffer,
                C::VariablePointers,
                C::PhysicalStorageBufferAddresses,
                C::GroupNonUniform,
                C::GroupNonUniformVote,
                C::GroupNonUniformArithmetic,
                C::GroupNonUniformBallot,
                C::GroupNonUniformShuffle,
                C::GroupNonUniformShuffleRelative,
                C::GroupNonUniformClustered,
                C::GroupNonUniformQuad,
            ],
            &[
                E::SPV_KHR_8bit_storage,
                E::SPV_KHR_16bit_storage,
                E::SPV_KHR_variable_pointers,
                E::SPV_KHR_physical_storage_buffer,
            ],
        ),
        (|subtarget| subtarget.has(Flag::Insts16Bit), &[C::Float16], &[]),
        (
            |subtarget| subtarget.has_feature("dot7-insts"),
            &[C::DotProduct, C::DotProductInput4x8Bit, C::DotProductInput4x8BitPacked],
            &[E::SPV_KHR_integer_dot_product],
        ),
        (
            |subtarget| subtarget.has_feature("atomic-fadd-rtn-insts"),
            &[C::AtomicFloat32AddEXT],
            &[E::SPV_EXT_shader_atomic_float_add],
        ),
        (
            |subtarget| subtarget.has_feature("flat-buffer-global-fadd-f64-inst"),
            &[C::AtomicFloat64AddEXT],
            &[E::SPV_EXT_shader_atomic_float_add],
        ),
        (has_matrix_unit, &[C::CooperativeMatrixKHR], &[E::SPV_KHR_cooperative_matrix]),
    ]
};

impl Abilities {
    pub(super) fn of_processor(processor: Processor) -> Self {
        let subtarget = Subtarget::new(processor);
        let rows = ROWS.iter().filter(|(has, ..)| has(&subtarget));
        let wave_sizes = processor.wave_sizes().iter().copied();
        let limits = Limits::from_fn(|limit| match limit {
            Property::MaxComputeSharedMemorySize => Some(subtarget.addressable_local_memory_size()),
            Property::SubgroupSize => Some(subtarget.wave_size()),
            Property::MinSubgroupSize => wave_sizes.clone().min(),
            Property::MaxSubgroupSize => wave_sizes.clone().max(),
            // The rest are the invocations in total and along each axis.
            _ => Some(subtarget.max_flat_workgroup_size()),
        });
        Self {
            version: if subtarget.is_gcn() { Version::V1_6 } else { Version::V1_0 },
            capabilities: rows.clone().flat_map(|row| row.1).copied().collect(),
            extensions: rows.flat_map(|row| row.2).copied().collect(),
            stated_limits: limits,
            limits,
            matrix_shapes: None,
            nv_matrix_shapes: None,
            client_api: ClientApi::Unknown,
            vendor: Vendor::Amd,
            device_type: DeviceType::Unknown,
            device_id: DeviceId::default(),
        }
    }
}

/// The capabilities that the hardware does not decide, so that only a driver can.
pub(super) fn left_to_drivers() -> CapabilitySet {
    let decided: CapabilitySet = ROWS.iter().flat_map(|row| row.1).copied().collect();
    Capability::all().iter().copied().collect::<CapabilitySet>() - decided
}

/// Whether the hardware decides if an extension is there.
pub(super) fn decides(extension: Extension) -> bool {
    ROWS.iter().any(|row| row.2.contains(&extension))
}

/// MFMA on CDNA, and WMMA from gfx11 on.
fn has_matrix_unit(subtarget: &Subtarget) -> bool {
    subtarget.has_feature("mai-insts") || subtarget.generation() >= Generation::Gfx11
}
