use spirv_target_attr::verdict::*;
use spirv_target_attr::*;

fn messages(needs: &[Need], limits: ResourceLimitsKey<'_>) -> Vec<String> {
    let cx = Context::new();
    let env = cx.target_env(TargetEnvKey {
        limits: cx.resource_limits(limits),
        ..cx.default_target_env().key()
    });
    Verdict::of(needs, &env).findings().iter().map(ToString::to_string).collect()
}

#[test]
fn a_workgroup_is_held_on_each_axis_and_in_total_without_overflow() {
    let default = ResourceLimitsKey::DEFAULT;
    assert!(messages(&Need::workgroup_size([2, 1, 64]), default).is_empty());
    assert_eq!(
        messages(&Need::workgroup_size([2, 1, 65]), default),
        [
            "65 invocations along z; this target allows 64",
            "2 x 1 x 65 = 130 invocations; this target allows 128"
        ]
    );
    assert_eq!(messages(&Need::workgroup_size([u32::MAX; 3]), default).len(), 4);
}

#[test]
fn any_alternative_will_do() {
    let need =
        |second| [Need::any_of([Capability::Int8, second].map(Requirement::Capability), "a byte")];
    assert!(messages(&need(Capability::Matrix), ResourceLimitsKey::DEFAULT).is_empty());
    assert_eq!(
        messages(&need(Capability::Kernel), ResourceLimitsKey::DEFAULT),
        ["a byte needs the capability Int8 or the capability Kernel, which this target lacks"]
    );
}

#[test]
fn a_subgroup_size_is_the_default_or_a_power_of_two_in_the_range() {
    let need =
        |size| [Need::any_of([Requirement::SubgroupSize(size)], format!("subgroups of {size}"))];
    let ranged = ResourceLimitsKey { min_subgroup_size: Some(8), ..Default::default() };
    assert_eq!(
        [8, 16, 24, 32, 64].map(|size| messages(&need(size), ranged).len()),
        [0, 0, 1, 0, 1]
    );
    assert_eq!(
        messages(&need(16), ResourceLimitsKey::DEFAULT),
        ["subgroups of 16; this target allows 32"]
    );
}

#[test]
fn matrix_shapes_count_only_where_they_are_listed() {
    let mut pattern = MatrixPattern::default();
    (pattern.sizes[0], pattern.types[0]) = (Some(16), Some(ScalarType::I8));
    let need = [Need::any_of([Requirement::MatrixShape(pattern)], "A")];
    let unmet = |m, input| {
        let shape = Context::global().coop_matrix_props_khr(CoopMatrixPropsKhrKey::new(
            [m, 8, 8],
            input,
            ScalarType::SI32,
        ));
        messages(
            &need,
            ResourceLimitsKey {
                cooperative_matrix_properties_khr: Some(&[shape]),
                ..Default::default()
            },
        )
        .len()
    };
    assert_eq!(
        [unmet(16, ScalarType::UI8), unmet(8, ScalarType::UI8), unmet(16, ScalarType::F8E5M2)],
        [0, 1, 1]
    );
    assert!(messages(&need, ResourceLimitsKey::DEFAULT).is_empty());
}
