//! C's integer constants. Their types matter, because they decide what an operator does.

use super::Language;
use super::types::wrap;

/// An integer and its C type.
#[derive(Clone, Copy)]
pub(super) struct Integer {
    /// The upper half of OpenCL's 128-bit unsigned type is stored as negative numbers.
    pub(super) value: i128,
    pub(super) bits: u32,
    pub(super) signed: bool,
}

impl Integer {
    /// Reads a literal that has no sign.
    pub(super) fn parse(text: &str, language: Language) -> Option<Self> {
        match text {
            "true" | "false" => return Some(Self::int(i32::from(text == "true"))),
            _ if !text.starts_with(|c: char| c.is_ascii_digit()) => return None,
            _ => {}
        }
        let is_hip = language == Language::Hip;
        let (number, suffix) = text.split_at(text.find(['u', 'U', 'l', 'L']).unwrap_or(text.len()));
        let length = suffix.strip_prefix(['u', 'U']).or_else(|| suffix.strip_suffix(['u', 'U']));
        let is_unsigned = length.is_some();
        // OpenCL's `long long` has 128 bits.
        let widest = if is_hip { 64 } else { 128 };
        let narrowest = match length.unwrap_or(suffix) {
            "" => 32,
            "l" | "L" => 64,
            "ll" | "LL" => widest,
            _ => return None,
        };

        let (radix, digits) = match number.as_bytes() {
            [b'0', b'x' | b'X', ..] => (16, &number[2..]),
            [b'0', b'b' | b'B', ..] => (2, &number[2..]),
            [b'0', b'o' | b'O', ..] => (8, &number[2..]),
            [b'0', ..] => (8, number),
            _ => (10, number),
        };
        let mut value = 0_i128;
        // C++ allows an apostrophe between digits.
        for group in digits.split(|c| is_hip && c == '\'') {
            if group.is_empty() {
                return None;
            }
            for digit in group.chars() {
                value =
                    value.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())?;
            }
        }

        let sizes = [32, 64, 128].into_iter().filter(|bits| (narrowest..=widest).contains(bits));
        sizes.flat_map(|bits| [(bits, true), (bits, false)]).find_map(|(bits, signed)| {
            // A decimal literal is unsigned only by its suffix, or when nothing else holds it.
            let allowed =
                if signed { !is_unsigned } else { is_unsigned || radix != 10 || bits == widest };
            (allowed && wrap(value, bits, signed) == value).then_some(Self { value, bits, signed })
        })
    }

    pub(super) fn int(value: i32) -> Self {
        Self { value: value.into(), bits: 32, signed: true }
    }

    pub(super) fn wrapping_neg(self) -> Self {
        self.with(self.value.wrapping_neg())
    }

    /// The result of `+`, `-` or `~`, if that is a constant.
    pub(super) fn unary(self, operator: &str, language: Language) -> Option<Self> {
        match operator {
            "~" => Some(self.with(!self.value)),
            _ => self.with(0).binary(operator, self, language),
        }
    }

    /// The result of an arithmetic or bitwise operator, if that is a constant.
    pub(super) fn binary(self, operator: &str, right: Self, language: Language) -> Option<Self> {
        if matches!(operator, "<<" | ">>") {
            return self.shifted(operator, right.value, language);
        }
        // The usual arithmetic conversions pick the wider type, or else the unsigned one.
        let rank = |each: Self| (each.bits, !each.signed);
        let common = if rank(self) >= rank(right) { self } else { right };
        let (a, b) = (common.with(self.value).value, common.with(right.value).value);
        let (value, overflows) = match operator {
            "+" => a.overflowing_add(b),
            "-" => a.overflowing_sub(b),
            "*" => a.overflowing_mul(b),
            "&" => (a & b, false),
            "^" => (a ^ b, false),
            "|" => (a | b, false),
            // Neither language has a quotient of the lowest number and -1.
            _ if b == 0 || common.signed && b == -1 && a == common.lowest() => {
                return None;
            }
            "/" if common.signed => (a / b, false),
            "/" => ((a.cast_unsigned() / b.cast_unsigned()).cast_signed(), false),
            _ if common.signed => (a % b, false),
            _ => ((a.cast_unsigned() % b.cast_unsigned()).cast_signed(), false),
        };
        let result = common.with(value);
        // clang wraps a signed overflow in C, with a warning. In C++ it is no constant.
        let is_overflow = common.signed && (overflows || result.value != value);
        (!is_overflow || language == Language::OpenCl).then_some(result)
    }

    fn shifted(self, operator: &str, count: i128, language: Language) -> Option<Self> {
        let is_hip = language == Language::Hip;
        // OpenCL takes the count modulo the width.
        if is_hip && !(0..self.bits.into()).contains(&count) {
            return None;
        }
        let count = count as u32 % self.bits;
        if operator == ">>" {
            let logical = (self.value.cast_unsigned() >> count).cast_signed();
            return Some(self.with(if self.signed { self.value >> count } else { logical }));
        }
        // C++17 lets a signed value that is not negative reach the sign bit, and no further.
        let value = self.value << count;
        let is_overflow = is_hip && self.signed && wrap(value, self.bits, false) != value;
        (!is_overflow).then(|| self.with(value))
    }

    /// The lowest value of this signed type.
    fn lowest(self) -> i128 {
        -1 << (self.bits - 1)
    }

    /// `value` converted to this type.
    fn with(self, value: i128) -> Self {
        Self { value: wrap(value, self.bits, self.signed), ..self }
    }
}
