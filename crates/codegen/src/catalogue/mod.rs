//! The built-in catalogue of devices.

mod credibility;
mod grouping;
mod naming;
mod pci;
mod processors;
mod reports;
mod tables;

use std::path::PathBuf;

use anyhow::Result;
use spirv_target_resolve::internal::key;

use self::pci::PciIds;
use crate::output::{self, Generated};

#[derive(clap::Args)]
pub(crate) struct Inputs {
    /// Reports from vulkan.gpuinfo.org, uncompressed and one a line, each with `reportId` and
    /// `reportsInGroup`.
    #[arg(long)]
    reports: PathBuf,
    /// The revision of kainino0x/gpuinfo-vulkan-reports-mirror that they are from.
    #[arg(long, default_value = "885f16cc")]
    revision: String,
    /// The date of the newest report.
    #[arg(long, default_value = "2025-05-12")]
    date: String,
    /// `pci.ids`, or its part for AMD, NVIDIA and Intel.
    #[arg(long)]
    pci_ids: PathBuf,
}

pub(crate) fn generate(inputs: &Inputs) -> Result<Vec<Generated>> {
    let pci = PciIds::parse(&output::read(&inputs.pci_ids)?)?;
    let text = output::read(&inputs.reports)?;
    let mut reports = reports::read(&text)?;
    for (rule, count) in credibility::filter(&mut reports, &pci) {
        eprintln!("dropped {count} for {rule}");
    }
    let ids = grouping::by_id(&reports, &pci);
    let models = grouping::by_product(&reports, &pci);
    let by_processor = Generated::new(
        "resolve/src/generated/catalogue_processors.rs",
        "catalogue",
        &format!("pci.ids {} (BSD-3-Clause),\n// {}", pci.version, processors::SOURCES),
        &processors::tables(&reports, &pci)?,
    );

    let credit = format!(
        "the reports at vulkan.gpuinfo.org up to {} (Sascha Willems and contributors, CC BY 4.0), \
         through kainino0x/gpuinfo-vulkan-reports-mirror {}, filtered and abridged",
        inputs.date, inputs.revision,
    );
    let sources = format!("{credit},\n// and pci.ids {} (BSD-3-Clause)", pci.version);
    let [reports, facts] = tables::reports_and_facts(&ids, &models, &pci, &credit)?;
    let names = tables::names(&ids, &models, &grouping::keys(&models, &pci))?;
    let file = |(name, body): (&str, String)| {
        let path = format!("resolve/src/generated/catalogue_{name}.rs");
        Generated::new(&path, "catalogue", &sources, &body)
    };
    let mut files = Vec::from([("facts", facts), ("names", names), ("reports", reports)].map(file));
    files.push(by_processor);
    Ok(files)
}
