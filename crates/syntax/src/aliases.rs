//! What the `#name` and `!name` of a file stand for.

use std::collections::BTreeMap;
use std::sync::Arc;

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
    /// By the name, with its sigil, and the offset of the text after `=`. Debug locations bring
    /// millions of aliases, for which a tree takes half the memory of a hash table.
    definitions: BTreeMap<(&'a str, usize), Value<'cx>>,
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
    /// An array that is too long to use through an alias, whose items are therefore not kept.
    LongArray,
    /// A target attribute with an error in it.
    Faulty,
    /// Anything that no target attribute can use.
    Other,
}

impl<'a, 'cx> Aliases<'a, 'cx> {
    /// Where the text that `name` stands for starts, for a use at the offset `used_at`. The name
    /// includes its `#` or `!`.
    pub fn definition(&self, name: &str, used_at: usize) -> Option<usize> {
        self.get(name, used_at).map(|(offset, _)| offset)
    }

    /// The offset and the value of the latest definition before `used_at`.
    pub(crate) fn get<'s>(
        &'s self,
        name: &'s str,
        used_at: usize,
    ) -> Option<(usize, &'s Value<'cx>)> {
        let ((_, offset), value) =
            self.definitions.range((name, 0)..(name, used_at)).next_back()?;
        Some((*offset, value))
    }

    pub(crate) fn define(&mut self, name: &'a str, offset: usize, value: Value<'cx>) {
        self.definitions.insert((name, offset), value);
    }
}
