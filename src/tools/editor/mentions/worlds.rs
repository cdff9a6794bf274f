//! The names in world files and `thorp.toml`, as far as they parse.

use super::{Act, Finder, Nature, Sort};
use crate::base::toml_input::{Item, Node};
use crate::base::{FileId, Name, Span, fold, same_name, with_stack};
use crate::engine::Role;
use crate::syntax::is_name;
use crate::world::World;

impl Finder<'_> {
    pub(super) fn toml_file(&mut self, file: FileId, role: Role) {
        let (document, _) = Node::recover(self.trees.sources.file(file));
        for section in entries(Item::new(file, &document)) {
            match (role, &*fold(section.key)) {
                (Role::Settings, "subject") => self.add(Sort::Global, section.span(), Act::Uses),
                (Role::Settings, _) => {}
                (_, "vars") => {
                    for variable in entries(section) {
                        self.add(
                            Sort::Global,
                            variable.key_span,
                            Act::Declares(Nature::Variable),
                        );
                        self.value(variable, None);
                    }
                }
                (_, word) if World::NOT_KINDS.contains(&word) => {}
                _ => {
                    for entity in entries(section) {
                        self.entity(section, entity);
                    }
                }
            }
        }
    }

    fn entity(&mut self, kind: Item, entity: Item) {
        self.add(Sort::Global, entity.key_span, Act::Declares(Nature::Entity));
        // The parser keeps the place of only the first header that names a kind.
        let (_, line) = self.trees.sources.line(entity.key_span);
        let header = Span {
            start: line.start as u32,
            end: entity.key_span.start,
            ..entity.key_span
        };
        let typed = self
            .text(header)
            .trim()
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix('.'));
        self.add(
            Sort::Kind,
            typed.map_or(kind.key_span, |typed| self.span_of(header, typed)),
            Act::Sets,
        );
        for property in entries(entity) {
            if same_name(kind.key, "location") && same_name(property.key, "props") {
                for field in property.items().into_iter().flatten().flat_map(entries) {
                    self.prop_field(field);
                }
            } else if same_name(kind.key, "zone") && same_name(property.key, "script") {
                self.value(property, Some(&Sort::Global));
            } else {
                self.property(property);
            }
        }
    }

    fn prop_field(&mut self, field: Item) {
        match same_name(field.key, "id") && field.raw().is_text() {
            true => self.add(Sort::Global, field.span(), Act::Declares(Nature::Entity)),
            false => self.property(field),
        }
    }

    fn property(&mut self, property: Item) {
        self.add(Sort::Property, property.key_span, Act::Sets);
        match self.trees.names.find(property.key) {
            Some(Name::TYPE | Name::FURNISHED | Name::KIT) => {
                self.value(property, Some(&Sort::Type))
            }
            Some(Name::COMPONENTS) => self.value(property, Some(&Sort::Component)),
            Some(Name::TYPES | Name::CLONES | Name::COUNTED) => {
                for share in entries(property) {
                    self.add(Sort::Type, share.key_span, Act::Uses);
                }
            }
            _ => self.value(property, None),
        }
    }

    /// `named` is what the plain texts in it are the names of.
    fn value(&mut self, item: Item, named: Option<&Sort>) {
        let bare = self.bare_span(item.span());
        match item.raw().as_text() {
            Some(text) if text.starts_with('@') && !text.starts_with("@@") => {
                let id = self.text(bare).trim_start_matches("script:");
                self.add_path(self.span_of(bare, id), '/', &Sort::Type);
            }
            Some(_) if same_name(item.key, "when") || same_name(item.key, "talk") => {
                self.push(Sort::Global, bare, Act::Uses, None);
            }
            Some(_) if same_name(item.key, "says") => self.words_in(item.span()),
            Some(_) => {
                if let Some(sort) = named {
                    self.push(sort.clone(), bare, Act::Uses, None);
                }
            }
            None => with_stack(|| {
                for inner in item.items().into_iter().flatten() {
                    self.value(inner, named);
                }
                for field in entries(item) {
                    if is_name(field.key) {
                        self.add(Sort::Property, field.key_span, Act::Sets);
                    }
                    self.value(field, named);
                }
            }),
        }
    }
}

fn entries(table: Item<'_>) -> impl Iterator<Item = Item<'_>> {
    table.exact_entries().into_iter().flatten()
}
