//! Workgroup sizes, specialization and folding.

use std::process::Command;

use rspirv::binary::Disassemble;
use spirv::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass, Word};
use spirv_target_check::{Error, ErrorKind, Specialization};
use spirv_target_tests::run;

use super::shader::{Shader, bytes, citing, read_with};

const ARITHMETIC: [Op; 14] = [
    Op::IAdd,
    Op::ISub,
    Op::IMul,
    Op::UDiv,
    Op::SDiv,
    Op::UMod,
    Op::SRem,
    Op::SMod,
    Op::ShiftLeftLogical,
    Op::ShiftRightLogical,
    Op::ShiftRightArithmetic,
    Op::BitwiseAnd,
    Op::BitwiseOr,
    Op::BitwiseXor,
];

const COMPARISONS: [Op; 10] = [
    Op::IEqual,
    Op::INotEqual,
    Op::ULessThan,
    Op::SLessThan,
    Op::UGreaterThan,
    Op::SGreaterThan,
    Op::ULessThanEqual,
    Op::SLessThanEqual,
    Op::UGreaterThanEqual,
    Op::SGreaterThanEqual,
];

fn fold(s: &mut Shader, op: Op, ty: Word, operands: &[u32]) -> Word {
    s.declare(Op::SpecConstantOp, Some(ty), &[&[op as u32], operands].concat())
}

/// The value of a positive constant, read back as a workgroup's width.
fn value_of(mut s: Shader, id: Word, values: &[(u32, &str)]) -> Result<u32, Error> {
    let one = s.number(1);
    s.mode(ExecutionMode::LocalSizeId, &[id, one, one]);
    Ok(s.read_with(values)?.entry_points()[0].workgroup_size().unwrap()[0])
}

fn binary(op: Op, a: i32, b: i32) -> Result<i32, Error> {
    let mut s = Shader::new();
    let (uint, operands) = (s.uint, [a, b].map(|n| s.number(n as u32)));
    let result = fold(&mut s, op, uint, &operands);
    value_of(s, result, &[]).map(|value| value as i32)
}

#[test]
fn the_builtin_overrides_the_execution_mode() {
    let mut s = Shader::new();
    s.mode(ExecutionMode::LocalSize, &[0, 1, 1]);
    let uint = s.uint;
    let (axes, vector) =
        ([s.spec(7, uint, 4), s.spec(7, uint, 4), s.number(2)], s.type_vector(uint, 3));
    let size = s.spec_constant_composite(vector, axes);
    s.mark(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
    assert_eq!(s.entry().workgroup_size(), Some([4, 4, 2]));

    let module = s.read_with(&[(7, "0xffffffff")]).unwrap();
    assert_eq!(module.spec_ids(), [7]);
    assert_eq!(
        citing(&module.entry_points()[0], "06432")[0].because,
        "4294967295 x 4294967295 x 2 = 36893488130239234050 invocations"
    );
    assert!(s.read_with(&[(7, "0")]).unwrap_err().to_string().contains("an extent of 0"));
    assert_eq!(
        s.read_with(&[(3, "1")]).unwrap_err().to_string(),
        "the module has no specialization constant 3; it has 7"
    );
}

#[test]
fn values_are_held_to_their_constants_types() {
    let mut s = Shader::new();
    let types = [s.uint, s.type_int(8, 1), s.float, s.type_float(16, None)];
    (0..).zip(types).for_each(|(id, ty)| _ = s.spec(id, ty, 1));
    let boolean = s.type_bool();
    let flag = s.spec_constant_true(boolean);
    s.mark(flag, Decoration::SpecId, &[4]);
    let cases: [(&[&str], &[&str]); 5] = [
        (&["0", "4294967295", "0XFF", " +3 "], &["-1", "4294967296", "1.5", "true", "0x100000000"]),
        (&["-128", "127", "0xff", "-0x80"], &["128", "-129", "0x100"]),
        (&["1", "-0.5", "1e30", "inf", "0x3f800000"], &["1e40", "false"]),
        (&["65504"], &["70000"]),
        (&["true", "FALSE", "0", "1"], &["2", "-1", "0.0"]),
    ];
    for (id, (good, bad)) in (0..).zip(cases) {
        for value in good {
            assert!(s.read_with(&[(id, value)]).is_ok(), "{id}={value}");
        }
        for value in bad {
            let error = s.read_with(&[(id, value)]).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::SpecValue, "{id}={value}: {error}");
        }
    }
    for text in ["", "0x", "0x+1", "sixty", "1,5"] {
        assert!(Specialization::new().set(0, text).is_err(), "{text:?}");
    }
}

#[test]
fn signs_and_undefined_results_follow_the_specification() {
    let cases = [
        (Op::SDiv, -7, 2, -3),
        (Op::SRem, -7, 3, -1),
        (Op::SMod, -7, 3, 2),
        (Op::SMod, 7, -3, -2),
        (Op::SMod, 1, i32::MAX, 1),
        (Op::UMod, -7, 10, 9),
        (Op::ShiftRightArithmetic, -16, 2, -4),
        (Op::ShiftRightLogical, -16, 28, 15),
        (Op::IMul, 0x10001, 0x10001, 0x20001),
    ];
    for (op, a, b, expected) in cases {
        assert_eq!(binary(op, a, b), Ok(expected), "{op:?}");
    }
    let undefined = [
        (Op::UDiv, 1, 0, "a division by zero"),
        (Op::SDiv, i32::MIN, -1, "overflows"),
        (Op::ShiftLeftLogical, 1, 32, "a shift"),
    ];
    for (op, a, b, cause) in undefined {
        assert!(binary(op, a, b).unwrap_err().to_string().contains(cause), "{op:?}");
    }
}

#[test]
fn a_choice_ignores_the_undefined_side() {
    for (divisor, expected) in [("0", 64), ("4", 16)] {
        let mut s = Shader::new();
        let (uint, boolean, zero, all) = (s.uint, s.type_bool(), s.number(0), s.number(64));
        let n = s.spec(0, uint, 1);
        let (is_zero, share) = (
            fold(&mut s, Op::IEqual, boolean, &[n, zero]),
            fold(&mut s, Op::UDiv, uint, &[all, n]),
        );
        let divides = fold(&mut s, Op::LogicalNot, boolean, &[is_zero]);
        let result = fold(&mut s, Op::Select, uint, &[divides, share, all]);
        assert_eq!(value_of(s, result, &[(0, divisor)]), Ok(expected));
    }
}

#[test]
fn conversions_change_width() {
    for (op, expected) in [(Op::SConvert, u32::MAX - 1), (Op::UConvert, 254)] {
        let mut s = Shader::new();
        let (uint, byte, long) = (s.uint, s.type_int(8, 1), s.type_int(64, 0));
        let (small, shift) = (s.spec(0, byte, 1), s.number(32));
        let wide = fold(&mut s, op, long, &[small]);
        let high = fold(&mut s, Op::ShiftLeftLogical, long, &[wide, shift]);
        let low = fold(&mut s, Op::ShiftRightLogical, long, &[high, shift]);
        let result = fold(&mut s, Op::UConvert, uint, &[low]);
        assert_eq!(value_of(s, result, &[(0, "-2")]), Ok(expected));
    }
}

#[test]
fn composites_fold() {
    let mut s = Shader::new();
    let uint = s.uint;
    let (vector, numbers) = (s.type_vector(uint, 3), [2, 3, 5].map(|n| s.number(n)));
    let pair = s.array(vector, 2);
    let (primes, null) = (s.spec_constant_composite(vector, numbers), s.constant_null(pair));
    let nested = fold(&mut s, Op::CompositeInsert, pair, &[numbers[2], null, 1, 2]);
    let last = fold(&mut s, Op::CompositeExtract, vector, &[nested, 1]);
    let twos = s.declare(Op::SpecConstantCompositeReplicateEXT, Some(vector), &numbers[..1]);
    let sum = fold(&mut s, Op::IAdd, vector, &[last, twos]);
    let size = fold(&mut s, Op::VectorShuffle, vector, &[primes, sum, 5, 1, 3]);
    s.mark(size, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
    assert_eq!(s.entry().workgroup_size(), Some([7, 3, 2]));
}

#[test]
fn a_bad_length_matters_only_where_it_is_used() {
    for is_used in [false, true] {
        let mut s = Shader::new();
        let (float, int) = (s.float, s.type_int(32, 1));
        let length = s.spec(0, int, 1);
        let array = s.type_array(float, length);
        let declare = if is_used { Shader::used } else { Shader::unused };
        declare(&mut s, "tile", StorageClass::Workgroup, array);
        let error = s.read_with(&[(0, "-4")]).err().map(|error| error.message().to_owned());
        let expected = "the size of `tile` has an extent of -4, and the least allowed is 1";
        assert_eq!(error.as_deref(), is_used.then_some(expected));
    }
}

/// Each result is the length of an array, so that spirv-opt's own folding can be read back.
#[test]
#[ignore = "needs spirv-opt"]
fn folding_agrees_with_spirv_opt() {
    let mut s = Shader::new();
    s.mode(ExecutionMode::LocalSize, &[1, 1, 1]);
    let (uint, boolean, one, two) = (s.uint, s.type_bool(), s.number(1), s.number(2));
    let values = [0, 1, 3, 31, 1000, -1, -7, i32::MAX, i32::MIN + 1];
    let constants =
        Vec::from_iter((0..).zip(values).map(|(id, n)| (n, s.spec(id, uint, n as u32))));
    let mut results = Vec::new();
    for &(_, a) in &constants {
        results.extend([Op::Not, Op::SNegate].map(|op| fold(&mut s, op, uint, &[a])));
        for &(right, b) in &constants {
            for op in ARITHMETIC {
                let is_defined = match op {
                    // spirv-opt adds the divisor to the remainder, and that overflows with these.
                    Op::SMod if right.abs() == i32::MAX => false,
                    Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => right != 0,
                    _ if format!("{op:?}").starts_with("Shift") => (0..32).contains(&right),
                    _ => true,
                };
                results.extend(is_defined.then(|| fold(&mut s, op, uint, &[a, b])));
            }
            let is_less = fold(&mut s, Op::SLessThan, boolean, &[a, b]);
            for op in COMPARISONS {
                let holds = fold(&mut s, op, boolean, &[a, b]);
                let logic = [Op::LogicalAnd, Op::LogicalOr, Op::LogicalEqual, Op::LogicalNotEqual];
                for condition in logic.map(|op| fold(&mut s, op, boolean, &[holds, is_less])) {
                    results.push(fold(&mut s, Op::Select, uint, &[condition, one, two]));
                }
            }
        }
    }
    for &result in &results {
        // Between them the two lengths hold every bit, and neither is zero.
        for bit in [one, two] {
            let length = fold(&mut s, Op::BitwiseOr, uint, &[result, bit]);
            let array = s.declare(Op::TypeArray, None, &[uint, length]);
            let pointer =
                s.declare(Op::TypePointer, None, &[StorageClass::Workgroup as u32, array]);
            let variable =
                s.declare(Op::Variable, Some(pointer), &[StorageClass::Workgroup as u32]);
            s.emit(Op::Load, Some(array), &[variable]);
        }
    }
    let ours = bytes(&s.words());
    let passes = ["--skip-validation", "--freeze-spec-const", "--fold-spec-const-op-composite"];
    let theirs = run(Command::new("spirv-opt").args(passes).args(["-", "-o", "-"]), &ours).stdout;
    let left = rspirv::dr::load_bytes(&theirs).unwrap().types_global_values;
    assert!(left.iter().all(|instruction| instruction.class.opcode != Op::SpecConstantOp));
    let [ours, theirs] = [ours, theirs].map(|module| {
        read_with(&module, &[]).unwrap().entry_points()[0].workgroup_variables().to_vec()
    });
    assert_eq!((ours.len(), theirs.len()), (results.len() * 2, results.len() * 2));
    let differing = (0..ours.len()).filter(|&place| ours[place].bytes != theirs[place].bytes);
    let definition =
        |id| s.module_ref().types_global_values.iter().find(|i| i.result_id == Some(id));
    let differing = differing.map(|place| definition(results[place / 2]).unwrap().disassemble());
    assert_eq!(Vec::from_iter(differing), [""; 0]);
}
