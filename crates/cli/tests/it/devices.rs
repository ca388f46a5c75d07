//! `spirv-target devices`

use serde_json::{Value, json};

use crate::Folder;

#[test]
fn lists_matches_in_columns_and_credits_the_data() {
    let run = Folder::new().run(&["devices", "7900 xt"]);
    run.assert_says(0, "CC BY 4.0");
    let lines: Vec<&str> = run.stdout.lines().collect();
    assert_eq!(lines.len(), 3, "{}", run.stdout);
    assert!(lines[2].starts_with("AMD Radeon RX 7900 XTX") && lines[2].ends_with("(dozen 1.2)"));
    assert_eq!(lines[0].find("ID"), lines[1].find("1002:744c"));
}

#[test]
fn json_has_each_drivers_report() {
    let run = Folder::new().run(&["devices", "v3d 7.1", "--json"]);
    let report = json!({
        "driver": "v3dv",
        "driverVersion": "25.0.4",
        "native": true,
        "vulkan": "1.3.305",
        "reportID": 38811,
        "matrixShapeSource": null,
    });
    let model = json!({
        "name": "V3D 7.1",
        "vendor": "Broadcom",
        "architecture": null,
        "processor": null,
        "ids": ["14e4:55701c33"],
        "drivers": [report],
    });
    let all: Value = serde_json::from_str(&run.stdout).unwrap();
    assert_eq!(all["devices"], json!([model]));
    assert!(all["credit"].as_str().unwrap().contains("CC BY 4.0"));
}

#[test]
fn no_match_is_a_no_with_the_nearest() {
    let run = Folder::new().run(&["devices", "rtx6090\x1b", "--json"]);
    run.assert_says(1, "RTX 5090");
    assert_eq!(serde_json::from_str::<Value>(&run.stdout).unwrap()["devices"], json!([]));
    assert!(!run.stderr.contains('\x1b'));
}

#[test]
fn an_unknown_driver_lists_those_that_exist() {
    for query in ["@foo", "rdna3@foo", "@coreavi"] {
        Folder::new()
            .run(&["devices", query])
            .assert_says(1, "the drivers are: amd, amdvlk, anv, ");
    }
    Folder::new().run(&["devices", "rtx4090@radv"]).assert_says(1, "RTX 4090@nvk");
}
