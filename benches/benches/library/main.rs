//! The library's workloads. `cargo run --release --example compare` runs them and prints the ratios.

mod attributes;
mod devices;
mod interning;
mod strings;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .nresamples(2000)
        .warm_up_time(Duration::from_millis(80))
        .measurement_time(Duration::from_millis(200))
        .configure_from_args();
    interning::bench(&mut criterion);
    strings::bench(&mut criterion);
    attributes::bench(&mut criterion);
    devices::bench(&mut criterion);
    criterion.final_summary();
}

/// Times `run`, which does as many operations as it is told to.
fn per_operation(criterion: &mut Criterion, workload: &str, who: &str, mut run: impl FnMut(u64)) {
    let mut group = criterion.benchmark_group(workload);
    group.sampling_mode(criterion::SamplingMode::Flat).bench_function(who, |bencher| {
        bencher.iter_custom(|operations| {
            let start = std::time::Instant::now();
            run(operations);
            start.elapsed()
        });
    });
}
