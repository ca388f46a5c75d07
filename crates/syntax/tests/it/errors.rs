use spirv_target_syntax::{ErrorKind, MAX_LIST_LEN, MAX_NESTING};

use crate::{VCE, env, limits, lossless, sizes, strict};

#[track_caller]
fn assert_explains(text: &str, kind: ErrorKind, culprit: &str, help: &str) {
    let error = strict(text).unwrap_err();
    assert_eq!((error.kind(), &text[error.span()]), (kind, culprit), "{error}");
    assert!(error.help().unwrap().contains(help), "{error}");
}

#[test]
fn misspelled_names_get_the_nearest() {
    for (text, culprit, help) in [
        ("#spirv.vce<v1.0, [shader], []>", "shader", "`Shader`"),
        ("#spirv.vce<v1.0, [], [KHR_multiview]>", "KHR_multiview", "`SPV_KHR_multiview`"),
        ("#spirv.target_evn<>", "target_evn", "`target_env`"),
        (
            &format!("#spirv.target_env<{VCE}, #spirv.resource_limit<>>"),
            "resource_limit",
            "`resource_limits`",
        ),
        (&limits("subgroupsize = 1"), "subgroupsize", "`subgroup_size`"),
        (&env("Nvidia, "), "Nvidia", "`NVIDIA`"),
        (&env("api=Direct3D, "), "Direct3D", "one of Metal, OpenCL, Vulkan"),
    ] {
        assert_explains(text, ErrorKind::UnknownName, culprit, help);
    }
}

#[test]
fn a_name_in_the_wrong_place_gets_the_right_one() {
    for (text, culprit, help) in [
        ("#spirv.vce<v1.0, [SPV_KHR_multiview], []>", "SPV_KHR_multiview", "second list"),
        ("#spirv.vce<v1.0, [], [Shader]>", "Shader", "first list"),
        (&env("Vulkan, "), "Vulkan", "`api=Vulkan`"),
    ] {
        assert_explains(text, ErrorKind::UnknownName, culprit, help);
    }
}

#[test]
fn a_missing_or_needless_part_is_named() {
    for (text, culprit, help) in [
        ("#spirv.vce<v1.0, [Shader]>", ">", "the list of extensions"),
        (&format!("#spirv.target_env<{VCE}>"), ">", "`#spirv.resource_limits<>`"),
        (&format!("#spirv.target_env<{VCE}, AMD:CPU>"), ">", "`#spirv.resource_limits<>`"),
        (&limits("subgroup_size = 64 : i32"), ":", "no `: type`"),
    ] {
        assert_explains(text, ErrorKind::Syntax, culprit, help);
    }
}

#[test]
fn old_spellings_get_the_new() {
    for (text, culprit, help) in [
        ("#spv.vce<v1.0, [], []>", "#spv.vce", "`#spirv.vce`"),
        ("#spirv.target_env<#spv.vce<v1.0, [], []>>", "#spv.vce", "`#spirv.vce`"),
        ("#spirv.entry_point_abi<local_size = dense<1>>", "local_size", "workgroup_size"),
        ("#spirv.vce<V_1_3, [], []>", "V_1_3", "`v1.3`"),
        ("#spirv.target_env<V_1_3, [], [], {}>", "V_1_3", "#spirv.vce<"),
        (&format!("#spirv.target_env<{VCE}, {{}}>"), "{", "#spirv.resource_limits<"),
        (&sizes("dense<8> : vector<3xi32>"), "dense", "[128, 128, 64]"),
    ] {
        assert_explains(text, ErrorKind::Outdated, culprit, help);
    }
}

#[test]
fn strict_mode_gives_the_spelling_of_mlir() {
    let name = "UniformAndStorageBuffer16BitAccess";
    let text = format!("#spirv.vce<v1.0, [{name}], []>");
    assert_explains(&text, ErrorKind::NotInMlir, name, "`StorageUniform16`");
    assert_eq!(lossless(&text).unwrap(), "#spirv.vce<v1.0, [StorageUniform16], []>");
}

#[test]
fn messages_are_short_and_printable() {
    for culprit in ["X".repeat(1 << 20), format!("\"{}\"", "\u{1b}\u{9b}".repeat(1 << 10))] {
        let message =
            lossless(&format!("#spirv.vce<v1.0, [{culprit}], []>")).unwrap_err().to_string();
        assert!(message.len() < 300 && message.bytes().all(|byte| (b' '..=b'~').contains(&byte)));
    }
}

#[test]
fn limits_are_exact() {
    let list = |len: usize| {
        format!("#spirv.entry_point_abi<workgroup_size = [{}1]>", "1,".repeat(len - 1))
    };
    assert!(lossless(&list(MAX_LIST_LEN)).is_ok());
    assert_eq!(lossless(&list(MAX_LIST_LEN + 1)).unwrap_err().kind(), ErrorKind::Limit);

    let nest =
        |depth| format!("#spirv<vce<v1.0, [], []> {}{}>", "[".repeat(depth), "]".repeat(depth));
    assert!(lossless(&nest(MAX_NESTING - 1)).is_ok());
    assert_eq!(lossless(&nest(MAX_NESTING)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    assert!(lossless(&sizes(&"[".repeat(100_000))).is_err());
    assert!(lossless(&"#spirv.target_env<".repeat(100_000)).is_err());
    let in_lists = "#spirv.resource_limits<cooperative_matrix_properties_nv = [";
    assert!(lossless(&in_lists.repeat(100_000)).is_err());
}
