//! A TOML file as a tree with places. It takes a fraction of the memory of the `toml` crate's.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::base::with_stack;

#[derive(Debug, PartialEq)]
pub(crate) struct Node<'a> {
    pub(super) span: Range<u32>,
    pub(super) raw: Raw<'a>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Raw<'a> {
    Text(Cow<'a, str>),
    /// `None` if it is too large.
    Whole(Option<i64>),
    Real(f64),
    Truth(bool),
    Date,
    List(Vec<Node<'a>>),
    Table(Vec<Entry<'a>>),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Entry<'a> {
    pub(super) key: Cow<'a, str>,
    pub(super) key_span: Range<u32>,
    pub(super) value: Node<'a>,
}

impl<'a> Node<'a> {
    /// As much of a text as can be read, and what is wrong with the rest.
    pub fn recover(text: &'a str) -> (Node<'a>, Vec<toml::de::Error>) {
        let (table, errors) = DeTable::parse_recoverable(text);
        let document = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        (Node::of(document), errors)
    }

    fn of(value: Spanned<DeValue<'a>>) -> Node<'a> {
        let span = narrow(value.span());
        let raw = match value.into_inner() {
            DeValue::String(text) => Raw::Text(text),
            DeValue::Integer(whole) => Raw::whole(whole.as_str(), whole.radix()),
            DeValue::Float(real) => Raw::real(real.as_str()),
            DeValue::Boolean(truth) => Raw::Truth(truth),
            DeValue::Datetime(_) => Raw::Date,
            DeValue::Array(items) => {
                with_stack(|| Raw::List(items.into_iter().map(Node::of).collect()))
            }
            DeValue::Table(table) => with_stack(|| Raw::table(table)),
        };
        Node { span, raw }
    }
}

impl<'a> Raw<'a> {
    pub(super) fn whole(digits: &str, radix: u32) -> Raw<'a> {
        Raw::Whole(i64::from_str_radix(digits, radix).ok())
    }

    pub(super) fn real(digits: &str) -> Raw<'a> {
        Raw::Real(digits.parse().unwrap_or(f64::NAN))
    }

    fn table(table: DeTable<'a>) -> Raw<'a> {
        let mut entries = Vec::with_capacity(table.len());
        for (key, value) in table {
            entries.push(Entry {
                key_span: narrow(key.span()),
                key: key.into_inner(),
                value: Node::of(value),
            });
        }
        Raw::Table(entries)
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Raw::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_real(&self) -> Option<f64> {
        match self {
            Raw::Real(real) => Some(*real),
            _ => None,
        }
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Raw::Text(_))
    }

    pub fn is_table(&self) -> bool {
        matches!(self, Raw::Table(_))
    }
}

pub(super) fn narrow(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}

pub(super) fn widen(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}
