use spirv_target_attr::*;

fn env(version: Version, capabilities: &[Capability]) -> TargetEnv<'static> {
    let cx = Context::global();
    let triple = cx.vce(version, capabilities, &[]);
    cx.target_env(TargetEnvKey { triple, ..cx.default_target_env().key() })
}

#[test]
fn the_default_environment() {
    assert_eq!(
        Context::new().default_target_env().to_string(),
        "#spirv.target_env<#spirv.vce<v1.0, [Shader], []>, #spirv.resource_limits<>>"
    );
}

/// https://github.com/llvm/llvm-project/issues/59348
#[test]
fn version_1_6_implies_the_extensions_folded_into_it() {
    for extension in [Extension::SPV_KHR_non_semantic_info, Extension::SPV_KHR_terminate_invocation]
    {
        assert!(env(Version::V1_6, &[]).allows(extension));
        assert!(!env(Version::V1_5, &[]).allows(extension));
        assert_eq!(extension.implied_since(), Some(Version::V1_6));
    }
    assert!(env(Version::V1_5, &[]).allows(Version::V1_5));
    assert!(!env(Version::V1_5, &[]).allows(Version::V1_6));
}

/// https://github.com/llvm/llvm-project/issues/59309
#[test]
fn implications_are_transitive_and_can_be_explained() {
    use Capability as C;
    let triple = env(Version::V1_0, &[C::Int8, C::GeometryPointSize]).triple();
    let allowed: Vec<_> = triple.allowed_capabilities().iter().collect();
    assert_eq!(allowed, [C::Matrix, C::Shader, C::Geometry, C::GeometryPointSize, C::Int8]);
    assert_eq!(
        triple.why_allowed(C::Shader),
        Some(vec![C::GeometryPointSize, C::Geometry, C::Shader])
    );
    assert_eq!(triple.why_allowed(C::Int8), Some(vec![C::Int8]));
    assert_eq!(triple.why_allowed(C::Kernel), None);
}

#[test]
fn implications_are_mlirs_where_it_has_the_capability_and_khronoss_elsewhere() {
    assert!(env(Version::V1_6, &[Capability::TensorsARM]).allows(Capability::Int8));
    assert_eq!(Capability::TensorsARM.khronos_implies(), []);
    assert!(env(Version::V1_6, &[Capability::MeshShadingNV]).allows(Capability::Matrix));
}

#[test]
fn the_first_written_capability_picks_the_models() {
    use Capability as C;
    let models = |capabilities: &[Capability]| {
        let env = env(Version::V1_5, capabilities);
        let addressing = env.addressing_model(PointerWidth::Bits64);
        (addressing, env.execution_model(), env.memory_model(), env.needs_interface_var_abi())
    };
    assert_eq!(models(&[C::Geometry]), (AddressingModel::Logical, None, None, false));
    assert_eq!(
        models(&[C::Shader, C::Kernel]),
        (
            AddressingModel::Physical64,
            Some(ExecutionModel::GlCompute),
            Some(MemoryModel::Glsl450),
            true
        )
    );
    assert_eq!(
        models(&[C::PhysicalStorageBufferAddresses, C::Kernel, C::Shader]),
        (
            AddressingModel::PhysicalStorageBuffer64,
            Some(ExecutionModel::Kernel),
            Some(MemoryModel::OpenCl),
            false
        )
    );
}
