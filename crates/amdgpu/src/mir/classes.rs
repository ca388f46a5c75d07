//! Registers of one class each, so that a field cannot hold one that llc would refuse.

use alloc::format;
use core::fmt;
use core::str::FromStr;

use super::error::{Error, ErrorKind};
use super::field::{Field, Reader, Value};
use super::register::{Bank, Register, parse_alone};
use super::yaml::Node;

macro_rules! register_class {
    ($(#[$doc:meta])* $name:ident, $bank:ident * $count:literal, $what:literal, $extra:expr) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(Register);

        impl $name {
            /// The one that starts at this index, if there is one.
            pub fn new(first: u16) -> Option<Self> {
                Register::run(Bank::$bank, first, $count).map(Self)
            }

            /// The index that it starts at. A special register has none.
            pub fn index(self) -> Option<u16> {
                self.0.start_of_run(Bank::$bank, $count)
            }

            /// The register, if it is of this class.
            pub fn from_register(register: Register) -> Option<Self> {
                let is_extra: fn(Register) -> bool = $extra;
                Some(Self(register)).filter(|this| this.index().is_some() || is_extra(register))
            }
        }

        impl From<$name> for Register {
            fn from(register: $name) -> Self {
                register.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self, Error> {
                parse_alone(text)
            }
        }

        impl Class for $name {
            fn admit(register: Register, node: &Node) -> Result<Self, Error> {
                Self::from_register(register).ok_or_else(|| {
                    let message = format!("wrong register class: `{register}` is not {}", $what);
                    node.error(ErrorKind::RegisterClass, message)
                })
            }
        }

        impl Field for $name {
            fn read(node: &Node, reader: &mut Reader) -> Result<Self, Error> {
                Self::admit(Register::read(node, reader)?, node)
            }

            fn value(&self) -> Value {
                self.0.value()
            }
        }
    };
}

register_class! {
    /// One SGPR: LLVM's class `SGPR_32`.
    Sgpr, Scalar * 1, "one SGPR", |_| false
}

register_class! {
    /// Two SGPRs from an even index, or a special register of that width such as `$vcc`: LLVM's
    /// class `SReg_64`.
    SgprPair, Scalar * 2, "a pair of SGPRs",
    |other| other.is_special_pair() || other.start_of_run(Bank::TrapTemporary, 2).is_some()
}

register_class! {
    /// Four SGPRs from a multiple of four: LLVM's class `SGPR_128`.
    SgprQuad, Scalar * 4, "four SGPRs", |_| false
}

register_class! {
    /// One VGPR: LLVM's class `VGPR_32`.
    Vgpr, Vector * 1, "one VGPR", |_| false
}

pub(super) trait Class: Sized {
    /// The register that `node` spells as one of this class.
    fn admit(register: Register, node: &Node) -> Result<Self, Error>;
}

/// Reads a register for which LLVM has a placeholder until it assigns one. That is `None`.
pub(super) fn read_assigned<C: Class>(
    placeholder: &'static str,
    node: &Node,
    reader: &mut Reader,
) -> Result<Option<C>, Error> {
    let register = Register::read(node, reader)?;
    (register != Register::special(placeholder)).then(|| C::admit(register, node)).transpose()
}

pub(super) fn show_assigned<C: Field>(placeholder: &'static str, register: &Option<C>) -> Value {
    register.as_ref().map_or_else(|| Register::special(placeholder).value(), C::value)
}
