//! Reading a list of attributes whose arguments are literals.

use alloc::format;
use alloc::vec::Vec;
use core::ops::Range;

use super::literal::Literal;
use super::{Attribute, AttributeKind, Finding, Language, NotationError, Value};

/// The longest text that [`AttributeList::parse`] reads.
pub const MAX_ATTRIBUTE_BYTES: usize = 1 << 16;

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
    /// An argument is one literal, with any signs and parentheses. One that is no integer, or is a
    /// name, is [`Value::NotInteger`]. An expression with an operator is refused.
    pub fn parse(text: &str, language: Language) -> Result<Self, NotationError> {
        if text.len() > MAX_ATTRIBUTE_BYTES {
            let message = format!("the attributes are longer than {MAX_ATTRIBUTE_BYTES} bytes");
            return Err(NotationError::new(0..0, message));
        }
        let mut reader = Reader { text, at: 0, language, list: Self::default() };
        if reader.peek() == "__attribute__" {
            while reader.eat("__attribute__") {
                ["(", "("].into_iter().try_for_each(|token| reader.expect(token))?;
                reader.list()?;
                [")", ")"].into_iter().try_for_each(|token| reader.expect(token))?;
            }
        } else {
            reader.list()?;
        }
        if reader.peek().is_empty() {
            Ok(reader.list)
        } else {
            Err(reader.expected("`,` or the end"))
        }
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
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    language: Language,
    list: AttributeList,
}

impl<'a> Reader<'a> {
    fn list(&mut self) -> Result<(), NotationError> {
        loop {
            // A list may have empty places.
            if !matches!(self.peek(), "," | ")" | "") {
                self.attribute()?;
            }
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    fn attribute(&mut self) -> Result<(), NotationError> {
        if !self.peek().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
            return Err(self.expected("the name of an attribute"));
        }
        let name = self.take();
        let kind = AttributeKind::from_name(&self.text[name.clone()]);
        let (mut arguments, mut spans) = (Vec::new(), Vec::new());
        if kind == AttributeKind::Other {
            self.skip_arguments()?;
        } else if self.eat("(") && !self.eat(")") {
            loop {
                let start = self.token().start;
                arguments.push(self.argument()?);
                spans.push(start..self.at);
                if !self.eat(",") {
                    break;
                }
            }
            self.close()?;
        }
        self.list.attributes.push(Attribute { kind, arguments });
        self.list.spans.push((name, spans));
        Ok(())
    }

    fn argument(&mut self) -> Result<Value, NotationError> {
        let (mut depth, mut is_negative) = (0_usize, false);
        loop {
            match self.peek() {
                "(" => depth += 1,
                "-" => is_negative = !is_negative,
                "+" => {}
                _ => break,
            }
            self.take();
        }
        let token = self.peek();
        let literal = match token.as_bytes() {
            &[b'\'', byte, b'\''] if byte != b'\\' => Some(Literal::int(byte.into())),
            [b'\'', ..] | [b'~' | b'!'] | b"--" | b"++" => return Err(self.not_evaluated()),
            [b'"' | b'.' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] => {
                Literal::parse(token, self.language)
            }
            _ => return Err(self.expected("an integer")),
        };
        self.take();
        (0..depth).try_for_each(|_| self.close())?;
        Ok(match literal.map(|literal| if is_negative { literal.negated() } else { literal }) {
            Some(Literal { value, bits: 32, signed: true }) => Value::Int(value as i32),
            Some(literal) => Value::Integer(literal.value),
            None => Value::NotInteger,
        })
    }

    /// Reads the parenthesis that must follow an argument.
    fn close(&mut self) -> Result<(), NotationError> {
        if self.peek().starts_with(|c| "+-*/%<>&|^?=!(".contains(c)) {
            return Err(self.not_evaluated());
        }
        self.expect(")")
    }

    fn skip_arguments(&mut self) -> Result<(), NotationError> {
        let mut depth = usize::from(self.eat("("));
        while depth > 0 {
            match self.peek() {
                "(" => depth += 1,
                ")" => depth -= 1,
                "" => return Err(self.expected("`)`")),
                _ => {}
            }
            self.take();
        }
        Ok(())
    }

    fn expect(&mut self, token: &str) -> Result<(), NotationError> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    fn expected(&self, what: &str) -> NotationError {
        NotationError::new(self.token(), format!("expected {what}"))
    }

    fn not_evaluated(&self) -> NotationError {
        NotationError::new(self.token(), "expressions are not evaluated; write an integer literal")
    }

    fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.take();
        }
        is_next
    }

    fn peek(&self) -> &'a str {
        &self.text[self.token()]
    }

    fn take(&mut self) -> Range<usize> {
        let token = self.token();
        self.at = token.end;
        token
    }

    /// The next token, which is empty at the end.
    fn token(&self) -> Range<usize> {
        let rest = self.text[self.at..].trim_start();
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
        let length = match rest.chars().next() {
            None => 0,
            Some(quote @ ('"' | '\'')) => {
                let mut is_escaped = false;
                let end = rest[1..].find(|c| {
                    let closes = c == quote && !is_escaped;
                    is_escaped = c == '\\' && !is_escaped;
                    closes
                });
                end.map_or(rest.len(), |end| end + 2)
            }
            // An apostrophe within a word separates digits.
            Some(c) if is_word(c) => rest.find(|c| !is_word(c) && c != '\'').unwrap_or(rest.len()),
            Some(_) if rest.starts_with("--") || rest.starts_with("++") => 2,
            Some(c) => c.len_utf8(),
        };
        let start = self.text.len() - rest.len();
        start..start + length
    }
}
