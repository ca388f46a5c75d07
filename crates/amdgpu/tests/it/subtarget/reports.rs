//! Cases from public bug reports, with the answers of llc 22.

use spirv_target_amdgpu::*;

use super::{kernel, subtarget};

fn explain(processor: &str, function: Function) -> Explanation {
    subtarget(processor, "").explain(&function, Registers::default()).unwrap()
}

fn drop_reasons(occupancy: Occupancy) -> Vec<DropReason> {
    let reason = |warning| match warning {
        Warning::WavesPerEuDropped { reason, .. } => reason,
        _ => panic!("{warning}"),
    };
    occupancy.warnings().map(reason).collect()
}

/// <https://github.com/llvm/llvm-project/issues/118220>
#[test]
fn the_workgroup_size_limits_without_any_lds() {
    let fixed = explain("gfx908", kernel(1024));
    assert_eq!((fixed.occupancy.waves, fixed.limiters), (8, vec![Resource::WorkgroupSize]));
    let open = explain("gfx908", Function::kernel().with_flat_workgroup_size(513, 1024)).occupancy;
    assert_eq!((open.waves, open.range), (10, Bounds::new(7, 10)));
}

/// <https://github.com/llvm/llvm-project/pull/205637>
#[test]
fn only_the_second_figure_rounds_lds() {
    let Explanation { occupancy, resident, .. } = explain("gfx942", kernel(256).with_lds(13100));
    assert_eq!((occupancy.waves, resident.allocated_lds, resident.waves_per_eu), (5, 13312, 4));
    assert_eq!(explain("gfx942", kernel(256).with_lds(13312)).occupancy.waves, 4);
}

/// <https://github.com/llvm/llvm-project/pull/219495>
#[test]
fn lds_steps_on_gfx1030() {
    let waves = |lds| explain("gfx1030", kernel(64).with_lds(lds)).occupancy.waves;
    assert_eq!([4500, 4608, 5120].map(waves), [15, 14, 13]);
}

/// <https://github.com/llvm/llvm-project/pull/168358>
#[test]
fn a_request_below_one_workgroup_is_dropped() {
    let dropped = explain("gfx942", Function::kernel().with_waves_per_eu(2, Some(2))).occupancy;
    assert_eq!(dropped.waves, 8);
    assert!(matches!(
        drop_reasons(dropped)[..],
        [DropReason::BelowOneWorkgroup { workgroup_size: 1024, needed: 4, .. }]
    ));
    let kept = explain("gfx942", kernel(256).with_waves_per_eu(2, Some(2)));
    assert_eq!((kept.occupancy.waves, drop_reasons(kept.occupancy)), (2, vec![]));
    assert_eq!(kept.limiters, [Resource::WavesPerEu]);
}

/// <https://github.com/GPUOpen-Drivers/llpc/pull/818>
#[test]
fn a_minimum_of_zero_drops_the_maximum_too() {
    let occupancy = explain("gfx942", kernel(256).with_waves_per_eu(0, Some(2))).occupancy;
    assert_eq!((occupancy.waves, drop_reasons(occupancy)), (8, vec![DropReason::ZeroMinimum]));
}

/// <https://github.com/llvm/llvm-project/pull/140921>
#[test]
fn the_minimum_survives_a_cap_by_lds() {
    let function = kernel(256).with_lds(16384).with_waves_per_eu(2, None);
    let occupancy = explain("gfx942", function).occupancy;
    assert_eq!((occupancy.waves, occupancy.waves_per_eu), (4, Bounds::new(2, 4)));
}

/// <https://github.com/openxla/xla/pull/47468>
#[test]
fn agprs_count() {
    let with = |agprs| {
        let registers = Registers { vgprs: 5, agprs, sgprs: 0 };
        subtarget("gfx942", "").occupancy(&kernel(256), registers).unwrap()
    };
    assert_eq!((with(128).combined_vgprs, with(128).waves, with(0).waves), (136, 3, 8));
}

/// <https://github.com/ROCm/rocm-systems/pull/9571>
#[test]
fn wgp_mode_pools_the_lds_of_two_compute_units() {
    let function = kernel(256).with_lds(40000);
    let waves = |features| {
        subtarget("gfx1100", features).occupancy(&function, Registers::default()).unwrap().waves
    };
    assert_eq!(["", "+cumode"].map(waves), [6, 4]);
}

/// <https://github.com/iree-org/iree/issues/18760>
#[test]
fn implicit_arguments_grow_the_segment() {
    let [all, mut unused, mut old] = [Function::kernel(); 3];
    unused.implicit_arguments = ImplicitArguments::Unused;
    old.code_object_version = CodeObjectVersion::V4;
    let arguments = [ArgumentType::pointer(Architecture::Amdgcn, 0), ArgumentType::scalar(32)];
    let size = |f| subtarget("gfx942", "").kernarg_layout(&f, arguments).unwrap().segment_size;
    assert_eq!([all, unused, old].map(size), [272, 12, 72]);
}
