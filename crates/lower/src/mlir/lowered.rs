//! Lowering every function of a file, and what comes of it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::cursor::name_of;
use super::write::Writer;
use super::{Error, Failure, File, GpuFunc, Warning};
use crate::manifest::Manifest;
use crate::{Backend, Boundary, ErrorKind, Options, Part, Refusal, Target};

/// How to lower a [`File`].
#[derive(Clone, Debug)]
pub struct Request<'cx> {
    options: Options,
    is_width_fixed: bool,
    target: Option<Target<'cx>>,
}

/// A file whose functions have all been lowered. `Display` gives the rewritten text.
#[derive(Debug)]
pub struct Lowered<'f> {
    file: &'f File<'f, 'f>,
    request: Request<'f>,
    boundaries: Vec<Boundary<'f>>,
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
    /// Lowers every function, or gives every reason why one cannot be.
    pub fn lower<'f>(&'f self, request: &Request<'f>) -> Result<Lowered<'f>, Failure> {
        let symbols = self.outline.buffer_symbols.iter().rev();
        let taken: HashMap<_, _> = symbols
            .filter_map(|&(module, token)| Some(((module, name_of(token).ok()?), token.span())))
            .collect();
        let (mut boundaries, mut errors) = (Vec::with_capacity(self.functions.len()), Vec::new());
        for source in &self.functions {
            let function = &source.function;
            errors.extend(source.all_reduce().map(|span| {
                let message = "MLIR lowers `gpu.all_reduce` only inside a `gpu.func`, to which it \
                               adds workgroup memory";
                Error::unsupported(span, message)
                    .with_help("expand it first, with `mlir-opt --test-gpu-rewrite`")
            }));
            let boundary = match request.lower(source) {
                Ok(boundary) => boundary,
                Err(refusal) => {
                    errors.extend(source.place(refusal));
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
            boundaries.push(boundary);
        }
        match errors.is_empty() {
            true => Ok(Lowered { file: self, request: request.clone(), boundaries }),
            false => Err(Failure { errors }),
        }
    }
}

impl<'f> Lowered<'f> {
    /// The boundary of each of the file's [functions](File::functions).
    pub fn boundaries(&self) -> &[Boundary<'f>] {
        &self.boundaries
    }

    /// What was dropped or changed, function by function.
    pub fn warnings(&self) -> impl Iterator<Item = Warning<'f>> {
        self.pairs().flat_map(|(source, boundary)| {
            boundary.warnings.iter().map(|warning| Warning {
                span: source.span_of(warning.part),
                function: &source.function.name,
                warning: warning.clone(),
            })
        })
    }

    /// The launch manifest of the kernels.
    pub fn manifest(&self) -> Result<Manifest, Failure> {
        let (mut kernels, mut errors) = (Vec::new(), Vec::new());
        for (source, boundary) in self.pairs().filter(|(source, _)| source.function.is_kernel) {
            match boundary.manifest() {
                Ok(mut kernel) => {
                    kernel.module = self.file.module_of(source).map(str::to_owned);
                    kernels.push(kernel);
                }
                Err(refusal) => errors.extend(source.place(refusal)),
            }
        }
        if errors.is_empty() { Ok(Manifest::new(kernels)) } else { Err(Failure { errors }) }
    }

    /// The arguments with which `mlir-opt` lowers the bodies of the rewritten text.
    ///
    /// They carry the index width along: with another, MLIR succeeds and leaves casts behind.
    pub fn finishing_arguments(&self) -> Vec<String> {
        let outline = &self.file.outline;
        let modules = BTreeSet::from_iter(self.file.functions.iter().map(|it| it.module));
        let paths = BTreeSet::from_iter(modules.into_iter().map(|module| outline.path_to(module)));
        let passes = self.request.passes();
        let nests = paths.iter().map(|path| {
            path.iter().fold(passes.clone(), |inner, operation| format!("{operation}({inner})"))
        });
        let mut arguments = Vec::new();
        if outline.parts.iter().filter(|&&operations| operations > 0).count() > 1 {
            arguments.push("--split-input-file".to_owned());
        }
        // Between its two conversions, branches may be ill-typed.
        if self.request.options.backend == Backend::LlvmSpv {
            arguments.push("--verify-each=false".to_owned());
        }
        let nests = Vec::from_iter(nests).join(",");
        arguments.push(format!("--pass-pipeline=builtin.module({nests})"));
        arguments
    }

    fn pairs(&self) -> impl Iterator<Item = (&'f GpuFunc<'f, 'f>, &Boundary<'f>)> {
        self.file.functions.iter().zip(&self.boundaries)
    }
}

impl fmt::Display for Lowered<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.file.text;
        let mut writer = Writer::new(text, &self.file.outline.dotted_names);
        // MLIR does not read a byte order mark.
        let mut written = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        for (source, boundary) in self.pairs() {
            f.write_str(&text[written..source.span().start])?;
            f.write_str(writer.function(source, boundary)?)?;
            written = source.span().end;
        }
        f.write_str(&text[written..])
    }
}

impl GpuFunc<'_, '_> {
    /// The errors of a refusal of this function, each at its place.
    fn place(&self, refusal: Refusal) -> impl Iterator<Item = Error> {
        let errors = refusal.errors.into_iter();
        errors.map(|error| Error::refused(self.span_of(error.part), &self.function.name, error))
    }
}
