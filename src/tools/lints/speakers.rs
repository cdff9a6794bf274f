//! A `say` whose speaker is neither an entity nor a text.

use super::Lints;
use super::dictionary::suggesting;
use super::sorts::Sort;
use super::survey::Holder;
use crate::base::{Name, Set, excerpt, fault};
use crate::compile::{Expr, Node, Op};

impl Lints<'_> {
    pub(super) fn speakers(&mut self) {
        let mut said = Set::default();
        for instruction in self.program.scripts.iter().flat_map(|script| &script.code) {
            if let Op::Say(_, delivery) = &instruction.op
                && let Some(speaker) = &delivery.speaker
                && said.insert(self.program.sources.text(speaker.span))
            {
                self.speaker(speaker);
            }
        }
    }

    fn speaker(&mut self, speaker: &Expr) {
        let typed = excerpt(self.program.sources.text(speaker.span));
        let in_quotes = format!("for a name alone, write `say \"{typed}\": …`");
        let unknown = match speaker.node {
            Node::Global(name) if !self.survey.is_set(Holder::Variable(name)) => {
                let people = self.world.of_kind(Name::PERSON);
                let ids =
                    people.filter_map(|person| self.world.names().find(&self.world.id(person)));
                let ids = self.dictionary(ids);
                let nobody = fault!("`{typed}` speaks here, but is no entity and no variable");
                suggesting(nobody, ids.near(self.world.spelling(name)))
                    .hint(format!("add [person.{typed}] to the world; {in_quotes}"))
            }
            _ if self.survey.sort_of(self.program, speaker) == Sort::Count => {
                fault!("`{typed}` speaks here, but is a number"; "{in_quotes}")
            }
            _ => return,
        };
        self.warn("unknown-speaker", unknown.at(speaker.span));
    }
}
