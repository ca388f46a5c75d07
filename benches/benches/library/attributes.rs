//! Building, querying, parsing and printing one target environment.

use std::hint::black_box;

use criterion::Criterion;
use spirv_target::{
    Attribute, Capability, Context, Mode, ResourceLimitsKey, TargetEnvKey, TypedInt, Version,
    syntax,
};
use spirv_target_benches::keys::TEXT;

use crate::per_operation;

pub(crate) fn bench(criterion: &mut Criterion) {
    let cx = Context::new();
    let env = syntax::parse_target_env(&cx, TEXT).expect("the sample is valid");
    let capabilities: [Capability; 16] = env.capabilities().try_into().expect("the sample has 16");
    let (base, extensions) = (env.key(), env.extensions().to_vec());

    ours(criterion, "from_parts", |_| {
        let triple = cx.vce(Version::V1_6, black_box(&capabilities[..]), black_box(&extensions));
        let limits = cx.resource_limits(black_box(ResourceLimitsKey {
            max_compute_shared_memory_size: 65536,
            max_compute_workgroup_invocations: 1024,
            max_compute_workgroup_size: &[1024; 3].map(TypedInt::i32),
            subgroup_size: 64,
            min_subgroup_size: Some(32),
            max_subgroup_size: Some(64),
            ..Default::default()
        }));
        cx.target_env(black_box(TargetEnvKey { triple, limits, ..base }))
    });
    ours(criterion, "allows", |n| black_box(env).allows(black_box(capabilities[n as usize & 15])));
    ours(criterion, "parse", |_| syntax::parse_target_env(&cx, black_box(TEXT)));
    let mut out = String::new();
    ours(criterion, "print", |_| {
        out.clear();
        Attribute::from(black_box(env)).write_to(black_box(&mut out), Mode::Lossless);
    });
    ours(criterion, "new_context", |_| Context::new());
}

pub(crate) fn ours<T>(
    criterion: &mut Criterion,
    workload: &str,
    mut operation: impl FnMut(u64) -> T,
) {
    per_operation(criterion, workload, "ours", |operations| {
        (0..operations).for_each(|n| _ = black_box(operation(n)));
    });
}
