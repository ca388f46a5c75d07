//! Fresh cases against llc 22. Set `SEED` to repeat a run.

use std::fmt::Write;
use std::process::Command;

use fastrand::Rng;
use spirv_target_amdgpu::*;

use super::tables::{argument_type, joined};
use crate::seeded;

#[test]
#[ignore = "needs llc-22"]
fn occupancy_of_fresh_kernels() {
    let mut rng = seeded();
    for processor in Processor::all().filter(|p| p.architecture() == Architecture::Amdgcn) {
        let os = rng.choice([Os::AmdHsa, Os::AmdHsa, Os::AmdPal, Os::Mesa3d, Os::Unknown]).unwrap();
        let mut features = format!("+wavefrontsize{}", rng.choice(processor.wave_sizes()).unwrap());
        for (feature, applies) in [
            ("cumode", processor.supports_wgp_mode()),
            ("xnack", processor.supports_xnack()),
            ("trap-handler", true),
        ] {
            if applies && rng.bool() {
                write!(features, ",{}{feature}", rng.choice(['+', '-']).unwrap()).unwrap();
            }
        }
        let target = Subtarget::for_os(processor, os).with_features(&features).unwrap();
        let cases: Vec<_> = (0..30).map(|_| super::random_kernel(&mut rng, &target)).collect();
        let module: String = cases.iter().enumerate().map(|(i, case)| kernel_ir(i, case)).collect();
        let assembly = llc(&target, &features, &module);
        let reports: Vec<_> = assembly.split("; Kernel info:").skip(1).collect();
        assert_eq!(reports.len(), cases.len(), "{target} {features}");
        for ((function, _), report) in cases.iter().zip(reports) {
            let field = |key| fields(report, key).next();
            let registers = Registers {
                vgprs: field("; NumVgprs:").unwrap(),
                agprs: field("; NumAgprs:").unwrap_or(0),
                sgprs: field("; TotalNumSgprs:").unwrap(),
            };
            let ours = target.occupancy(function, registers).unwrap();
            assert_eq!(
                [ours.waves, ours.padded_vgprs, ours.padded_sgprs].map(Some),
                ["; Occupancy:", "; NumVGPRsForWavesPerEU:", "; NumSGPRsForWavesPerEU:"].map(field),
                "{target} {features} {function:?} {registers:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs llc-22"]
fn layout_of_fresh_signatures() {
    let mut rng = seeded();
    let target = super::subtarget("gfx942", "");
    let signatures: Vec<Vec<_>> =
        (0..150).map(|_| (0..rng.u32(0..6)).map(|_| random_type(&mut rng)).collect()).collect();
    let mut module = String::new();
    for (i, signature) in signatures.iter().enumerate() {
        let attribute = if i % 2 == 0 { "" } else { "\"amdgpu-no-implicitarg-ptr\"" };
        let arguments = joined(signature);
        writeln!(module, "define amdgpu_kernel void @k{i}({arguments}) {attribute} {{ ret void }}")
            .unwrap();
    }
    let assembly = llc(&target, "", &module);
    let kernels: Vec<_> = assembly.split("\n  - .agpr_count").skip(1).collect();
    assert_eq!(kernels.len(), signatures.len());
    for (i, (signature, kernel)) in signatures.iter().zip(kernels).enumerate() {
        let mut function = Function::kernel();
        function.implicit_arguments = [ImplicitArguments::All, ImplicitArguments::Unused][i % 2];
        let types = signature.iter().map(|text| argument_type(text));
        let ours = target.kernarg_layout(&function, types).unwrap();
        let offsets: Vec<_> = fields(kernel, ".offset:").take(signature.len()).collect();
        assert_eq!(ours.offsets, offsets, "{signature:?}");
        assert_eq!(
            [ours.segment_size, ours.segment_align].map(Some),
            [".kernarg_segment_size:", ".kernarg_segment_align:"]
                .map(|key| fields(kernel, key).next()),
            "{signature:?}"
        );
    }
}

/// llc keeps the highest SGPR of the budget for copies of EXEC, or in wave64 the highest pair.
#[test]
#[ignore = "needs llc-22"]
fn sgpr_budget_of_fresh_functions() {
    use CallingConvention::*;
    let mut rng = seeded();
    for processor in Processor::all().filter(|p| p.architecture() == Architecture::Amdgcn) {
        let os = rng.choice([Os::AmdHsa, Os::AmdPal, Os::Mesa3d, Os::Unknown]).unwrap();
        let mut features = format!("+wavefrontsize{}", rng.choice(processor.wave_sizes()).unwrap());
        if processor.generation() >= Generation::Gfx9 && rng.u32(0..4) == 0 {
            features += ",+enable-flat-scratch";
        }
        let target = Subtarget::for_os(processor, os).with_features(&features).unwrap();
        let (mut module, mut functions) = (String::new(), Vec::new());
        for n in 0..24 {
            let conventions = [Kernel, Kernel, C, Compute, Pixel];
            let convention = conventions[rng.usize(..if os == Os::AmdHsa { 3 } else { 5 })];
            let most = if rng.bool() { 24 } else { 120 };
            let (limit, waves) = (rng.u32(12..most), rng.u32(1..=10));
            let mut function = Function::new(convention).with_waves_per_eu(waves, None);
            function.sgpr_limit = Some(limit);
            functions.push(function);
            writeln!(
                module,
                "define {} void @f{n}(i32 %x) \"amdgpu-num-sgpr\"=\"{limit}\" \
                 \"amdgpu-waves-per-eu\"=\"{waves}\" {{ ret void }}",
                convention.name()
            )
            .unwrap();
        }
        let mut llc = llc_for(&target, &features);
        let mir = spirv_target_tests::stdout_of(llc.arg("-stop-after=finalize-isel"), module);
        let kept = Vec::from_iter(mir.split("sgprForEXECCopy: '$sgpr").skip(1));
        assert_eq!(kept.len(), functions.len());
        for (function, kept) in functions.iter().zip(kept) {
            let budget = target.sgpr_budget(function).unwrap();
            let first = if target.wave_size() == 32 { budget - 1 } else { (budget & !1) - 2 };
            let theirs = kept.split(['_', '\'']).next().unwrap();
            assert_eq!(first.to_string(), theirs, "{target} {features} {function:?}");
        }
    }
}

fn llc(target: &Subtarget, features: &str, module: &str) -> String {
    spirv_target_tests::stdout_of(&mut llc_for(target, features), module)
}

fn llc_for(target: &Subtarget, features: &str) -> Command {
    let mut llc = Command::new("llc-22");
    llc.arg(format!("-mtriple={}", target.triple()));
    llc.args([format!("-mcpu={}", target.processor()), format!("-mattr={features}")]);
    llc
}

fn fields<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = u32> + 'a {
    text.split(key).skip(1).map(|rest| rest.split_whitespace().next().unwrap().parse().unwrap())
}

/// A kernel whose inline assembly holds on to the LDS and the highest register of each bank.
fn kernel_ir(index: usize, (function, registers): &(Function, Registers)) -> String {
    let attributes = [
        function.flat_workgroup_size.map(|v| format!(r#""amdgpu-flat-work-group-size"="{v}""#)),
        function.waves_per_eu.map(|v| format!(r#""amdgpu-waves-per-eu"="{v}""#)),
        function
            .dynamic_vgpr_block
            .map(|v| format!(r#""amdgpu-dynamic-vgpr-block-size"="{}""#, v as u32)),
    ];
    let attributes = attributes.map(Option::unwrap_or_default).join(" ");
    let (mut global, mut operand, mut constraints) = (String::new(), String::new(), Vec::new());
    if let bytes @ 1.. = function.lds_bytes {
        global =
            format!("@lds{index} = internal addrspace(3) global [{bytes} x i8] poison, align 1");
        operand = format!("ptr addrspace(3) @lds{index}");
        constraints.push("s".to_owned());
    }
    for (bank, count) in [('v', registers.vgprs), ('a', registers.agprs), ('s', registers.sgprs)] {
        constraints.extend(count.checked_sub(1).map(|last| format!("~{{{bank}{last}}}")));
    }
    format!(
        "{global}\ndefine amdgpu_kernel void @k{index}() nounwind {attributes} {{\n\
         call void asm sideeffect \"\", \"{}\"({operand})\nret void\n}}\n",
        joined(constraints)
    )
}

fn random_type(rng: &mut Rng) -> String {
    let scalar = |rng: &mut Rng| match rng.u32(0..3) {
        0 => format!("ptr addrspace({})", rng.choice([0, 1, 2, 3, 4, 5, 6, 8]).unwrap()),
        1 => format!("i{}", rng.choice([1, 8, 16, 24, 32, 48, 64, 96, 128]).unwrap()),
        _ => rng.choice(["half", "bfloat", "float", "double"]).unwrap().to_owned(),
    };
    match rng.u32(0..8) {
        0 => format!("[{} x {}]", rng.u32(0..5), scalar(rng)),
        1 => format!("{{{}, {}, {}}}", scalar(rng), scalar(rng), scalar(rng)),
        2 => format!("<{{{}, {}}}>", scalar(rng), scalar(rng)),
        3 => format!("<{} x i{}>", rng.u32(2..9), 8 << rng.u32(0..4)),
        4 => format!("ptr addrspace(4) byref({}) align {}", scalar(rng), 1 << rng.u32(0..8)),
        5 => format!("ptr addrspace(4) byref(ptr addrspace({}))", rng.u32(7..10)),
        _ => scalar(rng),
    }
}
