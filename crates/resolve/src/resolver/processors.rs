//! The targets of AMD processors.

use once_cell::race::OnceBox;
use spirv_target_amdgpu::{Processor, Setting, TargetErrorKind, TargetId};
use spirv_target_attr::Context;

use super::cache::Table;
use crate::catalogue::key::Key;
use crate::catalogue::matching;
use crate::{LookupError, Target, amd};

const SETTINGS: usize = Setting::On as usize + 1;

/// A slot for each `sramecc` and `xnack` setting of one processor.
type Slots<'cx> = Table<OnceBox<Target<'cx>>, { SETTINGS * SETTINGS }>;

/// A processor is one byte.
#[derive(Default)]
pub(super) struct Processors<'cx>(Table<Slots<'cx>, { 1 << u8::BITS }>);

impl<'cx> Processors<'cx> {
    /// The target of a target ID or an Instinct card, unless `name` is neither.
    pub(super) fn find(
        &self,
        cx: &'cx Context,
        name: &str,
        driver: Option<&str>,
    ) -> Option<Result<&Target<'cx>, LookupError>> {
        let id = match name.to_ascii_lowercase().parse::<TargetId>() {
            // LLVM's name for no processor at all would be a poor answer to a search for a device.
            Ok(id) if id.processor().name().starts_with("generic") => return None,
            Ok(id) => id,
            Err(error) if error.kind() != TargetErrorKind::UnknownProcessor => {
                return Some(Err(LookupError::bad_target_id(&error)));
            }
            Err(_) if is_gfx(name) => return Some(Err(unknown(name))),
            Err(_) => amd::processor_of_accelerator(name)?.into(),
        };
        if let Some(driver) = driver {
            return Some(Err(LookupError::no_such_driver(name, driver, vec![id.to_string()])));
        }
        let slots = self.0.get(Processor::all().position(|each| each == id.processor())?);
        let slot = slots.get(id.sramecc() as usize * SETTINGS + id.xnack() as usize);
        Some(Ok(slot.get_or_init(|| Box::new(Target::of_processor(cx, id)))))
    }
}

/// Whether this can only be meant as a processor.
pub(super) fn is_gfx(name: &str) -> bool {
    name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("gfx"))
}

#[cold]
fn unknown(name: &str) -> LookupError {
    let keys: Vec<_> = Processor::names().map(|name| (Key::of(name).text, name)).collect();
    let names = keys.iter().map(|(key, name)| (key.as_str(), *name));
    let processor = name.split(':').next().unwrap_or(name);
    LookupError::unknown(name, matching::nearest_names(&Key::of(processor), names))
}
