//! What a SPIR-V module needs, and whether a target has it.

mod coverage;
mod error;
mod judge;
mod module;
mod read;
mod rules;
mod setup;
mod smallest;
mod specialization;

pub use coverage::{Coverage, Tally, coverage};
pub use error::{Error, ErrorKind};
pub use judge::{Judgement, Ruling, judge};
pub use module::{Declared, EntryPoint, Module, Stage, WorkgroupVariable};
pub use setup::Setup;
pub use smallest::{Smallest, smallest};
pub use specialization::{BadValue, Specialization};
