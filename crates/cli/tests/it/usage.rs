use crate::{Folder, UNTIDY};

#[test]
fn every_command_has_an_example() {
    let folder = Folder::new();
    let help = folder.run(&["--help"]).success();
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = names.filter(|&name| name != "help").collect();
    assert!(commands.contains(&"print"));
    for command in commands {
        let help = folder.run(&[command, "--help"]).success();
        let (_, examples) = help.split_once("\nExample").expect(command);
        assert!(examples.contains(&format!("spirv-target {command} ")), "{command}");
    }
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

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new().with("a.mlir", format!("{UNTIDY}\n").repeat(10_000));
    for args in [["print", "a.mlir"], ["fmt", "a.mlir"], ["completions", "zsh"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(&args).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{args:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Folder::new().command(&["print", UNTIDY]).stdout(full).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
}
