// Stages a 128 x 128 tile of floats in workgroup memory: 64 KiB, which only some GPUs have.
gpu.module @kernels {
  gpu.func @stage(%value: f32)
      workgroup(%tile: memref<128x128xf32, #gpu.address_space<workgroup>>)
      kernel attributes {known_block_size = array<i32: 256, 1, 1>} {
    %zero = arith.constant 0 : index
    memref.store %value, %tile[%zero, %zero] : memref<128x128xf32, #gpu.address_space<workgroup>>
    gpu.return
  }
}
