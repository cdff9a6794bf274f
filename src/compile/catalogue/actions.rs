//! Compiles the blocks that do something: `action`, `before`, `after`, `topic` and `timer`.

use std::sync::Arc;

use super::{Action, ActionRole, Builder, Check, ParameterKind};
use crate::base::{Duration, Minutes, Name, ScriptId, Span, Text, fault, same_name};
use crate::compile::Script;
use crate::compile::effects::{Context, Unit};
use crate::syntax::{CatalogueEntry, LiteralKind};

/// What an entry starts, if it is such a block. Without braces, `TIMER 3` is only a parameter.
pub(super) fn role_of(entry: &CatalogueEntry) -> Option<ActionRole> {
    let role = ActionRole::ALL
        .into_iter()
        .find(|role| entry.is(role.word()))?;
    (role == ActionRole::Action || entry.block.is_some()).then_some(role)
}

impl Builder<'_> {
    pub(super) fn action(
        &mut self,
        entry: &CatalogueEntry,
        role: ActionRole,
    ) -> Option<Arc<Action>> {
        let key = (entry.span, self.work.parameters.clone());
        if !self.work.actions.contains_key(&key) {
            let action = self.compile_action(entry, role).map(Arc::new);
            self.work.actions.insert(key.clone(), action);
        }
        self.work.actions[&key].clone()
    }

    fn compile_action(&mut self, head: &CatalogueEntry, role: ActionRole) -> Option<Action> {
        let (name, span) = self.block_name(head)?;
        let mut action = Action {
            role,
            name: name.clone(),
            span,
            verbs: Vec::new(),
            checks: Vec::new(),
            script: None,
            to_actor: None,
            to_others: None,
            takes_target: false,
            is_target_first: false,
            works_when_inactive: false,
            minutes: None,
            repeats: false,
            counts_while: None,
        };
        self.work.has_target = false;
        self.check_repeats(head.entries());
        for entry in head.entries() {
            if role
                .entries()
                .iter()
                .any(|word| same_name(word, &entry.word))
            {
                self.action_entry(entry, &mut action);
            } else {
                self.misplaced(entry, place_of(role), role.entries());
            }
        }
        action.takes_target = self.work.has_target || action.is_target_first;
        match role {
            ActionRole::Action if action.verbs.is_empty() => action.verbs.push(name.trim().into()),
            ActionRole::Topic if !action.verbs.contains(name) => {
                action.verbs.insert(0, name.trim().into());
            }
            ActionRole::Timer => self.check_timer(head, span),
            _ => {}
        }
        let can_be_typed = |verb: &Text| verb.contains(char::is_alphanumeric);
        if !action.verbs.iter().all(can_be_typed) {
            self.faults.push(match role {
                ActionRole::Topic => fault!(
                    span =>
                    "this topic has no word that a player could type";
                    "as in `topic \"rain\"`"
                ),
                _ => fault!(
                    span =>
                    "a verb of this action has no word that a player could type";
                    "as in `VERBS \"sit\"`"
                ),
            });
        }
        Some(action)
    }

    fn action_entry(&mut self, entry: &CatalogueEntry, action: &mut Action) {
        match entry.word.folded() {
            "verbs" | "words" => action.verbs = self.texts(entry),
            "needs" | "blocked_by" | "when" => action.checks.extend(self.check(entry)),
            "me" => action.to_actor = self.wording(entry),
            "others" => action.to_others = self.wording(entry),
            "do" => action.script = self.do_block(entry, action),
            "target_first" => action.is_target_first = self.truth(entry),
            "when_inactive" => action.works_when_inactive = self.truth(entry),
            "while" => action.counts_while = self.state_named(entry),
            word => {
                action.minutes = self.minutes(entry);
                action.repeats = word == "every";
            }
        }
    }

    fn check(&mut self, entry: &CatalogueEntry) -> Option<Check> {
        let most_reasons = usize::from(!entry.is("when"));
        let check = match &entry.literals[..] {
            [condition, reasons @ ..]
                if matches!(condition.kind, LiteralKind::Condition(_))
                    && reasons.len() <= most_reasons =>
            {
                let had_target = std::mem::take(&mut self.work.has_target);
                let refusal = reasons.first().and_then(|reason| self.prose(reason));
                let is_whole = refusal.is_some() == (reasons.len() == 1);
                let check = is_whole.then(|| Check {
                    condition: self.expression(condition),
                    must_hold: !entry.is("blocked_by"),
                    reads_target: self.work.has_target,
                    refusal,
                });
                self.work.has_target |= had_target;
                check
            }
            _ => None,
        };
        let malformed = || match entry.word.folded() {
            "when" => super::features::malformed_when(entry),
            word => fault!(
                entry.span =>
                "`{word}` takes a condition and then a message";
                "as in `{word} [self.lit] \"It is cold.\"`"
            ),
        };
        self.checked(entry, check.ok_or_else(malformed))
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
        let key = format!("{} \"{}\"", action.role.word(), action.name).into();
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

    fn minutes(&mut self, entry: &CatalogueEntry) -> Option<Minutes> {
        let at = entry
            .literals
            .first()
            .map_or(entry.span, |first| first.span);
        let span = match &entry.literals[..] {
            [only] if let Some(text) = only.text() => text.parse::<Duration>(),
            _ => Err(fault!(
                "`{}` takes a span of time in quotes", entry.word;
                "as in `{} \"30 minutes\"`", entry.word
            )),
        };
        let span = self.checked(entry, span.map_err(|fault| fault.at(at)))?;
        let minutes = self.settings.calendar.minutes(&span);
        if minutes == 0 && !entry.is("takes") {
            self.refuse(entry, fault!(at => "a timer needs at least a minute"));
            return None;
        }
        Some(minutes)
    }

    fn state_named(&mut self, entry: &CatalogueEntry) -> Option<(Name, Span)> {
        let value = self.value_of_kind(entry, &entry.literals, ParameterKind::Text)?;
        let at = entry.literals[0].span;
        let name = self.property_name(value.as_text()?, at);
        Some((self.faults.keep(name)?, at))
    }

    fn check_timer(&mut self, head: &CatalogueEntry, at: Span) {
        let has = |word| head.entries().iter().any(|entry| entry.is(word));
        let fault = match (has("after"), has("every")) {
            (true, true) => {
                fault!(at => "this timer has both `AFTER` and `EVERY`"; "keep one of the two")
            }
            (false, false) => fault!(
                at =>
                "this timer does not say when it is due";
                "add `AFTER \"30 minutes\"` for once, or `EVERY \"2 hours\"`"
            ),
            _ => return,
        };
        self.refuse(head, fault);
    }
}

fn place_of(role: ActionRole) -> &'static str {
    match role {
        ActionRole::Action => "an action",
        ActionRole::Before => "a `before`",
        ActionRole::After => "an `after`",
        ActionRole::Topic => "a topic",
        ActionRole::Timer => "a timer",
    }
}
