//! The exit statuses, which mean the same in every command.

use std::process::ExitCode;

use spirv_target::Support;

/// How a command ended. Over several inputs, the greatest status is the command's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    /// Yes, or done.
    Yes,
    /// The data cannot decide. A definite no for another input outranks this.
    CannotTell,
    /// The answer is no.
    No,
    /// Bad input or usage. This is also the status that clap exits with.
    BadInput,
}

impl From<Support> for Status {
    fn from(answer: Support) -> Self {
        match answer {
            Support::Yes => Self::Yes,
            Support::Unknown => Self::CannotTell,
            Support::No => Self::No,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(match status {
            Status::Yes => 0,
            Status::No => 1,
            Status::BadInput => 2,
            Status::CannotTell => 3,
        })
    }
}
