//! Lowering every function of a file, and what comes of it.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use spirv_target_attr::internal::Quoted;

use super::budget::Budget;
use super::cursor::name_of;
use super::write::{Writer, free_tag};
use super::{File, GpuFunc, Rewritten};
use crate::fault::Fault;
use crate::lowering::sizes::MLIR_FLAT_SIZE;
use crate::manifest::{Kernel, Manifest};
use crate::{Backend, Boundary, Error, ErrorKind, Options, Part, Refusal, Target, Warning};

/// About what an error or a warning takes, with its text.
const ENTRY_BYTES: usize = 256;

/// How to lower a [`File`].
#[derive(Clone, Debug)]
pub struct Request<'cx> {
    options: Options,
    is_width_fixed: bool,
    target: Option<Target<'cx>>,
}

/// A file whose functions have all been lowered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lowered<'f> {
    /// The rewritten text.
    pub text: Rewritten<'f>,
    /// What was dropped or changed, function by function.
    pub warnings: Vec<Warning>,
    /// The arguments with which `mlir-opt` lowers the bodies of the text. They carry the index
    /// width along: with another, MLIR succeeds and leaves casts behind.
    pub finishing_arguments: Vec<String>,
}

impl<'cx> Request<'cx> {
    /// Holds each function to the file's own target environment, if it has one. On ROCDL and NVVM
    /// a `dlti.dl_spec` overrides the index width of the options, as it does in MLIR's passes.
    pub fn new(options: Options) -> Self {
        Self { is_width_fixed: !options.backend.reads_data_layout(), options, target: None }
    }

    /// Sets the index width, whatever the file says.
    #[must_use]
    pub fn with_index_width(self, bits: u32) -> Self {
        Self {
            options: Options { index_width: bits, ..self.options },
            is_width_fixed: true,
            ..self
        }
    }

    /// Holds each function to this target, whatever the file says.
    #[must_use]
    pub fn with_target(self, target: impl Into<Target<'cx>>) -> Self {
        Self { target: Some(target.into()), ..self }
    }

    fn lower<'f>(&self, function: &'f GpuFunc<'_, '_>) -> Result<Boundary<'f>, Refusal> {
        let GpuFunc { function, env, index_width, .. } = function;
        let backend = self.options.backend;
        if !backend.is_llvm() {
            let reason = format!("cannot be written in the LLVM dialect for {backend}");
            return Err(Refusal::of(function, Fault::Usage(reason)));
        }
        let options = match index_width.filter(|_| !self.is_width_fixed) {
            Some(index_width) => &Options { index_width, ..self.options.clone() },
            None => &self.options,
        };
        crate::lower(function, options, self.target.unwrap_or((*env).into()))
    }

    /// The passes that lower what is left inside a `gpu.module`.
    fn passes(&self) -> String {
        let Options { backend, index_width, bare_pointers, .. } = self.options;
        let processor =
            self.target.and_then(|it| it.processor).filter(|_| backend == Backend::Rocdl);
        let is_default = !self.is_width_fixed && index_width == 64;
        let settings = [
            processor.map(|it| format!("chipset={}", it.processor().name())),
            (!is_default).then(|| format!("index-bitwidth={index_width}")),
            bare_pointers.then(|| "use-bare-ptr-memref-call-conv=1".to_owned()),
        ];
        let settings = match Vec::from_iter(settings.into_iter().flatten()).join(" ") {
            none if none.is_empty() => none,
            some => format!("{{{some}}}"),
        };
        // The pass for llvm-spv lowers only `gpu` operations. NVVM's numbers the address spaces
        // alike, so it can lower the rest.
        let conversion = match backend {
            Backend::Rocdl => "convert-gpu-to-rocdl",
            Backend::Nvvm => "convert-gpu-to-nvvm",
            _ if index_width == 64 => {
                "convert-gpu-to-llvm-spv{use-64bit-index=1},convert-gpu-to-nvvm"
            }
            _ => "convert-gpu-to-llvm-spv,convert-gpu-to-nvvm",
        };
        format!("lower-affine,convert-scf-to-cf,{conversion}{settings},reconcile-unrealized-casts")
    }
}

impl File<'_, '_> {
    /// Rewrites every function, or gives every reason why one cannot be lowered.
    pub fn lower(&self, request: &Request<'_>) -> Result<Lowered<'_>, Refusal> {
        let tag = free_tag(&self.outline.dotted_names);
        let mut writer = Writer::new(self.text, &tag);
        let warnings = self.for_each_boundary(request, |source, boundary| {
            writer.reserve(source, boundary)?;
            writer.function(source, boundary);
            Ok(())
        })?;
        let finishing_arguments = self.finishing_arguments(request);
        Ok(Lowered { text: writer.finish(self.text), warnings, finishing_arguments })
    }

    /// As [`lower`](Self::lower), but gives the launch manifest of the kernels.
    pub fn manifest(&self, request: &Request<'_>) -> Result<(Manifest, Vec<Warning>), Refusal> {
        let mut kernels = Vec::new();
        let warnings = self.for_each_boundary(request, |source, boundary| {
            if source.function.is_kernel {
                let module = source.module().map(str::to_owned);
                kernels.push(Kernel { module, ..boundary.manifest_assuming(MLIR_FLAT_SIZE)? });
            }
            Ok(())
        })?;
        Ok((Manifest::new(kernels), warnings))
    }

    /// A boundary is larger than its text, so each is used at once and none is kept.
    fn for_each_boundary<'f>(
        &'f self,
        request: &Request<'_>,
        mut visit: impl FnMut(&'f GpuFunc<'f, 'f>, &Boundary<'f>) -> Result<(), Error>,
    ) -> Result<Vec<Warning>, Refusal> {
        let symbols = self.outline.buffer_symbols.iter().rev();
        let taken: HashMap<_, _> = symbols
            .filter_map(|&(module, token)| Some(((module, name_of(token).ok()?), token.span())))
            .collect();
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        let budget = Budget::with_left(self.budget_left);
        for source in &self.functions {
            let function = &source.function;
            errors.extend(source.frame.all_reduce.clone().map(|span| {
                let message = "MLIR lowers `gpu.all_reduce` only inside a `gpu.func`, to which it \
                               adds workgroup memory";
                Error::unsupported(span, message)
                    .with_help("expand it first, with `mlir-opt --test-gpu-rewrite`")
            }));
            let (refused, changed) = match request.lower(source) {
                Ok(boundary) => {
                    let failed = match visit(source, &boundary) {
                        Err(error) if error.kind() == ErrorKind::Limit => return Err(only(error)),
                        outcome => outcome.err().map(|it| source.place(it)),
                    };
                    let clashes = clashes(source, &boundary, &taken);
                    (Vec::from_iter(failed.into_iter().chain(clashes)), boundary.warnings)
                }
                Err(Refusal { errors, warnings, .. }) => {
                    (errors.into_iter().map(|it| source.place(it)).collect(), warnings)
                }
            };
            let messages = refused.len() + changed.len();
            budget.spend::<[u8; ENTRY_BYTES]>(messages, source.symbol.clone()).map_err(only)?;
            let name = Quoted(&function.name);
            errors.extend(refused.into_iter().map(|error| match error.is_misfit() {
                true => error.after(format_args!("{name} does not fit")),
                false => error.after(format_args!("cannot lower {name}")),
            }));
            warnings.extend(changed.into_iter().map(|warning| {
                let span = source.span_of(warning.part());
                warning.placed(function, span)
            }));
        }
        if errors.is_empty() {
            Ok(warnings)
        } else {
            Err(Refusal { function: None, errors, warnings })
        }
    }

    fn finishing_arguments(&self, request: &Request<'_>) -> Vec<String> {
        let mut modules = Vec::from_iter(self.functions.iter().map(|it| it.module_index));
        modules.dedup();
        let paths =
            BTreeSet::from_iter(modules.into_iter().map(|module| self.outline.path_to(module)));
        let passes = request.passes();
        let nests = paths.iter().map(|path| {
            path.iter().fold(passes.clone(), |inner, operation| format!("{operation}({inner})"))
        });
        let mut arguments = Vec::new();
        if self.outline.parts.iter().filter(|&&operations| operations > 0).count() > 1 {
            arguments.push("--split-input-file".to_owned());
        }
        // Between its two conversions, branches may be ill-typed.
        if request.options.backend == Backend::LlvmSpv {
            arguments.push("--verify-each=false".to_owned());
        }
        let nests = Vec::from_iter(nests).join(",");
        arguments.push(format!("--pass-pipeline=builtin.module({nests})"));
        arguments
    }
}

/// Past a limit, the other functions are not looked at.
fn only(error: Error) -> Refusal {
    Refusal { function: None, errors: vec![error], warnings: Vec::new() }
}

/// An error for each workgroup buffer whose symbol is `taken` in its module, at that other use.
fn clashes<'a>(
    source: &'a GpuFunc<'_, '_>,
    boundary: &'a Boundary<'_>,
    taken: &'a HashMap<(usize, Cow<'a, str>), Range<usize>>,
) -> impl Iterator<Item = Error> {
    (0..).map(Part::Workgroup).zip(&boundary.workgroup).filter_map(|(part, buffer)| {
        let symbol = buffer.symbol.as_deref()?;
        let span = taken.get(&(source.module_index, symbol.into()))?.clone();
        Some(Error::of(&source.function, part, Fault::DuplicateSymbol(symbol.to_owned())).at(span))
    })
}
