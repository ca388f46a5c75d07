//! Input that is not a module, is newer than our tables, or is built to be slow.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spirv::{Capability, Decoration, ExecutionMode, ExecutionModel, Op, StorageClass};
use spirv_target_attr::verdict::Verdict;
use spirv_target_attr::{Context, Support};
use spirv_target_check::{Declared, ErrorKind};

use super::shader::{Shader, bytes, read_with};

/// A module with a little of everything that is read.
fn sample() -> Shader {
    let mut s = Shader::new();
    let (uint, float, helper) = (s.uint, s.float, s.id());
    let (side, two) = (s.spec(0, uint, 8), s.number(2));
    let length = s.declare(Op::SpecConstantOp, Some(uint), &[Op::IMul as u32, side, two]);
    s.mode(ExecutionMode::LocalSizeId, &[side, two, two]);
    let column = s.type_vector(float, 3);
    let matrix = s.type_matrix(column, 2);
    let (tile, block) = (s.type_array(matrix, length), s.block(&[(matrix, 0), (uint, 32)]));
    s.used("constants", StorageClass::PushConstant, block);
    s.call(helper);
    s.function(helper);
    let file = s.string("a.comp");
    s.line(file, 3, 1);
    let counter = s.used("counter", StorageClass::Workgroup, uint);
    s.emit(Op::AtomicIAdd, Some(uint), &[counter, two, two, two]);
    s.used("tile", StorageClass::Workgroup, tile);
    s
}

fn refusal(input: impl AsRef<[u8]>) -> String {
    read_with(input.as_ref(), &[]).unwrap_err().to_string()
}

fn answer(words: &[u32]) -> Support {
    let module = read_with(&bytes(words), &[]).unwrap();
    Verdict::of(module.entry_points()[0].needs(), &Context::global().default_target_env()).answer()
}

#[test]
fn both_byte_orders_read_alike() {
    let words = sample().words();
    let swapped = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    let module = read_with(&swapped, &[]).unwrap();
    assert_eq!(module, read_with(&bytes(&words), &[]).unwrap());
    assert_eq!(module.entry_points()[0].workgroup_memory(), 16 + 16 * 32);
}

#[test]
fn a_module_cut_at_any_byte_is_cut_off() {
    let whole = bytes(&sample().words());
    for length in 1..whole.len() {
        let error = read_with(&whole[..length], &[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CutOff, "{length}: {error}");
        assert!(error.offset().is_some_and(|offset| offset <= length));
    }
}

#[test]
fn what_is_not_a_binary_is_named() {
    let glsl = "\u{feff}// A kernel.\r\n#version 450\r\nvoid main() {}";
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    assert!(refusal(glsl).contains("GLSL text"));
    assert!(refusal(utf16(glsl)).contains("GLSL text"));
    assert!(refusal("; SPIR-V\nOpCapability Shader\n").contains("spirv-as"));
    assert!(refusal("@compute fn main() {}").contains("WGSL"));
    assert!(refusal(utf16("\u{feff}\x03\x02#\x07\0\0\x01")).contains("saved as text"));
    assert!(refusal("").contains("empty"));
    assert!(refusal(b"\x7fELF\x02\x01").contains("magic number"));
    let whole = bytes(&sample().words());
    assert!(refusal([&whole[..], &whole].concat()).contains("a second module"));
    assert!(refusal([&whole[..], &[0; 4]].concat()).contains("word count of zero"));
}

#[test]
fn cyclic_types_are_refused() {
    for length in [1, 2, 50_000] {
        let mut s = Shader::new();
        let (ids, one) = (Vec::from_iter((0..length).map(|_| s.id())), s.number(1));
        for (position, &id) in ids.iter().enumerate() {
            let next = ids[(position + 1) % length];
            match position % 2 {
                0 => s.declare_as(id, Op::TypeStruct, None, &[next]),
                _ => s.declare_as(id, Op::TypeArray, None, &[next, one]),
            };
        }
        let error = s.read_with(&[]).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CyclicType, "{error}");
        assert!(ids.iter().any(|id| error.message().contains(&format!("%{id} "))), "{error}");
    }
    let mut s = Shader::new();
    s.declare(Op::TypeStruct, None, &[999]);
    assert!(refusal(bytes(&s.words())).contains("uses %999, which is not a type"));
}

#[test]
fn a_linked_list_is_not_a_cycle() {
    let mut s = Shader::new();
    let (pointer, uint, class) = (s.id(), s.uint, StorageClass::PhysicalStorageBuffer);
    s.type_forward_pointer(pointer, class);
    let node = s.block(&[(uint, 0), (pointer, 8)]);
    s.type_pointer(Some(pointer), class, node);
    s.used("head", StorageClass::PushConstant, node);
    assert_eq!(s.entry().push_constant_bytes(), 16);
}

#[test]
fn what_is_newer_than_our_tables_is_kept_and_cannot_be_told() {
    let mut s = Shader::new();
    s.set_version(1, 0);
    let plain = s.words();
    assert_eq!(answer(&plain), Support::Yes);

    let mut capability = plain.clone();
    capability.splice(5..5, [2 << 16 | Op::Capability as u32, 60_000]);
    let module = read_with(&bytes(&capability), &[]).unwrap();
    assert_eq!(module.capabilities()[0], Declared::Unknown(60_000));
    assert_eq!(answer(&capability), Support::Unknown);

    let mut version = plain.clone();
    version[1] = 0x0001_0700;
    assert_eq!(read_with(&bytes(&version), &[]).unwrap().version(), Declared::Unknown((1, 7)));
    assert_eq!(answer(&version), Support::Unknown);

    s.extension("SPV_NEW_\x1b[2J");
    let module = s.read_with(&[]).unwrap();
    assert_eq!(module.extensions(), [Declared::Unknown("SPV_NEW_\x1b[2J".to_owned())]);
    assert!(module.shared_needs().last().unwrap().because.contains(r"`SPV_NEW_\u{1b}[2J`"));
    assert_eq!(answer(&s.words()), Support::Unknown);
    s.capability(Capability::Float64);
    assert_eq!(answer(&s.words()), Support::No);
}

#[test]
fn unknown_instructions_may_use_variables_and_declare_types() {
    // These two opcodes stand in for unknown ones until the words are assembled.
    let renumbered = |s: &mut Shader| {
        let mut words = s.words();
        for word in &mut words {
            if [Op::TypeEvent, Op::RetainEvent].iter().any(|&op| *word == 2 << 16 | op as u32) {
                *word = 2 << 16 | 0xfff0;
            }
        }
        words
    };
    let mut s = Shader::new();
    s.set_version(1, 0);
    let uint = s.uint;
    let counter = s.unused("counter", StorageClass::Workgroup, uint);
    s.emit(Op::RetainEvent, None, &[counter]);
    let novel = s.declare(Op::TypeEvent, None, &[]);
    s.used("novel", StorageClass::Workgroup, novel);
    let words = renumbered(&mut s);
    let module = read_with(&bytes(&words), &[]).unwrap();
    let entry = &module.entry_points()[0];
    assert_eq!(entry.workgroup_memory(), 4);
    let is_open =
        |because: &str| because.starts_with("the size of `novel` depends on opcode 65520");
    assert!(entry.needs().iter().any(|need| is_open(&need.because)));
    assert_eq!(answer(&words), Support::Unknown);
}

#[test]
fn huge_ids_and_counts_allocate_nothing() {
    let mut s = Shader::new();
    let (uint, most) = (s.uint, s.number(u32::MAX));
    let mut ty = uint;
    for id in u32::MAX - 4..u32::MAX {
        ty = s.declare_as(id, Op::TypeArray, None, &[ty, most]);
    }
    s.used("vast", StorageClass::Workgroup, ty);
    let null = s.constant_null(ty);
    s.declare(Op::SpecConstantOp, Some(ty), &[Op::CompositeInsert as u32, most, null, u32::MAX]);
    let vector = s.type_vector(uint, u32::MAX);
    s.declare(Op::SpecConstantOp, Some(vector), &[Op::IAdd as u32, most, most]);
    let mut words = s.words();
    words[3] = u32::MAX;
    assert_eq!(
        read_with(&bytes(&words), &[]).unwrap().entry_points()[0].workgroup_memory(),
        u64::MAX
    );
}

#[test]
fn depth_does_not_recurse() {
    let mut s = Shader::new();
    let (uint, one) = (s.uint, s.number(1));
    let (mut ty, mut sum) = (uint, one);
    for _ in 1..50_000 {
        ty = s.declare(Op::TypeStruct, None, &[ty]);
        sum = s.declare(Op::SpecConstantOp, Some(uint), &[Op::IAdd as u32, sum, one]);
    }
    let array = s.declare(Op::TypeArray, None, &[ty, sum]);
    s.used("deep", StorageClass::Workgroup, array);
    assert_eq!(s.entry().workgroup_memory(), 200_000);
}

/// Many entry points call the head of one chain. Its last function uses `variables` variables.
fn chain(length: u32, variables: u32) -> Shader {
    let mut s = Shader::new();
    let (uint, head) = (s.uint, s.id());
    s.call(head);
    for number in 0..length {
        let id = s.id();
        s.function(id);
        s.call(head);
        s.entry_point(ExecutionModel::GLCompute, id, format!("e{number}"), []);
    }
    s.function(head);
    for _ in 0..length {
        let next = s.id();
        s.call(next);
        s.function(next);
    }
    for _ in 0..variables {
        s.used("v", StorageClass::Workgroup, uint);
    }
    s
}

/// Walking the chain once for each entry point would pass the reader's limit on steps.
#[test]
fn entry_points_share_the_walk_of_a_long_chain() {
    for variables in [1, 20] {
        let module = chain(10_000, variables).read_with(&[]).unwrap();
        let memory = u64::from(variables) * 4;
        assert!(module.entry_points().iter().all(|entry| entry.workgroup_memory() == memory));
    }
}

#[test]
fn an_answer_of_quadratic_size_is_refused() {
    let error = chain(1000, 1000).read_with(&[]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
}

#[test]
fn a_flood_of_declarations_is_refused() {
    let cases: [(Op, &[u32], &str); 3] = [
        (Op::Capability, &[Capability::Shader as u32], "65536 capabilities"),
        (Op::Extension, &[u32::from(b'x')], "65536 extensions"),
        (Op::EntryPoint, &[ExecutionModel::GLCompute as u32, 1, 0], "65536 entry points"),
    ];
    for (op, operands, limit) in cases {
        let instruction = [&[(operands.len() as u32 + 1) << 16 | op as u32], operands].concat();
        let mut words = Shader::new().words();
        words.splice(5..5, instruction.repeat((1 << 16) + 1));
        let error = read_with(&bytes(&words), &[]).unwrap_err();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains(limit), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damage_gives_a_module_or_an_error_within_it(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop_oneof![0..70_u32, any::<u32>(), Just(u32::MAX)], any::<bool>()),
            1..6,
        ),
    ) {
        let mut s = sample();
        let uint = s.uint;
        s.mark(uint, Decoration::ArrayStride, &[0]);
        let mut words = s.words();
        for (place, new, keeps_count) in edits {
            let word = place.get_mut(&mut words);
            *word = if keeps_count { *word & 0xffff_0000 | new & 0xffff } else { new };
        }
        match read_with(&bytes(&words), &[]) {
            Ok(module) => prop_assert!(module.entry_points().iter().all(|e| e.needs() == [module.shared_needs(), e.own_needs()].concat())),
            Err(error) => prop_assert!(error.offset().is_none_or(|offset| offset <= words.len() * 4)),
        }
    }
}
