//! The one lowering. Each step records what is wrong and goes on, so that all of it is reported.

pub(crate) mod buffers;
mod convert;
pub(crate) mod layout;
mod needs;
mod signature;
pub(crate) mod sizes;

use spirv_target_attr::Capability;
use spirv_target_attr::verdict::{Need, Verdict};

use crate::{
    Backend, Boundary, DropReason, Error, ErrorKind, Function, Options, Part, Refusal, Target,
    Warning, WarningKind,
};

/// Lowers the boundary of a function, and holds it to a target.
///
/// The target is a `TargetEnv`, an AMD `Subtarget`, a [`Target`] with both, or [`Target::NONE`].
pub fn lower<'f, 'cx>(
    function: &'f Function,
    options: &Options,
    target: impl Into<Target<'cx>>,
) -> Result<Boundary<'f>, Refusal> {
    let mut target: Target<'_> = target.into();
    target.processor = target.processor.filter(|_| options.backend == Backend::Rocdl);
    let mut lowering = Lowering::run(function, options)?;
    if target != Target::NONE {
        lowering.hold_to(target);
    }
    lowering.finish()
}

/// What a function needs of any target, and what no target can mend, each with its [`Part`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Survey {
    /// The needs. If there are errors, those of the parts at fault may be missing.
    pub needs: Vec<(Part, Need)>,
    /// Why the function is refused on every target.
    pub errors: Vec<Error>,
}

impl Function {
    /// What the function needs of any target, to be held against one with `Verdict::of`.
    ///
    /// Element types need OpenCL's capabilities with [`Options::opencl`] and [`Options::llvm_spv`],
    /// and otherwise Vulkan's. It fails if the function is invalid on every target.
    pub fn needs(&self, options: &Options) -> Result<Vec<Need>, Refusal> {
        let lowering = Lowering::run(self, options)?;
        let needs = lowering.needs_of_any_target().into_iter().map(|(_, need)| need).collect();
        lowering.finish().map(|_| needs)
    }

    /// As [`needs`](Self::needs), for diagnostics: it says which part has each need, and gives
    /// them even beside errors.
    pub fn survey(&self, options: &Options) -> Survey {
        match Lowering::run(self, options) {
            Ok(it) => Survey { needs: it.needs_of_any_target(), errors: it.errors },
            Err(refusal) => Survey { needs: Vec::new(), errors: refusal.errors },
        }
    }
}

struct Lowering<'a, 'f> {
    function: &'f Function,
    options: &'a Options,
    boundary: Boundary<'f>,
    errors: Vec<Error>,
    /// The block size as far as it is valid, for the limits.
    block: Option<sizes::Stated>,
    /// The attribution behind each workgroup buffer, since a refused one has no buffer.
    workgroup_sources: Vec<usize>,
}

impl<'a, 'f> Lowering<'a, 'f> {
    fn run(function: &'f Function, options: &'a Options) -> Result<Self, Refusal> {
        if !(1..=64).contains(&options.index_width) {
            let kind = ErrorKind::IndexWidth(options.index_width);
            return Err(Refusal::new(function, Part::Function, kind));
        }
        let boundary = Boundary {
            function,
            options: options.clone(),
            processor: None,
            calling_convention: if function.is_kernel {
                options.kernel_calling_convention
            } else {
                options.non_kernel_calling_convention
            },
            parameters: Vec::with_capacity(4 * function.arguments.len()),
            argument_types: Vec::with_capacity(function.arguments.len()),
            result_types: Vec::new(),
            return_type: None,
            return_attributes: Vec::new(),
            attributes: function.attributes.clone(),
            workgroup: Vec::new(),
            private: Vec::new(),
            workgroup_bytes: 0,
            block_size: None,
            grid_size: None,
            cluster_size: None,
            subgroup_size: None,
            warnings: Vec::new(),
        };
        let (errors, workgroup_sources) = (Vec::new(), Vec::new());
        let mut this = Self { function, options, boundary, errors, block: None, workgroup_sources };
        this.lower_arguments();
        this.lower_results();
        this.lower_attributions();
        this.lower_sizes();
        Ok(this)
    }

    fn hold_to(&mut self, target: Target<'_>) {
        // A device that is described as Vulkan sees it keeps storage apart from arithmetic.
        let is_shader = match self.options.backend {
            Backend::Vulkan => true,
            Backend::OpenCl => false,
            _ => target.env.is_some_and(|env| !env.allows(Capability::Kernel)),
        };
        let (parts, needs): (Vec<_>, Vec<_>) = self.needs(is_shader).into_iter().unzip();
        for finding in Verdict::of(&needs, &target).into_owned().findings() {
            self.refuse(parts[finding.index], ErrorKind::Unmet(Box::new(finding.clone())));
        }
        self.boundary.processor = target.processor.map(|processor| {
            let other = self.boundary.subgroup_size.filter(|&size| size != processor.wave_size());
            let feature = other.map(|size| format!("+wavefrontsize{size}"));
            // A size that the processor lacks has just been refused.
            feature.and_then(|it| processor.with_features(&it).ok()).unwrap_or(processor)
        });
    }

    fn finish(self) -> Result<Boundary<'f>, Refusal> {
        if self.errors.is_empty() {
            return Ok(self.boundary);
        }
        let function = self.function.name.clone();
        Err(Refusal { function, errors: self.errors, warnings: self.boundary.warnings })
    }

    fn refuse(&mut self, part: Part, kind: ErrorKind) {
        self.errors.push(Error::new(self.function, part, kind));
    }

    fn or_refuse<T>(&mut self, part: Part, result: Result<T, ErrorKind>) -> Option<T> {
        result.map_err(|kind| self.refuse(part, kind)).ok()
    }

    fn warn(&mut self, part: Part, kind: WarningKind) {
        self.boundary.warnings.push(Warning::new(self.function, part, kind));
    }

    fn drop_attribute(&mut self, part: Part, name: &str, reason: DropReason) {
        self.boundary.warnings.push(Warning::dropped(self.function, part, name, reason));
    }
}
