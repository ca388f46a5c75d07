//! The JSON of one alternative of a need.

use serde_json::{Value, json};
use spirv_target::Named;
use spirv_target::resolve::vulkan::{Fact, Property, Provider};
use spirv_target::verdict::Requirement;

/// A script can rely on `kind`, `name` and `amount`. The wording of `text` may change.
pub(super) fn json(requirement: &Requirement<Fact>) -> Value {
    let named = |name: &str| Some(name.to_owned());
    let (kind, name, amount) = match *requirement {
        Requirement::Version(version) => {
            let (major, minor) = version.numbers();
            ("spirv", Some(format!("{major}.{minor}")), None)
        }
        Requirement::Capability(capability) => ("capability", named(capability.name()), None),
        Requirement::Extension(extension) => ("extension", named(extension.name()), None),
        Requirement::Limit(limit, amount) => {
            let amount = u64::try_from(amount).unwrap_or(u64::MAX);
            ("limit", Property::of_limit(limit).and_then(|it| named(it.name())), Some(amount))
        }
        Requirement::SubgroupSize(size) => ("subgroupSize", None, Some(size.into())),
        Requirement::MatrixShape(_) => ("matrixShape", None, None),
        Requirement::Api(Fact::Provider(Provider::Core(major, minor))) => {
            ("vulkan", Some(format!("{major}.{minor}")), None)
        }
        Requirement::Api(Fact::Provider(Provider::Extension(extension))) => {
            ("vulkanExtension", named(extension.name()), None)
        }
        Requirement::Api(Fact::Feature(feature)) => ("vulkanFeature", named(feature.name()), None),
        Requirement::Api(Fact::AtLeast(limit, amount)) => {
            ("limit", named(limit.name()), Some(amount))
        }
        Requirement::Api(Fact::Bits(property, _) | Fact::Equals(property, _)) => {
            ("vulkanProperty", named(property.name()), None)
        }
        _ => ("other", None, None),
    };
    json!({ "kind": kind, "name": name, "amount": amount, "text": requirement.to_string() })
}
