//! The tables that `spirv-target-codegen` writes.

#[rustfmt::skip]
pub(crate) mod vulkan_names;
#[rustfmt::skip]
pub(crate) mod vulkan_spirv;
#[rustfmt::skip]
pub(crate) mod vulkan_structs;
