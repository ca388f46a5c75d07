//! A tiny embedding compiler. It asks what this machine's GPU can do, builds a sum that fits it,
//! runs that through Vulkan and checks the numbers.
//!
//!     cargo run --package spirv-target-tests --example reduction

#[allow(unsafe_code)]
mod vulkan;

use std::error::Error;

use spirv_target::lower::manifest::Place;
use spirv_target::lower::spirv::rspirv::spirv::{MemorySemantics, Scope, SelectionControl, Word};
use spirv_target::lower::spirv::{Binary, Coordinate, Memory, Module};
use spirv_target::lower::{Argument, Attribute, Attribution, Function, MemRef, Options, Role};
use spirv_target::resolve::{Target, live};
use spirv_target::{Context, InterfaceVarAbiKey, ScalarType, TargetEnv};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// No workgroup size divides this, so the last workgroup is never full.
const COUNT: u32 = 100_003;

fn main() -> Result<()> {
    let cx = Context::new();
    let target = Target::of_device(&cx, live::devices()?.remove(0));
    let width = workgroup_size(target.env());
    println!("{}: workgroups of {width}", target.name());

    let binary = compile(target.env(), width)?;
    let input = Vec::from_iter((0..COUNT).map(|n| n.wrapping_mul(2_654_435_761) % 1000));
    let sums = launch(&binary, &input)?;

    let expected = Vec::from_iter(input.chunks(width as usize).map(|it| it.iter().sum::<u32>()));
    if sums != expected {
        return Err(format!("the device gave {sums:?}, not {expected:?}").into());
    }
    let total: u32 = sums.iter().sum();
    println!("{COUNT} numbers add up to {total}, and all {} partial sums are right", sums.len());
    Ok(())
}

/// The largest power of two that fits along x, in total, and in workgroup memory at a word each.
fn workgroup_size(env: TargetEnv<'_>) -> i32 {
    let limits = env.limits().key();
    let most =
        limits.max_compute_workgroup_invocations.min(limits.max_compute_shared_memory_size / 4);
    let along_x = env.limits().max_workgroup_size()[0].unwrap_or(i64::MAX);
    1 << along_x.min(most.into()).max(1).ilog2()
}

/// Each workgroup copies its share of `input` to a tile, and folds the tile in half until one
/// number is left.
fn compile(env: TargetEnv<'_>, width: i32) -> Result<Binary> {
    let numbers = |name, set, binding| {
        Argument::new(name, MemRef::dynamic(1, ScalarType::I32))
            .with_interface_var_abi(InterfaceVarAbiKey::new(set, binding))
    };
    let function = Function::kernel("sum")
        .with_arguments([numbers("input", 0, 0).with_attribute(Attribute::READ_ONLY)])
        .with_arguments([numbers("sums", 2, 7)])
        .with_attribution(Attribution::workgroup("tile", [width.into()], ScalarType::I32))
        .with_block_size([width, 1, 1]);

    // This refuses a kernel that does not fit. Everything after it is the compiler's own work.
    let mut m = Module::new(&Options::vulkan(), env)?;
    let kernel = m.begin_kernel(&function)?;
    let [input, sums] = [0, 1].map(|position| kernel.memory(position).expect("both are memrefs"));
    let tile = &kernel.workgroup[0];
    let [global, _, _] = m.coordinate(Coordinate::Global)?;
    let [local, _, _] = m.coordinate(Coordinate::Local)?;
    let [group, _, _] = m.coordinate(Coordinate::Workgroup)?;
    let (index, number) = (m.index_type(), m.arithmetic_type(ScalarType::I32)?);
    let (zero, one, nothing) = (m.index(0), m.index(1), m.constant_null(number));

    store(&mut m, tile, local, nothing)?;
    if_below(&mut m, global, input.sizes[0], |m| {
        let value = load(m, input, global)?;
        store(m, tile, local, value)
    })?;
    for half in (0..width.ilog2()).rev().map(|level| 1 << level) {
        barrier(&mut m)?;
        let half = m.index(half);
        if_below(&mut m, local, half, |m| {
            let partner = m.i_add(index, None, local, half)?;
            let (mine, theirs) = (load(m, tile, local)?, load(m, tile, partner)?);
            let sum = m.i_add(number, None, mine, theirs)?;
            store(m, tile, local, sum)
        })?;
    }
    if_below(&mut m, local, one, |m| {
        let sum = load(m, tile, zero)?;
        store(m, sums, group, sum)
    })?;
    m.ret()?;
    m.end_function()?;
    Ok(m.finish()?)
}

/// Runs the kernel. All that this knows of its ABI comes from the manifest.
fn launch(binary: &Binary, input: &[u32]) -> Result<Vec<u32>> {
    let kernel = &binary.manifest.kernels[0];
    let width = kernel.block_size.ok_or("a Vulkan kernel has a block size")?[0];
    let workgroups = (input.len() as u32).div_ceil(width);
    let data = [input.to_vec(), vec![0; workgroups as usize]];

    let mut buffers = Vec::new();
    let mut pushed = vec![0; kernel.parameter_block.map_or(0, |block| block.bytes as usize)];
    for argument in &kernel.arguments {
        let words = &data[argument.source];
        match (argument.role, argument.place) {
            (Role::Pointer, Place::Binding(at)) => {
                buffers.push(vulkan::Buffer {
                    set: at.set,
                    binding: at.binding,
                    words: words.clone(),
                });
            }
            (Role::Size(0), Place::Bytes { offset, .. }) => {
                pushed[offset as usize..][..4].copy_from_slice(&(words.len() as u32).to_ne_bytes());
            }
            _ => return Err(format!("cannot pass {argument:?}").into()),
        }
    }
    let (code, entry_point) = (&binary.words(), &kernel.name);
    let launch = vulkan::Launch { code, entry_point, push_constants: &pushed, workgroups };
    // SAFETY: The kernel reads below the size that it is given, and writes one sum a workgroup.
    #[allow(unsafe_code)]
    let () = unsafe { vulkan::run(&launch, &mut buffers)? };
    Ok(buffers.remove(1).words)
}

fn load(m: &mut Module<'_>, memory: &Memory, index: Word) -> Result<Word> {
    let pointer = m.element(memory, &[index])?;
    Ok(m.load(memory.element_type, None, pointer, None, [])?)
}

fn store(m: &mut Module<'_>, memory: &Memory, index: Word, value: Word) -> Result<()> {
    let pointer = m.element(memory, &[index])?;
    Ok(m.store(pointer, value, None, [])?)
}

fn barrier(m: &mut Module<'_>) -> Result<()> {
    let semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    let (scope, semantics) = (m.index(Scope::Workgroup as i64), m.index(semantics.bits().into()));
    Ok(m.control_barrier(scope, scope, semantics)?)
}

fn if_below<'cx>(
    m: &mut Module<'cx>,
    value: Word,
    bound: Word,
    then: impl FnOnce(&mut Module<'cx>) -> Result<()>,
) -> Result<()> {
    let (boolean, inside, after) = (m.type_bool(), m.id(), m.id());
    let is_below = m.u_less_than(boolean, None, value, bound)?;
    m.selection_merge(after, SelectionControl::NONE)?;
    m.branch_conditional(is_below, inside, after, [])?;
    m.begin_block(Some(inside))?;
    then(m)?;
    m.branch(after)?;
    m.begin_block(Some(after))?;
    Ok(())
}
