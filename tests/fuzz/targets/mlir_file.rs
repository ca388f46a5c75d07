//! Formatting a file keeps its attributes, and doing it again changes nothing.
#![no_main]

use spirv_target::Context;
use spirv_target::syntax::Parser;
use spirv_target_fuzz::check_error;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let cx = Context::new();
    let parser = Parser::new(&cx);
    let attributes = |text: &str| {
        let found = parser.scan(text).map(|found| {
            found.inspect_err(|error| check_error(text, error.span(), error.message())).ok()
        });
        Vec::from_iter(found.map(|found| found.map(|found| found.attribute)))
    };
    let before = attributes(text);
    if let Ok(formatted) = parser.format(text) {
        let tidy: String = formatted.pieces().collect();
        assert_eq!(attributes(&tidy), before);
        assert!(parser.format(&tidy).expect("what was formatted is valid").edits().is_empty());
    }
});
