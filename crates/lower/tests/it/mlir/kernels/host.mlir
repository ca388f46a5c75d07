#each = affine_map<(i, j) -> (i, j)>
!rows = memref<?x64xf32, strided<[?, 1], offset: ?>>
module @outer attributes {dlti.dl_spec = #dlti.dl_spec<
    index = 64 : i64, "dlti.endianness" = "little", !llvm.ptr<1> = dense<64> : vector<4xi64>>} {
  module @model {
    func.func @forward(%a: !rows, %b: memref<64x32xf32>, %c: memref<?x32xf32>, %scale: f32) {
      linalg.matmul ins(%a, %b : !rows, memref<64x32xf32>) outs(%c : memref<?x32xf32>)
      linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]}
          outs(%c : memref<?x32xf32>) {
      ^bb0(%x: f32):
        %y = arith.mulf %x, %scale : f32
        linalg.yield %y : f32
      }
      return
    }
    func.func private @square(%x: f32) -> f32 {
      %y = arith.mulf %x, %x : f32
      return %y : f32
    }
    func.func @stage(%m: memref<128xf32>) {
      %one = arith.constant 1 : index
      %width = arith.constant 128 : index
      gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
                 threads(%tx, %ty, %tz) in (%sx = %width, %sy = %one, %sz = %one)
                 workgroup(%w : memref<128xf32, #gpu.address_space<workgroup>>) {
        %v = memref.load %m[%tx] : memref<128xf32>
        %q = func.call @square(%v) : (f32) -> f32
        memref.store %q, %w[%tx] : memref<128xf32, #gpu.address_space<workgroup>>
        gpu.barrier
        gpu.terminator
      }
      return
    }
  }
}
