//! What the `#name` and `!name` of a file stand for.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;
use spirv_target_attr::{Attribute, ScalarType, Scope, TypedInt};

/// The attribute and type aliases of one file.
///
/// A file that is split by `// -----` may define a name once in each part, so every question gives
/// the offset of the use, and is answered by the latest definition before it.
///
/// ```
/// # use spirv_target_attr::Context;
/// # let cx = Context::new();
/// let text = "#abi = #spirv.entry_point_abi<subgroup_size = 32>
///             !buffer = memref<?xf32>
///             func.func private @f(!buffer) attributes {spirv.entry_point_abi = #abi}";
/// let parser = spirv_target_syntax::Parser::new(&cx);
/// let aliases = parser.aliases(text)?;
///
/// let (abi, _) = parser.parse_at_with(text, text.rfind("#abi").unwrap(), &aliases)?;
/// assert_eq!(abi.to_string(), "#spirv.entry_point_abi<subgroup_size = 32>");
/// assert_eq!(aliases.definition("!buffer", text.len()), text.find("memref"));
/// # Ok::<(), spirv_target_syntax::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Aliases<'a, 'cx> {
    /// The definitions of each name, with its sigil, in the order of the file.
    by_name: HashMap<&'a str, SmallVec<[Definition<'cx>; 1]>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Definition<'cx> {
    /// Where the text after `=` starts.
    pub(crate) offset: usize,
    pub(crate) value: Value<'cx>,
}

/// What an alias stands for. It is worked out where the alias is defined, so that neither a chain
/// of aliases nor many uses of one costs more than reading the file.
#[derive(Clone, Debug)]
pub(crate) enum Value<'cx> {
    Attribute(Attribute<'cx>),
    Integer(TypedInt),
    Scope(Scope),
    Type(ScalarType),
    /// `[...]`, of integers and attributes.
    Array(Arc<[Value<'cx>]>),
    /// `array<i32: ...>`
    DenseArray(Arc<[i32]>),
    /// A target attribute with an error in it.
    Faulty,
    /// Anything that no target attribute can use.
    Other,
}

impl<'a, 'cx> Aliases<'a, 'cx> {
    /// Where the text that `name` stands for starts, for a use at the offset `used_at`. The name
    /// includes its `#` or `!`.
    pub fn definition(&self, name: &str, used_at: usize) -> Option<usize> {
        self.get(name, used_at).map(|definition| definition.offset)
    }

    pub(crate) fn get(&self, name: &str, used_at: usize) -> Option<&Definition<'cx>> {
        let definitions = self.by_name.get(name)?;
        definitions[..definitions.partition_point(|definition| definition.offset < used_at)].last()
    }

    pub(crate) fn define(&mut self, name: &'a str, definition: Definition<'cx>) {
        self.by_name.entry(name).or_default().push(definition);
    }
}
