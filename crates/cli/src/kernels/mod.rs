//! The files that `check` and `needs` read: SPIR-V modules, and MLIR with `gpu.func`s.

mod mlir;
mod requirement;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};
use spirv_target::check::{EntryPoint, Module, Route, Specialization};
use spirv_target::lower::Backend;
use spirv_target::resolve::vulkan::Fact;
use spirv_target::verdict::Need;

use crate::backend;
use crate::diagnostic::Diagnostic;
use crate::format::Format;
use crate::input::Input;
use crate::status::Status;
use crate::terminal::head;

/// How many entry points to name when the one asked for is not among them.
const SHOWN_ENTRIES: usize = 20;

/// Which kernels of a file are meant, and with what constants.
#[derive(clap::Args)]
pub(crate) struct Selection {
    /// Set a specialization constant, as in `0=128`; repeatable
    #[arg(long, value_name = "ID=VALUE", value_parser = assignment)]
    spec: Vec<(u32, String)>,

    /// Only this entry point or `gpu.func`, instead of all
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// What a `gpu.func` is lowered for, if not what suits the target
    #[arg(long, value_parser = backend::parser(|_| true))]
    backend: Option<Backend>,
}

/// A file that has been read.
pub(crate) struct Kernels {
    pub(crate) name: String,
    module: Option<Module>,
    /// The name of the chosen entry points, unless all are.
    entry: Option<String>,
    /// A `gpu.func` has needs for each route, and a SPIR-V module has the same for all.
    needs: Vec<(Option<Route>, Needs)>,
}

/// Needs, and beside them where each comes from.
#[derive(Default)]
pub(crate) struct Needs {
    pub(crate) list: Vec<Need<Fact>>,
    pub(crate) origins: Vec<Origin>,
}

#[derive(Clone, Default)]
pub(crate) struct Origin {
    /// None for a need of the whole module.
    pub(crate) entry: Option<Rc<str>>,
    /// The line and the column in MLIR text.
    pub(crate) position: Option<(usize, usize)>,
}

impl Selection {
    /// Reads each file. A bad one is reported and left out, and then the status is not `Yes`.
    pub(crate) fn read_all(&self, paths: &[PathBuf], routes: &[Route]) -> (Vec<Kernels>, Status) {
        let mut unused = BTreeSet::from_iter(self.spec.iter().map(|&(id, _)| id));
        let (mut files, mut status) = (Vec::new(), Status::Yes);
        for path in paths {
            match self.read(path, routes, paths.len() > 1, &mut unused) {
                Ok(file) => files.push(file),
                Err(failed) => status = failed,
            }
        }
        if let Some(id) = unused.first().filter(|_| status == Status::Yes) {
            let message = format!("no file has a specialization constant {id}");
            return (Vec::new(), Diagnostic::error(message).fail());
        }
        (files, status)
    }

    fn read(
        &self,
        path: &Path,
        routes: &[Route],
        is_one_of_many: bool,
        unused: &mut BTreeSet<u32>,
    ) -> Result<Kernels, Status> {
        let format_of = |start: &Input| match start.is_text() || mlir::is_mlir(path, start) {
            true => Format::Mlir,
            false => Format::Spirv,
        };
        let input = Input::read_as(path, format_of).map_err(Diagnostic::fail)?;
        let name = input.name().to_owned();
        if mlir::is_mlir(path, &input) {
            let needs = mlir::read(&input, self, routes)?;
            return Ok(Kernels { name, module: None, entry: None, needs });
        }
        let module = Module::read(input.bytes(), &self.specialization(is_one_of_many))
            .map_err(|error| Diagnostic::error(format!("{name}: {error}")).fail())?;
        module.spec_ids().iter().for_each(|id| _ = unused.remove(id));
        let chosen = self.choose(&name, module.entry_points(), EntryPoint::name)?;

        let shared = module.shared_needs();
        let mut needs =
            Needs { list: shared.to_vec(), origins: vec![Origin::default(); shared.len()] };
        for entry in &chosen {
            needs.list.extend_from_slice(entry.own_needs());
            let origin = Origin { entry: Some(entry.name().into()), position: None };
            needs.origins.resize(needs.list.len(), origin);
        }
        Ok(Kernels {
            name,
            module: Some(module),
            entry: self.entry.clone(),
            needs: vec![(None, needs)],
        })
    }

    /// One of several files need not have every constant that is set.
    fn specialization(&self, is_one_of_many: bool) -> Specialization {
        let mut values = Specialization::new();
        for (id, value) in &self.spec {
            values.set(*id, value).expect("the argument has been parsed once");
        }
        if is_one_of_many {
            values.allow_unused();
        }
        values
    }

    fn choose<'a, T>(
        &self,
        file: &str,
        all: &'a [T],
        name_of: impl Fn(&T) -> &str,
    ) -> Result<Vec<&'a T>, Status> {
        let Some(wanted) = &self.entry else { return Ok(all.iter().collect()) };
        let chosen = Vec::from_iter(all.iter().filter(|each| name_of(each) == wanted));
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let names =
            all.iter().take(SHOWN_ENTRIES).map(|it| format!("`{}`", head(name_of(it), 200)));
        let names = Vec::from_iter(names).join(", ");
        let help = match all.len() {
            0 => "it has none".to_owned(),
            1..=SHOWN_ENTRIES => format!("it has {names}"),
            count => format!("it has {names} and {} more", count - SHOWN_ENTRIES),
        };
        Err(Diagnostic::error(format!("{file} has no entry point `{wanted}`")).help(help).fail())
    }
}

impl Kernels {
    /// The chosen entry points of a SPIR-V module.
    pub(crate) fn entry_points(&self) -> impl Iterator<Item = &EntryPoint> + Clone {
        let all = self.module.iter().flat_map(Module::entry_points);
        all.filter(|each| self.entry.as_ref().is_none_or(|name| name == each.name()))
    }

    /// The IDs of the specialization constants that were left at their defaults.
    pub(crate) fn unset_ids(&self, selection: &Selection) -> Vec<u32> {
        let all = self.module.iter().flat_map(Module::spec_ids).copied();
        all.filter(|id| selection.spec.iter().all(|(set, _)| set != id)).collect()
    }

    /// The needs on one of the routes that the file was read for.
    pub(crate) fn needs(&self, route: Route) -> &Needs {
        let found = self.needs.iter().find(|(ours, _)| ours.is_none_or(|ours| ours == route));
        &found.expect("the file was read for this route").1
    }
}

impl Needs {
    /// The JSON of one need.
    pub(crate) fn json(&self, index: usize) -> Value {
        let (need, Origin { entry, position }) = (&self.list[index], &self.origins[index]);
        json!({
            "entry": entry.as_deref(),
            "because": need.because,
            "anyOf": Vec::from_iter(need.any_of.iter().map(requirement::json)),
            "rule": need.rule,
            "line": position.map(|(line, _)| line),
            "column": position.map(|(_, column)| column),
        })
    }
}

fn assignment(text: &str) -> Result<(u32, String), String> {
    let (id, value) = text.split_once('=').ok_or("expected ID=VALUE, as in `0=128`")?;
    let id = id.trim().parse().map_err(|_| "the ID is a `SpecId`, which is a number")?;
    Specialization::new().set(id, value).map_err(|error| error.to_string())?;
    Ok((id, value.to_owned()))
}
