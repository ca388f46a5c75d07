//! What a target allows, against MLIR's own library.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use spirv_target::*;
use spirv_target_tests::{checkout, link_with_mlir, stdout_of};

fn our_answers(env: TargetEnv<'_>) -> BTreeSet<String> {
    let capabilities = env.triple().allowed_capabilities().iter().map(Named::mlir_name);
    let extensions = env.triple().allowed_extensions().iter().map(Named::mlir_name);
    let names = capabilities.chain(extensions).map(|name| name.unwrap().to_owned());
    let models = [
        format!("a32={}", env.addressing_model(PointerWidth::Bits32).number()),
        format!("a64={}", env.addressing_model(PointerWidth::Bits64).number()),
        format!(
            "execution={}",
            env.execution_model().map_or(-1_i64, |model| model.number().into())
        ),
        format!("memory={}", env.memory_model().map_or(-1_i64, |model| model.number().into())),
        format!("abi={}", u8::from(env.needs_interface_var_abi())),
    ];
    names.chain(models).collect()
}

#[test]
#[ignore = "needs clang++-22 and libmlir-22-dev"]
fn queries_agree_with_mlir() {
    let cx = Context::new();
    let known = Capability::all().iter().filter(|each| each.mlir_name().is_some());
    let mut triples: Vec<_> = known.map(|&each| cx.vce(Version::V1_0, &[each], &[])).collect();
    triples.extend(
        Version::all().iter().map(|&each| cx.vce(each, &[], &[Extension::SPV_KHR_ray_query])),
    );
    let deciding =
        [Capability::Kernel, Capability::Shader, Capability::PhysicalStorageBufferAddresses];
    for first in deciding {
        triples.extend(deciding.map(|second| cx.vce(Version::V1_5, &[first, second], &[])));
    }
    let base = cx.default_target_env().key();
    let envs: Vec<_> =
        triples.iter().map(|&triple| cx.target_env(TargetEnvKey { triple, ..base })).collect();

    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ask_mlir");
    link_with_mlir(&checkout().join("tests/tests/queries/ask_mlir.cpp"), &program);
    let input: String = envs.iter().map(|env| format!("{env}\n")).collect();
    let answers = stdout_of(&mut Command::new(program), input);
    assert_eq!(answers.lines().count(), envs.len());
    for (env, line) in envs.into_iter().zip(answers.lines()) {
        assert_eq!(our_answers(env), line.split(' ').map(str::to_owned).collect(), "{env}");
    }
}
