//! Subtargets, occupancy and kernel arguments.

mod explain;
mod llc;
mod reports;
mod tables;
mod targets;

use fastrand::Rng;
use spirv_target_amdgpu::{DynamicVgprBlock, Function, Generation, Registers, Subtarget};

fn subtarget(id: &str, features: &str) -> Subtarget {
    id.parse::<Subtarget>().unwrap().with_features(features).unwrap()
}

fn kernel(workgroup_size: u32) -> Function {
    Function::kernel().with_flat_workgroup_size(workgroup_size, workgroup_size)
}

fn vgprs(vgprs: u32) -> Registers {
    Registers { vgprs, ..Registers::default() }
}

/// A kernel that fits the subtarget, with requests that are often invalid.
fn random_kernel(rng: &mut Rng, subtarget: &Subtarget) -> (Function, Registers) {
    let mut function = Function::kernel();
    let mut size = || if rng.bool() { 32 << rng.u32(0..6) } else { rng.u32(0..1040) };
    let (a, b) = (size(), size());
    function = match rng.u32(0..8) {
        0 => function,
        1 => function.with_flat_workgroup_size(a, b),
        2..5 => function.with_flat_workgroup_size(a.min(b), a.max(b)),
        _ => function.with_flat_workgroup_size(a, a),
    };
    if rng.bool() {
        let share = subtarget.local_memory_size() / rng.u32(1..40) + rng.u32(0..2);
        function.lds_bytes = share.min(subtarget.addressable_local_memory_size());
    }
    if rng.bool() {
        let most = subtarget.max_waves_per_eu() + 1;
        let min = rng.u32(0..=most).min(rng.u32(1..=most));
        let max = rng.bool().then(|| rng.u32(min.saturating_sub(1)..=most));
        function = function.with_waves_per_eu(min, max);
    }
    if subtarget.generation() == Generation::Gfx12 && rng.u32(0..4) == 0 {
        function.dynamic_vgpr_block = rng.choice([DynamicVgprBlock::Of16, DynamicVgprBlock::Of32]);
    }
    let Some(file) = subtarget.register_file() else { return (function, Registers::default()) };
    let mut count = |most: u32| if rng.bool() { rng.u32(0..=most) } else { 0 };
    let blocks = function.dynamic_vgpr_block.map_or(u32::MAX, |block| 8 * block as u32);
    let registers = Registers {
        vgprs: count(file.arch_vgprs().min(blocks).min(256)),
        agprs: count(file.addressable_agprs()),
        sgprs: count(file.addressable_sgprs() - 6),
    };
    (function, registers)
}
