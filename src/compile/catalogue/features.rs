//! Compiles kinds of feature and condition, and the features and condition trees that use them.

use std::sync::Arc;

use super::actions::role_of;
use super::{
    Appearance, Builder, Condition, ConditionType, Feature, FeatureType, Merged, Parameter, Test,
};
use crate::base::{Fault, Names, Set, Span, Text, excerpt, fault, series, with_stack};
use crate::syntax::{CatalogueEntry, LiteralKind};

const CONDITION_WORDS: [&str; 5] = ["condition", "when", "any", "all", "not"];

fn is_condition(entry: &CatalogueEntry) -> bool {
    CONDITION_WORDS.contains(&entry.word.folded())
}

/// Whether an entry is a feature's `TAG` or `SET`, and not a parameter that has that name.
fn is_appearance(entry: &CatalogueEntry, parameters: &[Parameter], names: &Names) -> bool {
    let name = names.find(&entry.word);
    (entry.is("tag") || entry.is("set")) && !parameters.iter().any(|each| Some(each.name) == name)
}

pub(super) fn malformed_when(entry: &CatalogueEntry) -> Fault {
    fault!(
        entry.span =>
        "`when` takes one condition in square brackets";
        "as in `when [Hour >= 20]`"
    )
}

impl Builder<'_> {
    pub(super) fn declare_feature(&mut self, definition: &Merged) {
        let name = definition.name.clone();
        let parameters = self.parameters(&definition.entries);
        let declared = FeatureType {
            name: name.clone(),
            is_base: self.is_base(definition.root),
            appearance: Appearance::default(),
            parameters,
            states: Vec::new(),
            actions: Vec::new(),
            conditions: Vec::new(),
        };
        self.work.catalogue.features.insert(name, declared);
    }

    pub(super) fn declare_condition(&mut self, definition: &Merged) {
        let name = definition.name.clone();
        let parameters = self.parameters(&definition.entries);
        let mut required_features = Vec::new();
        for entry in definition
            .entries
            .iter()
            .filter(|entry| entry.is("requires_feature"))
        {
            for (feature, literal) in self.texts(entry).into_iter().zip(&entry.literals) {
                required_features
                    .extend(self.feature_called(&feature, literal.span).map(|_| feature));
            }
        }
        let declared = ConditionType {
            name: name.clone(),
            parameters,
            required_features,
            conditions: Vec::new(),
        };
        self.work.catalogue.conditions.insert(name, declared);
    }

    pub(super) fn fill_condition(&mut self, position: usize, definition: &Merged) {
        self.work.parameters = self.work.catalogue.conditions[position]
            .parameters
            .iter()
            .map(|each| each.name)
            .collect();
        self.check_repeats(definition.entries.iter().copied());
        for entry in definition
            .entries
            .iter()
            .filter(|entry| !entry.is("param") && !entry.is("requires_feature"))
        {
            if is_condition(entry) {
                let condition = self.condition(entry);
                self.work.catalogue.conditions[position]
                    .conditions
                    .extend(condition);
            } else {
                self.misplaced(
                    entry,
                    "a condition_type",
                    &[&["param", "requires_feature"], &CONDITION_WORDS[..]].concat(),
                );
            }
        }
        self.work.parameters.clear();
    }

    pub(super) fn fill_feature(&mut self, position: usize, definition: &Merged) {
        self.work.parameters = self.work.catalogue.features[position]
            .parameters
            .iter()
            .map(|each| each.name)
            .collect();
        self.check_repeats(definition.entries.iter().copied());
        let mut states = Vec::new();
        let mut actions = Vec::new();
        let mut conditions = Vec::new();
        let mut appearance = Appearance::default();
        for entry in &definition.entries {
            match entry.word.folded() {
                "param" => {}
                "state" => states.extend(self.state(entry)),
                "tag" | "set" => self.add_to_appearance(entry, &mut appearance),
                _ if let Some(role) = role_of(entry) => actions.extend(self.action(entry, role)),
                _ if is_condition(entry) => conditions.extend(self.condition(entry)),
                _ => self.misplaced(
                    entry,
                    "a feature_type",
                    &[
                        &[
                            "param", "state", "action", "before", "after", "timer", "TAG", "SET",
                        ],
                        &CONDITION_WORDS[..],
                    ]
                    .concat(),
                ),
            }
        }
        let feature = &mut self.work.catalogue.features[position];
        feature.states = states;
        feature.actions = actions;
        feature.conditions = conditions;
        feature.appearance = appearance;
        self.work.parameters.clear();
    }

    /// A `feature` block of a type.
    pub(super) fn feature(&mut self, head: &CatalogueEntry) -> Option<Feature> {
        let (name, at) = self.block_name(head)?;
        let kind = self.feature_called(name, at)?;
        let parameters = self.work.catalogue.features[kind].parameters.clone();
        let (conditions, others): (Vec<&CatalogueEntry>, Vec<&CatalogueEntry>) =
            head.entries().iter().partition(|entry| is_condition(entry));
        let (wording, given): (Vec<&CatalogueEntry>, Vec<&CatalogueEntry>) = others
            .into_iter()
            .partition(|entry| is_appearance(entry, &parameters, self.names));
        self.check_repeats(head.entries());
        let values = self.arguments(head, &given, &parameters);
        self.work.parameters = parameters.iter().map(|parameter| parameter.name).collect();
        let conditions = conditions
            .into_iter()
            .filter_map(|entry| self.condition(entry))
            .collect();
        let mut appearance = self.work.catalogue.features[kind].appearance.clone();
        for entry in wording {
            self.add_to_appearance(entry, &mut appearance);
        }
        self.work.parameters.clear();
        Some(Feature {
            kind,
            values,
            conditions,
            appearance,
        })
    }

    fn add_to_appearance(&mut self, entry: &CatalogueEntry, appearance: &mut Appearance) {
        if !self.work.appearances.contains_key(&entry.span) {
            let line = self.wording(entry).map(Arc::new);
            self.work.appearances.insert(entry.span, line);
        }
        let line = self.work.appearances[&entry.span].clone();
        if entry.is("tag") {
            appearance.tag = line;
        } else {
            appearance.sentence = line;
        }
    }

    /// Refuses each condition of a type's features that needs a feature which the type lacks.
    pub(super) fn check_requirements(&mut self, features: &[Feature], owner: &Text) {
        let catalogue = &self.work.catalogue;
        let owned: Set<&Text> = features
            .iter()
            .map(|feature| &catalogue.features[feature.kind].name)
            .collect();
        let roots = features.iter().flat_map(|feature| {
            feature
                .conditions
                .iter()
                .chain(&catalogue.features[feature.kind].conditions)
        });
        // With each condition goes the place to blame, if that is an outer one.
        let (mut unvisited, mut entered): (Vec<(&Arc<Condition>, Option<Span>)>, _) =
            (roots.map(|root| (root, None)).collect(), Set::default());
        while let Some((condition, outer)) = unvisited.pop() {
            let at = outer.unwrap_or(condition.span);
            match &condition.test {
                Test::When(_) => {}
                Test::All(inner) | Test::Any(inner) | Test::Not(inner) => {
                    unvisited.extend(inner.iter().map(|each| (each, outer)))
                }
                Test::Named(kind, _) if entered.insert((*kind, at)) => {
                    let kind = &catalogue.conditions[*kind];
                    if let Some(lacking) = kind
                        .required_features
                        .iter()
                        .find(|required| !owned.contains(required))
                    {
                        self.faults.push(fault!(
                            at =>
                            "the condition \"{}\" needs the feature \"{lacking}\", which \"{}\" \
                             does not have",
                            kind.name,
                            excerpt(owner);
                            "add `feature \"{lacking}\" {{ … }}` to it"
                        ));
                    }
                    unvisited.extend(kind.conditions.iter().map(|each| (each, Some(at))));
                }
                Test::Named(..) => {}
            }
        }
    }

    fn condition(&mut self, entry: &CatalogueEntry) -> Option<Arc<Condition>> {
        let key = (entry.span, self.work.parameters.clone());
        if !self.work.conditions.contains_key(&key) {
            let span = entry
                .literals
                .first()
                .map_or(entry.span, |first| entry.span.to(first.span));
            let condition =
                with_stack(|| self.test(entry)).map(|test| Arc::new(Condition { test, span }));
            self.work.conditions.insert(key.clone(), condition);
        }
        self.work.conditions[&key].clone()
    }

    fn test(&mut self, head: &CatalogueEntry) -> Option<Test> {
        let group = match head.word.folded() {
            "condition" => return self.named_condition(head),
            "when" => {
                let is_whole = matches!(&head.literals[..], [only] if matches!(only.kind, LiteralKind::Condition(_)));
                let when = is_whole.then(|| Test::When(self.expression(&head.literals[0])));
                return self.checked(head, when.ok_or_else(|| malformed_when(head)));
            }
            "any" => Test::Any,
            "all" => Test::All,
            _ => Test::Not,
        };
        if head.entries().is_empty() || !head.literals.is_empty() {
            let word = head.word.folded();
            self.refuse(
                head,
                fault!(
                    head.span =>
                    "`{word}` takes a block of conditions";
                    "as in `{word} {{ condition \"when_on\" {{}} }}`"
                ),
            );
        }
        let mut inner = Vec::new();
        for entry in head.entries() {
            if is_condition(entry) {
                inner.extend(self.condition(entry))
            } else {
                self.misplaced(
                    entry,
                    &format!("`{}`", head.word.folded()),
                    &CONDITION_WORDS,
                )
            }
        }
        Some(group(inner))
    }

    fn named_condition(&mut self, head: &CatalogueEntry) -> Option<Test> {
        let (name, at) = self.block_name(head)?;
        let catalogue = &self.work.catalogue;
        let Some((kind, _, known)) = catalogue.conditions.get_full(name) else {
            self.faults.push(if catalogue.features.contains_key(name) {
                fault!(
                    at =>
                    "\"{name}\" is a feature, not a condition";
                    "write `feature \"{name}\"` beside the other features; to ask whether it is \
                     active, `when [IsActive(self, \"{name}\")]`"
                )
            } else {
                unknown("condition", name, at, catalogue.conditions.keys())
            });
            return None;
        };
        let parameters = known.parameters.clone();
        let given = head.entries().iter().collect::<Vec<_>>();
        self.check_repeats(head.entries());
        Some(Test::Named(kind, self.arguments(head, &given, &parameters)))
    }

    fn feature_called(&mut self, name: &Text, at: Span) -> Option<usize> {
        let catalogue = &self.work.catalogue;
        let kind = catalogue.features.get_index_of(name);
        if kind.is_none() {
            self.faults.push(if catalogue.conditions.contains_key(name) {
                fault!(
                    at =>
                    "\"{name}\" is a condition, not a feature";
                    "write `condition \"{name}\" {{ … }}` inside the feature that it switches on"
                )
            } else {
                unknown("feature", name, at, catalogue.features.keys())
            });
        }
        kind
    }
}

fn unknown<'a>(
    what: &str,
    name: &Text,
    at: Span,
    known: impl Iterator<Item = &'a Text> + Clone,
) -> Fault {
    fault!(at => "there is no {what} \"{}\"", excerpt(name))
        .suggest(name, known.clone())
        .hint(format!(
            "define it with `{what}_type`, or use {}",
            series(known.take(12), "or")
        ))
}
