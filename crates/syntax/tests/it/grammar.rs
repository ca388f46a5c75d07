use spirv_target_attr::{Context, Vce};
use spirv_target_syntax::{ErrorKind, Parser, parse_target_env};

use crate::{VCE, env, khr, limits, lossless, nv, sizes, strict};

#[track_caller]
fn assert_prints(text: &str, canonical: &str) {
    assert_eq!(strict(text).as_deref(), Ok(canonical), "{text}");
    assert_eq!(lossless(text).as_deref(), Ok(canonical), "{text}");
}

#[track_caller]
fn assert_refused(text: &str, kind: ErrorKind) {
    assert_eq!(strict(text).map_err(|error| error.kind()), Err(kind), "{text}");
    assert_eq!(lossless(text).map_err(|error| error.kind()), Err(kind), "{text}");
}

#[test]
fn spellings_of_one_attribute() {
    for text in [
        " // Before.\n#spirv.vce< v1.0\t,\r\n[ Shader ] , [ ] > // After.",
        "#spirv.vce<v1.0, // <Balanced> and -> are fine.\r[Shader], []>",
        "#spirv< vce <v1.0, [Shader], []> >",
        "#spirv<vce<v1.0, [Shader], []> ignored [text]>",
        "#spirv.vce<v1.0, // <\n [Shader], []> ignored>",
    ] {
        assert_prints(text, VCE);
    }
    assert_prints(&format!("\u{feff}{VCE}"), VCE);
    for scope in ["<Device>", r#"<"Dev\69ce">"#, "#spirv.scope<Device>", "#spirv<scope<Device>>"] {
        assert_prints(&khr("i008", scope), &khr("i8", "<Device>"));
    }
    assert_prints(&env("api = OpenCL , ARM : Other : 0x10 , "), &env("api=OpenCL, ARM:Other:16, "));
}

#[test]
fn a_nested_attribute_can_end_in_a_comment() {
    assert_prints(&format!("#spirv.target_env<{VCE}, #spirv.resource_limits< // >\n>"), &env(""));
    assert_prints(&khr("i8", "#spirv.scope<Device // >\n"), &khr("i8", "<Device>"));
    assert_refused("#spirv.resource_limits< // >\n>", ErrorKind::Syntax);
    assert_refused(&env("").replace("<>", "< // >\n>"), ErrorKind::Syntax);
}

#[test]
fn fields_come_in_any_order_and_defaults_vanish() {
    assert_prints(
        &limits(
            "max_subgroup_size=64,min_subgroup_size=,subgroup_size=32,max_compute_shared_memory_size=0x10",
        ),
        &limits("max_compute_shared_memory_size = 16, max_subgroup_size = 64"),
    );
    assert_prints(
        "#spirv.entry_point_abi<target_width=16,workgroup_size=[true,-0]>",
        "#spirv.entry_point_abi<workgroup_size = [-1, 0], target_width = 16>",
    );
}

#[test]
fn signed_fields() {
    let field = |number: &str| limits(&format!("subgroup_size = {number}"));
    for (number, value) in
        [("010", "10"), ("- 5", "-5"), ("-0", "0"), ("true", "-1"), ("-0x80000000", "-2147483648")]
    {
        assert_prints(&field(number), &field(value));
    }
    for number in ["2147483648", "0xFFFFFFFF", "-2147483649", &"9".repeat(60)] {
        assert_refused(&field(number), ErrorKind::OutOfRange);
    }
    for number in ["", "+1", "8.0", "0x", "0X10", "8 : i32", "-true"] {
        assert_refused(&field(number), ErrorKind::Syntax);
    }
}

#[test]
fn unsigned_fields_wrap_as_far_as_in_mlir() {
    let field = |number| format!("#spirv.interface_var_abi<({number}, 0)>");
    for (number, value) in
        [("true", "4294967295"), ("-99999999", "4194967297"), ("-0x7FFFFFFF", "2147483649")]
    {
        assert_prints(&field(number), &field(value));
    }
    for number in ["4294967296", "-100000000", "-0x80000000"] {
        assert_refused(&field(number), ErrorKind::OutOfRange);
    }
}

#[test]
fn array_elements_keep_their_types() {
    assert_prints(
        &sizes("[1 : i64, 255 : i8, 255 : ui8, 1 : i1, 0 : i0, 18446744073709551615, 2 : index]"),
        &sizes("[1, -1 : i8, 255 : ui8, true, 0 : i0, -1, 2 : index]"),
    );
    assert_prints(&sizes(&format!("[{} : i128]", u128::MAX)), &sizes("[-1 : i128]"));
    for array in ["[-0]", "[-1 : ui32]", "[128 : si8]", "[18446744073709551616]"] {
        assert_refused(&sizes(array), ErrorKind::OutOfRange);
    }
}

#[test]
fn valid_but_meaningless_mlir_is_refused_as_such() {
    for array in ["[1.5]", r#"["s"]"#, "[[1]]", "[unit]", "[f16]", "[0x10000000000000000 : i128]"] {
        assert_refused(&sizes(array), ErrorKind::Meaningless);
    }
    for element in ["1", &nv()] {
        let text = limits(&format!("cooperative_matrix_properties_khr = [{element}]"));
        assert_refused(&text, ErrorKind::Meaningless);
    }
    for element in ["none", "vector<4xf16>", "!spirv.ptr<f32, Uniform>", "(i32) -> i32"] {
        assert_refused(&khr(element, "<Device>"), ErrorKind::Meaningless);
    }
}

#[test]
fn malformed_text() {
    for text in [
        "",
        "#spirv.vce",
        "#spirv.vce <v1.0, [], []>",
        "#spirv.vce<v1.0, [Shader,], []>",
        "#spirv.vce<v1.0, [], []> : i32",
        "#spirv.vce<v1.0, [], []>>",
        "#spirv.vce<v1.0, /* c */ [], []>",
        "#spirv.vce<v1.0, // (\n [], []>",
        "#spirv.vce<v1.0, // \"\n [], []>",
        "#spirv.vce<v1.0,\0[], []>",
        "#spirv.vce<v1.0,\x0c[], []>",
        "#spirv.entry_point_abi<subgroup_size = 1,>",
        "#spirv.entry_point_abi<subgroup_size = , subgroup_size = 1>",
        "#spirv.coop_matrix_props_khr<>",
        &format!("#spirv.target_env<{VCE}, {VCE}>"),
        &khr("f17", "<Device>"),
        &khr("f16", "Device"),
    ] {
        assert_refused(text, ErrorKind::Syntax);
    }
}

#[test]
fn only_strict_mode_loses_a_device() {
    for (device, in_mlir) in [("Unknown:CPU:16, ", ""), ("AMD:Unknown:5, ", "AMD, ")] {
        assert_eq!(lossless(&env(device)), Ok(env(device)));
        assert_eq!(strict(&env(device)), Ok(env(in_mlir)));
    }
}

#[test]
fn one_kind_can_be_asked_for() {
    let cx = Context::new();
    let triple: Vce<'_> = Parser::new(&cx).parse_as(VCE).unwrap();
    assert_eq!(parse_target_env(&cx, &env("")).unwrap().key().triple, triple);
    let error = parse_target_env(&cx, VCE).unwrap_err();
    assert_eq!(error.message(), "expected #spirv.target_env, found #spirv.vce");
}

#[test]
fn parsing_from_the_middle_tells_the_end() {
    let (cx, text) = (Context::new(), format!("é {VCE} // More.\n, b"));
    let parser = Parser::new(&cx);
    let (attribute, end) = parser.parse_at(&text, 2).unwrap();
    assert_eq!((attribute.to_string().as_str(), &text[end..]), (VCE, " // More.\n, b"));
    assert_eq!(parser.parse_at(&text, usize::MAX).unwrap_err().span(), text.len()..text.len());
}
