//! Reading a SPIR-V module. The smallest target that is found for it must meet its needs.
#![no_main]

use spirv_target::Context;
use spirv_target::check::{Module, Specialization, judge, smallest};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let module = match Module::read(bytes, &Specialization::new()) {
        Ok(module) => module,
        Err(error) => return assert!(error.to_string().len() < 2048),
    };
    let cx = Context::new();
    for entry in module.entry_points().iter().take(4) {
        let found = smallest(&cx, entry.needs());
        assert!(!found.unmet.is_empty() || judge(entry.needs(), &found.target).answer().is_yes());
    }
});
