//! One pass over a module's words, which keeps what the rules ask about.
//!
//! SPIR-V puts decorations before types and constants, those before their uses, and functions last.
//! So constants are folded and types are laid out as they come, and only calls wait for the end.

mod binary;
mod body;
mod constants;
mod debug;
mod decorations;
mod fold;
mod graph;
mod ids;
mod layout;
mod types;

use hashbrown::{HashMap, HashSet};
use spirv::{AddressingModel, Op};
use spirv_target_attr::internal::Quoted;
use spirv_target_attr::{Capability, CapabilitySet, Extension, Named, StorageClass, Version};

pub(crate) use self::binary::Instruction;
pub(crate) use self::body::{Atomic, Use, Witness};
pub(crate) use self::constants::Unfolded;
use self::constants::Value;
pub(crate) use self::debug::Site;
use self::debug::{DebugInfo, Line};
use self::decorations::{Decorated, Decorations};
use self::graph::Graph;
use self::ids::{ById, Definition, InstructionSet};
pub(crate) use self::layout::align;
use self::types::Type;
pub(crate) use self::types::{Kind, TypeIndex, Widths};
use crate::{Declared, Error, ErrorKind, Module, Specialization, Stage, rules};

/// The most entry points, capabilities or extensions. Each takes many times its words' memory.
const MAX_DECLARATIONS: usize = 1 << 16;

/// What has been kept of a module.
pub(crate) struct Contents<'a> {
    pub(crate) words: &'a [u32],
    pub(crate) version: Declared<Version, (u8, u8)>,
    pub(crate) capabilities: Vec<Declared<Capability, u32>>,
    pub(crate) extensions: Vec<Declared<Extension, String>>,
    pub(crate) entries: Vec<Entry>,
    /// The execution modes of each function.
    pub(crate) modes: HashMap<u32, Vec<Instruction<'a>>>,
    /// The constant that is decorated as the `WorkgroupSize` builtin.
    pub(crate) workgroup_size: Option<u32>,
    pub(crate) variables: Vec<Variable>,
    pub(crate) spec_ids: Vec<u32>,
    pub(crate) graph: Graph,
    /// The scalar types that the module declares.
    pub(crate) widths: Widths,
    pub(crate) witnesses: Vec<Witness>,
    /// The scalars that have an instruction for a witness, and those that have a variable.
    witnessed: [Widths; 2],
    /// The capabilities that are declared, in so many words or by implication.
    declared: CapabilitySet,
    specialization: &'a Specialization,
    pointer_bits: u32,
    ids: ById<Definition>,
    types: Vec<Type>,
    values: Vec<Value>,
    foldable_elements: u64,
    decorations: Decorations,
    debug: DebugInfo,
}

/// An `OpEntryPoint`.
pub(crate) struct Entry {
    pub(crate) at: u32,
    pub(crate) stage: Stage,
    pub(crate) function: u32,
    pub(crate) name: String,
}

/// A global variable.
pub(crate) struct Variable {
    pub(crate) id: u32,
    pub(crate) at: u32,
    /// A `BufferBlock` counts as `StorageBuffer`, which took its place.
    pub(crate) class: Option<StorageClass>,
    /// The type of its contents, which an untyped variable need not have.
    pub(crate) ty: Option<TypeIndex>,
    pub(crate) decorated: Decorated,
    pub(crate) is_block: bool,
    pub(crate) has_initializer: bool,
    line: Option<Line>,
}

pub(crate) fn module(bytes: &[u8], specialization: &Specialization) -> Result<Module, Error> {
    let words = binary::words(bytes)?;
    let mut contents = Contents::new(&words, specialization)?;
    contents.read()?;
    rules::apply(contents)
}

impl<'a> Contents<'a> {
    /// Whether the module declares a capability, in so many words or by implication.
    pub(crate) fn declares(&self, capability: Capability) -> bool {
        self.declared.contains(capability)
    }

    /// The type with this ID, if it is one.
    pub(crate) fn type_named(&self, id: u32) -> Option<TypeIndex> {
        match self.ids.get(id) {
            Definition::Type(index) => Some(index),
            _ => None,
        }
    }

    fn new(words: &'a [u32], specialization: &'a Specialization) -> Result<Self, Error> {
        let [0, major @ 1..=u8::MAX, minor, 0] = words[1].to_be_bytes() else {
            let cause = format!("{:#010x} in the header is not a SPIR-V version", words[1]);
            return Err(Error::at_word(1, ErrorKind::Malformed, cause));
        };
        Ok(Self {
            words,
            version: declared(Version::from_numbers(major, minor), (major, minor)),
            capabilities: Vec::new(),
            extensions: Vec::new(),
            entries: Vec::new(),
            modes: HashMap::new(),
            workgroup_size: None,
            variables: Vec::new(),
            spec_ids: Vec::new(),
            graph: Graph::default(),
            widths: Widths::default(),
            witnesses: Vec::new(),
            witnessed: Default::default(),
            declared: CapabilitySet::new(),
            specialization,
            pointer_bits: 64,
            ids: ById::new(words.len()),
            types: Vec::new(),
            values: vec![Value::Scalar(0)],
            foldable_elements: (1 << 16) + 2 * words.len() as u64,
            decorations: Decorations::default(),
            debug: DebugInfo::new(words.len()),
        })
    }

    fn read(&mut self) -> Result<(), Error> {
        let (mut open_function, mut has_memory_model) = (None, false);
        for instruction in binary::instructions(self.words) {
            let instruction = instruction?;
            match instruction.op {
                Some(Op::Line) => {
                    let [file, number] = instruction.first()?;
                    self.debug.line = Some(Line { file, number }).filter(|_| number != 0);
                }
                Some(Op::NoLine) => self.debug.line = None,
                Some(Op::Function) => {
                    let [_, id] = instruction.first()?;
                    if open_function.replace(id).is_some() {
                        return Err(instruction.malformed("is inside another function"));
                    }
                    self.graph.begin_function(id);
                }
                Some(Op::FunctionEnd) => (open_function, self.debug.line) = (None, None),
                Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => {
                    match self.ids.get(instruction.first::<3>()?[2]) {
                        Definition::Set(set) if set != InstructionSet::Semantic => {
                            self.read_debug_info(set, instruction);
                        }
                        _ if open_function.is_some() => self.read_in_function(instruction)?,
                        _ => self.read_global(instruction)?,
                    }
                }
                _ if open_function.is_some() => self.read_in_function(instruction)?,
                Some(Op::MemoryModel) => {
                    has_memory_model = true;
                    if instruction.first::<2>()?[0] == AddressingModel::Physical32 as u32 {
                        self.pointer_bits = 32;
                    }
                }
                _ => self.read_global(instruction)?,
            }
        }
        let ends = |place: String| Err(Error::cut_off(self.words.len() as u32, place));
        let is_library = self.declares(Capability::Linkage) || self.declares(Capability::GraphARM);
        if let Some(id) = open_function {
            return ends(format!("it ends inside the function %{id}"));
        } else if !has_memory_model {
            return ends("it ends without an OpMemoryModel".to_owned());
        } else if self.entries.is_empty() && !is_library {
            return ends("it ends without an OpEntryPoint, and is not a library".to_owned());
        } else if let Some(entry) = self.entries.iter().find(|e| !self.graph.defines(e.function)) {
            let name = Quoted(&entry.name);
            return ends(format!("it ends without the function of the entry point {name}"));
        }
        self.graph.finish()?;
        remove_repeats(&mut self.capabilities);
        remove_repeats(&mut self.extensions);
        self.spec_ids.sort_unstable();
        self.spec_ids.dedup();
        self.specialization.check_ids(&self.spec_ids)
    }

    fn read_global(&mut self, instruction: Instruction<'a>) -> Result<(), Error> {
        let Some(op) = instruction.op else { return self.read_unknown(instruction) };
        match op {
            Op::Capability => {
                require_room(self.capabilities.len(), "capabilities", instruction)?;
                let [number] = instruction.first()?;
                let capability = Capability::from_number(number);
                self.capabilities.push(declared(capability, number));
                let mut implied = Vec::from_iter(capability);
                while let Some(capability) = implied.pop() {
                    if self.declared.insert(capability) {
                        implied.extend(capability.khronos_implies());
                    }
                }
            }
            Op::Extension => {
                require_room(self.extensions.len(), "extensions", instruction)?;
                let name = instruction.string(0)?;
                self.extensions.push(declared(Extension::from_name(&name), name));
            }
            Op::ExtInstImport => {
                let set = InstructionSet::from_name(&instruction.string(1)?);
                self.ids.set(instruction.first::<1>()?[0], Definition::Set(set));
            }
            Op::EntryPoint => {
                require_room(self.entries.len(), "entry points", instruction)?;
                let [model, function] = instruction.first()?;
                let name = instruction.string(2)?;
                self.entries.push(Entry {
                    at: instruction.at,
                    stage: Stage(model),
                    function,
                    name,
                });
            }
            Op::ExecutionMode | Op::ExecutionModeId => {
                let [function, _] = instruction.first()?;
                if !self.modes.contains_key(&function) {
                    require_room(self.modes.len(), "entry points", instruction)?;
                }
                self.modes.entry(function).or_default().push(instruction);
            }
            Op::Name | Op::String => {
                let [id] = instruction.first()?;
                // A string may itself be named, and its text is what matters.
                if op == Op::String || self.debug.texts.get(id) == 0 {
                    self.debug.texts.set(id, instruction.at);
                }
            }
            Op::Variable | Op::UntypedVariableKHR => self.read_variable(instruction)?,
            Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL => {}
            Op::Undef => self.read_constant(instruction)?,
            _ if op.is_annotation() => self.decorations.read(instruction)?,
            _ if op.is_type() => self.read_type(instruction)?,
            _ if op.is_constant() => self.read_constant(instruction)?,
            // Only what follows the first type can be a declaration.
            _ if !self.types.is_empty() => self.read_unknown(instruction)?,
            _ => {}
        }
        Ok(())
    }

    /// A new kind of constant begins with a type, and a new kind of type with a new ID. Either can
    /// then be referred to, and has no value or size. A real definition of the ID replaces it.
    fn read_unknown(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        let definition = |position| instruction.operands.get(position).map(|&id| self.ids.get(id));
        match (definition(0), definition(1)) {
            (Some(Definition::None), _) => self.read_type(instruction),
            (Some(Definition::Type(_)), Some(Definition::None)) => self.read_constant(instruction),
            _ => Ok(()),
        }
    }

    fn read_variable(&mut self, instruction: Instruction<'_>) -> Result<(), Error> {
        let [pointer, id, class] = instruction.first()?;
        let pointer = self.type_operand(instruction, pointer)?;
        let (ty, initializer) = match (instruction.op, instruction.after(3), self.ty(pointer).kind)
        {
            (Some(Op::Variable), initializer, Kind::Pointer { pointee, .. }) => {
                (pointee, initializer)
            }
            (Some(Op::Variable), ..) => {
                return Err(instruction.malformed("has a type that is not a pointer"));
            }
            (_, [ty, initializer @ ..], _) => {
                (Some(self.type_operand(instruction, *ty)?), initializer)
            }
            (_, none, _) => (None, none),
        };
        let structure = ty.and_then(|ty| self.ty(ty).structure);
        let block = structure.map(|id| self.decorations.of(id)).unwrap_or_default();
        let class = match StorageClass::from_number(class) {
            Some(StorageClass::Uniform) if block.is_buffer_block => {
                Some(StorageClass::StorageBuffer)
            }
            class => class,
        };
        let (at, line) = (instruction.at, self.debug.line);
        let holds = ty.map(|ty| self.ty(ty).holds).unwrap_or_default();
        let is_plain = matches!(class, Some(StorageClass::Workgroup | StorageClass::Private));
        let computed =
            if is_plain && !block.is_block { holds } else { holds.without(Widths::NARROW) };
        self.note_witness(computed, Some(id), Site { at, line });
        self.ids.set(id, Definition::Variable(pointer, self.variables.len() as u32));
        self.variables.push(Variable {
            id,
            at,
            class,
            ty,
            decorated: self.decorations.of(id),
            is_block: block.is_block,
            has_initializer: !initializer.is_empty(),
            line,
        });
        Ok(())
    }
}

fn require_room(count: usize, what: &str, next: Instruction<'_>) -> Result<(), Error> {
    if count < MAX_DECLARATIONS {
        return Ok(());
    }
    let message = format!("a module may declare at most {MAX_DECLARATIONS} {what}");
    Err(Error::at_word(next.at, ErrorKind::Limit, message))
}

fn declared<T, Raw>(known: Option<T>, raw: Raw) -> Declared<T, Raw> {
    known.map_or(Declared::Unknown(raw), Declared::Known)
}

fn remove_repeats<T: Clone + Eq + std::hash::Hash>(list: &mut Vec<T>) {
    let mut seen = HashSet::new();
    list.retain(|item| seen.insert(item.clone()));
}
