//! Texts that must name something, such as a season, a kind or a type, and do not.

use super::Lints;
use super::dictionary::{Dictionary, suggesting};
use super::survey::{Holder, holder_of};
use crate::base::{Map, Name, Named, Purpose, Set, Span, Text, Value, excerpt, fault, series};
use crate::compile::{Condition, Expr, Node, Test};

const CODE: &str = "unknown-symbol";

impl<'g> Lints<'g> {
    pub(super) fn arguments(&mut self) {
        let survey = self.survey;
        let catalogue = &self.program.catalogue;
        let texts = |named| {
            survey
                .arguments(named)
                .filter_map(|(call, given)| Some((call, given.as_text()?, given.span)))
        };
        let types = Dictionary::of(catalogue.types.keys());
        for (call, typed, span) in
            texts(Named::Type).filter(|(_, typed, _)| !catalogue.types.contains_key(*typed))
        {
            // `IsA` also goes by a `type` that the catalogue does not have.
            let may_be_held = call.signature.is_for(Purpose::TestsType)
                && (survey.may_spell(typed) || !self.game.has_world_files());
            let near = if survey.texts.contains(typed) && may_be_held {
                None
            } else {
                types.near(typed)
            };
            if !may_be_held || near.is_some() {
                let unknown = suggesting(
                    fault!(span => "the catalogue has no type \"{}\"", excerpt(typed)),
                    near,
                );
                self.warn(CODE, unknown.hint("define it in a .dat file"));
            }
        }
        let features = Dictionary::of(catalogue.features.keys());
        for (call, typed, span) in texts(Named::Feature) {
            let Some(feature) = catalogue.features.get(typed) else {
                let unknown = suggesting(
                    fault!(span => "the catalogue has no feature \"{}\"", excerpt(typed)),
                    features.near(typed),
                );
                self.warn(CODE, unknown.hint("define it with `feature_type`"));
                continue;
            };
            let known: Vec<&Text> = feature
                .parameters
                .iter()
                .map(|parameter| self.world.spelling(parameter.name))
                .collect();
            if let Some((typed, given)) = call
                .arguments
                .get(2)
                .and_then(|given| Some((given.as_text()?, given)))
                && !known.contains(&typed)
            {
                let unknown = fault!(
                    given.span =>
                    "the feature \"{}\" has no parameter `{}`", feature.name, excerpt(typed)
                );
                self.warn(
                    CODE,
                    unknown
                        .suggest(typed, &known)
                        .hint("add it to the `feature_type` with `param`"),
                );
            }
        }
        self.kinds();
    }

    fn kinds(&mut self) {
        let survey = self.survey;
        let world = self.world;
        let (created, asked): (Vec<_>, Vec<_>) = survey
            .arguments(Named::Kind)
            .partition(|(call, _)| call.signature.is_for(Purpose::Creates));
        let is_open = created.iter().any(|(_, kind)| kind.as_text().is_none());
        let of_engine = [
            Name::PERSON,
            Name::CREATURE,
            Name::ITEM,
            Name::PROP,
            Name::LOCATION,
            Name::FAMILY,
            Name::JOB,
            Name::AREA,
            Name::CITIZENSHIP,
            Name::ZONE,
        ];
        let known = world
            .kinds()
            .chain(of_engine)
            .map(|kind| world.spelling(kind));
        let known: Set<&Text> = known
            .chain(created.iter().filter_map(|(_, kind)| kind.as_text()))
            .collect();
        let kinds = Dictionary::of(known.iter().copied());
        let compared = survey
            .compared
            .iter()
            .filter(|(subject, ..)| holder_of(subject) == Some(Holder::Property(Name::KIND)));
        let asked = asked
            .iter()
            .filter_map(|(_, kind)| Some((kind.as_text()?, kind.span, true)));
        // A record may have a field called `kind` too.
        for (typed, span, is_sure) in
            asked.chain(compared.map(|&(_, typed, span)| (typed, span, false)))
        {
            if known.contains(typed) || ((is_open || !is_sure) && survey.may_spell(typed)) {
                continue;
            }
            let near = kinds.near(typed);
            if near.is_some() || (is_sure && !is_open && self.game.has_world_files()) {
                let unknown = suggesting(
                    fault!(span => "no entity is ever of the kind `{}`", excerpt(typed)),
                    near,
                );
                self.warn(
                    CODE,
                    unknown.hint("add one to the world, or make one with `Create`"),
                );
            }
        }
    }

    /// A season, or a text that nothing stores and that is nearly one which the same holder gets.
    pub(super) fn comparisons(&mut self) {
        let survey = self.survey;
        let mut dictionaries = Map::default();
        for &(subject, typed, span) in &survey.compared {
            if self.is_season(subject) {
                self.season(typed, span);
            } else if let Some((holder, values)) =
                holder_of(subject).and_then(|holder| survey.values.get_key_value(&holder))
                && !survey.may_spell(typed)
                && !self.program.catalogue.types.contains_key(typed)
                && let Some(near) = dictionaries
                    .entry(holder)
                    .or_insert_with(|| Dictionary::of(values))
                    .near(typed)
            {
                let subject = excerpt(self.program.sources.text(subject.span));
                self.warn(
                    CODE,
                    suggesting(
                        fault!(span => "`{subject}` is never \"{}\"", excerpt(typed)),
                        Some(near),
                    ),
                );
            }
        }
    }

    /// A parameter of a condition that the condition compares with the season, as in `in_season`.
    pub(super) fn seasons_of_conditions(&mut self) {
        let catalogue = &self.program.catalogue;
        let of_types = catalogue
            .types
            .values()
            .flat_map(|known| &known.features)
            .flat_map(|feature| &feature.conditions);
        let of_kinds = catalogue
            .features
            .values()
            .flat_map(|kind| &kind.conditions);
        let all = of_types.chain(of_kinds).chain(
            catalogue
                .conditions
                .values()
                .flat_map(|kind| &kind.conditions),
        );
        let mut unvisited: Vec<&Condition> = all.map(|condition| &**condition).collect();
        while let Some(condition) = unvisited.pop() {
            match &condition.test {
                Test::All(inner) | Test::Any(inner) | Test::Not(inner) => {
                    unvisited.extend(inner.iter().map(|each| &**each))
                }
                Test::Named(kind, values) => {
                    let seasons = catalogue.conditions[*kind]
                        .conditions
                        .iter()
                        .filter_map(|inner| self.seasonal_value(inner, values));
                    for typed in seasons.collect::<Vec<_>>() {
                        self.season(typed, condition.span);
                    }
                }
                Test::When(_) => {}
            }
        }
    }

    fn seasonal_value<'v>(&self, condition: &Condition, values: &'v [Value]) -> Option<&'v Text> {
        let Test::When(Expr {
            node: Node::Compare(_, sides),
            ..
        }) = &condition.test
        else {
            return None;
        };
        let Node::Local(slot) = sides[1].node else {
            return None;
        };
        // `self`, `actor` and `target` come before the parameters.
        values
            .get((slot as usize).checked_sub(3)?)
            .filter(|_| self.is_season(&sides[0]))?
            .as_text()
    }

    fn is_season(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::AdvisorsOr(name, inner) => {
                !self.survey.is_set(Holder::Property(*name)) && self.is_season(inner)
            }
            Node::GlobalOr(name, inner) => {
                !self.survey.is_set(Holder::Variable(*name)) && self.is_season(inner)
            }
            Node::Builtin(id, _) => self
                .program
                .symbols
                .signature(*id)
                .is_for(Purpose::GivesSeason),
            _ => false,
        }
    }

    fn season(&mut self, typed: &Text, span: Span) {
        let seasons = &self.program.settings.calendar.seasons;
        if !seasons.contains(typed) {
            let unknown = fault!(span => "the calendar has no season `{}`", excerpt(typed))
                .suggest(typed, seasons);
            self.warn(
                CODE,
                unknown.hint(format!(
                    "its seasons are {}",
                    series(seasons.iter().take(12), "and")
                )),
            );
        }
    }
}
