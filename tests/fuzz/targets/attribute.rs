//! Whatever parses is printed as text that gives the same handle.
#![no_main]

use spirv_target::syntax::{self, Parser};
use spirv_target::{Context, Mode};
use spirv_target_fuzz::check_error;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let cx = Context::new();
    let found = syntax::parse(&cx, text);
    match &found {
        Ok(attribute) => {
            assert_eq!(syntax::parse(&cx, &syntax::print(*attribute)).ok(), Some(*attribute))
        }
        Err(error) => check_error(text, error.span(), error.message()),
    }
    if let Ok(strict) = Parser::new(&cx).with_mode(Mode::Strict).parse(text) {
        assert_eq!(found.ok(), Some(strict));
    }
});
