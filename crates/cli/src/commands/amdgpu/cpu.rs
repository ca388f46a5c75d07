//! The one reader of a CPU argument and its `--features`.

use std::cmp::Reverse;
use std::ffi::{OsStr, OsString};

use spirv_target::amdgpu::{Subtarget, TargetError};
use spirv_target::resolve::{Target, amd};
use spirv_target::{Context, Vendor};

use crate::diagnostic::Diagnostic;
use crate::input::Input;
use crate::target;

/// Flatten this into a command's arguments, ahead of its other positional ones.
#[derive(clap::Args)]
pub(super) struct Cpu {
    /// A processor (`gfx942`), a target ID (`gfx90a:xnack-`), or an AMD device (`rx7900xtx`,
    /// `mi300x`, `1002:744c`)
    #[arg(value_name = "CPU")]
    pub(super) argument: OsString,

    /// LLVM features to turn on or off, such as `+wavefrontsize64,+cumode`
    #[arg(long, value_name = "F", allow_hyphen_values = true)]
    features: Vec<String>,
}

impl Cpu {
    /// The processor with the features applied.
    pub(super) fn subtarget(&self) -> Result<Subtarget, Diagnostic> {
        self.apply_features(&self.without_features()?)
    }

    /// The processor with its default features.
    pub(super) fn without_features(&self) -> Result<Subtarget, Diagnostic> {
        let text = self.argument.to_string_lossy();
        let error = match text.parse() {
            Ok(subtarget) => return Ok(subtarget),
            Err(error) => error,
        };
        if let Some(processor) = amd::processor_of_card(&text) {
            return Ok(processor.into());
        }
        let means_processor = ["gfx", "amdgcn", "r600"].iter().any(|start| text.starts_with(start));
        match target::read(&Context::new(), &self.argument) {
            Ok(target) => {
                target.target_id().map(Subtarget::new).ok_or_else(|| no_processor(&target))
            }
            Err(_) if means_processor && !text.contains(['.', '/', '@']) => {
                Err(refused(&self.argument, &error))
            }
            Err(diagnostic) => Err(diagnostic),
        }
    }

    /// Every `--features` as one string, which is empty if there is none.
    pub(super) fn features(&self) -> String {
        self.features.join(",")
    }

    pub(super) fn apply_features(&self, subtarget: &Subtarget) -> Result<Subtarget, Diagnostic> {
        let features = self.features();
        subtarget.with_features(&features).map_err(|error| refused(features.as_ref(), &error))
    }
}

/// An error in `text`, which points at the word and suggests another.
pub(super) fn refused(text: &OsStr, error: &TargetError) -> Diagnostic {
    let (input, mut diagnostic) = (Input::argument(text), Diagnostic::error(error.to_string()));
    // The span holds only if decoding dropped no byte order mark.
    if let Some(source) = input.source().ok().filter(|source| *source.text == *text) {
        diagnostic = diagnostic.at(&source, error.span());
    }
    let word = error.word().to_ascii_lowercase();
    // Of equally near names, the one that differs last is of the same family.
    let shared = |name: &str| name.bytes().zip(word.bytes()).take_while(|(a, b)| a == b).count();
    let rank = |name| (strsim::osa_distance(&word, name), Reverse(shared(name)), name);
    match error.candidates().into_iter().map(rank).min().filter(|best| best.0 <= word.len() / 3) {
        Some((.., name)) => diagnostic.help(format!("did you mean `{name}`?")),
        None => diagnostic,
    }
}

fn no_processor(target: &Target<'_>) -> Diagnostic {
    let name = target.name();
    Diagnostic::error(match target.env().vendor() {
        Vendor::Amd => format!("`{name}` does not tell which AMD processor it is"),
        _ => format!("`{name}` is not an AMD GPU"),
    })
    .help("give a processor such as `gfx1100`, or a PCI ID such as `1002:744c`")
}
