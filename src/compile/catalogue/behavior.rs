//! Compiles `state` and `action` blocks.

use std::sync::Arc;

use super::{Action, Builder, Check, State};
use crate::base::{ScriptId, Value, fault};
use crate::compile::Script;
use crate::compile::effects::{Context, Unit};
use crate::syntax::{CatalogueEntry, LiteralKind};

impl Builder<'_> {
    pub(super) fn state(&mut self, entry: &CatalogueEntry) -> Option<Arc<State>> {
        let key = (entry.span, self.work.parameters.clone());
        if !self.work.states.contains_key(&key) {
            let state = self.compile_state(entry).map(Arc::new);
            self.work.states.insert(key.clone(), state);
        }
        self.work.states[&key].clone()
    }

    pub(super) fn action(&mut self, entry: &CatalogueEntry) -> Option<Arc<Action>> {
        let key = (entry.span, self.work.parameters.clone());
        if !self.work.actions.contains_key(&key) {
            let action = self.compile_action(entry).map(Arc::new);
            self.work.actions.insert(key.clone(), action);
        }
        self.work.actions[&key].clone()
    }

    fn compile_state(&mut self, head: &CatalogueEntry) -> Option<State> {
        let (name, at) = self.block_name(head)?;
        let name = self.property_name(name, at);
        let name = self.faults.keep(name)?;
        let (default, is_occupancy, tag, when_set, when_unset) = Default::default();
        let mut state = State {
            name,
            default,
            is_occupancy,
            tag,
            when_set,
            when_unset,
        };
        self.check_repeats(head.entries());
        for entry in head.entries() {
            match entry.word.folded() {
                "default" => state.default = self.any_value(entry).unwrap_or_default(),
                "occupancy" => state.is_occupancy = self.truth(entry),
                "tag" => state.tag = self.wording(entry),
                "set" => state.when_set = self.wording(entry),
                "unset" => state.when_unset = self.wording(entry),
                _ => self.misplaced(
                    entry,
                    "a state",
                    &["DEFAULT", "TAG", "SET", "UNSET", "OCCUPANCY"],
                ),
            }
        }
        if state.is_occupancy {
            self.work.catalogue.occupancies.insert(name);
        } else if state.default.is_nothing() {
            state.default = Value::Bool(false);
        }
        Some(state)
    }

    fn compile_action(&mut self, head: &CatalogueEntry) -> Option<Action> {
        let (name, at) = self.block_name(head)?;
        let (verbs, checks, script, to_actor, to_others) = Default::default();
        let mut action = Action {
            name: name.clone(),
            verbs,
            checks,
            script,
            to_actor,
            to_others,
            takes_target: false,
        };
        self.work.has_target = false;
        self.check_repeats(head.entries());
        for entry in head.entries() {
            match entry.word.folded() {
                "verbs" => action.verbs = self.texts(entry),
                "needs" | "blocked_by" => action.checks.extend(self.check(entry)),
                "me" => action.to_actor = self.wording(entry),
                "others" => action.to_others = self.wording(entry),
                "do" => action.script = self.do_block(entry, &action),
                _ => self.misplaced(
                    entry,
                    "an action",
                    &["VERBS", "needs", "blocked_by", "do", "ME", "OTHERS"],
                ),
            }
        }
        if action.verbs.is_empty() {
            action.verbs.push(name.trim().into());
        }
        if !action
            .verbs
            .iter()
            .all(|verb| verb.contains(char::is_alphanumeric))
        {
            self.faults.push(fault!(
                at =>
                "a verb of this action has no word that a player could type";
                "as in `VERBS \"sit\"`"
            ));
        }
        Some(Action {
            takes_target: self.work.has_target,
            ..action
        })
    }

    fn check(&mut self, entry: &CatalogueEntry) -> Option<Check> {
        let check = match &entry.literals[..] {
            [condition, reasons @ ..]
                if matches!(condition.kind, LiteralKind::Condition(_)) && reasons.len() < 2 =>
            {
                let refusal = reasons.first().and_then(|reason| self.prose(reason));
                let is_whole = refusal.is_some() == (reasons.len() == 1);
                is_whole.then(|| Check {
                    condition: self.expression(condition),
                    must_hold: entry.is("needs"),
                    refusal,
                })
            }
            _ => None,
        };
        let word = entry.word.folded();
        self.checked(
            entry,
            check.ok_or_else(|| {
                fault!(
                    entry.span =>
                    "`{word}` takes a condition and then a message";
                    "as in `{word} [self.lit] \"It is cold.\"`"
                )
            }),
        )
    }

    fn do_block(&mut self, entry: &CatalogueEntry, action: &Action) -> Option<ScriptId> {
        let Some(block) = &entry.code else {
            self.refuse(
                entry,
                fault!(entry.span => "`do` needs a block"; "as in `do {{ self.lit = true }}`"),
            );
            return None;
        };
        let id = ScriptId(self.scripts.len() as u32);
        let key = format!("action \"{}\"", action.name).into();
        let context = Context::silent("a catalogue's action");
        let script = self.compile(entry.span, Unit::Script(id), context, |compiler, locals| {
            compiler.action_script(block, locals, key, entry.span)
        });
        let owner = self.work.heads.range(..=entry.span).next_back();
        self.scripts.push(Script {
            owner: owner.map(|(_, head)| head.clone()),
            ..script
        });
        Some(id)
    }
}
