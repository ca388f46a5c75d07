//! Parsing what the context already holds leaves the heap alone. The count is of the whole
//! process, so this test has a binary to itself.

use std::alloc::System;

use spirv_target_attr::Context;
use spirv_target_syntax::parse;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn a_second_parse_allocates_nothing() {
    let text =
        "#spirv.target_env<#spirv.vce<v1.6, [Shader, Int8], [SPV_KHR_8bit_storage]>, // A note.
        api=Vulkan, AMD:DiscreteGPU:0x744c, #spirv.resource_limits<subgroup_size = 64,
        max_compute_workgroup_size = [1024 : i32, 1024, 64], cooperative_matrix_properties_khr = [
        #spirv.coop_matrix_props_khr<m_size = 16, n_size = 16, k_size = 16, a_type = f16,
        b_type = f16, c_type = f32, result_type = f32, acc_sat = false, scope = <Subgroup>>]>>";
    let cx = Context::new();
    let first = parse(&cx, text);
    assert!(first.is_ok());
    // The test harness may allocate on its own thread at any moment, but not every time.
    let allocations = (0..20).map(|_| {
        let region = Region::new(HEAP);
        assert_eq!(parse(&cx, text), first);
        region.change().allocations
    });
    assert_eq!(allocations.min(), Some(0));
}
