use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use spirv_target_attr::*;
use spirv_target_resolve::vulkan::{ApiVersion, DeviceExtension, Facts, Feature, Property};
use spirv_target_resolve::{Device, Limits, Note, Target};

fn target(facts: Facts) -> Target<'static> {
    Target::of_device(Context::global(), Device::new("GPU", facts))
}

fn vulkan(minor: u16) -> Facts {
    Facts::new(ApiVersion::new(1, minor, 0))
}

#[test]
fn an_omitted_limit_is_the_floor_of_the_vulkan_version_and_is_noted() {
    let target = target(vulkan(4));
    assert_eq!(
        target.env().limits().to_string(),
        "#spirv.resource_limits<max_compute_workgroup_invocations = 256, \
         max_compute_workgroup_size = [256 : i32, 256 : i32, 64 : i32], subgroup_size = 1>"
    );
    assert_eq!(target.abilities().stated_limits.get(Property::SubgroupSize), None);
    assert!(
        target.notes()[0]
            .to_string()
            .contains("Vulkan 1.4 guarantees: maxComputeSharedMemorySize = 16384")
    );
}

#[test]
fn a_feature_is_unknown_only_if_something_could_define_it() {
    let mut facts = vulkan(1);
    assert_eq!(facts.capability(Capability::Int8), Support::Unknown);
    facts.set_extensions([]);
    assert_eq!(facts.capability(Capability::Int8), Support::No);
    facts.set_extensions([DeviceExtension::VK_KHR_shader_float16_int8]);
    assert_eq!(facts.capability(Capability::Int8), Support::Unknown);
    assert_eq!(facts.clone().into_guarantees().capability(Capability::Int8), Support::No);
    facts.set_feature(Feature::shaderInt8, true);
    assert_eq!(facts.capability(Capability::Int8), Support::Yes);
    assert_eq!(facts.capability(Capability::Kernel), Support::No);
}

#[test]
fn what_mlir_would_grant_or_cannot_load_is_noted() {
    let mut facts = vulkan(4);
    facts.set_feature(Feature::shaderIntegerDotProduct, true);
    facts.set_feature(Feature::shaderInt8, false);
    facts.set_feature(Feature::shaderFloatControls2, true);
    let target = target(facts);
    assert!(
        target.env().allows(Capability::Int8)
            && !target.abilities().capabilities.contains(Capability::Int8)
    );
    assert!(
        target
            .notes()
            .contains(&Note::Implied(vec![(Capability::DotProductInput4x8Bit, Capability::Int8)]))
    );
    assert!(!target.env().allows(Capability::FloatControls2));
    assert!(target.env_with_all_names().allows(Capability::FloatControls2));
    assert!(target.notes().iter().any(|note| note.to_string().contains("left out FloatControls2")));
}

#[test]
fn a_limit_too_large_for_mlir_saturates() {
    let mut facts = vulkan(1);
    facts.set_property(Property::MaxComputeSharedMemorySize, u32::MAX);
    assert_eq!(target(facts).env().limits().key().max_compute_shared_memory_size, i32::MAX);
}

#[test]
fn dropping_a_name_for_mlir_keeps_what_it_implied() {
    let cx = Context::new();
    let triple = cx.vce(Version::V1_3, &[Capability::MeshShadingNV], &[]);
    let env = cx.target_env(TargetEnvKey { triple, ..cx.default_target_env().key() });
    assert_eq!(
        Target::of_env(&cx, "mesh", env).env().capabilities(),
        [Capability::Matrix, Capability::Shader]
    );
}

fn device() -> impl Strategy<Value = Target<'static>> {
    let features = prop::collection::vec(
        prop::option::weighted(0.9, prop::bool::weighted(0.8)),
        Feature::all().count(),
    );
    let extensions = prop::sample::subsequence(Vec::from_iter(DeviceExtension::all()), 300..400);
    let limits =
        prop::collection::vec(prop::option::weighted(0.8, 1..2000_u32), Limits::PROPERTIES.len());
    (0..5_u16, features, extensions, limits).prop_map(|(minor, features, extensions, limits)| {
        let mut facts = vulkan(minor);
        facts.set_extensions(extensions);
        for (feature, stated) in Feature::all().zip(features) {
            stated.into_iter().for_each(|stated| facts.set_feature(feature, stated));
        }
        Limits::PROPERTIES
            .iter()
            .zip(limits)
            .for_each(|(&limit, value)| facts.set_property(limit, value));
        target(facts)
    })
}

fn any_target() -> impl Strategy<Value = Target<'static>> {
    (device(), any::<bool>()).prop_map(|(target, as_text)| match as_text {
        true => Target::of_env(Context::global(), "text", target.env()),
        false => target,
    })
}

fn common(a: &Target<'static>, b: &Target<'static>) -> Target<'static> {
    Target::common(Context::global(), [a, b]).unwrap()
}

fn allowed(env: TargetEnv<'_>) -> (Version, CapabilitySet, ExtensionSet, ResourceLimits<'_>) {
    (
        env.version(),
        *env.triple().allowed_capabilities(),
        *env.triple().allowed_extensions(),
        env.limits(),
    )
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn common_is_a_meet(a in any_target(), b in any_target(), c in any_target()) {
        prop_assert_eq!(allowed(common(&a, &a).env()), allowed(a.env()));
        prop_assert_eq!(common(&a, &b).env(), common(&b, &a).env());
        prop_assert_eq!(common(&common(&a, &b), &c).env(), common(&a, &common(&b, &c)).env());

        let both = common(&a, &b).env();
        for input in [a.env(), b.env()] {
            let ((version, capabilities, extensions, limits), theirs) = (allowed(both), input.limits());
            prop_assert!(input.allows(version));
            prop_assert!(capabilities.iter().all(|each| input.allows(each)));
            prop_assert!(extensions.iter().all(|each| input.allows(each)));
            prop_assert!(limits.key().max_compute_shared_memory_size <= theirs.key().max_compute_shared_memory_size);
            prop_assert!(limits.key().max_compute_workgroup_invocations <= theirs.key().max_compute_workgroup_invocations);
            prop_assert!((0..3).all(|axis| limits.max_workgroup_size()[axis] <= theirs.max_workgroup_size()[axis]));
        }
    }
}
