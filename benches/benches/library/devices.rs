//! Queries about devices, each over many different devices.

use std::hint::black_box;

use criterion::Criterion;
use spirv_target::Context;
use spirv_target::amdgpu::{Function, Registers, Subtarget};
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

    let processors = ["gfx803", "gfx908", "gfx942", "gfx1030", "gfx1100", "gfx1201"];
    let subtargets = processors.map(|name| name.parse::<Subtarget>().expect("LLVM 22 has it"));
    let queries = Vec::from_iter((0..251).map(|n: u32| {
        let size = 32 + n * 96 % 992;
        let kernel = Function::kernel().with_flat_workgroup_size(size, size).with_lds(n * 257);
        let registers = Registers { vgprs: 1 + n * 7 % 255, agprs: 0, sgprs: 8 + n % 90 };
        (&subtargets[n as usize % subtargets.len()], kernel, registers)
    }));
    let mut queries = queries.iter().cycle();
    ours(criterion, "occupancy", |_| {
        black_box(queries.next())
            .map(|(subtarget, kernel, registers)| subtarget.occupancy(kernel, *registers))
    });
}
