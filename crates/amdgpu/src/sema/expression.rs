//! The argument of an attribute: integer arithmetic in C.

use alloc::format;

use super::integer::Integer;
use super::tokens::Tokens;
use super::{Language, NotationError, NotationErrorKind, Value};
use crate::message::Quoted;

/// How deep the brackets and signs of one argument may nest.
const MAX_NESTING: usize = 64;

/// The binary operators, from those that bind least.
const LEVELS: [&[&str]; 6] = [&["|"], &["^"], &["&"], &["<<", ">>"], &["+", "-"], &["*", "/", "%"]];

pub(super) fn read(tokens: &mut Tokens<'_>, language: Language) -> Result<Value, NotationError> {
    Ok(match (Reader { tokens, language }).expression(0)? {
        Some(Integer { value, bits: 32, signed: true }) => Value::Int(value as i32),
        Some(integer) => Value::Integer(integer.value),
        None => Value::NotInteger,
    })
}

struct Reader<'t, 'a> {
    tokens: &'t mut Tokens<'a>,
    language: Language,
}

/// `None` is anything but an integer constant. No operator here makes one of it again.
type Evaluated = Result<Option<Integer>, NotationError>;

impl Reader<'_, '_> {
    fn expression(&mut self, depth: usize) -> Evaluated {
        let value = self.binary(0, depth)?;
        match self.tokens.peek() {
            "," | ")" | "" => Ok(value),
            other if other.starts_with(|c| "<>=!&|?([".contains(c)) => Err(self.unsupported()),
            _ => Err(self.tokens.expected("an operator, `,` or `)`")),
        }
    }

    fn binary(&mut self, level: usize, depth: usize) -> Evaluated {
        let Some(operators) = LEVELS.get(level) else { return self.operand(depth) };
        let mut left = self.binary(level + 1, depth)?;
        while operators.contains(&self.tokens.peek()) {
            let (operator, right) = (self.tokens.take(), self.binary(level + 1, depth)?);
            left = left.zip(right).and_then(|(a, b)| a.binary(operator, b, self.language));
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Evaluated {
        if depth > MAX_NESTING {
            let message = format!("the argument nests deeper than the limit of {MAX_NESTING}");
            return Err(NotationError::new(NotationErrorKind::Limit, self.tokens.span(), message));
        }
        match self.tokens.peek().as_bytes() {
            b"+" | b"-" | b"~" => {
                let (operator, value) = (self.tokens.take(), self.operand(depth + 1)?);
                Ok(value.and_then(|value| value.unary(operator, self.language)))
            }
            b"(" => {
                self.tokens.take();
                // In `(int)-1`, the type would pass for a name that 1 is subtracted from.
                if is_type(self.tokens.peek()) {
                    return Err(self.unsupported());
                }
                let value = self.expression(depth + 1)?;
                self.tokens.expect(")").map(|()| value)
            }
            &[b'\'', byte, b'\''] if byte != b'\\' => {
                self.tokens.take();
                Ok(Some(Integer::int(byte.into())))
            }
            [b'\'', ..] | b"!" | b"--" | b"++" | b"sizeof" => Err(self.unsupported()),
            [b'"' | b'.' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z', ..] => {
                Ok(Integer::parse(self.tokens.take(), self.language))
            }
            _ => Err(self.tokens.expected("an integer")),
        }
    }

    fn unsupported(&self) -> NotationError {
        let message = format!("an expression with {} is not evaluated", Quoted(self.tokens.peek()));
        NotationError::new(NotationErrorKind::Unsupported, self.tokens.span(), message)
            .with_help("write integer literals, with parentheses and + - * / % << >> & ^ | ~")
    }
}

fn is_type(word: &str) -> bool {
    let signed = word.strip_prefix('u').unwrap_or(word);
    matches!(word, "bool" | "signed" | "unsigned")
        || matches!(signed, "char" | "short" | "int" | "long")
        || word.ends_with("_t")
}
