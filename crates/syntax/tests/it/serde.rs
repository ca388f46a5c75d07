use std::collections::{BTreeMap, HashMap};

use serde::de::DeserializeSeed;
use serde_json::{Deserializer, json};
use spirv_target_attr::{Attribute, Context, TargetEnv, Vce};
use spirv_target_syntax::serde::Seed;

use crate::{VCE, env};

#[test]
fn a_seed_gives_back_the_same_handle() {
    let cx = Context::new();
    let original = spirv_target_syntax::parse_target_env(&cx, &env("Unknown:CPU:16, ")).unwrap();
    let json = serde_json::to_vec(&original).unwrap();
    let read = Seed::<TargetEnv<'_>>::new(&cx).deserialize(&mut Deserializer::from_reader(&*json));
    assert_eq!(read.unwrap(), original);
}

#[test]
fn derived_structs_use_the_global_context() {
    #[derive(Debug, serde::Deserialize)]
    struct Config {
        #[serde(deserialize_with = "spirv_target_syntax::serde::global")]
        any: Attribute<'static>,
        #[serde(default, deserialize_with = "spirv_target_syntax::serde::global")]
        env: Option<TargetEnv<'static>>,
    }
    let read = serde_json::from_value::<Config>;

    let config = read(json!({"any": env(""), "env": env("")})).unwrap();
    assert_eq!(config.env.map(Attribute::from), Some(config.any));
    assert_eq!(read(json!({"any": VCE})).unwrap().env, None);
    let error = read(json!({"any": VCE, "env": VCE})).unwrap_err();
    assert!(error.to_string().contains("expected #spirv.target_env"));
}

#[test]
fn handles_are_read_inside_collections() {
    let cx = Context::new();
    let triple = Vce::try_from(spirv_target_syntax::parse(&cx, VCE).unwrap()).unwrap();
    let lists = BTreeMap::from([("a".to_owned(), vec![Some(triple), None])]);
    let json = serde_json::to_value(&lists).unwrap();
    assert_eq!(Seed::<BTreeMap<_, _>>::new(&cx).deserialize(&json).ok(), Some(lists));

    let seed = Seed::<HashMap<String, Vec<Vce<'_>>>>::new(&cx);
    assert_eq!(seed.deserialize(json!({"a": [VCE]})).unwrap()["a"], [triple]);
    let error = seed.deserialize(json!({"a": [VCE, "#spirv.vce<v1.0, [Shadr], []>"]})).unwrap_err();
    assert!(error.to_string().contains("did you mean `Shader`?"));
}
