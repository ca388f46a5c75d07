//! Hits and inserts of target environments, for us and each peer.

use std::time::{Duration, Instant};

use bumpalo::Bump;
use criterion::{Criterion, SamplingMode, Throughput};
use spirv_target::{Context, TargetEnvKey};
use spirv_target_benches::interners::{
    Contestant, Dashmap, Hashbrown, Interner, Internment, Ours, Papaya,
};
use spirv_target_benches::keys::{self, MILLION, scattered};

use crate::per_operation;

pub(crate) fn bench(criterion: &mut Criterion) {
    thread_safe::<Ours>(criterion);
    thread_safe::<Internment>(criterion);
    thread_safe::<Dashmap>(criterion);
    thread_safe::<Papaya>(criterion);
    one_thread::<Hashbrown>(criterion);
}

fn thread_safe<C: for<'cx> Contestant<Interner<'cx>: Sync>>(criterion: &mut Criterion) {
    one_thread::<C>(criterion);
    let (cx, arena) = (Context::new(), Bump::new());
    let (interner, key) = (C::make(&cx, &arena), keys::by_device(&cx));
    interner.intern_all((0..64).map(key));
    per_operation(criterion, "hit_64_2threads", C::NAME, |operations| {
        let half = || interner.intern_all(scattered(64, operations / 2).map(key));
        std::thread::scope(|scope| {
            scope.spawn(half);
            half();
        });
    });
}

fn one_thread<C: Contestant>(criterion: &mut Criterion) {
    let sizes = [
        ("64", 64),
        ("512", 512),
        ("4k", 1 << 12),
        ("32k", 1 << 15),
        ("256k", 1 << 18),
        ("1m", MILLION),
    ];
    for (size, count) in sizes {
        let (cx, arena) = (Context::new(), Bump::new());
        hits::<C>(
            criterion,
            &format!("hit_{size}"),
            C::make(&cx, &arena),
            count,
            keys::by_device(&cx),
        );
    }
    for (size, count) in [("4k", 1 << 12), ("256k", 1 << 18)] {
        let (cx, arena) = (Context::new(), Bump::new());
        hits::<C>(
            criterion,
            &format!("hit_varied_{size}"),
            C::make(&cx, &arena),
            count,
            keys::varied(&cx),
        );
    }
    let mut group = criterion.benchmark_group("insert_1m");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(MILLION.into()));
    group.bench_function(C::NAME, |bencher| {
        bencher.iter_custom(|rounds| (0..rounds).map(|_| fill_fresh::<C>()).sum());
    });
}

fn hits<'cx, C: Contestant>(
    criterion: &mut Criterion,
    workload: &str,
    interner: C::Interner<'cx>,
    count: u32,
    key: impl Fn(u32) -> TargetEnvKey<'cx>,
) {
    interner.intern_all((0..count).map(&key));
    per_operation(criterion, workload, C::NAME, |operations| {
        interner.intern_all(scattered(count, operations).map(&key));
    });
}

/// As in MLIR's program, neither making the interner nor dropping it is timed.
fn fill_fresh<C: Contestant>() -> Duration {
    let (cx, arena) = (Context::new(), Bump::new());
    let (interner, key) = (C::make(&cx, &arena), keys::by_device(&cx));
    let start = Instant::now();
    interner.intern_all((0..MILLION).map(key));
    start.elapsed()
}
