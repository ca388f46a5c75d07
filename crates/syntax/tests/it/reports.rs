//! Public reports about the text of these attributes, each reduced to a small input.

use spirv_target_attr::{Capability, Context, InterfaceVarAbi, ResourceLimitsKey, Vce};
use spirv_target_syntax::{Parser, parse, print};

use crate::{limits, lossless, nv, sizes, strict};

/// <https://github.com/llvm/llvm-project/issues/59309>
#[test]
fn implied_capabilities_are_allowed_but_not_printed() {
    let text = "#spirv.vce<v1.0, [GeometryPointSize], []>";
    let triple: Vce<'_> = Parser::new(Context::global()).parse_as(text).unwrap();
    assert!(triple.allows(Capability::Matrix));
    assert_eq!(print(triple), text);
}

/// <https://github.com/llvm/llvm-project/issues/76687>
#[test]
fn a_written_binding_is_kept() {
    let abi: InterfaceVarAbi<'_> =
        Parser::new(Context::global()).parse_as("#spirv.interface_var_abi<(2, 7)>").unwrap();
    assert_eq!((abi.key().descriptor_set, abi.key().binding), (2, 7));
}

/// <https://github.com/iree-org/iree/issues/11532>
#[test]
fn parsed_and_built_limits_are_equal_or_visibly_differ() {
    let cx = Context::new();
    let built = cx.resource_limits(ResourceLimitsKey::DEFAULT).into();
    assert_eq!(parse(&cx, &sizes("[128 : i32, 128 : i32, 64 : i32]")), Ok(built));
    let wide = parse(&cx, &sizes("[128, 128, 64]")).unwrap();
    assert_ne!(wide, built);
    assert_eq!([print(wide), print(built)], [sizes("[128, 128, 64]"), limits("")]);
}

/// <https://github.com/llvm/llvm-project/pull/76782>
#[test]
fn the_removed_nv_capability_points_to_khr() {
    let error = strict("#spirv.vce<v1.3, [CooperativeMatrixNV], []>").unwrap_err();
    assert!(error.help().unwrap().contains("`CooperativeMatrixKHR`"));
    assert!(strict("#spirv.vce<v1.3, [], [SPV_NV_cooperative_matrix]>").is_ok());
    assert_eq!(strict(&nv()), Ok(nv()));
}

/// <https://github.com/llvm/llvm-project/pull/66820>
#[test]
fn the_old_matrix_attribute_points_to_its_new_name() {
    let old = nv().replace("_nv", "");
    for text in [limits(&format!("cooperative_matrix_properties_nv = [{old}]")), old] {
        assert!(lossless(&text).unwrap_err().help().unwrap().contains("coop_matrix_props_nv"));
    }
}

/// <https://github.com/iree-org/iree/issues/3131>
#[test]
fn limits_from_a_device_print() {
    let key = ResourceLimitsKey {
        max_compute_shared_memory_size: 65536,
        subgroup_size: 64,
        ..Default::default()
    };
    let expected = limits("max_compute_shared_memory_size = 65536, subgroup_size = 64");
    assert_eq!(print(Context::new().resource_limits(key)), expected);
}

/// <https://github.com/xdslproject/xdsl/pull/5899>
#[test]
fn brackets_in_comments_count() {
    assert!(lossless("#spirv.vce<v1.0, [Shader], // note\n []>").is_ok());
    let error = lossless("#spirv.vce<v1.0, [Shader], // a > b\n []>").unwrap_err();
    assert_eq!(error.span(), 32..33);
    assert!(error.help().unwrap().contains("comments"));
}
