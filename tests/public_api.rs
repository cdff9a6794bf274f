//! The public API as a snapshot: each item that `lib.rs` exports, with its public fields, methods
//! and traits. The source is parsed, so its layout does not count.

use std::collections::BTreeMap;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, ImplItem, Item, ItemEnum, ItemImpl, ItemStruct, Type, Visibility};

use crate::support::{files_in, project, snapshot};

#[test]
fn the_public_api_is_as_released() {
    let mut exports = String::new();
    for item in items_in(&project("src/lib.rs")) {
        if let Item::Use(export) = item
            && is_public(&export.vis)
        {
            exports += &format!("{}\n", plain(&export.tree));
        }
    }
    let names: Vec<&str> = exports.split(|c: char| !c.is_alphanumeric()).collect();

    let mut parts = BTreeMap::<String, Vec<String>>::new();
    for file in [files_in("src/base", "rs"), files_in("src/engine", "rs")].concat() {
        // The interpreter's own `Value` only shares its name with the host's.
        if file.ends_with("base/value.rs") {
            continue;
        }
        for (name, lines) in items_in(&file).iter().filter_map(public_part) {
            if names.contains(&name.as_str()) {
                parts.entry(name).or_default().push(lines.join("\n"));
            }
        }
    }
    let mut all = exports.clone();
    for mut of_one_type in parts.into_values() {
        of_one_type.sort();
        all += &format!("\n{}\n", of_one_type.join("\n\n"));
    }
    snapshot("public_api", &all);
}

#[test]
fn the_layout_of_an_item_does_not_count() {
    let part = |source| public_part(&syn::parse_str(source).unwrap()).unwrap().1;
    let packed = part("impl A { pub fn f(&self, b: Vec<B>) -> C {} pub(crate) fn g() {} }");
    let spread = part("impl A {\n/// Doc.\npub fn f(\n&self,\nb: Vec<\nB,\n>,\n) -> C {}\n}");
    assert_eq!(packed, ["impl A", "    pub fn f(&self, b: Vec<B>) -> C"]);
    assert_eq!(spread, packed);
}

fn items_in(file: &Path) -> Vec<Item> {
    let source = std::fs::read_to_string(file).unwrap();
    syn::parse_file(&source).unwrap().items
}

/// The name of the type that an item belongs to, and what a host can see of the item.
fn public_part(item: &Item) -> Option<(String, Vec<String>)> {
    match item {
        Item::Struct(item) if is_public(&item.vis) => Some((item.ident.to_string(), fields(item))),
        Item::Enum(item) if is_public(&item.vis) => Some((item.ident.to_string(), variants(item))),
        Item::Impl(item) => {
            let Type::Path(owner) = &*item.self_ty else {
                return None;
            };
            let name = owner.path.segments.last()?.ident.to_string();
            Some((name, methods(item)?))
        }
        _ => None,
    }
}

fn fields(item: &ItemStruct) -> Vec<String> {
    let mut lines = attributes(&item.attrs, "");
    lines.push(format!(
        "pub struct {}{}",
        item.ident,
        plain(&item.generics)
    ));
    for field in item.fields.iter().filter(|field| is_public(&field.vis)) {
        lines.extend(attributes(&field.attrs, "    "));
        lines.push(format!(
            "    pub {}: {}",
            plain(&field.ident),
            plain(&field.ty)
        ));
    }
    lines
}

fn variants(item: &ItemEnum) -> Vec<String> {
    let mut lines = attributes(&item.attrs, "");
    lines.push(format!("pub enum {}{}", item.ident, plain(&item.generics)));
    for variant in &item.variants {
        lines.extend(attributes(&variant.attrs, "    "));
        lines.push(format!("    {}", variant.ident));
        for field in &variant.fields {
            lines.extend(attributes(&field.attrs, "        "));
            lines.push(match &field.ident {
                Some(name) => format!("        {name}: {}", plain(&field.ty)),
                None => format!("        {}", plain(&field.ty)),
            });
        }
    }
    lines
}

/// A trait's methods follow from its name. `None` if nothing is public.
fn methods(item: &ItemImpl) -> Option<Vec<String>> {
    let generics = plain(&item.generics);
    let owner = plain(&item.self_ty);
    if let Some((name, _)) = &item.trait_ {
        return Some(vec![format!("impl{generics} {} for {owner}", plain(name))]);
    }
    let mut lines = vec![format!("impl{generics} {owner}")];
    for member in &item.items {
        match member {
            ImplItem::Fn(method) if is_public(&method.vis) => {
                lines.push(format!("    pub {}", plain(&method.sig)));
            }
            ImplItem::Const(constant) if is_public(&constant.vis) => {
                lines.push(format!(
                    "    pub const {}: {}",
                    constant.ident,
                    plain(&constant.ty)
                ));
            }
            _ => {}
        }
    }
    (lines.len() > 1).then_some(lines)
}

fn attributes(all: &[Attribute], indent: &str) -> Vec<String> {
    all.iter()
        .filter(|attribute| !attribute.path().is_ident("doc"))
        .map(|attribute| format!("{indent}{}", plain(attribute)))
        .collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Tokens on one line, without the commas that end a list only when it is spread over several.
fn plain(tokens: &impl ToTokens) -> String {
    let mut text = tokens.to_token_stream().to_string();
    for sign in ["(", ")", "<", ">", ",", ":", "[", "]", "}", "."] {
        text = text.replace(&format!(" {sign}"), sign);
    }
    for sign in ["<", "&", "::", "{", "."] {
        text = text.replace(&format!("{sign} "), sign);
    }
    for end in [")", ">", "]", "}"] {
        text = text.replace(&format!(",{end}"), end);
    }
    text
}
