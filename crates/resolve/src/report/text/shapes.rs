//! The cooperative matrix shapes that `vulkaninfo --show-all` prints.

use spirv_target_attr::CoopMatrixPropsKhrKey;

use super::outline::{Gpu, Section};
use crate::report::Error;
use crate::report::draft::number;
use crate::report::matrix::{COMPONENT_TYPES, SCOPES};

const QUERY: &str = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
const SHAPE: &str = "VkCooperativeMatrixPropertiesKHR";

pub(super) fn is_part(section: &Section<'_>) -> bool {
    matches!(section.name, QUERY | SHAPE)
}

/// The GPU's shapes, if they were asked for.
pub(super) fn read(gpu: &Gpu<'_>) -> Result<Option<Vec<CoopMatrixPropsKhrKey>>, Error> {
    let sections = gpu.sections.iter().filter(|section| section.name == SHAPE);
    let shapes =
        sections.filter_map(|section| shape(section).transpose()).collect::<Result<_, _>>()?;
    Ok(gpu.sections.iter().any(is_part).then_some(shapes))
}

/// One shape, unless it has a type or a scope that an attribute cannot hold.
fn shape(section: &Section<'_>) -> Result<Option<CoopMatrixPropsKhrKey>, Error> {
    let size =
        |name| member(section, name, "a 32-bit number", |word| number(word)?.try_into().ok());
    let component = |name| {
        member(section, name, "a `VkComponentTypeKHR`", |word| {
            enumerant(COMPONENT_TYPES, "COMPONENT_TYPE_", word)
        })
    };
    let (m_size, n_size, k_size) = (size("MSize")?, size("NSize")?, size("KSize")?);
    let types =
        [component("AType")?, component("BType")?, component("CType")?, component("ResultType")?];
    let acc_sat =
        member(section, "saturatingAccumulation", "true or false", |word| word.parse().ok())?;
    let scope =
        member(section, "scope", "a `VkScopeKHR`", |word| enumerant(SCOPES, "SCOPE_", word))?;
    let ([Some(a_type), Some(b_type), Some(c_type), Some(result_type)], Some(scope)) =
        (types, scope)
    else {
        return Ok(None);
    };
    Ok(Some(CoopMatrixPropsKhrKey {
        m_size,
        n_size,
        k_size,
        a_type,
        b_type,
        c_type,
        result_type,
        acc_sat,
        scope,
    }))
}

fn member<T>(
    section: &Section<'_>,
    name: &str,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<T, Error> {
    let missing =
        || Error::incomplete(section.heading.span(), format!("this shape has no `{name}`"));
    let member = section.member(name).ok_or_else(missing)?;
    member.value.and_then(parse).ok_or_else(|| {
        Error::malformed(member.line.span(), format!("`{name}` should be {expected}"))
    })
}

/// `None` for a word of another kind, and `Some(None)` for one of this kind that is not listed.
fn enumerant<T: Copy>(table: &[(i32, &str, T)], prefix: &str, word: &str) -> Option<Option<T>> {
    if word.starts_with("UNKNOWN_") {
        return Some(None);
    }
    let (name, _vendor) = word.trim_start_matches("VK_").strip_prefix(prefix)?.rsplit_once('_')?;
    Some(table.iter().find(|&&(_, known, _)| known == name).map(|&(.., value)| value))
}
