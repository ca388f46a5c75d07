//! Writes a boundary in the LLVM dialect, around the body that it had.
//!
//! Each value that changes type is rebuilt from its pieces and cast back to its old type under its
//! old name, so the body needs no edit but for its returns.

use std::collections::HashSet;
use std::fmt::{self, Display, Write};
use std::ops::Range;

use spirv_target_syntax::lexer::{Lexer, TokenKind};

use super::describe::{GpuFunc, KEYWORD_ATTRIBUTES, Spelling};
use super::operation::Return;
use super::spell::{Dictionary, Name, Spaced};
use crate::{Boundary, Buffer, CallingConvention, LlvmType, Parameter, Part, Role, Strided};

/// The longest name or indentation that is repeated on added lines.
const MOST_REPEATED: usize = 48;

pub(super) struct Writer<'a> {
    text: &'a str,
    line_end: &'static str,
    /// Ends every added name, and no name of the file that has a dot.
    tag: String,
    out: String,
    /// What starts a line of the operation that is being written.
    new_line: String,
    /// The `index` constants that the function has so far.
    constants: HashSet<i64>,
}

/// The start of the names that are added for one value.
#[derive(Clone, Copy)]
struct Stem<'a> {
    /// `%x` gives `%x.base`. A name that cannot take a suffix is `None`, and gives `%base.0`.
    name: Option<&'a str>,
    position: usize,
    tag: &'a str,
}

/// An added name. The two forms cannot clash, since no role is a number.
struct Added<'a>(Stem<'a>, &'static str, Option<usize>);

/// What goes into a field of a descriptor.
enum Field<'a> {
    Value(Added<'a>),
    Constant(i64),
}

impl<'a> Writer<'a> {
    pub(super) fn new(text: &'a str, dotted_names: &HashSet<&str>) -> Self {
        let endings: HashSet<usize> =
            dotted_names.iter().filter_map(|name| name.rsplit_once('$')?.1.parse().ok()).collect();
        let free = (0_usize..).find(|number| !endings.contains(number));
        let tag = free.filter(|_| !dotted_names.is_empty()).map(|number| format!("${number}"));
        let is_crlf = text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        Self {
            text,
            line_end: if is_crlf { "\r\n" } else { "\n" },
            tag: tag.unwrap_or_default(),
            out: String::new(),
            new_line: String::new(),
            constants: HashSet::new(),
        }
    }

    /// The text that takes the place of a function.
    pub(super) fn function(
        &mut self,
        source: &GpuFunc<'_, '_>,
        boundary: &Boundary<'_>,
    ) -> Result<&str, fmt::Error> {
        let (frame, tag) = (&source.frame, &self.tag.clone());
        self.out.clear();
        self.constants.clear();
        self.indent_like(frame.head.start);
        self.keep_comments(frame.head.clone())?;
        self.keep_comments(frame.tail.clone())?;
        boundary.workgroup.iter().try_for_each(|buffer| self.global(buffer))?;
        self.header(source, boundary, tag)?;

        self.new_line += "  ";
        let index = &boundary.options.index_type().mlir().to_string();
        for position in 0..source.arguments.len() {
            self.argument(source, boundary, position, tag, index)?;
        }
        let workgroup = (0..).map(Part::Workgroup).zip(&boundary.workgroup);
        for (part, buffer) in workgroup.chain((0..).map(Part::Private).zip(&boundary.private)) {
            let (spelling, stem) = source.value(part, tag);
            self.buffer(spelling, stem, buffer, matches!(part, Part::Private(_)), index)?;
        }

        let mut written = frame.head.end;
        for (position, operation) in frame.returns.iter().enumerate() {
            self.out += &self.text[written..operation.span.start];
            self.indent_like(operation.span.start);
            self.keep_comments(operation.span.clone())?;
            self.return_operation(source, boundary, operation, Stem { name: None, position, tag })?;
            written = operation.span.end;
        }
        self.out += &self.text[written..frame.tail.start];
        Ok(&self.out)
    }

    fn indent_like(&mut self, offset: usize) {
        let before = self.text[..offset].bytes().rev().take(MOST_REPEATED);
        let width = before.take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.new_line.clear();
        self.new_line.extend([self.line_end, &self.text[offset - width..offset]]);
    }

    /// Writes the comments of a span that is being replaced, each on a line of its own.
    fn keep_comments(&mut self, span: Range<usize>) -> fmt::Result {
        let text = &self.text[span];
        if !text.contains("//") {
            return Ok(());
        }
        let mut lexer = Lexer::new(text);
        loop {
            let start = lexer.offset();
            let Ok(token) = lexer.next_token() else { continue };
            for comment in text[start..token.start].split(['\n', '\r']).map(str::trim) {
                if !comment.is_empty() {
                    write!(self.out, "{comment}{}", self.new_line)?;
                }
            }
            if token.kind == TokenKind::End {
                return Ok(());
            }
        }
    }

    fn global(&mut self, buffer: &Buffer) -> fmt::Result {
        let Some(symbol) = buffer.symbol.as_deref().map(Name) else { return Ok(()) };
        let (out, space) = (&mut self.out, buffer.address_space);
        write!(out, "llvm.mlir.global internal @{symbol}() {{addr_space = {space} : i32")?;
        if let Some(bytes) = buffer.explicit_alignment {
            write!(out, ", alignment = {bytes} : i64")?;
        }
        write!(out, "}} : {}{}", array_of(buffer).mlir(), self.new_line)
    }

    fn header(
        &mut self,
        source: &GpuFunc<'_, '_>,
        boundary: &Boundary<'_>,
        tag: &str,
    ) -> fmt::Result {
        let (out, mut keywords) = (&mut self.out, source.keywords);
        // As in MLIR, a convention that the function names outranks that of the options.
        let [.., convention] = &mut keywords;
        if convention.is_empty() && boundary.calling_convention != CallingConvention::C {
            *convention = boundary.calling_convention.mlir_name();
        }
        out.push_str("llvm.func");
        keywords.iter().try_for_each(|keyword| write!(out, "{}", Spaced(keyword)))?;
        write!(out, " @{}(", Name(&source.function.name))?;

        let mut previous: Option<&Parameter> = None;
        for parameter in &boundary.parameters {
            match previous.replace(parameter) {
                None => {}
                Some(previous) if previous.source == parameter.source => out.push_str(", "),
                Some(_) => write!(out, ",{}    ", self.new_line)?,
            }
            let (spelling, stem) = source.value(parameter.source, tag);
            match spelling.is_llvm {
                true => out.push_str(spelling.name),
                false => write!(out, "{}", stem.piece(parameter.role))?,
            }
            let attributes = Dictionary(" ", parameter.attributes.iter());
            write!(out, ": {}{attributes}{}", parameter.ty.mlir(), Spaced(spelling.location))?;
        }
        out.push(')');
        match (&boundary.return_type, &boundary.return_attributes[..]) {
            (None, _) => {}
            (Some(ty), []) => write!(out, " -> {}", ty.mlir())?,
            (Some(ty), some) => write!(out, " -> ({}{})", ty.mlir(), Dictionary(" ", some.iter()))?,
        }
        let others =
            boundary.attributes.iter().filter(|it| !KEYWORD_ATTRIBUTES.contains(&&*it.name));
        write!(out, "{} {{", Dictionary(" attributes ", others))
    }

    fn argument(
        &mut self,
        source: &GpuFunc<'_, '_>,
        boundary: &Boundary<'_>,
        position: usize,
        tag: &str,
        index: &str,
    ) -> fmt::Result {
        let (part, ty) = (Part::Argument(position), &boundary.argument_types[position]);
        let (spelling, stem) = source.value(part, tag);
        let pieces = &boundary.parameters[boundary.pieces(part)];
        match (pieces[0].role, source.function.arguments[position].ty.as_memref()) {
            _ if spelling.is_llvm => Ok(()),
            (Role::Value, _) => self.cast_back(spelling, stem.piece(Role::Value), ty.mlir()),
            (Role::Pointer, Some(memref)) => {
                let Strided { strides, offset } = memref.strides_and_offset();
                let known =
                    |extents: &[Option<i64>]| Vec::from_iter(extents.iter().flatten().copied());
                let (sizes, strides) = (known(&memref.shape), known(&strides));
                let fields = fixed_fields(stem, "data", offset.unwrap_or(0), &sizes, &strides);
                self.descriptor(spelling, stem, ty, fields, index)
            }
            (_, memref) => {
                let rank = memref.map_or(0, |memref| memref.shape.len());
                let (leading, extents) = pieces.split_at(pieces.len() - 2 * rank);
                let axes = (0..rank).flat_map(|axis| [&extents[axis], &extents[rank + axis]]);
                let in_order = leading.iter().chain(axes);
                let fields = in_order.map(|it| (it.role, Field::Value(stem.piece(it.role))));
                self.descriptor(spelling, stem, ty, fields, index)
            }
        }
    }

    fn buffer(
        &mut self,
        spelling: &Spelling<'_>,
        stem: Stem<'_>,
        buffer: &Buffer,
        is_private: bool,
        index: &str,
    ) -> fmt::Result {
        let (out, line) = (&mut self.out, &self.new_line);
        let (data, pointer) = (stem.named("data"), LlvmType::Pointer(buffer.address_space));
        let pointer = pointer.mlir();
        if let Some(symbol) = buffer.symbol.as_deref().map(Name) {
            let (global, array) = (stem.named("global"), array_of(buffer));
            write!(out, "{line}{global} = llvm.mlir.addressof @{symbol} : {pointer}")?;
            write!(out, "{line}{data} = llvm.getelementptr {global}[0, 0]")?;
            write!(out, " : ({pointer}) -> {pointer}, {}", array.mlir())?;
        } else if is_private {
            let count = stem.named("count");
            write!(out, "{line}{count} = llvm.mlir.constant({} : i64) : i64", buffer.count)?;
            write!(out, "{line}{data} = llvm.alloca {count} x {}", buffer.element.mlir())?;
            if let Some(bytes) = buffer.explicit_alignment {
                write!(out, " {{alignment = {bytes} : i64}}")?;
            }
            write!(out, " : (i64) -> {pointer}")?;
        }
        let mut role = "data";
        if buffer.memref_address_space != buffer.address_space {
            role = "moved";
            let (moved, wanted) =
                (stem.named(role), LlvmType::Pointer(buffer.memref_address_space));
            write!(
                out,
                "{line}{moved} = llvm.addrspacecast {data} : {pointer} to {}",
                wanted.mlir()
            )?;
        }
        let fields = fixed_fields(stem, role, buffer.offset, &buffer.sizes, &buffer.strides);
        self.descriptor(spelling, stem, &buffer.descriptor, fields, index)
    }

    /// Builds a memref from its fields. As in MLIR, each size is followed by its stride.
    fn descriptor<'s>(
        &mut self,
        spelling: &Spelling<'_>,
        stem: Stem<'s>,
        ty: &LlvmType,
        fields: impl Iterator<Item = (Role, Field<'s>)>,
        index: &str,
    ) -> fmt::Result {
        let (out, line, tag, ty) = (&mut self.out, &self.new_line, stem.tag, ty.mlir().to_string());
        let mut so_far = Added(stem, "d", Some(0));
        write!(out, "{line}{so_far} = llvm.mlir.poison : {ty}")?;
        for (step, (role, field)) in (1..).zip(fields) {
            let next = Added(stem, "d", Some(step));
            match field {
                Field::Value(value) => write!(out, "{line}{next} = llvm.insertvalue {value}, ")?,
                Field::Constant(n) => {
                    if self.constants.insert(n) {
                        write!(
                            out,
                            "{line}%c.{n}{tag} = llvm.mlir.constant({n} : index) : {index}"
                        )?;
                    }
                    write!(out, "{line}{next} = llvm.insertvalue %c.{n}{tag}, ")?;
                }
            }
            match role {
                Role::Size(axis) => write!(out, "{so_far}[3, {axis}] : {ty}")?,
                Role::Stride(axis) => write!(out, "{so_far}[4, {axis}] : {ty}")?,
                _ => write!(out, "{so_far}[{}] : {ty}", step - 1)?,
            }
            so_far = next;
        }
        self.cast_back(spelling, so_far, ty)
    }

    fn cast_back(
        &mut self,
        to: &Spelling<'_>,
        value: Added<'_>,
        from: impl Display,
    ) -> fmt::Result {
        let (line, Spelling { name, ty, location, .. }) = (&self.new_line, to);
        write!(self.out, "{line}{name} = builtin.unrealized_conversion_cast {value}")?;
        write!(self.out, " : {from} to {ty}{}", Spaced(location))
    }

    fn return_operation(
        &mut self,
        source: &GpuFunc<'_, '_>,
        boundary: &Boundary<'_>,
        operation: &Return<'_>,
        stem: Stem<'_>,
    ) -> fmt::Result {
        let (out, line) = (&mut self.out, &self.new_line);
        let attributes = Spaced(operation.attributes);
        let Some(returned) = &boundary.return_type else {
            return write!(out, "llvm.return{attributes}");
        };
        let (returned, is_packed) = (returned.mlir().to_string(), operation.operands.len() > 1);
        let packed = |step| Added(stem, "packed", Some(step));
        if is_packed {
            write!(out, "{} = llvm.mlir.poison : {returned}{line}", packed(0))?;
        }
        let mut value = String::new();
        for (position, &operand) in operation.operands.iter().enumerate() {
            operand.clone_into(&mut value);
            let (spelling, ty) =
                (&operation.types[position].spelling, &boundary.result_types[position]);
            if !spelling.is_llvm {
                // The lowering has converted this type already, so that cannot fail.
                let whole = boundary.options.convert(&source.function.results[position].ty);
                let whole = whole.as_ref().unwrap_or(ty);
                value = Added(stem, "result", Some(position)).to_string();
                write!(out, "{value} = builtin.unrealized_conversion_cast {operand}")?;
                write!(out, " : {} to {}{line}", spelling.ty, whole.mlir())?;
                if whole != ty {
                    let pointer = Added(stem, "bare", Some(position)).to_string();
                    write!(
                        out,
                        "{pointer} = llvm.extractvalue {value}[0] : {}{line}",
                        whole.mlir()
                    )?;
                    value = pointer;
                }
            }
            if is_packed {
                let (so_far, next) = (packed(position), packed(position + 1).to_string());
                write!(
                    out,
                    "{next} = llvm.insertvalue {value}, {so_far}[{position}] : {returned}{line}"
                )?;
                value = next;
            }
        }
        write!(out, "llvm.return{attributes} {value} : {returned}")
    }
}

impl GpuFunc<'_, '_> {
    /// How an argument or an attribution is written, and the stem of the names added for it.
    fn value<'s>(&'s self, part: Part, tag: &'s str) -> (&'s Spelling<'s>, Stem<'s>) {
        let (arguments, workgroup) = (self.arguments.len(), self.workgroup.len());
        let (spelling, position) = match part {
            Part::Workgroup(index) => (&self.workgroup[index], arguments + index),
            Part::Private(index) => (&self.private[index], arguments + workgroup + index),
            Part::Argument(index) => (&self.arguments[index], index),
            _ => unreachable!("a parameter comes from an argument or an attribution"),
        };
        let takes_suffix =
            |name: &&str| name.len() <= MOST_REPEATED && !name.as_bytes()[1].is_ascii_digit();
        (spelling, Stem { name: Some(spelling.name).filter(takes_suffix), position, tag })
    }
}

impl<'a> Stem<'a> {
    fn named(self, role: &'static str) -> Added<'a> {
        Added(self, role, None)
    }

    fn piece(self, role: Role) -> Added<'a> {
        match role {
            Role::Value => self.named("raw"),
            Role::Allocated => self.named("base"),
            Role::Pointer | Role::Aligned | Role::Workgroup => self.named("data"),
            Role::Offset => self.named("offset"),
            Role::Size(axis) => Added(self, "size", Some(axis)),
            Role::Stride(axis) => Added(self, "stride", Some(axis)),
            Role::Rank => self.named("rank"),
            Role::Descriptor => self.named("descriptor"),
        }
    }
}

impl Display for Added<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Stem { name, position, tag }, role, number) = *self;
        f.write_str(name.unwrap_or("%"))?;
        if name.is_some() {
            f.write_str(".")?;
        }
        f.write_str(role)?;
        number.map_or(Ok(()), |number| number.fmt(f))?;
        if name.is_none() {
            write!(f, ".{position}")?;
        }
        f.write_str(tag)
    }
}

fn array_of(buffer: &Buffer) -> LlvmType {
    LlvmType::Array(buffer.count, Box::new(buffer.element.clone()))
}

/// The fields of a descriptor of which only the pointer is not constant.
fn fixed_fields<'a>(
    stem: Stem<'a>,
    pointer: &'static str,
    offset: i64,
    sizes: &[i64],
    strides: &[i64],
) -> impl Iterator<Item = (Role, Field<'a>)> {
    let pointers =
        [Role::Allocated, Role::Aligned].map(|it| (it, Field::Value(stem.named(pointer))));
    let axes = sizes.iter().zip(strides).enumerate();
    let extents = axes.flat_map(|(axis, (&size, &stride))| {
        [(Role::Size(axis), size), (Role::Stride(axis), stride)]
    });
    let constants = [(Role::Offset, offset)].into_iter().chain(extents);
    pointers.into_iter().chain(constants.map(|(role, n)| (role, Field::Constant(n))))
}
