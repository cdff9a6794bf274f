//! What is known of a game's scripts before any is played: how each can begin, and what it reads.

use super::reads::{Read, Uses};
use crate::base::{Error, Name, ScriptId, ScriptKind, Set, Text, Value};
use crate::compile::{Hook, Program};
use crate::engine::{Game, Stage};
use crate::world::World;

pub(super) struct ScriptFacts<'g> {
    pub game: &'g Game,
    pub program: &'g Program,
    /// The scripts that a draw may bring.
    pub cards: Vec<ScriptId>,
    /// The scripts that start with no other leading to them: by the player, by a condition, or by a
    /// host or `--script`.
    pub entries: Vec<ScriptId>,
    /// The names that scripts read and never destroy. An entity with such an id is a fixture of the
    /// game.
    pub fixtures: Set<Name>,
    pub manual: Text,
    uses: Vec<Uses>,
}

impl<'g> ScriptFacts<'g> {
    pub fn new(game: &'g Game) -> Result<ScriptFacts<'g>, Error> {
        let program = game.program();
        let manual = Text::from("manual");
        let uses: Vec<Uses> = program
            .scripts
            .iter()
            .map(|script| Uses::of(program, script))
            .collect();
        let (mut started, mut texts) = named_in(Stage::new(game, 0)?.world());
        // A type's `TALK` names one, which needs its `speaker`.
        for known in program.catalogue.types.values() {
            let talk = program.names.find("talk").map(|talk| known.constant(talk));
            texts.extend(talk.and_then(Value::as_text).cloned());
        }
        let mut fixtures = Set::default();
        for (script, uses) in program.scripts.iter().zip(&uses) {
            // A scene that a test plays is still one that players meet some other way.
            let counts = |id: &&ScriptId| {
                !script.hooks.contains(&Hook::Test) || program.script(**id).kind == ScriptKind::Code
            };
            started.extend(uses.starts.iter().filter(counts));
            texts.extend(
                uses.texts
                    .iter()
                    .map(|text| Text::from(text.trim().trim_start_matches('@'))),
            );
            fixtures.extend(uses.reads.iter().filter_map(|read| {
                if let Read::Variable(name) = read {
                    Some(*name)
                } else {
                    None
                }
            }));
        }
        let destroyed: Set<Name> = uses
            .iter()
            .flat_map(|uses| uses.destroys.iter().copied())
            .collect();
        fixtures.retain(|name| !destroyed.contains(name));
        let (cards, others): (Vec<_>, Vec<_>) = program.script_ids().partition(|&id| {
            let script = program.script(id);
            script.is_card() && !script.tags.contains(&manual)
        });
        let is_entry = |id: &ScriptId| {
            let script = program.script(*id);
            let is_named = script
                .tags
                .iter()
                .filter(|tag| **tag != manual)
                .chain([&script.key])
                .any(|name| texts.contains(name));
            let needs_caller =
                !script.parameters.is_empty() || script.key.folded().starts_with("fragment_");
            let needs_no_start = matches!(script.kind, ScriptKind::Action | ScriptKind::Status)
                || (script.kind == ScriptKind::Ending && script.condition.is_some());
            needs_no_start
                || (!started.contains(id) && !is_named && !needs_caller && script.hooks.is_empty())
        };
        let entries = others.into_iter().filter(is_entry).collect();
        Ok(ScriptFacts {
            game,
            program,
            cards,
            entries,
            fixtures,
            manual,
            uses,
        })
    }

    /// What a script and all that it runs may read. What they assign first is no reading of the
    /// world.
    pub fn reads(&self, script: ScriptId) -> Set<Read> {
        let mut scripts = Set::from_iter([script]);
        let mut next = 0;
        while let Some(script) = scripts.get_index(next) {
            scripts.extend(self.uses[script.index()].runs.clone());
            next += 1;
        }
        let all = || scripts.iter().map(|script| &self.uses[script.index()]);
        let assigned: Set<Name> = all()
            .flat_map(|uses| uses.assigns.iter().copied())
            .collect();
        let widen = |read: &Read| match read {
            Read::Path(root, keys)
                if assigned.contains(root) && *root != self.program.symbols.subject =>
            {
                keys.last()
                    .map(|&key| Read::Property(self.program.names.text(key).clone()))
            }
            other => Some(other.clone()),
        };
        all()
            .flat_map(|uses| &uses.reads)
            .filter_map(widen)
            .collect()
    }

    pub fn staging_reads(&self, script: ScriptId) -> Set<Read> {
        let uses = &self.uses[script.index()];
        uses.reads
            .iter()
            .take(uses.staging_reads)
            .cloned()
            .collect()
    }

    /// The variables that the scripts which trigger this one assign. They are its values, as a
    /// `with` would be.
    pub fn handed_to(&self, script: ScriptId) -> Set<Name> {
        self.starters(script)
            .flat_map(|uses| uses.assigns.iter().copied())
            .collect()
    }

    /// What the scripts that start this one have looked at, and may have made sure of.
    pub fn read_before(&self, script: ScriptId) -> Set<Read> {
        self.starters(script)
            .flat_map(|uses| uses.reads.iter().cloned())
            .collect()
    }

    pub fn started_by(&self, script: ScriptId) -> impl Iterator<Item = ScriptId> {
        self.uses[script.index()].starts.iter().copied()
    }

    fn starters(&self, script: ScriptId) -> impl Iterator<Item = &Uses> {
        self.uses
            .iter()
            .filter(move |uses| uses.starts.contains(&script))
    }
}

/// The scripts that a world holds or has queued, and its texts that may name one.
fn named_in(world: &World) -> (Set<ScriptId>, Set<Text>) {
    let queued = world.queue().map(|(_, queued)| queued.script);
    let mut scripts = Set::from_iter(queued.chain(world.watches().map(|(_, watcher)| watcher)));
    let mut texts = Set::default();
    let properties = world
        .kinds()
        .flat_map(|kind| world.of_kind(kind))
        .flat_map(|entity| world.own_properties(entity));
    for (_, value) in world
        .set_variables()
        .chain(properties)
        .filter(|(name, _)| *name != Name::NAME)
    {
        for item in value
            .items()
            .iter()
            .chain(value.fields().map(|(_, field)| field))
        {
            match item {
                Value::Script(script) => drop(scripts.insert(*script)),
                Value::Text(text) => drop(texts.insert(Text::from(text.trim_start_matches('@')))),
                _ => {}
            }
        }
    }
    (scripts, texts)
}
