module @outer attributes {gpu.container_module} {
  module @narrow attributes {dlti.dl_spec = #dlti.dl_spec<
      !llvm.ptr<3> = dense<32> : vector<4xi64>, "dlti.endianness" = "little", index = 32 : i64>} {
    gpu.module @m <#gpu.select_object<0>> [#rocdl.target<chip = "gfx90a">] {
      gpu.func @f(%i: index, %m: memref<4xindex>) kernel {
        memref.store %i, %m[%i] : memref<4xindex>
        gpu.return
      }
    }
  }
  gpu.module @own attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32 : i32>>} {
    gpu.func @f(%i: index) -> index { gpu.return %i : index }
  }
  gpu.module @plain {
    gpu.func @f(%i: index) -> index { gpu.return %i : index }
  }
}
{-# external_resources: { notes: { text: "gpu.func" } } #-}
