//! Lowering every function of a file, and what comes of it.

use std::collections::{BTreeSet, HashMap};

use super::cursor::name_of;
use super::write::{Writer, free_tag};
use super::{Error, Failure, File, GpuFunc, Rewritten, Warning};
use crate::manifest::{Kernel, Manifest};
use crate::{Backend, Boundary, ErrorKind, Options, Part, Refusal, Target};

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
    pub warnings: Vec<Warning<'f>>,
    /// The arguments with which `mlir-opt` lowers the bodies of the text. They carry the index
    /// width along: with another, MLIR succeeds and leaves casts behind.
    pub finishing_arguments: Vec<String>,
}

impl<'cx> Request<'cx> {
    /// Holds each function to the file's own target environment, if it has one. On ROCDL and NVVM
    /// a `dlti.dl_spec` overrides the index width of the options, as it does in MLIR's passes.
    pub fn new(options: Options) -> Self {
        Self { is_width_fixed: options.backend == Backend::LlvmSpv, options, target: None }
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
            return Err(Refusal::new(function, Part::Function, ErrorKind::Unsupported(reason)));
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
    pub fn lower(&self, request: &Request<'_>) -> Result<Lowered<'_>, Failure> {
        let tag = free_tag(&self.outline.dotted_names);
        let mut writer = Writer::new(self.text, &tag);
        let warnings = self.for_each_boundary(request, |source, boundary| {
            writer.function(source, boundary);
            Ok(())
        })?;
        let finishing_arguments = self.finishing_arguments(request);
        Ok(Lowered { text: writer.finish(self.text), warnings, finishing_arguments })
    }

    /// As [`lower`](Self::lower), but gives the launch manifest of the kernels.
    pub fn manifest(&self, request: &Request<'_>) -> Result<(Manifest, Vec<Warning<'_>>), Failure> {
        let mut kernels = Vec::new();
        let warnings = self.for_each_boundary(request, |source, boundary| {
            if source.function.is_kernel {
                let module = self.module_of(source).map(str::to_owned);
                kernels.push(Kernel { module, ..boundary.manifest()? });
            }
            Ok(())
        })?;
        Ok((Manifest::new(kernels), warnings))
    }

    /// A boundary is larger than its text, so each is used at once and none is kept.
    fn for_each_boundary<'f>(
        &'f self,
        request: &Request<'_>,
        mut visit: impl FnMut(&'f GpuFunc<'f, 'f>, &Boundary<'f>) -> Result<(), Refusal>,
    ) -> Result<Vec<Warning<'f>>, Failure> {
        let symbols = self.outline.buffer_symbols.iter().rev();
        let taken: HashMap<_, _> = symbols
            .filter_map(|&(module, token)| Some(((module, name_of(token).ok()?), token.span())))
            .collect();
        let (mut errors, mut warnings) = (Vec::new(), Vec::new());
        for source in &self.functions {
            let function = &source.function;
            errors.extend(source.all_reduce().map(|span| {
                let message = "MLIR lowers `gpu.all_reduce` only inside a `gpu.func`, to which it \
                               adds workgroup memory";
                Error::unsupported(span, message)
                    .with_help("expand it first, with `mlir-opt --test-gpu-rewrite`")
            }));
            let boundary =
                match request.lower(source).and_then(|it| visit(source, &it).map(|()| it)) {
                    Ok(boundary) => boundary,
                    Err(refusal) => {
                        let place = |it: crate::Error| {
                            Error::refused(source.span_of(it.part), &function.name, it)
                        };
                        errors.extend(refusal.errors.into_iter().map(place));
                        continue;
                    }
                };
            for (index, buffer) in boundary.workgroup.iter().enumerate() {
                let Some(symbol) = buffer.symbol.as_deref() else { continue };
                if let Some(span) = taken.get(&(source.module, symbol.into())) {
                    let kind = ErrorKind::DuplicateSymbol(symbol.to_owned());
                    let error = crate::Error::new(function, Part::Workgroup(index), kind);
                    errors.push(Error::refused(span.clone(), &function.name, error));
                }
            }
            warnings.extend(boundary.warnings.into_iter().map(|warning| Warning {
                span: source.span_of(warning.part),
                function: &function.name,
                warning,
            }));
        }
        if errors.is_empty() { Ok(warnings) } else { Err(Failure { errors }) }
    }

    fn finishing_arguments(&self, request: &Request<'_>) -> Vec<String> {
        let modules = self.functions.chunk_by(|a, b| a.module == b.module).map(|run| run[0].module);
        let paths = BTreeSet::from_iter(modules.map(|module| self.outline.path_to(module)));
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
