//! The sizes of types, both by the std430 rules and by their own layout decorations.
//!
//! Each is worked out once, from its parts', so no depth of nesting recurses. Sums saturate.

use super::decorations::Decorated;

#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The size by std430.
    pub(crate) bytes: u64,
    /// The alignment by std430.
    pub(crate) alignment: u64,
    /// By the decorations, where the last element of the innermost array starts.
    last_start: u64,
    last: Element,
}

/// A matrix's extent depends on the member that holds it, however many arrays lie between.
#[derive(Clone, Copy)]
enum Element {
    Bytes(u64),
    Matrix { columns: u64, rows: u64, scalar: u64, natural_stride: u64 },
}

impl Layout {
    pub(super) fn scalar(bytes: u64) -> Self {
        Self::plain(bytes, bytes)
    }

    /// OpenCL pads a vector to its alignment. In std430 a scalar may follow the third component.
    pub(super) fn vector(scalar: Self, count: u64, is_opencl: bool) -> Self {
        let bytes = scalar.bytes.saturating_mul(count);
        let padded = bytes.checked_next_power_of_two().unwrap_or(u64::MAX);
        match count {
            _ if is_opencl => Self::plain(padded, padded),
            0..=4 => Self::plain(bytes, padded),
            _ => Self::plain(bytes, scalar.alignment),
        }
    }

    pub(super) fn matrix(column: Self, rows: u64, columns: u64) -> Self {
        let (scalar, natural_stride) = (column.bytes / rows.max(1), column.stride());
        Self {
            last: Element::Matrix { columns, rows, scalar, natural_stride },
            ..Self::plain(natural_stride.saturating_mul(columns), column.alignment)
        }
    }

    pub(super) fn array(element: Self, length: u64, stride: Option<u32>) -> Self {
        let Some(before_last) = length.checked_sub(1) else {
            return Self::plain(0, element.alignment);
        };
        let stride = stride.map_or(element.stride(), u64::from);
        Self {
            bytes: element.stride().saturating_mul(length),
            last_start: stride.saturating_mul(before_last).saturating_add(element.last_start),
            ..element
        }
    }

    pub(super) fn structure(members: &[(Self, Decorated)], is_packed: bool) -> Self {
        let (mut end, mut alignment, mut extent) = (0, 1, 0);
        for (member, decorated) in members {
            let member_alignment = if is_packed { 1 } else { member.alignment };
            let start = align(end, member_alignment);
            end = start.saturating_add(member.bytes);
            alignment = alignment.max(member_alignment);
            let start = decorated.offset.map_or(start, u64::from);
            extent = extent.max(start.saturating_add(member.extent_as(decorated)));
        }
        Self { last: Element::Bytes(extent), ..Self::plain(align(end, alignment), alignment) }
    }

    /// The end of the last byte by the decorations, without any padding after it.
    pub(crate) fn extent(&self) -> u64 {
        self.extent_as(&Decorated::default())
    }

    fn extent_as(&self, member: &Decorated) -> u64 {
        self.last_start.saturating_add(match self.last {
            Element::Bytes(bytes) => bytes,
            Element::Matrix { columns, rows, scalar, natural_stride } => {
                let (lines, across) =
                    if member.is_row_major { (rows, columns) } else { (columns, rows) };
                let stride = member.matrix_stride.map_or(natural_stride, u64::from);
                let last_line = stride.saturating_mul(lines.saturating_sub(1));
                last_line.saturating_add(across.saturating_mul(scalar))
            }
        })
    }

    fn stride(&self) -> u64 {
        align(self.bytes, self.alignment)
    }

    fn plain(bytes: u64, alignment: u64) -> Self {
        Self { bytes, alignment, last_start: 0, last: Element::Bytes(bytes) }
    }
}

/// The next multiple of `alignment`.
pub(crate) fn align(offset: u64, alignment: u64) -> u64 {
    offset.checked_next_multiple_of(alignment.max(1)).unwrap_or(u64::MAX)
}
