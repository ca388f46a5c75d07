!pair = !llvm.struct<(i32, ptr<1>)>
!callback = (f32, index) -> (f32, f32)
gpu.module @types {
  gpu.func @llvm(%a: !llvm.struct<"named", (i32, ptr, array<3 x vector<2xf32>>)>,
                 %b: !llvm.struct<packed (i8, !pair, struct<"inner", (i8)>)>, %c: !llvm<ptr<3>>,
                 %d: !llvm.array<0 x array<2 x f16>>, %e: !llvm.target<"spirv.Image", f32, 1>,
                 %f: vector<2x!llvm.ptr<1>>, %g: vector<[4]xf32>, %h: !llvm.struct<()>)
      -> (!pair, !llvm.struct<"named", (i32, ptr, array<3 x vector<2xf32>>)>) {
    %p = llvm.extractvalue %b[1] : !llvm.struct<packed (i8, !pair, struct<"inner", (i8)>)>
    gpu.return %p, %a : !llvm.struct<(i32, !llvm.ptr<1>)>,
                        !llvm.struct<"named",(i32,ptr,array<3 x vector<2xf32>>)>
  }
  gpu.func @converted(%f: !callback, %p: !ptr.ptr<#ptr.generic_space>, %s: vector<2x3xsi8>,
                      %z: complex<f16>, %n: f4E2M1FN, %w: i7, %q: f128)
      -> (!callback, !ptr.ptr<#ptr.generic_space>, vector<2x3xsi8>, complex<f16>, f4E2M1FN) {
    gpu.return %f, %p, %s, %z, %n
        : !callback, !ptr.ptr<#ptr.generic_space>, vector<2x3xsi8>, complex<f16>, f4E2M1FN
  }
  gpu.func @pointers(%v: vector<2x!ptr.ptr<#ptr.generic_space>>, %s: !llvm.struct<(!callback)>,
                     %m: memref<4xf32, #ptr.generic_space>)
      -> (vector<2x!ptr.ptr<#ptr.generic_space>>, !llvm.struct<(!callback)>) {
    gpu.return %v, %s : vector<2x!ptr.ptr<#ptr.generic_space>>, !llvm.struct<(!callback)>
  }
  gpu.func @elements(%m: memref<2xmemref<3xf32, 1>>, %c: memref<2xcomplex<f32>>)
      workgroup(%w: memref<2xvector<2x4xf16>, 3>, %x: memref<3xindex, 3>) kernel {
    gpu.return
  }
}
