//! The Markdown tables of `docs/performance.md` and `docs/limits.md`.

use crate::commands::Race;
use crate::library::Figures;
use crate::scaling::Growth;

pub(crate) const WORKLOADS: &[(&str, &str)] = &[
    ("hit_64", "Hit, 64 distinct"),
    ("hit_64_2threads", "The same on two threads"),
    ("hit_512", "Hit, 512 distinct"),
    ("hit_4k", "Hit, 4,096 distinct"),
    ("hit_32k", "Hit, 32,768 distinct"),
    ("hit_256k", "Hit, 262,144 distinct"),
    ("hit_1m", "Hit, a million distinct"),
    ("hit_varied_4k", "Hit, 4,096 varied in all fields"),
    ("hit_varied_256k", "Hit, 262,144 varied in all fields"),
    ("hit_string_4k", "Hit, 4,096 strings"),
    ("insert_1m", "Insert a million"),
    ("bytes_per_entry", "Heap per entry at a million (bytes)"),
    ("from_parts", "From lists of capabilities and extensions"),
    ("allows", "`allows`"),
    ("parse", "Parse"),
    ("print", "Print"),
    ("resolve_id", "Resolve an ID again"),
    ("resolve_name", "Resolve a name again"),
    ("occupancy", "AMD occupancy query"),
    ("new_context", "Make and drop an empty context"),
];

const THREAD_SAFE_PEERS: [&str; 3] = ["internment", "dashmap", "papaya"];

pub(crate) fn library(figures: &Figures) -> String {
    let mut out = String::from(
        "| Workload (ns) | Ours | MLIR | internment | dashmap | papaya | Bare hashbrown \
         | MLIR ÷ ours | Best Rust peer ÷ ours |\n| --- | --: | --: | --: | --: | --: | --: | --: | --: |\n",
    );
    for (workload, title) in WORKLOADS {
        let of = |who: &str| figures.get(*workload)?.get(who).copied();
        let ratios = ratios(figures, workload);
        let columns = ["ours", "MLIR"].into_iter().chain(THREAD_SAFE_PEERS).chain(["hashbrown"]);
        let cells: Vec<String> = columns
            .map(of)
            .chain(ratios)
            .map(|cell| cell.map(number).unwrap_or_default())
            .collect();
        out += &format!("| {title} | {} |\n", cells.join(" | "));
    }
    out
}

/// How many times faster we are than MLIR, and than the best thread-safe Rust peer.
pub(crate) fn ratios(figures: &Figures, workload: &str) -> [Option<f64>; 2] {
    let of = |who: &str| figures.get(workload)?.get(who).copied();
    let best_peer = THREAD_SAFE_PEERS.into_iter().filter_map(of).reduce(f64::min);
    [of("MLIR"), best_peer].map(|peer| Some(peer? / of("ours")?))
}

pub(crate) fn commands(races: &[Race]) -> String {
    let mut out = String::from(
        "| Whole process (ms) | Ours | Peer | Its time | Peer ÷ ours |\n| --- | --: | --- | --: | --: |\n",
    );
    for Race { workload, ours, peer_name, peer } in races {
        let [ours, peer] = [ours, peer].map(|time| time.as_secs_f64() * 1000.0);
        let [ours, peer, ratio] = [ours, peer, peer / ours].map(number);
        out += &format!("| {workload} | {ours} | {peer_name} | {peer} | {ratio} |\n");
    }
    out
}

pub(crate) fn scaling(rows: &[Growth]) -> String {
    let mut out = String::from(
        "| Input | Command | File, MB | Time, ms | Memory, MB |\n| --- | --- | --: | --: | --: |\n",
    );
    for Growth { input, command, file_bytes, seconds, memory_bytes } in rows {
        let file = file_bytes.map(|bytes| number(bytes / 1e6)).join(", ");
        let time = seconds.map(|seconds| format!("{:.0}", seconds * 1e3)).join(", ");
        let memory = memory_bytes.map(|bytes| format!("{:.0}", bytes / 1e6)).join(", ");
        out += &format!("| {input} | `{command}` | {file} | {time} | {memory} |\n");
    }
    out
}

fn number(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 100.0))
}
