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

/// Runs a workload for one contestant straight after another, so that they meet the same machine.
macro_rules! each_thread_safe {
    ($workload:ident $arguments:tt) => {
        $workload::<Ours> $arguments;
        $workload::<Internment> $arguments;
        $workload::<Dashmap> $arguments;
        $workload::<Papaya> $arguments;
    };
}

macro_rules! each {
    ($workload:ident $arguments:tt) => {
        each_thread_safe!($workload $arguments);
        $workload::<Hashbrown> $arguments;
    };
}

pub(crate) fn bench(criterion: &mut Criterion) {
    each_thread_safe!(hits_on_two_threads(criterion));
    let sizes = [
        ("64", 64),
        ("512", 512),
        ("4k", 1 << 12),
        ("32k", 1 << 15),
        ("256k", 1 << 18),
        ("1m", MILLION),
    ];
    for (size, count) in sizes {
        each!(hits_by_device(criterion, size, count));
    }
    for (size, count) in [("4k", 1 << 12), ("256k", 1 << 18)] {
        each!(hits_varied(criterion, size, count));
    }
    each!(inserts(criterion));
}

fn hits_on_two_threads<C: for<'cx> Contestant<Interner<'cx>: Sync>>(criterion: &mut Criterion) {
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

fn hits_by_device<C: Contestant>(criterion: &mut Criterion, size: &str, count: u32) {
    let (cx, arena) = (Context::new(), Bump::new());
    let (interner, key) = (C::make(&cx, &arena), keys::by_device(&cx));
    hits::<C>(criterion, &format!("hit_{size}"), interner, count, key);
}

fn hits_varied<C: Contestant>(criterion: &mut Criterion, size: &str, count: u32) {
    let (cx, arena) = (Context::new(), Bump::new());
    let (interner, key) = (C::make(&cx, &arena), keys::varied(&cx));
    hits::<C>(criterion, &format!("hit_varied_{size}"), interner, count, key);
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

fn inserts<C: Contestant>(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("insert_1m");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(MILLION.into()));
    group.bench_function(C::NAME, |bencher| {
        bencher.iter_custom(|rounds| (0..rounds).map(|_| fill_fresh::<C>()).sum());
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
