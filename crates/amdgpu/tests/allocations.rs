//! Alone in its binary, because the allocator's counters are shared by all threads.

use std::alloc::System;
use std::hint::black_box;

use spirv_target_amdgpu::{Function, Registers, Subtarget};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

#[test]
fn building_a_subtarget_and_asking_for_occupancy_allocate_nothing() {
    let kernel = Function::kernel().with_lds(13100).with_waves_per_eu(2, Some(2));
    let registers = Registers { vgprs: 40, agprs: 8, sgprs: 30 };
    // The test harness may allocate during one attempt, but a query that does so spoils them all.
    let attempts = (0..100).map(|_| {
        let region = Region::new(ALLOCATOR);
        let subtarget: Subtarget = black_box("gfx942:xnack-").parse().unwrap();
        let subtarget = subtarget.with_features(black_box("+cumode")).unwrap();
        let occupancy = subtarget.occupancy(black_box(&kernel), registers).unwrap();
        assert_eq!(occupancy.warnings().count(), 1);
        region.change().allocations
    });
    assert_eq!(attempts.min(), Some(0));
}
