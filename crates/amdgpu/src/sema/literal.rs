//! C's integer literals. Their types matter, because they decide what a minus sign does.

use super::Language;
use super::types::wrap;

/// An integer and its C type.
#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub(super) value: i128,
    pub(super) bits: u32,
    pub(super) signed: bool,
}

impl Literal {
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

    pub(super) fn negated(self) -> Self {
        Self { value: wrap(self.value.wrapping_neg(), self.bits, self.signed), ..self }
    }
}
