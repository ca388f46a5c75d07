//! Modules held to `spirv-val`.

use std::process::Command;

use fastrand::Rng;
use spirv_target_attr::verdict::Need;
use spirv_target_attr::{
    Capability as C, EntryPointAbiKey, Extension, Named, ScalarType as S, StorageClass, TargetEnv,
    Version,
};
use spirv_target_lower::spirv::rspirv::binary::Disassemble;
use spirv_target_lower::spirv::{Binary, Module};
use spirv_target_lower::{
    Argument, Attribute, Attribution, Function, LlvmType, MemRef, MemorySpace, Type,
};
use spirv_target_tests::run;

use super::bodies::two_kernels;
use super::boundaries::bound;
use super::{build, env, kernel, operands, options_for, try_build, use_everything};

const ARITHMETIC: [C; 5] = [C::Int8, C::Int16, C::Int64, C::Float16, C::Float64];
const STORAGE: [C; 6] = [
    C::StorageBuffer8BitAccess,
    C::UniformAndStorageBuffer8BitAccess,
    C::StoragePushConstant8,
    C::StorageBuffer16BitAccess,
    C::StorageUniform16,
    C::StoragePushConstant16,
];
const EXTENSIONS: [Extension; 4] = [
    Extension::SPV_KHR_storage_buffer_storage_class,
    Extension::SPV_KHR_16bit_storage,
    Extension::SPV_KHR_8bit_storage,
    Extension::SPV_KHR_float_controls,
];
const UNIFORM: MemorySpace = MemorySpace::StorageClass(StorageClass::Uniform);

/// What `spirv-val` says under the oldest API that takes the target's version, if it objects.
fn objection(binary: &Binary, env: TargetEnv<'_>) -> Option<String> {
    // OpenCL has halves only by an extension, which `spirv-val` cannot be told of.
    let has_halves = operands(binary, "Capability").contains(&"Float16".to_owned());
    let names = match env.allows(C::Kernel) {
        true if has_halves => {
            ["spv1.0", "spv1.1", "spv1.2", "spv1.3", "spv1.4", "spv1.5", "spv1.6"]
        }
        true => ["opencl2.1", "opencl2.2", "opencl2.2", "spv1.3", "spv1.4", "spv1.5", "spv1.6"],
        false => [
            "vulkan1.0",
            "vulkan1.1",
            "vulkan1.1",
            "vulkan1.1",
            "vulkan1.1spv1.4",
            "vulkan1.2",
            "vulkan1.3",
        ],
    };
    let name = names[usize::from(env.version().numbers().1)];
    let output = run(Command::new("spirv-val").args(["--target-env", name, "-"]), binary.bytes());
    (!output.status.success())
        .then(|| format!("{name}: {}", String::from_utf8_lossy(&output.stderr)))
}

#[track_caller]
fn assert_valid(binary: &Binary, env: TargetEnv<'_>) {
    if let Some(objection) = objection(binary, env) {
        panic!("{}\n{objection}", binary.module.disassemble());
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_cases_where_mlirs_output_is_invalid() {
    let functions = [
        kernel("flag").with_argument("c", S::I1).with_argument("m", MemRef::new([3], S::I1)),
        kernel("vec3").with_argument("x", MemRef::new([5], Type::vector(3, S::F32))),
        kernel("uniform").with_argument("x", MemRef::new([5], S::F32).in_space(UNIFORM)),
        Function::kernel("no_size").with_argument("x", MemRef::dynamic(1, S::F32)),
        kernel("shared").with_argument("a", S::F32).with_attribution(Attribution::workgroup(
            "w",
            [4],
            S::F32,
        )),
        kernel("spilled").with_argument("x", MemRef::dynamic(40, S::F32)),
    ];
    for &version in Version::all() {
        let target = env(version, &[C::Shader], &[]);
        functions.iter().for_each(|function| assert_valid(&build(function, target), target));
        assert_valid(&two_kernels(version), target);
    }
}

/// Each is refused without its capability, and with it is valid and declares nothing else.
#[test]
#[ignore = "needs spirv-val"]
fn narrow_and_wide_types_take_exactly_their_capabilities() {
    let [buffer8, uniform8, pushed8, buffer16, uniform16, pushed16] = STORAGE;
    for (scalar, in_buffer, in_uniform, pushed, computed) in [
        (S::I8, buffer8, uniform8, pushed8, C::Int8),
        (S::I16, buffer16, uniform16, pushed16, C::Int16),
        (S::F16, buffer16, uniform16, pushed16, C::Float16),
        (S::I64, C::Int64, C::Int64, C::Int64, C::Int64),
        (S::F64, C::Float64, C::Float64, C::Float64, C::Float64),
    ] {
        let value = |class| kernel("k").with_arguments([bound("a", scalar, (0, 0), Some(class))]);
        let memref =
            |space| kernel("k").with_argument("x", MemRef::new([5], scalar).in_space(space));
        let shared = kernel("k").with_attribution(Attribution::workgroup("w", [5], scalar));
        let pointed_to = if scalar == S::F16 { C::Float16Buffer } else { computed };
        let (shader, opencl) = (&[C::Shader][..], &[C::Kernel, C::Addresses][..]);
        for (function, base, capability) in [
            (value(StorageClass::StorageBuffer), shader, in_buffer),
            (value(StorageClass::Uniform), shader, in_uniform),
            (value(StorageClass::PushConstant), shader, pushed),
            (memref(MemorySpace::Global), shader, in_buffer),
            (memref(UNIFORM), shader, in_uniform),
            (shared.clone(), shader, computed),
            (shared, opencl, computed),
            (memref(MemorySpace::Global), opencl, pointed_to),
        ] {
            for version in [Version::V1_0, Version::V1_5] {
                let refusal = try_build(&function, env(version, base, &EXTENSIONS)).unwrap_err();
                assert!(refusal.to_string().contains(&capability.to_string()), "{refusal}");

                let target = env(version, &[base, &[capability]].concat(), &EXTENSIONS);
                let mut binary = build(&function, target);
                assert_valid(&binary, target);
                assert_eq!(operands(&binary, "Capability").len(), base.len() + 1);
                let number = capability.number();
                binary
                    .module
                    .capabilities
                    .retain(|it| it.operands[0].unwrap_capability() as u32 != number);
                assert!(objection(&binary, target).is_some(), "{capability} was not needed");
            }
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn varied_signatures_are_valid_for_every_version_and_both_abis() {
    let rng = &mut Rng::with_seed(spirv_target_tests::seed());
    for (&version, is_vulkan) in Version::all().iter().flat_map(|it| [(it, true), (it, false)]) {
        for round in 0..6 {
            // Half of the targets have everything, and the rest a random part of it.
            let is_full = round % 2 == 0;
            let mut capabilities = ARITHMETIC.to_vec();
            capabilities.extend(if is_vulkan { &STORAGE[..] } else { &[C::Vector16] });
            if is_vulkan || version >= Version::V1_3 {
                capabilities.push(C::SignedZeroInfNanPreserve);
            }
            capabilities.retain(|_| is_full || rng.bool());
            capabilities.extend(if is_vulkan {
                &[C::Shader][..]
            } else {
                &[C::Kernel, C::Addresses]
            });
            let extensions =
                Vec::from_iter(EXTENSIONS.into_iter().filter(|_| is_full || rng.bool()));
            let target = env(version, &capabilities, &extensions);

            let mut options = options_for(target);
            options.index_width = if target.allows(C::Int64) && rng.bool() { 64 } else { 32 };
            options.workgroup_attributions_as_arguments = !is_vulkan && rng.bool();
            let mut module = Module::new(&options, target).unwrap();
            // One kernel's capabilities would hide what another lacks, so some modules have one.
            let mut missing = if is_full { 12 } else { 1 };
            for attempt in 0..2000 {
                let function = random_kernel(rng, format!("k{attempt}"), is_vulkan);
                let loaded_whole = Vec::from_iter(function.arguments.iter().filter_map(to_load));
                if !loaded_whole.iter().all(|&capability| target.allows(capability)) {
                    continue;
                }
                if let Ok(kernel) = module.begin_kernel(&function) {
                    let needs = loaded_whole.into_iter().map(|it| Need::capability(it, "a load"));
                    module.require(needs).unwrap();
                    use_everything(&mut module, &kernel);
                    missing -= 1;
                }
                if missing == 0 {
                    break;
                }
            }
            assert_eq!(missing, 0, "nearly every kernel is refused on {target}");
            assert_valid(&module.finish().unwrap(), target);
        }
    }
}

/// What a body needs in order to load a whole array or struct of a narrow type from a memref.
fn to_load(argument: &Argument) -> Option<C> {
    let scalar = match &argument.ty.as_memref()?.element {
        Type::Complex(scalar) => *scalar,
        Type::Vector(shape, scalar) if shape.len() > 1 => *scalar,
        Type::Llvm(LlvmType::Struct(fields)) if fields.contains(&LlvmType::Integer(8)) => S::I8,
        Type::Llvm(LlvmType::Struct(fields)) if fields.contains(&LlvmType::Integer(16)) => S::I16,
        _ => return None,
    };
    match scalar {
        S::I8 | S::SI8 => Some(C::Int8),
        S::I16 => Some(C::Int16),
        S::F16 => Some(C::Float16),
        _ => None,
    }
}

fn random_kernel(rng: &mut Rng, name: String, is_vulkan: bool) -> Function {
    let mut function = if rng.u8(..8) == 0 { Function::kernel(name) } else { kernel(&name) };
    let is_explicit = is_vulkan && rng.bool();
    for position in 0..rng.u32(1..6) {
        let (name, is_memref) = (format!("a{position}"), rng.u8(..3) > 0);
        let spaces = match is_vulkan {
            true => [MemorySpace::Global, MemorySpace::Number(1), UNIFORM],
            false => [
                MemorySpace::Global,
                MemorySpace::Workgroup,
                MemorySpace::StorageClass(StorageClass::UniformConstant),
            ],
        };
        let ty = match (is_memref, rng.choice(spaces).unwrap()) {
            (true, space) => random_memref(rng, is_vulkan, space != UNIFORM).in_space(space).into(),
            (false, _) => random_element(rng, is_vulkan),
        };
        let class = rng
            .choice([None, Some(StorageClass::Uniform), Some(StorageClass::PushConstant)])
            .unwrap();
        let mut argument = match is_explicit {
            true => bound(&name, ty, (rng.u32(..3), 2 * position), class.filter(|_| !is_memref)),
            false => Argument::new(name, ty),
        };
        let attributes = [Attribute::NO_ALIAS, Attribute::READ_ONLY, Attribute::align(32)];
        argument.attributes.extend(attributes.into_iter().filter(|_| rng.u8(..4) == 0));
        function.arguments.push(argument);
    }
    for _ in 0..rng.u8(..4) {
        let space = rng.choice([MemorySpace::Workgroup, MemorySpace::Private]).unwrap();
        let mut buffer =
            Attribution::new("b", random_memref(rng, is_vulkan, false).in_space(space));
        buffer.alignment = rng.bool().then_some(64);
        function = function.with_attribution(buffer);
    }
    let target_width = (rng.u8(..8) == 0).then_some(32);
    function.with_entry_point_abi(EntryPointAbiKey { target_width, ..Default::default() })
}

fn random_memref(rng: &mut Rng, is_vulkan: bool, may_be_dynamic: bool) -> MemRef {
    let (rank, is_strided, element) = (rng.usize(..4), rng.bool(), random_element(rng, is_vulkan));
    let mut extent = || Some(rng.i64(0..5)).filter(|_| !may_be_dynamic || rng.bool());
    let memref = MemRef::shaped(Vec::from_iter((0..rank).map(|_| extent())), element);
    let (strides, offset) = (Vec::from_iter((0..rank).map(|_| extent())), extent());
    if is_strided { memref.strided(strides, offset) } else { memref }
}

fn random_element(rng: &mut Rng, is_vulkan: bool) -> Type {
    let wide = [S::I32, S::UI32, S::F32, S::I64, S::F64];
    let narrow = [S::I1, S::I8, S::SI8, S::I16, S::F16, S::INDEX];
    let scalar = rng.choice([&wide[..], &narrow].concat()).unwrap();
    let lanes = rng.choice(if is_vulkan { &[1, 2, 3, 4][..] } else { &[1, 3, 4, 8, 16] }).unwrap();
    match rng.u8(..10) {
        0..5 => scalar.into(),
        5 | 6 => Type::vector(*lanes, scalar),
        7 => Type::Vector(vec![2, *lanes], scalar),
        8 => Type::Complex(scalar),
        _ => {
            let vector = LlvmType::Vector(3, Box::new(LlvmType::Float(S::F32)));
            let array = LlvmType::Array(3, Box::new(LlvmType::Integer(32)));
            let inner = LlvmType::Struct(vec![LlvmType::Integer(1)]);
            let mut fields =
                vec![vector, array, inner, LlvmType::Integer(scalar.width().unwrap_or(32))];
            rng.shuffle(&mut fields);
            LlvmType::Struct(fields).into()
        }
    }
}
