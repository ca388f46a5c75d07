//! The launch manifest and its JSON.

use serde_json::Value;
use spirv_target_amdgpu::Subtarget;
use spirv_target_attr::Context;
use spirv_target_lower::manifest::{Manifest, Place};
use spirv_target_lower::mlir::Request;
use spirv_target_lower::*;

/// This file is never rewritten: manifests that users have saved must keep loading. It has every
/// key, back end, role and descriptor type of the first release.
const VERSION_1: &str = include_str!("data/manifest-v1.json");

const KERNELS: &str = "gpu.module @m {
  gpu.func @scale(%by: f32, %data: memref<?xf32, 1>) workgroup(%tile: memref<8192xf32, 3>)
      kernel attributes {known_block_size = array<i32: 256, 1, 1>} { gpu.return }
  gpu.func @any(%data: memref<*xf32>) kernel attributes {
      known_grid_size = array<i32: 4, 2, 1>, known_cluster_size = array<i32: 2, 1, 1>,
      spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 32>} { gpu.return }
  gpu.func @view(%data: memref<?xf32>) kernel { gpu.return }
  gpu.func @wide(%table: memref<4xf32, #spirv.storage_class<Uniform>>,
                 %data: memref<?x?x?x?x?x?x?x?xf32, strided<[?, ?, ?, ?, ?, ?, ?, ?], offset: ?>>)
      kernel { gpu.return } }";

fn sample() -> Manifest {
    let cx = Context::new();
    let file = mlir::read(&cx, KERNELS).unwrap();
    let of_text = |position: usize, request: Request<'_>| {
        let text = format!("gpu.module @m {{ {} }}", &KERNELS[file.functions()[position].span()]);
        mlir::read(&cx, &text).unwrap().manifest(&request).unwrap().0
    };
    let env = "#spirv.target_env<#spirv.vce<v1.3, [Shader, Kernel, Addresses, Int64], []>, \
               #spirv.resource_limits<>>";
    let of_spirv = |position: usize, mut options: Options| {
        options.index_width = 64;
        let env = spirv_target_syntax::parse_target_env(&cx, env).unwrap();
        let mut module = spirv::Module::new(&options, env).unwrap();
        module.begin_kernel(&file.functions()[position].function).unwrap();
        module.ret().unwrap();
        module.end_function().unwrap();
        module.finish().unwrap().manifest
    };
    let gfx942: Subtarget = "gfx942".parse().unwrap();
    let manifests = [
        of_text(0, Request::new(Options::rocdl()).with_target(gfx942)),
        of_text(0, Request::new(Options::llvm_spv())),
        of_text(1, Request::new(Options::nvvm())),
        of_spirv(2, Options::vulkan()),
        of_spirv(2, Options::opencl()),
        of_spirv(3, Options::vulkan()),
    ];
    Manifest::new(manifests.into_iter().flat_map(|manifest| manifest.kernels))
}

/// Whether `new` says all that `old` does. It may have more keys.
fn covers(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| covers(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| covers(new, old))
        }
        _ => new == old,
    }
}

#[track_caller]
fn assert_covers_version_1(manifest: &Manifest) {
    let written = manifest.to_json();
    let [new, old] = [&written, VERSION_1].map(|text| serde_json::from_str(text).unwrap());
    assert!(covers(&new, &old), "{written}");
}

#[test]
fn version_1_opens_whole() {
    assert_covers_version_1(&Manifest::from_json(VERSION_1).unwrap());
    let saved = format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"));
    assert_covers_version_1(&Manifest::from_json(&saved).unwrap());
}

#[test]
fn what_is_written_keeps_every_key_of_version_1() {
    let manifest = sample();
    assert_covers_version_1(&manifest);
    assert_eq!(Manifest::from_json(&manifest.to_json()).unwrap(), manifest);
}

/// The figures are llc 22's.
#[test]
fn the_figures_of_an_amd_kernel() {
    let manifest = sample();
    let [amd, opencl, ..] = &manifest.kernels[..] else { panic!() };
    let figures = amd.amdgpu.as_ref().unwrap();
    assert_eq!((figures.kernarg_size, figures.occupancy_bound), (304, 2));
    let place = amd.arguments[1].place;
    assert!(matches!(place, Place::Bytes { offset: 8, size: 8, alignment: 8, .. }));
    assert_eq!((opencl.arguments[6].role, &opencl.amdgpu), (Role::Workgroup, &None));
}

#[test]
fn new_keys_are_passed_over_and_new_versions_are_not() {
    let extended = VERSION_1.replace('{', "{\"colour\": [1], ");
    assert_eq!(Manifest::from_json(&extended).unwrap(), Manifest::from_json(VERSION_1).unwrap());
    let later = Manifest::from_json(r#"{"formatVersion": 2, "launches": []}"#);
    assert_eq!(later.unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(Manifest::from_json(&VERSION_1[..200]).unwrap_err().kind(), ErrorKind::Syntax);
}

#[test]
fn a_message_about_a_manifest_is_short_and_has_no_control_characters() {
    let odd = VERSION_1.replace("\"rocdl\"", &format!("\"{}\"", "\\u001b".repeat(10_000)));
    let message = Manifest::from_json(&odd).unwrap_err().to_string();
    assert!(message.len() < 400 && !message.contains('\x1b'), "{message}");
    assert!(message.contains("line "), "{message}");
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
