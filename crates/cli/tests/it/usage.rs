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
fn bad_usage_exits_with_2() {
    for args in [&[][..], &["print"], &["completions", "dos"], &["frobnicate"]] {
        assert_eq!(Folder::new().run(args).status, 2, "{args:?}");
    }
}
