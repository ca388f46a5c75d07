//! Names and source lines, from the core instructions and from the debug instruction sets.

use hashbrown::HashMap;
use spirv_target_attr::internal::Quoted;

use super::ids::{ById, InstructionSet};
use super::{Contents, Instruction, Variable};

/// The instructions that the two debug sets share, and the two that only the shader set has.
const DEBUG_GLOBAL_VARIABLE: u32 = 18;
const DEBUG_SOURCE: u32 = 35;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

/// How much of a name or a path is kept. It bounds what each mention of one costs.
const MAX_NAME_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Line {
    /// The ID of the file's `OpString`.
    pub(super) file: u32,
    pub(super) number: u32,
}

/// An instruction, and the source line that it came from.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub(crate) at: u32,
    pub(crate) line: Option<Line>,
}

pub(super) struct DebugInfo {
    /// The position of each ID's `OpName` or `OpString`, or zero.
    pub(super) texts: ById<u32>,
    /// The line of the instruction that is being read.
    pub(super) line: Option<Line>,
    /// The file of each `DebugSource`.
    sources: HashMap<u32, u32>,
    /// The name and the line that `DebugGlobalVariable` gives each variable.
    globals: HashMap<u32, (u32, Option<Line>)>,
}

impl DebugInfo {
    pub(super) fn new(module_words: usize) -> Self {
        let (sources, globals) = Default::default();
        Self { texts: ById::new(module_words), line: None, sources, globals }
    }
}

impl Contents<'_> {
    /// A variable's name. An anonymous block goes by the name of its type.
    pub(crate) fn variable_name(&self, variable: &Variable) -> Option<String> {
        let structure = variable.ty.and_then(|ty| self.ty(ty).structure);
        self.text(variable.id)
            .or_else(|| self.text(self.debug.globals.get(&variable.id)?.0))
            .or_else(|| self.text(structure?))
    }

    /// "`tile` (a.comp:4)", or as much of that as the module has. Where it has no line for the
    /// declaration, the line of a use will do.
    pub(crate) fn describe_variable(&self, variable: &Variable, used: Site) -> String {
        let name = self.variable_name(variable);
        let name =
            name.map_or_else(|| format!("%{}", variable.id), |name| Quoted(&name).to_string());
        let declared = self.debug.globals.get(&variable.id).and_then(|&(_, line)| line);
        match (declared.or(variable.line), used.line) {
            (Some(line), _) => format!("{name} ({})", self.describe_line(line)),
            (None, Some(line)) => format!("{name} (used at {})", self.describe_line(line)),
            (None, None) => name,
        }
    }

    /// "OpAtomicIAdd (a.comp:9)", or the instruction's offset if it has no line.
    pub(crate) fn describe_site(&self, site: Site) -> String {
        let name = Instruction::at(self.words, site.at).name();
        match site.line {
            Some(line) => format!("{name} ({})", self.describe_line(line)),
            None => format!("{name} (at byte {:#x})", site.at * 4),
        }
    }

    pub(crate) fn describe_line(&self, line: Line) -> String {
        match self.text(line.file) {
            Some(file) => format!("{}:{}", escaped(&file), line.number),
            None => format!("line {}", line.number),
        }
    }

    /// The text of an `OpString`, or the name of any other ID, unless it is empty.
    pub(crate) fn text(&self, id: u32) -> Option<String> {
        let at = Some(self.debug.texts.get(id)).filter(|&at| at != 0)?;
        let bytes = Instruction::at(self.words, at).string_bytes(1).take(MAX_NAME_BYTES);
        Some(String::from_utf8_lossy(&Vec::from_iter(bytes)).into_owned())
            .filter(|text| !text.is_empty())
    }

    /// Debug information that makes no sense is passed over, since no verdict rests on it.
    pub(super) fn read_debug_info(&mut self, set: InstructionSet, instruction: Instruction<'_>) {
        let line = |source, number| {
            let number = match set {
                InstructionSet::ShaderDebugInfo => self.integer(number).ok()?.try_into().ok()?,
                _ => number,
            };
            let file = *self.debug.sources.get(&source)?;
            Some(Line { file, number }).filter(|_| number != 0)
        };
        match *instruction.operands {
            _ if set == InstructionSet::NonSemantic => {}
            [_, id, _, DEBUG_SOURCE, file, ..] => {
                self.debug.sources.insert(id, file);
            }
            [_, _, _, DEBUG_LINE, source, number, ..] => self.debug.line = line(source, number),
            [_, _, _, DEBUG_NO_LINE] => self.debug.line = None,
            [_, _, _, DEBUG_GLOBAL_VARIABLE, name, _, source, number, _, _, _, variable, ..] => {
                let line = line(source, number);
                self.debug.globals.insert(variable, (name, line));
            }
            _ => {}
        }
    }
}

/// A path is shown whole and without backticks, so that editors can follow `path:line`.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' | '"' | '\'' => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}
