//! Conversions to and from the types of the `spirv` crate, by number.

use crate::{
    AddressingModel, Capability, ExecutionModel, MemoryModel, Scope, StorageClass, UnknownName,
};

macro_rules! both_ways {
    ($($type:ident),*) => {$(
        impl From<spirv::$type> for $type {
            fn from(theirs: spirv::$type) -> Self {
                Self::from_number(theirs as u32).expect("our grammar is the newer, as a test checks")
            }
        }

        /// Fails for names newer than the `spirv` crate.
        impl TryFrom<$type> for spirv::$type {
            type Error = UnknownName;

            fn try_from(ours: $type) -> Result<Self, UnknownName> {
                let what = <$type as crate::Named>::WHAT;
                Self::from_u32(ours.number()).ok_or_else(|| UnknownName { what, name: ours.to_string() })
            }
        }
    )*};
}

macro_rules! to_theirs {
    ($($type:ident),*) => {$(
        impl From<$type> for spirv::$type {
            fn from(ours: $type) -> Self {
                Self::from_u32(ours.number()).expect("the crate has every model that MLIR picks")
            }
        }
    )*};
}

both_ways!(Capability, Scope, StorageClass);
to_theirs!(AddressingModel, ExecutionModel, MemoryModel);
