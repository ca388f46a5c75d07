//! Kernel attributes.

use fastrand::Rng;
use spirv_target_amdgpu::Registers;
use spirv_target_amdgpu::sema::{Attribute, AttributeKind, MAX_ATTRIBUTE_BYTES, NotationErrorKind};

use super::*;

#[test]
fn the_flat_size_comes_from_the_attribute_the_required_size_or_the_language() {
    for (language, text, size) in [
        ("opencl", "", Some("1,256")),
        ("hip", "", Some("1,1024")),
        ("hip", "launch_bounds(128, 2)", Some("1,1024")),
        ("opencl", "amdgpu_flat_work_group_size(0, 0)", None),
        ("opencl", "reqd_work_group_size(0, 0, 0)", None),
        ("opencl", "reqd_work_group_size(65536, 65537, 1)", Some("65536,65536")),
        ("opencl", "reqd_work_group_size(8,8,1), amdgpu_flat_work_group_size(0,0)", Some("64,64")),
        ("opencl", "reqd_work_group_size(8,8,1), amdgpu_flat_work_group_size(1,99)", Some("1,99")),
        (
            "hip",
            "__attribute__((a)), __attribute__((amdgpu_flat_work_group_size(1, 8)))",
            Some("1,8"),
        ),
        ("opencl", "__attribute__((__amdgpu_flat_work_group_size__(0x20, 0100)))", Some("32,64")),
    ] {
        let expected = size.map(|size| format!("amdgpu-flat-work-group-size={size}"));
        let checked = try_attributes("gfx900", language, text).unwrap();
        assert_eq!(ir(&checked).unwrap(), expected.unwrap_or_default(), "{text}");
    }
}

#[test]
fn types_and_the_language_decide_what_an_operator_does() {
    for (literal, in_opencl, in_hip) in [
        ("-1", Some(u32::MAX), Some(u32::MAX)),
        ("-1u", Some(u32::MAX), Some(u32::MAX)),
        ("-1L", None, None),
        ("-2147483648", None, None),
        ("-0x80000000", Some(1 << 31), Some(1 << 31)),
        ("-0xffffffffffffffff", Some(1), Some(1)),
        ("-0xffffffffffffffffull", None, Some(1)),
        ("-18446744073709551615", None, Some(1)),
        ("1'0", None, Some(10)),
        ("+(0b11)", Some(3), Some(3)),
        ("'a'", Some(97), Some(97)),
        ("2 + 3 * 4 << 1 | 1 /* odd */", Some(29), Some(29)),
        ("20 - 5 - 3", Some(12), Some(12)),
        ("~0 ^ 1 & 3", Some(u32::MAX - 1), Some(u32::MAX - 1)),
        ("-7 / 2 + -7 % 2 + 10", Some(6), Some(6)),
        ("-2 / 2u", Some(u32::MAX >> 1), Some(u32::MAX >> 1)),
        ("-8 >> 1", Some(u32::MAX - 3), Some(u32::MAX - 3)),
        ("2147483647 + 1", Some(1 << 31), None),
        ("1 << 31", Some(1 << 31), Some(1 << 31)),
        ("3 << 31", Some(1 << 31), None),
        ("1 << 33", Some(2), None),
        ("1 / 0", None, None),
        ("(-2147483647 - 1) / -1", None, None),
        ("0xe+1", None, None),
        ("2 * 1.5", None, None),
        ("4294967296", None, None),
        ("09", None, None),
        ("1lul", None, None),
        ("1.5", None, None),
        ("\"8\"", None, None),
    ] {
        for (language, expected) in [("opencl", in_opencl), ("hip", in_hip)] {
            let checked =
                try_attributes("gfx900", language, &format!("amdgpu_num_vgpr({literal})"));
            let limit = checked.unwrap().kernel.and_then(|kernel| kernel.function().vgpr_limit);
            assert_eq!(limit, expected, "{literal} in {language}");
        }
    }
}

#[test]
fn each_attribute_reports_its_first_error() {
    for (text, expected) in [
        ("amdgpu_num_sgpr", "argument-count"),
        ("amdgpu_waves_per_eu(1, 2, 3)", "argument-count"),
        ("amdgpu_waves_per_eu(0, 4)", "invalid-value@0"),
        (
            "amdgpu_flat_work_group_size(64, 0), amdgpu_num_vgpr(n)",
            "invalid-value@1 not-constant@0",
        ),
        ("amdgpu_max_num_work_groups(4, -1)", "invalid-value@1"),
        ("amdgpu_max_num_work_groups(0, 1.5)", "invalid-value@0"),
        ("reqd_work_group_size(1, 1, 1), reqd_work_group_size(1, 0, 1)", "invalid-value@1"),
    ] {
        let checked = attributes("gfx900", text);
        assert_eq!((summary(&checked.findings).as_str(), checked.kernel), (expected, None));
    }
    let in_hip = try_attributes("gfx900", "hip", "reqd_work_group_size(8, 8, 1)").unwrap();
    assert_eq!(summary(&in_hip.findings), "wrong-language");
}

/// The register figures are what llc 22 gave a kernel that wants more than there are.
#[test]
fn requests_that_the_back_end_does_not_honour_are_warnings() {
    for (processor, text, expected) in [
        ("gfx900", "amdgpu_flat_work_group_size(1, 1025)", "at most 1024"),
        ("gfx900", "reqd_work_group_size(32, 32, 2)", "at most 1024"),
        ("gfx900", "reqd_work_group_size(65536, 65536, 1)", "overflows"),
        ("gfx90a", "amdgpu_waves_per_eu(9)", "at most 8"),
        ("gfx900", "amdgpu_flat_work_group_size(1, 1024), amdgpu_waves_per_eu(2)", "at least 4"),
        ("gfx802", "amdgpu_waves_per_eu(10)", "only 8"),
        ("gfx900", "amdgpu_num_vgpr(257)", "at most 256"),
        ("gfx900", "amdgpu_waves_per_eu(4), amdgpu_num_vgpr(100)", "at most 64"),
        ("gfx90a", "amdgpu_waves_per_eu(4), amdgpu_num_vgpr(100)", "at most 128"),
        ("gfx900", "amdgpu_waves_per_eu(1, 2), amdgpu_num_vgpr(32)", "raised to 85"),
        ("gfx900", "amdgpu_num_vgpr(1)", "one VGPR"),
        ("gfx900", "amdgpu_num_sgpr(4)", "ignored"),
        ("gfx900", "amdgpu_num_sgpr(12)", "cannot hold"),
        ("gfx900", "amdgpu_num_sgpr(200)", "ignored"),
        ("gfx900", "amdgpu_waves_per_eu(10), amdgpu_num_sgpr(96)", "ignored"),
        ("gfx900", "amdgpu_waves_per_eu(1, 2), amdgpu_num_sgpr(32)", "ignored"),
        ("gfx900", "amdgpu_num_vgpr(32), amdgpu_num_vgpr(64)", "only the first"),
        ("gfx900", "aligned((1 << 4))", "passed over"),
    ] {
        let findings = attributes(processor, text).findings;
        assert!(findings.len() == 1 && !is_refused(&findings), "{text}: {findings:?}");
        assert!(findings[0].message.contains(expected), "{text}: {findings:?}");
    }
    for text in ["amdgpu_num_vgpr(100)", "amdgpu_num_sgpr(32)", "amdgpu_num_sgpr(108)"] {
        assert_eq!(attributes("gfx900", &format!("{text}, {text}")).findings, [], "{text}");
    }
}

#[test]
fn evaluated_attributes_feed_the_occupancy_query() {
    let subtarget: Subtarget = "gfx900".parse().unwrap();
    let written = [
        Attribute::new(AttributeKind::ReqdWorkGroupSize, [8, 8, 1]),
        Attribute::new(AttributeKind::WavesPerEu, [2_u32, 4]),
        Attribute::new(AttributeKind::MaxNumWorkGroups, [7_i64]),
    ];
    let kernel = check_attributes(&subtarget, Language::OpenCl, &written).kernel.unwrap();
    let function = kernel.function();
    assert_eq!(function.required_workgroup_size, Some([8, 8, 1]));
    assert_eq!(function.max_workgroup_counts(), [7, 1, 1]);
    assert_eq!(subtarget.occupancy(&function, Registers::default()).unwrap().waves, 4);
}

#[test]
fn findings_and_faults_have_their_places_in_the_text() {
    let text = "amdgpu_num_sgpr(), amdgpu_waves_per_eu(4, -(-2))";
    let list = AttributeList::parse(text, Language::OpenCl).unwrap();
    let findings = attributes("gfx900", text).findings;
    let places = findings.iter().map(|finding| &text[list.span(finding).unwrap()]);
    assert_eq!(Vec::from_iter(places), ["amdgpu_num_sgpr", "-(-2)"]);

    for (text, span) in [
        ("amdgpu_num_vgpr(8 < 4)", 18..19),
        ("amdgpu_num_vgpr((int)-1)", 17..20),
        ("amdgpu_num_vgpr(sizeof(int))", 16..22),
        ("amdgpu_num_vgpr(/* 1)", 16..21),
        ("amdgpu_num_vgpr(1,)", 18..19),
        ("a b", 2..3),
        ("a(", 2..2),
    ] {
        assert_eq!(
            AttributeList::parse(text, Language::OpenCl).unwrap_err().span(),
            span,
            "{text}"
        );
    }
    let kind = |text| AttributeList::parse(text, Language::Hip).unwrap_err().kind();
    assert_eq!(kind("amdgpu_waves_per_eu(2 4)"), NotationErrorKind::Syntax);
    assert_eq!(kind("amdgpu_waves_per_eu(1 ? 2 : 4)"), NotationErrorKind::Unsupported);
    let deep = format!("amdgpu_num_vgpr({}", "(-".repeat(10_000));
    let error = AttributeList::parse(&deep, Language::Hip).unwrap_err();
    assert_eq!(error.kind(), NotationErrorKind::Limit);
    assert!(AttributeList::parse(&",".repeat(MAX_ATTRIBUTE_BYTES), Language::Hip).is_ok());
    assert!(AttributeList::parse(&",".repeat(MAX_ATTRIBUTE_BYTES + 1), Language::Hip).is_err());
}

#[test]
fn any_text_gives_a_verdict_or_a_span_within_it() {
    let mut rng = Rng::with_seed(1);
    let names = ["waves_per_eu", "num_sgpr", "max_num_work_groups", "flat_work_group_size"];
    let names = names.into_iter().map(|name| format!("amdgpu_{name}("));
    let others =
        "( ) ) , , - / << /* // 0 1 4294967295 0x 1ull ' \" \\ é __attribute__((".split(' ');
    let pieces = Vec::from_iter(names.chain(others.map(str::to_owned)));
    for _ in 0..20_000 {
        let text =
            String::from_iter((0..rng.u32(0..8)).map(|_| rng.choice(&pieces).unwrap().as_str()));
        match try_attributes("gfx90a", "hip", &text) {
            Ok(checked) => assert_eq!(checked.kernel.is_none(), is_refused(&checked.findings)),
            Err(error) => assert!(text.get(error.span()).is_some(), "{text}"),
        }
    }
}
