//! `spirv-target amdgpu mir`

use serde_json::{Value, json};

use crate::Folder;

const UNTIDY: &str = "\
# Größe
---
name: f
machineFunctionInfo: { isChainFunction: yes, ldsSize: 0x10 } # tile
body: |
  bb.0:
...
";

const TIDY: &str = "\
# Größe
---
name: f
machineFunctionInfo:
  maxKernArgAlign: 1
  ldsSize:         16 # tile
  isChainFunction: true
body: |
  bb.0:
...
";

#[test]
fn blocks_are_reprinted_in_either_style() {
    let folder = Folder::new().with("a é#1.mir", UNTIDY);
    let full = folder.run(&["amdgpu", "mir", "a é#1.mir"]).success();
    assert!(full.contains("\n  scratchRSrcReg:  '$private_rsrc_reg'\n"), "{full}");
    assert_eq!(folder.pipe(&["amdgpu", "mir", "-", "--simplify"], &full).success(), TIDY);
    assert_eq!(folder.read("a é#1.mir"), UNTIDY.as_bytes());
}

#[test]
fn the_encoding_and_line_endings_are_kept() {
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.trim_end().replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for save in ways {
        let folder = Folder::new().with("a.mir", save(UNTIDY));
        assert_eq!(folder.run(&["amdgpu", "mir", "a.mir", "--simplify"]).bytes, save(TIDY));
    }
}

#[test]
fn json_has_each_function_and_every_key() {
    let text = "name: f\nmachineFunctionInfo:\n  explicitKernArgSize: 18446744073709551615\n  \
                argumentInfo: { workItemIDX: { reg: $vgpr0, mask: 0x3ff } }\n---\nname: g\n";
    let values = |args: &[&str]| -> Value {
        serde_json::from_str(&Folder::new().pipe(args, text).success()).unwrap()
    };
    let info = json!({
        "explicitKernArgSize": u64::MAX,
        "maxKernArgAlign": 1,
        "argumentInfo": { "workItemIDX": { "reg": "$vgpr0", "mask": 1023 } },
    });
    assert_eq!(
        values(&["amdgpu", "mir", "-", "--json", "--simplify"])["functions"],
        json!([
            { "name": "f", "machineFunctionInfo": info },
            { "name": "g", "machineFunctionInfo": null },
        ])
    );
    let full = &values(&["amdgpu", "mir", "-", "--json"])["functions"][0]["machineFunctionInfo"];
    assert_eq!((full.as_object().unwrap().len(), &full["mode"]["ieee"]), (37, &json!(true)));
}

#[test]
fn a_bad_block_prints_its_place_and_no_output() {
    let folder = Folder::new().with("a.mir", UNTIDY.replace("ldsSize", "ldsSiz"));
    let run = folder.run(&["amdgpu", "mir", "a.mir"]);
    for part in ["unknown key `ldsSiz`", "a.mir:4:46", "did you mean `ldsSize`?"] {
        run.assert_says(2, part);
    }
    assert_eq!(run.stdout, "");
}

#[test]
fn files_that_cannot_be_reprinted_say_why() {
    let folder = Folder::new()
        .with("latin1.mir", b"# Gr\xf6\xdfe\nmachineFunctionInfo: {}\n")
        .with("a.ll", "define void @f() { ret void }\n");
    folder.run(&["amdgpu", "mir", "latin1.mir"]).assert_says(2, "not valid UTF-8");
    folder.run(&["amdgpu", "mir", "a.ll"]).assert_says(2, "expected a machine function");
    folder.run(&["amdgpu", "mir", "none.mir"]).assert_says(2, "cannot read none.mir");
}

#[test]
fn warnings_and_notes_leave_the_status_at_zero() {
    let args = ["amdgpu", "mir", "-"];
    let run = Folder::new().pipe(&args, "name: f\n");
    run.assert_says(0, "has no machineFunctionInfo block");
    assert_eq!(run.stdout, "name: f\n");

    let dead_objects = "stack: [ { id: 4 } ]\nmachineFunctionInfo: { scavengeFI: '%stack.4' }\n";
    Folder::new().pipe(&args, dead_objects).assert_says(0, "llc 22 will refuse `%stack.4`");
    let run = Folder::new().pipe(&["amdgpu", "mir", "-", "--json"], dead_objects);
    let value: Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(value["warnings"][0].as_str().unwrap().starts_with("llc 22 will refuse"));
}
