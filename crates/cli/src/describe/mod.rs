//! A target as rows for people and as JSON, for the commands that report on targets.

pub(crate) mod json;
pub(crate) mod rows;
