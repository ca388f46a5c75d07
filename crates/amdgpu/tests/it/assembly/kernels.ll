; The source of gfx942.s: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 kernels.ll -o gfx942.s

@shared = addrspace(3) global [4000 x i32] poison

define amdgpu_kernel void @tile() #0 {
  store volatile i32 0, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @caller(ptr %callee) #1 {
  call void %callee() #1
  ret void
}

define void @heavy() #1 {
  call void asm sideeffect "", "~{v69},~{a31}"()
  ret void
}

attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "amdgpu-no-implicitarg-ptr" }
attributes #1 = { "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-implicitarg-ptr" }
