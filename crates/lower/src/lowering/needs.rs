//! What a function needs of its target.

use std::fmt::Write as _;

use spirv_target_attr::internal::Quoted;
use spirv_target_attr::verdict::{Limit, Need, Requirement};
use spirv_target_attr::{Capability, ScalarType, Signedness, StorageClass};

use super::Lowering;
use crate::{Argument, Backend, LlvmType, MAX_DEPTH, MemorySpace, Part, Type};

/// Where a scalar is found, which decides the capability for the 8- and 16-bit ones.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// In a value, or in workgroup or private memory.
    Value,
    /// Behind a plain pointer to global memory.
    Pointer,
    /// In one of Vulkan's buffers or push constants.
    Interface(StorageClass),
}

impl Lowering<'_, '_> {
    pub(super) fn needs_of_any_target(&self) -> Vec<(Part, Need)> {
        self.needs(!matches!(self.options.backend, Backend::OpenCl | Backend::LlvmSpv))
    }

    /// Each need, with the part that has it.
    pub(super) fn needs(&self, is_shader: bool) -> Vec<(Part, Need)> {
        let mut needs = Vec::new();
        if let Some(block) = self.block {
            // An invalid total has been refused already, but each axis is still worth a word.
            let count = if block.total().is_some() { 4 } else { 3 };
            let of_block = Need::workgroup_size(block.size).into_iter().take(count);
            needs.extend(of_block.map(|need| (block.part, need)));
        }
        if let Some(size) = self.boundary.subgroup_size {
            let because = format!("subgroups of {size} invocations");
            let need = Need::any_of([Requirement::SubgroupSize(size)], because);
            needs.push((Part::EntryPointAbi, need));
        }
        if self.boundary.workgroup_bytes > 0 {
            needs.push((Part::WorkgroupMemory, self.workgroup_memory()));
        }

        let function = self.function;
        for (index, argument) in function.arguments.iter().enumerate() {
            let place = self.place(argument, is_shader);
            self.add_type(&mut needs, Part::Argument(index), &argument.ty, place);
        }
        for (index, result) in function.results.iter().enumerate() {
            let place = space_of(&result.ty).map_or(Place::Value, |it| self.behind(it, is_shader));
            self.add_type(&mut needs, Part::Result(index), &result.ty, place);
        }
        for (index, attribution) in function.workgroup.iter().enumerate() {
            self.add_type(&mut needs, Part::Workgroup(index), &attribution.ty, Place::Value);
        }
        for (index, attribution) in function.private.iter().enumerate() {
            self.add_type(&mut needs, Part::Private(index), &attribution.ty, Place::Value);
        }
        needs
    }

    fn workgroup_memory(&self) -> Need {
        let total = self.boundary.workgroup_bytes;
        let (mut because, mut padding) = (format!("{total} bytes of workgroup memory"), total);
        let mut separator = " (";
        for (&index, buffer) in self.workgroup_sources.iter().zip(&self.boundary.workgroup) {
            let name = Quoted(&self.function.workgroup[index].name);
            let _ = write!(because, "{separator}{} for {name}", buffer.bytes);
            (separator, padding) = (", ", padding - buffer.bytes);
        }
        if padding > 0 {
            let _ = write!(because, ", {padding} of padding");
        }
        Need::limit(Limit::WorkgroupMemory, total.into(), because + ")")
    }

    fn place(&self, argument: &Argument, is_shader: bool) -> Place {
        let is_bound = self.options.backend == Backend::Vulkan && self.function.is_kernel;
        let class = argument.interface_var_abi.and_then(|abi| abi.storage_class);
        match space_of(&argument.ty) {
            Some(space) => self.behind(space, is_shader),
            None if is_bound => Place::Interface(class.unwrap_or(StorageClass::StorageBuffer)),
            None => Place::Value,
        }
    }

    fn behind(&self, space: MemorySpace, is_shader: bool) -> Place {
        let on_chip = [self.options.workgroup_address_space, self.options.alloca_address_space];
        match space {
            MemorySpace::Workgroup
            | MemorySpace::Private
            | MemorySpace::StorageClass(
                StorageClass::Workgroup | StorageClass::Private | StorageClass::Function,
            ) => Place::Value,
            MemorySpace::Number(number @ 1..) if on_chip.contains(&number) => Place::Value,
            _ if !is_shader => Place::Pointer,
            MemorySpace::StorageClass(class) => Place::Interface(class),
            _ => Place::Interface(StorageClass::StorageBuffer),
        }
    }

    fn add_type(&self, needs: &mut Vec<(Part, Need)>, part: Part, ty: &Type, place: Place) {
        let first = needs.len();
        for_each_scalar(ty, 0, &mut |scalar| {
            // LLVM's own targets have integers of any width, whatever a driver exposes.
            let is_spirv = !matches!(self.options.backend, Backend::Rocdl | Backend::Nvvm);
            let Some(bits) = scalar.width().or(is_spirv.then_some(self.options.index_width)) else {
                return;
            };
            for &capabilities in self.capabilities(scalar, bits, place).iter().flatten() {
                let any_of =
                    Vec::from_iter(capabilities.iter().copied().map(Requirement::Capability));
                if needs[first..].iter().all(|(_, need)| need.any_of != any_of) {
                    let because = format!("{scalar} in {}", self.function.describe(part));
                    needs.push((part, Need::any_of(any_of, because)));
                }
            }
        });
    }

    /// The alternatives that allow a float's format, then those that allow its width in its place.
    fn capabilities(
        &self,
        scalar: ScalarType,
        bits: u32,
        place: Place,
    ) -> [Option<&'static [Capability]>; 2] {
        use {Capability as C, StorageClass as Class};
        let format: Option<&[Capability]> = match scalar {
            ScalarType::BF16 => Some(&[C::BFloat16TypeKHR]),
            ScalarType::F8E4M3FN | ScalarType::F8E5M2 if !self.options.backend.is_llvm() => {
                Some(&[C::Float8EXT])
            }
            _ => None,
        };
        let width: Option<&[Capability]> = match (bits, place) {
            (8, Place::Interface(Class::Uniform)) => Some(&[C::UniformAndStorageBuffer8BitAccess]),
            (8, Place::Interface(Class::PushConstant)) => Some(&[C::StoragePushConstant8]),
            (8, Place::Interface(_)) => Some(&[C::StorageBuffer8BitAccess]),
            (16, Place::Interface(Class::Uniform)) => Some(&[C::StorageUniform16]),
            (16, Place::Interface(Class::PushConstant)) => Some(&[C::StoragePushConstant16]),
            (16, Place::Interface(_)) => Some(&[C::StorageBuffer16BitAccess]),
            _ if format.is_some() => None,
            (8, _) => Some(&[C::Int8]),
            (16, Place::Pointer) if scalar.is_float() => Some(&[C::Float16Buffer, C::Float16]),
            (16, _) if scalar.is_float() => Some(&[C::Float16]),
            (16, _) => Some(&[C::Int16]),
            (64, _) if scalar.is_float() => Some(&[C::Float64]),
            (64, _) => Some(&[C::Int64]),
            _ => None,
        };
        [format, width]
    }
}

fn space_of(ty: &Type) -> Option<MemorySpace> {
    match ty {
        Type::MemRef(memref) => Some(memref.space),
        Type::UnrankedMemRef(_, space) => Some(*space),
        _ => None,
    }
}

fn for_each_scalar(ty: &Type, depth: usize, visit: &mut dyn FnMut(ScalarType)) {
    match ty {
        _ if depth > MAX_DEPTH => {}
        Type::Scalar(scalar) | Type::Vector(_, scalar) | Type::Complex(scalar) => visit(*scalar),
        Type::MemRef(memref) => for_each_scalar(&memref.element, depth + 1, visit),
        Type::UnrankedMemRef(element, _) => for_each_scalar(element, depth + 1, visit),
        Type::MmaMatrix(matrix) => visit(matrix.element),
        Type::Llvm(ty) => for_each_llvm_scalar(ty, depth, visit),
    }
}

fn for_each_llvm_scalar(ty: &LlvmType, depth: usize, visit: &mut dyn FnMut(ScalarType)) {
    match ty {
        _ if depth > MAX_DEPTH => {}
        LlvmType::Integer(bits) => {
            ScalarType::integer(*bits, Signedness::Signless).into_iter().for_each(visit);
        }
        LlvmType::Float(float) => visit(*float),
        LlvmType::Vector(_, inner)
        | LlvmType::Array(_, inner)
        | LlvmType::NamedStruct(_, inner) => {
            for_each_llvm_scalar(inner, depth + 1, visit);
        }
        LlvmType::Struct(fields) | LlvmType::PackedStruct(fields) => {
            fields.iter().for_each(|field| for_each_llvm_scalar(field, depth + 1, visit));
        }
        LlvmType::Unconverted(ty) => for_each_scalar(ty, depth + 1, visit),
        LlvmType::Pointer(_) | LlvmType::Opaque(_) => {}
    }
}
