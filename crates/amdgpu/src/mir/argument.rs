//! Where a value that the hardware or the caller provides is found.

use alloc::vec;

use super::classes::Sgpr;
use super::error::{Error, ErrorKind};
use super::field::{Field, Optional, Reader, Value, values_of};
use super::yaml::Node;

/// One entry of `argumentInfo`. `R` is the class of register that can hold it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Argument<R> {
    /// Where it is.
    pub location: Location<R>,
    /// Its bits, if it shares the location with others.
    pub mask: Option<u32>,
}

/// Where an [`Argument`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Location<R> {
    /// `reg`: in a register.
    Register(R),
    /// `offset`: so many bytes into the stack's argument area.
    Stack(u32),
}

/// The first register of the preloaded kernel arguments, which cannot be on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PreloadRegister {
    /// The register.
    pub register: Sgpr,
    /// A mask, which llc accepts here and ignores.
    pub mask: Option<u32>,
}

impl<R> Argument<R> {
    /// All of a register.
    pub const fn register(register: R) -> Self {
        Self { location: Location::Register(register), mask: None }
    }

    /// A slot at this offset of the stack's argument area.
    pub const fn stack(offset: u32) -> Self {
        Self { location: Location::Stack(offset), mask: None }
    }

    /// Only these bits of the same location.
    #[must_use]
    pub fn masked(self, mask: u32) -> Self {
        Self { mask: Some(mask), ..self }
    }
}

impl From<Sgpr> for PreloadRegister {
    fn from(register: Sgpr) -> Self {
        Self { register, mask: None }
    }
}

impl<R: Field> Optional for Argument<R> {}

impl<R: Field> Field for Argument<R> {
    fn read(node: &Node, reader: &mut Reader) -> Result<Self, Error> {
        let [register, offset, mask] = values_of(node, ["reg", "offset", "mask"])?;
        let location = match (register, offset) {
            (Some(register), None) => Location::Register(R::read(register, reader)?),
            (None, Some(offset)) => Location::Stack(u32::read(offset, reader)?),
            (Some(_), Some(offset)) => {
                let message = "an argument has `reg` or `offset`, but not both";
                return Err(offset.error(ErrorKind::InvalidValue, message));
            }
            (None, None) => {
                let message = "an argument needs `reg` or `offset`";
                return Err(node.error(ErrorKind::InvalidValue, message));
            }
        };
        Ok(Self { location, mask: mask.map_or(Ok(None), |mask| Field::read(mask, reader))? })
    }

    fn value(&self) -> Value {
        let mut entries = vec![match &self.location {
            Location::Register(register) => ("reg", register.value()),
            Location::Stack(offset) => ("offset", offset.value()),
        }];
        entries.extend(self.mask.map(|mask| ("mask", mask.value())));
        Value::Map(entries)
    }
}

impl Optional for PreloadRegister {}

impl Field for PreloadRegister {
    fn read(node: &Node, reader: &mut Reader) -> Result<Self, Error> {
        match Argument::read(node, reader)? {
            Argument { location: Location::Register(register), mask } => {
                Ok(Self { register, mask })
            }
            _ => Err(node.error(
                ErrorKind::InvalidValue,
                "`firstKernArgPreloadReg` must be a register, not a stack offset",
            )),
        }
    }

    fn value(&self) -> Value {
        Argument { location: Location::Register(self.register), mask: self.mask }.value()
    }
}
