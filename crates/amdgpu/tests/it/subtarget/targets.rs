//! Names, triples, target IDs, feature strings and extreme inputs.

use spirv_target_amdgpu::*;

use super::{kernel, subtarget, vgprs};

#[test]
fn every_name_finds_its_processor() {
    assert_eq!(Processor::names().count(), 73 + 26);
    for processor in Processor::all() {
        for name in processor.aliases().iter().chain([&processor.name()]) {
            assert_eq!(Processor::from_name(name), Some(processor));
        }
        let target = Subtarget::new(processor);
        assert_eq!(target.to_string().parse(), Ok(target));
        assert_eq!(target.wave_size(), processor.wave_sizes()[0]);
    }
    assert_eq!(Processor::from_name("fiji").unwrap().name(), "gfx803");
    assert_eq!(Processor::from_name("gfx90a").unwrap().isa_version(), Some([9, 0, 10]));
}

#[test]
fn target_ids_print_as_llc_does() {
    assert_eq!(subtarget("carrizo:xnack+", "").to_string(), "amdgcn-amd-amdhsa--gfx801:xnack+");
    let expected = subtarget("gfx942:xnack+:sramecc-", "").target_id();
    assert_eq!(expected.to_string(), "gfx942:sramecc-:xnack+");
    assert_eq!(subtarget("gfx942", "+xnack,-sramecc").target_id(), expected);
    assert_eq!(subtarget("gfx1100", "+xnack").target_id().xnack(), Setting::Unsupported);
    assert_eq!(subtarget("amdgcn-amd-amdpal--gfx10-3-generic", "").os(), Os::AmdPal);
}

#[test]
fn triples() {
    let os = |text: &str| text.parse::<Triple>().unwrap().os;
    assert_eq!(["amdgcn", "amdgcn--", "r600-unknown-unknown"].map(os), [Os::Unknown; 3]);
    assert_eq!(["amdgcn-amdhsa", "amdgcn-amd-amdhsa-opencl"].map(os), [Os::AmdHsa; 2]);
    assert_eq!(os("amdgcn-mesa-mesa3d"), Os::Mesa3d);
}

#[test]
fn bad_targets_point_at_the_word() {
    for (text, word, message) in [
        ("", "", "unknown processor ``"),
        ("gfx940", "gfx940", "unknown processor `gfx940`"),
        ("gfx\x1b9", "gfx\x1b9", "unknown processor `gfx\\u{1b}9`"),
        ("gfx90a:xnack", "xnack", "unknown target ID setting"),
        ("gfx90a::xnack+", "", "unknown target ID setting"),
        ("gfx90a:xnack-:xnack-", "xnack", "the target ID sets `xnack` twice"),
        ("amdgcn-amd-amdhsa--fiji:xnack+", "xnack", "gfx803 has no `xnack` setting"),
        ("amdgcn-amd-amdhsa--cedar", "cedar", "cedar needs an r600 triple"),
        ("amdgcn-amd-hsa--gfx900", "hsa", "unknown OS"),
        ("nvptx64-nvidia-cuda--sm_80", "nvptx64", "unknown architecture"),
    ] {
        let error = text.parse::<Subtarget>().unwrap_err();
        assert_eq!(&text[error.span()], word);
        assert!(error.to_string().starts_with(message), "{error}");
    }
}

#[test]
fn a_misspelled_word_gets_the_nearest_known_one() {
    for (text, meant) in [
        ("gfx940", Some("gfx942")),
        ("fijii", Some("fiji")),
        ("fjii", Some("fiji")),
        ("TAHITI", Some("tahiti")),
        ("gfx90a:xnak-", Some("xnack-")),
        ("amdgcn-amd-amdhas--gfx900", Some("amdhsa")),
        ("sm_80", None),
        (&"gfx942".repeat(100_000), None),
    ] {
        let error = text.parse::<Subtarget>().unwrap_err();
        assert_eq!(error.help(), meant.map(|word| format!("did you mean `{word}`?")));
        assert!(error.to_string().len() < 300);
    }
}

#[test]
fn feature_strings_act_as_in_llc() {
    for (processor, features, wave_size) in [
        ("gfx1100", "WavefrontSize64", 64),
        ("gfx1100", " +cumode, ,+wavefrontsize64,", 64),
        ("gfx1100", "+wavefrontsize32,+wavefrontsize64,-wavefrontsize32", 64),
        ("gfx1100", "-wavefrontsize32,+precise-memory", 32),
        ("gfx900", "-wavefrontsize32,+wavefrontsize64", 64),
        ("generic", "+wavefrontsize32", 32),
    ] {
        assert_eq!(subtarget(processor, features).wave_size(), wave_size, "{features}");
    }
    assert_eq!(subtarget("gfx900", "+cumode").eus_per_cu(), 4);
    assert_eq!(subtarget("cayman", "+addressablelocalmemorysize65536").local_memory_size(), 65536);
    let two_sizes = subtarget("gfx942", "+addressablelocalmemorysize327680");
    assert_eq!(two_sizes.local_memory_size(), 65536);
    assert!(subtarget("amdgcn-amd-amdpal--gfx942", "").has_feature("flat-for-global"));
    assert!(subtarget("gfx1200", "+real-true16").has(Flag::RealTrue16));
    assert!(subtarget("gfx942", "+gfx950-insts").has(Flag::Fp4CvtScale));
    assert!(!subtarget("gfx906", "-dot7-insts").has_feature("dot7-insts"));
    assert_eq!(subtarget("gfx900", "-dpp").generation(), Generation::SeaIslands);
}

#[test]
fn bad_feature_strings_are_refused() {
    let error = |id, features| subtarget(id, "").with_features(features).unwrap_err();
    let unknown = error("gfx1100", "+cumode,+wavefront64");
    assert_eq!(unknown.span(), 9..20);
    assert_eq!(error("gfx1100", "+cumod").help().unwrap(), "did you mean `cumode`?");
    assert_eq!(error("cedar", "+cumode").to_string(), "unknown r600 feature `cumode`");
    let both = error("gfx1100", "+wavefrontsize32,+wavefrontsize64");
    assert_eq!(both.kind(), TargetErrorKind::TwoWaveSizes);
    for (id, features) in [("gfx900", "+wavefrontsize32"), ("gfx1250", "+wavefrontsize64")] {
        assert_eq!(error(id, features).kind(), TargetErrorKind::UnsupportedWaveSize);
    }
}

#[test]
fn each_dropped_request_says_why() {
    let target = subtarget("gfx942", "");
    let sizes = |min, max| Function::kernel().with_flat_workgroup_size(min, max);
    for (function, reason) in [
        (sizes(0, 64), "0,64 is ignored because its minimum is 0; LLVM uses 1,1024"),
        (sizes(128, 64), "its minimum is above its maximum"),
        (sizes(1, 1025), "the processor allows at most 1024"),
        (kernel(64).with_waves_per_eu(3, Some(2)), "its minimum is above its maximum"),
        (kernel(64).with_waves_per_eu(9, None), "the processor allows at most 8"),
        (kernel(256).with_lds(16384).with_waves_per_eu(5, None), "LDS use allow at most 4"),
        (kernel(256).with_waves_per_eu(5, None), "the registers allow only 4"),
    ] {
        let warnings: Vec<_> =
            target.occupancy(&function, vgprs(128)).unwrap().warnings().collect();
        assert!(matches!(warnings[..], [w] if w.to_string().contains(reason)), "{warnings:?}");
    }
}

#[test]
fn what_llc_cannot_compile_is_an_error() {
    let target = subtarget("gfx1100", "");
    let error =
        |lds, used| target.occupancy(&kernel(64).with_lds(lds), used).unwrap_err().to_string();
    let lds = "65537 bytes of LDS exceed the 65536 that gfx1100 gives a workgroup";
    assert_eq!(error(65537, vgprs(0)), lds);
    assert_eq!(error(0, vgprs(257)), "257 VGPRs exceed the 256 that gfx1100 gives a wave");
    assert_eq!(error(0, Registers { agprs: 1, ..vgprs(0) }), "gfx1100 has no AGPRs");
}

#[test]
fn sgpr_totals_end_where_llc_stops() {
    for (id, most) in [("gfx700", 104), ("gfx802", 96), ("gfx942", 108), ("gfx1030", 108)] {
        let with =
            |sgprs| subtarget(id, "").occupancy(&kernel(64), Registers { sgprs, ..vgprs(0) });
        assert!(with(most).is_ok() && with(most + 1).is_err(), "{id}");
    }
}

/// The budgets are llc 22's.
#[test]
fn a_low_sgpr_limit_rises_to_the_kernels_inputs() {
    let mut function = Function::kernel();
    function.sgpr_limit = Some(7);
    for (id, budget) in [
        ("gfx700", 14),
        ("gfx900", 12),
        ("amdgcn-amd-amdpal--gfx900", 8),
        ("gfx942", 5),
        ("gfx1030", 16),
        ("gfx1100", 14),
        ("gfx1200", 6),
    ] {
        assert_eq!(subtarget(id, "").sgpr_budget(&function), Some(budget), "{id}");
    }
    let on_pal = subtarget("amdgcn-amd-amdpal--gfx1032", "+enable-flat-scratch");
    assert_eq!(on_pal.sgpr_budget(&function), Some(10));
}

#[test]
fn workitem_ranges() {
    let target = subtarget("gfx1100", "");
    let mut function = kernel(64);
    assert_eq!(target.workitem_id_range(&function, Dimension::Y), Some(0..64));
    function.required_workgroup_size = Some([16, 4, 1]);
    assert_eq!(Dimension::ALL.map(|d| target.max_workitem_id(&function, d)), [15, 3, 0]);
    assert_eq!(target.local_size_range(&function, Some(Dimension::Y)), Some(Bounds::exactly(4)));
    assert_eq!(target.local_size_range(&function, None), Some(Bounds::new(0, 64)));
    assert!(target.waves_split_x_evenly(&function));
    assert!(!target.waves_split_x_evenly_with_uniform_yz(&function));
    assert!(target.is_single_lane(&kernel(1)) && !target.is_single_lane(&function));
}

#[test]
fn extreme_inputs_stay_in_range() {
    const VALUES: [u32; 9] = [0, 1, 3, 64, 1024, 1025, 1 << 31, u32::MAX - 1, u32::MAX];
    let mut rng = fastrand::Rng::with_seed(1);
    let names = Vec::from_iter(Processor::all().flat_map(|each| Subtarget::new(each).features()));
    for processor in Processor::all().flat_map(|processor| [processor; 60]) {
        let plain = Subtarget::new(processor);
        let edit = format!("{}{}", rng.choice(['+', '-']).unwrap(), rng.choice(&names).unwrap());
        let target = plain.with_features(&edit).unwrap_or(plain);
        let block = rng.choice([None, Some(DynamicVgprBlock::Of32)]).unwrap();
        let mut any = || rng.choice(VALUES).unwrap();
        let mut f = Function::kernel().with_flat_workgroup_size(any(), any()).with_lds(any());
        f = f.with_waves_per_eu(any(), Some(any()));
        f.required_workgroup_size = Some([any(), any(), any()]);
        (f.vgpr_limit, f.sgpr_limit, f.dynamic_vgpr_block) = (Some(any()), Some(any()), block);

        let possible = 1..=target.max_waves_per_eu();
        assert!(possible.contains(&target.occupancy_range(Bounds::new(any(), any()), any()).max));
        assert!(possible.contains(&target.waves_per_eu(&f).min));
        assert!(target.max_lds_for_waves(&f, any()) <= target.local_memory_size());
        assert!(target.max_workgroups_per_cu(any()) <= 80);
        let last = target.max_workitem_id(&f, Dimension::X);
        assert!(target.workitem_id_range(&f, Dimension::X).is_none_or(|ids| ids.end - 1 == last));
        if let Ok(found) = target.explain(&f, Registers { vgprs: any(), agprs: 0, sgprs: any() }) {
            assert!(possible.contains(&found.occupancy.waves));
        }
        if let Some(file) = target.register_file() {
            assert!(possible.contains(&file.waves_with_vgprs(file.combined_vgprs(any(), any()))));
            assert!(possible.contains(&file.waves_with_sgprs(any())));
            assert!(file.max_vgprs_for_waves(any()) <= file.addressable_vgprs());
            assert!(target.vgpr_budget(&f).unwrap() <= file.total_vgprs());
            assert!(target.sgpr_budget(&f).unwrap() <= file.addressable_sgprs());
        }
    }
}

#[test]
fn huge_arguments_are_refused() {
    let target = subtarget("amdgcn----gfx900", "");
    let (byte, most) = (ArgumentType::scalar(8), u32::MAX);
    let huge = ArgumentType::scalar(most).vector(most).vector(most).array(u64::MAX);
    for argument in [huge, ArgumentType::structure([byte, huge, huge]), byte.array(most.into())] {
        let layout = target.kernarg_layout(&Function::kernel(), [argument]);
        assert_eq!(layout, Err(KernargError::TooLarge));
    }
    assert_eq!(target.kernarg_layout(&Function::kernel(), [byte]).unwrap().offsets, [36]);
    let shader = Function::new(CallingConvention::Pixel);
    assert_eq!(target.kernarg_layout(&shader, []), Err(KernargError::NotAKernel));
}
