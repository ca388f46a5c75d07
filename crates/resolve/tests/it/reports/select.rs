//! Picking one of several devices.

use spirv_target_resolve::report::{self, SelectError};

use super::VULKANINFO;

fn pick(selector: Option<&str>) -> Result<String, SelectError> {
    report::select(report::read(VULKANINFO).unwrap(), selector)
        .map(|device| device.name.into_owned())
}

#[test]
fn by_index_whole_name_or_unique_part() {
    assert_eq!(pick(Some("1")).unwrap(), "Example(TM) 700 Ti");
    assert_eq!(pick(Some("example 700")).unwrap(), "Example(TM) 700");
    assert_eq!(pick(Some("700-TI")).unwrap(), "Example(TM) 700 Ti");
}

#[test]
fn never_guesses() {
    let cases = [
        (None, "there are 2 devices or profiles, and none was picked"),
        (Some("700"), "2 devices or profiles match `700`"),
        (Some("7"), "no device or profile matches `7`"),
        (Some(""), "no device or profile matches ``"),
        (Some("x\u{1b}y"), "no device or profile matches `x\\u{1b}y`"),
    ];
    for (selector, message) in cases {
        let error = pick(selector).unwrap_err();
        assert_eq!(error.to_string(), message);
        assert_eq!(
            error.choices(),
            [(0, "Example(TM) 700".into()), (1, "Example(TM) 700 Ti".into())]
        );
    }
}
