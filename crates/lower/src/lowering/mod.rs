//! The one lowering. Each step records what is wrong and goes on, so that all of it is reported.

pub(crate) mod buffers;
mod convert;
pub(crate) mod layout;
mod needs;
mod signature;
pub(crate) mod sizes;

use spirv_target_attr::Capability;
use spirv_target_attr::verdict::{Need, Verdict};

use crate::fault::Fault;
use crate::warning::DropReason;
use crate::{
    Backend, Boundary, Error, Function, Options, Part, Refusal, Target, Warning, WarningKind,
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

    /// As [`needs`](Self::needs), with the part that has each, and even beside errors. The needs of
    /// the parts at fault may then be missing.
    pub(crate) fn survey(&self, options: &Options) -> (Vec<(Part, Need)>, Vec<Error>) {
        match Lowering::run(self, options) {
            Ok(lowering) => (lowering.needs_of_any_target(), lowering.errors),
            Err(refusal) => (Vec::new(), refusal.errors),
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
            return Err(Refusal::of(function, Fault::IndexWidth(options.index_width)));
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
            self.errors.push(Error::unmet(Some(parts[finding.index]), vec![finding.clone()]));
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
        Err(Refusal::new(self.function, self.errors, self.boundary.warnings))
    }

    fn refuse(&mut self, part: Part, fault: Fault) {
        self.errors.push(Error::of(self.function, part, fault));
    }

    fn or_refuse<T>(&mut self, part: Part, result: Result<T, Fault>) -> Option<T> {
        result.map_err(|fault| self.refuse(part, fault)).ok()
    }

    fn warn(&mut self, part: Part, kind: WarningKind, predicate: String) {
        self.boundary.warnings.push(Warning::new(self.function, part, kind, predicate));
    }

    fn drop_attribute(&mut self, part: Part, name: &str, reason: DropReason) {
        self.boundary.warnings.push(Warning::dropped(self.function, part, name, reason));
    }
}
