//! The boundary and the options. Expected values are those of mlir-opt 22.

use spirv_target_attr::{InterfaceVarAbiKey, ScalarType as S};
use spirv_target_lower::*;

use crate::LLVM_BACKENDS;

fn lowered<'f>(function: &'f Function, options: &Options) -> Boundary<'f> {
    lower(function, options, Target::NONE).unwrap()
}

fn signature(boundary: &Boundary<'_>) -> String {
    Vec::from_iter(boundary.parameters.iter().map(|it| it.ty.mlir().to_string())).join(", ")
}

fn names(attributes: &[Attribute]) -> Vec<&str> {
    attributes.iter().map(|attribute| &*attribute.name).collect()
}

fn sum() -> Function {
    Function::kernel("sum")
        .with_argument("data", MemRef::new([256], S::F32))
        .with_attribution(Attribution::workgroup("tile", [8, 8], S::F32))
        .with_attribution(Attribution::private("acc", [1], S::F32))
        .with_block_size([8, 4, 2])
        .with_cluster_size([2, 1, 1])
}

/// Checks that an edit of NVVM's options changes the boundary as `expect` does, and in no other way.
fn alone(function: &Function, edit: impl Fn(&mut Options), expect: impl Fn(&mut Boundary<'_>)) {
    let mut options = Options::nvvm();
    let mut expected = lowered(function, &options);
    edit(&mut options);
    expect(&mut expected);
    expected.options = options.clone();
    assert_eq!(lowered(function, &options), expected);
}

fn rename(boundary: &mut Boundary<'_>, from: &str, to: Option<&'static str>) {
    let index = boundary.attributes.iter().position(|it| it.name == from).unwrap();
    match to {
        Some(name) => boundary.attributes[index].name = name.into(),
        None => drop(boundary.attributes.remove(index)),
    }
}

#[test]
fn the_alloca_address_space_alone() {
    alone(&sum(), |it| it.alloca_address_space = 9, |it| it.private[0].address_space = 9);
}

#[test]
fn the_workgroup_address_space_alone() {
    alone(&sum(), |it| it.workgroup_address_space = 9, |it| it.workgroup[0].address_space = 9);
}

#[test]
fn the_kernel_attribute_alone() {
    for name in [Some("my.kernel"), None] {
        let edit = |it: &mut Options| it.kernel_attribute = name.map(Into::into);
        alone(&sum(), edit, |it| rename(it, "nvvm.kernel", name));
    }
}

#[test]
fn the_block_size_attribute_alone() {
    for name in [Some("my.block"), None] {
        let edit = |it: &mut Options| it.block_size_attribute = name.map(Into::into);
        alone(&sum(), edit, |it| rename(it, "nvvm.maxntid", name));
    }
}

#[test]
fn the_cluster_size_attribute_alone() {
    for name in [Some("my.cluster"), None] {
        let edit = |it: &mut Options| it.cluster_size_attribute = name.map(Into::into);
        alone(&sum(), edit, |it| rename(it, "nvvm.cluster_dim", name));
    }
}

#[test]
fn the_kernel_calling_convention_alone() {
    let edit = |it: &mut Options| it.kernel_calling_convention = CallingConvention::PtxKernel;
    alone(&sum(), edit, |it| it.calling_convention = CallingConvention::PtxKernel);
    alone(&Function::device("f"), edit, |_| {});
}

#[test]
fn the_non_kernel_calling_convention_alone() {
    let edit = |it: &mut Options| it.non_kernel_calling_convention = CallingConvention::Fast;
    alone(&Function::device("f"), edit, |it| it.calling_convention = CallingConvention::Fast);
    alone(&sum(), edit, |_| {});
}

#[test]
fn workgroup_attributions_as_arguments_alone() {
    let edit = |it: &mut Options| it.workgroup_attributions_as_arguments = true;
    alone(&sum(), edit, |it| {
        let size = AttributeValue::WorkgroupAttribution(64, LlvmType::Float(S::F32));
        let mut tile = it.parameters[0].clone();
        (tile.source, tile.role) = (Part::Workgroup(0), Role::Workgroup);
        tile.ty = LlvmType::Pointer(3);
        tile.attributes =
            vec![Attribute::NO_ALIAS, Attribute::new("llvm.workgroup_attribution", size)];
        it.parameters.push(tile);
        assert_eq!(it.workgroup[0].symbol.take().unwrap(), "__wg_sum_0");
    });
}

#[test]
fn the_index_width_the_address_spaces_and_bare_pointers() {
    let (sum, mut options) = (sum(), Options::nvvm());
    options.index_width = 32;
    assert_eq!(signature(&lowered(&sum, &options)), "!llvm.ptr, !llvm.ptr, i32, i32, i32");
    options.bare_pointers = true;
    assert_eq!(signature(&lowered(&sum, &options)), "!llvm.ptr");
    options.address_spaces.unspecified = 4;
    assert_eq!(signature(&lowered(&sum, &options)), "!llvm.ptr<4>");
}

#[test]
fn the_presets() {
    let sum = sum();
    let [rocdl, nvvm, spv] = LLVM_BACKENDS.map(|backend| lowered(&sum, &backend.into()));
    assert_eq!(
        names(&rocdl.attributes).join(" "),
        "gpu.kernel rocdl.kernel gpu.known_block_size rocdl.reqd_work_group_size \
         gpu.known_cluster_size rocdl.flat_work_group_size"
    );
    assert_eq!(rocdl.attributes[5].value, AttributeValue::String("64,64".into()));
    assert_eq!(
        names(&nvvm.attributes).join(" "),
        "gpu.kernel nvvm.kernel gpu.known_block_size nvvm.maxntid gpu.known_cluster_size \
         nvvm.cluster_dim"
    );
    assert_eq!(
        names(&spv.attributes).join(" "),
        "gpu.kernel gpu.known_block_size reqd_work_group_size gpu.known_cluster_size"
    );
    assert_eq!([&rocdl, &nvvm, &spv].map(|it| it.private[0].address_space), [5, 0, 0]);
    assert_eq!(signature(&spv), "!llvm.ptr<1>, !llvm.ptr<1>, i32, i32, i32, !llvm.ptr<3>");
    assert_eq!(spv.calling_convention, CallingConvention::SpirKernel);

    let helper = Function::device("f").with_block_size([8, 4, 2]);
    assert_eq!(names(&lowered(&helper, &Options::rocdl()).attributes), ["gpu.known_block_size"]);
}

#[test]
fn types_convert_as_in_mlir() {
    let buffer = MemRef::new([], S::F32).in_space(MemorySpace::FatRawBuffer);
    let cases: [(Type, &str); 10] = [
        (S::INDEX.into(), "i64"),
        (S::UI32.into(), "i32"),
        (S::F8E4M3FN.into(), "i8"),
        (S::F4E2M1FN.into(), "i4"),
        (Type::Complex(S::F32), "!llvm.struct<(f32, f32)>"),
        (Type::Vector(vec![], S::F32), "vector<1xf32>"),
        (Type::Vector(vec![2, 3, 4], S::INDEX), "!llvm.array<2 x array<3 x vector<4xi64>>>"),
        (Type::unranked(S::F32, MemorySpace::Global), "i64, !llvm.ptr"),
        (MemRef::dynamic(2, S::F32).into(), "!llvm.ptr, !llvm.ptr, i64, i64, i64, i64, i64"),
        (buffer.into(), "!llvm.ptr<7>, !llvm.ptr<7>, i64"),
    ];
    for (ty, expected) in cases {
        let function = Function::kernel("k").with_argument("a", ty);
        assert_eq!(signature(&lowered(&function, &Options::rocdl())), expected);
    }
}

#[test]
fn a_function_with_nothing_in_it_lowers() {
    let function = Function::device("f");
    let boundary = lowered(&function, &Options::rocdl());
    assert!(boundary.parameters.is_empty() && boundary.attributes.is_empty());
    assert_eq!(boundary.return_type, None);
}

/// https://github.com/llvm/llvm-project/pull/96392
#[test]
fn a_memref_is_returned_as_its_descriptor_or_as_one_pointer() {
    let returned = |function: &Function, options: &Options| {
        lowered(function, options).return_type.unwrap().mlir().to_string()
    };
    let function = Function::device("f").with_result(MemRef::new([2], S::I32));
    let mut options = Options::rocdl();
    assert_eq!(
        returned(&function, &options),
        "!llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>"
    );
    options.bare_pointers = true;
    assert_eq!(returned(&function, &options), "!llvm.ptr");
    assert_eq!(returned(&function.with_result(S::INDEX), &options), "!llvm.struct<(ptr, i64)>");
}

#[test]
fn attributes_go_to_the_pieces_that_they_suit() {
    let argument = Argument::new("a", MemRef::new([], S::F32))
        .with_attribute(Attribute::NO_UNDEF)
        .with_attribute(Attribute::READ_ONLY)
        .with_attribute(Attribute::NO_ALIAS);
    let function = Function::kernel("k").with_arguments([argument]);
    let mut options = Options::nvvm();
    let boundary = lowered(&function, &options);
    let pieces = Vec::from_iter(boundary.parameters.iter().map(|it| names(&it.attributes).len()));
    assert_eq!(pieces, [2, 2, 1]);
    assert!(boundary.warnings[0].to_string().starts_with("the argument `a` loses `llvm.noalias`"));

    options.bare_pointers = true;
    let boundary = lowered(&function, &options);
    assert_eq!(boundary.parameters[0].attributes, function.arguments[0].attributes);
    assert_eq!(boundary.warnings, []);
}

/// https://github.com/llvm/llvm-project/pull/172037
#[test]
fn no_argument_attribute_is_dropped_silently() {
    let byval = Attribute::new("llvm.byval", AttributeValue::Verbatim("i64".into()));
    for (attribute, ty, reason) in [
        (byval, Type::pointer(0), "how the argument is passed"),
        (Attribute::unit("llvm.signext"), S::I8.into(), "how the argument is passed"),
        (Attribute::unit("app.role"), S::I8.into(), "no place for it"),
        (Attribute::READ_ONLY, S::I8.into(), "only to pointers"),
    ] {
        let name = attribute.name.to_string();
        let argument = Argument::new("p", ty).with_attribute(attribute);
        let function = Function::kernel("k").with_arguments([argument]);
        for backend in LLVM_BACKENDS {
            let warnings = lowered(&function, &backend.into()).warnings;
            let (warning, said) = (&warnings[0], warnings[0].to_string());
            assert_eq!(
                (warning.part(), warning.kind()),
                (Part::Argument(0), WarningKind::DroppedAttribute)
            );
            assert!(said.contains(&format!("loses `{name}`")) && said.ends_with(reason), "{said}");
        }
    }
}

#[test]
fn vulkan_binds_arguments_in_order_or_as_they_ask() {
    let bindings = |abis: [Option<(u32, u32)>; 2]| {
        let function = Function::kernel("k").with_arguments(abis.map(|abi| {
            let mut argument = Argument::new("a", MemRef::dynamic(1, S::F32));
            argument.interface_var_abi = abi.map(|(set, at)| InterfaceVarAbiKey::new(set, at));
            argument
        }));
        let place = |it: &Parameter| it.binding.map(|it| (it.set, it.binding)).unwrap();
        lower(&function, &Options::vulkan(), Target::NONE)
            .map(|boundary| Vec::from_iter(boundary.parameters.iter().map(place)))
            .map_err(|refusal| refusal.errors()[0].message().to_owned())
    };
    assert_eq!(bindings([None, None]), Ok(vec![(0, 0), (0, 1)]));
    assert_eq!(bindings([Some((2, 5)), Some((0, 5))]), Ok(vec![(2, 5), (0, 5)]));
    assert!(bindings([Some((2, 5)), None]).unwrap_err().contains("no `spirv.interface_var_abi`"));
    assert!(bindings([Some((2, 5)); 2]).unwrap_err().contains("set 2 and binding 5"));
}
