//! An old shape set beside the script as it is now: where each question has gone, and what each
//! local is called.

use super::locals::{self, Vocabulary};
use super::shape::{self, Shape};
use super::{Operand, align, repairs};
use crate::base::{Map, Value};
use crate::compile::{Construct, Expr, Program, Script, Slot, Stop};
use crate::save::renames::Renames;
use crate::syntax::{compact, plain_prose};

pub(crate) struct Revision<'a> {
    program: &'a Program,
    script: &'a Script,
    /// With the names that its things have now.
    old: Shape,
    /// By line of the old shape.
    counterparts: Vec<Option<usize>>,
    /// The new name of each old one that `renamed` gives.
    declared: Map<String, String>,
    /// The same for the locals that have changed without it.
    inferred: Map<String, String>,
}

/// Why a run cannot go on.
#[cfg_attr(
    not(feature = "tools"),
    expect(dead_code, reason = "only `compat` quotes the label")
)]
pub(crate) enum Doubt {
    /// The question is gone, has moved to another block, or cannot be told from another.
    Question,
    /// The same of the response with this label, which the question was under.
    Response(String),
    /// The same of a guard, a loop or a contest.
    Guard(String),
    /// Its statement now needs a value that the save lacks, and that cannot be worked out again.
    Operand,
}

/// Where a frame goes on.
pub(super) struct Placement<'a> {
    pub stop: &'a Stop,
    pub saved_operands: Vec<(Slot, Value)>,
    /// Those that are new or reworded.
    pub fresh_operands: Vec<(Slot, &'a Expr)>,
}

impl<'a> Revision<'a> {
    /// `waiting` are the lines that it will be asked about, in order.
    pub(super) fn new(
        saved: &Shape,
        waiting: &[usize],
        program: &'a Program,
        script: &'a Script,
        renames: &Renames,
    ) -> Revision<'a> {
        let new = Shape::of(program, script);
        let mut revision = Revision {
            program,
            script,
            old: saved.clone(),
            counterparts: new.all().map(Some).collect(),
            declared: Map::default(),
            inferred: Map::default(),
        };
        if !saved.is_still(&new) {
            revision.declared = declared_renames(saved, &new, renames);
            rename_phrases(&mut revision.old, renames);
            rename_all(&mut revision.old, &revision.declared);
            revision.inferred = locals::infer_renames(&revision.old, &new);
            rename_all(&mut revision.old, &revision.inferred);
            revision.counterparts = align::counterparts(&revision.old, &new, waiting);
        }
        revision
    }

    /// The old shape, with the names that its things have now.
    pub(super) fn old(&self) -> &Shape {
        &self.old
    }

    /// Where one of the lines that it was asked about is now.
    pub(super) fn counterpart(&self, line: usize) -> Option<usize> {
        self.counterparts.get(line).copied().flatten()
    }

    /// What a local of the old script is called now.
    pub(super) fn new_name<'n>(&'n self, name: &'n str) -> &'n str {
        let declared = self.declared.get(name).map_or(name, String::as_str);
        self.inferred.get(declared).map_or(declared, String::as_str)
    }

    /// The locals that have new names which no `renamed` line gave them, by the names that a save
    /// has for them.
    pub(super) fn inferred_renames(&self) -> impl Iterator<Item = (&String, &String)> {
        self.inferred.iter()
    }

    /// Whether the old script declared a parameter or a role that now has this name.
    pub(super) fn had(&self, construct: Construct, name: &str) -> bool {
        self.old
            .lines
            .iter()
            .any(|line| line.construct == construct && line.name == name)
    }

    pub(super) fn place(
        &self,
        line: usize,
        question: usize,
        held: &[Operand],
    ) -> Result<Placement<'a>, Doubt> {
        let now = self.counterpart(line).ok_or_else(|| self.doubt_of(line))?;
        self.check_responses_around(line)?;
        let stop = shape::questions_on(self.script, now)
            .nth(question)
            .ok_or(Doubt::Question)?;
        let mut placement = Placement {
            stop,
            saved_operands: Vec::new(),
            fresh_operands: Vec::new(),
        };
        let mut unused = held;
        for &(span, slot) in &self.script.sites[stop.site].held[..stop.held] {
            let (code, words) = shape::split_wording(self.program, span, |_| true);
            let rename = &mut |name: &str| Some(self.new_name(name).to_owned());
            let position = unused
                .iter()
                .position(|saved| locals::in_code(&saved.code, rename) == code);
            let saved = position.map(|position| &unused[position]);
            let is_as_it_was =
                saved.is_some_and(|saved| locals::in_placeholders(&saved.words, rename) == words);
            unused = &unused[position.map_or(0, |position| position + 1)..];
            match (
                saved,
                repairs::operand(self.program, self.script, stop, span, slot),
            ) {
                (_, Some(expr)) if !is_as_it_was => placement.fresh_operands.push((slot, expr)),
                (Some(saved), _) => placement.saved_operands.push((slot, saved.value.clone())),
                (None, _) => return Err(Doubt::Operand),
            }
        }
        Ok(placement)
    }

    /// A response that has gained or lost its `for` is another one.
    fn check_responses_around(&self, line: usize) -> Result<(), Doubt> {
        for outer in self.old.enclosing(line) {
            let old = &self.old.lines[outer];
            let new = self.counterpart(outer).map(|now| &self.script.outline[now]);
            if new.is_some_and(|new| new.name.is_none() != old.name.is_empty()) {
                return Err(Doubt::Response(old.words.clone()));
            }
        }
        Ok(())
    }

    fn doubt_of(&self, line: usize) -> Doubt {
        if line >= self.old.lines.len() {
            return Doubt::Question;
        }
        let lost = self
            .old
            .enclosing(line)
            .find(|&outer| self.counterparts[outer].is_none());
        let Some(lost) = lost.map(|outer| &self.old.lines[outer]) else {
            return Doubt::Question;
        };
        match lost.construct {
            Construct::Menu => Doubt::Question,
            Construct::Response => Doubt::Response(lost.words.clone()),
            _ => Doubt::Guard(lost.code.clone()),
        }
    }
}

#[cfg(feature = "tools")]
impl<'a> Revision<'a> {
    pub fn between(
        old: (&Program, &Script),
        new: (&'a Program, &'a Script),
        renames: &Renames,
    ) -> Revision<'a> {
        let waiting: Vec<usize> = old
            .1
            .stops
            .iter()
            .filter(|stop| stop.may_wait)
            .map(|stop| stop.line)
            .collect();
        Revision::new(&Shape::of(old.0, old.1), &waiting, new.0, new.1, renames)
    }

    /// Why a run that waits at a stop of the old script could not go on, if it could not.
    pub fn doubt_at(
        &self,
        old: &Program,
        script: crate::base::ScriptId,
        stop: &Stop,
    ) -> Option<Doubt> {
        let slots = vec![Value::Nothing; old.script(script).slots as usize];
        let frame = super::describe_frame(old, script, stop, &slots);
        let super::WaitingPlace::InShape { line, question } = frame.place else {
            return None;
        };
        self.place(line, question, &frame.held).err()
    }

    /// The locals that are gone, and those that are new, once all that have been recognised are
    /// left out.
    pub fn unmatched_locals(&self) -> (Vec<String>, Vec<String>) {
        let before = Vocabulary::of(&self.old);
        let after = Vocabulary::of(&Shape::of(self.program, self.script));
        let gone = before
            .locals
            .iter()
            .filter(|name| !after.all.contains(*name));
        let fresh = after
            .locals
            .iter()
            .filter(|name| !before.all.contains(*name));
        (gone.cloned().collect(), fresh.cloned().collect())
    }
}

/// What `renamed` lines make of the names in an old shape. A name that the script has kept is left
/// alone.
fn declared_renames(old: &Shape, new: &Shape, renames: &Renames) -> Map<String, String> {
    let mut declared = Map::default();
    if renames.is_empty() {
        return declared;
    }
    let before = Vocabulary::of(old);
    let after = Vocabulary::of(new);
    for name in &before.all {
        let dot = if name.starts_with('.') { "." } else { "" };
        let was_used = |other: &str| before.all.contains(&format!("{dot}{}", plain_prose(other)));
        let now = format!(
            "{dot}{}",
            plain_prose(renames.follow(&name[dot.len()..], was_used))
        );
        if after.all.contains(&now) || !after.all.contains(name) {
            declared.insert(name.clone(), now);
        }
    }
    declared
}

fn rename_all(shape: &mut Shape, renames: &Map<String, String>) {
    if renames.is_empty() {
        return;
    }
    for line in &mut shape.lines {
        *line = locals::with_names_changed(line, &mut |name| renames.get(name).cloned());
    }
}

/// Follows `renamed "Old label" to "New label"` and `renamed "[old guard]" to "[new guard]"`.
fn rename_phrases(shape: &mut Shape, renames: &Renames) {
    let in_brackets = |text: &str| {
        Some(compact(&plain_prose(
            text.trim().strip_prefix('[')?.strip_suffix(']')?,
        )))
    };
    let mut guards = Map::default();
    let mut labels = Map::default();
    for old in renames.old_names() {
        let new = renames.apply(old);
        match in_brackets(old).zip(in_brackets(new)) {
            Some((old, new)) => guards.insert(old, new),
            None => labels.insert(plain_prose(old), plain_prose(new)),
        };
    }
    for line in &mut shape.lines {
        if let Some(new) = guards.get(&line.code) {
            line.code.clone_from(new);
        }
        if let Some(new) = labels.get(&line.words) {
            line.words.clone_from(new);
        }
    }
}
