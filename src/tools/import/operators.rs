//! The values of LPC, and what operators make of them.

use std::rc::Rc;

use super::tokens::{Kind, Token};

const MOST_COMPARISONS: usize = 100_000;

/// Why a value cannot be known.
pub(super) type Why = Rc<str>;

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    Number(i64),
    Text(Rc<str>),
    Array(Rc<[Value]>),
    Mapping(Rc<[[Value; 2]]>),
    /// A closure that only names a function.
    Function(Rc<str>),
    /// The room itself.
    This,
    Unknown(Why),
}

impl Value {
    pub fn of(token: &Token) -> Value {
        let number = || {
            token
                .text
                .strip_prefix("0x")
                .map_or(token.text.parse(), |digits| i64::from_str_radix(digits, 16))
        };
        match token.kind {
            Kind::Number => number().map_or_else(
                |_| Value::Unknown("it is not a whole number".into()),
                Value::Number,
            ),
            Kind::Broken => Value::Unknown(token.text.clone()),
            _ => Value::Text(token.text.clone()),
        }
    }

    pub fn truth(&self) -> Result<bool, Why> {
        match self {
            Value::Unknown(why) => Err(why.clone()),
            known => Ok(*known != Value::Number(0)),
        }
    }

    pub fn text(&self) -> Result<Rc<str>, Why> {
        if let Value::Text(text) = self {
            Ok(text.clone())
        } else {
            Err(self.is_not("text"))
        }
    }

    pub fn number(&self) -> Result<i64, Why> {
        if let Value::Number(number) = self {
            Ok(*number)
        } else {
            Err(self.is_not("a number"))
        }
    }

    pub fn array(&self) -> Result<&[Value], Why> {
        if let Value::Array(items) = self {
            Ok(items)
        } else {
            Err(self.is_not("an array"))
        }
    }

    pub fn mapping(&self) -> Result<&[[Value; 2]], Why> {
        if let Value::Mapping(entries) = self {
            Ok(entries)
        } else {
            Err(self.is_not("a mapping"))
        }
    }

    /// The items of an array, or else this alone.
    pub fn several(&self) -> &[Value] {
        self.array().unwrap_or(std::slice::from_ref(self))
    }

    /// As `+` would add it to a text.
    pub fn spelt(&self) -> Result<Rc<str>, Why> {
        self.text().or_else(|why| {
            self.number()
                .map(|number| number.to_string().into())
                .map_err(|_| why)
        })
    }

    fn is_not(&self, wanted: &str) -> Why {
        if let Value::Unknown(why) = self {
            why.clone()
        } else {
            format!("a value is not {wanted}").into()
        }
    }

    /// What it costs to have made it, so that no value outgrows the budget.
    pub fn weight(&self) -> usize {
        1 + match self {
            Value::Text(text) => text.len() / 64,
            Value::Array(items) => items.iter().map(Value::weight).sum(),
            Value::Mapping(entries) => entries.iter().flatten().map(Value::weight).sum(),
            _ => 0,
        }
    }

    pub fn length(&self) -> Result<usize, Why> {
        match self {
            Value::Number(0) => Ok(0),
            Value::Text(text) => Ok(text.chars().count()),
            Value::Mapping(entries) => Ok(entries.len()),
            other => other.array().map(<[Value]>::len),
        }
    }

    pub fn at(&self, key: &Value) -> Result<Value, Why> {
        key.truth()?;
        if let Value::Mapping(entries) = self {
            for [known, _] in entries.iter() {
                known.truth().map(drop)?;
            }
            return Ok(entries
                .iter()
                .rfind(|[known, _]| known == key)
                .map_or(Value::Number(0), |[_, value]| value.clone()));
        }
        let position = usize::try_from(key.number()?).unwrap_or(usize::MAX);
        let found = match self {
            Value::Text(text) => text
                .chars()
                .nth(position)
                .map(|c| Value::Number(u32::from(c).into())),
            other => other.array()?.get(position).cloned(),
        };
        found.ok_or_else(|| "an index is out of range".into())
    }

    /// A copy with one item replaced.
    pub fn with(&self, key: &Value, new: Value) -> Result<Value, Why> {
        self.at(key)?;
        if let Value::Mapping(entries) = self {
            let others = entries.iter().filter(|[known, _]| known != key).cloned();
            return Ok(Value::Mapping(others.chain([[key.clone(), new]]).collect()));
        }
        let mut items = self.array()?.to_vec();
        items[key.number()? as usize] = new;
        Ok(Value::Array(items.into()))
    }

    /// Both ends are included.
    pub fn range(&self, first: i64, last: i64) -> Result<Value, Why> {
        let [start, end] = [first, last.saturating_add(1)].map(usize::try_from);
        let (start, end) = start
            .ok()
            .zip(end.ok())
            .ok_or("drivers differ on a negative range")?;
        Ok(match self {
            Value::Text(text) => text
                .chars()
                .take(end)
                .skip(start)
                .collect::<String>()
                .into(),
            other => Value::Array(
                other
                    .array()?
                    .iter()
                    .take(end)
                    .skip(start)
                    .cloned()
                    .collect(),
            ),
        })
    }
}

/// The operator is empty between strings that stand side by side.
pub(super) fn binary(operator: &str, left: &Value, right: &Value) -> Result<Value, Why> {
    left.truth().and(right.truth())?;
    Ok(match (operator, left, right) {
        ("==", ..) => (left == right).into(),
        ("!=", ..) => (left != right).into(),
        ("", ..) => format!("{}{}", left.text()?, right.text()?).into(),
        ("+", Value::Text(_), _) | ("+", _, Value::Text(_)) => {
            format!("{}{}", left.spelt()?, right.spelt()?).into()
        }
        ("+", Value::Array(a), Value::Array(b)) => Value::Array([&**a, &**b].concat().into()),
        ("+", Value::Mapping(a), Value::Mapping(b)) => Value::Mapping([&**a, &**b].concat().into()),
        ("-", Value::Array(a), Value::Array(b))
            if a.len().saturating_mul(b.len()) <= MOST_COMPARISONS =>
        {
            for item in a.iter().chain(&**b) {
                item.truth().map(drop)?;
            }
            Value::Array(a.iter().filter(|item| !b.contains(item)).cloned().collect())
        }
        _ => Value::Number(
            arithmetic(operator, left.number()?, right.number()?)
                .ok_or("its arithmetic has no result")?,
        ),
    })
}

fn arithmetic(operator: &str, a: i64, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        "|" => Some(a | b),
        "&" => Some(a & b),
        "^" => Some(a ^ b),
        "<<" => a.checked_shl(b.try_into().ok()?),
        ">>" => a.checked_shr(b.try_into().ok()?),
        "<" => Some((a < b).into()),
        ">" => Some((a > b).into()),
        "<=" => Some((a <= b).into()),
        ">=" => Some((a >= b).into()),
        _ => None,
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Value {
        Value::Number(truth.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        Value::Text(text.into())
    }
}
