//! The syntax of `--where`.
//!
//! ```text
//! any        = all { "or" all }
//! all        = term { "and" term }
//! term       = "not" term | "(" any ")" | operand { operator operand } | operand ["not"] "in" set
//! set        = operand | "(" operand { "," operand } ")"
//! ```

use std::cmp::Ordering;

use rulespace_input::format_excerpt;

use crate::error::{Result, bail};

/// Bounds the recursion of parsing and evaluation.
const MAX_DEPTH: usize = 64;
const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
/// Each symbol, longest first, and the spelling that the parser uses for it.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 23] = [
    ("==", "="), ("!=", "!="), ("<>", "!="), ("<=", "<="), (">=", ">="), ("=<", "<="), ("=>", ">="),
    ("&&", "and"), ("||", "or"), ("=", "="), ("≠", "!="), ("≤", "<="), ("≥", ">="), ("<", "<"),
    (">", ">"), ("&", "and"), ("|", "or"), ("!", "not"), ("~", "not"), ("(", "("), (")", ")"),
    ("[", "("), ("]", ")"),
];
#[rustfmt::skip]
const KEYWORDS: [(&str, &str); 8] = [
    ("and", "and"), ("or", "or"), ("not", "not"), ("in", "in"), ("is", "="), ("has", "has"),
    ("contains", "has"), (",", ","),
];

pub(super) enum Condition<'a> {
    Any(Vec<Self>),
    All(Vec<Self>),
    Not(Box<Self>),
    /// An outcome, a tag or a Boolean column.
    Name(&'a str),
    Comparison(&'a str, Operator, &'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operator {
    Equal,
    Has,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Operator {
    /// Whether the operator holds between operands with this `ordering`.
    pub fn accepts(self, ordering: Ordering) -> bool {
        match self {
            Self::Equal | Self::Has => ordering.is_eq(),
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Greater => ordering.is_gt(),
            Self::AtLeast => ordering.is_ge(),
        }
    }

    /// Returns the operator for the same operands in the opposite order.
    pub fn to_reversed(self) -> Self {
        match self {
            Self::Equal | Self::Has => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Keyword(&'static str),
    Operand(&'a str),
}

impl<'a> Condition<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut tokens = split_tokens(text)?;
        // Some shells pass on the quotes around a whole condition.
        if let [Token::Operand(inner)] = tokens[..] {
            tokens = split_tokens(inner)?;
        }
        let mut parser = Parser { tokens: &tokens };
        let condition = parser.parse_any(0)?;
        if !parser.tokens.is_empty() {
            return parser.report_expected("`and`, `or` or a comparison");
        }
        Ok(condition)
    }

    /// Lists every name and operand, in order.
    pub fn list_operands(&self) -> Vec<&'a str> {
        match self {
            Self::Any(parts) | Self::All(parts) => {
                parts.iter().flat_map(Self::list_operands).collect()
            }
            Self::Not(inner) => inner.list_operands(),
            Self::Name(name) => vec![name],
            Self::Comparison(left, _, right) => vec![left, right],
        }
    }

    fn negate_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(Box::new(self)) } else { self }
    }
}

fn split_tokens(mut text: &str) -> Result<Vec<Token<'_>>> {
    let is_delimiter =
        |c: char| c.is_whitespace() || c == ',' || SYMBOLS.iter().any(|(s, _)| s.starts_with(c));
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return Ok(tokens) };
        let (token, rest) = if let Some(&(_, close)) = QUOTES.iter().find(|pair| pair.0 == first) {
            let Some((quoted, rest)) = text[first.len_utf8()..].split_once(close) else {
                bail!("the quote {first} is never closed")
            };
            (Token::Operand(quoted.trim()), rest)
        } else if let Some((symbol, keyword)) = SYMBOLS.iter().find(|(s, _)| text.starts_with(s)) {
            (Token::Keyword(keyword), &text[symbol.len()..])
        } else {
            let (word, rest) = text.split_at(text.find(is_delimiter).unwrap_or(text.len()).max(1));
            let keyword = KEYWORDS.iter().find(|(other, _)| word.eq_ignore_ascii_case(other));
            (keyword.map_or(Token::Operand(word), |(_, keyword)| Token::Keyword(keyword)), rest)
        };
        tokens.push(token);
        text = rest;
    }
}

struct Parser<'t, 'a> {
    /// The tokens that have not been consumed.
    tokens: &'t [Token<'a>],
}

impl<'a> Parser<'_, 'a> {
    fn parse_any(&mut self, depth: usize) -> Result<Condition<'a>> {
        let parse_all = |parser: &mut Self| {
            parser.parse_list("and", |parser| parser.parse_term(depth)).map(Condition::All)
        };
        self.parse_list("or", parse_all).map(Condition::Any)
    }

    fn parse_term(&mut self, depth: usize) -> Result<Condition<'a>> {
        if depth > MAX_DEPTH {
            bail!("it is nested more than {MAX_DEPTH} levels deep");
        } else if self.consume_keywords(&["not"]) {
            return Ok(self.parse_term(depth + 1)?.negate_if(true));
        } else if self.consume_keywords(&["("]) {
            let inner = self.parse_any(depth + 1)?;
            return self.expect_closing_bracket().map(|()| inner);
        }
        let mut left = self.parse_operand("a column, a tag or an outcome")?;
        let is_negated = self.consume_keywords(&["not", "in"]);
        if is_negated || self.consume_keywords(&["in"]) {
            return Ok(self.parse_set(left)?.negate_if(is_negated));
        }
        let mut comparisons = Vec::new();
        while let Some((operator, is_negated)) = self.parse_operator() {
            let right = self.parse_operand("a value")?;
            comparisons.push(Condition::Comparison(left, operator, right).negate_if(is_negated));
            left = right;
        }
        Ok(if comparisons.is_empty() { Condition::Name(left) } else { Condition::All(comparisons) })
    }

    /// Parses what follows `left in`: a list of values, or a column of words.
    fn parse_set(&mut self, left: &'a str) -> Result<Condition<'a>> {
        if !self.consume_keywords(&["("]) {
            let column = self.parse_operand("a column, or values in brackets")?;
            return Ok(Condition::Comparison(column, Operator::Has, left));
        }
        let comparisons = self.parse_list(",", |parser| {
            Ok(Condition::Comparison(left, Operator::Equal, parser.parse_operand("a value")?))
        })?;
        self.expect_closing_bracket().map(|()| Condition::Any(comparisons))
    }

    /// Returns the next operator, if there is one, and whether it is negated.
    fn parse_operator(&mut self) -> Option<(Operator, bool)> {
        let spellings: [(&[&str], _, _); _] = [
            (&["=", "not"], Operator::Equal, true),
            (&["!="], Operator::Equal, true),
            (&["="], Operator::Equal, false),
            (&["has", "not"], Operator::Has, true),
            (&["not", "has"], Operator::Has, true),
            (&["has"], Operator::Has, false),
            (&["<"], Operator::Less, false),
            (&["<="], Operator::AtMost, false),
            (&[">"], Operator::Greater, false),
            (&[">="], Operator::AtLeast, false),
        ];
        let found = spellings.into_iter().find(|(keywords, ..)| self.consume_keywords(keywords));
        found.map(|(_, operator, is_negated)| (operator, is_negated))
    }

    fn parse_list(
        &mut self,
        separator: &'static str,
        parse_item: impl Fn(&mut Self) -> Result<Condition<'a>>,
    ) -> Result<Vec<Condition<'a>>> {
        let mut items = vec![parse_item(self)?];
        while self.consume_keywords(&[separator]) {
            items.push(parse_item(self)?);
        }
        Ok(items)
    }

    fn parse_operand(&mut self, expected: &str) -> Result<&'a str> {
        let [Token::Operand(operand), rest @ ..] = self.tokens else {
            return self.report_expected(expected);
        };
        self.tokens = rest;
        Ok(operand)
    }

    fn expect_closing_bracket(&mut self) -> Result<()> {
        if self.consume_keywords(&[")"]) { Ok(()) } else { self.report_expected("`)`") }
    }

    /// Consumes the next tokens if they are `keywords`, and returns whether they were.
    fn consume_keywords(&mut self, keywords: &[&'static str]) -> bool {
        let expected = keywords.iter().map(|keyword| Token::Keyword(keyword));
        let is_match = self.tokens.iter().take(keywords.len()).copied().eq(expected);
        if is_match {
            self.tokens = &self.tokens[keywords.len()..];
        }
        is_match
    }

    fn report_expected<T>(&self, expected: &str) -> Result<T> {
        match self.tokens.first() {
            None => bail!("expected {expected} at the end"),
            Some(Token::Keyword(text) | Token::Operand(text)) => {
                bail!("expected {expected}, got {}", format_excerpt(text))
            }
        }
    }
}
