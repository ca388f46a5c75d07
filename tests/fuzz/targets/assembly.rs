//! AMD assembly, and the occupancy of each kernel that is found in it.
#![no_main]

use spirv_target::amdgpu::assembly;
use spirv_target_fuzz::check_error;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match assembly::kernels(text) {
        Err(error) => check_error(text, error.span(), &error.to_string()),
        Ok(kernels) => {
            for kernel in kernels {
                check_error(text, kernel.span.clone(), "");
                _ = kernel.subtarget.explain(&kernel.function, kernel.registers);
            }
        }
    }
});
