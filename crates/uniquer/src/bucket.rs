//! Half a cache line of an index: six locations, and a byte of the hash of each.

use crate::slabs::Location;
use crate::sync::{AtomicU32, AtomicU64, Ordering};

/// Loom remembers only seven stores to an atomic, which a larger bucket would exceed once reused.
pub(crate) const SLOTS: usize = if cfg!(uniquer_loom) { 2 } else { 6 };
/// The low bit of each slot's tag.
const LOW_BITS: u64 = 0x0101_0101_0101_0101 >> (8 * (8 - SLOTS));

/// One thread at a time adds to a bucket, while any number read it.
///
/// A slot is stored before its tag, and from then on always holds the location of some finished
/// entry, even once the bucket is cleared. Both stores release, so a reader can trust whatever
/// location it is given to be an entry, though not to be the one that it wants.
#[derive(Default)]
#[repr(align(32))]
pub(crate) struct Bucket {
    /// A byte for each slot, which is zero while it is empty. Slots fill in order.
    tags: AtomicU64,
    slots: [AtomicU32; SLOTS],
}

/// Seven bits of a hash, above a set bit.
#[derive(Clone, Copy)]
pub(crate) struct Tag(u32);

/// The locations of a bucket that had some tag.
pub(crate) struct Candidates<'a> {
    bucket: &'a Bucket,
    /// Bit `n` stands for slot `n`.
    slots: u32,
    /// Whether the bucket was full, so that later entries went on to the next.
    pub(crate) overflows: bool,
}

impl Tag {
    /// Takes the highest bits.
    #[inline(always)]
    pub(crate) fn new(bits: u32) -> Self {
        Self(bits | 1 << 24)
    }

    #[inline(always)]
    fn byte(self) -> u64 {
        u64::from(self.0 >> 24)
    }
}

impl Bucket {
    #[inline(always)]
    pub(crate) fn candidates(&self, tag: Tag) -> Candidates<'_> {
        let tags = self.tags.load(Ordering::Acquire);
        Candidates { bucket: self, slots: matching(tags, tag), overflows: filled(tags) == SLOTS }
    }

    /// Adds a location, unless the bucket is full.
    #[inline]
    pub(crate) fn try_push(&self, tag: Tag, location: Location) -> bool {
        let tags = self.tags.load(Ordering::Relaxed);
        let Some(slot) = self.slots.get(filled(tags)) else { return false };
        slot.store(location.0, Ordering::Release);
        self.tags.store(tags | tag.byte() << (8 * filled(tags)), Ordering::Release);
        true
    }

    pub(crate) fn clear(&self) {
        self.tags.store(0, Ordering::Release);
    }
}

impl Iterator for Candidates<'_> {
    type Item = Location;

    #[inline(always)]
    fn next(&mut self) -> Option<Location> {
        if self.slots == 0 {
            return None;
        }
        // SAFETY: `matching` sets only the low `SLOTS` bits.
        let slot = unsafe { self.bucket.slots.get_unchecked(self.slots.trailing_zeros() as usize) };
        self.slots &= self.slots - 1;
        Some(Location(slot.load(Ordering::Acquire)))
    }
}

#[inline(always)]
fn filled(tags: u64) -> usize {
    (!tags & (LOW_BITS | 1 << (8 * SLOTS))).trailing_zeros() as usize / 8
}

/// A bit for each slot that has this tag.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn matching(tags: u64, tag: Tag) -> u32 {
    use std::arch::x86_64 as sse;
    // SAFETY: these need only SSE2, which the `cfg` checks.
    let equal = unsafe {
        let word = sse::_mm_cvtsi32_si128(tag.0.cast_signed());
        let repeated = sse::_mm_shufflelo_epi16::<0xFF>(sse::_mm_unpacklo_epi8(word, word));
        let tags = sse::_mm_cvtsi64_si128(tags.cast_signed());
        sse::_mm_movemask_epi8(sse::_mm_cmpeq_epi8(tags, repeated))
    };
    equal.cast_unsigned() & ((1 << SLOTS) - 1)
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use matching_in_a_word as matching;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn matching_in_a_word(tags: u64, tag: Tag) -> u32 {
    /// Moves the low bit of byte `n` to bit `56 + n`.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let difference = tags ^ (tag.byte() * LOW_BITS);
    let low_seven = 0x7F * LOW_BITS;
    let unequal = ((difference & low_seven) + low_seven) | difference;
    ((!unequal >> 7 & LOW_BITS).wrapping_mul(GATHER) >> 56) as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_ways_of_matching_find_exactly_the_equal_bytes() {
        let tags = || (0..128).map(|bits| Tag::new(bits << 25 | 0x5A_A55A));
        for (wanted, other) in tags().flat_map(|wanted| tags().map(move |other| (wanted, other))) {
            let (a, b) = (wanted.byte() as u8, other.byte() as u8);
            for bytes in [[a, b, b, a, b, a, 0, 0], [b, a, b, 0, 0, 0, 0, 0], [0; 8]] {
                let expected = (0..SLOTS).map(|at| u32::from(bytes[at] == a) << at).sum();
                assert_eq!(matching(u64::from_le_bytes(bytes), wanted), expected);
                assert_eq!(matching_in_a_word(u64::from_le_bytes(bytes), wanted), expected);
            }
        }
    }
}
