use spirv_target_attr::Context;
use spirv_target_syntax::Parser;

use crate::{env, khr, limits, nv};

#[track_caller]
fn assert_formats(text: &str, expected: &str, kept: usize) {
    let cx = Context::new();
    let formatted = Parser::new(&cx).format(text).unwrap();
    assert_eq!((formatted.to_string().as_str(), formatted.kept().len()), (expected, kept));
    assert_eq!(Parser::new(&cx).format(expected).unwrap().edits(), []);
}

#[test]
fn changes_attributes_and_nothing_else() {
    let file = |text: &str| format!("\u{feff}//  #spirv.vce< >\r\nm  {{a={text} , b = \"é\"}}\t");
    let untidy = env("Unknown : CPU\r\n: 0x10 ,")
        .replace("#spirv.vce<v1.0, [Shader], []>", "#spirv<vce<v1.0,[Shader],[]>>");
    assert_formats(&file(&untidy), &file(&env("Unknown:CPU:16, ")), 0);
}

#[test]
fn a_comment_keeps_only_the_attribute_that_it_is_directly_in() {
    assert_formats(
        "#spirv.target_env< #spirv.vce<v1.0,[],[]>, // Why.\n #spirv.resource_limits< > >",
        "#spirv.target_env< #spirv.vce<v1.0, [], []>, // Why.\n #spirv.resource_limits<> >",
        1,
    );
    assert_formats(
        "#spirv.target_env< #spirv.vce<v1.0, // Why.\n[],[]>,#spirv.resource_limits< > >",
        "#spirv.target_env<#spirv.vce<v1.0, // Why.\n[],[]>, #spirv.resource_limits<>>",
        1,
    );
}

#[test]
fn an_attribute_that_ends_in_a_comment_is_kept() {
    let text = env("").replace("<>", "< // >\n");
    assert_formats(&text, &text, 1);
}

#[test]
fn aliases_for_attributes_stay_in_their_places() {
    let shape = khr("f16", "<Device>");
    let file = |fields: String| format!("#k = {shape}\n#n = {}\n{}", nv(), limits(&fields));
    assert_formats(
        &file(format!(
            "cooperative_matrix_properties_nv=[#n],cooperative_matrix_properties_khr=[#k,{shape},#k]"
        )),
        &file(format!(
            "cooperative_matrix_properties_khr = [#k, {shape}, #k], cooperative_matrix_properties_nv = [#n]"
        )),
        0,
    );
}

#[test]
fn other_aliases_are_never_expanded() {
    for text in [
        format!("!t = f16\n{}", khr(" !t", "<Device>")),
        format!("#s = #spirv.scope<Device>\n{}", khr("f16", " #s")),
        format!(
            "#a = [128 : i32, 128 : i32, 64 : i32]\n{}",
            limits("max_compute_workgroup_size=#a")
        ),
    ] {
        assert_formats(&text, &text, 1);
    }
}
