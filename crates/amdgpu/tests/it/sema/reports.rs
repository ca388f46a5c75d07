//! Faults that were reported in public. Where clang accepts the input, the finding is a warning.

use super::*;

/// <https://github.com/llvm/llvm-project/issues/184825>
#[test]
fn a_relaxed_fence_is_an_error() {
    assert_eq!(summary(&call("gfx900", "fence u32=0 str=workgroup")), "invalid-value@0");
}

/// <https://github.com/llvm/llvm-project/pull/220077>
#[test]
fn an_unknown_scope_is_found() {
    let findings = call("gfx900", "fence u32=5 str=device");
    assert_eq!(summary(&findings), "back-end-fails@1");
    assert!(findings[0].help.as_ref().unwrap().contains("`agent`"));
}

/// <https://github.com/llvm/llvm-project/issues/193882>
#[test]
fn sparse_matrices_need_gfx942() {
    let text = "smfmac_f32_16x16x32_f16 v4f16 v8f16 v4f32 i32 i32=0 i32=0";
    assert_eq!(summary(&call("gfx90a", text)), "back-end-fails");
    assert_eq!(call("gfx942", text), []);
}

/// <https://github.com/llvm/llvm-project/pull/212418>
#[test]
fn extended_image_builtins_compile_once_their_feature_is_forced_on() {
    let text = "image_sample_lz_2d_f32_f32 i32=1 f32 f32 texture v4i32 bool=0 i32=0 i32=0";
    let findings = call("gfx1100", text);
    assert_eq!(summary(&findings), "missing-feature");
    assert!(findings[0].help.as_ref().unwrap().contains("+extended-image-insts"));
    let forced = |target| caller(target).with_features("+extended-image-insts").unwrap();
    assert_eq!(call_in(&forced("gfx1100"), text), []);
    assert_eq!(summary(&call_in(&forced("gfx90a"), text)), "back-end-fails");
}

/// <https://github.com/llvm/llvm-project/pull/213612>
#[test]
fn half_precision_images_need_gfx8() {
    let text = "image_load_1d_v4f16_i32 i32=1 i32 texture i32=0 i32=0";
    let findings = call("gfx700", text);
    assert_eq!(summary(&findings), "back-end-fails");
    assert!(findings[0].help.as_ref().unwrap().starts_with("it compiles on gfx801,"));
    assert_eq!(call("gfx803", text), []);
}

/// <https://github.com/llvm/llvm-project/pull/200989>
#[test]
fn a_required_size_must_fit_the_flat_size() {
    let text = "reqd_work_group_size(8, 8, 1), amdgpu_flat_work_group_size(1, 32)";
    let checked = attributes("gfx900", text);
    assert_eq!(ir(&checked).unwrap(), "amdgpu-flat-work-group-size=1,32");
    assert_eq!(summary(&checked.findings), "inconsistent");
    assert!(checked.findings[0].message.contains("64 workitems"));
}

/// <https://github.com/GPUOpen-Drivers/llpc/pull/818>
#[test]
fn waves_above_the_limit_drop_the_whole_range() {
    let findings = attributes("gfx900", "amdgpu_waves_per_eu(2, 11)").findings;
    assert_eq!(summary(&findings), "ignored");
    assert!(findings[0].message.contains("at most 10"));
}

/// <https://github.com/llvm/llvm-project/pull/113341>
#[test]
fn dpp_operands_may_differ_in_sign_alone() {
    assert_eq!(call("gfx900", "update_dpp i32 u32 i32=1 i32=15 i32=15 bool=0"), []);
    let findings = call("gfx900", "update_dpp i32 f32 i32=1 i32=15 i32=15 bool=0");
    assert_eq!(summary(&findings), "argument-type@1");
}
