//! The SPIR-V emitter.

mod bodies;
mod boundaries;
mod refusals;
mod validated;

use spirv_target_attr::{
    Capability, Context, Extension, ResourceLimitsKey, TargetEnv, TargetEnvKey, Version,
};
use spirv_target_lower::spirv::rspirv::binary::Disassemble;
use spirv_target_lower::spirv::{Binary, Coordinate, Kernel, Module};
use spirv_target_lower::{Function, Options, Refusal};

fn env(
    version: Version,
    capabilities: &[Capability],
    extensions: &[Extension],
) -> TargetEnv<'static> {
    let cx = Context::global();
    let limits = cx.resource_limits(ResourceLimitsKey::DEFAULT);
    cx.target_env(TargetEnvKey::new(cx.vce(version, capabilities, extensions), limits))
}

fn vulkan(capabilities: &[Capability]) -> TargetEnv<'static> {
    env(Version::V1_5, &[&[Capability::Shader], capabilities].concat(), &[])
}

fn opencl(capabilities: &[Capability]) -> TargetEnv<'static> {
    env(Version::V1_2, &[&[Capability::Kernel, Capability::Addresses], capabilities].concat(), &[])
}

fn options_for(env: TargetEnv<'_>) -> Options {
    if env.allows(Capability::Kernel) { Options::opencl() } else { Options::vulkan() }
}

fn kernel(name: &str) -> Function {
    Function::kernel(name).with_block_size([8, 1, 1])
}

fn try_build(function: &Function, env: TargetEnv<'_>) -> Result<Binary, Refusal> {
    let mut module = Module::new(&options_for(env), env).unwrap();
    let kernel = module.begin_kernel(function)?;
    use_everything(&mut module, &kernel);
    Ok(module.finish().unwrap())
}

fn build(function: &Function, env: TargetEnv<'_>) -> Binary {
    try_build(function, env).unwrap_or_else(|refusal| panic!("{refusal}"))
}

/// Writes a body that loads from every memref, stores to each that it may, and uses every id.
fn use_everything(module: &mut Module<'_>, kernel: &Kernel) {
    let [x, _, _] = module.coordinate(Coordinate::Global).unwrap();
    let count =
        (0..).take_while(|&at| kernel.value(at).is_some() || kernel.memory(at).is_some()).count();
    let values = Vec::from_iter((0..count).filter_map(|position| kernel.value(position)));
    let memories = (0..count).filter_map(|position| kernel.memory(position));
    for memory in memories.chain(&kernel.workgroup).chain(&kernel.private) {
        let (index, one) = (module.index_type(), module.index(1));
        let last = memory.sizes.iter().map(|&size| module.i_sub(index, None, size, one).unwrap());
        let last = Vec::from_iter(last);
        let from = module.element(memory, &last).unwrap();
        let loaded = module.load(memory.element_type, None, from, None, []).unwrap();
        if !memory.is_read_only {
            let to = module.element(memory, &vec![x; last.len()]).unwrap();
            let argument = values.iter().find(|value| value.ty == memory.element_type);
            module.store(to, argument.map_or(loaded, |value| value.id), None, []).unwrap();
        }
    }
    for value in values {
        module.copy_object(value.ty, None, value.id).unwrap();
    }
    module.ret().unwrap();
    module.end_function().unwrap();
}

/// The operands of each instruction with this opcode, with variables by name.
fn operands(binary: &Binary, opcode: &str) -> Vec<String> {
    let names = &binary.module.debug_names;
    let named = |word: &str| {
        let name = names.iter().find(|it| word == format!("%{}", it.operands[0].unwrap_id_ref()));
        name.map_or(word, |it| it.operands[1].unwrap_literal_string()).to_owned()
    };
    let lines = binary.module.all_inst_iter().filter(|it| it.class.opname == opcode);
    Vec::from_iter(lines.map(Disassemble::disassemble).map(|line| {
        let words = line.split_whitespace().skip_while(|word| !word.starts_with("Op")).skip(1);
        Vec::from_iter(words.map(named)).join(" ")
    }))
}

/// The decorations of the ids with this name, or with `""` of all that have none.
fn decorations(binary: &Binary, name: &str) -> Vec<String> {
    Vec::from_iter(operands(binary, "Decorate").iter().filter_map(|line| {
        let (target, rest) = line.split_once(' ')?;
        (target == name || name.is_empty() && target.starts_with('%')).then(|| rest.to_owned())
    }))
}
