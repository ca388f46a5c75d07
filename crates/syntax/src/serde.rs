//! Deserialising handles from their canonical text, which is how they serialise.
//!
//! A handle needs a context. [`Seed`] takes one; [`global`] uses [`Context::global`], so that
//! `Deserialize` can be derived. That context is never freed, so give input of unbounded variety a
//! seed. Both read one handle, or a collection of [`Handles`].
//!
//! ```
//! use spirv_target_attr::{Capability, TargetEnv, Vce};
//! use spirv_target_syntax as syntax;
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Kernel {
//!     #[serde(deserialize_with = "syntax::serde::global")]
//!     needs: Vce<'static>,
//!     #[serde(default, deserialize_with = "syntax::serde::global")]
//!     tuned_for: Vec<TargetEnv<'static>>,
//! }
//!
//! let json = r##"{"needs":"#spirv.vce<v1.3, [Shader], []>","tuned_for":[]}"##;
//! let kernel: Kernel = serde_json::from_str(json)?;
//! assert!(kernel.needs.allows(Capability::Shader));
//! assert_eq!(serde_json::to_string(&kernel)?, json);
//! # Ok::<(), serde_json::Error>(())
//! ```

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use serde::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, Deserializer};
use spirv_target_attr::{
    Attribute, Context, CoopMatrixPropsKhr, CoopMatrixPropsNv, EntryPointAbi, InterfaceVarAbi,
    ResourceLimits, TargetEnv, Vce,
};

use self::sealed::FromTexts;
use crate::{Error, Parser};

/// A handle or an [`Attribute`], or an `Option`, `Vec`, `BTreeMap` or `HashMap` of `Handles`.
/// It is sealed.
pub trait Handles<'cx>: FromTexts<'cx> {}

/// Deserialises a `T` into a given context.
pub struct Seed<'cx, T = Attribute<'cx>> {
    parser: Parser<'cx>,
    handles: PhantomData<fn() -> T>,
}

/// Deserialises into the global context, for `#[serde(deserialize_with)]`.
///
/// Add `#[serde(default)]` to let an `Option` or a collection be missing.
pub fn global<'de, D: Deserializer<'de>, T: Handles<'static>>(
    deserializer: D,
) -> Result<T, D::Error> {
    Seed::new(Context::global()).deserialize(deserializer)
}

impl<'cx, T> Seed<'cx, T> {
    /// A seed that interns in `cx`.
    pub fn new(cx: &'cx Context) -> Self {
        Self { parser: Parser::new(cx), handles: PhantomData }
    }
}

impl<'de, 'cx, T: Handles<'cx>> DeserializeSeed<'de> for Seed<'cx, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        T::from_texts(self.parser, T::Texts::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Seed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Seed<'_, T> {}

impl<T> fmt::Debug for Seed<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Seed").field(&self.parser).finish()
    }
}

mod sealed {
    use super::{DeserializeOwned, Error, Parser};

    pub trait FromTexts<'cx>: Sized {
        /// The same shape, with a string in the place of each handle.
        type Texts: DeserializeOwned;

        fn from_texts(parser: Parser<'cx>, texts: Self::Texts) -> Result<Self, Error>;
    }
}

impl<'cx, T: Handles<'cx>> Handles<'cx> for Option<T> {}
impl<'cx, T: Handles<'cx>> Handles<'cx> for Vec<T> {}
impl<'cx, K: DeserializeOwned + Ord, T: Handles<'cx>> Handles<'cx> for BTreeMap<K, T> {}
impl<'cx, K, T, S> Handles<'cx> for HashMap<K, T, S>
where
    K: DeserializeOwned + Eq + Hash,
    T: Handles<'cx>,
    S: BuildHasher + Default,
{
}

macro_rules! from_one_text {
    ($($handle:ident)*) => {$(
        impl<'cx> Handles<'cx> for $handle<'cx> {}

        impl<'cx> FromTexts<'cx> for $handle<'cx> {
            type Texts = String;

            fn from_texts(parser: Parser<'cx>, text: String) -> Result<Self, Error> {
                parser.parse_as(&text)
            }
        }
    )*};
}

from_one_text! {
    Attribute TargetEnv Vce ResourceLimits CoopMatrixPropsKhr CoopMatrixPropsNv EntryPointAbi
    InterfaceVarAbi
}

impl<'cx, T: Handles<'cx>> FromTexts<'cx> for Option<T> {
    type Texts = Option<T::Texts>;

    fn from_texts(parser: Parser<'cx>, texts: Self::Texts) -> Result<Self, Error> {
        texts.map(|each| T::from_texts(parser, each)).transpose()
    }
}

impl<'cx, T: Handles<'cx>> FromTexts<'cx> for Vec<T> {
    type Texts = Vec<T::Texts>;

    fn from_texts(parser: Parser<'cx>, texts: Self::Texts) -> Result<Self, Error> {
        texts.into_iter().map(|each| T::from_texts(parser, each)).collect()
    }
}

impl<'cx, K: DeserializeOwned + Ord, T: Handles<'cx>> FromTexts<'cx> for BTreeMap<K, T> {
    type Texts = BTreeMap<K, T::Texts>;

    fn from_texts(parser: Parser<'cx>, texts: Self::Texts) -> Result<Self, Error> {
        texts.into_iter().map(|(key, each)| Ok((key, T::from_texts(parser, each)?))).collect()
    }
}

impl<'cx, K, T, S> FromTexts<'cx> for HashMap<K, T, S>
where
    K: DeserializeOwned + Eq + Hash,
    T: Handles<'cx>,
    S: BuildHasher + Default,
{
    type Texts = HashMap<K, T::Texts, S>;

    fn from_texts(parser: Parser<'cx>, texts: Self::Texts) -> Result<Self, Error> {
        texts.into_iter().map(|(key, each)| Ok((key, T::from_texts(parser, each)?))).collect()
    }
}
