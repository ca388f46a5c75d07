//! Random blocks, as values and as text that is often wrong.

use fastrand::Rng;
use spirv_target_amdgpu::mir::{
    Align, Argument, FrameIndex, FunctionInfo, Register, Sgpr, SgprPair, SgprQuad, Style, Value,
    Vgpr,
};

/// Enough objects for each frame index that is generated.
pub(super) const FRAME: &str =
    "fixedStack:\n  - { id: 0, size: 4 }\nstack:\n  - { id: 0, size: 4 }\n  - { id: 1, size: 4 }\n";

/// A block that is built field by field. It has nothing that llc changes when it reads a kernel.
pub(super) fn info(random: &mut Rng) -> FunctionInfo {
    let sgpr = |random: &mut Rng| Sgpr::new(random.u16(..212));
    let vgpr = |random: &mut Rng| Vgpr::new(random.u16(..2048));
    let pair = |random: &mut Rng| SgprPair::new(random.u16(..106));
    let quad = |random: &mut Rng| SgprQuad::new(4 * random.u16(..40));
    let number = |random: &mut Rng| random.u32(..).checked_shr(random.u32(..64)).unwrap_or(0);
    let align = |random: &mut Rng| Align::new(1 << random.u32(..64).saturating_sub(24)).unwrap();

    let mut info = FunctionInfo::default();
    let FunctionInfo { arguments, mode, .. } = &mut info;
    for flag in [
        &mut mode.ieee,
        &mut mode.dx10_clamp,
        &mut mode.fp32_input_denormals,
        &mut mode.fp32_output_denormals,
        &mut mode.fp64_fp16_input_denormals,
        &mut mode.fp64_fp16_output_denormals,
    ] {
        *flag = random.u8(..6) > 0;
    }
    arguments.private_segment_buffer = argument(quad(random), random);
    arguments.first_kernarg_preload_reg = sgpr(random).map(Into::into);
    for slot in [
        &mut arguments.dispatch_ptr,
        &mut arguments.queue_ptr,
        &mut arguments.kernarg_segment_ptr,
        &mut arguments.dispatch_id,
        &mut arguments.flat_scratch_init,
        &mut arguments.implicit_arg_ptr,
        &mut arguments.implicit_buffer_ptr,
    ] {
        *slot = argument(pair(random), random);
    }
    for slot in [
        &mut arguments.private_segment_size,
        &mut arguments.workgroup_id_x,
        &mut arguments.workgroup_id_y,
        &mut arguments.workgroup_id_z,
        &mut arguments.workgroup_info,
        &mut arguments.lds_kernel_id,
        &mut arguments.private_segment_wave_byte_offset,
    ] {
        *slot = argument(sgpr(random), random);
    }
    for slot in
        [&mut arguments.workitem_id_x, &mut arguments.workitem_id_y, &mut arguments.workitem_id_z]
    {
        *slot = argument(vgpr(random), random);
    }
    for flag in [
        &mut info.is_entry_function,
        &mut info.no_signed_zeros_fp_math,
        &mut info.memory_bound,
        &mut info.wave_limiter,
        &mut info.has_spilled_sgprs,
        &mut info.has_spilled_vgprs,
        &mut info.returns_void,
        &mut info.has_init_whole_wave,
        &mut info.is_whole_wave_function,
    ] {
        *flag = random.bool();
    }
    for count in [
        &mut info.lds_size,
        &mut info.gds_size,
        &mut info.bytes_in_stack_arg_area,
        &mut info.ps_input_addr,
        &mut info.ps_input_enable,
        &mut info.max_memory_cluster_dwords,
        &mut info.high_bits_of_32bit_address,
        &mut info.kernarg_preload_sgprs,
    ] {
        *count = number(random);
    }
    info.explicit_kernarg_size = random.u64(..) >> random.u32(..64);
    (info.max_kernarg_align, info.dynamic_lds_align) = (align(random), align(random));
    (info.wave_dispatch_sgprs, info.wave_dispatch_vgprs) = (random.u16(..), random.u16(..3));
    info.occupancy = random.u32(1..=20);
    info.scratch_rsrc_reg = quad(random);
    (info.frame_offset_reg, info.stack_ptr_offset_reg) = (sgpr(random), sgpr(random));
    info.spill_phys_vgprs = (0..3).filter_map(|_| vgpr(random)).map(Register::from).collect();
    info.wwm_reserved_regs =
        (0..3).filter(|_| random.bool()).flat_map(Vgpr::new).map(Into::into).collect();
    let indices = [None, Some(FrameIndex::Stack(1)), Some(FrameIndex::Fixed(0))];
    info.scavenge_frame_index = indices[random.usize(..3)];
    info.vgpr_for_agpr_copy = vgpr(random).map(Into::into);
    info.sgpr_for_exec_copy = sgpr(random).map(Into::into);
    info.long_branch_reserved_reg = pair(random).map(Into::into);
    info
}

/// What follows `machineFunctionInfo:`: a few keys of a random block in any order and layout, with
/// numbered comments, and now and then with an odd value.
pub(super) fn text(random: &mut Rng) -> String {
    let mut entries = info(random).entries(Style::Full);
    // The mappings have the most ways to go wrong.
    entries
        .retain(|(_, value)| random.u8(..if matches!(value, Value::Map(_)) { 3 } else { 12 }) == 0);
    spell(&Value::Map(entries), Some(1), random)
}

fn argument<R>(register: Option<R>, random: &mut Rng) -> Option<Argument<R>> {
    let whole = Argument::register(register?);
    let whole = if random.u8(..4) == 0 { Argument::stack(random.u32(..)) } else { whole };
    Some(if random.bool() { whole } else { whole.masked(random.u32(..u32::MAX)) })
}

#[rustfmt::skip]
const ODD: &[&str] = &[
    "", "~", "null", "<none>", "'<none>'", "''", "[]", "{}", "[ 1 ]", "0", "3", "-1", "+1", "08",
    "016", "0x", "0X10", "0O7", "0b1", "1.0", "65536", "4294967296", "18446744073709551616", "y",
    "No", "oN", "OFF", "$sgpr0", "$sgpr105", "$sgpr106", "$sgpr01", "$vgpr1023", "$agpr0", "$m0",
    "$vcc", "$exec", "$flat_scr", "$src_shared_base", "$ttmp2_ttmp3", "$sgpr1_sgpr2", "$fp_reg",
    "$sgpr2_sgpr3", "$sgpr4_sgpr5_sgpr6_sgpr7", "$vgpr1_lo16", "$sp_reg", "$private_rsrc_reg",
    "$noreg", "sgpr0", "' $sgpr0 '", "'$sgpr0 ; x'", "'/* x */ $sgpr0'", "'$sgpr0 x'", "'%0'",
    "'%stack.0'", "'%stack.2'", "'%stack.-1'", "'%stack.1x'", "'%fixed-stack.1'",
];

/// `depth` is `None` within brackets.
fn spell(value: &Value, depth: Option<usize>, random: &mut Rng) -> String {
    if random.u8(..20) == 0 {
        return ODD[random.usize(..ODD.len())].to_owned();
    }
    let depth = depth.filter(|_| random.u8(..4) > 0);
    let deeper = depth.map(|depth| depth + 1);
    let (parts, brackets) = match value {
        Value::Absent => return "<none>".to_owned(),
        Value::Bool(flag) => {
            return [["false", "no", "Off"], ["true", "Y", "ON"]][usize::from(*flag)]
                [random.usize(..3)]
            .to_owned();
        }
        Value::Number(number) => {
            return match random.u8(..8) {
                0 => format!("{number:#x}"),
                1 => format!("0{number:o}"),
                2 => format!("'{number}'"),
                _ => number.to_string(),
            };
        }
        Value::Text(text) => {
            return if random.bool() { format!("'{text}'") } else { format!("{text:?}") };
        }
        Value::List(items) => {
            let dash = if depth.is_some() { "- " } else { "" };
            let item = |item| format!("{dash}{}", spell(item, None, random));
            (Vec::from_iter(items.iter().map(item)), ('[', ']'))
        }
        Value::Map(entries) => {
            let mut entries = entries.clone();
            random.shuffle(&mut entries);
            entries.truncate(4);
            let entry =
                |(key, value): &(&str, Value)| format!("{key}: {}", spell(value, deeper, random));
            (Vec::from_iter(entries.iter().map(entry)), ('{', '}'))
        }
    };
    let Some(depth) = depth else {
        return format!("{} {} {}", brackets.0, parts.join(", "), brackets.1);
    };
    let line = |part: String| {
        let comment = match random.u8(..8) {
            0 => format!(" # é{}", random.u32(..)),
            1 => format!("\n# é{}", random.u32(..)),
            _ => String::new(),
        };
        format!("{comment}\n{}{part}", "  ".repeat(depth))
    };
    parts.into_iter().map(line).collect()
}
