//! A small compute shader to add to, and ways to look at what is read from it.

use std::ops::{Deref, DerefMut};

use rspirv::binary::Assemble;
use rspirv::dr::{Builder, InsertPoint, Instruction, Operand};
use spirv::*;
use spirv_target_attr::verdict::{Need, Requirement};
use spirv_target_check::{EntryPoint, Error, Module, Specialization};
use spirv_target_resolve::vulkan::Fact;

/// A module whose function `main` is open.
pub(super) struct Shader {
    builder: Builder,
    pub(super) main: Word,
    pub(super) uint: Word,
    pub(super) float: Word,
}

impl Shader {
    pub(super) fn new() -> Self {
        Self::of(ExecutionModel::GLCompute, &[Capability::Shader])
    }

    pub(super) fn of(model: ExecutionModel, capabilities: &[Capability]) -> Self {
        let mut builder = Builder::new();
        builder.set_version(1, 3);
        capabilities.iter().for_each(|&capability| builder.capability(capability));
        builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
        let (uint, float) = (builder.type_int(32, 0), builder.type_float(32, None));
        let mut shader = Self { builder, main: 0, uint, float };
        let main = shader.id();
        shader.main = main;
        shader.function(main);
        shader.entry_point(model, main, "main", []);
        shader
    }

    /// Ends the open function and begins another.
    pub(super) fn function(&mut self, id: Word) {
        self.close();
        let void = self.type_void();
        let ty = self.type_function(void, []);
        self.begin_function(void, Some(id), FunctionControl::NONE, ty).unwrap();
        self.begin_block(None).unwrap();
    }

    pub(super) fn call(&mut self, function: Word) {
        let void = self.type_void();
        self.function_call(void, None, function, []).unwrap();
    }

    pub(super) fn mode(&mut self, mode: ExecutionMode, parameters: &[u32]) {
        self.builder.execution_mode(self.main, mode, parameters);
    }

    pub(super) fn number(&mut self, value: u32) -> Word {
        self.builder.constant_bit32(self.uint, value)
    }

    pub(super) fn spec(&mut self, spec_id: u32, ty: Word, default: u32) -> Word {
        let id = self.spec_constant_bit32(ty, default);
        self.mark(id, Decoration::SpecId, &[spec_id]);
        id
    }

    pub(super) fn array(&mut self, element: Word, length: u32) -> Word {
        let length = self.number(length);
        self.type_array(element, length)
    }

    pub(super) fn mark(&mut self, id: Word, decoration: Decoration, parameters: &[u32]) {
        self.decorate(id, decoration, literals(parameters));
    }

    /// A `Block` of members at these offsets.
    pub(super) fn block(&mut self, members: &[(Word, u32)]) -> Word {
        let id = self.declare(Op::TypeStruct, None, &Vec::from_iter(members.iter().map(|m| m.0)));
        self.mark(id, Decoration::Block, &[]);
        for (member, &(_, offset)) in (0..).zip(members) {
            self.member_decorate(id, member, Decoration::Offset, literals(&[offset]));
        }
        id
    }

    /// Any type, constant or global variable.
    pub(super) fn declare(&mut self, op: Op, ty: Option<Word>, operands: &[u32]) -> Word {
        let id = self.id();
        self.declare_as(id, op, ty, operands)
    }

    pub(super) fn declare_as(&mut self, id: Word, op: Op, ty: Option<Word>, words: &[u32]) -> Word {
        let instruction = Instruction::new(op, ty, Some(id), literals(words));
        self.insert_types_global_values(InsertPoint::End, instruction);
        id
    }

    /// Any instruction in the open function. It has a result if it has a type.
    pub(super) fn emit(&mut self, op: Op, ty: Option<Word>, operands: &[u32]) -> Word {
        let id = self.id();
        let instruction = Instruction::new(op, ty, ty.map(|_| id), literals(operands));
        self.insert_into_block(InsertPoint::End, instruction).unwrap();
        id
    }

    pub(super) fn unused(&mut self, name: &str, class: StorageClass, ty: Word) -> Word {
        let pointer = self.type_pointer(None, class, ty);
        let id = self.declare(Op::Variable, Some(pointer), &[class as u32]);
        self.name(id, name);
        id
    }

    /// A global variable that the open function loads.
    pub(super) fn used(&mut self, name: &str, class: StorageClass, ty: Word) -> Word {
        let id = self.unused(name, class, ty);
        self.emit(Op::Load, Some(ty), &[id]);
        id
    }

    pub(super) fn words(&mut self) -> Vec<u32> {
        self.close();
        let mut module = self.module_ref().clone();
        module.header.as_mut().unwrap().bound = self.id();
        module.assemble()
    }

    pub(super) fn read_with(&mut self, values: &[(u32, &str)]) -> Result<Module, Error> {
        read_with(&bytes(&self.words()), values)
    }

    pub(super) fn entry(&mut self) -> EntryPoint {
        self.read_with(&[]).unwrap().entry_points()[0].clone()
    }

    fn close(&mut self) {
        if self.selected_function().is_some() {
            self.ret().unwrap();
            self.end_function().unwrap();
        }
    }
}

impl Deref for Shader {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.builder
    }
}

impl DerefMut for Shader {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.builder
    }
}

pub(super) fn literals(words: &[u32]) -> Vec<Operand> {
    words.iter().copied().map(Operand::LiteralBit32).collect()
}

pub(super) fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(super) fn read_with(bytes: &[u8], values: &[(u32, &str)]) -> Result<Module, Error> {
    let mut specialization = Specialization::new();
    for &(id, value) in values {
        specialization.set(id, value).unwrap();
    }
    Module::read(bytes, &specialization)
}

/// The needs that cite the rule with this number.
pub(super) fn citing<'a>(entry: &'a EntryPoint, number: &str) -> Vec<&'a Need<Fact>> {
    entry.needs().iter().filter(|need| need.rule.is_some_and(|id| id.ends_with(number))).collect()
}

/// What those needs ask for, one after another.
pub(super) fn asked(entry: &EntryPoint, number: &str) -> Vec<Requirement<Fact>> {
    citing(entry, number).into_iter().flat_map(|need| need.any_of.clone()).collect()
}
