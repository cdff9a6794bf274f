//! Every script with its standing in the deck, and the queue.

use serde::{Deserialize, Serialize};

use super::views::{Filter, Page};
use crate::base::{Error, ScriptId, ScriptKind};
use crate::engine::Playthrough;
use crate::interpreter::Machine;
use crate::interpreter::values;
use crate::story;
use crate::tools::why::{self, Reason};
use crate::world::{Due, Queued, Ticket};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Standing {
    In,
    Out,
    /// It has no staging condition, and plays only when something calls for it.
    Called,
}

#[derive(Serialize)]
pub(crate) struct Deck {
    /// How many of the game's scripts have each standing.
    counts: [usize; 3],
    #[serde(flatten)]
    cards: Page<Card>,
}

#[derive(Serialize)]
struct Card {
    key: String,
    name: String,
    kind: ScriptKind,
    standing: Standing,
    /// False for a function that needs values.
    can_play: bool,
    /// Of being the next draw, from 0 to 1.
    odds: f64,
    why: Option<Reason>,
}

#[derive(Serialize)]
pub(crate) struct Trigger {
    order: u64,
    key: String,
    name: String,
    due: String,
    with: Vec<String>,
}

pub(super) fn deck(
    play: &mut Playthrough,
    wanted: Option<Standing>,
    filter: &Filter,
) -> Result<Deck, Error> {
    let mut deck = play.inspect(|machine| Ok(cards(machine, wanted, filter)))?;
    let reasons = why::why_each(play, deck.cards.rows.iter().map(|card| &*card.key))?;
    for (card, reason) in deck.cards.rows.iter_mut().zip(reasons) {
        card.why = Some(reason);
    }
    Ok(deck)
}

/// The likeliest first, and otherwise as they are written.
fn cards(machine: &mut Machine, wanted: Option<Standing>, filter: &Filter) -> Deck {
    machine.renew_budget();
    let program = machine.program;
    let weights = story::weights(machine);
    let total = weights.values().sum::<f64>();
    let weight = |id: &ScriptId| weights.get(id).copied().unwrap_or_default();
    let standing = |id: &ScriptId| match program.script(*id) {
        _ if weights.contains_key(id) => Standing::In,
        script if script.is_card() => Standing::Out,
        _ => Standing::Called,
    };
    let mut ids = program.script_ids().collect::<Vec<_>>();
    let mut counts = [0; 3];
    for id in &ids {
        counts[standing(id) as usize] += 1;
    }
    ids.retain(|id| wanted.is_none_or(|wanted| standing(id) == wanted));
    let rank = |id: &ScriptId| (standing(id), program.script(*id).kind == ScriptKind::Code);
    ids.sort_by(|a, b| rank(a).cmp(&rank(b)).then(weight(b).total_cmp(&weight(a))));
    let page = filter.page(ids, |&id| {
        let script = program.script(id);
        let tags: String = script.tags.iter().map(|tag| format!(" @{tag}")).collect();
        format!(
            "{} {}{tags}",
            script.key,
            program.sources.path(script.span.file)
        )
    });
    let cards = page.map(|id| Card {
        key: program.script(id).key.to_string(),
        name: program.script(id).name().to_owned(),
        kind: program.script(id).kind,
        standing: standing(&id),
        can_play: program.script(id).parameters.is_empty(),
        odds: weights.get(&id).map_or(0.0, |weight| weight / total),
        why: None,
    });
    Deck { counts, cards }
}

pub(super) fn queue(machine: &Machine, filter: &Filter) -> Page<Trigger> {
    let queue = machine.world.queue();
    let page = filter.page(queue, |(ticket, queued)| {
        let Trigger { key, due, with, .. } = trigger(machine, ticket, queued);
        format!("{key} {due} {}", with.join(" "))
    });
    page.map(|(ticket, queued)| trigger(machine, &ticket, queued))
}

fn trigger(machine: &Machine, ticket: &Ticket, queued: &Queued) -> Trigger {
    let world = &*machine.world;
    let script = machine.program.script(queued.script);
    let carried = |(name, value): &_| {
        let value = values::literal(machine, &world.living(value));
        format!("{} = {value}", world.spelling(*name))
    };
    Trigger {
        order: ticket.order,
        key: script.key.to_string(),
        name: script.name().to_owned(),
        due: match ticket.due {
            Due::AfterThisRun => "when the present run ends".to_owned(),
            Due::At(moment) => format!("at {}", why::date(machine, moment)),
        },
        with: queued.with.iter().map(carried).collect(),
    }
}
