//! What a function of a file needs of any target.

use std::ops::Range;

use spirv_target_attr::Capability;
use spirv_target_attr::internal::Quoted;
use spirv_target_attr::verdict::Need;

use super::GpuFunc;
use crate::{Backend, Error, Options, Part, Refusal};

impl GpuFunc<'_, '_> {
    /// What the function needs under a back end's preset, each need with its place in the text.
    ///
    /// Beside the [needs of its description](crate::Function::needs), a SPIR-V back end needs
    /// `Shader` or `Kernel`. A size that no target allows is a need with no alternative, so this
    /// fails only if the function is malformed.
    pub fn needs(&self, backend: Backend) -> Result<Vec<(Range<usize>, Need)>, Refusal> {
        let mut options = Options::from(backend);
        let stated_width = self.index_width.filter(|_| backend.reads_data_layout());
        options.index_width = stated_width.unwrap_or(options.index_width);
        let (needs, errors) = self.function.survey(&options);
        let (sizes, faults): (Vec<_>, Vec<_>) = errors.into_iter().partition(Error::is_misfit);
        if !faults.is_empty() {
            let heading = format!("cannot lower {} for {backend}", Quoted(&self.function.name));
            let errors = faults.into_iter().map(|it| self.place(it).after(&heading)).collect();
            return Err(Refusal { function: None, errors, warnings: Vec::new() });
        }

        let model = match backend {
            Backend::Vulkan => Some(Capability::Shader),
            Backend::OpenCl | Backend::LlvmSpv => Some(Capability::Kernel),
            Backend::Rocdl | Backend::Nvvm => None,
        };
        let because = format!("a function lowered for {backend}");
        let model = model.map(|capability| (Part::Function, Need::capability(capability, because)));
        let sizes = sizes.iter().map(|error| {
            (error.part().unwrap_or(Part::Function), Need::any_of([], error.to_string()))
        });
        let all = sizes.chain(model).chain(needs);
        Ok(all.map(|(part, need)| (self.span_of(part), need)).collect())
    }
}
