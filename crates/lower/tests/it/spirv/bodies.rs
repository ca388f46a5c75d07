//! What the module does for the code that its caller writes.

use std::collections::HashMap;

use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_attr::{Capability as C, Extension, ScalarType as S, TargetEnv, Version};
use spirv_target_lower::spirv::rspirv::dr::Operand;
use spirv_target_lower::spirv::rspirv::spirv::{self, FunctionControl, Op, StorageClass};
use spirv_target_lower::spirv::{Binary, Module};
use spirv_target_lower::{Error, ErrorKind, MemRef, Options};

use super::{env, kernel, opencl, operands, use_everything, vulkan};

fn begun(env: TargetEnv<'_>) -> Module<'_> {
    let mut module = Module::new(&Options::vulkan(), env).unwrap();
    module.begin_kernel(&kernel("k").with_argument("a", S::F32)).unwrap();
    module
}

fn end(mut module: Module<'_>) -> Result<Binary, Error> {
    module.ret()?;
    module.end_function()?;
    module.finish()
}

/// Two kernels, of which one calls a function with a global and declares a variable late.
pub(super) fn two_kernels(version: Version) -> Binary {
    let mut m = Module::new(&Options::vulkan(), env(version, &[C::Shader], &[])).unwrap();
    let (void, index, one) = (m.type_void(), m.index_type(), m.index(1));
    let pointer = m.type_pointer(None, StorageClass::Private, index);
    let counter = m.variable(pointer, None, StorageClass::Private, Some(one));
    m.name(counter, "counter");
    let ty = m.type_function(void, []);
    let helper = m.begin_function(void, None, FunctionControl::NONE, ty).unwrap();
    m.begin_block(None).unwrap();
    m.store(counter, one, None, []).unwrap();
    m.ret().unwrap();
    m.end_function().unwrap();

    let unused = MemRef::new([1], S::F32);
    m.begin_kernel(&kernel("f").with_argument("a", S::I32).with_argument("u", unused)).unwrap();
    // This has the operands of the block around `a`, and must not be mistaken for it.
    let plain = m.type_struct([index]);
    let pointer = m.type_pointer(None, StorageClass::Function, plain);
    m.variable(pointer, None, StorageClass::Function, None);
    m.function_call(void, None, helper, []).unwrap();
    m.ret().unwrap();
    m.end_function().unwrap();

    let second = m.begin_kernel(&kernel("g").with_argument("x", MemRef::new([4], S::F32))).unwrap();
    use_everything(&mut m, &second);
    m.finish().unwrap()
}

#[test]
fn each_entry_point_lists_what_its_version_asks_for() {
    assert_eq!(
        operands(&two_kernels(Version::V1_3), "EntryPoint"),
        ["GLCompute f \"f\"", "GLCompute g \"g\" GlobalInvocationId"]
    );
    assert_eq!(
        operands(&two_kernels(Version::V1_4), "EntryPoint"),
        ["GLCompute f \"f\" counter a", "GLCompute g \"g\" x GlobalInvocationId"]
    );
}

#[test]
fn a_bodys_types_and_variables_stay_apart_from_the_boundarys() {
    let binary = two_kernels(Version::V1_5);
    assert_eq!(operands(&binary, "TypeStruct").len(), 4);
    assert_eq!(binary.module.functions[1].blocks[0].instructions[0].class.opcode, Op::Variable);
    assert_eq!(Vec::from_iter(binary.manifest.kernels.iter().map(|it| &it.name)), ["f", "g"]);
}

#[test]
fn an_element_is_at_the_offset_plus_each_index_times_its_stride() {
    let rows = MemRef::shaped([None, Some(4), None], S::F32);
    let view = MemRef::new([9, 9, 9], S::F32).strided([None, Some(-3), Some(2)], None);
    for (memref, passed, expected) in
        [(rows, [9, 7], 2 * 28 + 3 * 7 + 5), (view, [100, 50], 100 + 2 * 50 - 3 * 3 + 5 * 2)]
    {
        let mut module = Module::new(&Options::opencl(), opencl(&[])).unwrap();
        let begun = module.begin_kernel(&kernel("k").with_argument("x", memref)).unwrap();
        let indices = [2, 3, 5].map(|index| module.index(index));
        let memory = begun.memory(0).unwrap();
        module.element(memory, &indices).unwrap();
        let error = module.element(memory, &[]).unwrap_err();
        assert_eq!(error.message(), "a memref of rank 3 takes as many indices, not 0");

        let module = end(module).unwrap().module;
        let parameters = module.functions[0].parameters[1..].iter().map(|it| it.result_id);
        let mut values: HashMap<_, i32> = parameters.zip(passed).collect();
        let mut position = None;
        for instruction in module.all_inst_iter() {
            let operand = |at: usize| values[&instruction.operands[at].id_ref_any()];
            let value = match (instruction.class.opcode, instruction.operands.first()) {
                (Op::Constant, Some(&Operand::LiteralBit32(bits))) => bits.cast_signed(),
                (Op::IAdd, _) => operand(0) + operand(1),
                (Op::IMul, _) => operand(0) * operand(1),
                (Op::PtrAccessChain, _) => *position.insert(operand(1)),
                _ => continue,
            };
            values.insert(instruction.result_id, value);
        }
        assert_eq!(position, Some(expected));
    }
}

#[test]
fn a_body_can_require_more() {
    let offered = [C::Shader, C::Int16, C::Float64, C::DotProduct, C::VulkanMemoryModel];
    let target = env(Version::V1_5, &offered, &[Extension::SPV_KHR_integer_dot_product]);
    let mut module = begun(target);
    let either = [C::Int8, C::Int16].map(Requirement::Capability);
    module
        .require([Need::any_of(either, "a short"), Need::capability(C::DotProduct, "a dot")])
        .unwrap();

    let mixed = [Need::capability(C::Float64, "a double"), Need::capability(C::Int64, "a long")];
    let error = module.require(mixed).unwrap_err();
    assert_eq!(error.to_string(), "a long needs the capability Int64, which this target lacks");
    assert_eq!(module.arithmetic_type(S::F16).unwrap_err().kind(), ErrorKind::Unmet);
    assert_eq!(module.arithmetic_type(S::F128).unwrap_err().kind(), ErrorKind::Unsupported);
    module.capability(spirv::Capability::VulkanMemoryModel);
    module.capability(spirv::Capability::Shader);

    let binary = end(module).unwrap();
    assert_eq!(
        operands(&binary, "Capability"),
        ["Shader", "Int16", "VulkanMemoryModel", "DotProduct"]
    );
    assert_eq!(operands(&binary, "Extension"), ["\"SPV_KHR_integer_dot_product\""]);
    assert_eq!(operands(&binary, "MemoryModel"), ["Logical Vulkan"]);
}

#[test]
fn what_is_declared_through_the_builder_is_checked_too() {
    let after = |declare: fn(&mut Module<'_>)| {
        let mut module = begun(vulkan(&[]));
        declare(&mut module);
        end(module).unwrap_err().to_string()
    };
    assert_eq!(
        after(|module| module.capability(spirv::Capability::Float64)),
        "a body needs the capability Float64, which this target lacks"
    );
    assert_eq!(
        after(|module| module.extension("SPV_KHR_shader_clock")),
        "a body needs the extension SPV_KHR_shader_clock, which this target lacks"
    );
    assert_eq!(after(|module| module.extension("SPV_\0")), "`SPV_\\0` is not a SPIR-V extension");
}

#[test]
fn an_unfinished_or_empty_module_is_an_error() {
    let mut open = begun(vulkan(&[]));
    let refusal = open.begin_kernel(&kernel("next")).unwrap_err();
    assert!(refusal.to_string().ends_with("before the function above it has ended"));
    assert!(open.finish().unwrap_err().message().ends_with("is unfinished"));

    let mut no_return = begun(vulkan(&[]));
    no_return.end_function().unwrap();
    assert!(no_return.finish().unwrap_err().message().ends_with("is unfinished"));
    let empty = Module::new(&Options::vulkan(), vulkan(&[])).unwrap();
    assert_eq!(empty.finish().unwrap_err().message(), "the module has no kernel");
}
