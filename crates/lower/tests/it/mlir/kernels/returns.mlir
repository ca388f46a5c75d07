gpu.module @returns {
  gpu.func @twice(%c: i1, %a: memref<2x3xf32>, %b: memref<2x3xf32>, %n: i32)
      -> (memref<2x3xf32>, i32, index) {
    %product:2 = arith.mului_extended %n, %n : i32
    %t = gpu.thread_id x
    cf.cond_br %c, ^first, ^second
  ^first:
    gpu.return %a, %product#1, // The high half.
               %t : memref<2x3xf32>, i32, index
  ^second:
    %u = gpu.thread_id y
    "gpu.return"(%b, %product#0, %u) : (memref<2x3xf32>, i32, index) -> ()
  }
  gpu.func @labelled() { ^entry: gpu.return {app.tag = 1 : i8} }
  "gpu.func"() ({
  ^bb0(%i: index, %p: memref<index, #gpu.address_space<private>>):
    memref.store %i, %p[] : memref<index, #gpu.address_space<private>>
    gpu.return %i : index
  }) {function_type = (index) -> index, sym_name = "old style", res_attrs = [{llvm.noundef}],
      private_attrib_attrs = [{llvm.align = 16 : i32}]} : () -> ()
}
