//! Finds what a name stands for, where that is defined and where it is used.

use super::Analysis;
use super::mentions::{Act, Mention, Nature, Sort};
use crate::base::{Map, Span, Text, fold};
use crate::engine::builtin_called;

impl Analysis {
    /// Where it is declared, or else every place that gives it a value.
    pub fn definitions(&self, point: Span) -> Vec<Span> {
        let all = self.mentions_of_the_thing_at(point);
        origins(&all).map(|mention| mention.span).collect()
    }

    pub fn references(&self, point: Span, with_declarations: bool) -> Vec<Span> {
        let all = self.mentions_of_the_thing_at(point).into_iter();
        all.filter(|mention| with_declarations || !matches!(mention.act, Act::Declares(_)))
            .map(|mention| mention.span)
            .collect()
    }

    pub(super) fn mention_at(&self, point: Span) -> Option<&Mention> {
        self.mentions
            .get(&point.file)?
            .iter()
            .rfind(|mention| (mention.span.start..=mention.span.end).contains(&point.start))
    }

    /// What sort of thing a mention is of, and all the mentions of that thing.
    pub(super) fn thing_of(&self, mention: &Mention) -> (Sort, Vec<&Mention>) {
        let mut namesakes = self.namesakes(&mention.name).into_iter();
        namesakes
            .find(|(_, all)| all.iter().any(|each| each.span == mention.span))
            .unwrap_or((Sort::Word, Vec::new()))
    }

    fn mentions_of_the_thing_at(&self, point: Span) -> Vec<&Mention> {
        self.mention_at(point)
            .map(|mention| self.thing_of(mention).1)
            .unwrap_or_default()
    }

    /// The mentions of a name, by the sort that the whole game shows each to be of.
    pub(super) fn namesakes(&self, name: &Text) -> Map<Sort, Vec<&Mention>> {
        let all: Vec<&Mention> = self
            .all_mentions()
            .filter(|mention| mention.name == *name)
            .collect();
        let is_given = |sort: Sort| {
            all.iter()
                .any(|mention| mention.sort == sort && mention.act != Act::Uses)
        };
        let is_global = is_given(Sort::Global);
        let is_property = is_given(Sort::Property);
        let is_function = all
            .iter()
            .any(|mention| mention.act == Act::Declares(Nature::Function));
        let builtin = builtin_called(name);
        let mut sorted = Map::<Sort, Vec<&Mention>>::default();
        for mention in all {
            let is_base = self.path(mention.span.file).is_none();
            let sort = match &mention.sort {
                Sort::Advised if is_property => Sort::Property,
                Sort::Called if builtin.is_some() && (is_base || !is_function) => Sort::Builtin,
                Sort::Global | Sort::Advised if builtin.is_some() && (is_base || !is_global) => {
                    Sort::Builtin
                }
                Sort::Called | Sort::Advised => Sort::Global,
                Sort::Argument(owner, parameter) if self.takes_type(owner, parameter) => Sort::Type,
                Sort::Argument(..) => Sort::Word,
                sort => sort.clone(),
            };
            sorted.entry(sort).or_default().push(mention);
        }
        sorted
    }

    pub(super) fn takes_type(&self, owner: &Text, parameter: &str) -> bool {
        let mut declared = self
            .parameters_of(owner)
            .filter(|(name, _)| name.folded() == fold(parameter));
        declared.any(|(_, kind)| kind.folded() == "item_type")
    }

    /// The name and the type of each parameter of a feature or a condition.
    pub(super) fn parameters_of(&self, owner: &Text) -> impl Iterator<Item = (&Text, &Text)> {
        let definitions = self
            .trees
            .catalogues
            .values()
            .flat_map(|parsed| parsed.tree.iter());
        let own =
            definitions.filter(move |head| head.name().is_some_and(|(name, _)| name == owner));
        let parameters = own
            .flat_map(|head| head.entries())
            .filter(|entry| entry.is("param"));
        parameters.filter_map(|entry| Some((entry.name()?.0, entry.literals.get(1)?.text()?)))
    }
}

/// Of the mentions of one thing, its declarations, or else those that set it.
pub(super) fn origins<'a>(all: &[&'a Mention]) -> impl Iterator<Item = &'a Mention> {
    let is_declared = all
        .iter()
        .any(|mention| matches!(mention.act, Act::Declares(_)));
    all.iter()
        .copied()
        .filter(move |mention| match mention.act {
            Act::Declares(_) => true,
            Act::Sets => !is_declared,
            Act::Uses => false,
        })
}
