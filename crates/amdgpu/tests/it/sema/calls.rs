//! Calls to builtins.

use fastrand::Rng;
use spirv_target_amdgpu::sema::Builtin;

use super::*;

/// Each line is `TARGET BUILTIN ARGUMENT... => FINDINGS`.
#[track_caller]
fn assert_cases(cases: &str) {
    for line in cases.trim().lines() {
        let (text, expected) = line.split_once("=>").unwrap();
        let (target, text) = text.trim().split_once(' ').unwrap();
        assert_eq!(summary(&call(target, text)), expected.trim(), "{line}");
    }
}

#[test]
fn counts_constants_and_features() {
    assert_cases(
        "gfx900 __builtin_amdgcn_workitem_id_x =>
        gfx900 workitem_id_x i32 => argument-count
        gfx900 workitem_id_w => unknown-builtin
        cypress workitem_id_x => unknown-builtin
        gfx900 s_sleep => argument-count
        gfx900 s_sleep 1 =>
        gfx900 s_sleep i32=1.5 =>
        gfx900 s_sleep i32=1e20 => not-constant@0
        gfx900 s_sleep f32=1.0 => not-constant@0
        gfx900 s_sleep i32 => not-constant@0
        gfx900 sdot4 i32 i32 i32 bool => not-constant@3 missing-feature
        hawaii rcph half => missing-feature
        fiji rcph half =>
        gfx1100 ballot_w32 bool =>
        gfx1100/wave64 ballot_w32 bool => missing-feature
        gfx1100/wave64 inverse_ballot_w64 u64 =>",
    );
}

#[test]
fn arguments_convert_as_in_opencl() {
    assert_cases(
        "gfx900 rcpf complex =>
        gfx900 rcpf v4f32 => argument-type@0
        gfx900 rcpf global*f32 => argument-type@0
        gfx900 ballot_w64 global*f32 =>
        gfx1030 fdot2 v2half v2f16 f32 bool=0 =>
        gfx1030 sdot2 v2u16 i32 i32 bool=0 => argument-type@0 argument-type@1
        gfx900 is_shared private*i32 =>
        gfx900 is_shared constant*i32 => argument-type@0
        gfx900 ds_append local*u32 =>
        gfx900 ds_append local*f32 => argument-type@0
        gfx900 ds_append generic*i32 => argument-type@0
        gfx900 ds_append i32=0 =>
        gfx900 ds_append i32=1 => argument-type@0
        gfx900 div_scalef f32 f32 bool generic*i8 => argument-type@3
        gfx900 raw_buffer_load_b32 texture i32 i32 i32=0 => argument-type@0",
    );
}

#[test]
fn each_family_has_its_rule() {
    assert_cases(
        "gfx942 load_to_lds global*void local*void u32=16 0 0 => invalid-value@2
        gfx950 load_to_lds global*void local*void u32=16 0 0 =>
        gfx942 load_to_lds global*void local*void i64=4294967300 0 0 => ignored@2
        gfx1250 tensor_load_to_lds v4i32 v8i32 v4i32 v4i32 0 =>
        gfx900 fence f32=5.9 str= =>
        gfx900 fence f32=-1 str= => not-constant@0
        gfx900 fence -1 str= => invalid-value@0
        gfx900 fence 5 str => not-constant@1
        gfx900 fence 5 0 => not-constant@1
        gfx900 fence 5 str=agent-one-as str=local str=private => ignored@3
        gfx900 fence 5 str= 1 => not-constant@2
        gfx900 atomic_inc32 global*u32 u32 0 str= =>
        gfx900 atomic_inc32 global*u32 u32 6 str= => invalid-value@2
        gfx1250 cooperative_atomic_load_32x4B global*i32 2 str= =>
        gfx1250 cooperative_atomic_load_32x4B local*i32 3 str => argument-type@0 invalid-value@1 not-constant@2
        gfx1250 cooperative_atomic_store_32x4B global*i32 i32 3 str= =>
        gfx1250 cooperative_atomic_store_32x4B global*i32 i32 2 str= => invalid-value@2
        gfx900 mov_dpp f64 1 15 15 0 =>
        gfx900 mov_dpp complex 1 15 15 0 => argument-type@0
        gfx900 update_dpp bool i8 1 15 15 0 =>
        gfx900 update_dpp bool u8 1 15 15 0 => argument-type@1
        gfx900 update_dpp half f16 1 15 15 0 => argument-type@1
        gfx1250 cvt_scale_pk8_f32_fp4 u32 u32 15 =>
        gfx1250 cvt_scale_pk8_f32_fp4 u32 u32 16 => invalid-value@2
        gfx1100 image_load_2d_v4f32_i32 i32 i32 i32 texture 0 0 => not-constant@0
        gfx1100 image_store_1d_v4f32_i32 v4f32 15 i32 texture 0 i32 => not-constant@5
        gfx1250 wmma_i32_16x16x64_iu8 0 v8i32 0 v8i32 v8i32 0 0 2 =>
        gfx1250 wmma_i32_16x16x64_iu8 0 v8i32 0 v8i32 v8i32 0 0 bool => not-constant@7
        gfx1250 wmma_i32_16x16x64_iu8 0 v8i32 0 v8i32 v8i32 0 0 0 0 => argument-count",
    );
}

#[test]
fn the_packed_atomics_that_clang_does_not_check() {
    assert_cases(
        "gfx942 ds_atomic_fadd_v2f16 local*v2f16 v2f16 =>
        gfx942 ds_atomic_fadd_v2f16 local*v2f16 => argument-count
        gfx942 ds_atomic_fadd_v2f16 i32 v2f16 => argument-type@0
        gfx942 ds_atomic_fadd_v2f16 local*v2f16 i32 => inconsistent@1
        gfx942 ds_atomic_fadd_v2f16 local*v2f16 v2f16 i32 => inconsistent",
    );
}

#[test]
fn what_the_back_end_ignores_or_dies_on() {
    assert_cases(
        "gfx900 mov_dpp i32 0x100 15 15 0 => back-end-fails@1
        gfx900 mov_dpp i32 0x130 15 15 0 =>
        gfx1100 mov_dpp i32 0x130 15 15 0 => back-end-fails@1
        gfx900 mov_dpp i32 0x150 15 15 0 => back-end-fails@1
        gfx90a mov_dpp i32 0x150 15 15 0 =>
        gfx900 update_dpp i32 i32 1 16 255 0 => ignored@3 ignored@4
        gfx1030 mov_dpp8 u32 0x1000000 => ignored@1
        gfx1030 image_load_2d_f32_i32 3 i32 i32 texture 0 0 => back-end-fails@0
        gfx1030 image_load_2d_v4f32_i32 100 i32 i32 texture 7 8 => back-end-fails@0 back-end-fails@4 back-end-fails@5
        gfx1030 image_store_2d_f32_i32 f32 3 i32 i32 texture 1 0 => back-end-fails@5
        gfx900 interp_p1 f32 u32 0 u32 => back-end-fails@1
        gfx900 s_setreg 65536 1 => back-end-fails@0
        gfx900 s_sleep 100000 => ignored@0
        gfx900 fcmp f64 f64 0 => back-end-fails@2
        gfx950 cvt_f32_fp8 i32 4 => back-end-fails@1
        gfx1200 s_barrier_signal -1 =>
        gfx1200 s_barrier_signal 65 => back-end-fails@0
        gfx900 atomic_inc32 constant*u32 u32 0 str= => back-end-fails@0
        gfx700 ds_bpermute i32 i32 => back-end-fails
        gfx1201/wave64 wmma_f32_16x16x16_f16_w64 v16f16 v16f16 v4f32 => back-end-fails",
    );
}

#[test]
fn a_missing_feature_names_processors_that_compile_the_call() {
    let help = |target, text| call(target, text).remove(0).help.unwrap();
    let xf32 = "mfma_f32_16x16x8_xf32 v2f32 v2f32 v4f32 0 0 0";
    assert_eq!(help("gfx900", xf32), "it is available on gfx942");
    assert!(help("gfx1100", "inverse_ballot_w64 u64").contains("`+wavefrontsize64`"));
    assert!(help("gfx900", "ballot_w32 bool").starts_with("it is available on gfx1010,"));
}

#[test]
fn features_are_turned_on_and_off_one_by_one() {
    let sdot4 = "sdot4 i32 i32 i32 0";
    assert_eq!(call_in(&caller("gfx900").with_features("+dot1-insts").unwrap(), sdot4), []);
    assert!(is_refused(&call_in(&caller("gfx906").with_features("-dot1-insts").unwrap(), sdot4)));
    let back = caller("gfx1100/wave64").with_features("+wavefrontsize32").unwrap();
    assert_eq!(call_in(&back, "ballot_w32 bool"), []);
    assert!(is_refused(&call_in(&back, "inverse_ballot_w64 u64")));
}

#[test]
fn every_builtin_is_found_by_its_name_and_its_types_read_back() {
    assert_eq!(Builtin::all().len(), 788);
    for builtin in Builtin::all() {
        assert_eq!(Builtin::from_name(builtin.name()), Some(builtin));
        for ty in builtin.parameters() {
            assert_eq!(Argument::parse(&ty.to_string()), Ok(Argument::runtime(ty)));
        }
    }
    let fence = Builtin::from_name("fence").unwrap();
    assert_eq!(fence.to_string(), "fence(const u32, const str[, const str]...)");
}

#[test]
fn bad_notation_has_a_span() {
    for (text, span) in [
        ("int", 0..3),
        ("", 0..0),
        ("v0f32", 0..5),
        ("shared*i32", 0..10),
        ("i32=", 4..4),
        ("i32=09", 4..6),
        ("f32=inf", 4..7),
        ("rsrc=0", 5..6),
        ("global*i32=1.5", 11..14),
    ] {
        assert_eq!(Argument::parse(text).unwrap_err().span(), span, "{text}");
    }
}

#[test]
fn findings_point_at_arguments_that_exist() {
    let mut rng = Rng::with_seed(1);
    let callers = ["gfx600", "gfx950", "gfx1100/wave64", "gfx1250", "generic"].map(caller);
    for builtin in Builtin::all().cycle().take(8000) {
        let text = super::clang::disturbed(&mut rng, builtin);
        let findings =
            call_in(rng.choice(&callers).unwrap(), &format!("{} {text}", builtin.name()));
        let count = text.split_whitespace().count();
        assert!(findings.iter().all(|it| it.argument.is_none_or(|at| at < count)), "{findings:?}");
        assert!(findings.iter().all(|it| it.is_error() == is_refused(&findings)), "{findings:?}");
    }
}
