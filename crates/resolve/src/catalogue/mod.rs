//! The built-in devices, from the reports at vulkan.gpuinfo.org (CC BY 4.0).
//!
//! This module lists them. To get a target for one, give its name to a
//! [`Resolver`](crate::Resolver).
//!
//! ```
//! use spirv_target_resolve::catalogue;
//!
//! let model = catalogue::search("7900 xtx").next().unwrap();
//! assert_eq!(model.name(), "AMD Radeon RX 7900 XTX");
//! assert!(model.reports().any(|report| report.driver().name() == Some("radv")));
//! ```

pub(crate) mod key;
pub(crate) mod matching;
mod shapes;
pub(crate) mod table;

use std::fmt;
use std::hash::{Hash, Hasher};

use spirv_target_amdgpu::Processor;

use self::key::{
    AMD, APPLE, ARM, BROADCOM, IMAGINATION, INTEL, Key, NVIDIA, QUALCOMM, SAMSUNG, compact,
};
use self::table::{ModelRow, ReportRow};
use crate::generated::catalogue_names::{KEYS, MODEL_IDS, MODELS};
use crate::generated::catalogue_reports::{CREDIT, REPORTS};
use crate::vulkan::ApiVersion;
use crate::{Device, Driver, Origin, amd};

/// A product, such as the GeForce RTX 3060, with its newest credible report from each driver.
#[derive(Clone, Copy)]
pub struct Model(&'static ModelRow);

/// One [`Model`] on one driver.
#[derive(Clone, Copy)]
pub struct Report {
    model: Model,
    row: &'static ReportRow,
}

/// Every model, by vendor and then by name.
pub fn models() -> impl ExactSizeIterator<Item = Model> + Clone {
    MODELS.iter().map(Model)
}

/// The models with `query` in a name or an ID, or as their vendor, architecture or processor, in
/// any case and spacing. A final `@DRIVER` keeps those that have a report from that driver.
pub fn search(query: &str) -> impl Iterator<Item = Model> + use<> {
    let (query, driver) = matching::split_driver(query);
    let driver = driver.map(Driver::from_name);
    let (key, letters) = (Key::of(query), compact(query).collect::<String>());
    let id_part = query.contains(':').then(|| query.to_ascii_lowercase().replace("0x", ""));
    let id = matching::parse_id(query);

    let mut is_named = vec![false; MODELS.len()];
    for row in
        KEYS.iter().filter(|row| !key.text.is_empty() && row.text.as_str().contains(&key.text))
    {
        let model = usize::from(row.model);
        is_named[model] = key.vendor.is_none_or(|vendor| vendor == MODELS[model].vendor);
    }
    // Many a model number is some other GPU's ID in hex, so half an ID counts only if no name does.
    let half_id = matching::parse_hex(query).filter(|_| !is_named.contains(&true));
    let matches = move |model: Model, is_named: bool| match (id, &id_part) {
        (Some([vendor, device]), _) if model.ids().any(|id| id == (vendor, device)) => true,
        (_, Some(part)) => model.ids().any(|(v, d)| matching::id_text([v, d]).contains(part)),
        _ => {
            let processor = model.processor().map(Processor::name);
            let mut labels =
                [Some(model.vendor_name()), model.architecture(), processor].into_iter().flatten();
            is_named
                || half_id.is_some_and(|half| model.ids().any(|(v, d)| v == half || d == half))
                || compact(model.name()).collect::<String>().contains(&letters)
                || labels.any(|label| compact(label).eq(letters.chars()))
        }
    };
    let found = models().zip(is_named).filter(move |&(model, is_named)| matches(model, is_named));
    found.map(|(model, _)| model).filter(move |model| {
        driver.is_none_or(|driver| model.reports().any(|report| Some(report.driver()) == driver))
    })
}

/// Who made the data, its licence and its revision. Show this where you show the data.
pub fn credit() -> &'static str {
    CREDIT
}

impl Model {
    /// Its name, which resolves to it alone.
    pub fn name(self) -> &'static str {
        self.0.group.name()
    }

    /// Its maker's PCI or Khronos vendor ID.
    pub fn vendor_id(self) -> u32 {
        self.0.vendor
    }

    /// Its maker's name. Unlike MLIR's list of vendors, this covers the whole catalogue.
    pub fn vendor_name(self) -> &'static str {
        vendor_name(self.0.vendor)
    }

    /// The architecture of an AMD, NVIDIA or Intel GPU, such as `RDNA 3`.
    pub fn architecture(self) -> Option<&'static str> {
        Some(self.0.architecture.as_str()).filter(|name| !name.is_empty())
    }

    /// LLVM's processor for an AMD GPU, if all its [IDs](Self::ids) are of the same one.
    pub fn processor(self) -> Option<Processor> {
        let (vendor, device) = self.ids().next()?;
        amd::processor_of_id(vendor, device).filter(|_| !amd::are_several_chips(self.ids()))
    }

    /// Each vendor and device ID that it was reported under, the most reported first.
    pub fn ids(self) -> impl ExactSizeIterator<Item = (u32, u32)> + Clone {
        let [start, end] = self.0.ids.map(usize::from);
        MODEL_IDS[start..end].iter().map(|&[vendor, device]| (vendor, device))
    }

    /// One report for each driver.
    pub fn reports(self) -> impl Iterator<Item = Report> + Clone {
        self.0.group.rows().map(move |row| Report { model: self, row })
    }

    /// The reports that its bare name stands for: the native drivers', or all if it has none.
    pub fn default_reports(self) -> impl Iterator<Item = Report> + Clone {
        let has_native = self.reports().any(Report::is_native);
        self.reports().filter(move |report| report.is_native() || !has_native)
    }
}

impl Report {
    /// Its number at vulkan.gpuinfo.org.
    pub fn id(self) -> u32 {
        self.row.report_id
    }

    /// The driver.
    pub fn driver(self) -> Driver {
        self.row.driver
    }

    /// The driver's version.
    pub fn driver_version(self) -> &'static str {
        self.row.driver_version.as_str()
    }

    /// The Vulkan version.
    pub fn api_version(self) -> ApiVersion {
        self.row.api
    }

    /// Whether the driver [is native](Driver::is_native_on) on this model.
    pub fn is_native(self) -> bool {
        self.row.driver.is_native_on(self.model.vendor_id())
    }

    /// Where its cooperative-matrix shapes come from, if they are known.
    pub fn matrix_shape_source(self) -> Option<&'static str> {
        self.row.shapes(&self.row.facts()).map(|list| list.source)
    }

    /// All its facts. This allocates nothing.
    pub fn device(self) -> Device {
        let has_several_chips = amd::are_several_chips(self.model.ids());
        Device { has_several_chips, ..self.row.device(self.model.name()) }
    }
}

/// Gives a type the traits that follow from what identifies it.
macro_rules! identified_by {
    ($type:ident, $identity:expr) => {
        impl PartialEq for $type {
            fn eq(&self, other: &Self) -> bool {
                $identity(*self) == $identity(*other)
            }
        }

        impl Eq for $type {}

        impl Hash for $type {
            fn hash<H: Hasher>(&self, state: &mut H) {
                $identity(*self).hash(state);
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($type)).field(&$identity(*self)).finish()
            }
        }
    };
}

identified_by!(Model, Model::name);
identified_by!(Report, |report: Report| (report.model.name(), report.id()));

/// The devices of the model at this position.
pub(crate) fn devices_of(position: usize) -> Vec<Device> {
    Model(&MODELS[position]).reports().map(Report::device).collect()
}

/// What holds on every GPU of a vendor, under every native driver.
pub(crate) fn fallback(vendor: u32) -> Option<Device> {
    let rows = REPORTS.iter().filter(|row| row.vendor_and_device().0 == vendor);
    let facts = rows.filter(|row| row.driver.is_native_on(vendor)).map(ReportRow::facts);
    let facts = facts.reduce(|shared, facts| shared.shared_with(&facts))?;
    let device = Device::new(format!("any {} device", vendor_name(vendor)), facts);
    Some(Device { vendor_id: Some(vendor), origin: Origin::Fallback, ..device })
}

fn vendor_name(vendor: u32) -> &'static str {
    match vendor {
        AMD => "AMD",
        APPLE => "Apple",
        ARM => "Arm",
        BROADCOM => "Broadcom",
        IMAGINATION => "Imagination",
        INTEL => "Intel",
        NVIDIA => "NVIDIA",
        QUALCOMM => "Qualcomm",
        SAMSUNG => "Samsung",
        0x1414 => "Microsoft",
        0x19e5 => "Huawei",
        0x1ae0 => "Google",
        0x1ed5 => "Moore Threads",
        0x1_0002 => "VeriSilicon",
        0x1_0005 => "Mesa",
        _ => "other",
    }
}
