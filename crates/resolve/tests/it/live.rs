//! This machine's devices, against `vulkaninfo`.

use std::env;
use std::process::Command;

use spirv_target_resolve::vulkan::{Feature, Property};
use spirv_target_resolve::{Driver, Origin, internal, live, report};
use spirv_target_tests::{run, stdout_of};

use crate::reports::refusal;

#[test]
#[ignore = "needs lavapipe and vulkaninfo"]
fn every_device_agrees_with_vulkaninfo() {
    let ours = live::devices().unwrap();
    let theirs = report::read(&stdout_of(&mut Command::new("vulkaninfo"), "")).unwrap();
    assert!(ours.iter().any(|device| device.driver_id() == Driver::from_name("lavapipe")));
    assert_eq!(ours.len(), theirs.len());
    for (ours, theirs) in ours.iter().zip(&theirs) {
        assert_eq!(ours.origin, Origin::Live);
        assert_eq!(
            (&ours.name, &ours.driver, ours.device_type),
            (&theirs.name, &theirs.driver, theirs.device_type)
        );
        assert_eq!((ours.vendor_id, ours.device_id), (theirs.vendor_id, theirs.device_id));
        let (ours, theirs) = (&ours.facts, &theirs.facts);
        assert_eq!(ours.api_version(), theirs.api_version());
        assert_eq!(internal::packed(ours).extensions, internal::packed(theirs).extensions);
        assert!(ours.unknown_capabilities().is_empty());
        assert_eq!(
            ours.matrix_shapes().is_some(),
            ours.feature(Feature::cooperativeMatrix).is_yes()
        );
        // `vulkaninfo` is silent on structs that are newer than it is.
        for feature in Feature::all().filter(|&each| theirs.feature(each) != None.into()) {
            assert_eq!(ours.feature(feature), theirs.feature(feature), "{feature}");
        }
        for &property in Property::ALL.iter().filter(|&&each| theirs.property(each).is_some()) {
            assert_eq!(ours.property(property), theirs.property(property), "{property:?}");
        }
        assert!(
            theirs.property(Property::SubgroupSize).is_some()
                && theirs.feature(Feature::shaderInt64).is_yes()
        );
    }
}

#[test]
#[ignore = "needs lavapipe and vulkaninfo"]
fn a_real_summary_is_explained() {
    let summary = stdout_of(Command::new("vulkaninfo").arg("--summary"), "");
    assert!(refusal(&summary).0.contains("--summary"));
}

/// The loader reads its drivers from the environment, so this runs itself again without any.
#[test]
#[ignore = "needs the Vulkan loader"]
fn no_driver_is_no_device() {
    const NO_DRIVER: &str = "no-such-driver.json";
    if env::var_os("VK_DRIVER_FILES").is_some_and(|files| files == NO_DRIVER) {
        return assert_eq!(live::devices().unwrap_err().kind(), live::ErrorKind::NoDevice);
    }
    let mut again = Command::new(env::current_exe().unwrap());
    again.args(["--ignored", "--exact", "live::no_driver_is_no_device"]);
    let output =
        run(again.env("VK_DRIVER_FILES", NO_DRIVER).env("VK_ICD_FILENAMES", NO_DRIVER), "");
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(printed.contains(" 1 passed"), "{printed}");
}
