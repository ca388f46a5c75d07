//! Deserialising handles from their canonical text, which is how they serialise.
//!
//! A handle needs a context. [`Seed`] takes one; [`global`] and [`global_option`] use
//! [`Context::global`], so that `Deserialize` can be derived. That context is never freed, so give
//! input of unbounded variety a seed.
//!
//! ```
//! use spirv_target_attr::{Capability, Vce};
//! use spirv_target_syntax as syntax;
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Kernel {
//!     #[serde(deserialize_with = "syntax::serde::global")]
//!     needs: Vce<'static>,
//! }
//!
//! let json = r##"{"needs":"#spirv.vce<v1.3, [Shader], []>"}"##;
//! let kernel: Kernel = serde_json::from_str(json)?;
//! assert!(kernel.needs.allows(Capability::Shader));
//! assert_eq!(serde_json::to_string(&kernel)?, json);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer};
use spirv_target_attr::{Attribute, Context};

use crate::Parser;

/// Deserialises a `T`, which is a handle type or [`Attribute`], into a given context.
#[derive(Clone, Copy, Debug)]
pub struct Seed<'cx, T = Attribute<'cx>> {
    parser: Parser<'cx>,
    handle: PhantomData<fn() -> T>,
}

/// Deserialises a handle into the global context, for `#[serde(deserialize_with)]`.
pub fn global<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<Attribute<'static>, Error: ToString>,
{
    Seed::new(Context::global()).deserialize(deserializer)
}

/// As [`global`], for an optional handle. Add `#[serde(default)]` to let the field be missing.
pub fn global_option<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: TryFrom<Attribute<'static>, Error: ToString>,
{
    let text = Option::<String>::deserialize(deserializer)?;
    text.map(|text| Parser::new(Context::global()).parse_as(&text).map_err(de::Error::custom))
        .transpose()
}

impl<'cx, T> Seed<'cx, T> {
    /// A seed that interns in `cx`.
    pub fn new(cx: &'cx Context) -> Self {
        Self { parser: Parser::new(cx), handle: PhantomData }
    }
}

impl<'de, 'cx, T: TryFrom<Attribute<'cx>, Error: ToString>> DeserializeSeed<'de> for Seed<'cx, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        self.parser.parse_as(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
