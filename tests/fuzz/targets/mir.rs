//! Reprinting a MIR file keeps every value, and doing it again changes nothing.
#![no_main]

use spirv_target::amdgpu::mir::{File, Style};
use spirv_target_fuzz::check_error;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let file = match File::parse(text) {
        Ok(file) => file,
        Err(error) => return check_error(text, error.span(), &error.to_string()),
    };
    for style in [Style::Full, Style::Simplified] {
        let printed = file.reprint(style);
        let again = File::parse(&printed).expect("what was printed is valid");
        let [before, after] =
            [&file, &again].map(|file| file.functions().iter().map(|each| each.info()));
        assert!(before.eq(after));
        assert_eq!(again.reprint(style), printed);
    }
});
