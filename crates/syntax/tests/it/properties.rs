use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use spirv_target_attr::*;
use spirv_target_syntax::{Parser, parse, print};

fn cx() -> &'static Context {
    Context::global()
}

fn named<T: Named>() -> impl Strategy<Value = T> + Clone {
    select(T::all())
}

/// Any number, but often one that is some field's default.
fn number() -> impl Strategy<Value = i32> + Clone {
    prop_oneof![any::<i32>(), select(&[0, -1, 32, 64, 128, 16384, i32::MIN, i32::MAX])]
}

fn scalar() -> impl Strategy<Value = ScalarType> + Clone {
    let others = [ScalarType::INDEX, ScalarType::F16, ScalarType::BF16, ScalarType::F8E4M3B11FNUZ];
    let signedness = select(&[Signedness::Signless, Signedness::Signed, Signedness::Unsigned]);
    let width = prop_oneof![0..=130_u32, select(&[1, 32, 64, ScalarType::MAX_WIDTH])];
    let integer =
        (width, signedness).prop_map(|(width, sign)| ScalarType::integer(width, sign).unwrap());
    prop_oneof![3 => integer, 1 => select(others.to_vec())]
}

fn size() -> impl Strategy<Value = TypedInt> {
    (any::<i128>(), 62..128_u32, scalar()).prop_map(|(bits, shift, ty)| {
        TypedInt::new(bits >> shift, ty).unwrap_or(TypedInt::i32(128))
    })
}

prop_compose! {
    fn vce()(
        version in named(),
        capabilities in vec(named(), 0..8),
        extensions in vec(named(), 0..4),
    ) -> Vce<'static> {
        cx().vce(version, &capabilities, &extensions)
    }
}

prop_compose! {
    fn khr()(
        sizes in any::<[u32; 3]>(),
        [a_type, b_type, c_type, result_type] in [scalar(), scalar(), scalar(), scalar()],
        acc_sat in any::<bool>(),
        scope in named(),
    ) -> CoopMatrixPropsKhr<'static> {
        let key = CoopMatrixPropsKhrKey::new(sizes, a_type, c_type);
        let key = CoopMatrixPropsKhrKey { b_type, result_type, acc_sat, scope, ..key };
        cx().coop_matrix_props_khr(key)
    }
}

prop_compose! {
    fn nv()(
        sizes in any::<[i32; 3]>(),
        [a_type, b_type, c_type, result_type] in [scalar(), scalar(), scalar(), scalar()],
        scope in named(),
    ) -> CoopMatrixPropsNv<'static> {
        let key = CoopMatrixPropsNvKey::new(sizes, a_type, c_type);
        cx().coop_matrix_props_nv(CoopMatrixPropsNvKey { b_type, result_type, scope, ..key })
    }
}

prop_compose! {
    fn limits()(
        [memory, invocations, subgroup_size] in [number(), number(), number()],
        sizes in option::of(vec(size(), 0..6)),
        min_subgroup_size in option::of(number()),
        max_subgroup_size in option::of(number()),
        khr in option::of(vec(khr(), 0..3)),
        nv in option::of(vec(nv(), 0..3)),
    ) -> ResourceLimits<'static> {
        cx().resource_limits(ResourceLimitsKey {
            max_compute_shared_memory_size: memory,
            max_compute_workgroup_invocations: invocations,
            max_compute_workgroup_size:
                sizes.as_deref().unwrap_or(ResourceLimitsKey::DEFAULT.max_compute_workgroup_size),
            subgroup_size,
            min_subgroup_size,
            max_subgroup_size,
            cooperative_matrix_properties_khr: khr.as_deref(),
            cooperative_matrix_properties_nv: nv.as_deref(),
            ..Default::default()
        })
    }
}

prop_compose! {
    fn env()(
        triple in vce(),
        (client_api, vendor, device_type) in (named(), named(), named()),
        id in option::of(any::<u32>()),
        limits in limits(),
    ) -> TargetEnv<'static> {
        let device_id = id.into();
        cx().target_env(TargetEnvKey { triple, client_api, vendor, device_type, device_id, limits })
    }
}

prop_compose! {
    fn entry_point()(
        sizes in option::of(vec(number(), 0..6)),
        subgroup_size in option::of(number()),
        target_width in option::of(number()),
    ) -> EntryPointAbi<'static> {
        let workgroup_size = sizes.as_deref();
        let key = EntryPointAbiKey { workgroup_size, subgroup_size, ..Default::default() };
        cx().entry_point_abi(EntryPointAbiKey { target_width, ..key })
    }
}

prop_compose! {
    fn variable()(
        (descriptor_set, binding) in any::<(u32, u32)>(),
        storage_class in option::of(named()),
    ) -> InterfaceVarAbi<'static> {
        cx().interface_var_abi(InterfaceVarAbiKey { descriptor_set, binding, storage_class })
    }
}

fn attribute() -> impl Strategy<Value = Attribute<'static>> {
    prop_oneof![
        4 => env().prop_map_into().boxed(),
        1 => vce().prop_map_into().boxed(),
        1 => limits().prop_map_into().boxed(),
        1 => khr().prop_map_into().boxed(),
        1 => nv().prop_map_into().boxed(),
        1 => entry_point().prop_map_into().boxed(),
        1 => variable().prop_map_into().boxed(),
    ]
}

const DAMAGE: &[&str] = &[
    " ",
    "\n",
    "// c\n",
    "// <\n",
    "// >\n",
    "//",
    "\"",
    "\\",
    "<",
    ">",
    "[",
    "]",
    ",",
    ":",
    "-",
    "#",
    "#a",
    "!a",
    "#a =",
    "é",
    "\0",
    "#spirv<",
    "\n// -----\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn parsing_what_was_printed_gives_the_same_handle(attribute in attribute()) {
        prop_assert_eq!(parse(cx(), &print(attribute)), Ok(attribute));
    }

    #[test]
    fn a_damaged_file_is_refused_with_a_span_or_formatted_without_loss(
        attributes in [attribute(), attribute()],
        damage in vec((any::<Index>(), select(DAMAGE)), 1..4),
    ) {
        let mut text = format!("#a = {}\n[{}]", attributes[0], attributes[1]);
        for (place, piece) in damage {
            let gaps = text.match_indices([' ', ',', '<', '>']);
            let places: Vec<_> = gaps.map(|(at, _)| at).collect();
            text.insert_str(*place.get(&places), piece);
        }
        let parser = Parser::new(cx());
        let meaning = |text| -> Vec<_> {
            parser.scan(text).map(|found| found.map(|found| found.attribute)).collect()
        };
        for error in meaning(&text).into_iter().filter_map(Result::err) {
            prop_assert!(text.get(error.span()).is_some());
        }
        if let Ok(formatted) = parser.format(&text) {
            let formatted = formatted.to_string();
            prop_assert_eq!(meaning(&formatted), meaning(&text));
            prop_assert_eq!(formatted.matches("//").count(), text.matches("//").count());
            prop_assert_eq!(parser.format(&formatted).unwrap().to_string(), formatted.as_str());
        }
    }
}
