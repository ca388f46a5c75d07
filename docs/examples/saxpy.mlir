// y = a * x + y over 4,096 floats, for a discrete AMD GPU under Vulkan.

#triple = #spirv.vce<v1.3, [Shader, Float16, Int8, GroupNonUniformArithmetic],
                     [SPV_KHR_storage_buffer_storage_class]>

module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<
    #triple, api = Vulkan, AMD:DiscreteGPU:0x744c,
    #spirv.resource_limits<
      subgroup_size = 64,
      max_compute_shared_memory_size = 0x10000,
      max_compute_workgroup_invocations = 1024,
      max_compute_workgroup_size = [1024, 1024, 1024]>>
} {
  gpu.module @kernels {
    gpu.func @saxpy(%a: f32,
                    %x: memref<4096xf32, #spirv.storage_class<StorageBuffer>>,
                    %y: memref<4096xf32, #spirv.storage_class<StorageBuffer>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [64, 1, 1]>} {
      %i = gpu.global_id x
      %xi = memref.load %x[%i] : memref<4096xf32, #spirv.storage_class<StorageBuffer>>
      %yi = memref.load %y[%i] : memref<4096xf32, #spirv.storage_class<StorageBuffer>>
      %scaled = arith.mulf %a, %xi : f32
      %sum = arith.addf %scaled, %yi : f32
      memref.store %sum, %y[%i] : memref<4096xf32, #spirv.storage_class<StorageBuffer>>
      gpu.return
    }
  }
}
