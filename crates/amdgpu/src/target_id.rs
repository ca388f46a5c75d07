//! Target IDs.

use core::fmt;
use core::str::FromStr;

use crate::{Processor, TargetError, TargetErrorKind};

/// A processor with its `sramecc` and `xnack` settings, such as `gfx90a:xnack-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TargetId {
    pub(crate) processor: Processor,
    pub(crate) sramecc: Setting,
    pub(crate) xnack: Setting,
}

/// The state of a feature that a target ID can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    /// The processor lacks the feature.
    Unsupported,
    /// Not set: the code runs either way.
    Any,
    /// Set with `-`.
    Off,
    /// Set with `+`.
    On,
}

impl TargetId {
    /// The processor.
    pub fn processor(self) -> Processor {
        self.processor
    }

    /// Whether the code expects error-correcting SRAM.
    pub fn sramecc(self) -> Setting {
        self.sramecc
    }

    /// Whether the code expects memory accesses to be replayed after a page fault.
    pub fn xnack(self) -> Setting {
        self.xnack
    }
}

impl Setting {
    /// `unsupported`, `any`, `off` or `on`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unsupported => "unsupported",
            Self::Any => "any",
            Self::Off => "off",
            Self::On => "on",
        }
    }

    pub(crate) fn set(&mut self, on: bool) {
        if *self != Self::Unsupported {
            *self = if on { Self::On } else { Self::Off };
        }
    }
}

impl From<Processor> for TargetId {
    fn from(processor: Processor) -> Self {
        let unset = |supported| if supported { Setting::Any } else { Setting::Unsupported };
        Self {
            processor,
            sramecc: unset(processor.supports_sramecc()),
            xnack: unset(processor.supports_xnack()),
        }
    }
}

impl FromStr for TargetId {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let (name, settings) = text.split_once(':').unwrap_or((text, ""));
        let mut id = Self::from(name.parse::<Processor>()?);
        for word in settings.split_terminator(':') {
            let (name, setting) = match word.strip_suffix(['+', '-']) {
                Some(name @ "sramecc") => (name, &mut id.sramecc),
                Some(name @ "xnack") => (name, &mut id.xnack),
                _ => return Err(TargetError::new(TargetErrorKind::UnknownSetting, text, word)),
            };
            let fault = match setting {
                Setting::Any => {
                    setting.set(word.ends_with('+'));
                    continue;
                }
                Setting::Unsupported => TargetErrorKind::UnsupportedSetting,
                Setting::Off | Setting::On => TargetErrorKind::RepeatedSetting,
            };
            return Err(TargetError::new(fault, text, name).on(id.processor));
        }
        Ok(id)
    }
}

impl fmt::Display for TargetId {
    /// Writes the canonical form: the canonical name, then the settings in alphabetical order.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.processor.name())?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match setting {
                Setting::On => write!(f, ":{name}+")?,
                Setting::Off => write!(f, ":{name}-")?,
                Setting::Any | Setting::Unsupported => {}
            }
        }
        Ok(())
    }
}
