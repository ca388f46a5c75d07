//! The needs of `gpu.func`s, with their places in the text.

use std::path::Path;
use std::rc::Rc;

use spirv_target::lower::{Backend, mlir};
use spirv_target::resolve::{Member, Target};
use spirv_target::verdict::{Need, Requirement};
use spirv_target::{Capability, Context};

use super::{Needs, Origin, Selection};
use crate::diagnostic::{self, Diagnostic};
use crate::input::Input;
use crate::status::Status;

/// How a `gpu.func` gets to a target, unless `--backend` says otherwise.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Route {
    Vulkan,
    OpenCl,
    /// Through LLVM, which compiles every element type whatever a driver exposes.
    Processor,
}

impl Route {
    pub(crate) fn to(target: &Target<'_>) -> Self {
        if target.members().iter().all(|member| matches!(member, Member::Processor(_))) {
            Self::Processor
        } else if target.env().allows(Capability::Kernel) {
            Self::OpenCl
        } else {
            Self::Vulkan
        }
    }

    fn backend(self) -> Backend {
        match self {
            Self::Vulkan => Backend::Vulkan,
            Self::OpenCl => Backend::OpenCl,
            Self::Processor => Backend::Rocdl,
        }
    }
}

/// Text under another name, or on standard input, is MLIR if it has a `gpu.func`.
pub(super) fn is_mlir(path: &Path, input: &Input) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mlir"))
        || input.source().is_ok_and(|source| source.text.contains("gpu.func"))
}

pub(super) fn read(
    input: &Input,
    selection: &Selection,
    routes: &[Route],
) -> Result<Vec<(Option<Route>, Needs)>, Status> {
    let (cx, source) = (Context::new(), input.source().map_err(Diagnostic::fail)?);
    let file = mlir::read(&cx, &source.text).map_err(|error| {
        let diagnostic =
            Diagnostic::error(error.message()).at(&source, error.span().unwrap_or(0..0));
        error.help().into_iter().fold(diagnostic, Diagnostic::help).fail()
    })?;
    if file.functions().is_empty() {
        return Err(Diagnostic::error(format!("no `gpu.func` in {}", source.name)).fail());
    }
    let functions = selection.choose(source.name, file.functions(), |it| &it.function.name)?;

    let mut all: Vec<(Option<Route>, Needs)> = Vec::new();
    for &route in routes {
        if all.iter().any(|(known, _)| *known == Some(route)) {
            continue;
        }
        let backend = selection.backend.unwrap_or(route.backend());
        let (mut found, mut faults) = (Vec::new(), Vec::new());
        for function in &functions {
            let name: Rc<str> = Rc::from(&*function.function.name);
            match function.needs(backend) {
                Ok(needs) => {
                    let has_names = route != Route::Processor || !backend.is_llvm();
                    let held = needs.into_iter().filter(|(_, need)| has_names || !is_name(need));
                    found.extend(held.map(|(span, need)| (span.start, name.clone(), need)));
                }
                Err(refusal) => faults.extend(refusal.errors().iter().map(|error| {
                    let help = error.help().unwrap_or("`--backend` picks another back end");
                    (Diagnostic::error(error.message()).help(help), error.span().unwrap_or(0..0))
                })),
            }
        }
        if !faults.is_empty() {
            diagnostic::show_all(&source, faults);
            return Err(Status::BadInput);
        }
        all.push((Some(route), placed(&source.text, found)));
    }
    Ok(all)
}

fn is_name(need: &Need) -> bool {
    matches!(need.any_of.first(), Some(Requirement::Capability(_)))
}

/// The needs in the order of the text, which lets one pass over it find every line and column.
fn placed(text: &str, mut found: Vec<(usize, Rc<str>, Need)>) -> Needs {
    found.sort_by_key(|&(offset, ..)| offset);
    let (mut needs, mut reached, mut position) = (Needs::default(), 0, (1, 1));
    for (offset, entry, need) in found {
        position = text[reached..offset].chars().fold(position, |(line, column), character| {
            if character == '\n' { (line + 1, 1) } else { (line, column + 1) }
        });
        reached = offset;
        needs.list.push(need.for_api());
        needs.origins.push(Origin { entry: Some(entry), position: Some(position) });
    }
    needs
}
