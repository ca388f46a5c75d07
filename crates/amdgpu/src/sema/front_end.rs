//! What clang demands of a call: its argument count, types and constants, and its family's rule.

use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::FindingKind::{self, ArgumentType, Ignored, Inconsistent, InvalidValue, NotConstant};
use super::features::{FeatureSet, TargetSet};
use super::{AddressSpace, Argument, Builtin, Caller, Family, Finding, Scalar, Type};

const ORDERS: [&str; 6] = ["relaxed", "consume", "acquire", "release", "acq_rel", "seq_cst"];

pub(super) fn check(caller: &Caller, builtin: Builtin, arguments: &[Argument<'_>]) -> Vec<Finding> {
    let (least, most) = (builtin.parameters().len(), builtin.max_arguments());
    let is_unchecked = is_unchecked(builtin);
    let mut findings = Vec::new();
    if arguments.len() < least || most.is_some_and(|most| arguments.len() > most) {
        let count = Finding::count(builtin.name(), least, most, arguments.len())
            .help(format!("its signature is {builtin}"));
        if !is_unchecked || arguments.len() < least {
            return vec![count];
        }
        findings.push(Finding { kind: Inconsistent, ..count });
    }

    let mut parameters = builtin.parameters();
    for (position, argument) in arguments.iter().enumerate() {
        let slot = Slot { builtin, position, argument };
        let fault = match parameters.next() {
            Some(parameter) if is_unchecked => slot.unchecked(parameter),
            Some(_) if builtin.family() == Family::Dpp => slot.dpp(&arguments[0]),
            Some(parameter) => {
                slot.conversion(parameter).and_then(|()| slot.value(caller, parameter))
            }
            None => slot.optional(),
        };
        findings.extend(fault.err().map(|finding| finding.at(position)));
    }
    findings
}

/// The position of the scope in a family that has one. The order comes just before it.
pub(super) fn scope_position(family: Family) -> Option<usize> {
    match family {
        Family::Fence => Some(1),
        Family::CooperativeLoad => Some(2),
        Family::AtomicIncDec | Family::CooperativeStore => Some(3),
        _ => None,
    }
}

/// clang marks the packed atomic additions as checked by hand, and then has no check for them.
fn is_unchecked(builtin: Builtin) -> bool {
    matches!(builtin.name().split_once("_atomic_fadd_v2"), Some(("ds" | "flat" | "global", _)))
}

/// One argument of a call.
struct Slot<'a> {
    builtin: Builtin,
    position: usize,
    argument: &'a Argument<'a>,
}

type Checked<T = ()> = Result<T, Finding>;

impl Slot<'_> {
    fn conversion(&self, parameter: Type) -> Checked {
        let is_null = parameter.pointer().is_some() && self.argument.is_null();
        if is_null || self.argument.ty.converts_to(parameter) {
            return Ok(());
        }
        Err(self
            .must_be(ArgumentType, format_args!("{parameter}, not {}", self.argument.ty))
            .help(format!("its signature is {}", self.builtin)))
    }

    /// The demands on a value that has the right type.
    fn value(&self, caller: &Caller, parameter: Type) -> Checked {
        use Family::{CooperativeLoad, CooperativeStore, LdsSize, ScaleSelect};
        let family = self.builtin.family();
        match (family, self.position, scope_position(family)) {
            (_, position, Some(scope)) if position == scope => self.scope(),
            (_, position, Some(scope)) if position + 1 == scope => self.order(),
            (CooperativeLoad | CooperativeStore, 0, _) => match self.argument.ty.pointer() {
                None | Some((AddressSpace::Global | AddressSpace::Generic, _)) => Ok(()),
                Some(_) => Err(self.must_be(
                    ArgumentType,
                    format_args!("a global or generic pointer, not {}", self.argument.ty),
                )),
            },
            (LdsSize, 2, _) => self.lds_size(caller),
            (ScaleSelect, 2, _) => match Scalar::U32.wrap(self.integer()?) {
                0..=15 => Ok(()),
                value => Err(self.must_be(InvalidValue, format_args!("0 to 15, not {value}"))),
            },
            _ if self.builtin.needs_constant(self.position) => self.integer().map(drop),
            _ => Ok(()),
        }
        .and_then(|()| self.narrowing(parameter))
    }

    fn narrowing(&self, parameter: Type) -> Checked {
        let (Type::Scalar(scalar), Some(value)) = (parameter, self.argument.integer_constant())
        else {
            return Ok(());
        };
        match scalar.integer() {
            // A value that fits with the other signedness keeps its bits.
            Some((bits, _))
                if scalar != Scalar::Bool && !(-1 << (bits - 1)..1 << bits).contains(&value) =>
            {
                let message = format!("{value} becomes {} as a {scalar}", scalar.wrap(value));
                Err(Finding::new(Ignored, message))
            }
            _ => Ok(()),
        }
    }

    fn lds_size(&self, caller: &Caller) -> Checked {
        const WIDE: &str = "gfx950-insts";
        let (size, is_wide) = (Scalar::U32.wrap(self.integer()?), caller.has(WIDE));
        let sizes = if is_wide { "1, 2, 4, 12 or 16" } else { "1, 2 or 4" };
        let fault = || self.must_be(InvalidValue, format_args!("a size of {sizes}, not {size}"));
        match size {
            1 | 2 | 4 => Ok(()),
            12 | 16 if is_wide => Ok(()),
            12 | 16 => {
                let able = TargetSet::having(FeatureSet::of(WIDE)).list().unwrap_or_default();
                Err(fault().help(format!("12 and 16 need {WIDE}, which is on {able}")))
            }
            _ => Err(fault()),
        }
    }

    /// clang only warns of a wrong order, and then crashes.
    fn order(&self) -> Checked {
        let family = self.builtin.family();
        let order = match family {
            // Here the order need only fold, so `5.0` will do.
            Family::Fence | Family::AtomicIncDec => (self.argument.folded(Scalar::U32))
                .ok_or_else(|| {
                    self.must_be(NotConstant, format_args!("a constant memory order"))
                })?,
            _ => Scalar::I32.wrap(self.integer()?),
        };
        let allowed: &[usize] = match family {
            Family::Fence => &[2, 3, 4, 5],
            Family::CooperativeLoad => &[0, 1, 2, 5],
            Family::CooperativeStore => &[0, 1, 3, 5],
            _ => &[0, 1, 2, 3, 4, 5],
        };
        let index = usize::try_from(order).unwrap_or(usize::MAX);
        if allowed.contains(&index) {
            return Ok(());
        }
        let name = self.builtin.name();
        let message = match ORDERS.get(index) {
            Some(known) => format!("`{name}` cannot have memory order {order} ({known})"),
            None => format!("{order} is not a memory order"),
        };
        let choices: Vec<_> = allowed.iter().map(|&n| format!("{n} ({})", ORDERS[n])).collect();
        Err(Finding::new(InvalidValue, message).help(format!("use one of {}", choices.join(", "))))
    }

    fn scope(&self) -> Checked {
        let argument = self.argument;
        let is_sound = match self.builtin.family() {
            // A null pointer passes for the empty scope, though on a fence a bare 0 crashes clang.
            Family::Fence => argument.is_constant() && argument.ty.pointer().is_some(),
            Family::AtomicIncDec => argument.is_constant(),
            _ => argument.text().is_some(),
        };
        self.demand(is_sound, "a string literal that names a scope")
    }

    /// An argument past the declared parameters.
    fn optional(&self) -> Checked {
        match self.builtin.family() {
            Family::Fence => self.demand(
                self.argument.text().is_some(),
                "a string literal that names an address space",
            ),
            Family::WmmaClamp => self.integer().map(drop),
            _ => Ok(()),
        }
    }

    /// No argument of a DPP move is converted, so its declared types play no part.
    fn dpp(&self, first: &Argument<'_>) -> Checked {
        if self.builtin.needs_constant(self.position) {
            return self.integer().map(drop);
        }
        match (first.ty, self.argument.ty) {
            (Type::Scalar(old), Type::Scalar(new))
                if old != new && !old.differs_only_in_sign(new) =>
            {
                Err(self
                    .must_be(ArgumentType, format_args!("{old} like argument 0, not {new}"))
                    .help(
                        "the two may differ only as a signed and an unsigned integer of one size",
                    ))
            }
            (_, Type::Scalar(_)) => Ok(()),
            (_, ty) => Err(self.must_be(
                ArgumentType,
                format_args!("an integer or floating-point scalar, not {ty}"),
            )),
        }
    }

    /// clang takes any type here, and fails only where it can build no atomic operation at all.
    fn unchecked(&self, parameter: Type) -> Checked {
        let is_pointer = self.argument.ty.pointer().is_some();
        if self.argument.text().is_some() || self.position == 0 && !is_pointer {
            let ty = self.argument.ty;
            return Err(self.must_be(ArgumentType, format_args!("{parameter}, not {ty}")));
        }
        self.conversion(parameter).map_err(|finding| {
            Finding { kind: Inconsistent, ..finding }
                .help("clang 22 does not check this builtin's arguments, and the back end may fail")
        })
    }

    fn integer(&self) -> Checked<i128> {
        let fault = || self.must_be(NotConstant, format_args!("an integer constant"));
        self.argument.integer_constant().ok_or_else(fault)
    }

    fn demand(&self, is_met: bool, what: &str) -> Checked {
        if is_met { Ok(()) } else { Err(self.must_be(NotConstant, format_args!("{what}"))) }
    }

    fn must_be(&self, kind: FindingKind, what: fmt::Arguments<'_>) -> Finding {
        let (position, name) = (self.position, self.builtin.name());
        Finding::new(kind, format!("argument {position} of `{name}` must be {what}"))
    }
}
