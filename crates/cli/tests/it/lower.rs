//! `spirv-target lower`

use serde_json::{Value, json};

use crate::{Folder, Run};

const KERNEL: &str = "\
gpu.module @m {
  gpu.func @k(%i: index, %m: memref<4xf32>)
      workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>>)
      private(%p: memref<f32, #gpu.address_space<private>>) kernel attributes {
      known_block_size = array<i32: 16, 16, 2>, known_cluster_size = array<i32: 1, 1, 1>} {
    gpu.return
  }
  gpu.func @helper() { gpu.return }
}
";

const SMALL: &str = "#spirv.target_env<#spirv.vce<v1.3, [Shader], []>, \
    #spirv.resource_limits<max_compute_workgroup_invocations = 256>>";

fn lower(text: impl AsRef<[u8]>, backend: &str, flags: &[&str]) -> Run {
    let args = [&["lower", "k.mlir", "--backend", backend], flags].concat();
    Folder::new().with("k.mlir", text).run(&args)
}

#[test]
fn the_finishing_pipeline_carries_the_options() {
    let flags = ["--target", "gfx90a:xnack-", "--bare-ptr", "--index-bitwidth", "32"];
    let run = lower(KERNEL, "rocdl", &flags);
    run.assert_says(
        0,
        "mlir-opt --pass-pipeline='builtin.module(gpu.module(lower-affine,convert-scf-to-cf,\
         convert-gpu-to-rocdl{chipset=gfx90a index-bitwidth=32 use-bare-ptr-memref-call-conv=1},\
         reconcile-unrealized-casts))'",
    );
    assert!(run.stdout.starts_with("gpu.module @m {\n  llvm.mlir.global internal @__wg_k_0()"));
}

#[test]
fn each_option_has_a_flag() {
    let plain = lower(KERNEL, "nvvm", &[]).stdout;
    for (flag, shows) in [
        ("--index-bitwidth=16", "%i.raw: i16"),
        ("--bare-ptr", "%m.data: !llvm.ptr)"),
        ("--alloca-address-space=5", "(i64) -> !llvm.ptr<5>"),
        ("--workgroup-address-space=4", "addr_space = 4"),
        ("--address-space-map=none=2,global=7", "%m.base: !llvm.ptr<2>"),
        ("--kernel-attribute=my.entry", "gpu.kernel, my.entry,"),
        ("--kernel-attribute=", "gpu.kernel, gpu.known_block_size"),
        ("--block-size-attribute=my block", "\"my block\" = array<i32: 16, 16, 2>"),
        ("--cluster-size-attribute=my.cluster", "my.cluster = array<i32: 1, 1, 1>"),
        ("--kernel-calling-convention=ptx_kernel", "llvm.func ptx_kernelcc @k"),
        ("--non-kernel-calling-convention=spir_funccc", "llvm.func spir_funccc @helper"),
        ("--workgroup-attributions-as-arguments", "%w.data: !llvm.ptr<3> {llvm.noalias"),
    ] {
        let run = lower(KERNEL, "nvvm", &[flag]);
        assert!(run.stdout.contains(shows) && !plain.contains(shows), "{flag}: {}", run.stdout);
    }
    let run = lower(KERNEL, "llvm-spv", &["--workgroup-attributions-as-arguments=false"]);
    assert!(run.stdout.contains("llvm.mlir.global"));
    lower(KERNEL, "nvvm", &["--address-space-map=shared=3"]).assert_says(2, "`workgroup`");
    lower(KERNEL, "nvvm", &["--index-bitwidth=0"]).assert_says(2, "1..=64");
    lower(KERNEL, "vulkan", &[]).assert_says(2, "rocdl, nvvm, llvm-spv");
}

#[test]
fn the_target_is_the_flag_or_else_the_file() {
    let message = "`k` does not fit: 16 x 16 x 2 = 512 invocations; this target allows 256";
    let own = KERNEL.replace("@m", &format!("@m [{SMALL}]"));
    for run in [lower(KERNEL, "nvvm", &["--target", SMALL]), lower(&own, "nvvm", &[])] {
        run.assert_says(1, message);
        run.assert_says(1, "k.mlir:5:7");
        assert_eq!(run.stdout, "");
    }
    assert_eq!(lower(&own, "nvvm", &["--target", "rtx4090"]).status, 0);
    assert_eq!(lower(KERNEL.replace("16, 16, 2", "4096, 64, 1"), "nvvm", &[]).status, 0);
    lower(KERNEL.replace("16, 16, 2", "0, 1, 1"), "nvvm", &[]).assert_says(1, "is 0 along x");
}

#[test]
fn a_refused_file_shows_its_warnings_too() {
    let text = KERNEL
        .replace("%i: index", "%i: index {llvm.signext}")
        .replace("@helper()", "@helper(%b: i8 {llvm.zeroext})");
    for emit in ["--emit=mlir", "--emit=manifest"] {
        let run = lower(&text, "nvvm", &["--target", SMALL, emit]);
        run.assert_says(1, "warning: in `k`, the argument `i` loses `llvm.signext`");
        run.assert_says(1, "warning: in `helper`, the argument `b` loses `llvm.zeroext`");
        run.assert_says(1, "error: `k` does not fit");
    }
}

#[test]
fn bad_input_exits_with_2() {
    let run = lower(KERNEL.replace("%i: index", "%i index"), "rocdl", &[]);
    run.assert_says(2, "expected `:`, found `index`\n --> k.mlir:2:18");
    let reduce = KERNEL.replacen("gpu.return", "%s = gpu.all_reduce add %i {} : (i1) -> i1", 1);
    let run = lower(reduce, "rocdl", &[]);
    run.assert_says(2, "k.mlir:6:10");
    run.assert_says(2, "mlir-opt --test-gpu-rewrite");
    lower(KERNEL.replace("<4xf32>", "<?xf32>"), "nvvm", &["--bare-ptr"]).assert_says(2, ":2:26");
    lower("module {}", "rocdl", &[]).assert_says(2, "no `gpu.func` in k.mlir");
    lower(KERNEL, "rocdl", &["--target", "gfx9999"]).assert_says(2, "gfx9999");
    lower([KERNEL.as_bytes(), b"// \xe9"].concat(), "rocdl", &[]).assert_says(2, "not valid UTF-8");
}

#[test]
fn the_manifest_lists_kernels_with_their_processor() {
    let flags = ["--target", "gfx942", "--bare-ptr", "--emit", "manifest"];
    let manifest: Value = serde_json::from_str(&lower(KERNEL, "rocdl", &flags).success()).unwrap();
    let [kernel] = &manifest["kernels"].as_array().unwrap()[..] else { panic!("{manifest}") };
    let facts = [&kernel["module"], &kernel["name"], &kernel["arguments"][1]["offset"]];
    assert_eq!(facts, [&json!("m"), &json!("k"), &json!(8)]);
    assert_eq!(kernel["amdgpu"]["processor"], "gfx942");
    assert!(lower(KERNEL, "nvvm", &["--json"]).success().contains("\"workgroupBytes\": 16"));
    let steering = lower(KERNEL.replace("@k(", "@\"é\\C2\\9B\"("), "nvvm", &["--json"]).success();
    assert!(steering.contains("\"name\": \"é\\u009b\""), "{steering}");
}

#[test]
fn every_encoding_gives_text_that_mlir_reads() {
    let clean = lower(KERNEL, "rocdl", &[]).bytes;
    let marked = format!("\u{feff}{KERNEL}");
    assert_eq!(lower(&marked, "rocdl", &[]).bytes, clean);
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(marked.encode_utf16().flat_map(bytes_of));
        assert_eq!(lower(bytes, "rocdl", &[]).bytes, clean);
    }
    assert_eq!(Folder::new().pipe(&["lower", "-", "--backend", "rocdl"], KERNEL).bytes, clean);
}

#[test]
fn no_message_is_left_out() {
    let kernel = |n| format!("gpu.func @\"k\\1b{n}\"(%a: i8 {{llvm.signext}}) {{ gpu.return }}");
    let lines = Vec::from_iter((10..40).map(kernel));
    let text = format!("gpu.module @m {{\n{} {}\n}}", lines[..29].join("\n"), lines[29]);
    let run = lower(text, "nvvm", &[]);
    assert_eq!(run.stderr.matches("loses `llvm.signext`").count(), 30);
    run.assert_says(0, "k.mlir:30:20: warning: in `k\\u{1b}38`, the argument `a` loses");
    run.assert_says(0, "k.mlir:30:77: warning: in `k\\u{1b}39`");
}
