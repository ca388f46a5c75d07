use crate::{Folder, TIDY, UNTIDY};

#[test]
fn reads_files_arguments_and_standard_input_in_order() {
    let folder =
        Folder::new().with("a.mlir", "module attributes {a = #spirv.entry_point_abi< >} {}");
    let run = folder.pipe(&["print", "a.mlir", UNTIDY, "-"], "#spirv.resource_limits< >");
    assert_eq!(
        run.success(),
        format!("#spirv.entry_point_abi<>\n{TIDY}\n#spirv.resource_limits<>\n")
    );
}

#[test]
fn unique_spans_inputs() {
    let folder = Folder::new().with("a.mlir", format!("{UNTIDY} {TIDY}"));
    assert_eq!(folder.run(&["print", "a.mlir", TIDY]).success().lines().count(), 3);
    assert_eq!(folder.run(&["print", "--unique", "a.mlir", TIDY]).success(), format!("{TIDY}\n"));
}

#[test]
fn strict_prints_what_mlir_prints_and_warns_of_the_loss() {
    let env = |device| format!("#spirv.target_env<{TIDY}, {device}#spirv.resource_limits<>>\n");
    let (folder, cpu) = (Folder::new(), env("Unknown:CPU:16, "));
    assert_eq!(folder.run(&["print", &cpu]).success(), cpu);
    let strict = folder.run(&["print", "--strict", "--unique", &cpu, &env("")]);
    strict.assert_says(0, "warning: MLIR 22 prints nothing of a device");
    assert_eq!(strict.stdout, env(""));
}

#[test]
fn strict_refuses_names_that_mlir_lacks() {
    let (folder, text) = (Folder::new(), "#spirv.vce<v1.3, [CooperativeMatrixNV], []>");
    assert_eq!(folder.run(&["print", text]).success().trim_end(), text);
    folder.run(&["print", "--strict", text]).assert_says(2, "CooperativeMatrixKHR");
}

#[test]
fn an_error_shows_the_place_and_a_suggestion() {
    let text = "// é\r\n\"é\" #spirv.vce<v1.0, [Shadr], []>\r\n#spirv.entry_point_abi<>";
    let run = Folder::new().with("a.mlir", text).run(&["print", "a.mlir"]);
    let expected = "\
error: unknown capability `Shadr`
 --> a.mlir:2:23
  |
2 | \"é\" #spirv.vce<v1.0, [Shadr], []>
  |                       ^^^^^
  |
  = help: did you mean `Shader`?
";
    assert_eq!((run.status, run.stderr.as_str()), (2, expected));
    assert_eq!(run.stdout, "#spirv.entry_point_abi<>\n");
}

#[test]
fn an_input_without_attributes_is_bad_but_the_others_are_printed() {
    let run = Folder::new().with("a.mlir", format!("// {TIDY}")).run(&["print", "a.mlir", TIDY]);
    run.assert_says(2, "no target attribute in a.mlir");
    assert_eq!(run.stdout.trim_end(), TIDY);
}

#[test]
fn an_argument_is_exactly_one_attribute() {
    let folder = Folder::new().with("#1.mlir", TIDY);
    folder.run(&["print", &format!("{TIDY} {TIDY}")]).assert_says(2, "<argument>:1:32");
    folder.run(&["print", "#spirv.vce<"]).assert_says(2, "found the end of the text");
    folder.run(&["print", "#1.mlir"]).assert_says(2, "put `./` before it");
    assert_eq!(folder.run(&["print", "./#1.mlir"]).success().trim_end(), TIDY);
}

#[test]
fn a_missing_file_may_have_been_meant_as_something_else() {
    let folder = Folder::new();
    folder.run(&["print", "rtx4090"]).assert_says(2, "`resolve` prints");
    folder.run(&["print", &TIDY[1..]]).assert_says(2, "starts with `#`");
    assert!(!folder.run(&["print", "missing.mlir"]).stderr.contains("help"));
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let run = Folder::new().with("a.mlir", "#spirv.vce<>\n".repeat(1000)).run(&["print", "a.mlir"]);
    run.assert_says(2, "after 20 errors");
    assert_eq!(run.stderr.matches("error: ").count(), 20);
}
