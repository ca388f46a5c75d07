#abi = #spirv.entry_point_abi<workgroup_size = [8, 2, 1]>
#sixteen = 16 : i64
#facts = {llvm.noundef}
gpu.module @attributes {
  gpu.func @kept(%p: !llvm.ptr {llvm.align = #sixteen}, %q: !llvm.ptr {llvm.align = 8 : i32},
                 %m: memref<2xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>})
      workgroup() private() attributes {
        gpu.kernel, spirv.entry_point_abi = #abi, "known_block_size" = array<i32: 0x8, 2, 1>,
        sym_visibility = "private", "a b" = -1, app.float = 1.5 : f32, app.typed = "s" : i8,
        app.nested = {list = [1, @a::@b, unit], type = (f32) -> f32}, app.empty = array<i32>,
        app.set = affine_set<(d) : (d >= 0)>, app.dense = dense<[1, 2]> : vector<2xi8>,
        app.bytes = "\00\FF", app.wide = array<i64: 1>, passthrough = ["nounwind"]} {
    gpu.return
  }
  gpu.func @keywords(%a: f32) attributes {
      linkage = #llvm.linkage<weak>, visibility_ = 2 : i64, unnamed_addr = 1 : i64,
      no_inline, arg_attrs = [#facts], known_block_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
}
