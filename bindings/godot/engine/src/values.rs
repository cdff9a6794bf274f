//! The protocol's JSON as Godot's own types, and back. Godot's `JSON` class would make every number a
//! float, and quietly turn an object or a vector into a text.

use godot::prelude::*;
use serde_json::{Map, Number, Value};

/// An array may hold itself. The engine reads no JSON that is deeper than this.
const DEEPEST: usize = 128;

pub fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Null => Variant::nil(),
        Value::Bool(truth) => truth.to_variant(),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => whole.to_variant(),
            None => number.as_f64().unwrap_or_default().to_variant(),
        },
        Value::String(text) => text.to_variant(),
        Value::Array(items) => items
            .iter()
            .map(to_variant)
            .collect::<VarArray>()
            .to_variant(),
        Value::Object(fields) => {
            let mut dictionary = VarDictionary::new();
            for (key, value) in fields {
                dictionary.set(&key.to_variant(), &to_variant(value));
            }
            dictionary.to_variant()
        }
    }
}

pub fn to_json(variant: &Variant, depth: usize) -> Result<Value, String> {
    if depth > DEEPEST {
        return Err("this value holds itself, or is nested too deeply".to_owned());
    }
    match variant.get_type() {
        VariantType::NIL => Ok(Value::Null),
        VariantType::BOOL => Ok(variant.to::<bool>().into()),
        VariantType::INT => Ok(variant.to::<i64>().into()),
        VariantType::FLOAT => Number::from_f64(variant.to::<f64>())
            .map(Value::Number)
            .ok_or_else(|| format!("a script has no such number as {variant}")),
        VariantType::STRING | VariantType::STRING_NAME => Ok(variant.to_string().into()),
        VariantType::DICTIONARY => record_of(variant, depth),
        VariantType::ARRAY
        | VariantType::PACKED_STRING_ARRAY
        | VariantType::PACKED_INT32_ARRAY
        | VariantType::PACKED_INT64_ARRAY
        | VariantType::PACKED_FLOAT32_ARRAY
        | VariantType::PACKED_FLOAT64_ARRAY => list_of(variant, depth),
        other => Err(format!(
            "a script cannot take a value of the type {}; give it a number, a String, a bool, null, \
             an Array or a Dictionary",
            godot::global::type_string(other.ord().into())
        )),
    }
}

// Typed and packed arrays are all different types in Rust, but have the same methods in Godot.
fn list_of(array: &Variant, depth: usize) -> Result<Value, String> {
    let mut items = Vec::new();
    for index in 0..array.call("size", &[]).to::<i64>() {
        let item = array.call("get", &[index.to_variant()]);
        items.push(to_json(&item, depth + 1)?);
    }
    Ok(Value::Array(items))
}

fn record_of(dictionary: &Variant, depth: usize) -> Result<Value, String> {
    let mut fields = Map::new();
    for (key, value) in dictionary.to::<AnyDictionary>().iter_shared() {
        let Value::String(key) = to_json(&key, depth + 1)? else {
            return Err(format!("a record's keys are texts, and {key} is not"));
        };
        fields.insert(key, to_json(&value, depth + 1)?);
    }
    Ok(Value::Object(fields))
}
