//! Yes, no, or the data does not say.

use std::fmt;
use std::ops::{BitAnd, BitOr};

/// Whether a target has something. `&` and `|` follow three-valued logic.
///
/// `Display` gives `yes`, `no` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Support {
    /// It does not.
    No,
    /// The data does not say.
    Unknown,
    /// It does.
    Yes,
}

impl Support {
    /// The best of the alternatives; `No` if there are none.
    pub fn any(alternatives: impl IntoIterator<Item = Self>) -> Self {
        alternatives.into_iter().max().unwrap_or(Self::No)
    }

    /// The worst of the parts; `Yes` if there are none.
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().min().unwrap_or(Self::Yes)
    }

    /// Whether this is a definite yes.
    pub fn is_yes(self) -> bool {
        self == Self::Yes
    }
}

impl fmt::Display for Support {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::No => "no",
            Self::Unknown => "unknown",
            Self::Yes => "yes",
        })
    }
}

impl From<bool> for Support {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

impl From<Option<bool>> for Support {
    fn from(stated: Option<bool>) -> Self {
        stated.map_or(Self::Unknown, Self::from)
    }
}

impl BitAnd for Support {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        self.min(other)
    }
}

impl BitOr for Support {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.max(other)
    }
}
