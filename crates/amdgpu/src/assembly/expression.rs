//! The assembler's integer expressions, in which llc gives the figures of a kernel that makes calls.

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::error::{Cause, Fault, MAX_NESTING};

/// Applies one of the functions that depend on the processor, if the arguments suit it.
pub(super) type Functions<'f> = &'f dyn Fn(&str, &[u32]) -> Option<u32>;

/// The `.set` symbols of a module. Each is evaluated at most once.
pub(super) struct Symbols<'a> {
    definitions: BTreeMap<Cow<'a, str>, &'a str>,
    /// `None` marks a symbol that is waiting for those it names.
    values: BTreeMap<Cow<'a, str>, Option<i64>>,
}

/// The binary operators with their precedence, which is the GNU assembler's.
const OPERATORS: [(&str, u8); 10] = [
    ("<<", 3),
    (">>", 3),
    ("*", 3),
    ("/", 3),
    ("%", 3),
    ("|", 2),
    ("&", 2),
    ("^", 2),
    ("+", 1),
    ("-", 1),
];

impl<'a> Symbols<'a> {
    pub(super) fn new(definitions: BTreeMap<Cow<'a, str>, &'a str>) -> Self {
        Self { definitions, values: BTreeMap::new() }
    }

    pub(super) fn definition(&self, name: &str) -> Option<&'a str> {
        self.definitions.get(name).copied()
    }

    /// A chain of symbols is as long as the call graph is deep, so this keeps a stack of its own.
    pub(super) fn evaluate(
        &mut self,
        text: &'a str,
        functions: Functions<'_>,
    ) -> Result<i64, Fault<'a>> {
        let mut stack = vec![(None, text, Tokens(text))];
        let mut value = 0;
        while let Some((defined, text, tokens)) = stack.last_mut() {
            let Some(symbol) = tokens.next_symbol() else {
                value = Parser { tokens: Tokens(text), symbols: self, functions }.whole()?;
                self.values.extend(defined.take().map(|name| (name, Some(value))));
                stack.pop();
                continue;
            };
            let name = unquote(symbol);
            match (self.values.get(&name), self.definition(&name)) {
                (Some(Some(_)), _) => {}
                (Some(None), _) => return Err((Cause::CircularSymbol, symbol)),
                (None, None) => return Err((Cause::UndefinedSymbol, symbol)),
                (None, Some(definition)) => {
                    self.values.insert(name.clone(), None);
                    stack.push((Some(name), definition, Tokens(definition)));
                }
            }
        }
        Ok(value)
    }
}

/// The length of the name, number or quoted name that `text` starts with.
pub(super) fn name_len(text: &str) -> usize {
    let Some(quoted) = text.strip_prefix('"') else {
        let is_part = |each: char| each.is_alphanumeric() || "_.$@".contains(each);
        return text.find(|each| !is_part(each)).unwrap_or(text.len());
    };
    let mut is_escaped = false;
    let end = quoted.find(|each| {
        let is_end = each == '"' && !is_escaped;
        is_escaped = each == '\\' && !is_escaped;
        is_end
    });
    end.map_or(text.len(), |end| end + 2)
}

/// A name without the quotes and escapes that LLVM gives an unusual one.
pub(super) fn unquote(name: &str) -> Cow<'_, str> {
    let Some(inner) = name.strip_prefix('"').and_then(|name| name.strip_suffix('"')) else {
        return name.into();
    };
    let mut characters = inner.chars();
    let unescaped = core::iter::from_fn(|| match characters.next()? {
        '\\' => characters.next().map(|escaped| if escaped == 'n' { '\n' } else { escaped }),
        plain => Some(plain),
    });
    unescaped.collect::<String>().into()
}

/// What is left of an expression. A comment ends it.
#[derive(Clone, Copy)]
struct Tokens<'a>(&'a str);

impl<'a> Tokens<'a> {
    /// The next token, which is empty at the end.
    fn peek(self) -> &'a str {
        let rest = self.0.trim_start();
        let len = match name_len(rest) {
            _ if rest.starts_with(';') || rest.starts_with("//") => 0,
            0 if rest.starts_with("<<") || rest.starts_with(">>") => 2,
            0 => rest.chars().next().map_or(0, char::len_utf8),
            len => len,
        };
        &rest[..len]
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.0 = &self.0.trim_start()[token.len()..];
        token
    }

    fn next_symbol(&mut self) -> Option<&'a str> {
        loop {
            match self.take() {
                "" => return None,
                token if is_name(token) && self.peek() != "(" => return Some(token),
                _ => {}
            }
        }
    }
}

fn is_name(token: &str) -> bool {
    name_len(token) > 0 && !token.starts_with(|first: char| first.is_ascii_digit())
}

/// Evaluates an expression whose symbols all have their values.
struct Parser<'a, 's> {
    tokens: Tokens<'a>,
    symbols: &'s Symbols<'a>,
    functions: Functions<'s>,
}

impl<'a> Parser<'a, '_> {
    fn whole(mut self) -> Result<i64, Fault<'a>> {
        let value = self.binary(0, 0)?;
        self.expect("").map(|()| value)
    }

    fn binary(&mut self, above: u8, depth: usize) -> Result<i64, Fault<'a>> {
        let mut left = self.operand(depth)?;
        loop {
            let token = self.tokens.peek();
            let found = OPERATORS.iter().find(|&&(each, level)| each == token && level > above);
            let Some(&(_, level)) = found else { return Ok(left) };
            self.tokens.take();
            let right = self.binary(level, depth)?;
            left = apply(token, left, right).ok_or((Cause::OutOfRange, token))?;
        }
    }

    fn operand(&mut self, depth: usize) -> Result<i64, Fault<'a>> {
        let token = self.tokens.take();
        let malformed = (Cause::BadExpression, token);
        match token {
            _ if depth > MAX_NESTING => Err((Cause::TooDeep, token)),
            "-" => self.operand(depth + 1).map(i64::wrapping_neg),
            "~" => self.operand(depth + 1).map(|value| !value),
            "(" => {
                let value = self.binary(0, depth + 1)?;
                self.expect(")").map(|()| value)
            }
            _ if !is_name(token) => number(token).ok_or(malformed),
            _ if self.tokens.peek() == "(" => {
                let mut arguments = Vec::new();
                while arguments.is_empty() || self.tokens.peek() == "," {
                    self.tokens.take();
                    let value = self.binary(0, depth + 1)?;
                    arguments.push(value.try_into().map_err(|_| (Cause::OutOfRange, token))?);
                }
                self.expect(")")?;
                self.call(token, &arguments).map(i64::from).ok_or(malformed)
            }
            _ => self.symbols.values.get(&unquote(token)).copied().flatten().ok_or(malformed),
        }
    }

    fn call(&self, name: &str, arguments: &[u32]) -> Option<u32> {
        match (name, arguments) {
            ("max", _) => arguments.iter().copied().max(),
            ("or", _) => arguments.iter().copied().reduce(|all, each| all | each),
            ("alignto", &[value, multiple]) => value.checked_next_multiple_of(multiple),
            _ => (self.functions)(name, arguments),
        }
    }

    fn expect(&mut self, expected: &str) -> Result<(), Fault<'a>> {
        let token = self.tokens.take();
        if token == expected { Ok(()) } else { Err((Cause::BadExpression, token)) }
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "|" => Some(left | right),
        "&" => Some(left & right),
        "^" => Some(left ^ right),
        "+" => left.checked_add(right),
        _ => left.checked_sub(right),
    }
}

fn number(token: &str) -> Option<i64> {
    let (digits, radix) = match token.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&token[2..], 16),
        [b'0', b'b' | b'B', ..] => (&token[2..], 2),
        [b'0', _, ..] => (&token[1..], 8),
        _ => (token, 10),
    };
    i64::from_str_radix(digits, radix).ok()
}
