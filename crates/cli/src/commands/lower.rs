//! `spirv-target lower`

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use spirv_target::Context;
use spirv_target::amdgpu::Subtarget;
use spirv_target::lower::mlir::{self, Lowered, Request};
use spirv_target::lower::{Backend, CallingConvention, Error, Options, Refusal, Target, Warning};

use crate::backend;
use crate::diagnostic::{self, Diagnostic};
use crate::input::{Input, Source};
use crate::output::Output;
use crate::status::Status;
use crate::{json, target};

/// Lower the boundary of each `gpu.func`, and refuse kernels that do not fit their target
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  spirv-target lower kernels.mlir --backend rocdl --target gfx942
  spirv-target lower kernels.mlir --backend nvvm --bare-ptr --index-bitwidth 32
  spirv-target lower kernels.mlir --backend rocdl --target rx7900xtx --emit manifest

Without --target, the file's own target environment is used. With neither, no limits are checked.")]
pub(crate) struct Args {
    /// An MLIR file, or `-` for standard input
    file: PathBuf,

    /// The back end, which sets the defaults of the options below
    #[arg(long, value_parser = backend::parser(Backend::is_llvm))]
    backend: Backend,

    #[arg(long, help = target::HELP)]
    target: Option<OsString>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Emit::Mlir)]
    emit: Emit,

    /// The same as `--emit manifest`
    #[arg(long, conflicts_with = "emit")]
    json: bool,

    #[command(flatten)]
    overrides: Overrides,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Emit {
    /// The file, with each `gpu.func` rewritten as an `llvm.func`
    Mlir,
    /// How to launch each kernel, as JSON
    Manifest,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Lowering options")]
struct Overrides {
    /// The bits of `index`, whatever a `dlti.dl_spec` says
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    index_bitwidth: Option<u32>,

    /// Pass each memref as one pointer
    #[arg(long)]
    bare_ptr: bool,

    /// The address space that private attributions are allocated in
    #[arg(long, value_name = "N", value_parser = address_space())]
    alloca_address_space: Option<u32>,

    /// The address space that workgroup attributions are allocated in
    #[arg(long, value_name = "N", value_parser = address_space())]
    workgroup_address_space: Option<u32>,

    /// The address spaces of memrefs, as in `none=0,global=1,workgroup=3,private=5`
    #[arg(long, value_name = "SPACE=N", value_delimiter = ',', value_parser = mapping)]
    address_space_map: Vec<(Space, u32)>,

    /// The attribute that marks a kernel; empty for none
    #[arg(long, value_name = "NAME")]
    kernel_attribute: Option<String>,

    /// The attribute that carries a kernel's block size; empty for none
    #[arg(long, value_name = "NAME")]
    block_size_attribute: Option<String>,

    /// The attribute that carries a kernel's cluster size; empty for none
    #[arg(long, value_name = "NAME")]
    cluster_size_attribute: Option<String>,

    /// The calling convention of kernels
    #[arg(long, value_name = "CC", value_parser = convention())]
    kernel_calling_convention: Option<CallingConvention>,

    /// The calling convention of other functions
    #[arg(long, value_name = "CC", value_parser = convention())]
    non_kernel_calling_convention: Option<CallingConvention>,

    /// Pass workgroup attributions as trailing arguments, instead of making globals of them
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true")]
    workgroup_attributions_as_arguments: Option<bool>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Space {
    None,
    Global,
    Workgroup,
    Private,
}

pub(super) fn run(args: &Args, out: &mut Output) -> io::Result<Status> {
    lower(args, out).unwrap_or_else(|diagnostic| Ok(diagnostic.fail()))
}

fn lower(args: &Args, out: &mut Output) -> Result<io::Result<Status>, Diagnostic> {
    let cx = Context::new();
    let input = Input::read(&args.file)?;
    let source = input.source()?;
    let mut request = args.overrides.request(args.backend);
    if let Some(argument) = &args.target {
        let resolved = target::read(&cx, argument)?;
        let processor = resolved.target_id().map(Subtarget::new);
        request = request
            .with_target(Target::from(resolved.env_with_all_names()).with_processor(processor));
    }
    let emit = if args.json { Emit::Manifest } else { args.emit };
    if emit == Emit::Mlir {
        source.require_lossless()?;
    }
    let file = mlir::read(&cx, &source.text).map_err(|error| {
        let (diagnostic, span) = describe(&error);
        diagnostic.at(&source, span)
    })?;
    if file.functions().is_empty() {
        return Err(Diagnostic::error(format!("no `gpu.func` in {}", source.name)));
    }
    let outcome = match emit {
        Emit::Mlir => file.lower(&request).map(|lowered| print(&lowered, &source, out)),
        Emit::Manifest => file.manifest(&request).map(|(manifest, warnings)| {
            warn(&warnings, &source);
            json::write(out, &manifest)
        }),
    };
    let status = match outcome {
        Ok(written) => written.map(|()| Status::Yes),
        Err(refusal) => Ok(fail(&refusal, &source)),
    };
    // The process is about to end, which frees all of it at once.
    std::mem::forget(file);
    Ok(status)
}

fn print(lowered: &Lowered<'_>, source: &Source<'_>, out: &mut Output) -> io::Result<()> {
    warn(&lowered.warnings, source);
    lowered.text.pieces().try_for_each(|piece| out.write_file_text(piece))?;
    out.flush()?;
    let quote = |argument: &String| match argument.split_once('=') {
        Some((flag, value)) if value.contains('(') => format!("{flag}='{value}'"),
        _ => argument.clone(),
    };
    let arguments = Vec::from_iter(lowered.finishing_arguments.iter().map(quote)).join(" ");
    Diagnostic::note(format!("lower the bodies with: mlir-opt {arguments}")).show();
    Ok(())
}

fn warn(warnings: &[Warning], source: &Source<'_>) {
    let describe = |it: &Warning| (Diagnostic::warning(it.to_string()), it.span().unwrap_or(0..0));
    diagnostic::show_all(source, warnings.iter().map(describe).collect());
}

/// The errors are shown last and counted apart, so that no number of warnings hides them.
fn fail(refusal: &Refusal, source: &Source<'_>) -> Status {
    warn(refusal.warnings(), source);
    diagnostic::show_all(source, refusal.errors().iter().map(describe).collect());
    if refusal.is_misfit() { Status::No } else { Status::BadInput }
}

fn describe(error: &Error) -> (Diagnostic, Range<usize>) {
    (Diagnostic::error(error.message()).maybe_help(error.help()), error.span().unwrap_or(0..0))
}

impl Overrides {
    fn request<'cx>(&self, backend: Backend) -> Request<'cx> {
        fn set<T>(option: &mut T, given: Option<T>) {
            given.into_iter().for_each(|value| *option = value);
        }
        let name = |given: &Option<String>| {
            given.clone().map(|name| (!name.is_empty()).then_some(Cow::from(name)))
        };
        let mut options = Options::from(backend);
        options.bare_pointers = self.bare_ptr;
        set(&mut options.alloca_address_space, self.alloca_address_space);
        set(&mut options.workgroup_address_space, self.workgroup_address_space);
        set(&mut options.kernel_attribute, name(&self.kernel_attribute));
        set(&mut options.block_size_attribute, name(&self.block_size_attribute));
        set(&mut options.cluster_size_attribute, name(&self.cluster_size_attribute));
        set(&mut options.kernel_calling_convention, self.kernel_calling_convention);
        set(&mut options.non_kernel_calling_convention, self.non_kernel_calling_convention);
        set(
            &mut options.workgroup_attributions_as_arguments,
            self.workgroup_attributions_as_arguments,
        );
        for &(space, number) in &self.address_space_map {
            let spaces = &mut options.address_spaces;
            match space {
                Space::None => spaces.unspecified = number,
                Space::Global => spaces.global = number,
                Space::Workgroup => spaces.workgroup = number,
                Space::Private => spaces.private = number,
            }
        }
        self.index_bitwidth.into_iter().fold(Request::new(options), Request::with_index_width)
    }
}

fn convention() -> impl TypedValueParser<Value = CallingConvention> {
    let names = CallingConvention::ALL.iter();
    PossibleValuesParser::new(
        names.map(|it| PossibleValue::new(it.llvm_name()).alias(it.mlir_name())),
    )
    .try_map(|name| CallingConvention::from_name(&name).ok_or("unknown calling convention"))
}

/// LLVM's address spaces have 24 bits.
fn address_space() -> RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(..1 << 24)
}

fn mapping(text: &str) -> Result<(Space, u32), &'static str> {
    let parsed = text.split_once('=').and_then(|(space, number)| {
        clap::ValueEnum::from_str(space, false).ok().zip(number.parse().ok())
    });
    parsed.ok_or("write `none`, `global`, `workgroup` or `private`, then `=` and a number")
}
