//! The parts of a function, as errors, warnings and parameters name them.

use spirv_target_attr::internal::Quoted;

use crate::Function;

/// The part of a [`Function`] that an error, a warning or a parameter belongs to. Positions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Part {
    /// The function as a whole.
    Function,
    /// An argument.
    Argument(usize),
    /// A result.
    Result(usize),
    /// A workgroup attribution.
    Workgroup(usize),
    /// The workgroup attributions together.
    WorkgroupMemory,
    /// A private attribution.
    Private(usize),
    /// The known block size.
    BlockSize,
    /// The known grid size.
    GridSize,
    /// The known cluster size.
    ClusterSize,
    /// `spirv.entry_point_abi`
    EntryPointAbi,
    /// One of [`Function::attributes`].
    Attribute(usize),
}

impl Function {
    pub(crate) fn name_of(&self, part: Part) -> Option<&str> {
        Some(match part {
            Part::Function => &self.name,
            Part::Argument(index) => &self.arguments.get(index)?.name,
            Part::Workgroup(index) => &self.workgroup.get(index)?.name,
            Part::Private(index) => &self.private.get(index)?.name,
            Part::Attribute(index) => &self.attributes.get(index)?.name,
            _ => return None,
        })
    }

    /// A part as the subject of a sentence.
    pub(crate) fn describe(&self, part: Part) -> String {
        let (noun, index) = match part {
            Part::Function => ("function", None),
            Part::Argument(index) => ("argument", Some(index)),
            Part::Result(index) => ("result", Some(index)),
            Part::Workgroup(index) => ("workgroup buffer", Some(index)),
            Part::WorkgroupMemory => ("workgroup memory", None),
            Part::Private(index) => ("private buffer", Some(index)),
            Part::BlockSize => ("block size", None),
            Part::GridSize => ("grid size", None),
            Part::ClusterSize => ("cluster size", None),
            Part::EntryPointAbi => ("entry point ABI", None),
            Part::Attribute(index) => ("attribute", Some(index)),
        };
        match (self.name_of(part).filter(|name| !name.is_empty()), index) {
            (Some(name), _) => format!("the {noun} {}", Quoted(name)),
            (None, Some(index)) => format!("{noun} {index}"),
            (None, None) => format!("the {noun}"),
        }
    }
}
