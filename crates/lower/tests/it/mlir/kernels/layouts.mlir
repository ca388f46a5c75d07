#rows = affine_map<(i, j) -> (j + i * 8 + 3)>
#folded = affine_map<(i, j) -> ((i * 8 + j * 4) floordiv 2 + 7 mod 4)>
#padded = strided<[5, 1], offset: 2>
#same = #padded
#one = 1 : i32
!half = f16
!alias_of_alias = !half
!view = memref<4x4x!alias_of_alias, #same, #one>
gpu.module @layouts {
  gpu.func @read(%a: memref<4x4xf16, #rows>, %b: memref<4x4xf16, #folded>, %c: !view,
                 %d: memref<4 x 4 x f16, affine_map<(i, j) -> (i, j)>, #gpu<address_space<global>>>,
                 %e: memref<4x4xf16, affine_map<(i, j) -> ((i + 1) * 8 - j)>, 0>,
                 %i: index, %j: index)
      workgroup(%w: memref<4x4xf16, strided<[1, 4]>, 3>) kernel {
    %0 = memref.load %a[%i, %j] : memref<4x4xf16, #rows>
    memref.store %0, %b[%i, %j] : memref<4x4xf16, #folded>
    memref.store %0, %c[%i, %j] : !view
    memref.store %0, %d[%i, %j] : memref<4x4xf16, #gpu.address_space<global>>
    memref.store %0, %e[%i, %j] : memref<4x4xf16, affine_map<(i, j) -> ((i + 1) * 8 - j)>>
    memref.store %0, %w[%i, %j] : memref<4x4xf16, strided<[1, 4]>, 3>
    gpu.return
  }
}
