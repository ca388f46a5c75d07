gpu.module @dynamic {
  gpu.func @symbols(%a: memref<?x?xf32, affine_map<(i, j)[s, o] -> (i * s + j + o)>>,
                    %empty: memref<0x4xf32>, %none: memref<2x0xi8>, %any: memref<*xi8>, %i: index)
      -> f32 {
    %v = memref.load %a[%i, %i] : memref<?x?xf32, affine_map<(i, j)[s, o] -> (i * s + j + o)>>
    gpu.return %v : f32
  }
}
