//! Occupancy against one input, as columns of block characters.

use std::io::{self, Write};

use spirv_target::amdgpu::Step;

const COLUMNS: u64 = 64;
const ROWS: u32 = 4;
/// A cell that is filled to each of its eighths.
const BLOCKS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// llc's figure along one axis.
pub(super) struct Chart {
    pub(super) title: &'static str,
    pub(super) steps: Vec<Step>,
    pub(super) max_waves: u32,
    /// The kernel's own value.
    pub(super) current: u32,
}

impl Chart {
    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let last = self.steps.last().map_or(0, |step| step.values.max);
        if last == 0 {
            return Ok(());
        }
        let column_of =
            |value: u32| (u64::from(value.clamp(1, last)) * COLUMNS - 1) / u64::from(last);
        let marked = column_of(self.current);
        // A column shows the greatest of its values, but the marked one must show the kernel's.
        let value_of = |column: u64| match column == marked {
            true => self.current.min(last).into(),
            false => ((column + 1) * u64::from(last)).div_ceil(COLUMNS),
        };
        let heights: Vec<u32> = (0..COLUMNS).map(|column| self.eighths(value_of(column))).collect();

        writeln!(out, "\nWaves per EU by {}", self.title)?;
        for row in (0..ROWS).rev() {
            let block = |height: &u32| BLOCKS[height.saturating_sub(row * 8).min(8) as usize];
            let scale = self.max_waves * (row + 1);
            let label =
                if scale.is_multiple_of(ROWS) { (scale / ROWS).to_string() } else { String::new() };
            writeln!(
                out,
                "{label:>3} │{}",
                String::from_iter(heights.iter().map(block)).trim_end()
            )?;
        }
        let axis = (0..COLUMNS).map(|column| if column == marked { '▲' } else { '─' });
        writeln!(out, "  0 └{} {}", String::from_iter(axis), self.current)?;
        let width = COLUMNS as usize / 4;
        let ticks = (1..=4).map(|quarter| format!("{:>width$}", u64::from(last) * quarter / 4));
        writeln!(out, "     {}", String::from_iter(ticks))
    }

    fn eighths(&self, value: u64) -> u32 {
        let step = self.steps.iter().find(|step| value <= u64::from(step.values.max));
        step.map_or(0, |step| (step.waves * ROWS * 8 + self.max_waves / 2) / self.max_waves)
    }
}
