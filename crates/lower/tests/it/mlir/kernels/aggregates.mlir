!view = !llvm.struct<"view", (index, memref<2xf32, 1>)>
gpu.module @aggregates {
  gpu.func @k(%a: !llvm.struct<(index, f32)>, %b: !llvm.array<2 x index>,
              %c: !llvm.struct<packed (si8, complex<f32>, array<2 x vector<2x2xf32>>, f8E4M3FN)>,
              %d: !llvm.struct<"p\22arams", packed (i8, struct<"count", (i32)>)>) kernel {
    gpu.return
  }
  gpu.func @same(%a: !llvm.struct<(index, f32)>, %v: !view, %p: vector<2x2x!llvm.ptr<1>>,
                 %one: vector<!llvm.ptr>)
      -> (!llvm.struct<(index, f32)>, !view, vector<2x2x!llvm.ptr<1>>, vector<!llvm.ptr>) {
    gpu.return %a, %v, %p, %one
        : !llvm.struct<(index, f32)>, !view, vector<2x2x!llvm.ptr<1>>, vector<!llvm.ptr>
  }
}
