//! The one reader of a `--backend` argument.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use spirv_target::lower::Backend;

/// Reads the name of one of the back ends that a command takes.
pub(crate) fn parser(is_taken: fn(Backend) -> bool) -> impl TypedValueParser<Value = Backend> {
    let names = Backend::ALL.iter().copied().filter(|&it| is_taken(it)).map(Backend::name);
    PossibleValuesParser::new(names)
        .try_map(|name| Backend::from_name(&name).ok_or("unknown back end"))
}
