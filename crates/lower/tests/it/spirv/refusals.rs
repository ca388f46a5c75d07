//! Kernels that SPIR-V, or their target, cannot have.

use spirv_target_attr::{
    Capability as C, EntryPointAbiKey, ScalarType as S, StorageClass, TargetEnv, Version,
};
use spirv_target_lower::spirv::Module;
use spirv_target_lower::{Attribution, ErrorKind, Function, MemRef, MemorySpace, Options, Type};

use super::boundaries::bound;
use super::{build, env, kernel, opencl, try_build, use_everything, vulkan};

#[track_caller]
fn assert_refused(function: Function, env: TargetEnv<'_>, expected: &str) {
    let refusal = try_build(&function, env).unwrap_err().to_string();
    assert!(refusal.contains(expected), "{refusal}");
}

fn taking(ty: impl Into<Type>) -> Function {
    kernel("k").with_argument("x", ty)
}

#[test]
fn limits_come_from_the_one_lowering() {
    let wide = Function::kernel("k").with_block_size([16, 16, 2]);
    assert_refused(wide, vulkan(&[]), "16 x 16 x 2 = 512 invocations; this target allows 128");
    let greedy = kernel("k").with_attribution(Attribution::workgroup("w", [4097], S::F32));
    assert_refused(greedy, opencl(&[]), "(16388 for `w`); this target allows 16384");
}

#[test]
fn bindings_may_not_clash() {
    let twice = [bound("a", S::F32, (1, 2), None), bound("b", S::F32, (1, 2), None)];
    assert_refused(kernel("k").with_arguments(twice), vulkan(&[]), "`b` has set 1 and binding 2");
}

#[test]
fn names_may_not_hold_nul_or_pass_the_string_limit() {
    let buffer = Attribution::private("p\0", [1], S::F32);
    for target in [vulkan(&[]), opencl(&[])] {
        assert_refused(kernel("k\0k"), target, "the function `k\\0k` has a NUL");
        assert_refused(kernel("k").with_argument("\0", S::F32), target, "`\\0` has a NUL");
        assert_refused(kernel("k").with_attribution(buffer.clone()), target, "`p\\0` has a NUL");
        assert_refused(kernel(&"k".repeat(65536)), target, "longer than SPIR-V's 65535 bytes");
    }
}

#[test]
fn types_that_spirv_lacks_are_named() {
    for (ty, expected) in [
        (S::from_name("i24").unwrap().into(), "uses i24"),
        (S::F128.into(), "uses f128"),
        (Type::vector(8, S::F32), "uses a vector of 8"),
        (Type::vector(2, S::I1), "uses a vector of i1"),
        (Type::pointer(1), "uses an untyped pointer"),
        (MemRef::new([1], MemRef::new([1], S::F32)).into(), "uses a memref in memory"),
        (Type::unranked(S::F32, MemorySpace::Global), "rank"),
        (MemRef::new([1 << 30], S::F32).into(), "more bytes than can be addressed"),
        (MemRef::shaped([None, Some(1 << 40)], S::F32).into(), "too large for a 32-bit index"),
    ] {
        assert_refused(taking(ty), vulkan(&[]), expected);
    }
    assert_refused(taking(Type::vector(8, S::F32)), opencl(&[]), "the capability Vector16");
    assert_refused(taking(S::I1), opencl(&[]), "the capability Int8");
}

#[test]
fn a_stride_that_overflows_is_not_taken_for_a_dynamic_one() {
    let mut options = Options::opencl();
    options.index_width = 64;
    let mut module = Module::new(&options, opencl(&[C::Int64])).unwrap();
    let function = taking(MemRef::shaped([None, Some(1 << 40), Some(1 << 40)], S::F32));
    assert!(module.begin_kernel(&function).unwrap_err().to_string().contains("64-bit index"));
}

#[test]
fn the_host_must_be_able_to_fill_an_argument() {
    let in_space = |space| taking(MemRef::dynamic(1, S::F32).in_space(space));
    let (shader, uniform) = (vulkan(&[]), StorageClass::Uniform);
    assert_refused(in_space(MemorySpace::Number(3)), shader, "make it a workgroup attribution");
    assert_refused(in_space(MemorySpace::Private), opencl(&[]), "cannot be passed");
    assert_refused(in_space(MemorySpace::StorageClass(uniform)), shader, "must be static");

    let asking =
        |ty: Type, class| kernel("k").with_arguments([bound("x", ty, (0, 0), Some(class))]);
    assert_refused(asking(S::F32.into(), StorageClass::Input), shader, "asks for Input");
    assert_refused(asking(MemRef::new([1], S::F32).into(), uniform), shader, "comes from its type");
    let large = asking(Type::Vector(vec![9, 4], S::F32), StorageClass::PushConstant);
    assert_refused(large, shader, "needs 144 bytes of push constants; Vulkan guarantees 128");
    assert_refused(taking(MemRef::dynamic(255, S::F32)), opencl(&[]), "256 parameters");
}

#[test]
fn a_capability_needs_its_version_or_its_extension() {
    assert_refused(
        taking(S::I8),
        env(Version::V1_3, &[C::Shader, C::StorageBuffer8BitAccess], &[]),
        "the capability StorageBuffer8BitAccess, for i8 in the argument `x`, needs SPIR-V 1.5 or \
         the extension SPV_KHR_8bit_storage, which this target lacks",
    );
}

#[test]
fn an_entry_point_abi_is_never_half_honoured() {
    let width = |bits| {
        kernel("k").with_entry_point_abi(EntryPointAbiKey {
            target_width: Some(bits),
            ..Default::default()
        })
    };
    assert_refused(width(32), vulkan(&[]), "the capability SignedZeroInfNanPreserve");
    assert_refused(width(7), vulkan(&[]), "it must be 16, 32 or 64");
    assert_refused(kernel("k").with_subgroup_size(32), opencl(&[]), "SubgroupDispatch");
    assert_refused(Function::device("f"), vulkan(&[]), "is not a kernel");
}

#[test]
fn a_refused_kernel_leaves_no_trace() {
    let (target, good) = (vulkan(&[C::Float64]), taking(S::F32));
    let mut module = Module::new(&Options::vulkan(), target).unwrap();
    module.begin_kernel(&taking(S::F64).with_argument("y", S::F128)).unwrap_err();
    let begun = module.begin_kernel(&good).unwrap();
    use_everything(&mut module, &begun);
    assert!(module.begin_kernel(&good).unwrap_err().to_string().contains("already defined"));
    assert_eq!(module.finish().unwrap().words(), build(&good, target).words());
}

#[test]
fn the_options_must_suit_the_target() {
    let error = Module::new(&Options::vulkan(), opencl(&[])).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Vulkan's ABI needs the capability Shader, which this target lacks"
    );
    assert_eq!(Module::new(&Options::nvvm(), vulkan(&[])).unwrap_err().kind(), ErrorKind::Usage);
    let mut options = Options::vulkan();
    options.index_width = 16;
    assert_eq!(Module::new(&options, vulkan(&[])).unwrap_err().kind(), ErrorKind::Unsupported);
    options.index_width = 64;
    assert_eq!(Module::new(&options, vulkan(&[])).unwrap_err().kind(), ErrorKind::Unmet);
}

#[test]
fn a_module_may_not_pass_the_limit_on_globals() {
    let mut module = Module::new(&Options::vulkan(), vulkan(&[])).unwrap();
    let function = (0..65536).fold(kernel("k"), |it, _| it.with_argument("", S::F32));
    module.begin_kernel(&function).unwrap();
    module.ret().unwrap();
    module.end_function().unwrap();
    let error = module.finish().unwrap_err().to_string();
    assert_eq!(error, "the module has 65536 global variables; SPIR-V allows 65535");
}
