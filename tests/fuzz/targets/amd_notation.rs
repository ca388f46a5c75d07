//! What `amdgpu attr` and `amdgpu call` read: a line each for the processor, its features, the
//! attributes and the call.
#![no_main]

use spirv_target::amdgpu::Subtarget;
use spirv_target::amdgpu::sema::{Argument, AttributeList, Caller, Language, check_attributes};
use spirv_target_fuzz::check_error;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.splitn(4, '\n');
    let [cpu, features, attributes, call] = [(); 4].map(|()| lines.next().unwrap_or_default());
    let subtarget = match cpu.parse::<Subtarget>() {
        Ok(subtarget) => subtarget,
        Err(error) => return check_error(cpu, error.span(), &error.to_string()),
    };
    let caller = match Caller::new(subtarget).with_features(features) {
        Ok(caller) => caller,
        Err(error) => return check_error(features, error.span(), &error.to_string()),
    };
    for language in [Language::OpenCl, Language::Hip] {
        match AttributeList::parse(attributes, language) {
            Err(error) => check_error(attributes, error.span(), &error.to_string()),
            Ok(list) => {
                let checked = check_attributes(caller.subtarget(), language, list.attributes());
                for finding in checked.findings {
                    check_error(attributes, list.span(&finding).unwrap_or(0..0), &finding.message);
                }
            }
        }
    }
    let mut words = call.split(' ');
    let name = words.next().unwrap_or_default();
    let argument = |word| {
        Argument::parse(word).map_err(|error| check_error(word, error.span(), error.message())).ok()
    };
    _ = caller.check_call(name, &Vec::from_iter(words.filter_map(argument)));
});
