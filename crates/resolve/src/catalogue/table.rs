//! The rows of the generated tables. They hold no pointers, so the loader has nothing to relocate
//! and a process touches only the pages that it reads.

use spirv_target_attr::DeviceType;

use super::key::APPLE;
use super::shapes;
use crate::generated::catalogue_facts::{EXTENSIONS, FEATURES, PROPERTIES};
use crate::generated::catalogue_names::IDS;
use crate::generated::catalogue_reports::REPORTS;
use crate::vulkan::{ApiVersion, Facts, PackedFacts};
use crate::{Device, Driver, DriverInfo, Origin};

/// One GPU on one driver.
pub(crate) struct ReportRow {
    pub(super) report_id: u32,
    id: [u32; 2],
    pub(super) driver: Driver,
    pub(super) driver_version: Text<31>,
    pub(super) api: ApiVersion,
    device_type: DeviceType,
    /// Positions in `FEATURES` (stated true, then false), `EXTENSIONS` and `PROPERTIES`.
    facts: [u16; 4],
    architecture: Text<11>,
    pub(super) name: Text<63>,
}

/// A name for some reports.
pub(crate) struct Group {
    name: Text<63>,
    /// Their numbers, then zeros.
    reports: [u32; 8],
}

pub(crate) struct ModelRow {
    pub(super) vendor: u32,
    pub(crate) group: Group,
    pub(super) architecture: Text<11>,
    /// The range of `MODEL_IDS` that it was reported under.
    pub(super) ids: [u16; 2],
}

pub(crate) struct IdRow {
    pub(crate) id: [u32; 2],
    pub(crate) group: Group,
}

/// One way to name a model.
pub(crate) struct KeyRow {
    pub(crate) text: Text<47>,
    pub(super) rank: Rank,
    pub(super) needs_brand: bool,
    pub(crate) model: u16,
}

/// A model's whole name wins over another's short name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    Whole,
    Short,
}

/// A string of up to `N` bytes, stored in place.
pub(crate) struct Text<const N: usize> {
    length: u8,
    bytes: [u8; N],
}

#[expect(clippy::too_many_arguments, reason = "these are the table's columns")]
pub(crate) const fn report(
    report_id: u32,
    id: [u32; 2],
    name: &str,
    architecture: &str,
    device_type: DeviceType,
    (driver, driver_version): (Driver, &str),
    [major, minor, patch]: [u16; 3],
    facts: [u16; 4],
) -> ReportRow {
    ReportRow {
        report_id,
        id,
        driver,
        driver_version: Text::new(driver_version),
        api: ApiVersion::new(major as u8, minor, patch),
        device_type,
        facts,
        architecture: Text::new(architecture),
        name: Text::new(name),
    }
}

pub(crate) const fn model(
    vendor: u32,
    name: &str,
    architecture: &str,
    reports: &[u32],
    ids: [u16; 2],
) -> ModelRow {
    let group = Group::new(name, reports);
    ModelRow { vendor, group, architecture: Text::new(architecture), ids }
}

pub(crate) const fn id(id: [u32; 2], name: &str, reports: &[u32]) -> IdRow {
    IdRow { id, group: Group::new(name, reports) }
}

pub(crate) const fn key(text: &str, rank: Rank, needs_brand: bool, model: u16) -> KeyRow {
    KeyRow { text: Text::new(text), rank, needs_brand, model }
}

/// `items`, cut or filled to `N`. The generator depends on this crate, so a table must still
/// compile when a newer `vk.xml` has changed the number of facts, until it is regenerated.
pub(crate) const fn fit<T: Copy, const N: usize>(items: &[T], filler: T) -> [T; N] {
    let mut fitted = [filler; N];
    let length = if items.len() < N { items.len() } else { N };
    fitted.split_at_mut(length).0.copy_from_slice(items.split_at(length).0);
    fitted
}

/// Each slot is 0 or one more than a position in `IDS`. A quarter full, it seldom probes twice.
static ID_SLOTS: [u16; (IDS.len() * 4).next_power_of_two()] = {
    let mut slots = [0; (IDS.len() * 4).next_power_of_two()];
    let mut position = 0;
    while position < IDS.len() {
        let mut slot = hash(IDS[position].id);
        while slots[slot % slots.len()] != 0 {
            slot += 1;
        }
        position += 1;
        slots[slot % slots.len()] = position as u16;
    }
    slots
};

const fn hash([vendor, device]: [u32; 2]) -> usize {
    (((vendor as u64) << 32 | device as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize
}

/// The position of an ID in `IDS`.
#[inline]
pub(crate) fn position_of_id(id: [u32; 2]) -> Option<usize> {
    let mut slot = hash(id);
    loop {
        let position = usize::from(ID_SLOTS[slot % ID_SLOTS.len()]).checked_sub(1)?;
        if IDS[position].id == id {
            return Some(position);
        }
        slot += 1;
    }
}

impl ReportRow {
    /// Honeykrisp reports Mesa's vendor ID and no device ID, but drives only Apple's GPUs.
    pub(super) fn vendor_and_device(&self) -> (u32, Option<u32>) {
        match self.driver {
            Driver::HONEYKRISP => (APPLE, None),
            _ => (self.id[0], Some(self.id[1])),
        }
    }

    pub(super) fn device(&'static self, name: &'static str) -> Device {
        let mut facts = self.facts();
        if let Some(list) = self.shapes(&facts) {
            facts.set_matrix_shapes(list.on(&facts));
        }
        let (vendor_id, device_id) = self.vendor_and_device();
        Device {
            vendor_id: Some(vendor_id),
            device_id,
            device_type: self.device_type,
            driver: Some(DriverInfo::new(Some(self.driver), self.driver_version.as_str())),
            origin: Origin::Catalogue { report_id: self.report_id },
            ..Device::new(name, facts)
        }
    }

    pub(super) fn shapes(&self, facts: &Facts) -> Option<shapes::List> {
        shapes::List::find(self.driver, self.architecture.as_str(), facts)
    }

    pub(super) fn facts(&self) -> Facts {
        let [features, missing_features, extensions, properties] = self.facts.map(usize::from);
        let (stated_properties, properties) = PROPERTIES[properties];
        Facts::from_packed(PackedFacts {
            api: self.api.to_packed(),
            is_guarantee: false,
            features: FEATURES[features],
            missing_features: FEATURES[missing_features],
            extensions: Some(EXTENSIONS[extensions]),
            stated_properties,
            properties,
        })
    }
}

impl Group {
    const fn new(name: &str, reports: &[u32]) -> Self {
        assert!(reports.len() <= 8);
        Self { name: Text::new(name), reports: fit(reports, 0) }
    }

    pub(crate) fn name(&self) -> &str {
        self.name.as_str()
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &'static ReportRow> + Clone + use<> {
        self.reports.into_iter().take_while(|&number| number != 0).map(|number| {
            let position = REPORTS.binary_search_by_key(&number, |row| row.report_id);
            &REPORTS[position.expect("the generator writes every report that a group names")]
        })
    }

    /// Its reports, under its own name unless some need theirs to be told apart.
    pub(crate) fn devices(&'static self) -> Vec<Device> {
        let rows = self.rows();
        let is_shared = |driver| rows.clone().filter(|row| row.driver == driver).count() > 1;
        let is_mixed = rows.clone().any(|row| is_shared(row.driver));
        rows.clone()
            .map(|row| row.device(if is_mixed { row.name.as_str() } else { self.name() }))
            .collect()
    }
}

impl<const N: usize> Text<N> {
    const fn new(text: &str) -> Self {
        assert!(text.len() <= N);
        Self { length: text.len() as u8, bytes: fit(text.as_bytes(), 0) }
    }

    pub(super) fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    pub(crate) fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("it was made from a string")
    }
}
