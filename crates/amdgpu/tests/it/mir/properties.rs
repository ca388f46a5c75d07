//! What holds for any block.

use fastrand::Rng;
use spirv_target_amdgpu::mir::{File, FunctionInfo, Style};

use super::{BODY, HEAD, generate, infos, reprint};

const STYLES: [Style; 2] = [Style::Full, Style::Simplified];

#[test]
fn a_value_survives_being_printed_and_read() {
    let mut random = Rng::with_seed(1);
    for _ in 0..200 {
        let mut info = generate::info(&mut random);
        info.is_chain_function = random.bool();
        info.dynamic_vgpr_block_size = random.u32(..3) * 16;
        info.scratch_reserved_for_dynamic_vgprs = random.u32(..3) * 448;
        info.occupancy -= 1;
        for style in STYLES {
            assert_eq!(info.to_yaml(style).parse::<FunctionInfo>().as_ref(), Ok(&info));
        }
    }
}

#[test]
fn reprinting_keeps_values_comments_and_all_outside_the_block() {
    let mut random = Rng::with_seed(2);
    let head = format!("{HEAD}{}", generate::FRAME);
    let mut accepted = 0;
    for _ in 0..600 {
        let text = format!("{head}machineFunctionInfo: {}\n{BODY}", generate::text(&mut random));
        let Ok(values) = infos(&text) else { continue };
        accepted += 1;
        for style in STYLES {
            let printed = reprint(&text, style);
            assert!(printed.starts_with(&head) && printed.ends_with(BODY), "{text}");
            assert_eq!(infos(&printed).as_ref(), Ok(&values), "{text}");
            assert_eq!(comments(&printed), comments(&text), "{text}");
            assert_eq!(reprint(&printed, style), printed, "{text}");
        }
    }
    assert!(accepted > 200, "only {accepted} were valid");
}

#[test]
fn damaged_text_is_refused_at_a_real_place_or_reprinted_faithfully() {
    const PIECES: &[&str] = &[
        "",
        "\n",
        "\r",
        " ",
        "\t",
        "#",
        " #",
        "'",
        "\"",
        "\\",
        ":",
        ",",
        "- ",
        "? ",
        "[",
        "]",
        "{",
        "}",
        "|",
        ">-\n     ",
        "&a ",
        "!t ",
        "%",
        "é",
        "🙂",
        "\u{feff}",
        "\n---\n",
        "\n...\n",
    ];
    let mut random = Rng::with_seed(3);
    for _ in 0..2000 {
        let tail = ["", "\n", "\nname: f"][random.usize(..3)];
        let mut text = format!("machineFunctionInfo: {}{tail}", generate::text(&mut random));
        for _ in 0..random.u8(1..4) {
            let start = random.usize(..=text.len());
            let range = start..start + random.usize(..3);
            if text.get(range.clone()).is_some() {
                text.replace_range(range, PIECES[random.usize(..PIECES.len())]);
            }
        }
        match File::parse(&text) {
            Ok(file) => {
                let printed = file.reprint(Style::Simplified);
                assert!(
                    File::parse(&printed).is_ok_and(|again| contents(&again) == contents(&file)),
                    "{text:?}"
                );
            }
            Err(error) => assert!(text.get(error.span()).is_some(), "{text:?}"),
        }
    }
}

fn contents<'a>(file: &'a File<'_>) -> Vec<(Option<&'a str>, Option<&'a FunctionInfo>)> {
    file.functions().iter().map(|function| (function.name(), function.info())).collect()
}

fn comments(text: &str) -> Vec<&str> {
    let mut words = Vec::from_iter(text.split_whitespace().filter(|word| word.starts_with('é')));
    words.sort_unstable();
    words
}
