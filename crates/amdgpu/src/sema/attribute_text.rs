//! Reading a list of attributes from source text.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::tokens::Tokens;
use super::{
    Attribute, AttributeKind, Finding, Language, NotationError, NotationErrorKind, expression,
};
use crate::message::did_you_mean;

/// The longest text that [`AttributeList::parse`] reads.
pub const MAX_ATTRIBUTE_BYTES: usize = 1 << 16;

const KEYWORD: &str = "__attribute__";

/// Attributes that were read from text, and where each stands in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AttributeList {
    attributes: Vec<Attribute>,
    /// The name of each attribute, and its arguments.
    spans: Vec<(Range<usize>, Vec<Range<usize>>)>,
}

impl AttributeList {
    /// Reads `NAME(ARGUMENT, ...), ...`, bare or inside any number of `__attribute__((...))`.
    ///
    /// An argument is a C expression of literals, parentheses and the arithmetic and bitwise
    /// operators. It is [`Value::NotInteger`](super::Value::NotInteger) if it holds a name or
    /// another literal, or if clang takes it for no constant, as with a division by zero.
    /// Comparisons, logic, casts and `sizeof` are [refused](NotationErrorKind::Unsupported).
    pub fn parse(text: &str, language: Language) -> Result<Self, NotationError> {
        if text.len() > MAX_ATTRIBUTE_BYTES {
            let message = format!("the attributes are longer than {MAX_ATTRIBUTE_BYTES} bytes");
            return Err(NotationError::new(NotationErrorKind::Limit, 0..0, message));
        }
        let (mut list, mut tokens) = (Self::default(), Tokens::new(text));
        while !tokens.peek().is_empty() {
            if tokens.eat(KEYWORD) {
                ["(", "("].into_iter().try_for_each(|token| tokens.expect(token))?;
                list.read_list(&mut tokens, language)?;
                [")", ")"].into_iter().try_for_each(|token| tokens.expect(token))?;
            } else {
                list.read_list(&mut tokens, language)?;
                if !matches!(tokens.peek(), KEYWORD | "") {
                    return Err(tokens.expected("`,` or the end"));
                }
            }
        }
        Ok(list)
    }

    /// The attributes, in order.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The bytes of the argument that a finding is about, or else of the attribute's name.
    pub fn span(&self, finding: &Finding) -> Option<Range<usize>> {
        let (name, arguments) = self.spans.get(finding.attribute?)?;
        Some(finding.argument.and_then(|position| arguments.get(position)).unwrap_or(name).clone())
    }

    fn read_list(
        &mut self,
        tokens: &mut Tokens<'_>,
        language: Language,
    ) -> Result<(), NotationError> {
        loop {
            // A list may have empty places.
            if !matches!(tokens.peek(), "," | ")" | KEYWORD | "") {
                self.read_attribute(tokens, language)?;
            }
            if !tokens.eat(",") {
                return Ok(());
            }
        }
    }

    fn read_attribute(
        &mut self,
        tokens: &mut Tokens<'_>,
        language: Language,
    ) -> Result<(), NotationError> {
        if !tokens.peek().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(tokens.expected("the name of an attribute"));
        }
        let (name_span, name) = (tokens.span(), tokens.take());
        let kind = AttributeKind::from_name(name);
        let (mut arguments, mut spans, mut help) = (Vec::new(), Vec::new(), None);
        if kind == AttributeKind::Other {
            help = did_you_mean(name, AttributeKind::NAMED.iter().map(|kind| kind.name()));
            skip_arguments(tokens)?;
        } else if tokens.eat("(") && !tokens.eat(")") {
            loop {
                let start = tokens.span().start;
                arguments.push(expression::read(tokens, language)?);
                spans.push(start..tokens.position());
                if !tokens.eat(",") {
                    break;
                }
            }
            tokens.expect(")")?;
        }
        self.attributes.push(Attribute { kind, arguments, help });
        self.spans.push((name_span, spans));
        Ok(())
    }
}

fn skip_arguments(tokens: &mut Tokens<'_>) -> Result<(), NotationError> {
    let mut depth = usize::from(tokens.eat("("));
    while depth > 0 {
        match tokens.take() {
            "(" => depth += 1,
            ")" => depth -= 1,
            "" => return Err(tokens.expected("`)`")),
            _ => {}
        }
    }
    Ok(())
}
