//! Whole files. The two beside this one are what `llc-22 -mcpu=gfx942 -stop-after=prologepilog`
//! printed for the module at their top, without and with `-simplify-mir`.

use spirv_target_amdgpu::mir::{ErrorKind, File, FrameIndex, Style};

use super::{BODY, HEAD, file_with, infos, reprint};

const FULL: &str = include_str!("full.mir");
const SIMPLIFIED: &str = include_str!("simplified.mir");

fn blocks(text: &str) -> Vec<&str> {
    File::parse(text).unwrap().functions().iter().map(|each| &text[each.span().unwrap()]).collect()
}

#[test]
fn llcs_output_is_canonical_and_each_style_gives_the_other() {
    assert_eq!(reprint(FULL, Style::Full), FULL);
    assert_eq!(reprint(SIMPLIFIED, Style::Simplified), SIMPLIFIED);
    assert_eq!(blocks(&reprint(FULL, Style::Simplified)), blocks(SIMPLIFIED));
    assert_eq!(blocks(&reprint(SIMPLIFIED, Style::Full)), blocks(FULL));
}

#[test]
fn values_are_typed_and_can_be_changed() {
    let mut file = File::parse(FULL).unwrap();
    let [fill, spill] = file.functions() else { panic!("there are two functions") };
    assert_eq!((fill.name(), fill.info().unwrap().lds_size), (Some("fill"), 256));
    assert_eq!(spill.info().unwrap().stack_ptr_offset_reg.unwrap().index(), Some(32));
    assert!(!spill.info().unwrap().mode.ieee);

    file.infos_mut().find(|(name, _)| *name == Some("fill")).unwrap().1.lds_size = 512;
    assert_eq!(
        file.reprint(Style::Full),
        FULL.replace("ldsSize:         256", "ldsSize:         512")
    );
}

#[test]
fn the_way_a_file_was_saved_is_kept() {
    let clean = reprint(FULL, Style::Simplified);
    let ways: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\u{feff}{text}"),
        |text| format!("# RUN: llc %s — naïve 🙂\n\n{text}"),
        |text| format!("%Föö bär\n{text}"),
        |text| text.replace("<stdin>", "größe 🙂"),
        |text| text.trim_end().to_owned(),
    ];
    for save in ways {
        assert_eq!(reprint(&save(FULL), Style::Simplified), save(&clean));
    }
}

#[test]
fn a_block_may_be_first_last_or_indented() {
    let tidy = "machineFunctionInfo:\n  maxKernArgAlign: 1";
    for (before, after) in [
        ("", ""),
        ("\u{feff}", "\n"),
        ("name: f\n", "\n\n# end"),
        ("---\n", "\n...\n---\nname: g\n"),
        ("---\n", "\n---\n---\n"),
        ("", "\n? body\n: x"),
        ("", "\n? # the key is below\n  body\n: x"),
    ] {
        for block in [
            "",
            " {}",
            " { }  ",
            " { ldsSize\n: 0 }",
            "\n  ldsSize: 0",
            "\n  mode:",
            "\n  ldsSize: |-\n    0",
        ] {
            let text = format!("{before}machineFunctionInfo:{block}{after}");
            assert_eq!(reprint(&text, Style::Simplified), format!("{before}{tidy}{after}"));
        }
    }
    assert_eq!(
        reprint("  machineFunctionInfo: {}\n  name: f\n", Style::Simplified),
        "  machineFunctionInfo:\n    maxKernArgAlign: 1\n  name: f\n"
    );
}

#[test]
fn only_a_functions_own_key_is_a_block() {
    let text = "--- |\n  machineFunctionInfo: {}\n...\n---\nname: machineFunctionInfo\n\
                # machineFunctionInfo: {}\nframeInfo:\n  machineFunctionInfo: {}\n";
    assert_eq!(reprint(text, Style::Full), text);
}

#[test]
fn comments_move_with_their_keys() {
    let text = "\
machineFunctionInfo: # head
# CHECK: occupancy
  occupancy: 4   # measured
  gdsSize: 0 # a default
  wwmReservedRegs: [ '$vgpr1', # one
    # two
    \"$vgpr2\" ] # three
  mode: { ieee: &a#b off,
    # no key follows
    } # closed
  # below
name: f
";
    let expected = "\
machineFunctionInfo: # head
  maxKernArgAlign: 1
  # a default
  mode:
    ieee:            false # closed
# CHECK: occupancy
  occupancy:       4 # measured
  wwmReservedRegs:
    - '$vgpr1' # one
    # two
    - '$vgpr2' # three
    # no key follows
  # below
name: f
";
    assert_eq!(reprint(text, Style::Simplified), expected);
    assert_eq!(reprint(expected, Style::Simplified), expected);
}

#[test]
fn text_that_llvm_ignores_in_a_scalar_is_reported() {
    let text = file_with("{ frameOffsetReg: '/* fp */ $sgpr33 ; as in the ABI' }");
    let file = File::parse(&text).unwrap();
    let [before, after] = file.warnings() else { panic!("there are two warnings") };
    assert!(before.message().contains("/* fp */") && after.message().contains("; as in the ABI"));
}

#[test]
fn a_frame_index_is_held_to_the_functions_objects() {
    let read = |index: &str| {
        let frame = "fixedStack:\n  - { id: 0 }\nstack:\n  - { id: 5 }\n  - { id: 6 }\n";
        let text = format!("{HEAD}machineFunctionInfo: {{ scavengeFI: '{index}' }}\n{frame}{BODY}");
        let file = File::parse(&text).ok()?;
        Some((file.functions()[0].info()?.scavenge_frame_index?, file.warnings().len()))
    };
    assert_eq!(read("%stack.1"), Some((FrameIndex::Stack(1), 0)));
    assert_eq!(read("%stack.-1"), Some((FrameIndex::Fixed(0), 0)));
    assert_eq!(read("%stack.0.name"), Some((FrameIndex::Stack(0), 1)));
    // llc prints such files, and then refuses them.
    assert_eq!(read("%stack.6"), Some((FrameIndex::Stack(6), 1)));
    for missing in ["%stack.2", "%stack.-2", "%fixed-stack.1", "%fixed-stack.-1"] {
        assert_eq!(read(missing), None, "{missing}");
    }
}

#[test]
fn what_cannot_be_reprinted_is_refused() {
    let kind = |text: &str| infos(text).unwrap_err().kind();
    assert_eq!(kind("define void @f() { ret void }\n"), ErrorKind::Shape);
    assert_eq!(kind(&FULL.replace("amdgcn-amd-amdhsa", "aarch64")), ErrorKind::Unsupported);
    assert_eq!(kind("{ name: f,\n machineFunctionInfo: {} }"), ErrorKind::Unsupported);
    assert_eq!(kind("name: f\n\0machineFunctionInfo: {}"), ErrorKind::Yaml);
    assert_eq!(kind("machineFunctionInfo: { ldsSize: 1"), ErrorKind::Yaml);
    // llc reads this, but YAML wants the later lines indented.
    assert_eq!(kind(&file_with("{ ldsSize: 1,\ngdsSize: 2 }")), ErrorKind::Yaml);
}

#[test]
fn long_bodies_and_comments_are_within_the_limits() {
    let (comments, code) = ("# CHECK: [\n".repeat(110_000), "  S_NOP 0, [\n".repeat(180_000));
    let function = "name: f\nmachineFunctionInfo: {}\nbody: | # é\n";
    let text = format!("\u{feff}{comments}--- |\n{code}...\n{comments}---\n{function}{code}...\n");
    assert_eq!(infos(&text).unwrap().len(), 1);
}

#[test]
fn limits_are_errors_and_messages_stay_short() {
    for block in [
        format!("\n  {}1", "- ".repeat(100_000)),
        format!("{{}}\nframeInfo:\n  {}1", "- ".repeat(100_000)),
        format!("\n  wwmReservedRegs:\n{}", "  - $m0\n".repeat(70_000)),
        format!("{{}}\nframeInfo:\n- [{}1]", "1,".repeat(600_000)),
        format!("{{}}\nframeInfo:\n{}", "- &a 1\n".repeat(70_000)),
        format!("\n{}  ldsSize: 1", "#\n".repeat((1 << 20) + 1)),
    ] {
        assert_eq!(infos(&file_with(&block)).unwrap_err().kind(), ErrorKind::Limit);
    }
    assert_eq!(infos(&"---\na:\n".repeat(200_001)).unwrap_err().kind(), ErrorKind::Limit);

    let error = infos(&file_with(&format!("\n  ldsSize: \"\\e{}\"", "9".repeat(1 << 20))));
    let message = error.unwrap_err().to_string();
    assert!(message.len() < 300 && !message.contains('\u{1b}'), "{message}");
}
