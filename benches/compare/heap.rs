//! The heap that each Rust interner holds at a million entries.

use std::alloc::System;

use bumpalo::Bump;
use spirv_target::Context;
use spirv_target_benches::interners::{
    Contestant, Dashmap, Hashbrown, Interner, Internment, Ours, Papaya,
};
use spirv_target_benches::keys::{self, MILLION};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

pub(crate) fn bytes_per_entry() -> [(&'static str, f64); 5] {
    [of::<Ours>(), of::<Internment>(), of::<Dashmap>(), of::<Papaya>(), of::<Hashbrown>()]
}

fn of<C: Contestant>() -> (&'static str, f64) {
    let (cx, arena) = (Context::new(), Bump::new());
    let (interner, key) = (C::make(&cx, &arena), keys::by_device(&cx));
    let region = Region::new(HEAP);
    interner.intern_all((0..MILLION).map(key));
    let change = region.change();
    (C::NAME, (change.bytes_allocated - change.bytes_deallocated) as f64 / f64::from(MILLION))
}
