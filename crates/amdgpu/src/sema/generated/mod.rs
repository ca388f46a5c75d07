//! Tables written by `spirv-target-codegen builtins`.

#[rustfmt::skip]
pub(super) mod builtins;
#[rustfmt::skip]
pub(super) mod features;
