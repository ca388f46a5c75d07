//! Workgroup memory and push constants, and which variables an entry point reaches.

use rspirv::grammar::{INSTRUCTION_TABLE, OperandKind};
use spirv::StorageClass::{PushConstant, Workgroup};
use spirv::{Capability, Decoration, ExecutionModel, Op, Word};

use super::shader::{Shader, citing, literals};

fn memory(build: impl FnOnce(&mut Shader, Word) -> Word) -> u64 {
    let mut s = Shader::new();
    let float = s.float;
    let ty = build(&mut s, float);
    s.used("v", Workgroup, ty);
    s.entry().workgroup_memory()
}

#[test]
fn types_follow_std430() {
    assert_eq!(memory(|s, _| s.type_bool()), 4);
    assert_eq!(memory(|s, float| s.type_vector(float, 3)), 12);
    let of_vec3 = |wrap: fn(&mut Shader, Word, Word) -> Word| {
        memory(|s, float| {
            let vec3 = s.type_vector(float, 3);
            wrap(s, vec3, float)
        })
    };
    assert_eq!(of_vec3(|s, vec3, _| s.array(vec3, 2304)), 36864);
    assert_eq!(of_vec3(|s, vec3, _| s.type_matrix(vec3, 3)), 48);
    assert_eq!(of_vec3(|s, vec3, float| s.type_struct([vec3, float])), 16);
    assert_eq!(of_vec3(|s, vec3, float| s.type_struct([float, vec3])), 32);
}

#[test]
fn each_share_is_named_with_the_padding_between() {
    let mut s = Shader::new();
    let float = s.float;
    let vec4 = s.type_vector(float, 4);
    let (tile, file) = (s.array(vec4, 8), s.string("a.comp"));
    s.used("sum", Workgroup, float);
    s.unused("spare", Workgroup, tile);
    s.line(file, 9, 0);
    s.used("ti\nle", Workgroup, tile);
    let entry = s.entry();
    let shares = entry.workgroup_variables().iter().map(|v| (v.name.as_deref(), v.offset, v.bytes));
    assert_eq!(Vec::from_iter(shares), [(Some("sum"), 0, 4), (Some("ti\nle"), 16, 128)]);
    assert_eq!(
        citing(&entry, "VUID-RuntimeSpirv-Workgroup-06530")[0].because,
        r"144 bytes of workgroup memory: 128 in `ti\nle` (used at a.comp:9), 4 in `sum`, 12 of padding"
    );
}

#[test]
fn blocks_alias_and_have_no_padding_at_the_end() {
    let mut s = Shader::new();
    let float = s.float;
    let vec3 = s.type_vector(float, 3);
    let array = s.array(vec3, 4);
    s.mark(array, Decoration::ArrayStride, &[32]);
    for members in [&[(array, 16), (float, 0)][..], &[(float, 100)]] {
        let block = s.block(members);
        s.used("", Workgroup, block);
    }
    assert_eq!(s.entry().workgroup_memory(), 16 + 3 * 32 + 12);
}

#[test]
fn decoration_groups_apply_to_ids_and_members() {
    let mut s = Shader::new();
    let (uint, float) = (s.uint, s.float);
    let column = s.type_vector(float, 4);
    let (matrix, length) = (s.type_matrix(column, 2), s.spec_constant_bit32(uint, 1));
    let array = s.type_array(matrix, length);
    let block = s.type_struct([float, array]);
    let mut group = |decorations: &[(Decoration, &[u32])], op, targets: &[u32]| {
        let id = s.id();
        decorations.iter().for_each(|&(decoration, parameters)| s.mark(id, decoration, parameters));
        let annotations = &mut s.module_mut().annotations;
        annotations.push(rspirv::dr::Instruction::new(Op::DecorationGroup, None, Some(id), vec![]));
        let operands = literals(&[&[id], targets].concat());
        annotations.push(rspirv::dr::Instruction::new(op, None, None, operands));
    };
    group(&[(Decoration::SpecId, &[5])], Op::GroupDecorate, &[length]);
    group(&[(Decoration::ArrayStride, &[64])], Op::GroupDecorate, &[array]);
    let member: [(_, &[u32]); 3] = [
        (Decoration::Offset, &[32]),
        (Decoration::MatrixStride, &[16]),
        (Decoration::RowMajor, &[]),
    ];
    group(&member, Op::GroupMemberDecorate, &[block, 1]);
    s.name(block, "Constants");
    s.used("", PushConstant, block);
    let module = s.read_with(&[(5, "3")]).unwrap();
    let entry = &module.entry_points()[0];
    assert_eq!(entry.push_constant_bytes(), 32 + 2 * 64 + 3 * 16 + 8);
    assert_eq!(citing(entry, "00298")[0].because, "216 bytes of push constants in `Constants`");
}

#[test]
fn entry_points_have_what_they_reach_even_through_recursion() {
    let mut s = Shader::new();
    let (float, [ping, pong, other]) = (s.float, [(); 3].map(|()| s.id()));
    s.call(ping);
    for (function, callee, length) in
        [(ping, Some(pong), 1), (pong, Some(ping), 10), (other, None, 100)]
    {
        s.function(function);
        callee.into_iter().for_each(|callee| s.call(callee));
        let array = s.array(float, length);
        s.used("v", Workgroup, array);
    }
    s.entry_point(ExecutionModel::GLCompute, pong, "pong", []);
    s.entry_point(ExecutionModel::GLCompute, other, "other", []);
    let module = s.read_with(&[]).unwrap();
    let memory = module.entry_points().iter().map(|entry| (entry.name(), entry.workgroup_memory()));
    assert_eq!(Vec::from_iter(memory), [("main", 44), ("pong", 44), ("other", 400)]);
}

#[test]
fn a_kernel_reaches_a_variable_through_a_constant_address() {
    let mut s = Shader::of(ExecutionModel::Kernel, &[Capability::Kernel]);
    let (float, zero) = (s.float, s.number(0));
    let vec3 = s.type_vector(float, 3);
    let (variable, pointer) =
        (s.unused("v", Workgroup, vec3), s.type_pointer(None, Workgroup, float));
    let chain = [Op::InBoundsPtrAccessChain as u32, variable, zero, zero];
    let address = s.declare(Op::SpecConstantOp, Some(pointer), &chain);
    s.emit(Op::Load, Some(float), &[address]);
    assert_eq!(s.entry().workgroup_memory(), 16);
}

/// Every literal of every instruction in rspirv's grammar is set to the ID of an unused variable.
#[test]
fn a_literal_is_never_taken_for_a_variable() {
    let (mut tried, mut mistaken) = (0, Vec::new());
    for grammar in INSTRUCTION_TABLE.iter() {
        let op = grammar.opcode;
        let is_literal = |kind: OperandKind| {
            !format!("{kind:?}").starts_with("Id") && kind != OperandKind::PairIdRefIdRef
        };
        let is_global = op.is_type() || op.is_constant() || op.is_annotation() || op.is_debug();
        let name = format!("{op:?}");
        let elsewhere =
            ["Ext", "Capab", "EntryPoint", "Mode", "Function", "Constant", "Graph", "Asm", "Alias"];
        if is_global
            || elsewhere.iter().any(|word| name.contains(word) && !name.contains("Extract"))
            || !grammar.operands.iter().any(|operand| is_literal(operand.kind))
        {
            continue;
        }
        let mut s = Shader::new();
        let (float, sixteen, three, zero) = (s.float, s.number(16), s.number(3), s.number(0));
        let variable = s.unused("v", Workgroup, float);
        let matrix =
            s.declare(Op::TypeCooperativeMatrixKHR, None, &[float, three, sixteen, sixteen, zero]);
        let value = s.constant_null(matrix);
        let operands = Vec::from_iter(grammar.operands.iter().map(|operand| match operand.kind {
            OperandKind::IdResultType => matrix,
            OperandKind::IdResult => 9999,
            kind if is_literal(kind) => variable,
            _ => value,
        }));
        s.emit(op, None, &operands);
        tried += 1;
        if s.entry().workgroup_memory() != 0 {
            mistaken.push(op);
        }
    }
    assert!(tried > 100, "{tried}");
    assert_eq!(mistaken, []);
}
