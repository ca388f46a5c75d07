//! The owner of all attributes.

use std::fmt;

use once_cell::sync::Lazy;
use spirv_target_uniquer::{Table, Uniquer, Usage};

use crate::abi::{EntryPointAbiKind, InterfaceVarAbiKind};
use crate::limits::ResourceLimitsKind;
use crate::matrix::{CoopMatrixPropsKhrKind, CoopMatrixPropsNvKind};
use crate::target_env::TargetEnvKind;
use crate::vce::VceKind;

/// Interns attributes. Share one between threads; dropping it frees them all.
///
/// A key may hold handles from another context. What they stand for is then copied into this one,
/// so `Context::global().target_env(env.key())` makes any `env` last for ever.
pub struct Context {
    pub(crate) target_envs: Table<TargetEnvKind>,
    pub(crate) triples: Table<VceKind>,
    pub(crate) limits: Table<ResourceLimitsKind>,
    pub(crate) khr_matrices: Table<CoopMatrixPropsKhrKind>,
    pub(crate) nv_matrices: Table<CoopMatrixPropsNvKind>,
    pub(crate) entry_points: Table<EntryPointAbiKind>,
    pub(crate) interface_vars: Table<InterfaceVarAbiKind>,
    uniquer: Uniquer,
}

impl Context {
    /// An empty context.
    pub fn new() -> Self {
        let uniquer = Uniquer::new();
        Self {
            target_envs: uniquer.table(),
            triples: uniquer.table(),
            limits: uniquer.table(),
            khr_matrices: uniquer.table(),
            nv_matrices: uniquer.table(),
            entry_points: uniquer.table(),
            interface_vars: uniquer.table(),
            uniquer,
        }
    }

    /// The context of the whole process. Its handles are `'static`, and it frees nothing.
    #[inline]
    pub fn global() -> &'static Self {
        static GLOBAL: Lazy<Context> = Lazy::new(Context::new);
        &GLOBAL
    }

    /// How many distinct attributes there are, and the memory that they take.
    pub fn usage(&self) -> Usage {
        self.uniquer.usage()
    }

    /// The uniquer underneath. Your own attributes, interned in it, may hold this context's handles.
    pub fn uniquer(&self) -> &Uniquer {
        &self.uniquer
    }
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Context").field(&self.usage()).finish()
    }
}
