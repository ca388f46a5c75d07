!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu<mma_matrix<16x16xf16, "BOp">>
!c = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @matrices {
  gpu.func @step(%a: !a, %b: !b, %c: !c) -> !c {
    %d = gpu.subgroup_mma_compute %a, %b, %c : !a, !b -> !c
    gpu.return %d : !c
  }
  gpu.func @each(%a: !gpu.mma_matrix<16x16xf16, "COp">, %b: !gpu.mma_matrix<16x8xf32, "AOp">,
                 %c: !gpu.mma_matrix<8x16xf32, "BOp">, %d: !gpu.mma_matrix<8x4xf64, "AOp">,
                 %e: !gpu.mma_matrix<4x8xf64, "BOp">, %f: !gpu.mma_matrix<8x8xf64, "COp">,
                 %g: !gpu.mma_matrix<32x16xsi8, "AOp">, %h: !gpu.mma_matrix<16x8xsi8, "BOp">,
                 %i: !gpu.mma_matrix<8x16xui8, "AOp">, %j: !gpu.mma_matrix<16x32xui8, "BOp">,
                 %k: !gpu.mma_matrix<16x16xsi8, "AOp">, %l: !gpu.mma_matrix<32x8xi32, "COp">) {
    gpu.return
  }
}
