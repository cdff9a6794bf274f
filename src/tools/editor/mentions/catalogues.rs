//! The names in the definitions of a `.dat` file.

use super::{Act, Finder, Nature, Sort};
use crate::base::{Span, Text, with_stack};
use crate::syntax::{CatalogueEntry, LiteralKind};

impl Finder<'_> {
    pub(super) fn definition(&mut self, head: &CatalogueEntry) {
        let Some((name, span)) = head.name() else {
            return;
        };
        let sort = match head.word.folded() {
            "item_type" | "prop_type" | "npc_type" => Sort::Type,
            "feature_type" => Sort::Feature,
            "condition_type" => Sort::Condition,
            "component_type" => Sort::Component,
            _ => Sort::Word,
        };
        self.within = head.span;
        self.add(sort.clone(), span, Act::Declares(Nature::Type));
        if let Some((_, parent)) = &head.extends {
            self.add(sort.clone(), *parent, Act::Uses);
        }
        self.locals = ["self", "actor", "target"]
            .map(|local| (local.into(), Sort::Local(head.span)))
            .into();
        for (parameter, span) in head
            .entries()
            .iter()
            .filter(|entry| entry.is("param"))
            .filter_map(CatalogueEntry::name)
        {
            self.add(
                Sort::Parameter(name.clone()),
                span,
                Act::Declares(Nature::Parameter),
            );
            self.locals
                .push((parameter.clone(), Sort::Parameter(name.clone())));
        }
        for entry in head.entries() {
            if sort == Sort::Type && entry.block.is_none() && !entry.word.is_empty() {
                self.add(Sort::Property, entry.span, Act::Sets);
            }
            self.entry(entry, head);
        }
        self.locals.clear();
    }

    fn entry(&mut self, entry: &CatalogueEntry, parent: &CatalogueEntry) {
        let owner = parent
            .name()
            .map(|(name, _)| name)
            .filter(|_| parent.is("feature") || parent.is("condition"));
        let parameter = owner.filter(|_| is_argument(entry));
        if let Some(owner) = parameter {
            self.add(Sort::Parameter(owner.clone()), entry.span, Act::Uses);
        }
        for (position, literal) in entry.literals.iter().enumerate() {
            match &literal.kind {
                LiteralKind::Prose(prose) => self.prose(prose),
                LiteralKind::Condition(condition) => self.expr(condition),
                LiteralKind::Plain(_) if literal.text().is_some() => {
                    self.text_of((entry, parent), position, parameter, literal.span)
                }
                LiteralKind::Plain(_) => {}
            }
        }
        if let Some(code) = &entry.code {
            self.body(code);
        }
        let outer = self.locals.len();
        if let Some((feature, _)) = entry.name().filter(|_| entry.is("feature")) {
            let given = entry.entries().iter().filter(|inner| is_argument(inner));
            self.locals
                .extend(given.map(|given| (given.word.clone(), Sort::Parameter(feature.clone()))));
        }
        with_stack(|| {
            for inner in entry.entries().iter() {
                self.entry(inner, entry);
            }
        });
        self.locals.truncate(outer);
    }

    fn text_of(
        &mut self,
        (entry, parent): (&CatalogueEntry, &CatalogueEntry),
        position: usize,
        owner: Option<&Text>,
        span: Span,
    ) {
        let sort = match (entry.word.folded(), position, owner) {
            ("creature_type", _, Some(_)) => Sort::Type,
            (_, _, Some(owner)) => Sort::Argument(owner.clone(), entry.word.clone()),
            ("state", 0, _) => {
                return self.add(Sort::Property, span, Act::Declares(Nature::Property));
            }
            ("feature" | "requires_feature", ..) => Sort::Feature,
            ("condition", ..) => Sort::Condition,
            ("talk", 0, _) => Sort::Global,
            ("components", ..) => Sort::Component,
            ("props", ..) | ("drives", 0, _) => Sort::Type,
            ("drives" | "while", ..) => Sort::Property,
            ("param", 2, _)
                if entry.literals[1]
                    .text()
                    .is_some_and(|kind| kind.folded() == "item_type") =>
            {
                Sort::Type
            }
            ("", ..) if parent.is("kit") => Sort::Type,
            _ => return,
        };
        self.add(sort, span, Act::Uses);
    }
}

fn is_argument(entry: &CatalogueEntry) -> bool {
    entry.block.is_none() && !entry.is("when") && !entry.word.is_empty()
}
