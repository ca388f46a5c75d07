use crate::Folder;

#[test]
fn every_command_has_an_example() {
    let (folder, mut commands, mut checked) = (Folder::new(), vec![String::new()], Vec::new());
    while let Some(command) = commands.pop() {
        let help = folder.run(&Vec::from_iter(command.split_whitespace().chain(["--help"])));
        let help = help.success();
        let (_, examples) = help.split_once("\nExample").expect(&command);
        assert!(examples.contains(&format!("spirv-target {command}")), "{command}");

        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names = listed.map_while(|line| line.split_whitespace().next());
        commands
            .extend(names.filter(|&name| name != "help").map(|name| format!("{command}{name} ")));
        checked.push(command);
    }
    assert!(checked.contains(&"amdgpu occupancy ".to_owned()));
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(Folder::new().run(&["completions", shell]).success().contains("unique"), "{shell}");
    }
}

#[test]
fn the_bash_script_has_a_case_for_each_command_that_it_finds() {
    let script = Folder::new().run(&["completions", "bash"]).success();
    let lines = Vec::from_iter(script.lines().map(str::trim));
    let found = lines.iter().filter_map(|line| line.strip_prefix("cmd=\"")?.strip_suffix('"'));
    let commands = Vec::from_iter(found.filter(|command| !command.is_empty()));
    assert!(commands.iter().any(|command| command.ends_with("occupancy")));
    for command in commands {
        assert!(lines.contains(&format!("{command})").as_str()), "{command}");
    }
}

#[test]
fn a_command_without_its_group_is_pointed_to() {
    Folder::new().run(&["occupancy", "gfx942"]).assert_says(2, "'amdgpu occupancy'");
    assert!(!Folder::new().run(&["amdgpu", "check"]).stderr.contains("'amdgpu check'"));
}

#[test]
fn bad_usage_exits_with_2() {
    for args in [&[][..], &["print"], &["completions", "dos"], &["frobnicate"]] {
        assert_eq!(Folder::new().run(args).status, 2, "{args:?}");
    }
}
