//! The one reader of a TARGET argument.

use std::ffi::OsStr;
use std::path::Path;

use spirv_target::resolve::{
    Device, LookupError, LookupErrorKind, Resolver, Target, catalogue, live, report,
};
use spirv_target::syntax::Parser;
use spirv_target::{Context, TargetEnv};

use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::input::{Input, Source, is_stdin};

/// What `--help` says of a TARGET.
pub(crate) const HELP: &str = "A device (`rtx4090`, `rx7900xtx@radv`, `1002:744c`), an AMD \
    processor (`gfx942`), a profile (`vulkan1.3`), a report or MLIR file (`FILE`, `FILE#1`), \
    attribute text, or `live`";

/// Reads a TARGET in any of its forms. A file wins over a device of the same name.
pub(crate) fn read<'cx>(cx: &'cx Context, argument: &OsStr) -> Result<Target<'cx>, Diagnostic> {
    let text = argument.to_string_lossy();
    if text.trim_start().starts_with('#') || text.contains("#spirv.target_env<") {
        let input = Input::argument(argument);
        let source = input.source()?;
        let env = Parser::new(cx).parse_as::<TargetEnv<'_>>(&source.text);
        return Ok(Target::of_env(
            cx,
            "attribute",
            env.map_err(|error| Diagnostic::syntax(&source, &error))?,
        ));
    }
    let is_file =
        |path: &Path| is_stdin(path) || path.metadata().is_ok_and(|about| !about.is_dir());
    if is_file(argument.as_ref()) {
        return from_file(cx, argument.as_ref(), None);
    }
    // Both a path and a selector may hold a `#`, so the longest path that exists wins.
    for (at, _) in text.rmatch_indices('#') {
        if is_file(text[..at].as_ref()) {
            return from_file(cx, text[..at].as_ref(), Some(&text[at + 1..]));
        }
    }
    let (name, selector) =
        text.split_once('#').map_or((&*text, None), |(name, rest)| (name, Some(rest)));
    if name == "live" {
        let devices = live::devices()
            .map_err(|error| Diagnostic::error(error.message()).maybe_help(error.help()))?;
        return select(cx, "live", devices, selector);
    }
    let resolver = Resolver::new(cx);
    resolver.find(&text).cloned().map_err(|error| match name.split_once('/') {
        Some((device, rest)) if !rest.contains('.') && resolver.find(device).is_ok() => {
            let diagnostic = Diagnostic::error(error.to_string());
            diagnostic.help(match rest {
                "wave32" | "wave64" => {
                    format!("only `amdgpu` commands take a wave size; here, write `{device}`")
                }
                _ => format!("the nearest is: {device}"),
            })
        }
        _ if looks_like_a_path(name) => {
            Input::read(name.as_ref()).err().unwrap_or_else(|| lookup_failed(&text, &error))
        }
        _ => lookup_failed(&text, &error),
    })
}

/// Reads each TARGET, and stops at the first bad one.
pub(crate) fn read_all<'cx>(
    cx: &'cx Context,
    arguments: &[impl AsRef<OsStr>],
) -> Result<Vec<Target<'cx>>, Diagnostic> {
    require_one_stdin(arguments.iter().map(AsRef::as_ref))?;
    arguments.iter().map(|argument| read(cx, argument.as_ref())).collect()
}

/// Fails if several files or TARGETs are standard input, since all but the first would seem empty.
pub(crate) fn require_one_stdin<'a>(
    arguments: impl Iterator<Item = &'a OsStr>,
) -> Result<(), Diagnostic> {
    let reads_stdin = |it: &&OsStr| matches!(it.as_encoded_bytes(), b"-" | [b'-', b'#', ..]);
    match arguments.filter(reads_stdin).count() {
        0 | 1 => Ok(()),
        _ => Err(Diagnostic::error("standard input can be read only once")
            .help("save it to a file, and name that in place of each `-`")),
    }
}

fn looks_like_a_path(name: &str) -> bool {
    let extension = Path::new(name).extension().and_then(OsStr::to_str);
    name.contains(std::path::is_separator)
        || extension.is_some_and(|letters| letters.chars().all(|each| each.is_ascii_alphabetic()))
}

fn lookup_failed(query: &str, error: &LookupError) -> Diagnostic {
    if error.kind() == LookupErrorKind::BadTargetId {
        return Diagnostic::error(error.to_string());
    }
    Diagnostic::error(error.to_string()).help(match error.help() {
        Some(nearest) => nearest,
        None if catalogue::search(query).next().is_some() => {
            "`spirv-target devices` with the same words lists the devices that match".to_owned()
        }
        None => "`spirv-target devices QUERY` searches the catalogue".to_owned(),
    })
}

fn from_file<'cx>(
    cx: &'cx Context,
    path: &Path,
    selector: Option<&str>,
) -> Result<Target<'cx>, Diagnostic> {
    let input = Input::read_as(path, |start| match start.source() {
        Ok(source) if report::is_report(&source.text) => Format::Report,
        _ => Format::Mlir,
    })?;
    let source = input.source()?;
    if !report::is_report(&source.text) {
        return from_mlir(cx, &source, selector);
    }
    let devices = report::read(&source.text).map_err(|error| {
        Diagnostic::error(error.message()).at(&source, error.span()).maybe_help(error.help())
    })?;
    select(cx, source.name, devices, selector)
}

fn select<'cx>(
    cx: &'cx Context,
    name: &str,
    devices: Vec<Device>,
    selector: Option<&str>,
) -> Result<Target<'cx>, Diagnostic> {
    let device = report::select(devices, selector).map_err(|error| {
        let choices =
            error.choices().iter().take(20).map(|(index, label)| format!("#{index} ({label})"));
        Diagnostic::error(format!("{name}: {error}"))
            .help(format!("add one of these to `{name}`: {}", Vec::from_iter(choices).join(", ")))
    })?;
    Ok(Target::of_device(cx, device))
}

fn from_mlir<'cx>(
    cx: &'cx Context,
    source: &Source<'_>,
    selector: Option<&str>,
) -> Result<Target<'cx>, Diagnostic> {
    let name = source.name;
    let (mut envs, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for found in Parser::new(cx).scan(&source.text) {
        let found = found.map_err(|error| Diagnostic::syntax(source, &error))?;
        let env = TargetEnv::try_from(found.attribute).ok().filter(|&env| seen.insert(env));
        envs.extend(env.map(|env| (env, found.span)));
    }
    let pick_one = || format!("pick one with `{name}#N`, where N is from 0 to {}", envs.len() - 1);
    match (&envs[..], selector) {
        ([], _) => Err(Diagnostic::error(format!(
            "{name} has no `#spirv.target_env`, and is not a device report"
        ))
        .help("a report is `vulkaninfo` text, or Vulkan Profiles, gpuinfo.org or DevSim JSON")),
        ([(env, _)], None) => Ok(Target::of_env(cx, name, *env)),
        ([_, (_, second), ..], None) => {
            let message = format!("there are {} different target environments", envs.len());
            Err(Diagnostic::error(message).at(source, second.clone()).help(pick_one()))
        }
        (_, Some(selector)) => match selector.parse().ok().and_then(|index: usize| envs.get(index))
        {
            Some((env, _)) => Ok(Target::of_env(cx, format!("{name}#{selector}"), *env)),
            None => Err(Diagnostic::error(format!("{name} has no target environment #{selector}"))
                .help(pick_one())),
        },
    }
}
