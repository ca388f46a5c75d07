//! Calls that clang accepts, and that the back end then ignores or dies on.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::FindingKind::{self, BackEndFails, Ignored};
use super::front_end::scope_position;
use super::{AddressSpace, Argument, Builtin, Caller, Family, Finding, Scalar, Type};
use crate::Generation;
use crate::message::Quoted;

const SCOPES: [&str; 5] = ["agent", "cluster", "workgroup", "wavefront", "singlethread"];

/// The warnings for a call that has no errors.
pub(super) fn check(caller: &Caller, builtin: Builtin, arguments: &[Argument<'_>]) -> Vec<Finding> {
    let mut call = Call { caller, builtin, arguments, findings: Vec::new() };
    call.processor();
    call.scope();
    match builtin.family() {
        Family::Fence => call.fenced_spaces(),
        Family::AtomicIncDec => call.atomic_pointer(),
        Family::Dpp => call.dpp(),
        Family::ImageLoad | Family::ImageStore => call.image(),
        _ => {
            call.undeclared_constants();
            call.immediates();
        }
    }
    call.findings
}

pub(super) fn is_half_precision_image(builtin: Builtin) -> bool {
    matches!(builtin.family(), Family::ImageLoad | Family::ImageStore)
        && builtin.name().contains("_v4f16_")
}

struct Call<'a> {
    caller: &'a Caller,
    builtin: Builtin,
    arguments: &'a [Argument<'a>],
    findings: Vec<Finding>,
}

impl Call<'_> {
    fn processor(&mut self) {
        let is_gap = self.builtin.gaps().0 & self.caller.target.0 != 0
            || is_half_precision_image(self.builtin) && !self.caller.has("16-bit-insts");
        if is_gap {
            let (name, processor) = (self.builtin.name(), self.caller.subtarget.processor());
            let message =
                format!("clang offers `{name}` on {processor}, but the back end cannot compile it");
            let help =
                self.builtin.working_targets().list().map(|list| format!("it compiles on {list}"));
            self.findings.push(Finding { help, ..Finding::new(BackEndFails, message) });
        }
    }

    fn scope(&mut self) {
        let Some(position) = scope_position(self.builtin.family()) else { return };
        let scope = self.arguments[position].text().unwrap_or_default();
        let level = scope.strip_suffix("-one-as").unwrap_or(scope);
        if matches!(scope, "" | "one-as") || SCOPES.contains(&level) {
            return;
        }
        let help = match level {
            "system" => "the system scope is the empty string".into(),
            "device" => "the device scope is called `agent`".into(),
            _ => format!("use the empty string or one of {}, or add `-one-as`", SCOPES.join(", ")),
        };
        let message = format!("the back end has no scope {}, and fails on it", Quoted(scope));
        self.findings.push(Finding::new(BackEndFails, message).at(position).help(help));
    }

    fn fenced_spaces(&mut self) {
        for (position, argument) in self.arguments.iter().enumerate().skip(2) {
            if let Some(space) = argument.text().filter(|text| !matches!(*text, "local" | "global"))
            {
                let message = format!("a fence ignores {}: use `local` or `global`", Quoted(space));
                self.warn(Ignored, position, message);
            }
        }
    }

    fn atomic_pointer(&mut self) {
        let ty = self.arguments[0].ty;
        if let Some((AddressSpace::Constant | AddressSpace::Buffer, _)) = ty.pointer() {
            self.warn(BackEndFails, 0, format!("the back end cannot do this through a {ty}"));
        }
    }

    fn dpp(&mut self) {
        if self.builtin.name() == "mov_dpp8" {
            return self.range(1, 0..=0xff_ffff, Ignored, "lane selector");
        }
        let position = self.arguments.len() - 4;
        let subtarget = &self.caller.subtarget;
        let is_rdna = subtarget.generation() >= Generation::Gfx10;
        let control = self.value(position).unwrap_or_default();
        let fault = match control {
            // Quad permutations, row shifts and rotations, and the two mirrors.
            0..=0xff | 0x101..=0x10f | 0x111..=0x11f | 0x121..=0x12f | 0x140 | 0x141 => None,
            0x130 | 0x134 | 0x138 | 0x13c => is_rdna.then_some("wave shifts ended with gfx9"),
            0x142 | 0x143 => is_rdna.then_some("row broadcasts ended with gfx9"),
            0x150..=0x15f => (!is_rdna && !subtarget.has_feature("gfx90a-insts"))
                .then_some("row_newbcast needs gfx90a, and row_share gfx10"),
            0x160..=0x16f => (!is_rdna).then_some("row_xmask needs gfx10"),
            _ => Some("it encodes no operation"),
        };
        if let Some(reason) = fault {
            let control = control as u32;
            let message = format!("the back end fails on DPP control {control:#x}: {reason}");
            self.warn(BackEndFails, position, message);
        }
        self.range(position + 1, 0..=15, Ignored, "row mask");
        self.range(position + 2, 0..=15, Ignored, "bank mask");
    }

    fn image(&mut self) {
        let is_store = self.builtin.family() == Family::ImageStore;
        let (dmask, policy) = (usize::from(is_store), self.arguments.len() - 1);
        // A gather's mask picks one component, and the result always has four lanes.
        let fills_lanes = !is_store && !self.builtin.name().contains("gather");
        let is_scalar = matches!(self.builtin.result(), Some(Type::Scalar(_)));
        match self.value(dmask) {
            Some(mask @ 0..=15) if fills_lanes && is_scalar && mask.count_ones() > 1 => {
                let message = format!(
                    "the back end fails on dmask {mask}, which asks for {} components of a scalar",
                    mask.count_ones()
                );
                self.warn(BackEndFails, dmask, message);
            }
            _ => {
                self.range(dmask, 0..=15, if fills_lanes { BackEndFails } else { Ignored }, "dmask")
            }
        }
        self.range(
            policy - 1,
            0..=if is_store { 0 } else { 3 },
            BackEndFails,
            "texture fail control",
        );

        const VOLATILE: u32 = 1 << 31;
        let is_gfx12 = self.caller.subtarget.generation() >= Generation::Gfx12;
        let known = VOLATILE | if is_gfx12 { 0x1f } else { 0x17 };
        let unknown = self.value(policy).unwrap_or_default() as u32 & !known;
        if unknown != 0 {
            let message = format!("the back end fails on the cache policy bits {unknown:#x}");
            self.warn(BackEndFails, policy, message);
        }
    }

    /// Operands that are immediates in the instruction, though the signature does not say so.
    fn undeclared_constants(&mut self) {
        let positions = match self.builtin.name() {
            "interp_mov" => 0..3,
            "interp_p1" => 1..3,
            "interp_p1_f16" => 1..4,
            "interp_p2" => 2..4,
            "interp_p2_f16" => 2..5,
            "s_setreg" if !self.arguments[1].is_constant() => {
                let message = "the back end fails if this value ends up in a vector register";
                let help = "pass a constant, or the result of `readfirstlane`";
                return self.findings.push(Finding::new(BackEndFails, message).at(1).help(help));
            }
            _ => return,
        };
        for position in positions.filter(|&position| !self.arguments[position].is_constant()) {
            let message = format!("the back end fails unless argument {position} is a constant");
            self.findings.push(Finding::new(BackEndFails, message).at(position));
        }
    }

    /// Constants that must fit a field of the instruction.
    fn immediates(&mut self) {
        const NOT_NEGATIVE: RangeInclusive<i128> = 0..=i32::MAX as i128;
        const HALF_WORD: RangeInclusive<i128> = -0x8000..=0xffff;
        let (name, last) = (self.builtin.name(), self.arguments.len().saturating_sub(1));
        let is_gfx9 = self.caller.subtarget.generation() == Generation::Gfx9;
        match name {
            "cvt_f32_bf8" | "cvt_f32_fp8" | "cvt_sr_bf8_f32" | "cvt_sr_fp8_f32" => {
                self.range(
                    last,
                    0..=3,
                    if is_gfx9 { BackEndFails } else { Ignored },
                    "byte selector",
                );
            }
            "fcmp" | "fcmpf" => {
                let is_trivial = matches!(self.value(2), Some(0 | 15));
                self.range(2, 1..=14, if is_trivial { BackEndFails } else { Ignored }, "predicate");
            }
            "sicmp" | "sicmpl" | "uicmp" | "uicmpl" => self.range(2, 32..=41, Ignored, "predicate"),
            "s_barrier_signal" | "s_barrier_signal_isfirst" => {
                self.range(0, -16..=64, BackEndFails, "barrier");
            }
            "s_getreg" => self.range(0, 0..=0xffff, BackEndFails, "register field"),
            "s_setreg" => self.range(0, HALF_WORD, BackEndFails, "register field"),
            "s_sleep" | "s_waitcnt" | "s_sendmsg" | "s_sendmsghalt" | "s_incperflevel"
            | "s_decperflevel" => self.range(0, HALF_WORD, Ignored, "immediate"),
            "s_buffer_prefetch_data" => self.range(1, NOT_NEGATIVE, BackEndFails, "offset"),
            "flat_prefetch" | "global_prefetch" | "global_load_lds" => {
                self.range(last, NOT_NEGATIVE, BackEndFails, "cache policy");
            }
            _ if name.starts_with("flat_load_monitor") || name.starts_with("tensor_") => {
                self.range(last, NOT_NEGATIVE, BackEndFails, "cache policy");
            }
            _ if name.starts_with("mfma_scale") => {
                self.formats([3, 4]);
                self.range(5, 0..=3, BackEndFails, "byte selector");
                self.range(7, 0..=3, BackEndFails, "byte selector");
            }
            _ if name.starts_with("wmma") && name.ends_with("f8f6f4") => self.formats([0, 2]),
            _ => {}
        }
    }

    /// The formats of two matrices: fp8, bf8, fp6, bf6 or fp4.
    fn formats(&mut self, positions: [usize; 2]) {
        for position in positions {
            let is_negative = self.value(position).is_some_and(|value| value < 0);
            self.range(
                position,
                0..=4,
                if is_negative { BackEndFails } else { Ignored },
                "matrix format",
            );
        }
    }

    fn range(
        &mut self,
        position: usize,
        valid: RangeInclusive<i128>,
        kind: FindingKind,
        what: &str,
    ) {
        let Some(value) = self.value(position).filter(|value| !valid.contains(value)) else {
            return;
        };
        let fate = if kind == BackEndFails { "can fail on it" } else { "does not honour it" };
        let limits = match valid.into_inner() {
            (low, high) if low == high => format!("is not {low}"),
            (low, high) => format!("is outside {low} to {high}"),
        };
        self.warn(kind, position, format!("{what} {value} {limits}, and the back end {fate}"));
    }

    /// A constant argument as the 32-bit immediate that the back end sees.
    fn value(&self, position: usize) -> Option<i128> {
        self.arguments.get(position)?.folded(Scalar::I32)
    }

    fn warn(&mut self, kind: FindingKind, position: usize, message: String) {
        self.findings.push(Finding::new(kind, message).at(position));
    }
}
