use std::fmt::Write;

use spirv_target_attr::Context;
use spirv_target_syntax::{ErrorKind, MAX_ALIASED_LIST_LEN, MAX_LIST_LEN, Parser, print};

use crate::{VCE, env, khr, limits, sizes};

fn scan(text: &str) -> Vec<Result<String, ErrorKind>> {
    let cx = Context::new();
    let found = Parser::new(&cx).scan(text);
    found
        .map(|found| found.map(|found| print(found.attribute)).map_err(|error| error.kind()))
        .collect()
}

#[test]
fn finds_attributes_wherever_they_stand_and_nowhere_else() {
    let text = format!(
        r#"// {VCE} "
        #map = affine_map<(d0) -> (d0)>
        #set = affine_set<(d0) : (d0 - 1 >= 0)>
        #target = #hal.executable.target<"vulkan", "a\" {VCE} //", {{env = {}}}>
        spirv.module Logical GLSL450 requires {VCE} {{
          %1 = "a.b"(%0#1) : (memref<4xf32, #spirv.storage_class<Uniform>>) -> !llvm.ptr loc(#loc)
        }}
        {{-# dialect_resources: {{ builtin: {{ weights: "0x{}" }} }} #-}}
        #spirv<entry_point_abi<>>"#,
        env(""),
        "AB".repeat(100_000),
    );
    assert_eq!(scan(&text), [Ok(env("")), Ok(VCE.into()), Ok("#spirv.entry_point_abi<>".into())]);
}

#[test]
fn spans_cover_the_attribute() {
    let (cx, text) = (Context::new(), format!("#a =  {VCE} // x\n[{VCE}]"));
    let spans: Vec<_> =
        Parser::new(&cx).scan(&text).map(|found| &text[found.unwrap().span]).collect();
    assert_eq!(spans, [VCE, VCE]);
}

#[test]
fn resolves_every_kind_of_alias() {
    let text = format!(
        "!byte = i8\n!element = !byte\n#scope = #spirv.scope<Device>\n#four = 4 : !byte
        #sizes = [1, #four]\n#group = array<i32: 8, -1>\n#shapes = [{}]
        memref.global @g : !byte = dense<0>
        #spirv.resource_limits<max_compute_workgroup_size = #sizes, cooperative_matrix_properties_khr = #shapes>
        #spirv.entry_point_abi<workgroup_size = #group>",
        khr("!element", "#scope"),
    );
    let shape = khr("i8", "<Device>");
    let both = format!(
        "max_compute_workgroup_size = [1, 4 : i8], cooperative_matrix_properties_khr = [{shape}]"
    );
    let abi = "#spirv.entry_point_abi<workgroup_size = [8, -1]>";
    assert_eq!(scan(&text), [Ok(shape), Ok(limits(&both)), Ok(abi.into())]);
}

#[test]
fn each_part_of_a_split_file_has_its_own_aliases() {
    let newer = VCE.replace("v1.0", "v1.5");
    let user = "#spirv.target_env<#v, #spirv.resource_limits<>>";
    let text = format!("#v = {VCE}\n{user}\n// -----\n#v = {newer}\n{user}\n// ---------\n{user}");
    let newer_env = env("").replace("v1.0", "v1.5");
    let expected = [VCE.into(), env(""), newer.clone(), newer_env.clone(), newer_env];
    assert_eq!(scan(&text), expected.map(Ok));

    let cx = Context::new();
    let parser = Parser::new(&cx);
    let aliases = parser.aliases(&text).unwrap();
    let at = |offset: Option<usize>| {
        print(parser.parse_at_with(&text, offset.unwrap(), &aliases).unwrap().0)
    };
    assert_eq!([at(text.find("#v,")), at(text.rfind("#v,"))], [VCE, &newer]);
}

#[test]
fn faulty_aliases() {
    let user = "#spirv.target_env<#v, #spirv.resource_limits<>>";
    for text in [
        format!("{user}\n#v = {VCE}"),
        format!("#v = #v\n{user}"),
        format!("#v = 4\n{user}"),
        format!("#v = #spirv.vce<>\n{user}"),
        format!("#v = {VCE}\n#v = {VCE}"),
    ] {
        assert!(scan(&text).contains(&Err(ErrorKind::Alias)), "{text}");
    }
    assert_eq!(scan("#map = affine_map<() -> ()>\n#map = affine_map<() -> ()>"), []);
}

#[test]
fn a_long_chain_of_aliases_does_not_recurse() {
    let mut text = format!("#a0 = {VCE}\n");
    (0..50_000).for_each(|link| writeln!(text, "#a{} = #a{link}", link + 1).unwrap());
    text += "#spirv.target_env<#a50000, #spirv.resource_limits<>>";
    assert_eq!(scan(&text), [Ok(VCE.into()), Ok(env(""))]);
}

#[test]
fn an_aliased_array_has_a_limit() {
    let abi = "#spirv.entry_point_abi<workgroup_size = #a>".to_owned();
    for (open, close, user) in [("[", "]", sizes("#a")), ("array<i32: ", ">", abi)] {
        let file = |len: usize| format!("#a = {open}{}1{close}\n{user}", "1, ".repeat(len - 1));
        assert!(scan(&file(MAX_ALIASED_LIST_LEN))[0].is_ok());
        assert_eq!(scan(&file(MAX_ALIASED_LIST_LEN + 1)), [Err(ErrorKind::Limit)]);
        assert_eq!(scan(&file(MAX_LIST_LEN + 1)), [Err(ErrorKind::Limit)]);
    }
}

#[test]
fn a_type_alias_before_an_equals_sign_may_be_a_use() {
    let text = "!t = i32\n!p = !llvm.ptr
        module attributes {dlti.dl_spec = #dlti.dl_spec<!t = dense<32> : vector<2xi64>,
                                                        !p = dense<64> : vector<4xi64>>} {
          emitc.global @g :
            !t = 3
        }";
    let cx = Context::new();
    let aliases = Parser::new(&cx).aliases(text).unwrap();
    let definitions = ["!t", "!p"].map(|name| aliases.definition(name, text.len()));
    assert_eq!(definitions, [text.find("i32"), text.find("!llvm.ptr")]);
    assert_eq!(scan("!t = i32\n!t = vector<2xi8>"), [Err(ErrorKind::Alias)]);
}

#[test]
fn goes_on_after_an_error_when_it_can_tell_where() {
    let text =
        format!("#spv.target_env<#spv.vce<>>\n#spirv.vec<>\n\"open\n{VCE}\n#spirv.vce<(\n{VCE}");
    assert_eq!(
        scan(&text),
        [
            Err(ErrorKind::Outdated),
            Err(ErrorKind::UnknownName),
            Err(ErrorKind::Syntax),
            Ok(VCE.into()),
            Err(ErrorKind::Syntax)
        ]
    );
}
