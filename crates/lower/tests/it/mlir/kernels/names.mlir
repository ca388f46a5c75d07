gpu.module @"a module" {
  gpu.func @"with \"quotes\", a \\ and \E2\82\AC"(%0: memref<4xf32>, %1: index)
      workgroup(%2: memref<4xf32, 3>) private(%3: memref<4xf32, #gpu.address_space<private>>) kernel {
    %4 = memref.load %0[%1] : memref<4xf32>
    memref.store %4, %2[%1] : memref<4xf32, 3>
    memref.store %4, %3[%1] : memref<4xf32, #gpu.address_space<private>>
    gpu.return
  }
  // These are the names that would otherwise be added.
  gpu.func @clash(%m: memref<4xf32>, %m.base: index, %m.d0$0: index, %-: index)
      workgroup(%w: memref<4xf32, 3>) {
    %c.0 = arith.addi %m.base, %m.d0$0 : index
    %m.data$1 = arith.addi %c.0, %- : index
    %w.global = memref.load %m[%m.data$1] : memref<4xf32>
    memref.store %w.global, %w[%c.0] : memref<4xf32, 3>
    gpu.return
  }
  gpu.func @gpu.func(%a_name_that_is_too_long_to_be_repeated_on_every_added_line: index) -> index
      attributes {gpu.func, "app.gpu.return" = "gpu.return", module = 1} {
    gpu.return %a_name_that_is_too_long_to_be_repeated_on_every_added_line : index
        loc("gpu.func"("gpu.return"("file":1:1)))
  }
}
