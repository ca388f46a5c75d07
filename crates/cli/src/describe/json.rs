//! The JSON of a target.

use serde_json::{Map, Value, json};
use spirv_target::resolve::vulkan::{Facts, Feature, Property};
use spirv_target::resolve::{Device, Limits, Origin, Target};
use spirv_target::{CoopMatrixPropsKhrKey, Named, Support, TargetEnv};

/// What the target itself supports and where that came from, with `env` as its attribute.
pub(crate) fn target(target: &Target<'_>, env: TargetEnv<'_>) -> Value {
    let abilities = target.abilities();
    let (major, minor) = abilities.version.numbers();
    let shared = |field: fn(&Device) -> Option<u32>| {
        let mut values = target.members().iter().map(|member| field(member.device()?));
        values.next().flatten().filter(|&first| values.all(|other| other == Some(first)))
    };
    let only_device = target.devices().next().filter(|_| target.members().len() == 1);
    json!({
        "name": only_device.map_or(target.name(), |device| &device.name),
        "profile": only_device.and_then(|device| device.profile.as_deref()),
        "vendorID": shared(|device| device.vendor_id),
        "deviceID": shared(|device| device.device_id).or(env.device_id().get()),
        "processor": target.processor().map(|processor| processor.name()),
        "vulkan": target.vulkan_facts().map(|facts| facts.api_version().to_string()),
        "spirv": format!("{major}.{minor}"),
        "capabilities": target.capability_names(),
        "extensions": Vec::from_iter(abilities.extensions.iter().map(Named::name)),
        "limits": limits(&abilities.stated_limits),
        "guaranteedLimits": limits(&abilities.limits),
        "cooperativeMatrixShapes": abilities.matrix_shapes.as_ref().map(|all| Vec::from_iter(all.iter().map(shape))),
        "attribute": env.to_string(),
        "sources": Vec::from_iter(target.devices().map(source)),
        "notes": Vec::from_iter(target.notes().iter().map(ToString::to_string)),
    })
}

/// The Vulkan facts that an attribute cannot hold. What is unknown is null.
pub(crate) fn vulkan(facts: &Facts) -> Value {
    let stated = |support| (support != Support::Unknown).then_some(support == Support::Yes);
    let features =
        Feature::all().map(|each| (each.name().to_owned(), json!(stated(facts.feature(each)))));
    let properties =
        Property::ALL.iter().map(|&each| (each.name().to_owned(), json!(facts.property(each))));
    json!({ "features": Map::from_iter(features), "properties": Map::from_iter(properties) })
}

pub(super) fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::Catalogue { .. } => "catalogue",
        Origin::Profile => "profile",
        Origin::Report => "report",
        Origin::Live => "live",
        Origin::Fallback => "fallback",
        _ => "user",
    }
}

fn limits(limits: &Limits) -> Value {
    json!({
        "maxComputeSharedMemorySize": limits.get(Property::MaxComputeSharedMemorySize),
        "maxComputeWorkGroupInvocations": limits.get(Property::MaxComputeWorkGroupInvocations),
        "maxComputeWorkGroupSize": limits.workgroup_size(),
        "subgroupSize": limits.get(Property::SubgroupSize),
        "minSubgroupSize": limits.get(Property::MinSubgroupSize),
        "maxSubgroupSize": limits.get(Property::MaxSubgroupSize),
    })
}

fn shape(shape: &CoopMatrixPropsKhrKey) -> Value {
    json!({
        "MSize": shape.m_size,
        "NSize": shape.n_size,
        "KSize": shape.k_size,
        "AType": shape.a_type.to_string(),
        "BType": shape.b_type.to_string(),
        "CType": shape.c_type.to_string(),
        "ResultType": shape.result_type.to_string(),
        "saturatingAccumulation": shape.acc_sat,
        "scope": shape.scope.name(),
    })
}

fn source(device: &Device) -> Value {
    let report_id = match device.origin {
        Origin::Catalogue { report_id, .. } => Some(report_id),
        _ => None,
    };
    json!({
        "kind": origin_name(device.origin),
        "name": device.name,
        "vendorID": device.vendor_id,
        "deviceID": device.device_id,
        "driver": device.driver_id().map(|driver| driver.to_string()),
        "driverVersion": device.driver.as_ref().map(|driver| &driver.version).filter(|it| !it.is_empty()),
        "vulkan": device.facts.api_version().to_string(),
        "reportID": report_id,
        "credit": report_id.map(|_| "vulkan.gpuinfo.org, CC BY 4.0"),
    })
}
