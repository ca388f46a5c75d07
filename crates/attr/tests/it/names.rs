use spirv_target_attr::*;

fn names_read_back<T: Named>() {
    assert!(T::all().is_sorted());
    for &value in T::all() {
        assert_eq!(T::from_name(value.name()), Some(value));
        assert!(value.mlir_name().is_none_or(|name| T::from_name(name) == Some(value)));
    }
    assert!(T::all().iter().copied().eq(T::all().iter().copied().collect::<NameSet<T>>().iter()));
    assert!(T::spellings().all(|name| T::from_name(name).is_some()));
}

#[test]
fn every_name_reads_back() {
    names_read_back::<Capability>();
    names_read_back::<Extension>();
    names_read_back::<StorageClass>();
    names_read_back::<Scope>();
    names_read_back::<Vendor>();
    names_read_back::<Version>();
}

#[test]
fn mlir_knows_a_subset_under_its_own_spellings() {
    assert_eq!(Capability::all().iter().filter_map(|each| each.mlir_name()).count(), 210);
    assert_eq!(Extension::all().iter().filter_map(|each| each.mlir_name()).count(), 107);
    let renamed = Capability::UniformAndStorageBuffer16BitAccess;
    assert_eq!((renamed.number(), renamed.mlir_name()), (4434, Some("StorageUniform16")));
    assert_eq!(Capability::from_number(39), Some(Capability::Int8));
    assert_eq!(Capability::from_number(16), None);
    assert_eq!("DotProductKHR".parse(), Ok(Capability::DotProduct));
    assert_eq!("int8".parse::<Capability>().unwrap_err().to_string(), "unknown capability `int8`");
}

#[test]
fn an_unknown_name_is_shown_short_and_harmless() {
    let message = |name: &str| name.parse::<Vendor>().unwrap_err().to_string();
    assert_eq!(message("é\u{1b}\n\u{a0}\u{202e}"), r"unknown vendor `é\u{1b}\n\u{a0}\u{202e}`");
    assert_eq!(message(&"x".repeat(1 << 20)), format!("unknown vendor `{}...`", "x".repeat(200)));
}

#[test]
fn typed_integers_wrap_and_refuse_as_in_mlir() {
    let text = |value: i128, ty: &str| {
        TypedInt::new(value, ScalarType::from_name(ty).unwrap()).map(|int| int.to_string())
    };
    assert_eq!(text(255, "i8").unwrap(), "-1 : i8");
    assert_eq!(text(255, "ui8").unwrap(), "255 : ui8");
    assert_eq!(text(u64::MAX.into(), "i64").unwrap(), "-1");
    assert_eq!(text(u64::MAX.into(), "ui64").unwrap(), "18446744073709551615 : ui64");
    assert_eq!(text(1, "i1").unwrap(), "true");
    for (value, ty) in [(256, "i8"), (-129, "i8"), (128, "si8"), (-1, "ui32"), (1, "f32")] {
        assert_eq!(text(value, ty), None, "{value} : {ty}");
    }
    assert_eq!(ScalarType::from_name("i008"), Some(ScalarType::I8));
    assert_eq!(["i16777216", "i", "i+8", "f17"].map(ScalarType::from_name), [None; 4]);
}

#[cfg(feature = "spirv")]
#[test]
fn every_value_of_the_spirv_crate_converts_both_ways() {
    macro_rules! check {
        ($($type:ident),*) => {$(
            for theirs in (0..=u16::MAX.into()).filter_map(spirv::$type::from_u32) {
                assert_eq!($type::from(theirs).try_into(), Ok(theirs));
                assert_eq!($type::from_name(&format!("{theirs:?}")), Some(theirs.into()));
            }
        )*};
    }
    check!(Capability, Scope, StorageClass);
}

#[cfg(feature = "spirv")]
#[test]
fn each_model_has_the_number_and_the_name_of_the_spirv_crate() {
    macro_rules! check {
        ($type:ident: $($variant:ident)*) => {$(
            assert_eq!($type::$variant.to_string(), format!("{:?}", spirv::$type::from($type::$variant)));
        )*};
    }
    check!(AddressingModel: Logical Physical32 Physical64 PhysicalStorageBuffer64);
    check!(ExecutionModel: GlCompute Kernel);
    check!(MemoryModel: Glsl450 OpenCl);
}

#[cfg(feature = "serde")]
#[test]
fn serde_uses_the_text() {
    let triple = Context::global().vce(Version::V1_3, &[Capability::Shader], &[]);
    let json = serde_json::to_string(&(triple, Vendor::Amd)).unwrap();
    assert_eq!(json, r##"["#spirv.vce<v1.3, [Shader], []>","AMD"]"##);
    assert_eq!(serde_json::from_str::<Capability>("\"Int8\"").unwrap(), Capability::Int8);
}
