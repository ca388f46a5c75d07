//! Kernel attributes and calls to builtins. Every expected verdict is clang 22's.

mod attributes;
mod calls;
mod clang;
mod reports;
mod tables;

use spirv_target_amdgpu::Subtarget;
use spirv_target_amdgpu::sema::{
    Argument, AttributeList, Caller, CheckedAttributes, Finding, FindingKind, Language,
    NotationError, check_attributes,
};

/// A caller on `gfx1100` or `gfx1100/wave64`.
fn caller(target: &str) -> Caller {
    let (processor, features) = match target.strip_suffix("/wave64") {
        Some(processor) => (processor, "+wavefrontsize64"),
        None => (target, ""),
    };
    Caller::new(processor.parse::<Subtarget>().unwrap()).with_features(features).unwrap()
}

/// Checks `BUILTIN ARGUMENT...`.
fn call_in(caller: &Caller, text: &str) -> Vec<Finding> {
    let mut words = text.split_whitespace();
    let name = words.next().unwrap();
    let arguments: Vec<_> = words.map(|word| Argument::parse(word).unwrap()).collect();
    caller.check_call(name, &arguments)
}

fn call(target: &str, text: &str) -> Vec<Finding> {
    call_in(&caller(target), text)
}

fn try_attributes(
    processor: &str,
    language: &str,
    text: &str,
) -> Result<CheckedAttributes, NotationError> {
    let language = if language == "hip" { Language::Hip } else { Language::OpenCl };
    let list = AttributeList::parse(text, language)?;
    Ok(check_attributes(&processor.parse().unwrap(), language, list.attributes()))
}

fn attributes(processor: &str, text: &str) -> CheckedAttributes {
    try_attributes(processor, "opencl", text).unwrap()
}

/// The IR attributes on one line, or `None` if there are errors.
fn ir(checked: &CheckedAttributes) -> Option<String> {
    let pairs = checked.kernel?.ir_attributes().map(|(key, value)| format!("{key}={value}"));
    Some(Vec::from_iter(pairs).join(" "))
}

fn is_refused(findings: &[Finding]) -> bool {
    findings.iter().any(Finding::is_error)
}

fn back_end_fails(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.kind == FindingKind::BackEndFails)
}

/// The kind of each finding, with its argument: `not-constant@2`.
fn summary(findings: &[Finding]) -> String {
    let each = findings.iter().map(|finding| match finding.argument {
        Some(position) => format!("{}@{position}", finding.kind.name()),
        None => finding.kind.name().to_owned(),
    });
    Vec::from_iter(each).join(" ")
}

fn rows(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| line.split('\t').map(str::to_owned).collect()).collect()
}

#[track_caller]
fn assert_none(mismatches: &[String]) {
    assert!(mismatches.is_empty(), "{} differ:\n{}", mismatches.len(), mismatches.join("\n"));
}
