//! The library's ratios as bars on a logarithmic scale.

use crate::library::Figures;
use crate::table::{WORKLOADS, ratios};

const PEERS: [(&str, &str); 2] = [("MLIR 22", "#2a6fbb"), ("the best Rust peer", "#d9822b")];
const TOP: usize = 60;
const ROW: usize = 30;
/// Where the ratio 1 is, and how far a factor of ten reaches.
const LEVEL: f64 = 360.0;
const DECADE: f64 = 200.0;

pub(crate) fn svg(figures: &Figures) -> String {
    // Making a context is hundreds of times faster, and would dwarf the rest.
    let charted = WORKLOADS.iter().filter(|(workload, _)| *workload != "new_context");
    let rows = charted.map(|(workload, title)| (title.replace('`', ""), ratios(figures, workload)));
    let rows: Vec<_> = rows.filter(|(_, [against_mlir, _])| against_mlir.is_some()).collect();
    let (bottom, x_of) = (TOP + ROW * rows.len(), |ratio: f64| LEVEL + DECADE * ratio.log10());

    let mut parts = vec![format!(r#"<rect width="820" height="{}" fill="white"/>"#, bottom + 30)];
    for ((name, colour), x) in PEERS.into_iter().zip([LEVEL, LEVEL + 200.0]) {
        parts.push(format!(r#"<rect x="{x}" y="22" width="11" height="11" fill="{colour}"/>"#));
        parts.push(format!(r#"<text x="{}" y="32">Times better than {name}</text>"#, x + 16.0));
    }
    for ratio in [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0] {
        let x = x_of(ratio);
        parts.push(format!(r#"<path d="M{x:.1} {}V{bottom}" stroke="gainsboro"/>"#, TOP - 6));
        parts.push(format!(
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{ratio}×</text>"#,
            bottom + 16
        ));
    }
    for (row, (title, ratios)) in rows.iter().enumerate() {
        let y = TOP + ROW * row;
        parts.push(format!(r#"<text x="300" y="{}" text-anchor="end">{title}</text>"#, y + 15));
        for ((ratio, (_, colour)), y) in ratios.iter().zip(PEERS).zip([y, y + 12]) {
            let Some(ratio) = ratio else { continue };
            let (left, right) = (x_of(*ratio).min(LEVEL), x_of(*ratio).max(LEVEL));
            let width = right - left;
            parts.push(format!(
                r#"<rect x="{left:.1}" y="{y}" width="{width:.1}" height="11" fill="{colour}"/>"#
            ));
            parts.push(format!(
                r#"<text x="{:.1}" y="{}" font-size="11">{ratio:.1}</text>"#,
                right + 4.0,
                y + 10
            ));
        }
    }
    let size =
        format!(r#"viewBox="0 0 820 {}" font-family="sans-serif" font-size="12""#, bottom + 30);
    format!("<svg xmlns=\"http://www.w3.org/2000/svg\" {size}>\n{}\n</svg>\n", parts.join("\n"))
}
