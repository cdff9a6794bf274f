//! Compiles the types of items, props and characters, and the smaller kinds of definition.

use std::sync::Arc;

use super::actions::role_of;
use super::{Builder, Component, Drive, Merged, NameStyle, ParameterKind, Type, TypeKind};
use crate::base::{List, Name, Set, Span, Text, Value, excerpt, fault, nearest, same_name};
use crate::compile::{Expr, Node};
use crate::syntax::{CatalogueEntry, LiteralKind};

/// A type may have any parameter, so only slips for these longer ones are worth a warning.
const LONG_PARAMETERS: [&str; 7] = [
    "DESCRIPTION",
    "MATERIALS",
    "INSCRIPTION",
    "SENTIENT",
    "COMPONENTS",
    "LEVEL_MODIFIER",
    "CITIZENSHIP",
];

impl Builder<'_> {
    pub(super) fn thing_type(&mut self, kind: TypeKind, definition: &Merged) {
        let span = definition.head.literals[0].span;
        let mut made = Type {
            lineage: definition.lineage.clone(),
            ..Type::new(definition.name.clone(), kind, span)
        };
        self.check_repeats(definition.entries.iter().copied());
        let mut is_doubtful = false;
        for entry in &definition.entries {
            match entry.word.folded() {
                "state" => made.states.extend(self.state(entry)),
                _ if let Some(role) = role_of(entry) => {
                    made.actions.extend(self.action(entry, role))
                }
                "feature" if self.is_lost_to_the_game(entry) => {}
                "feature" => match self.feature(entry) {
                    Some(feature) => made.features.push(feature),
                    None => {
                        is_doubtful |= entry.name().is_none_or(|(name, _)| {
                            !self.work.catalogue.conditions.contains_key(name)
                        })
                    }
                },
                "kit" if entry.block.is_some() => made.kit.extend(self.kit(entry)),
                "chatter" => made.chatter.extend(self.chatter(entry)),
                "condition" | "when" => self.refuse(
                    entry,
                    fault!(
                        entry.span =>
                        "a condition belongs inside a feature";
                        "move it between the braces of the `feature` that it switches on"
                    ),
                ),
                word if word.is_empty() || entry.block.is_some() || entry.code.is_some() => self
                    .misplaced(
                        entry,
                        &format!("`{}`", kind.word()),
                        &[
                            "state", "action", "feature", "before", "after", "timer", "topic",
                            "kit",
                        ],
                    ),
                _ => made.defaults.extend(self.default(entry)),
            }
        }
        if let Some(container) = definition.entries.iter().find(|entry| {
            kind == TypeKind::Prop
                && entry.is("feature")
                && entry
                    .name()
                    .is_some_and(|(name, _)| name.folded() == "container")
        }) {
            self.faults.push(fault!(
                container.span =>
                "a prop has no inside";
                "make it an `item_type`, with the feature \"fixture\" too; or, for things to lie \
                 on it, use the feature \"supporter\""
            ));
        }
        if !is_doubtful {
            self.check_requirements(&made.features, &made.name);
        }
        self.add_type(made, definition.has_own_words);
    }

    /// A game that has a "supporter" of its own did not mean it for the base catalogue's tables.
    fn is_lost_to_the_game(&self, feature: &CatalogueEntry) -> bool {
        let name = feature.name().map(|(name, _)| name);
        let kind = name.and_then(|name| self.work.catalogue.features.get(name));
        self.is_base(feature)
            && kind.is_some_and(|kind| !kind.is_base && kind.name.folded() == "supporter")
    }

    /// Gives a type the defaults that follow from its name, its materials and its states.
    pub(super) fn add_type(&mut self, mut made: Type, has_own_words: bool) {
        let catalogue = &mut self.work.catalogue;
        let span = made.span;
        let constant = |value: Value| Arc::new(Expr::constant(value, span));
        let mut stated: Set<Name> = made.states.iter().map(|state| state.name).collect();
        let of_features = made
            .features
            .iter()
            .flat_map(|feature| &catalogue.features[feature.kind].states);
        made.states.extend(
            of_features
                .filter(|state| stated.insert(state.name))
                .cloned()
                .collect::<Vec<_>>(),
        );
        let name = Value::Text(made.name.clone());
        if !has_own_words {
            let words = made
                .constant(Name::WORDS)
                .items()
                .iter()
                .filter(|word| !word.equals(&name));
            made.defaults.insert(
                Name::WORDS,
                constant(
                    [&name]
                        .into_iter()
                        .chain(words)
                        .cloned()
                        .collect::<List>()
                        .into(),
                ),
            );
        }
        let material = made
            .constant(Name::MATERIALS)
            .items()
            .first()
            .map(|first| (Name::MATERIAL, first.clone()));
        let states = made
            .states
            .iter()
            .filter(|state| !state.default.is_nothing())
            .map(|state| (state.name, state.default.clone()));
        for (property, value) in [(Name::SHORT, name)]
            .into_iter()
            .chain(material)
            .chain(states)
        {
            made.defaults
                .entry(property)
                .or_insert_with(|| constant(value));
        }
        if made.states.iter().any(|state| state.is_occupancy)
            && !catalogue.occupied_kinds.contains(&made.entity_kind())
        {
            catalogue.occupied_kinds.push(made.entity_kind());
        }
        catalogue.defaulted.extend(made.defaults.keys());
        catalogue.types.entry(made.name.clone()).or_insert(made);
    }

    fn default(&mut self, entry: &CatalogueEntry) -> Option<(Name, Arc<Expr>)> {
        let name = self.property_name(&entry.word, entry.span);
        let name = self.checked(entry, name)?;
        if !self.work.defaults.contains_key(&entry.span) {
            let default = self.default_value(entry).map(Arc::new);
            self.work.defaults.insert(entry.span, default);
        }
        Some((name, self.work.defaults[&entry.span].clone()?))
    }

    fn default_value(&mut self, entry: &CatalogueEntry) -> Option<Expr> {
        let meant = nearest(&entry.word, LONG_PARAMETERS)
            .filter(|_| {
                !entry.is("material")
                    && !LONG_PARAMETERS
                        .iter()
                        .any(|known| same_name(known, &entry.word))
            })
            .or(entry.is("word").then_some("WORDS"))
            .or(entry.is("colour").then_some("COLOR"));
        if let Some(meant) = meant {
            let slip = fault!(
                entry.span =>
                "`{}` means nothing to the engine", excerpt(&entry.word);
                "did you mean `{meant}`?"
            );
            self.faults.push(slip.warning("misspelt-parameter"));
        }
        let value = match (entry.word.folded(), &entry.literals[..]) {
            ("words" | "materials" | "components", _) => {
                self.texts(entry).into_iter().collect::<List>().into()
            }
            ("sentient" | "resident", _) => self.truth(entry).into(),
            ("level" | "level_modifier", literals) => {
                self.value_of_kind(entry, literals, ParameterKind::Number)?
            }
            ("coin", literals) => self.value_of_kind(entry, literals, ParameterKind::Dice)?,
            ("name" | "race" | "class" | "citizenship", literals) => {
                self.value_of_kind(entry, literals, ParameterKind::Text)?
            }
            (_, [only]) if matches!(only.kind, LiteralKind::Prose(_)) => {
                let mut wording = Expr::new(Node::Prose(self.wording(entry)?.into()), only.span);
                wording.is_shown =
                    matches!(entry.word.folded(), "short" | "description" | "inscription");
                return Some(wording);
            }
            ("short" | "plural" | "description" | "inscription", literals) => {
                self.value_of_kind(entry, literals, ParameterKind::Text)?
            }
            _ => self.any_value(entry)?,
        };
        Some(Expr::constant(value, entry.span))
    }

    fn chatter(&mut self, entry: &CatalogueEntry) -> Vec<Arc<crate::compile::Prose>> {
        let lines = entry
            .literals
            .iter()
            .map(|line| self.prose(line).map(Arc::new))
            .collect::<Option<Vec<_>>>();
        let refusal = || {
            fault!(
                entry.span =>
                "`CHATTER` takes lines in quotes";
                "as in `CHATTER \"<self> yawns.\"`"
            )
        };
        self.checked(
            entry,
            lines.filter(|lines| !lines.is_empty()).ok_or_else(refusal),
        )
        .unwrap_or_default()
    }

    fn kit(&mut self, head: &CatalogueEntry) -> Option<Vec<Text>> {
        self.block_name(head)?;
        let mut items = Vec::new();
        for entry in head.entries() {
            let named = entry
                .literals
                .iter()
                .map(|item| Some((Text::from(item.text()?.trim()), item.span)));
            match named
                .collect::<Option<Vec<(Text, Span)>>>()
                .filter(|_| entry.word.is_empty())
            {
                Some(named) => items.extend(named),
                None => self.refuse(
                    entry,
                    fault!(
                        entry.span =>
                        "a kit holds only the names of item types";
                        "as in `kit \"hand\" {{ \"spear\" \"axe\" }}`"
                    ),
                ),
            }
        }
        self.work.named_items.extend(items.iter().cloned());
        Some(items.into_iter().map(|(name, _)| name).collect())
    }

    pub(super) fn component(&mut self, definition: &Merged) {
        let mut component = Component {
            is_base: self.is_base(definition.root),
            ..Component::default()
        };
        self.check_repeats(definition.entries.iter().copied());
        for entry in &definition.entries {
            match entry.word.folded() {
                "props" => {
                    let named = self.texts(entry).into_iter().zip(&entry.literals);
                    component.props = named
                        .filter(|(name, literal)| self.prop_type(name, literal.span).is_some())
                        .map(|(name, _)| name)
                        .collect();
                }
                "drives" => component.drives.extend(self.drive(entry)),
                "description" => component.description = self.wording(entry),
                _ => self.misplaced(
                    entry,
                    "a component_type",
                    &["PROPS", "DESCRIPTION", "drives"],
                ),
            }
        }
        self.work
            .catalogue
            .components
            .insert(definition.name.clone(), component);
    }

    fn drive(&mut self, entry: &CatalogueEntry) -> Option<Drive> {
        let parts = match &entry.literals[..] {
            [prop, state, condition] if matches!(condition.kind, LiteralKind::Condition(_)) => {
                prop.text().zip(state.text())
            }
            _ => None,
        };
        let refusal = || {
            fault!(
                entry.span =>
                "`drives` takes a prop type, a state and a condition";
                "as in `drives \"forge\" \"lit\" [Hour > 6]`"
            )
        };
        let (prop_type, typed) = self.checked(entry, parts.ok_or_else(refusal))?;
        let position = self.prop_type(prop_type, entry.literals[0].span)?;
        let states = &self.work.catalogue.types[position].states;
        let Some(state) = states
            .iter()
            .map(|state| state.name)
            .find(|&name| self.names.text(name) == typed)
        else {
            let lacking = fault!(
                entry.literals[1].span =>
                "\"{prop_type}\" has no state \"{}\"", excerpt(typed)
            );
            self.faults.push(
                lacking
                    .suggest(
                        typed,
                        states.iter().map(|state| self.names.text(state.name)),
                    )
                    .hint("add it to the prop type with a `state` block"),
            );
            return None;
        };
        self.work.catalogue.driven.insert(state);
        Some(Drive {
            prop_type: prop_type.clone(),
            state,
            condition: self.expression(&entry.literals[2]),
        })
    }

    fn prop_type(&mut self, name: &Text, at: Span) -> Option<usize> {
        let catalogue = &self.work.catalogue;
        let position = catalogue
            .types
            .get_index_of(name)
            .filter(|&position| catalogue.types[position].kind == TypeKind::Prop);
        if position.is_none() {
            let unknown = fault!(at => "there is no prop type \"{}\"", excerpt(name));
            self.faults.push(
                unknown
                    .suggest(name, catalogue.type_names(Some(TypeKind::Prop)))
                    .hint("define it with `prop_type`"),
            );
        }
        position
    }

    pub(super) fn name_style(&mut self, definition: &Merged) {
        let mut style = NameStyle::default();
        self.check_repeats(definition.entries.iter().copied());
        for entry in &definition.entries {
            match entry.word.folded() {
                "male" => style.male = self.texts(entry),
                "female" => style.female = self.texts(entry),
                "family" => style.family = self.texts(entry),
                "splice" => style.is_unspliced = !self.truth(entry),
                _ => self.misplaced(
                    entry,
                    "a name_style",
                    &["MALE", "FEMALE", "FAMILY", "SPLICE"],
                ),
            }
        }
        self.work
            .catalogue
            .name_styles
            .insert(definition.name.clone(), style);
    }

    pub(super) fn phrasebook(&mut self, definition: &Merged) {
        if !self.is_base(definition.root) {
            return self.faults.push(fault!(
                definition.head.span =>
                "the engine reads only `phrasebook \"engine\"`";
                "give it that name"
            ));
        }
        let known: Vec<&str> = definition
            .root
            .entries()
            .iter()
            .map(|entry| &*entry.word)
            .collect();
        self.work.parameters = vec![
            self.names.intern("what"),
            self.names.intern("count"),
            Name::COLOR,
            Name::MATERIAL,
        ];
        for entry in &definition.entries {
            let lines = entry
                .literals
                .iter()
                .map(|line| self.prose(line))
                .collect::<Option<Vec<_>>>()
                .filter(|lines| !lines.is_empty());
            if !known.iter().any(|word| same_name(word, &entry.word)) {
                self.refuse(
                    entry,
                    fault!(entry.span => "the engine has no phrase `{}`", excerpt(&entry.word))
                        .suggest(&entry.word, &known),
                );
            } else if let Some(lines) = self.checked(
                entry,
                lines.ok_or_else(|| fault!(entry.span => "a phrase takes text in quotes")),
            ) {
                self.work
                    .catalogue
                    .phrases
                    .insert(entry.word.folded().to_owned(), lines);
            }
        }
        self.work.parameters.clear();
    }

    pub(super) fn material(&mut self, definition: &Merged) {
        for entry in &definition.entries {
            if !entry.is("adjective") {
                self.misplaced(entry, "a material_type", &["ADJECTIVE"]);
            } else if let Some(Value::Text(adjective)) =
                self.value_of_kind(entry, &entry.literals, ParameterKind::Text)
            {
                self.work
                    .catalogue
                    .adjectives
                    .insert(definition.name.clone(), adjective);
            }
        }
    }
}
