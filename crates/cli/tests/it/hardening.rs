//! What every command does with huge, deep, oddly saved or unprintable input.

use std::fs::File;
use std::process::Stdio;

use crate::{Folder, Run, UNTIDY};

const MLIR: &str = "\
#e = #spirv.target_env<#spirv.vce<v1.3,[Shader,Int64],[]>,
  #spirv.resource_limits<>>
gpu.module @m {
  gpu.func @kernel(%data: memref<64xf64>) kernel { // A comment.
    gpu.return
  }
}
";
const JSON: &str = r#"{
  "VkPhysicalDeviceProperties": { "deviceName": "Example", "apiVersion": 4198400 }
}
"#;
const VULKANINFO: &str = include_str!("../../../resolve/tests/it/reports/fixtures/vulkaninfo.txt");
const MIR: &str = "---\nname: kernel\nmachineFunctionInfo:\n  ldsSize: 16\n...\n";
const ASSEMBLY: &str = include_str!("../../../amdgpu/tests/it/assembly/gfx942.s");
const SPIRV: &[u8] = include_bytes!("../../../check/tests/shaders/shared_87k.spv");

/// Each command that reads a text file, with a file for it. `FILE` stands for its name.
const READERS: &[(&str, &str)] = &[
    ("print FILE", MLIR),
    ("fmt FILE", MLIR),
    ("resolve FILE", MLIR),
    ("lower FILE --backend rocdl", MLIR),
    ("lower FILE --backend rocdl --json", MLIR),
    ("check FILE --target vulkan1.0", MLIR),
    ("check FILE --target vulkan1.0 --json", MLIR),
    ("needs FILE", MLIR),
    ("needs FILE --json", MLIR),
    ("resolve FILE --json", JSON),
    ("show FILE", JSON),
    ("show FILE#0", VULKANINFO),
    ("diff FILE#0 vulkan1.3", VULKANINFO),
    ("common FILE vulkan1.3", JSON),
    ("amdgpu mir FILE", MIR),
    ("amdgpu mir FILE --json", MIR),
    ("amdgpu occupancy FILE", ASSEMBLY),
    ("amdgpu occupancy FILE --json", ASSEMBLY),
];

const CONTROLS: &str = "\u{1b}[2J\u{7}\u{9b}\u{202e}";

fn run_on(line: &str, name: &str, contents: impl AsRef<[u8]>) -> Run {
    let arguments = Vec::from_iter(line.split(' ').map(|word| word.replace("FILE", name)));
    Folder::new().with(name, contents).run(&Vec::from_iter(arguments.iter().map(String::as_str)))
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes_of).collect()
}

#[track_caller]
fn assert_harmless(line: &str, text: &str) {
    let steers = |it: char| it.is_control() && !"\n\t".contains(it) || it == '\u{202e}';
    assert!(!text.contains(steers), "{line}: {text:?}");
}

/// A file that starts with these bytes, and goes on with zeros that take no room.
#[cfg(unix)]
fn sparse(start: &[u8], len: u64) -> Folder {
    let folder = Folder::new().with("huge", start);
    File::options().write(true).open(folder.path("huge")).unwrap().set_len(len).unwrap();
    folder
}

/// Runs a line of shell in which `$0` is the binary.
#[cfg(target_os = "linux")]
fn shell(folder: &Folder, line: &str) -> Run {
    let mut command = std::process::Command::new("sh");
    command.args(["-c", line, env!("CARGO_BIN_EXE_spirv-target")]).current_dir(folder.path(""));
    Run::from(command.env("NO_COLOR", "1").output().unwrap())
}

#[cfg(unix)]
#[test]
fn each_format_is_refused_by_its_own_limit() {
    let wide = utf16(JSON, u16::to_le_bytes);
    for (line, start, limit, message) in [
        ("show huge", JSON.as_bytes(), 64 << 20, "64 MiB for a device report"),
        ("resolve huge#0", VULKANINFO.as_bytes(), 64 << 20, "64 MiB for a device report"),
        ("diff gfx942 huge", &wide, 64 << 20, "64 MiB for a device report"),
        ("needs huge", SPIRV, 1 << 30, "1 GiB for a SPIR-V module"),
        ("amdgpu mir huge", MIR.as_bytes(), 1 << 30, "1 GiB for MIR"),
        ("amdgpu occupancy huge", ASSEMBLY.as_bytes(), 1 << 30, "1 GiB for assembly"),
        ("print huge", b"", 8 << 30, "8 GiB for MLIR"),
        ("resolve huge", MLIR.as_bytes(), 8 << 30, "8 GiB for MLIR"),
        ("needs huge", MLIR.as_bytes(), 8 << 30, "8 GiB for MLIR"),
        ("lower huge --backend nvvm", MLIR.as_bytes(), 8 << 30, "8 GiB for MLIR"),
    ] {
        let run = sparse(start, limit + 1).run(&Vec::from_iter(line.split(' ')));
        run.assert_says(2, &format!("huge: it is larger than the limit of {message}"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_is_refused() {
    for (line, message) in [
        ("yes '{' | \"$0\" show -", "larger than the limit of 64 MiB"),
        ("yes | \"$0\" print -", "memory ran out before the limit of 8 GiB"),
        ("\"$0\" fmt /dev/zero", "NUL bytes"),
    ] {
        shell(&Folder::new(), &format!("ulimit -v 200000; {line}")).assert_says(2, message);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_to_decode_is_an_error() {
    for start in [&b"\xff\xfea\0"[..], b"// Latin-1, as in caf\xe9"] {
        let run = shell(&sparse(start, 150 << 20), "ulimit -v 220000; \"$0\" print huge");
        run.assert_says(2, "not enough memory to decode");
    }
}

#[test]
fn a_list_in_a_function_is_refused_before_its_end() {
    let strides = format!("f64, strided<[{}1]>", "1,".repeat(1 << 20));
    let run = run_on("lower FILE --backend nvvm", "a", MLIR.replace("f64", &strides));
    run.assert_says(2, "more than 1048576 items");
}

#[test]
fn a_file_is_whole_wherever_the_first_read_ends() {
    for len in [(4 << 20) - 1, 4 << 20, (4 << 20) + 1] {
        let text = format!("//{}\n{UNTIDY}", "x".repeat(len - UNTIDY.len() - 3));
        assert_eq!(run_on("print FILE", "a", text).success().trim_end(), crate::TIDY);
    }
}

#[test]
fn weights_pass_through_lowering_unchanged() {
    let with_weights = |hex: &str| {
        let weights = format!("dense<\"0x{hex}\"> : tensor<1xi8>");
        let body =
            MLIR.replace("gpu.return", &format!("%w = arith.constant {weights}\ngpu.return"));
        format!("#before = {weights}\n{body}#after = {weights}\n")
    };
    let lower = |hex| run_on("lower FILE --backend nvvm", "a", with_weights(hex)).stdout;
    let (hex, small) = ("AB".repeat(10_000), lower("C0FFEE"));
    assert_eq!(small.matches("C0FFEE").count(), 3);
    assert!(lower(&hex) == small.replace("C0FFEE", &hex));
}

#[test]
fn deep_nesting_is_an_error_in_every_format() {
    let deep = |opening: &str| opening.repeat(50_000);
    let set = format!(".amdhsa_next_free_vgpr {}", deep("("));
    for (line, text) in [
        ("print FILE", format!("#spirv.vce<{}", deep("["))),
        ("lower FILE --backend nvvm", deep("module {")),
        ("needs FILE", MLIR.replace("f64", &deep("memref<"))),
        ("show FILE", JSON.replace("4198400", &deep("["))),
        ("show FILE", deep("{\"profiles\":")),
        ("amdgpu mir FILE", MIR.replace("16", &deep("["))),
        ("amdgpu mir FILE", format!("---\nx:\n{}", deep("- "))),
        ("amdgpu occupancy FILE", bare_kernel("k").replace(".amdhsa_next_free_vgpr ", &set)),
    ] {
        let run = run_on(line, "deep", text);
        run.assert_says(2, "deep:");
        assert!(run.stderr.len() < 2000, "{line}");
    }
}

fn bare_kernel(name: &str) -> String {
    format!(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\n.amdhsa_kernel {name}\n\
         .amdhsa_next_free_vgpr 4\n.amdhsa_next_free_sgpr 16\n.end_amdhsa_kernel\n"
    )
}

#[test]
fn a_message_about_a_huge_word_is_short_and_names_the_file() {
    let word = "x".repeat(1 << 20);
    let named = MLIR.replace("@kernel", &format!("@{word}"));
    for (line, text) in [
        ("fmt FILE", MLIR.replace("Shader", &word)),
        ("lower FILE --backend nvvm", MLIR.replace("f64", &word)),
        ("lower FILE --backend nvvm --target vulkan1.0", named.clone()),
        ("needs FILE", named.replace("memref<64xf64>", "memref<*xf32>")),
        ("needs FILE --entry other", named),
        ("show FILE", JSON.replace("4198400", &format!("\"{word}\""))),
        ("show FILE", VULKANINFO.replace("Example", &word)),
        ("amdgpu mir FILE", MIR.replace("16", &word)),
        ("amdgpu mir FILE", MIR.replace("ldsSize", &word)),
        ("amdgpu occupancy FILE", bare_kernel("k").replace("gfx900", &word)),
        ("amdgpu occupancy FILE", bare_kernel(&word).replace("vgpr 4", "vgpr x")),
    ] {
        let run = run_on(line, "long.txt", text);
        assert!(run.stderr.len() < 4000, "{line}: {} bytes", run.stderr.len());
        assert!(run.status != 0 && run.stderr.contains("long.txt"), "{line}: {}", run.stderr);
    }
}

#[test]
fn one_huge_name_does_not_pad_every_row() {
    let others = String::from_iter((0..100).map(|index| bare_kernel(&format!("k{index}"))));
    let run = run_on("amdgpu occupancy FILE", "a.s", bare_kernel(&"x".repeat(100_000)) + &others);
    assert_eq!(run.stdout.lines().count(), 102, "{}", run.stderr);
    assert!(run.stdout.len() < 200_000);
}

// Spelling the alias out at each use would print 16 GB, which takes many minutes.
#[test]
fn a_big_alias_is_not_spelled_out_at_each_use() {
    let uses = "#spirv.target_env<#v, #spirv.resource_limits<>>\n".repeat(20_000);
    let text = format!("#v = #spirv.vce<v1.3, [{}Int8], []>\n{uses}", "Shader, ".repeat(100_000));
    assert!(run_on("fmt FILE", "a", &text).success() == text);
    assert_eq!(run_on("print --unique FILE", "a", &text).success().lines().count(), 2);
}

#[test]
fn a_file_gives_the_same_result_however_it_was_saved_or_named() {
    // The commands that reprint a file keep its encoding and its line ends.
    let plain = |run: Run, name: &str| {
        let text = encoding_rs::UTF_8.decode(&run.bytes).0.replace('\r', "").replace(name, "FILE");
        (run.status, Vec::from_iter(text.split_whitespace()).join(" "))
    };
    for &(line, text) in READERS {
        let clean = plain(run_on(line, "clean.txt", text), "clean.txt");
        assert!(clean.0 != 2 && !clean.1.is_empty(), "{line}");
        // Without its closing blank lines, this report cannot be told from one that was cut off.
        let unended = if text == VULKANINFO { text } else { text.trim_end() };
        let windows = text.replace('\n', "\r\n");
        for (name, bytes) in [
            ("a b é#1.txt", unended.into()),
            ("bom.txt", format!("\u{feff}{windows}").into()),
            ("little.txt", utf16(&windows, u16::to_le_bytes)),
            ("big.txt", utf16(text, u16::to_be_bytes)),
        ] {
            assert_eq!(plain(run_on(line, name, bytes), name), clean, "{line} on {name}");
        }
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_messages() {
    let others = ["devices", "completions zsh", "amdgpu info gfx942", "--help"];
    for (line, text) in READERS.iter().copied().chain(others.map(|line| (line, ""))) {
        let (folder, arguments) =
            (Folder::new().with("FILE", text), Vec::from_iter(line.split(' ')));
        let (open, writer) = (folder.run(&arguments), std::io::pipe().unwrap().1);
        let mut command = folder.command(&arguments);
        let closed = Run::from(command.stdin(Stdio::null()).stdout(writer).output().unwrap());
        assert_eq!((closed.status, closed.stderr), (open.status, open.stderr), "{line}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for (line, text) in READERS {
        let run = shell(&Folder::new().with("FILE", text), &format!("\"$0\" {line} >/dev/full"));
        run.assert_says(2, "cannot write the output");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_leaves_the_original_and_nothing_else() {
    let text = UNTIDY.repeat(1000);
    let folder = Folder::new().with("a.mlir", &text);
    let run = shell(&folder, "trap '' XFSZ; ulimit -f 4; \"$0\" fmt -i a.mlir");
    run.assert_says(2, "cannot write a.mlir");
    assert_eq!(folder.read("a.mlir"), text.as_bytes());
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn no_control_character_in_a_name_is_shown() {
    let in_json = "\\u001b[2J\\u0007\u{9b}\u{202e}";
    let in_mlir = "@\"\\1B[2J\\07\u{9b}\u{202e}\"";
    for &(line, text) in READERS {
        let text = match text {
            MLIR => text.replace("@kernel", in_mlir),
            JSON => text.replace("Example", in_json),
            MIR => text.replace("kernel", "\"\\e[2J\\a\\x9b\\u202e\""),
            ASSEMBLY => bare_kernel(CONTROLS) + &bare_kernel("other"),
            _ => text.replace("Example", CONTROLS),
        };
        let run = run_on(line, &format!("a{CONTROLS}"), text);
        assert_ne!(run.status, 2, "{line}: {}", run.stderr);
        assert_harmless(line, &run.stderr);
        // A reprinted file keeps its bytes, except on a terminal.
        if !["fmt FILE", "lower FILE --backend rocdl"].contains(&line) {
            assert_harmless(line, &run.stdout);
        }
    }
}

#[test]
fn no_control_character_in_an_argument_is_shown() {
    for line in [
        "X",
        "print --X",
        "show X",
        "show rtx4090@X",
        "devices X",
        "needs a --spec X",
        "lower a --backend X",
        "amdgpu info X",
        "amdgpu occupancy gfx942 --lds X",
        "amdgpu attr gfx942 X",
        "amdgpu call gfx942 X",
    ] {
        let arguments = Vec::from_iter(line.split(' ').map(|word| word.replace('X', CONTROLS)));
        let run = Folder::new().run(&Vec::from_iter(arguments.iter().map(String::as_str)));
        assert!(run.status != 0 && run.stderr.contains("\\u{1b}"), "{line}: {}", run.stderr);
        assert_harmless(line, &(run.stdout + &run.stderr));
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script, of util-linux"]
fn a_reprinted_file_cannot_steer_a_terminal() {
    let (mlir, mir) = (MLIR.replace("comment", CONTROLS), format!("# {CONTROLS}\n{MIR}"));
    let folder = Folder::new().with("a", mlir).with("b", mir);
    for line in ["fmt a", "lower a --backend nvvm", "amdgpu mir b"] {
        let run = shell(&folder, &format!("script -qec \"'$0' {line}\" /dev/null"));
        assert!(run.status == 0 && run.stdout.contains("\\u{1b}[2J"), "{line}: {}", run.stdout);
        assert_harmless(line, &run.stdout.replace("\r\n", "\n"));
    }
}
