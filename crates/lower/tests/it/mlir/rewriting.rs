//! The rewritten text, and the cases of public reports.

use spirv_target_amdgpu::Subtarget;
use spirv_target_attr::Context;
use spirv_target_lower::manifest::Place;
use spirv_target_lower::mlir::{self, Request};
use spirv_target_lower::{Error, Options};

use super::{AWKWARD, in_module, lower, try_lower};

#[test]
fn only_the_boundary_changes() {
    let text = "\
// Before.
gpu.module @m {
  gpu.func @k(%n: index, // The count.
              %v: f32 loc(#v)) workgroup(%0: memref<f32, 3>) kernel {
    memref.store   %v, %0[] : memref<f32, 3> // gpu.return
    gpu.return loc(#v)
  } loc(#v)
}
#v = loc(unknown)";
    let expected = "\
// Before.
gpu.module @m {
  // The count.
  llvm.mlir.global internal @__wg_k_0() {addr_space = 3 : i32} : !llvm.array<1 x f32>
  llvm.func @k(%n.raw: i64,
      %v: f32 loc(#v)) attributes {gpu.kernel, nvvm.kernel} {
    %n = builtin.unrealized_conversion_cast %n.raw : i64 to index
    %global.2 = llvm.mlir.addressof @__wg_k_0 : !llvm.ptr<3>
    %data.2 = llvm.getelementptr %global.2[0, 0] : (!llvm.ptr<3>) -> !llvm.ptr<3>, !llvm.array<1 x f32>
    %d0.2 = llvm.mlir.poison : !llvm.struct<(ptr<3>, ptr<3>, i64)>
    %d1.2 = llvm.insertvalue %data.2, %d0.2[0] : !llvm.struct<(ptr<3>, ptr<3>, i64)>
    %d2.2 = llvm.insertvalue %data.2, %d1.2[1] : !llvm.struct<(ptr<3>, ptr<3>, i64)>
    %c.0 = llvm.mlir.constant(0 : index) : i64
    %d3.2 = llvm.insertvalue %c.0, %d2.2[2] : !llvm.struct<(ptr<3>, ptr<3>, i64)>
    %0 = builtin.unrealized_conversion_cast %d3.2 : !llvm.struct<(ptr<3>, ptr<3>, i64)> to memref<f32, 3>
    memref.store   %v, %0[] : memref<f32, 3> // gpu.return
    llvm.return loc(#v)
  } loc(#v)
}
#v = loc(unknown)";
    assert_eq!(lower(text, Options::nvvm()), expected);
    assert_eq!(lower(&format!("\u{feff}{text}"), Options::nvvm()), expected);
    assert_eq!(lower(&text.replace('\n', "\r\n"), Options::nvvm()), expected.replace('\n', "\r\n"));
}

#[test]
fn added_names_avoid_those_of_the_file() {
    let text = lower(AWKWARD[4].1, Options::rocdl());
    assert!(text.contains("@clash(%m.base$2: !llvm.ptr, %m.data$2: !llvm.ptr,"), "{text}");
    assert!(text.contains(r#"@"__wg_with \22quotes\22, a \5C and \E2\82\AC_0"()"#), "{text}");
}

#[test]
fn the_data_layout_sets_the_index_width_unless_it_is_fixed() {
    let widths = |request: Request<'_>| {
        let cx = Context::new();
        let file = mlir::read(&cx, AWKWARD[3].1).unwrap();
        let text = file.lower(&request).unwrap().text.to_string();
        Vec::from_iter(
            text.split("%i.raw: i").skip(1).map(|rest| rest[..2].parse::<u32>().unwrap()),
        )
    };
    assert_eq!(widths(Request::new(Options::nvvm())), [32, 32, 64]);
    assert_eq!(widths(Request::new(Options::nvvm()).with_index_width(64)), [64; 3]);
    assert_eq!(widths(Request::new(Options::llvm_spv())), [32; 3]);
}

/// The types are those that `mlir-opt-22 --convert-gpu-to-nvvm` gives.
#[test]
fn members_and_matrices_are_converted() {
    for (ty, expected) in [
        ("!llvm.array<2 x struct<(index, si8)>>", "!llvm.array<2 x struct<(i64, i8)>>"),
        ("!llvm.struct<\"n\", (index, f32)>", "!llvm.struct<\"_Converted.n\", (i64, f32)>"),
        ("vector<2x2x!llvm.ptr>", "!llvm.array<2 x vector<2x!llvm.ptr>>"),
        ("vector<2x!ptr.ptr<#ptr.generic_space>>", "vector<2x!llvm.ptr>"),
        ("!gpu.mma_matrix<16x8xf32, \"AOp\">", "!llvm.struct<(i32, i32, i32, i32)>"),
        ("!gpu.mma_matrix<16x8xsi8, \"BOp\">", "!llvm.struct<(i32)>"),
        ("!gpu.mma_matrix<8x4xf64, \"AOp\">", "f64"),
    ] {
        let text = in_module(&format!("gpu.func @f(%a: {ty}) {{ gpu.return }}"));
        let lowered = lower(&text, Options::nvvm());
        assert!(lowered.contains(&format!("%a.raw : {expected} to {ty}")), "{lowered}");
    }
    let empty = in_module("gpu.func @f(%a: !gpu.mma_matrix<4x4xsi8, \"AOp\">) { gpu.return }");
    let errors = try_lower(&empty, &Request::new(Options::nvvm())).unwrap_err();
    assert!(errors[0].message().ends_with("nvvm has no fragment for"), "{errors:?}");
}

#[test]
fn a_named_struct_has_a_place_in_the_manifest() {
    let text = in_module(r#"gpu.func @k(%p: !llvm.struct<"P", (i8, f64)>) kernel { gpu.return }"#);
    let cx = Context::new();
    let file = mlir::read(&cx, &text).unwrap();
    let (manifest, _) = file.manifest(&Request::new(Options::nvvm())).unwrap();
    let argument = &manifest.kernels[0].arguments[0];
    assert_eq!(argument.ty, "{ i8, double }");
    assert!(matches!(argument.place, Place::Bytes { size: 16, alignment: 8, .. }));
}

/// The figures are llc 22's for gfx900, after mlir-translate 22.
#[test]
fn the_occupancy_bound_is_for_the_flat_size_that_mlir_compiles_for() {
    for (attributes, expected) in [
        ("", 10),
        ("rocdl.max_flat_work_group_size = 512 : index", 10),
        ("rocdl.max_flat_work_group_size = 1024 : index", 8),
        ("rocdl.flat_work_group_size = \"1,4096\"", 8),
    ] {
        let text = in_module(&format!(
            "gpu.func @k() workgroup(%w: memref<1536xf32, 3>) kernel attributes {{{attributes}}} {{
               gpu.return }}"
        ));
        let (cx, gfx900) = (Context::new(), "gfx900".parse::<Subtarget>().unwrap());
        let request = Request::new(Options::rocdl()).with_target(gfx900);
        let (manifest, _) = mlir::read(&cx, &text).unwrap().manifest(&request).unwrap();
        assert_eq!(manifest.kernels[0].amdgpu.as_ref().unwrap().occupancy_bound, expected);
    }
}

#[test]
fn the_spirv_back_ends_have_no_text() {
    let text = in_module("gpu.func @k() kernel { gpu.return }");
    let errors = try_lower(&text, &Request::new(Options::vulkan())).unwrap_err();
    assert!(errors[0].message().ends_with("LLVM dialect for vulkan"), "{errors:?}");
}

/// <https://github.com/llvm/llvm-project/issues/58045> and
/// <https://github.com/llvm/llvm-project/pull/174409>
#[test]
fn a_missing_attribution_count_is_zero_and_a_negative_one_is_named() {
    let generic = |count| {
        let attributes = format!(r#"function_type = () -> (), sym_name = "f"{count}"#);
        in_module(&format!(r#""gpu.func"() ({{ gpu.return }}) {{{attributes}}} : () -> ()"#))
    };
    assert_eq!(lower(&generic(""), Options::rocdl()), in_module("llvm.func @f() { llvm.return }"));
    let negative = generic(", workgroup_attributions = -1 : i64");
    let error = mlir::read(&Context::new(), &negative).unwrap_err();
    assert_eq!(error.message(), "the count of workgroup attributions is negative: -1");
}

/// <https://github.com/llvm/llvm-project/pull/96392>
#[test]
fn a_memref_is_returned_as_its_descriptor_or_one_pointer() {
    let text = in_module(
        "gpu.func @f(%m: memref<2xi32>) -> memref<2xi32> { gpu.return %m : memref<2xi32> }",
    );
    let descriptor = "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>";
    let mut options = Options::nvvm();
    assert!(
        lower(&text, options.clone()).contains(&format!("llvm.return %result0.0 : {descriptor}"))
    );
    options.bare_pointers = true;
    let bare = lower(&text, options);
    assert!(bare.contains("llvm.func @f(%m.data: !llvm.ptr) -> !llvm.ptr {"), "{bare}");
    assert!(bare.contains("%bare0.0 = llvm.extractvalue %result0.0[0]"), "{bare}");
}

/// <https://github.com/llvm/llvm-project/pull/172037>
#[test]
fn byval_is_not_lost_silently() {
    let text = in_module("gpu.func @k(%p: !llvm.ptr {llvm.byval = i64}) kernel { gpu.return }");
    let cx = Context::new();
    let file = mlir::read(&cx, &text).unwrap();
    for options in [Options::rocdl(), Options::nvvm(), Options::llvm_spv()] {
        let warnings = file.lower(&Request::new(options)).unwrap().warnings;
        assert_eq!((warnings.len(), &text[warnings[0].span().unwrap()]), (1, "%p: !llvm.ptr"));
        assert!(warnings[0].to_string().starts_with("in `k`, the argument `p` loses `llvm.byval`"));
    }
}

/// <https://github.com/llvm/llvm-project/pull/189744>
#[test]
fn a_vulkan_kernel_that_is_read_keeps_its_workgroup_attribution() {
    let text = in_module(
        "gpu.func @k(%a: f32) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>>) kernel
           attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
           gpu.return }",
    );
    let cx = Context::new();
    let file = mlir::read(&cx, &text).unwrap();
    let function = &file.functions()[0].function;
    let boundary =
        spirv_target_lower::lower(function, &Options::vulkan(), cx.default_target_env()).unwrap();
    assert_eq!((boundary.workgroup[0].count, boundary.workgroup_bytes), (4, 16));
    assert_eq!(boundary.parameters.len(), 1, "only the argument has a binding");
}

/// <https://github.com/iree-org/iree/issues/22053>
#[test]
fn too_much_workgroup_memory_is_refused_with_each_share() {
    let buffers = "%a: memref<128x128xf32, 3>, %b: memref<256xf32, 3>";
    let text = in_module(&format!("gpu.func @big() workgroup({buffers}) kernel {{ gpu.return }}"));
    let request =
        Request::new(Options::rocdl()).with_target("gfx942".parse::<Subtarget>().unwrap());
    let errors = try_lower(&text, &request).unwrap_err();
    assert_eq!(
        (errors.len(), errors[0].is_misfit(), &text[errors[0].span().unwrap()]),
        (1, true, buffers)
    );
    for fact in ["`big`", "66560", "allows 65536", "`a`", "`b`", "1024"] {
        assert!(errors[0].message().contains(fact), "no {fact} in {}", errors[0]);
    }
}

/// <https://github.com/gfx-rs/wgpu/issues/2985>
#[test]
fn a_block_that_is_too_large_only_in_total_shows_the_product() {
    let text = "gpu.module @m [#spirv.target_env<#spirv.vce<v1.3, [Shader], []>,
          #spirv.resource_limits<max_compute_workgroup_invocations = 256,
                                 max_compute_workgroup_size = [256, 256, 64]>>] {
        gpu.func @k() kernel attributes {
          spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 16, 2]>} {
          gpu.return } }";
    let errors = try_lower(text, &Request::new(Options::llvm_spv())).unwrap_err();
    let expected = "`k` does not fit: 16 x 16 x 2 = 512 invocations; this target allows 256";
    assert_eq!(Vec::from_iter(errors.iter().map(Error::message)), [expected]);
}
