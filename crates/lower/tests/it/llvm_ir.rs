//! The LLVM IR emitter.

use std::process::Command;

use spirv_target_attr::{EntryPointAbiKey, ScalarType as S};
use spirv_target_lower::llvm::{Module, Names};
use spirv_target_lower::*;
use spirv_target_tests::stdout_of;

use crate::LLVM_BACKENDS;

const HOSTILE: &str = "a\"b\\c\n) { ret void } ; é";

fn define(
    module: &mut Module,
    function: &Function,
    options: &Options,
) -> Result<Vec<Warning>, Error> {
    module.define(&lower(function, options, Target::NONE).unwrap(), |_| "  unreachable".into())
}

fn ir(function: &Function, options: &Options) -> String {
    let mut module = Module::new();
    assert_eq!(define(&mut module, function, options), Ok(vec![]));
    module.to_string()
}

fn names(function: &Function, options: &Options) -> Names {
    let (boundary, mut seen) = (lower(function, options, Target::NONE).unwrap(), None);
    Module::new().define(&boundary, |names| seen.insert(names.clone()).function.clone()).unwrap();
    seen.unwrap()
}

fn kernel() -> Function {
    let pointer = Argument::new("p", Type::pointer(1))
        .with_attribute(Attribute::NO_ALIAS)
        .with_attribute(Attribute::unit("llvm.nocapture"))
        .with_attribute(Attribute::align(16))
        .with_attribute(Attribute::dereferenceable(64));
    Function::kernel("k")
        .with_arguments([pointer])
        .with_attribution(Attribution::workgroup("tile", [4, 2], S::F32).with_alignment(16))
        .with_attribution(Attribution::private("acc", [2], S::F64))
        .with_block_size([8, 4, 2])
        .with_cluster_size([2, 1, 1])
}

fn hostile() -> Function {
    Function::kernel(HOSTILE)
        .with_argument(HOSTILE, MemRef::dynamic(1, S::F32))
        .with_argument(HOSTILE, S::F32)
        .with_argument("\0".repeat(5000), S::F32)
        .with_attribution(Attribution::workgroup(HOSTILE, [4], S::F32))
        .with_attribution(Attribution::private(HOSTILE, [4], S::F32))
        .with_attribute(Attribute::new(HOSTILE, AttributeValue::String(HOSTILE.into())))
}

fn helper() -> Function {
    let returned =
        |ty: Type| Argument::new("a", ty).with_attribute(Attribute::unit("llvm.returned"));
    let result = FunctionResult::new(S::I64)
        .with_attribute(Attribute::NO_UNDEF)
        .with_attribute(Attribute::NON_NULL);
    Function::device("1st")
        .with_arguments([returned(S::I64.into()), returned(MemRef::dynamic(1, S::F32).into())])
        .with_result(result)
        .with_attribute(Attribute::unit("convergent"))
        .with_attribute(Attribute::new("app.map", AttributeValue::Verbatim("[1]".into())))
}

/// The attributes and conventions are those that mlir-translate 22 writes.
#[test]
fn a_kernel_on_each_back_end() {
    let parameter = "ptr addrspace(1) noalias captures(none) align 16 dereferenceable(64) %arg0.p";
    let node = "!reqd_work_group_size !{i32 8, i32 4, i32 2}";
    let [rocdl, nvvm, spv] = LLVM_BACKENDS.map(|backend| ir(&kernel(), &backend.into()));
    assert_eq!(
        rocdl,
        format!(
            r#"target triple = "amdgcn-amd-amdhsa"

@__wg_k_0 = internal addrspace(3) global [8 x float] undef, align 16
define amdgpu_kernel void @k({parameter}) "amdgpu-flat-work-group-size"="64,64" "uniform-work-group-size"="true" {node} {{
entry:
  %private0.acc = alloca [2 x double], align 8, addrspace(5)
  unreachable
}}
"#
        )
    );
    let sizes = r#""nvvm.maxntid"="8,4,2" "nvvm.cluster_dim"="2,1,1""#;
    assert!(nvvm.contains(&format!("define ptx_kernel void @k({parameter}) {sizes} {{")), "{nvvm}");
    let tile = "ptr addrspace(3) noalias %workgroup0.tile";
    assert!(spv.contains(&format!("define spir_kernel void @k({parameter}, {tile}) {node} {{")));
}

#[test]
fn an_entry_point_abi_reaches_the_ir() {
    let abi = EntryPointAbiKey {
        workgroup_size: Some(&[64, 1, 1]),
        subgroup_size: Some(64),
        ..Default::default()
    };
    let function = Function::kernel("k").with_entry_point_abi(abi);
    let rocdl = ir(&function, &Options::rocdl());
    assert!(rocdl.contains("\"+wavefrontsize64\" !reqd_work_group_size !{i32 64,"), "{rocdl}");
    assert!(ir(&function, &Options::llvm_spv()).contains("!intel_reqd_sub_group_size !{i32 64}"));
    let warnings = define(&mut Module::new(), &function, &Options::nvvm()).unwrap();
    assert_eq!(warnings[0].part(), Part::EntryPointAbi);
}

/// The keys are those that mlir-translate 22 writes.
#[test]
fn a_back_ends_hints_become_llvms() {
    let verbatim = |text: &str| AttributeValue::Verbatim(text.into());
    for (name, value, expected) in [
        ("rocdl.waves_per_eu", verbatim("2 : i32"), r#""amdgpu-waves-per-eu"="2""#),
        ("rocdl.unsafe_fp_atomics", verbatim("true"), r#""amdgpu-unsafe-fp-atomics"="true""#),
        (
            "rocdl.uniform_work_group_size",
            verbatim("false"),
            r#""uniform-work-group-size"="false""#,
        ),
        ("rocdl.max_flat_work_group_size", AttributeValue::Integer(512), r#"size"="1,512""#),
        ("nvvm.cluster_max_blocks", AttributeValue::Integer(4), r#""nvvm.maxclusterrank"="4""#),
        ("nvvm.maxnreg", verbatim("64 : i32"), r#""nvvm.maxnreg"="64""#),
    ] {
        let is_rocdl = name.starts_with("rocdl.");
        let options = if is_rocdl { Options::rocdl() } else { Options::nvvm() };
        let text = ir(&Function::kernel("k").with_attribute(Attribute::new(name, value)), &options);
        assert!(text.contains(expected) && !text.contains("rocdl."), "{text}");
        assert_eq!(text.matches("uniform-work").count(), usize::from(is_rocdl), "{text}");
    }
}

#[test]
fn the_body_is_given_parameters_or_constants() {
    let memref = MemRef::new([4, 6], S::F16).strided([Some(8), Some(1)], Some(2));
    let (function, mut options) =
        (Function::kernel("k").with_argument("m", memref), Options::nvvm());
    let pieces = |options: &Options| {
        let names = names(&function, options);
        let view = names.memory(0).unwrap();
        assert_eq!(view.element.to_string(), "half");
        [&view.pointer, &view.offset, &view.sizes[1], &view.strides[0]].map(ToString::to_string)
    };
    assert_eq!(
        pieces(&options),
        ["ptr %arg0.m.aligned", "i64 %arg0.m.offset", "i64 %arg0.m.size1", "i64 %arg0.m.stride0"]
    );
    options.bare_pointers = true;
    assert_eq!(pieces(&options), ["ptr %arg0.m", "i64 2", "i64 6", "i64 8"]);
    let tile = &names(&kernel(), &options).workgroup[0];
    assert_eq!([&*tile.pointer.name, &*tile.strides[0].name], ["@__wg_k_0", "2"]);
}

#[test]
fn hostile_names_are_quoted() {
    let text = ir(&hostile(), &Options::nvvm());
    let quoted = r"a\22b\5Cc\0A) { ret void } ; \C3\A9";
    assert!(text.contains(&format!("void @\"{quoted}\"(")), "{text}");
    assert!(text.contains(&format!("@\"__wg_{quoted}_0\" = ")));
    assert!(text.contains(&format!(" \"{quoted}\"=\"{quoted}\" ")));
    assert!(text.is_ascii() && text.lines().count() == 8);
}

#[test]
fn what_ir_cannot_say_draws_one_warning() {
    let mut module = Module::new();
    let warnings = define(&mut module, &helper(), &Options::nvvm()).unwrap();
    let parts = Vec::from_iter(warnings.iter().map(|warning| warning.part()));
    assert_eq!(parts, [Part::Result(0), Part::Argument(1), Part::Function]);
    assert!(module.to_string().contains("define noundef i64 @\"1st\"(i64 returned %arg0.a, ptr %"));
}

#[test]
fn a_refused_function_leaves_the_module_as_it_was() {
    let mut module = Module::new();
    define(&mut module, &Function::device("__wg_k_0"), &Options::nvvm()).unwrap();
    let before = module.to_string();
    let mut refused =
        |function, backend: Backend| define(&mut module, &function, &backend.into()).unwrap_err();
    let clash = refused(kernel(), Backend::Nvvm);
    assert_eq!(clash.part(), Some(Part::Workgroup(0)));
    assert!(clash.message().ends_with("`__wg_k_0`, which is already defined"), "{clash}");
    let opaque = Function::kernel("f").with_argument("a", LlvmType::Opaque("!llvm.token".into()));
    assert!(refused(opaque, Backend::Nvvm).message().ends_with("layout is not known"));
    for (name, backend, words) in [
        ("f", Backend::Rocdl, "the module is for nvptx64"),
        ("f", Backend::Vulkan, "not for LLVM"),
        ("", Backend::Nvvm, "needs a name"),
        ("a\0b", Backend::Nvvm, "needs a name"),
        ("llvm.trap", Backend::Nvvm, "needs a name"),
    ] {
        assert!(refused(Function::kernel(name), backend).to_string().contains(words));
    }
    assert_eq!(module.to_string(), before);
}

#[test]
#[ignore = "needs opt-22"]
fn llvm_verifies_hostile_names_and_every_attribute() {
    for backend in LLVM_BACKENDS {
        let mut module = Module::new();
        for function in [kernel(), hostile(), helper()] {
            define(&mut module, &function, &backend.into()).unwrap();
        }
        let text =
            stdout_of(Command::new("opt-22").args(["-passes=verify", "-S"]), module.to_string());
        assert_eq!(text.matches("\ndefine ").count(), 3);
    }
}
