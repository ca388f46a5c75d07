//! Which models a query names, and which it nearly names.

use super::key::{Key, compact};
use super::table::KeyRow;
use crate::generated::catalogue_names::{IDS, KEYS, MODELS};

/// How many near misses an error lists.
const NEAREST: usize = 5;

/// What a key is among the catalogue's models, which are given by position.
pub(crate) enum Match {
    One(usize),
    Several(Vec<usize>),
    None,
}

/// `NAME@DRIVER` as its two parts, without the spaces around them.
pub(crate) fn split_driver(query: &str) -> (&str, Option<&str>) {
    match query.rsplit_once('@') {
        Some((name, driver)) => (name.trim(), Some(driver.trim())),
        None => {
            // This is how Dozen names the GPU beneath it.
            let inner = query.trim().strip_prefix("Microsoft Direct3D12 (");
            let inner = inner.and_then(|rest| rest.strip_suffix(')'));
            inner.map_or((query.trim(), None), |name| (name, Some("dozen")))
        }
    }
}

/// `1002:744c` or `0x1002:0x744C`
pub(crate) fn parse_id(text: &str) -> Option<[u32; 2]> {
    let (vendor, device) = text.split_once(':')?;
    Some([parse_hex(vendor)?, parse_hex(device)?])
}

/// `744c` or `0x744C`
pub(crate) fn parse_hex(text: &str) -> Option<u32> {
    let text = text.trim();
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
}

pub(crate) fn id_text([vendor, device]: [u32; 2]) -> String {
    format!("{vendor:04x}:{device:04x}")
}

pub(crate) fn find(key: &Key) -> Match {
    let text = key.text.as_bytes();
    let start = KEYS.partition_point(|row| row.text.as_bytes() < text);
    let rows = KEYS[start..].iter().take_while(|row| row.text.as_bytes() == text);
    let rows = rows.filter(|row| is_of_vendor(row, key));
    // A bare number is as much the GTX 780M's name as the Radeon 780M's.
    let is_number = key.vendor.is_none() && text.first().is_some_and(u8::is_ascii_digit);
    let best = rows.clone().map(|row| row.rank).min();
    let mut rows = rows.filter(|row| is_number || Some(row.rank) == best);
    let all = rows.clone();
    match (rows.next(), rows.next()) {
        (Some(_), _) if text.is_empty() && key.vendor.is_none() => Match::None,
        (Some(row), None) if !row.needs_brand || key.vendor.is_some() => {
            Match::One(row.model.into())
        }
        (Some(_), Some(_)) => Match::Several(all.map(|row| row.model.into()).collect()),
        _ => Match::None,
    }
}

/// The one of several models whose bracketed chip or architecture is the name's last remark, as in
/// `GTX 860M (Maxwell)` or `AMD Radeon Graphics (RADV RENOIR)`.
pub(crate) fn by_remark(name: &str, positions: &[usize]) -> Option<usize> {
    let (_, remark) = name.strip_suffix(')')?.rsplit_once('(')?;
    let remark = String::from_iter(compact(remark));
    let remark = remark.strip_prefix("radv").unwrap_or(&remark);
    positions.iter().copied().find(|&position| {
        let label = MODELS[position].group.name().split_once('[');
        label.is_some_and(|(_, label)| compact(label).eq(remark.chars()))
    })
}

/// The names most like `key`, among the catalogue's and `others`, which come with their keys.
pub(crate) fn nearest_names<'a>(
    key: &Key,
    others: impl Iterator<Item = (&'a str, &'a str)>,
) -> Vec<String> {
    let models = KEYS.iter().map(|row| {
        (row.text.as_str(), MODELS[usize::from(row.model)].group.name(), is_of_vendor(row, key))
    });
    let mut scored: Vec<_> = (others.map(|(text, name)| (text, name, true)).chain(models))
        .filter_map(|(text, name, is_of_vendor)| {
            let shared = text.bytes().zip(key.text.bytes()).take_while(|(a, b)| a == b).count();
            let order = (distance(&key.text, text)?, !is_of_vendor, usize::MAX - shared);
            Some((order, text, name))
        })
        .collect();
    // Among equals the higher number is first, since an unknown name is most often a newer part.
    scored.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(a.1)));
    let mut names: Vec<String> = Vec::new();
    for (_, _, name) in scored {
        if names.len() < NEAREST && !names.iter().any(|other| other == name) {
            names.push(name.to_owned());
        }
    }
    names
}

/// The vendor's IDs that are closest in number or, for an unknown vendor, this device number under
/// other vendors.
pub(crate) fn nearest_ids([vendor, device]: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    let all = || IDS.iter().map(|row| row.id);
    let mut ids: Vec<_> = all().filter(|id| id[0] == vendor).collect();
    if ids.is_empty() {
        ids.extend(all().filter(|&id| id[1] == device || id == [device, vendor]));
    }
    ids.sort_by_key(|id| id[1].abs_diff(device));
    ids.into_iter().take(NEAREST)
}

fn is_of_vendor(row: &KeyRow, key: &Key) -> bool {
    key.vendor.is_none_or(|vendor| vendor == MODELS[usize::from(row.model)].vendor)
}

/// The edits from what was typed to a key, if they are few. A missing or extra end counts as one.
fn distance(typed: &str, key: &str) -> Option<usize> {
    if typed.is_empty() || key.is_empty() {
        return None;
    }
    let (short, long) = if typed.len() < key.len() { (typed, key) } else { (key, typed) };
    if short == long {
        return Some(0);
    }
    if (short.len() > 3 || short == typed) && long.contains(short) {
        return Some(1);
    }
    let most = (typed.len() / 3).clamp(1, 6);
    // This also keeps a huge query out of the quadratic distance.
    (long.len() - short.len() <= most)
        .then(|| strsim::osa_distance(typed, key))
        .filter(|&edits| edits <= most)
}
