//! What a user tells the uniquer about a sort of value.

use std::hash::Hash;

use crate::{Arena, ForeignHandle};

/// A sort of interned value, such as "function type". Declare one with [`kind!`](crate::kind).
pub trait Kind: 'static {
    /// The stored form, which may borrow from the uniquer for `'cx`.
    ///
    /// It is `Copy` because the uniquer runs no destructors, and may be up to 64 KiB.
    type Value<'cx>: Copy + Send + Sync;

    /// Returns its argument. That compiles only if a value offers no way to store a short borrow in it.
    fn shorten<'short, 'long: 'short>(
        value: &'short Self::Value<'long>,
    ) -> &'short Self::Value<'short>;
}

/// A description of a value of kind `K` that may borrow from anywhere.
pub trait Key<K: Kind>: Hash {
    /// Whether `stored` is the value that this key describes.
    fn matches(&self, stored: &K::Value<'_>) -> bool;

    /// Builds the stored form, which this key must match. This runs only on a miss.
    ///
    /// Keep handles before copying anything: what was copied before a refusal is not taken back.
    ///
    /// It must work for any `'cx`, so whatever the result borrows came out of `arena` or lives for
    /// ever. That is why a stored value cannot dangle.
    fn store<'cx>(&self, arena: &Arena<'cx>) -> Result<K::Value<'cx>, ForeignHandle>;
}

/// Declares a marker type that is the [`Kind`] of a stored type.
///
/// ```
/// spirv_target_uniquer::kind! {
///     /// The dimensions of a tensor.
///     pub Shape<'cx> = &'cx [u64]
/// }
/// ```
#[macro_export]
macro_rules! kind {
    ($(#[$meta:meta])* $visibility:vis $name:ident<$cx:lifetime> = $value:ty) => {
        $(#[$meta])*
        $visibility enum $name {}

        impl $crate::Kind for $name {
            type Value<$cx> = $value;

            #[inline(always)]
            fn shorten<'short, 'long: 'short>(
                value: &'short Self::Value<'long>,
            ) -> &'short Self::Value<'short> {
                value
            }
        }
    };
}
