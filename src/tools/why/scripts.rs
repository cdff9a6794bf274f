//! Why a script is in the deck or not, and where it stands in the queue.

use super::{Inquiry, Reason, date, failure, or_failure, some_of};
use crate::base::{List, Map, Name, ScriptId, ScriptKind, Value, counted, series};
use crate::compile::{Expr, Hook, Role, Script};
use crate::interpreter::Machine;
use crate::interpreter::assign;
use crate::interpreter::eval;
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::story;
use crate::world::{Due, Queued};

impl Inquiry<'_> {
    pub fn script(&mut self, machine: &mut Machine, id: ScriptId) -> Reason {
        let script = machine.program.script(id);
        let reason = match script.kind {
            ScriptKind::Ending | ScriptKind::Action | ScriptKind::Status => {
                self.undrawn(machine, id)
            }
            _ if script.is_card() => self.card(machine, id),
            _ => self.uninvited(machine, id),
        };
        let is_drawn = script.is_card() && reason.holds == Some(true);
        let ways_in = (self.shows_ways_in && !is_drawn).then(|| self.ways_in(machine, id));
        reason
            .at(machine, script.header())
            .because(ways_in.unwrap_or_default())
            .because(self.queued(machine, id))
            .because(super::memories::seen(machine, id))
            .because(over(machine))
    }

    /// A script that the deck may hold.
    fn card(&mut self, machine: &mut Machine, id: ScriptId) -> Reason {
        let deck = self.deck.get_or_insert_with(|| story::weights(machine));
        let script = machine.program.script(id);
        let odds = odds(machine, deck, id);
        let first = deck.keys().next().copied();
        machine.renew_budget();
        let is_manual = story::has_tag(machine, id, &"manual".into());
        let mut causes = self.staging(machine, id, &[]);
        causes.extend(
            is_manual
                .then(|| Reason::verdict(false, "it is tagged @manual, so only `Draw` picks it")),
        );
        causes.push(rest(machine, id));
        if let Some(weight) = &script.weight {
            let weighed = frames::consider(machine, id, &[], |machine| {
                let number = eval::eval_number(machine, weight, "a weight")?;
                let text = format!(
                    "its weight is {number}{}",
                    if number > 0.0 {
                        ""
                    } else {
                        ", and must be above 0"
                    }
                );
                let parts = Some(self.value(machine, weight))
                    .filter(|_| super::code(machine, weight.span) != number.to_string());
                Ok(vec![
                    Reason::verdict(number > 0.0, text)
                        .at(machine, weight.span)
                        .because(parts),
                ])
            });
            causes.extend(or_failure(machine, weighed));
        }
        causes.extend(priority(machine, id, first));
        let text = format!(
            "{} is {}in the deck",
            script.name(),
            if odds.is_some() { "" } else { "not " }
        );
        Reason::verdict(odds.is_some(), text)
            .because(causes)
            .because(odds)
    }

    /// An ending, an action or a status page.
    fn undrawn(&mut self, machine: &mut Machine, id: ScriptId) -> Reason {
        let script = machine.program.script(id);
        let is_shown = story::is_eligible(machine, id, &[]).unwrap_or_default();
        machine.renew_budget();
        let needs = frames::consider(machine, id, &[], |machine| {
            let conditions = script.offer.needs.iter();
            Ok(Vec::from_iter(
                conditions.map(|(condition, _)| self.need(machine, condition)),
            ))
        });
        let needs = or_failure(machine, needs);
        let is_open = is_shown && needs.iter().all(|need| need.holds == Some(true));
        let (holds, standing) = match script.kind {
            ScriptKind::Ending if script.condition.is_none() => (
                false,
                "has no condition, so it plays only by `goto` or `trigger`",
            ),
            ScriptKind::Ending if is_shown => (true, "would end the game now"),
            ScriptKind::Ending => (false, "would not end the game now"),
            _ if !is_shown => (false, "is hidden from the player"),
            ScriptKind::Status => (true, "can be read now"),
            _ if is_open => (true, "is open to the player"),
            _ => (false, "is shown, but locked"),
        };
        let played = (machine.world.history(id).times_played > 0).then(|| played(machine, id));
        Reason::verdict(holds, format!("{} {standing}", script.name()))
            .because(self.staging(machine, id, &[]))
            .because(needs)
            .because(played.map(Reason::fact))
    }

    fn need(&mut self, machine: &mut Machine, condition: &Expr) -> Reason {
        let tree = self.condition(machine, condition);
        let holds = tree.holds == Some(true);
        let text = format!(
            "what it needs {}",
            if holds { "holds" } else { "does not hold" }
        );
        Reason::verdict(holds, text)
            .at(machine, condition.span)
            .because([tree])
    }

    /// A script that plays only when something calls for it.
    fn uninvited(&mut self, machine: &mut Machine, id: ScriptId) -> Reason {
        let script = machine.program.script(id);
        let can_play = story::is_eligible(machine, id, &[]).unwrap_or_default();
        machine.renew_budget();
        let tags = Hook::ALL
            .iter()
            .filter(|(hook, ..)| script.hooks.contains(hook))
            .map(|(_, tag, _)| format!("@{tag}"));
        let (occasion, standing) = match script.kind {
            ScriptKind::Code if script.hooks.is_empty() => {
                ("triggered", "it is code, so it is never in the deck".into())
            }
            ScriptKind::Code => (
                "its time came",
                format!("it is a hook: {}", series(tags, "and")),
            ),
            _ => (
                "triggered",
                "it has no staging condition, so it is not in the deck; `[true]` would put it \
                 there"
                    .into(),
            ),
        };
        let text = format!(
            "{} would {}play if {occasion} now",
            script.name(),
            if can_play { "" } else { "not " }
        );
        let played = Some(machine.world.history(id).times_played)
            .filter(|&times| times > 0)
            .map(|_| played(machine, id));
        Reason::verdict(can_play, text)
            .because([Reason::fact(standing)])
            .because(self.staging(machine, id, &[]))
            .because(played.map(Reason::fact))
    }

    /// Its condition and its roles, with the values that a trigger carries.
    fn staging(
        &mut self,
        machine: &mut Machine,
        id: ScriptId,
        with: &[(Name, Value)],
    ) -> Vec<Reason> {
        let script = machine.program.script(id);
        let mark = machine.world.mark();
        let explained = frames::consider(machine, id, with, |machine| {
            let condition = script.condition.as_ref().map(|condition| {
                let tree = self.condition(machine, condition);
                let holds = tree.holds == Some(true);
                let text = if holds {
                    "its condition holds"
                } else {
                    "its condition does not hold"
                };
                Reason::verdict(holds, text)
                    .at(machine, condition.span)
                    .because([tree])
            });
            let given: Vec<Name> = with.iter().map(|(name, _)| *name).collect();
            Ok(condition
                .into_iter()
                .chain(self.roles(machine, script, &given))
                .collect())
        });
        machine.world.go_back_to(&mark);
        or_failure(machine, explained)
    }

    /// A list that uses earlier roles is shown with the first who could take those.
    fn roles(&mut self, machine: &mut Machine, script: &Script, given: &[Name]) -> Option<Reason> {
        let open: Vec<&Role> = script
            .roles
            .iter()
            .filter(|role| !given.contains(&role.name))
            .collect();
        let first = open.first()?.span;
        let casting = match story::trial_casting(machine, given) {
            Ok(casting) => casting,
            Err(fault) => {
                return Some(
                    Reason::verdict(false, "its casting fails").because([failure(machine, fault)]),
                );
            }
        };
        let mut roles = Vec::new();
        for (position, role) in open.iter().enumerate().take(casting.len() + 1) {
            let name = machine.world.spelling(role.name).clone();
            let list: List = story::candidates(machine, role)
                .map(|list| (*list).clone())
                .unwrap_or_default();
            let reason = match casting.get(position) {
                Some(actor) => {
                    assign::suppose(machine, role.variable, actor.clone());
                    Reason::verdict(
                        true,
                        format!(
                            "{name} is cast from {}",
                            values::literal(machine, &list.into())
                        ),
                    )
                }
                None => {
                    let lack = if list.is_empty() {
                        "nobody living is on its list"
                    } else {
                        "other roles take all on its list"
                    };
                    Reason::verdict(false, format!("the role {name} cannot be filled: {lack}"))
                        .because([self.value(machine, &role.from)])
                }
            };
            roles.push(reason.at(machine, role.span));
        }
        let is_cast = casting.len() == open.len();
        let text = if is_cast {
            "its roles can be filled"
        } else {
            "its roles cannot be filled"
        };
        Some(
            Reason::verdict(is_cast, text)
                .at(machine, first)
                .because(roles),
        )
    }

    fn queued(&mut self, machine: &mut Machine, id: ScriptId) -> Vec<Reason> {
        let length = machine.world.queue().len();
        let own = (1..)
            .zip(machine.world.queue())
            .filter(|(_, (_, queued))| queued.script == id);
        let own: Vec<(usize, Due, Queued)> = own
            .map(|(place, (ticket, queued))| (place, ticket.due, queued.clone()))
            .collect();
        some_of(own, |(place, due, Queued { with, .. })| {
            let (when, otherwise) = match due {
                Due::AfterThisRun => ("when the present run ends".to_owned(), "be dropped"),
                Due::At(moment) => (
                    format!("at {}", date(machine, moment)),
                    "wait, and be tried as each season begins",
                ),
            };
            let carried = with.iter().map(|(name, value)| {
                Reason::fact(format!(
                    "it carries {} = {}",
                    machine.world.spelling(*name),
                    values::literal(machine, &machine.world.living(value))
                ))
            });
            let carried: Vec<Reason> = carried.collect();
            let can_play = story::is_eligible(machine, id, &with).unwrap_or_default();
            let fate = format!(
                "as things stand it would {}",
                if can_play { "play" } else { otherwise }
            );
            let staging = if with.is_empty() {
                Vec::new()
            } else {
                self.staging(machine, id, &with)
            };
            Reason::fact(format!(
                "it is number {place} of {length} in the queue, due {when}"
            ))
            .because(carried)
            .because([Reason::verdict(can_play, fate).because(staging)])
        })
    }
}

/// `None` if the script is not in the deck.
fn odds(machine: &Machine, deck: &Map<ScriptId, f64>, id: ScriptId) -> Option<Reason> {
    let weight = deck.get(&id)?;
    let mut percent = String::new();
    Value::write_number(
        100.0 / deck.values().map(|other| other / weight).sum::<f64>(),
        &mut percent,
    );
    Some(Reason::fact(
        match machine.program.settings.scenes_per_season {
            0 => "but `scenes_per_season` is 0, so nothing is drawn".to_owned(),
            _ => format!(
                "its odds in a draw now are {percent}%, among {}",
                counted(deck.len(), "script")
            ),
        },
    ))
}

/// `first` is one of the scripts that take part in the draw. `None` if priorities decide nothing.
fn priority(machine: &mut Machine, id: ScriptId, first: Option<ScriptId>) -> Option<Reason> {
    let own = match story::priority(machine, id) {
        Ok(own) => own,
        Err(fault) => {
            return Some(
                Reason::verdict(false, "its priority fails").because([failure(machine, fault)]),
            );
        }
    };
    let written = machine.program.script(id).priority.as_ref();
    let highest = first.and_then(|first| Some((first, story::priority(machine, first).ok()?)));
    let reason = match highest {
        Some((first, highest)) if highest > own => {
            let rival = machine.program.script(first).name();
            let text = format!("its priority is {own}, and {rival} could play with {highest}");
            Reason::verdict(false, text)
        }
        _ if written.is_some() => {
            Reason::verdict(true, format!("its priority is {own}, and none is higher"))
        }
        _ => return None,
    };
    Some(match written {
        Some(written) => reason.at(machine, written.span),
        None => reason,
    })
}

fn over(machine: &Machine) -> Option<Reason> {
    let ending = machine.world.counters.ending.as_ref()?;
    Some(Reason::fact(format!(
        "but the game is over, with the ending {ending}, so nothing more plays"
    )))
}

fn played(machine: &Machine, id: ScriptId) -> String {
    let history = machine.world.history(id);
    format!(
        "it has played {}, last at {}",
        counted(history.times_played as usize, "time"),
        date(machine, history.last_played)
    )
}

fn rest(machine: &Machine, id: ScriptId) -> Reason {
    let history = machine.world.history(id);
    let is_rested = story::is_rested(machine, id);
    let script = machine.program.script(id);
    let calendar = &machine.program.settings.calendar;
    let until = calendar.after(history.last_played, script.rest.unwrap_or_default());
    let rule = if script.has_own_rest {
        "repeat:"
    } else {
        "repeat_after"
    };
    let text = match until {
        _ if history.times_played == 0 => "it has not played".to_owned(),
        _ if is_rested => format!("{}, and may repeat by now", played(machine, id)),
        _ if script.rest.is_none() => {
            format!("{}, and is not `mayRepeat`", played(machine, id))
        }
        Ok(until) => {
            format!(
                "{}, and its cool-down (`{rule}`) lasts until {}",
                played(machine, id),
                date(machine, until)
            )
        }
        Err(_) => format!(
            "{}, and its cool-down (`{rule}`) outlasts the calendar",
            played(machine, id)
        ),
    };
    Reason::verdict(is_rested, text)
}
