//! Queries about devices, each over many different devices.

use std::hint::black_box;

use criterion::Criterion;
use spirv_target::Context;
use spirv_target::resolve::{Resolver, catalogue};

use crate::attributes::ours;

pub(crate) fn bench(criterion: &mut Criterion) {
    let cx = Context::new();
    let resolver = Resolver::new(&cx);

    let ids = catalogue::models().flat_map(|model| model.ids());
    let ids: Vec<_> =
        ids.filter(|&(vendor, device)| resolver.by_id(vendor, device).is_ok()).collect();
    let mut ids = ids.iter().cycle();
    ours(criterion, "resolve_id", |_| {
        black_box(ids.next())
            .map(|&(vendor, device)| resolver.by_id(vendor, device).map(|target| target.env()))
    });

    let names: Vec<_> = catalogue::models().map(|model| model.name()).collect();
    let mut names = names.iter().cycle();
    ours(criterion, "resolve_name", |_| {
        black_box(names.next()).map(|name| resolver.find(name).map(|target| target.env()))
    });
}
