//! The launch manifest and its JSON.

use spirv_target_amdgpu::Subtarget;
use spirv_target_attr::ScalarType as S;
use spirv_target_lower::manifest::{Manifest, Place};
use spirv_target_lower::*;

/// This file is never rewritten: manifests that users have saved must keep loading.
const VERSION_1: &str = include_str!("data/manifest-v1.json");

fn sample() -> Manifest {
    let function = Function::kernel("scale")
        .with_argument("by", S::F32)
        .with_argument("data", MemRef::dynamic(1, S::F32).in_space(MemorySpace::Global))
        .with_attribution(Attribution::workgroup("tile", [8192], S::F32))
        .with_block_size([256, 1, 1]);
    let gfx942: Subtarget = "gfx942".parse().unwrap();
    Manifest::new(
        [Backend::Rocdl, Backend::LlvmSpv, Backend::Vulkan]
            .map(|backend| lower(&function, &backend.into(), gfx942).unwrap().manifest().unwrap()),
    )
}

#[test]
fn version_1_still_reads_and_is_what_is_written() {
    let manifest = sample();
    assert_eq!(Manifest::from_json(VERSION_1).unwrap(), manifest);
    assert_eq!(Manifest::from_json(&format!("\u{feff}{}", manifest.to_json())).unwrap(), manifest);
    assert_eq!(manifest.to_json(), VERSION_1.replace('\r', "").trim_end());
}

/// The figures are llc 22's.
#[test]
fn the_figures_of_an_amd_kernel() {
    let manifest = sample();
    let [amd, opencl, vulkan] = &manifest.kernels[..] else { panic!() };
    let figures = amd.amdgpu.as_ref().unwrap();
    assert_eq!((figures.kernarg_size, figures.occupancy_bound), (304, 2));
    assert!(matches!(
        amd.arguments[1].place,
        Place::Bytes { offset: 8, size: 8, alignment: 8, .. }
    ));
    assert_eq!((opencl.arguments[6].role, &opencl.amdgpu), (Role::Workgroup, &None));
    assert_eq!(vulkan.arguments[1].place, Place::Binding(Binding { set: 0, binding: 1 }));
}

#[test]
fn new_keys_are_passed_over_and_new_versions_are_not() {
    let extended = VERSION_1.replace("\"name\"", "\"colour\": 1, \"name\"");
    assert_eq!(Manifest::from_json(&extended).unwrap(), sample());
    let later = Manifest::from_json(r#"{"formatVersion": 2, "launches": []}"#);
    assert_eq!(later.unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(Manifest::from_json(&VERSION_1[..200]).unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn what_cannot_be_launched_has_no_manifest() {
    let kind = |function: Function| {
        let boundary = lower(&function, &Options::nvvm(), Target::NONE).unwrap();
        boundary.manifest().unwrap_err().kind()
    };
    let taking = |ty| kind(Function::kernel("k").with_argument("a", ty));
    assert_eq!(kind(Function::device("f")), ErrorKind::Usage);
    assert_eq!(taking(LlvmType::Opaque("!llvm.token".into())), ErrorKind::Unsupported);
    let vast = LlvmType::Array(u64::MAX, Box::new(LlvmType::Integer(64)));
    assert_eq!(taking(vast), ErrorKind::Size);
}
