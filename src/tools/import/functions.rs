//! The driver's and the mudlib's own functions whose results depend on nothing but their arguments.

use super::operators::{Value, Why};
use crate::base::capitalized;

const LONGEST_TEXT: usize = 1 << 20;

/// `None` for any other function.
pub(super) fn pure(name: &str, arguments: &[Value]) -> Option<Result<Value, Why>> {
    let changed =
        |text: &Value, change: fn(&str) -> String| text.text().map(|text| change(&text).into());
    let column = |table: &Value, nth: usize| {
        table
            .mapping()
            .map(|entries| Value::Array(entries.iter().map(|entry| entry[nth].clone()).collect()))
    };
    Some(match (name, arguments) {
        ("this_object", []) => Ok(Value::This),
        ("capitalize", [text]) => changed(text, capitalized),
        ("lower_case", [text]) => changed(text, str::to_lowercase),
        ("upper_case", [text]) => changed(text, str::to_uppercase),
        // Thorp wraps text to fit whoever reads it.
        ("break_string" | "wrap" | "line_break" | "copy", [text, ..]) => Ok(text.clone()),
        ("sizeof" | "strlen", [value]) => value.length().map(|length| Value::Number(length as i64)),
        ("allocate", [size]) => size.number().and_then(allocate),
        ("to_string", [value]) => value.spelt().map(Value::Text),
        ("stringp", [value]) => value.truth().map(|_| value.text().is_ok().into()),
        ("intp", [value]) => value.truth().map(|_| value.number().is_ok().into()),
        ("pointerp" | "arrayp", [value]) => value.truth().map(|_| value.array().is_ok().into()),
        ("keys" | "m_indices" | "m_indexes", [table]) => column(table, 0),
        ("values" | "m_values", [table]) => column(table, 1),
        ("sprintf", [format, values @ ..]) => sprintf(format, values),
        ("implode", [items, joint]) => implode(items, joint),
        ("explode", [text, joint]) => explode(text, joint),
        ("replace_string" | "replace", [text, old, new]) => replace(text, old, new),
        _ => return None,
    })
}

fn allocate(size: i64) -> Result<Value, Why> {
    const LONGEST_ARRAY: usize = 10_000;
    let size = usize::try_from(size)
        .ok()
        .filter(|&size| size <= LONGEST_ARRAY);
    let size = size.ok_or("an array's size is out of range")?;
    Ok(Value::Array(vec![Value::Number(0); size].into()))
}

fn fits(length: usize) -> Result<(), Why> {
    if length > LONGEST_TEXT {
        Err("a text grows too long".into())
    } else {
        Ok(())
    }
}

fn implode(items: &Value, joint: &Value) -> Result<Value, Why> {
    let pieces = items
        .array()?
        .iter()
        .map(Value::text)
        .collect::<Result<Vec<_>, _>>()?;
    let joint = joint.text()?;
    fits(pieces.len().saturating_mul(joint.len()))?;
    Ok(pieces.join(&*joint).into())
}

/// As in MudOS, a separator at either end makes no empty piece.
fn explode(text: &Value, joint: &Value) -> Result<Value, Why> {
    let text = text.text()?;
    let joint = joint.text()?;
    let pieces = text
        .trim_start_matches(&*joint)
        .split_terminator(&*joint)
        .skip(joint.is_empty().into());
    Ok(Value::Array(
        pieces.map(|piece| Value::Text(piece.into())).collect(),
    ))
}

fn replace(text: &Value, old: &Value, new: &Value) -> Result<Value, Why> {
    let text = text.text()?;
    let old = old.text()?;
    let new = new.text()?;
    fits(text.matches(&*old).count().saturating_mul(new.len()))?;
    Ok(if old.is_empty() {
        Value::Text(text)
    } else {
        text.replace(&*old, &new).into()
    })
}

fn sprintf(format: &Value, values: &[Value]) -> Result<Value, Why> {
    const UNREAD: &str = "this format of `sprintf` is not understood";
    let format = format.text()?;
    let mut values = values.iter();
    let mut text = String::new();
    let mut rest = &*format;
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(before);
        let (flags, tail) = after.split_at(
            after
                .find(|c: char| !c.is_ascii_digit() && !"-=".contains(c))
                .ok_or(UNREAD)?,
        );
        let width = if flags.contains('=') {
            0
        } else {
            flags
                .trim_start_matches('-')
                .parse::<u8>()
                .map_or(0, usize::from)
        };
        match tail.chars().next() {
            Some('%') => text.push('%'),
            Some('^') => text.push_str("%^"),
            Some('s' | 'd' | 'i') => {
                let value = values.next().ok_or(UNREAD)?.spelt()?;
                text += &match flags.chars().next() {
                    Some('-') => format!("{value:<width$}"),
                    Some('0') => format!("{value:0>width$}"),
                    _ => format!("{value:>width$}"),
                };
            }
            _ => return Err(UNREAD.into()),
        }
        fits(text.len())?;
        rest = &tail[1..];
    }
    Ok((text + rest).into())
}
