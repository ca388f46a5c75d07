//! Reads the files in which people pass a GPU's facts around.
//!
//! The formats are Vulkan Profiles JSON, gpuinfo.org JSON, DevSim JSON and `vulkaninfo` text.
//!
//! ```
//! use spirv_target_attr::{Capability, Support};
//! use spirv_target_resolve::report;
//!
//! let text = r#"{
//!     "VkPhysicalDeviceProperties": { "deviceName": "Example", "apiVersion": 4198400 },
//!     "VkPhysicalDeviceFeatures": { "shaderInt64": 1 }
//! }"#;
//! let device = report::select(report::read(text)?, None)?;
//! assert_eq!(device.facts.capability(Capability::Int64), Support::Yes);
//! assert_eq!(device.facts.capability(Capability::Int16), Support::Unknown);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod devsim;
pub(crate) mod draft;
mod error;
mod gpuinfo;
mod json;
pub(crate) mod matrix;
pub(crate) mod profile;
mod select;
mod text;

pub use error::{Error, ErrorKind};
pub use select::{SelectError, select};

use crate::Device;
use json::Node;

/// The longest text that [`read`] takes. Real reports are under a megabyte for each GPU.
pub const MAX_BYTES: usize = 64 << 20;

/// How far [`is_report`] looks for the end of a banner.
const MAX_BANNER_BYTES: usize = 1 << 20;

/// Every device or profile in a report, in its order. There is at least one.
///
/// Lines above the report, such as the Vulkan loader's warnings, are skipped.
pub fn read(text: &str) -> Result<Vec<Device>, Error> {
    if text.len() > MAX_BYTES {
        let message = format!("a report may be at most {} MiB long", MAX_BYTES >> 20);
        return Err(Error::new(ErrorKind::Limit, 0..0, message));
    }
    match format_of(text) {
        Some(Format::Json { start }) => read_json(Node::document(text, start)?),
        Some(Format::Text) => text::read(text),
        None => Err(not_a_report(0)),
    }
}

/// Whether the text is meant as a report, even a broken one, as opposed to MLIR.
///
/// It looks at the first mebibyte only.
pub fn is_report(text: &str) -> bool {
    let end = (0..=text.len().min(MAX_BANNER_BYTES)).rfind(|&end| text.is_char_boundary(end));
    format_of(&text[..end.unwrap_or(0)]).is_some()
}

enum Format {
    Json { start: usize },
    Text,
}

fn format_of(text: &str) -> Option<Format> {
    let mut lines = text::lines(text).filter(|line| !line.text.is_empty()).enumerate();
    lines.find_map(|(index, line)| {
        let rest = line.text.starts_with('{').then(|| text[line.start + 1..].trim_start());
        // MLIR's `{-#` can open a file, and one of its regions can open a line.
        let is_json = rest.is_some_and(|rest| match index {
            0 => !rest.starts_with("-#"),
            _ => starts_with_key(rest),
        });
        let json = is_json.then_some(Format::Json { start: line.start });
        json.or_else(|| text::is_landmark(line.text).then_some(Format::Text))
    })
}

fn starts_with_key(text: &str) -> bool {
    let after_key = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_key.is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

fn read_json(document: Node<'_>) -> Result<Vec<Device>, Error> {
    let root = document.object()?;
    let has = |key| root.get(key).is_some();
    // A gpuinfo.org report has `profiles` too: the list of those that its device meets.
    if has("VkPhysicalDeviceProperties") {
        Ok(vec![devsim::read(&root)?])
    } else if has("properties") {
        Ok(vec![gpuinfo::read(&root)?])
    } else if has("profiles") || has("capabilities") {
        profile::read(&root)
    } else {
        Err(not_a_report(document.span().start))
    }
}

fn not_a_report(at: usize) -> Error {
    Error::new(ErrorKind::NotAReport, at..at, "this is not a device report").with_help(
        "give the output of `vulkaninfo`, or Vulkan Profiles, gpuinfo.org or DevSim JSON",
    )
}
