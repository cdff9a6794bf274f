//! The protocol's JSON Schema.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::keep_page;
use crate::{Command, Event, Options, Value};

impl JsonSchema for Value {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let value = generator.subschema_for::<Value>();
        json_schema!({
            "description": "A value of the script language.",
            "anyOf": [
                { "type": "null", "description": "Nothing." },
                { "type": "boolean" },
                { "type": "number" },
                {
                    "type": "string",
                    "description": "A text, an entity as `@id`, or a script as `@script:name`. A \
                     text that starts with `@` doubles it.",
                },
                { "type": "array", "description": "A list.", "items": value },
                { "type": "object", "description": "A record.", "additionalProperties": value },
            ],
        })
    }
}

fn schema() -> Schema {
    let mut generator = SchemaGenerator::default();
    let lines = [
        generator.subschema_for::<Command>(),
        generator.subschema_for::<Event>(),
    ];
    generator.subschema_for::<Options>();
    json_schema!({
        "$schema": generator.settings().meta_schema,
        "title": "The Thorp protocol",
        "description": "One line: a command from the host, or an event from the engine.",
        "oneOf": lines,
        "$defs": generator.definitions(),
    })
}

#[test]
fn the_schema_is_current() {
    keep_page(
        "protocol.schema.json",
        &format!("{}\n", serde_json::to_string_pretty(&schema()).unwrap()),
    );
}

#[test]
fn the_protocol_page_lists_and_shows_every_command_and_event() {
    let schema = schema();
    let page = include_str!("../../../docs/protocol.md");
    for (definition, tag) in [("Command", "command"), ("Event", "event")] {
        for variant in schema.as_value()["$defs"][definition]["oneOf"]
            .as_array()
            .unwrap()
        {
            let fields = variant["properties"].as_object().unwrap();
            let name = fields[tag]["const"].as_str().unwrap();
            assert!(
                page.contains(&format!("{{\"{tag}\":\"{name}\"")),
                "no example has the {tag} `{name}`"
            );
            let is_its_row = |row: &&str| {
                row.split('|')
                    .nth(1)
                    .is_some_and(|cell| cell.contains(&format!("`{name}`")))
            };
            // A command and an event may have one name. The commands' table comes first.
            let mut rows = page.lines().filter(is_its_row);
            let row = match tag {
                "command" => rows.next(),
                _ => rows.next_back(),
            };
            let row = row.unwrap_or_else(|| panic!("no table has the {tag} `{name}`"));
            for field in fields.keys().filter(|field| *field != tag) {
                assert!(
                    row.contains(&format!("`{field}`")),
                    "the row of `{name}` lacks `{field}`"
                );
            }
        }
    }
}
