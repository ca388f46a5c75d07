//! One pass over the lines, which keeps the text of each figure. Nothing is evaluated here,
//! because a figure may name a symbol that is set further down.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter::Peekable;

use super::expression::{name_len, unquote};

/// The output of one compilation. An offload bundle holds one for each processor.
#[derive(Default)]
pub(super) struct Module<'a> {
    /// The triple and target ID, without the quotes.
    pub(super) target: Option<&'a str>,
    pub(super) symbols: BTreeMap<Cow<'a, str>, &'a str>,
    pub(super) entries: Vec<Entry<'a>>,
    /// The items of `amdhsa.kernels`.
    pub(super) metadata: Vec<Metadata<'a>>,
}

/// A kernel or shader, with the lines of its descriptor and of its `; Kernel info:` comment.
pub(super) struct Entry<'a> {
    pub(super) name: Cow<'a, str>,
    /// Where the file names it.
    pub(super) place: &'a str,
    pub(super) fields: BTreeMap<&'a str, &'a str>,
}

#[derive(Default)]
pub(super) struct Metadata<'a> {
    pub(super) fields: BTreeMap<&'a str, &'a str>,
    pub(super) required_size: Vec<&'a str>,
}

pub(super) fn modules(text: &str) -> Vec<Module<'_>> {
    // The assembler also ends a line at a lone carriage return.
    let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
    let mut lines = lines.peekable();
    let (mut modules, mut module) = (Vec::new(), Module::default());
    let mut function = None;
    while let Some(line) = lines.next() {
        let line = line.trim();
        let (word, rest) = split_word(line);
        match word {
            ".amdgcn_target" => {
                modules.push(core::mem::take(&mut module));
                module.target = Some(without_comment(rest).trim_matches('"'));
            }
            // Outside HSA, this ends the module.
            ".amd_amdgpu_isa" => {
                module.target = Some(without_comment(rest).trim_matches('"'));
                modules.push(core::mem::take(&mut module));
            }
            ".set" | ".equ" => {
                let (name, value) = rest.split_at(name_len(rest));
                let value = value.trim_start().trim_start_matches(',').trim_start();
                module.symbols.insert(unquote(name), value);
            }
            ".type" if rest.contains("@function") => function = Some(&rest[..name_len(rest)]),
            ".amdhsa_kernel" => {
                // llc does not quote this name, whatever it holds.
                let typed = function.filter(|&name| unquote(name) == rest);
                let name = *function.insert(typed.unwrap_or(without_comment(rest)));
                let fields = block(&mut lines, ".end_amdhsa_kernel").map(split_word);
                module.entry(name).extend(fields);
            }
            ".amd_kernel_code_t" => {
                let fields = block(&mut lines, ".end_amd_kernel_code_t");
                let fields = fields.filter_map(|line| split_at(line, '='));
                module.entry(function.unwrap_or(word)).extend(fields);
            }
            ";" if rest == "Kernel info:" => {
                let is_comment = |line: &&str| line.trim_start().starts_with("; ");
                let comments = core::iter::from_fn(|| lines.next_if(is_comment));
                let fields = comments.filter_map(|line| split_at(&line.trim_start()[1..], ':'));
                module.entry(function.unwrap_or(rest)).extend(fields);
            }
            ".amdgpu_metadata" => module.metadata = metadata(&mut lines),
            // Inline assembly may say anything.
            ";;#ASMSTART" => block(&mut lines, ";;#ASMEND").for_each(drop),
            _ => {}
        }
    }
    modules.push(module);
    modules
}

impl<'a> Module<'a> {
    /// The fields of the latest entry if it is named at this place, and else those of a new one.
    fn entry(&mut self, place: &'a str) -> &mut BTreeMap<&'a str, &'a str> {
        let entry = match self.entries.pop_if(|last| core::ptr::eq(last.place, place)) {
            Some(latest) => latest,
            None => Entry { name: unquote(place), place, fields: BTreeMap::new() },
        };
        self.entries.push(entry);
        let last = self.entries.len() - 1;
        &mut self.entries[last].fields
    }
}

impl<'a> Metadata<'a> {
    pub(super) fn name(&self) -> Option<Cow<'a, str>> {
        let name = self.fields.get(".name")?;
        Some(match name.strip_prefix('\'').and_then(|name| name.strip_suffix('\'')) {
            Some(quoted) => quoted.replace("''", "'").into(),
            None => unquote(name),
        })
    }
}

/// Reads the kernels of the YAML that LLVM prints: a block sequence of block mappings, of which
/// only the outermost keys matter.
fn metadata<'a>(lines: &mut Peekable<impl Iterator<Item = &'a str>>) -> Vec<Metadata<'a>> {
    let mut kernels: Vec<Metadata<'a>> = Vec::new();
    let (mut in_kernels, mut key_column, mut latest_key) = (false, None, "");
    for line in lines.take_while(|line| line.trim() != ".end_amdgpu_metadata") {
        let body = line.trim_start_matches([' ', '-']);
        let (column, is_item) = (line.len() - body.len(), line.trim_start().starts_with('-'));
        if body.starts_with("amdhsa.") {
            in_kernels = body.starts_with("amdhsa.kernels:");
        } else if in_kernels && !body.is_empty() && !body.starts_with('#') {
            let is_outermost = column == *key_column.get_or_insert(column);
            let field = split_at(body, ':').filter(|_| is_outermost);
            if is_item && field.is_some() {
                kernels.push(Metadata::default());
            }
            let Some(kernel) = kernels.last_mut() else { continue };
            let value = field.map_or(body, |(key, value)| {
                latest_key = key;
                kernel.fields.insert(key, value);
                value
            });
            if latest_key == ".reqd_workgroup_size" && (is_item || field.is_some()) {
                let sizes = value.split([',', '[', ']', ' ']).filter(|size| !size.is_empty());
                kernel.required_size.extend(sizes);
            }
        }
    }
    kernels
}

/// The trimmed lines up to `end`.
fn block<'a>(
    lines: &mut impl Iterator<Item = &'a str>,
    end: &'static str,
) -> impl Iterator<Item = &'a str> {
    lines.map(str::trim).take_while(move |line| !line.starts_with(end))
}

fn split_word(line: &str) -> (&str, &str) {
    let (word, rest) = line.split_at(line.find([' ', '\t']).unwrap_or(line.len()));
    (word, rest.trim_start())
}

fn split_at(line: &str, separator: char) -> Option<(&str, &str)> {
    line.split_once(separator).map(|(key, value)| (key.trim(), value.trim()))
}

fn without_comment(text: &str) -> &str {
    let end = [text.find(';'), text.find("//")].into_iter().flatten().min();
    text[..end.unwrap_or(text.len())].trim_end()
}
