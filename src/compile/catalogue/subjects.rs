//! Checks that each rule names an action, and each timer a state. That takes the whole catalogue.

use super::{Action, ActionRole, Builder, Catalogue, MOST_CANDIDATES, Type};
use crate::base::{Fault, Names, Set, Text, excerpt, fault, series};

/// The actions that the engine gives things. Only what stands in an exit is gone through.
pub(crate) const BUILT_IN_ACTIONS: [&str; 12] = [
    "take", "drop", "put", "give", "receive", "look", "read", "go", "talk", "ask", "tell", "attack",
];

impl Builder<'_> {
    pub(super) fn check_subjects(&mut self) {
        let catalogue = &self.work.catalogue;
        let actions = || {
            catalogue
                .all_actions()
                .filter(|it| it.role == ActionRole::Action)
        };
        let built_in = BUILT_IN_ACTIONS.map(Text::from);
        let anywhere: Set<&Text> = built_in
            .iter()
            .chain(actions().map(|it| &it.name))
            .collect();
        // "buy" is the trader's action, but it is done to the loaf too.
        let done_to_targets = actions().filter(|action| action.is_target_first);
        let for_all: Set<&Text> = built_in
            .iter()
            .chain(done_to_targets.map(|it| &it.name))
            .collect();
        let mut faults = Vec::new();
        for kind in catalogue.features.values() {
            for rule in kind.actions.iter().filter(|rule| is_rule(rule)) {
                if !anywhere.contains(&rule.name) {
                    faults.push(unknown_action(catalogue, rule, "the catalogue", &anywhere));
                }
            }
        }
        let mut has_timers = false;
        for known in catalogue.types.values() {
            for (action, feature) in catalogue.actions_of(known) {
                if action.role == ActionRole::Timer {
                    has_timers = true;
                    faults.extend(wrong_state(catalogue, self.names, known, action));
                } else if is_rule(action) && feature.is_none() && !for_all.contains(&action.name) {
                    let own = catalogue.actions_of(known).map(|(own, _)| own);
                    let own = own.filter(|own| own.role == ActionRole::Action);
                    let mut names: Set<&Text> = own.map(|own| &own.name).collect();
                    names.extend(&for_all);
                    if !names.contains(&action.name) {
                        let owner = format!("\"{}\"", excerpt(&known.name));
                        faults.push(unknown_action(catalogue, action, &owner, &names));
                    }
                }
            }
        }
        self.work.catalogue.has_timers = has_timers;
        let mut reported = Set::default();
        for fault in faults {
            if reported.insert(fault.span()) {
                self.faults.push(fault);
            }
        }
    }
}

fn is_rule(action: &Action) -> bool {
    matches!(action.role, ActionRole::Before | ActionRole::After)
}

fn unknown_action(catalogue: &Catalogue, rule: &Action, owner: &str, known: &Set<&Text>) -> Fault {
    let unknown = fault!(rule.span => "{owner} has no action \"{}\"", excerpt(&rule.name));
    let mut actions = catalogue.all_actions().take(MOST_CANDIDATES);
    let with_verb = actions.find(|action| {
        action.role == ActionRole::Action
            && known.contains(&action.name)
            && action.verbs.contains(&rule.name)
    });
    match with_verb {
        Some(action) => unknown.hint(format!(
            "a rule takes the action's name and not one of its verbs: write \"{}\"",
            excerpt(&action.name)
        )),
        None => unknown
            .suggest(&rule.name, known.iter().take(MOST_CANDIDATES))
            .hint(format!(
                "a rule can name {}",
                series(known.iter().take(20), "or")
            )),
    }
}

fn wrong_state(
    catalogue: &Catalogue,
    names: &Names,
    known: &Type,
    timer: &Action,
) -> Option<Fault> {
    let (state, at) = timer.counts_while?;
    let typed = names.text(state);
    if known.state(state).is_none() {
        let states = known.states.iter().map(|state| names.text(state.name));
        let lacking = fault!(at => "\"{}\" has no state \"{typed}\"", excerpt(&known.name));
        return Some(
            lacking
                .suggest(typed, states)
                .hint("add it with a `state` block"),
        );
    }
    let mut drives = catalogue.components.values().flat_map(|it| &it.drives);
    let drive = drives.find(|it| it.state == state && known.lineage.contains(&it.prop_type))?;
    let driven = fault!(
        at =>
        "a component drives \"{typed}\", so it can change with no timer noticing";
        "leave out `WHILE`, and test the state in the timer's `do`"
    );
    Some(driven.related("it is driven here", drive.condition.span))
}
