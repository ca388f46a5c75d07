//! The text that `vulkaninfo` prints.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|text: &str| -> Corpus {
    spirv_target_fuzz::check_report(text);
    if text.starts_with('{') { Corpus::Reject } else { Corpus::Keep }
});
