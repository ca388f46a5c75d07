//! What a boundary declares, and what its manifest says.

use serde_json::{Value, json};
use spirv_target_attr::{
    Capability as C, Context, EntryPointAbiKey, Extension, InterfaceVarAbiKey, ScalarType as S,
    StorageClass, Version,
};
use spirv_target_lower::manifest::Manifest;
use spirv_target_lower::spirv::rspirv::dr::{Operand, load_words};
use spirv_target_lower::spirv::rspirv::spirv;
use spirv_target_lower::spirv::{Binary, Module};
use spirv_target_lower::{
    Argument, Attribute, Attribution, Function, MemRef, MemorySpace, Options, Type,
};

use super::{build, decorations, env, kernel, opencl, operands, use_everything, vulkan};

pub(super) fn bound(
    name: &str,
    ty: impl Into<Type>,
    at: (u32, u32),
    class: Option<StorageClass>,
) -> Argument {
    let key = InterfaceVarAbiKey { storage_class: class, ..InterfaceVarAbiKey::new(at.0, at.1) };
    Argument::new(name, ty).with_interface_var_abi(key)
}

/// The first kernel of the manifest, which must also read back as it was written.
fn manifest(binary: &Binary) -> Value {
    let text = binary.manifest.to_json();
    assert_eq!(Manifest::from_json(&text).unwrap(), binary.manifest);
    serde_json::from_str::<Value>(&text).unwrap()["kernels"][0].take()
}

/// The name, role and offset of each argument that has an offset.
fn offsets(binary: &Binary) -> Vec<String> {
    let arguments = manifest(binary)["arguments"].take();
    let placed = arguments.as_array().unwrap().iter().filter(|it| it["offset"].is_u64());
    Vec::from_iter(placed.map(|it| {
        let dimension = it["dimension"].as_u64().map(|it| it.to_string()).unwrap_or_default();
        format!("{}.{}{dimension}@{}", it["name"], it["role"], it["offset"]).replace('"', "")
    }))
}

#[test]
fn arguments_are_bound_in_order_as_in_mlir() {
    let strided = MemRef::new([4, 4], S::F32).strided([Some(8), Some(1)], Some(2));
    let binary =
        build(&kernel("k").with_argument("a", S::F32).with_argument("x", strided), vulkan(&[]));
    assert_eq!(operands(&binary, "MemoryModel"), ["Logical GLSL450"]);
    assert_eq!(operands(&binary, "ExecutionMode"), ["k LocalSize 8 1 1"]);
    assert_eq!(decorations(&binary, "a"), ["DescriptorSet 0", "Binding 0", "NonWritable"]);
    assert_eq!(decorations(&binary, "x"), ["DescriptorSet 0", "Binding 1"]);
    let descriptor = json!({"type": "storage_buffer", "bytes": 30 * 4, "stride": 4});
    assert_eq!(manifest(&binary)["arguments"][1]["descriptor"], descriptor);
    assert_eq!(load_words(binary.words()).unwrap().header.unwrap().version(), (1, 5));
}

/// <https://github.com/llvm/llvm-project/issues/76687>
#[test]
fn a_written_binding_holds_on_both_host_and_device() {
    let function = kernel("k").with_arguments([bound("x", MemRef::new([4], S::F32), (2, 7), None)]);
    let binary = build(&function, vulkan(&[]));
    assert_eq!(decorations(&binary, "x"), ["DescriptorSet 2", "Binding 7"]);
    let argument = &manifest(&binary)["arguments"][0];
    assert_eq!((&argument["set"], &argument["binding"]), (&json!(2), &json!(7)));
}

/// <https://github.com/llvm/llvm-project/pull/189744>
#[test]
fn a_workgroup_attribution_is_one_variable_of_four_floats_without_a_binding() {
    let function = Function::kernel("k")
        .with_argument("a", S::F32)
        .with_attribution(Attribution::workgroup("w", [4], S::F32))
        .with_entry_point_abi(EntryPointAbiKey {
            workgroup_size: Some(&[4, 2, 1]),
            ..Default::default()
        });
    let binary = build(&function, vulkan(&[]));
    let globals = &binary.module.types_global_values;
    let definition =
        |id: &Operand| globals.iter().find(|it| it.result_id == id.id_ref_any()).unwrap();
    let shared = Operand::StorageClass(spirv::StorageClass::Workgroup);
    let variables =
        globals.iter().filter(|it| it.class.opname == "Variable" && it.operands[0] == shared);
    let [variable] = Vec::from_iter(variables)[..] else { panic!("not one variable") };
    let array = definition(&definition(&Operand::IdRef(variable.result_type.unwrap())).operands[1]);
    assert_eq!(definition(&array.operands[0]).class.opname, "TypeFloat");
    assert_eq!(definition(&array.operands[1]).operands, [Operand::LiteralBit32(4)]);
    assert!(decorations(&binary, "w").is_empty());
    assert_eq!(operands(&binary, "ExecutionMode"), ["k LocalSize 4 2 1"]);
    assert_eq!(manifest(&binary)["workgroupBytes"], 16);
}

#[test]
fn strides_follow_vulkans_layout_rules() {
    let uniform = MemorySpace::StorageClass(StorageClass::Uniform);
    for (memref, ty, stride) in [
        (MemRef::new([5], Type::vector(3, S::F32)), "storage_buffer", 16),
        (MemRef::new([5], S::F32).in_space(uniform), "uniform_buffer", 16),
        (MemRef::new([5], S::I1), "storage_buffer", 4),
        (MemRef::new([5], Type::Complex(S::F32)), "storage_buffer", 8),
    ] {
        let binary = build(&kernel("k").with_argument("x", memref), vulkan(&[]));
        assert_eq!(decorations(&binary, ""), [format!("ArrayStride {stride}"), "Block".into()]);
        let descriptor = json!({"type": ty, "bytes": 5 * stride, "stride": stride});
        assert_eq!(manifest(&binary)["arguments"][0]["descriptor"], descriptor);
    }
}

#[test]
fn each_question_mark_is_passed_and_nothing_else() {
    let function = kernel("k")
        .with_argument("x", MemRef::shaped([None, Some(4), None], S::F32))
        .with_argument("y", MemRef::new([2, 2], S::F32).strided([None, Some(1)], None));
    let pushed = build(&function, vulkan(&[]));
    assert_eq!(offsets(&pushed), ["x.size0@0", "x.size2@4", "y.offset@8", "y.stride0@12"]);
    assert_eq!(manifest(&pushed)["parameterBlock"], json!({"bytes": 16, "binding": null}));

    let trailing = build(&function.with_argument("c", S::I1), opencl(&[C::Int8]));
    let expected =
        "x.pointer@0 y.pointer@4 c.value@8 x.size0@12 x.size2@16 y.offset@20 y.stride0@24";
    assert_eq!(offsets(&trailing).join(" "), expected);
    assert_eq!(operands(&trailing, "FunctionParameter").len(), 7);
}

#[test]
fn sizes_past_the_guaranteed_push_constants_take_a_free_binding() {
    let with_rank = |rank| {
        let arguments = [
            bound("x", MemRef::dynamic(rank, S::F32), (0, 0), None),
            bound("a", S::F32, (0, 2), None),
        ];
        build(&kernel("k").with_arguments(arguments), vulkan(&[]))
    };
    assert_eq!(manifest(&with_rank(32))["parameterBlock"], json!({"bytes": 128, "binding": null}));
    let spilled = with_rank(33);
    assert_eq!(manifest(&spilled)["parameterBlock"]["binding"], json!({"set": 0, "binding": 1}));
    assert_eq!(
        decorations(&spilled, "parameters"),
        ["DescriptorSet 0", "Binding 1", "NonWritable"]
    );
}

#[test]
fn values_may_be_pushed() {
    let pushed = Some(StorageClass::PushConstant);
    let function = kernel("k").with_arguments([
        bound("a", S::F32, (0, 0), pushed),
        bound("x", MemRef::dynamic(1, S::F32), (0, 1), None),
        bound("v", Type::vector(4, S::F32), (0, 2), pushed),
    ]);
    let binary = build(&function, vulkan(&[]));
    assert_eq!(offsets(&binary), ["a.value@0", "v.value@16", "x.size0@4"]);
    let members = operands(&binary, "MemberDecorate");
    let members = members.iter().take(3).map(|line| line.split_once(' ').unwrap().1);
    assert_eq!(Vec::from_iter(members), ["0 Offset 0", "1 Offset 4", "2 Offset 16"]);
}

#[test]
fn only_what_is_used_is_declared() {
    let offered = [C::Shader, C::Int8, C::Int16, C::Int64, C::Float64, C::StorageBuffer16BitAccess];
    let extensions = [
        Extension::SPV_KHR_16bit_storage,
        Extension::SPV_KHR_8bit_storage,
        Extension::SPV_KHR_storage_buffer_storage_class,
    ];
    let function = kernel("k").with_argument("x", MemRef::new([4], S::I16));
    let old = build(&function, env(Version::V1_0, &offered, &extensions));
    assert_eq!(operands(&old, "Capability"), ["Shader", "StorageBuffer16BitAccess"]);
    assert_eq!(
        operands(&old, "Extension"),
        ["\"SPV_KHR_16bit_storage\"", "\"SPV_KHR_storage_buffer_storage_class\""]
    );
    let new = build(&function, env(Version::V1_3, &offered, &extensions));
    assert!(operands(&new, "Extension").is_empty());
}

#[test]
fn a_target_without_the_storage_buffer_class_gets_buffer_blocks() {
    let function = kernel("k").with_argument("x", MemRef::new([4], S::F32));
    let binary = build(&function, Context::global().default_target_env());
    assert_eq!(decorations(&binary, ""), ["ArrayStride 4", "BufferBlock"]);
    assert!(operands(&binary, "Extension").is_empty());
    assert_eq!(manifest(&binary)["arguments"][0]["descriptor"]["type"], "storage_buffer");
}

#[test]
fn a_missing_block_size_is_one_invocation_and_a_warning_on_vulkan_only() {
    let mut module = Module::new(&Options::vulkan(), vulkan(&[])).unwrap();
    let begun = module.begin_kernel(&Function::kernel("k")).unwrap();
    let warning = "the function `k` states no block size, and Vulkan needs one; it gets 1 x 1 x 1";
    assert_eq!(begun.warnings[0].to_string(), warning);
    use_everything(&mut module, &begun);
    let binary = module.finish().unwrap();
    assert_eq!(operands(&binary, "ExecutionMode"), ["k LocalSize 1 1 1"]);
    assert_eq!(manifest(&binary)["blockSize"], json!([1, 1, 1]));
    assert!(operands(&build(&Function::kernel("k"), opencl(&[])), "ExecutionMode").is_empty());
}

#[test]
fn the_entry_point_abi_becomes_execution_modes() {
    let abi =
        EntryPointAbiKey { subgroup_size: Some(32), target_width: Some(32), ..Default::default() };
    let function = kernel("k").with_entry_point_abi(abi);
    let preserve = C::SignedZeroInfNanPreserve;
    let shader = build(&function, vulkan(&[preserve]));
    assert_eq!(operands(&shader, "ExecutionMode")[1..], ["k SignedZeroInfNanPreserve 32"]);
    assert_eq!(manifest(&shader)["subgroupSize"], 32);
    let target = env(Version::V1_4, &[C::Kernel, C::Addresses, C::SubgroupDispatch, preserve], &[]);
    assert_eq!(operands(&build(&function, target), "ExecutionMode")[1], "k SubgroupSize 32");
}

#[test]
fn attributes_become_decorations_or_warnings() {
    let attributes =
        [Attribute::NO_ALIAS, Attribute::READ_ONLY, Attribute::align(16), Attribute::NON_NULL];
    let argument = Argument::new("x", MemRef::new([4], S::F32));
    let function = kernel("k")
        .with_arguments([attributes.into_iter().fold(argument, Argument::with_attribute)])
        .with_attribute(Attribute::unit("my.mark"));
    let lost = |env| {
        let mut module = Module::new(&super::options_for(env), env).unwrap();
        let warnings = module.begin_kernel(&function).unwrap().warnings;
        Vec::from_iter(
            warnings.iter().map(|it| it.to_string().split('`').nth(3).unwrap().to_owned()),
        )
    };
    assert_eq!(decorations(&build(&function, vulkan(&[])), "x")[2..], ["Restrict", "NonWritable"]);
    assert_eq!(lost(vulkan(&[])), ["my.mark", "llvm.align", "llvm.nonnull"]);
    assert_eq!(
        decorations(&build(&function, opencl(&[])), "x"),
        ["FuncParamAttr NoAlias", "FuncParamAttr NoWrite", "Alignment 16"]
    );
    assert_eq!(lost(opencl(&[])), ["my.mark", "llvm.nonnull"]);
}

#[test]
fn opencl_can_take_workgroup_buffers_as_parameters_with_a_wide_index() {
    let mut options = Options::opencl();
    (options.workgroup_attributions_as_arguments, options.index_width) = (true, 64);
    let function = kernel("k")
        .with_argument("x", MemRef::dynamic(1, S::F32))
        .with_attribution(Attribution::workgroup("w", [4], S::F32));
    let mut module = Module::new(&options, opencl(&[C::Int64])).unwrap();
    let begun = module.begin_kernel(&function).unwrap();
    use_everything(&mut module, &begun);
    let binary = module.finish().unwrap();
    assert_eq!(operands(&binary, "MemoryModel"), ["Physical64 OpenCL"]);
    assert_eq!(offsets(&binary), ["x.pointer@0", "w.workgroup@8", "x.size0@16"]);
    assert_eq!(operands(&binary, "FunctionParameter").len(), 3);
}

#[test]
fn other_float_formats_keep_their_encodings() {
    let capabilities = [
        C::Shader,
        C::StorageBuffer8BitAccess,
        C::StorageBuffer16BitAccess,
        C::BFloat16TypeKHR,
        C::Float8EXT,
    ];
    let extensions = [Extension::SPV_EXT_float8, Extension::SPV_KHR_bfloat16];
    let function = kernel("k")
        .with_argument("a", S::BF16)
        .with_argument("x", MemRef::new([4], S::F8E4M3FN))
        .with_attribution(Attribution::workgroup("w", [4], S::F8E5M2));
    let binary = build(&function, env(Version::V1_6, &capabilities, &extensions));
    assert_eq!(
        operands(&binary, "TypeFloat"),
        ["16 BFloat16KHR", "8 Float8E4M3EXT", "8 Float8E5M2EXT"]
    );
    assert_eq!(operands(&binary, "Extension"), extensions.map(|it| format!("\"{it}\"")));
}
