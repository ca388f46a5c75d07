//! Vulkan Profiles, gpuinfo.org and DevSim JSON.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    spirv_target_fuzz::check_report(text);
    if text.contains('{') { Corpus::Keep } else { Corpus::Reject }
});
