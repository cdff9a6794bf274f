//! Lowers the lines that a player reads.

use crate::base::{Faults, Map, Span, Text, Value, fault};
use crate::compile::{Compiler, Construct, Expr, Node, Op, OutlineLine, Prose, Script, emphasis};
use crate::syntax::ast::{self, Delivery};

impl Compiler<'_> {
    pub(super) fn say(&mut self, prose: &ast::Prose<ast::Expr>, tree: &Delivery<ast::Expr>) -> Op {
        self.outline(OutlineLine {
            code: tree.speaker.as_ref().map(|speaker| speaker.span),
            prose: Some(prose.span),
            id: tree.tags.id.as_ref().map(|(_, span)| *span),
            ..OutlineLine::new(Construct::Say)
        });
        let delivery = Delivery {
            audience: tree.audience,
            speaker: tree.speaker.as_ref().map(|speaker| self.speaker(speaker)),
            tags: tree.tags.clone(),
            joins_last: tree.joins_last,
            stays_open: tree.stays_open,
        };
        Op::Say(self.shown_prose(prose).into(), delivery.into())
    }

    /// Prose that is never stored, and so may have emphasis.
    pub(super) fn shown_prose(&mut self, tree: &ast::Prose<ast::Expr>) -> Prose {
        let mut prose = self.prose(tree);
        if self.settings.has_emphasis {
            emphasis::mark(&mut prose);
        }
        prose
    }

    fn speaker(&mut self, tree: &ast::Expr) -> Expr {
        let speaker = self.pure("a speaker", tree);
        let what = match speaker.node {
            Node::Constant(Value::Script(_)) => "a script",
            Node::Constant(Value::Whole(_) | Value::Real(_)) => "a number",
            Node::Constant(Value::Bool(_) | Value::Nothing) => "neither",
            _ => return speaker,
        };
        self.faults.push(fault!(
            speaker.span =>
            "a speaker is an entity or a text, and this is {what}";
            "give a person's id, or a name in quotes, as in `say \"A voice\": …`"
        ));
        speaker
    }
}

pub(in crate::compile) fn check_line_ids(scripts: &[Script], faults: &mut Faults) {
    let mut ids: Vec<&(Text, Span)> = Vec::new();
    for instruction in scripts.iter().flat_map(|script| &script.code) {
        match &instruction.op {
            Op::Say(_, delivery) => ids.extend(&delivery.tags.id),
            Op::Menu(menu) => {
                ids.extend(menu.responses.iter().flat_map(|response| &response.tags.id));
            }
            _ => {}
        }
    }
    ids.sort_by_key(|(_, span)| *span);
    let mut first_places: Map<&Text, Span> = Map::default();
    for (id, span) in ids {
        // A `do` block may be compiled more than once.
        let first = *first_places.entry(id).or_insert(*span);
        if first != *span {
            let twice = fault!(
                *span =>
                "two lines have the id `@{id}`";
                "an id is one line's alone, so give a copied line a new one"
            );
            faults.push(twice.related("the first is here", first));
        }
    }
}
