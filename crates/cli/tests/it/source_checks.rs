//! `amdgpu attr` and `amdgpu call`.

use serde_json::{Value, json};

use crate::{Folder, Run};

fn attr(arguments: &[&str]) -> Run {
    Folder::new().run(&[&["amdgpu", "attr"], arguments].concat())
}

fn call(line: &str) -> Run {
    Folder::new().run(&Vec::from_iter(["amdgpu", "call"].into_iter().chain(line.split(' '))))
}

fn json_of(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn attr_prints_one_ir_attribute_a_line() {
    let run = attr(&["gfx942", "amdgpu_waves_per_eu(2, 4), reqd_work_group_size(8, 8, 1)"]);
    assert_eq!(run.success(), "amdgpu-flat-work-group-size=64,64\namdgpu-waves-per-eu=2,4\n");
    assert_eq!(attr(&["gfx942", ""]).success(), "amdgpu-flat-work-group-size=1,256\n");
    let hip = attr(&["gfx942", "--language", "hip"]);
    assert_eq!(hip.success(), "amdgpu-flat-work-group-size=1,1024\n");
}

#[test]
fn attr_tells_a_refusal_from_text_that_it_cannot_read() {
    let refused = attr(&["gfx900", "amdgpu_waves_per_eu(4, 2)"]);
    refused.assert_says(1, "<argument>:1:24");
    assert_eq!(refused.stdout, "");
    attr(&["gfx900", "amdgpu_num_vgpr(8 < 4)"]).assert_says(2, "not evaluated");
    assert!(attr(&["gfx900", "amdgpu_num_vgpr(8 * 4)"]).success().contains("vgpr=32"));
    attr(&["gfx901", ""]).assert_says(2, "unknown processor");
}

#[test]
fn a_warning_is_a_no_only_when_denied() {
    let waves = "amdgpu_waves_per_eu(2, 11)";
    let warned = attr(&["gfx900", waves]);
    warned.assert_says(0, "at most 10");
    assert!(warned.stdout.ends_with("amdgpu-waves-per-eu=2,11\n"));
    attr(&["gfx900", waves, "--deny-warnings"]).assert_says(1, "warning");
    call("gfx900 fence u32=5 str=device").assert_says(0, "`agent`");
    call("gfx900 fence u32=5 str=device --deny-warnings").assert_says(1, "warning");
    call("gfx900 fence u32=5 str=agent --deny-warnings").success();
}

#[test]
fn misspelled_names_get_a_suggestion() {
    attr(&["gfx900", "amdgpu_num_vgprs(8)"]).assert_says(0, "did you mean `amdgpu_num_vgpr`?");
    call("gfx900 __builtin_amdgcn_s_barier").assert_says(1, "did you mean `s_barrier`?");
}

#[test]
fn call_answers_yes_no_or_bad_input() {
    let accepted = call("gfx900 __builtin_amdgcn_ds_swizzle i32 i32=31").success();
    assert_eq!(accepted, "accepted: ds_swizzle(i32, const i32) -> i32\n");
    call("gfx900 ds_swizzle i32").assert_says(1, "takes 2 arguments, not 1");
    call("gfx900 fence u32=0 str=agent").assert_says(1, "<argument>:1:7");
    call("gfx900 sdot4 i32 i32 i32 bool=0").assert_says(1, "available on gfx906, gfx908");
    call("gfx900 ds_swizzle i32 i32=x").assert_says(2, "<argument>:1:20");
}

#[test]
fn call_takes_negative_numbers_features_and_joined_arguments() {
    call("gfx1200 s_barrier_signal -1").success();
    call("gfx1200 s_barrier_signal i32=-1").success();
    call("gfx906 --features -dot1-insts sdot4 i32 i32 i32 0").assert_says(1, "dot1-insts");
    call("gfx1100 --features +wavefrontsize64 inverse_ballot_w64 u64").success();
    call("gfx1100/wave64 inverse_ballot_w64 u64").success();
    call("gfx1100 --features +nonsense s_barrier").assert_says(2, "nonsense");
    Folder::new().run(&["amdgpu", "call", "gfx900", "fence", "u32=5 str="]).success();
}

#[test]
fn json_holds_the_verdict_and_the_findings() {
    let kernel = json_of(&attr(&["gfx900", "amdgpu_waves_per_eu(2, 4)", "--json"]));
    assert_eq!(kernel["attributes"]["amdgpu-waves-per-eu"], "2,4");
    assert_eq!((&kernel["verdict"], &kernel["occupancy"]), (&json!("ok"), &json!(4)));

    let run = call("gfx90a mfma_f32_16x16x8_xf32 v2f32 v2f32 v4f32 0 0 i32 --json");
    let report = json_of(&run);
    assert_eq!((run.status, &report["verdict"]), (1, &json!("error")));
    assert_eq!(report["processors"], json!(["gfx942"]));
    let finding = &report["findings"][0];
    assert_eq!((&finding["kind"], &finding["argument"]), (&json!("not-constant"), &json!(5)));
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    for run in [
        call("gfx900 fence 5 str=\u{1b}[2J"),
        call("gfx900 \u{1b}[2J"),
        attr(&["gfx900", "\u{1b}[2J"]),
    ] {
        assert!(run.stderr.contains("\\u{1b}") && !run.stderr.contains('\u{1b}'), "{}", run.stderr);
    }
}
