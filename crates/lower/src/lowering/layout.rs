//! The sizes of types, and of workgroup buffers laid side by side.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use spirv_target_amdgpu::{Architecture, ArgumentType as Layout};

use crate::{Backend, Buffer, LlvmType, Options};

impl Options {
    /// The size and alignment of a type, unless it is opaque.
    ///
    /// The back ends' data layouts differ from AMD's only in pointers and some integers.
    pub(crate) fn layout(&self, ty: &LlvmType) -> Option<Layout> {
        let all = |fields: &[LlvmType]| -> Option<Vec<Layout>> {
            fields.iter().map(|field| self.layout(field)).collect()
        };
        Some(match (ty, self.backend) {
            // Vulkan counts a Boolean as 32 bits.
            (LlvmType::Integer(1), Backend::Vulkan) => Layout::scalar(32),
            (LlvmType::Integer(bits @ 65..), Backend::Nvvm) => {
                let alignment = if *bits > 128 { 32 } else { 16 };
                Layout::scalar(bits.next_multiple_of(8 * alignment)).by_reference(alignment)?
            }
            (LlvmType::Integer(bits), _) => Layout::scalar(*bits),
            // Like a vector, and unlike an integer, a wide float is aligned to its size.
            (LlvmType::Float(float), _) => Layout::scalar(float.width()?).vector(1),
            (LlvmType::Pointer(space), Backend::Rocdl) => {
                Layout::pointer(Architecture::Amdgcn, *space)
            }
            (LlvmType::Pointer(6), Backend::Nvvm) => Layout::scalar(32),
            (LlvmType::Pointer(_), Backend::Nvvm) => Layout::scalar(64),
            (LlvmType::Pointer(_), _) => Layout::scalar(self.spirv_pointer_width()),
            (LlvmType::Vector(length, element), _) => self.layout(element)?.vector(*length),
            (LlvmType::Array(length, element), _) => self.layout(element)?.array(*length),
            (LlvmType::Struct(fields), _) => Layout::structure(all(fields)?),
            (LlvmType::PackedStruct(fields), _) => Layout::packed(all(fields)?),
            (LlvmType::NamedStruct(_, body), _) => self.layout(body)?,
            (LlvmType::Opaque(_) | LlvmType::Unconverted(_), _) => return None,
        })
    }

    /// SPIR-V's addressing model follows the index width.
    pub(crate) fn spirv_pointer_width(&self) -> u32 {
        if self.index_width > 32 { 64 } else { 32 }
    }
}

/// The bytes of buffers that lie in the order given, each at its alignment.
pub(super) fn in_order(buffers: &[Buffer]) -> Option<u64> {
    buffers.iter().try_fold(0_u64, |end, buffer| {
        end.checked_next_multiple_of(buffer.alignment)?.checked_add(buffer.bytes)
    })
}

/// The bytes of buffers as llc 22 packs them into LDS.
///
/// It aligns each to its size, up to 16 bytes. It then places next whichever needs the least
/// padding, preferring the more aligned and then the larger, and pads the end like a struct.
pub(super) fn packed_as_lds(buffers: &[Buffer], options: &Options) -> Option<u64> {
    let (mut waiting, mut struct_alignment) = (BTreeMap::<u64, Vec<u64>>::new(), 1);
    for buffer in buffers.iter().filter(|buffer| buffer.bytes > 0) {
        let alignment = buffer.alignment.max(buffer.bytes.min(16).next_power_of_two());
        waiting.entry(alignment).or_default().push(buffer.bytes);
        struct_alignment = options.layout(&buffer.element)?.align().max(struct_alignment);
    }
    waiting.values_mut().for_each(|sizes| sizes.sort_unstable());

    let mut end = 0_u64;
    while let Some((&alignment, sizes)) = waiting
        .iter_mut()
        .filter(|(_, sizes)| !sizes.is_empty())
        .min_by_key(|&(&alignment, _)| (end.wrapping_neg() % alignment, Reverse(alignment)))
    {
        end = end.checked_next_multiple_of(alignment)?.checked_add(sizes.pop()?)?;
    }
    end.checked_next_multiple_of(struct_alignment)
}
