//! Reads and writes `[engine.memories]`: what has been seen of each script's `once`, `in turn` and
//! `one of`.
//!
//! A script that remembers anything has its whole shape there, with the counts on its lines.

use super::read::WorldReader;
use super::waiting::{self, SavedMemories, Shape};
use super::write::{Inline, WorldWriter, quoted};
use super::{UpdateNotes, read_run, write_run};
use crate::base::toml_input::Item;
use crate::base::{MAX_WHOLE, Map, Outcome, ScriptId, Span, Text, excerpt, fault, fold};
use crate::world::Memories;

impl WorldWriter<'_> {
    pub fn memories(&mut self, update_notes: &UpdateNotes) {
        let mut all = Vec::new();
        for (key, id) in self.program.remembering_scripts() {
            let memories = &self.world.history(id).memories;
            if !memories.is_empty() {
                let shape = Shape::of(self.program, self.program.script(id));
                all.push((key, lines(&shape, memories)));
            }
        }
        for (key, saved) in &update_notes.memories {
            all.push((key.clone(), lines(&saved.shape, &saved.memories)));
        }
        all.sort_by(|(a, _), (b, _)| a.folded().cmp(b.folded()));
        if !all.is_empty() {
            self.header("[engine.memories]");
        }
        for (key, lines) in all {
            self.array_entry(&key, lines);
        }
    }
}

fn lines(shape: &Shape, memories: &Memories) -> Vec<Inline> {
    let mut lines = Vec::new();
    for (position, line) in (0..).zip(&shape.lines) {
        let elements = memories.elements.get(&position).into_iter().flatten();
        let line = write_run::shape_line(line)
            .with_any("used", memories.uses.get(&position))
            .with_array("chosen", elements.map(|element| quoted(element)).collect());
        lines.push(line);
    }
    lines
}

impl<'a> WorldReader<'a> {
    pub fn memories(&mut self, scripts: impl IntoIterator<Item = Item<'a>>) -> Outcome {
        let program = self.program;
        let mut known = None;
        for item in scripts {
            let saved = saved_memories(item)?;
            let key = self.renamed_key(item.key);
            let known: &Map<Text, ScriptId> =
                known.get_or_insert_with(|| program.remembering_scripts());
            match known.get(&key) {
                Some(&script) => self.carry_over(&saved, script, item.span()),
                // It has nothing left to remember.
                None if program.script_with_text(&key).is_some() => {}
                None => self.saved.update_notes.memories.push((key, saved)),
            }
        }
        Ok(())
    }

    /// The key of a `do` block has its type's name in it.
    fn renamed_key(&self, key: &str) -> Text {
        match key.splitn(3, '"').collect::<Vec<_>>()[..] {
            [word, owner, rest] => format!("{word}\"{}\"{rest}", self.renames.apply(owner)).into(),
            _ => self.renames.apply(key).into(),
        }
    }

    fn carry_over(&mut self, saved: &SavedMemories, id: ScriptId, at: Span) {
        let script = self.program.script(id);
        let (memories, lost) = waiting::carry_over(saved, self.program, script, &self.renames);
        // Two scripts may have been renamed to one.
        let kept = &mut self.saved.world.history_mut(id).memories;
        kept.uses.extend(memories.uses);
        kept.elements.extend(memories.elements);
        if let Some(first) = lost
            .first()
            .filter(|_| !self.program.is_retired(&script.key))
        {
            let forgotten = fault!(
                at =>
                "`{}` has been edited, and \"{}\" cannot be told from its other lines any more, so \
                 the player may see it again",
                script.name(), excerpt(first);
                "`thorp compat OLD NEW` says how to keep it; `retired {}` accepts the loss",
                script.name()
            );
            self.faults.push(forgotten.warning("memory-lost"));
        }
    }
}

fn saved_memories(item: Item) -> Outcome<SavedMemories> {
    let mut lines = Vec::new();
    let mut memories = Memories::default();
    for (position, line) in (0..).zip(item.items()?) {
        let mut fields = line.fields()?;
        lines.push(read_run::shape_line(&mut fields)?);
        let uses = fields.whole_or("used", 0..=MAX_WHOLE, 0)? as u64;
        if uses > 0 {
            memories.uses.insert(position, uses);
        }
        for element in fields.texts("chosen")? {
            let chosen = memories.elements.entry(position).or_default();
            chosen.insert(fold(&element).into());
        }
        fields.finish()?;
    }
    Ok(SavedMemories {
        shape: Shape::new(lines),
        memories,
    })
}
