//! What is invalid on every target, including all that MLIR 22 mishandles.

use spirv_target_attr::{EntryPointAbiKey, ScalarType as S, StorageClass};
use spirv_target_lower::*;

fn errors_with(function: &Function, options: &Options) -> Vec<(Part, ErrorKind)> {
    let refusal = lower(function, options, Target::NONE).unwrap_err();
    assert_eq!(function.needs(options).unwrap_err(), refusal);
    refusal.errors.into_iter().map(|error| (error.part, error.kind)).collect()
}

fn errors(function: Function) -> Vec<(Part, ErrorKind)> {
    errors_with(&function, &Options::nvvm())
}

fn with_buffer(memref: MemRef) -> Function {
    let buffer = Attribution::new("w", memref.in_space(MemorySpace::Workgroup));
    Function::kernel("f").with_attribution(buffer)
}

#[test]
fn dynamic_attributions() {
    let private = MemRef::new([4], S::F32).strided([None], Some(0)).in_space(MemorySpace::Private);
    assert_eq!(
        errors(
            with_buffer(MemRef::dynamic(1, S::F32))
                .with_attribution(Attribution::new("p", private))
        ),
        [Part::Workgroup(0), Part::Private(0)].map(|part| (part, ErrorKind::DynamicAttribution))
    );
}

#[test]
fn a_strided_attribution_gets_all_that_it_addresses() {
    let function = with_buffer(MemRef::new([4, 4], S::F32).strided([Some(8), Some(1)], Some(2)));
    let boundary = lower(&function, &Options::rocdl(), Target::NONE).unwrap();
    let buffer = &boundary.workgroup[0];
    assert_eq!((buffer.count, buffer.offset, &buffer.strides[..]), (30, 2, &[8, 1][..]));
    assert_eq!(boundary.workgroup_bytes, 120);
    assert_eq!(
        boundary.warnings[0].kind,
        WarningKind::LayoutExceedsShape { reserved: 30, shape: 16 }
    );

    let backwards =
        |offset| with_buffer(MemRef::new([4], S::F32).strided([Some(-1)], Some(offset)));
    assert_eq!(errors(backwards(1)), [(Part::Workgroup(0), ErrorKind::NegativeIndex(-2))]);
    assert_eq!(lower(&backwards(3), &Options::nvvm(), Target::NONE).unwrap().workgroup_bytes, 16);
}

#[test]
fn attributions_in_the_wrong_space() {
    for space in [MemorySpace::Unspecified, MemorySpace::Global, MemorySpace::Number(5)] {
        let buffer = Attribution::new("w", MemRef::new([4], S::F32).in_space(space));
        let wrong = ErrorKind::WrongSpace { expected: MemorySpace::Workgroup, number: 3 };
        assert_eq!(
            errors(Function::kernel("f").with_attribution(buffer)),
            [(Part::Workgroup(0), wrong)]
        );
    }
    let mut function = Function::kernel("f");
    function.private.push(Attribution::new("p", MemRef::new([4], S::F32)));
    let works = Backend::LLVM.map(|it| lower(&function, &it.into(), Target::NONE).is_ok());
    assert_eq!(works, [false, true, false]);
}

#[test]
fn block_sizes_that_no_target_allows() {
    let message = |size| {
        let function = Function::kernel("k").with_block_size(size);
        let refusal = lower(&function, &Options::rocdl(), Target::NONE).unwrap_err();
        assert!(refusal.is_misfit());
        refusal.to_string()
    };
    assert_eq!(
        message([0, -1, 1]),
        "cannot lower `k`:\n  the block size is 0 along x; it must be at least 1\n  \
         the block size is -1 along y; it must be at least 1"
    );
    assert!(message([65536, 65536, 2]).ends_with("65536 x 65536 x 2 = 8589934592 invocations"));
    assert!(message([i32::MAX; 3]).ends_with("= 9903520300447984150353281023 invocations"));

    let mut function = Function::kernel("k").with_subgroup_size(0);
    function.grid_size = Some(vec![1, 2]);
    assert_eq!(
        errors(function),
        [
            (Part::GridSize, ErrorKind::NotThreeEntries(2)),
            (Part::EntryPointAbi, ErrorKind::SubgroupSize(0))
        ]
    );
}

#[test]
fn a_block_size_that_is_stated_twice() {
    let kernel = Function::kernel("k").with_block_size([64, 1, 1]);
    let written = |x| Attribute::new("nvvm.maxntid", AttributeValue::I32Array(vec![x, 1, 1]));
    let same = kernel.clone().with_attribute(written(64));
    let attributes = lower(&same, &Options::nvvm(), Target::NONE).unwrap().attributes;
    assert_eq!(attributes.iter().filter(|it| it.name == "nvvm.maxntid").count(), 1);
    assert_eq!(
        errors(kernel.clone().with_attribute(written(32))),
        [(Part::Attribute(0), ErrorKind::ConflictingAttribute)]
    );

    let abi = EntryPointAbiKey { workgroup_size: Some(&[32, 1, 1]), ..Default::default() };
    assert_eq!(
        errors(kernel.clone().with_entry_point_abi(abi)),
        [(Part::EntryPointAbi, ErrorKind::BlockSizesDiffer([32, 1, 1], [64, 1, 1]))]
    );

    let flat = Attribute::new("rocdl.flat_work_group_size", AttributeValue::String("1,8".into()));
    let function = kernel.with_attribute(flat);
    let warnings = lower(&function, &Options::rocdl(), Target::NONE).unwrap().warnings;
    assert_eq!(warnings[0].kind, WarningKind::Replaced("64,64".into()));
}

#[test]
fn results() {
    let kernel = Function::kernel("k").with_result(S::F32);
    assert_eq!(errors(kernel), [(Part::Result(0), ErrorKind::KernelResult)]);
    let unranked = Function::device("f").with_result(Type::unranked(S::F32, MemorySpace::Global));
    assert_eq!(errors(unranked), [(Part::Result(0), ErrorKind::UnrankedResult)]);

    let marked = FunctionResult::new(S::F32).with_attribute(Attribute::NO_UNDEF);
    let one = Function::device("f").with_result(marked);
    let boundary = lower(&one, &Options::nvvm(), Target::NONE).unwrap();
    assert_eq!(boundary.return_attributes, [Attribute::NO_UNDEF]);
    let two = one.clone().with_result(S::I32);
    let boundary = lower(&two, &Options::nvvm(), Target::NONE).unwrap();
    assert_eq!(boundary.return_attributes, []);
    assert!(boundary.warnings[0].to_string().starts_with("result 0 loses `llvm.noundef`"));
}

#[test]
fn types_that_do_not_lower() {
    let in_space = |space| (MemRef::new([], S::F32).in_space(space).into(), space);
    let unsupported = |(ty, space)| (ty, ErrorKind::UnsupportedSpace(space, Backend::Nvvm));
    let deep = (0..100).fold(LlvmType::Integer(8), |ty, _| LlvmType::Array(1, Box::new(ty)));
    for (ty, kind) in [
        (Type::from(S::TF32), ErrorKind::UnsupportedScalar(S::TF32)),
        (MemRef::new([1], S::TF32).into(), ErrorKind::UnsupportedScalar(S::TF32)),
        unsupported(in_space(MemorySpace::FatRawBuffer)),
        unsupported(in_space(MemorySpace::StorageClass(StorageClass::StorageBuffer))),
        (Type::pointer(1 << 24), ErrorKind::AddressSpace(1 << 24)),
        (Type::Vector(vec![1; 100_000], S::F32), ErrorKind::TooDeep),
        (deep.into(), ErrorKind::TooDeep),
    ] {
        assert_eq!(
            errors(Function::kernel("k").with_argument("a", ty)),
            [(Part::Argument(0), kind)]
        );
    }
    let unequal = MemRef::new([1], S::F32).strided([], Some(0));
    for ty in [Type::vector(0, S::F32), MemRef::new([-1], S::F32).into(), unequal.into()] {
        let errors = errors(Function::kernel("k").with_argument("a", ty));
        assert!(matches!(errors[..], [(_, ErrorKind::InvalidType(_))]), "{errors:?}");
    }
}

#[test]
fn bare_pointers_need_a_static_memref() {
    let mut options = Options::rocdl();
    options.bare_pointers = true;
    let strided = |offset| MemRef::new([8], S::F32).strided([Some(16)], offset);
    let function = Function::kernel("k")
        .with_argument("fixed", strided(Some(3)))
        .with_argument("moving", strided(None))
        .with_argument("sized", MemRef::dynamic(1, S::F32))
        .with_argument("any", Type::unranked(S::F32, MemorySpace::Global))
        .with_argument("vast", MemRef::new([2, i64::MAX, 2], S::F32));
    let expected = [1, 2, 3].map(|index| (Part::Argument(index), ErrorKind::NotBare));
    let errors = errors_with(&function, &options);
    assert_eq!(errors[..3], expected);
    assert_eq!(errors[3..], [(Part::Argument(4), ErrorKind::IndexOverflow(64))]);
}

#[test]
fn sizes_that_overflow() {
    let buffer = Part::Workgroup(0);
    let vast = with_buffer(MemRef::new([1 << 40; 4], S::F32));
    assert_eq!(errors(vast), [(buffer, ErrorKind::IndexOverflow(64))]);
    assert_eq!(
        errors(with_buffer(MemRef::new([1 << 62], S::F64))),
        [(buffer, ErrorKind::TooLarge)]
    );
    let large = with_buffer(MemRef::new([1 << 31], S::I8));
    assert_eq!(errors_with(&large, &Options::llvm_spv()), [(buffer, ErrorKind::IndexOverflow(32))]);

    let mut together = Function::kernel("k");
    together.workgroup = vec![Attribution::workgroup("w", [1 << 62], S::I8); 4];
    for backend in [Backend::Rocdl, Backend::Nvvm] {
        let errors = errors_with(&together, &backend.into());
        assert_eq!(errors, [(Part::WorkgroupMemory, ErrorKind::TooLarge)]);
    }
}

#[test]
fn every_fault_is_reported_with_its_part() {
    let function = Function::kernel("k")
        .with_arguments([Argument::new("a", S::F32).with_attribute(Attribute::unit("plain"))])
        .with_attribution(Attribution::new("scalar", S::F32))
        .with_attribution(Attribution::workgroup("odd", [4], S::F32).with_alignment(3));
    assert_eq!(
        errors(function),
        [
            (Part::Argument(0), ErrorKind::NoDialect("plain".into())),
            (Part::Workgroup(0), ErrorKind::NotAMemRef),
            (Part::Workgroup(1), ErrorKind::Alignment(3)),
        ]
    );
    let mut options = Options::nvvm();
    options.index_width = 0;
    let errors = errors_with(&Function::kernel("k"), &options);
    assert_eq!(errors, [(Part::Function, ErrorKind::IndexWidth(0))]);
}

#[test]
fn names_in_messages_have_no_control_characters() {
    let function = Function::kernel("k\x1b[2J").with_argument("a\x07", S::TF32);
    let refusal = lower(&function, &Options::nvvm(), Target::NONE).unwrap_err();
    assert!(!refusal.to_string().contains(['\x1b', '\x07']));
}
