//! Devices that a program registers.

use spirv_target_attr::Context;
use spirv_target_resolve::vulkan::{ApiVersion, Facts, Property};
use spirv_target_resolve::{Device, Driver, DriverInfo, LookupErrorKind, Resolver};

/// A device that its size of shared memory identifies.
fn device(name: &'static str, id: Option<[u32; 2]>, driver: Option<Driver>, memory: u32) -> Device {
    let mut device = Device::new(name, Facts::new(ApiVersion::new(1, 3, 0)));
    device.facts.set_property(Property::MaxComputeSharedMemorySize, memory);
    (device.vendor_id, device.device_id) = id.map(|[vendor, device]| (vendor, device)).unzip();
    device.driver = driver.map(|driver| DriverInfo::new(Some(driver), "1.0"));
    device
}

#[track_caller]
fn memory(resolver: &Resolver<'_>, query: &str) -> i32 {
    resolver.find(query).unwrap().env().limits().key().max_compute_shared_memory_size
}

#[test]
fn a_new_device_is_found_and_suggested() {
    let mut resolver = Resolver::new(Context::global());
    resolver.register(device("NVIDIA GeForce RTX 6090", Some([0x10de, 0xf001]), None, 20_000));
    for query in ["rtx6090", "GeForce RTX 6090", "10de:f001"] {
        assert_eq!(memory(&resolver, query), 20_000, "{query}");
    }
    assert_eq!(resolver.by_id(0x10de, 0xf001).unwrap().name(), "NVIDIA GeForce RTX 6090");
    assert_eq!(resolver.find("rtx6091").unwrap_err().candidates()[0], "NVIDIA GeForce RTX 6090");
    assert_eq!(resolver.find("rtx6090@nvk").unwrap_err().kind(), LookupErrorKind::NoSuchDriver);
    assert!(resolver.find("radeon rtx6090").is_err());
}

#[test]
fn it_wins_over_the_catalogue_even_after_a_lookup() {
    let mut resolver = Resolver::new(Context::global());
    let queries = ["rtx4090", "4090", "rtx4090@nvidia", "10de:2684", "10de:2684@nvidia"];
    assert_eq!(queries.map(|query| memory(&resolver, query)), [49152; 5]);
    let id = Some([0x10de, 0x2684]);
    resolver.register(device("GeForce RTX 4090", id, Some(Driver::NVIDIA), 20_000));
    assert_eq!(queries.map(|query| memory(&resolver, query)), [20_000; 5]);
    assert_eq!(memory(&resolver, "rtx4090@nvk"), 49152);
    assert_eq!(memory(&resolver, "rtx4080"), 49152);
}

#[test]
fn drivers_combine_and_a_repeat_replaces() {
    let mut resolver = Resolver::new(Context::global());
    resolver.register(device("Board", Some([1, 1]), Some(Driver::RADV), 30_000));
    assert_eq!(memory(&resolver, "board"), 30_000);
    resolver.register(device("Board", Some([1, 1]), Some(Driver::AMD), 20_000));
    resolver.register(device("Board", Some([1, 1]), Some(Driver::DOZEN), 17_000));
    assert_eq!(
        ["board", "1:1", "board@radv"].map(|q| memory(&resolver, q)),
        [20_000, 20_000, 30_000]
    );

    resolver.register(device("board", Some([1, 2]), Some(Driver::AMD), 40_000));
    assert_eq!(["board", "1:1", "1:2"].map(|q| memory(&resolver, q)), [30_000, 30_000, 40_000]);
    resolver.register(device("board", None, Some(Driver::AMD), 40_000));
    assert!(resolver.by_id(1, 2).is_err());
}

#[test]
fn names_that_differ_only_in_a_remark_stay_apart() {
    let mut resolver = Resolver::new(Context::global());
    resolver.register(device("Board (rev A)", None, None, 20_000));
    resolver.register(device("Board (rev B)", None, None, 30_000));
    resolver.register(device("GPU", None, None, 40_000));
    let error = resolver.find("board").unwrap_err();
    assert_eq!(error.kind(), LookupErrorKind::Ambiguous);
    let sizes = error.candidates().iter().map(|name| memory(&resolver, name));
    assert_eq!(sizes.collect::<Vec<_>>(), [20_000, 30_000]);
    assert_eq!(memory(&resolver, "gpu"), 40_000);
    assert!(resolver.find("").is_err());
}
