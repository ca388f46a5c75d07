//! Types to LLVM types, as MLIR's type converter has them.

use spirv_target_attr::{ScalarType, StorageClass};

use crate::fault::Fault;
use crate::types::float_name;
use crate::{Backend, LlvmType, MAX_DEPTH, MemRef, MemorySpace, Options, Type};

const MAX_INTEGER_BITS: u32 = 1 << 23;
const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;

impl Options {
    /// The type of a value. A memref is its descriptor.
    pub(crate) fn convert(&self, ty: &Type) -> Result<LlvmType, Fault> {
        self.convert_nested(ty, 0)
    }

    pub(crate) fn index_type(&self) -> LlvmType {
        LlvmType::Integer(self.index_width)
    }

    pub(crate) fn address_space(&self, space: MemorySpace) -> Result<u32, Fault> {
        let (spaces, is_rocdl) = (self.address_spaces, self.backend == Backend::Rocdl);
        checked_address_space(match space {
            // MLIR makes no difference between no memory space and space 0.
            MemorySpace::Unspecified | MemorySpace::Number(0) => spaces.unspecified,
            MemorySpace::Global => spaces.global,
            MemorySpace::Workgroup => spaces.workgroup,
            MemorySpace::Private => spaces.private,
            MemorySpace::Number(number) => number,
            MemorySpace::FatRawBuffer if is_rocdl => 7,
            MemorySpace::BufferResource if is_rocdl => 8,
            MemorySpace::FatStructuredBuffer if is_rocdl => 9,
            MemorySpace::StorageClass(class) if !self.backend.is_llvm() => match class {
                StorageClass::Workgroup => spaces.workgroup,
                StorageClass::Private | StorageClass::Function => spaces.private,
                _ => spaces.global,
            },
            _ => return Err(Fault::UnsupportedSpace(space, self.backend)),
        })
    }

    fn convert_nested(&self, ty: &Type, depth: usize) -> Result<LlvmType, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        match ty {
            Type::Scalar(scalar) => self.convert_scalar(*scalar),
            Type::Vector(shape, _) if depth + shape.len() > MAX_DEPTH => Err(Fault::TooDeep),
            Type::Vector(shape, _) if shape.contains(&0) => Err(EMPTY_VECTOR),
            Type::Vector(shape, element) => {
                let (&lanes, outer) = shape.split_last().unwrap_or((&1, &[]));
                let row = LlvmType::Vector(lanes, Box::new(self.convert_scalar(*element)?));
                Ok(outer.iter().rfold(row, |ty, &size| LlvmType::Array(size.into(), Box::new(ty))))
            }
            Type::Complex(ScalarType::INDEX) => {
                Err(Fault::InvalidType("a complex number is made of integers or floats"))
            }
            Type::Complex(part) => Ok(LlvmType::Struct(vec![self.convert_scalar(*part)?; 2])),
            Type::MemRef(memref) => {
                self.convert_nested(&memref.element, depth + 1)?;
                self.descriptor(memref)
            }
            Type::UnrankedMemRef(element, space) => {
                self.convert_nested(element, depth + 1)?;
                self.address_space(*space)?;
                Ok(LlvmType::Struct(vec![self.index_type(), LlvmType::Pointer(0)]))
            }
            Type::Llvm(ty) => validate(ty, depth).map(|()| ty.clone()),
        }
    }

    fn convert_scalar(&self, scalar: ScalarType) -> Result<LlvmType, Fault> {
        match scalar.width() {
            None => Ok(self.index_type()),
            Some(_) if float_name(scalar).is_some() => Ok(LlvmType::Float(scalar)),
            // Floats that LLVM lacks travel as their bits.
            Some(bits @ 1..=MAX_INTEGER_BITS) if scalar != ScalarType::TF32 => {
                Ok(LlvmType::Integer(bits))
            }
            Some(_) => Err(Fault::UnsupportedScalar(scalar)),
        }
    }

    fn descriptor(&self, memref: &MemRef) -> Result<LlvmType, Fault> {
        let rank = memref.shape.len();
        if memref.shape.iter().flatten().any(|&size| size < 0) {
            return Err(Fault::InvalidType("a memref's sizes cannot be negative"));
        }
        if memref.layout.as_ref().is_some_and(|layout| layout.strides.len() != rank) {
            return Err(Fault::InvalidType("a memref has one stride for each dimension"));
        }
        let pointer = LlvmType::Pointer(self.address_space(memref.space)?);
        let mut fields = Vec::with_capacity(5);
        fields.extend([pointer.clone(), pointer, self.index_type()]);
        if rank > 0 {
            let extents = LlvmType::Array(rank as u64, Box::new(self.index_type()));
            fields.extend([extents.clone(), extents]);
        }
        Ok(LlvmType::Struct(fields))
    }
}

pub(super) fn checked_address_space(number: u32) -> Result<u32, Fault> {
    if number > MAX_ADDRESS_SPACE { Err(Fault::AddressSpace(number)) } else { Ok(number) }
}

const EMPTY_VECTOR: Fault = Fault::InvalidType("a vector's sizes must be at least 1");

fn validate(ty: &LlvmType, depth: usize) -> Result<(), Fault> {
    use LlvmType::*;
    match ty {
        _ if depth > MAX_DEPTH => Err(Fault::TooDeep),
        Integer(1..=MAX_INTEGER_BITS) | Opaque(_) => Ok(()),
        Integer(_) => Err(Fault::InvalidType("an LLVM integer has from 1 to 2^23 bits")),
        Float(float) => float_name(*float).map(drop).ok_or(Fault::UnsupportedScalar(*float)),
        Pointer(space) => checked_address_space(*space).map(drop),
        Vector(0, _) => Err(EMPTY_VECTOR),
        Vector(_, element) if !matches!(**element, Integer(_) | Float(_) | Pointer(_)) => {
            Err(Fault::InvalidType("an LLVM vector holds integers, floats or pointers"))
        }
        Vector(_, element) | Array(_, element) => validate(element, depth + 1),
        Struct(fields) | PackedStruct(fields) => {
            fields.iter().try_for_each(|field| validate(field, depth + 1))
        }
    }
}
