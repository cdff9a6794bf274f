//! Turns a waiting run into names, and finds its place again in scripts that may have been edited.

use super::renames::Renames;
use crate::base::{List, Name, Outcome, ScriptId, Span, Value, bail, fault, fold, hash_text};
use crate::compile::{Op, Program, Script, Stop};
use crate::interpreter::{Entry, Frame, Run};
use crate::syntax::{plain_code, plain_prose, words};

/// A response's number and label.
type Label = (u32, String);
/// How alike two places are: by their labels, and then by their numbers, which only break a tie.
type Likeness = (usize, usize);

pub(super) struct SavedFrame {
    pub script: ScriptId,
    /// While the script has this hash, `stop` is trusted.
    pub fingerprint: String,
    pub stop: usize,
    pub within: Vec<Label>,
    /// Empty unless it waits at a menu.
    pub menu: Vec<Label>,
    pub says: String,
    /// How alike the nearest other place in the script was. A match must beat it, or deleting the
    /// true place would make the run go on in another.
    pub rival: Likeness,
    pub locals: Vec<(Name, Value)>,
    /// The operands that its statement holds, by what they say.
    pub held: Vec<(String, Value)>,
    pub loops: Vec<SavedLoop>,
}

pub(super) struct SavedLoop {
    pub name: Name,
    pub item: Value,
    pub rest: Value,
}

pub(super) fn describe(program: &Program, run: &Run) -> Vec<SavedFrame> {
    // Scratch variables are saved with the frame that owns them.
    let mut run = run.clone();
    for depth in
        (1..run.frames.len()).rev().filter(|&depth| run.frames[depth].entry == Entry::Fragment).collect::<Vec<_>>()
    {
        run.swap_scratch_with_caller(program, depth);
    }
    run.frames.iter().filter_map(|frame| describe_frame(program, frame, &run.stack[frame.base..])).collect()
}

fn describe_frame(program: &Program, frame: &Frame, slots: &[Value]) -> Option<SavedFrame> {
    let script = program.script(frame.script);
    let index = script.stops.iter().position(|stop| stop.pc == frame.pc)?;
    let (stop, site) = (&script.stops[index], &script.sites[script.stops[index].site]);
    let slot = |slot: u32| slots[slot as usize].clone();
    let long_parameters = script.parameters.iter().copied().zip(0..).filter(|(name, _)| !name.is_scratch());
    let mut scratch = script.scratch.clone();
    scratch.sort();
    let loops = site.loops.iter().map(|over| {
        let taken = slot(over.position).as_whole().unwrap_or_default() as usize;
        let rest = if let Value::List(list) = slot(over.list) { list[taken..].to_vec() } else { Vec::new() };
        let item = if over.name.is_scratch() { Value::Nothing } else { slot(over.variable) };
        SavedLoop { name: over.name, item, rest: List::of_distinct(rest).into() }
    });
    let Place { within, menu, says, held } = Place::of(program, script, stop);
    let mut saved = SavedFrame {
        script: frame.script,
        fingerprint: fingerprint(program, script),
        stop: index,
        rival: (0, 0),
        locals: long_parameters.chain(scratch).map(|(name, held_in)| (name, slot(held_in))).collect(),
        held: held.into_iter().zip(&site.held).map(|(says, (_, held_in))| (says, slot(*held_in))).collect(),
        loops: loops.collect(),
        within,
        menu,
        says,
    };
    let others = script.stops.iter().filter(|other| other.pc != stop.pc);
    saved.rival = others
        .map(|other| Place::of(program, script, other).likeness(&saved, &Renames::default()))
        .max()
        .unwrap_or_default();
    Some(saved)
}

/// The error is the reason why the run is dropped.
pub(super) fn resume(program: &Program, frames: &[SavedFrame], is_hook: bool, renames: &Renames) -> Outcome<Run> {
    let mut run = Run::default();
    let mut entry = Some(if is_hook { Entry::Hook } else { Entry::Played });
    for (depth, saved) in frames.iter().enumerate() {
        let script = program.script(saved.script);
        let lost = || {
            fault!("`{}` has been edited, and the place where this save was waiting cannot be told for sure, so its run is dropped", script.name();
                "what the run had changed stays; to keep old saves going, leave a question's wording and some of a menu's labels as they are")
        };
        let (stop, this_entry) = find(program, saved, renames).zip(entry).ok_or_else(lost)?;
        let base = run.stack.len();
        run.frames.push(Frame { script: saved.script, pc: stop.pc, base, entry: this_entry });
        run.stack.resize(base + script.slots as usize, Value::Nothing);
        fill(script, stop, saved, &mut run.stack[base..]).ok_or_else(lost)?;
        if this_entry == Entry::Fragment {
            run.swap_scratch_with_caller(program, depth);
        }
        let callee = frames.get(depth + 1).map(|next| next.script);
        entry = match (&script.code[stop.pc as usize].op, callee) {
            (Op::Call { script, .. }, Some(callee)) if *script == callee => Some(Entry::Function),
            (Op::Fragment(_), Some(_)) => Some(Entry::Fragment),
            (Op::BeforeScene, Some(_)) => Some(Entry::Hook),
            (Op::Ask { .. } | Op::Menu(_) | Op::OfferToHost, None) => None,
            _ => return Err(lost()),
        };
    }
    if run.frames.is_empty() {
        bail!("this waiting run has no frames, so it is dropped");
    }
    Ok(run)
}

#[cfg(feature = "cli")]
impl Renames {
    /// Whether a frame that waits at a stop of an old script would be resumed in the new one.
    pub fn finds_again(
        &self,
        (old, script, stop): (&Program, ScriptId, &Stop),
        (new, now): (&Program, ScriptId),
    ) -> bool {
        let slots = |script: &Script| vec![Value::Nothing; script.slots as usize];
        let frame = Frame { script, pc: stop.pc, base: 0, entry: Entry::Played };
        let Some(saved) = describe_frame(old, &frame, &slots(old.script(script))) else { return false };
        let (mut saved, script) = (SavedFrame { script: now, ..saved }, new.script(now));
        for each in &mut saved.loops {
            each.name = new.names.find(self.apply(old.names.text(each.name))).unwrap_or(Name::KIND);
        }
        saved.locals.clear();
        find(new, &saved, self).and_then(|stop| fill(script, stop, &saved, &mut slots(script))).is_some()
    }
}

fn find<'p>(program: &'p Program, saved: &SavedFrame, renames: &Renames) -> Option<&'p Stop> {
    let script = program.script(saved.script);
    let likeness = |stop: &Stop| Place::of(program, script, stop).likeness(saved, renames);
    if let Some(stop) = script
        .stops
        .get(saved.stop)
        .filter(|stop| saved.fingerprint == fingerprint(program, script) && likeness(stop).0 > 0)
    {
        return Some(stop);
    }
    let mut ranked: Vec<_> = script.stops.iter().map(|stop| (likeness(stop), stop)).collect();
    ranked.sort_by_key(|(likeness, _)| *likeness);
    let (best, stop) = ranked.pop()?;
    (best > saved.rival && ranked.last().is_none_or(|(second, _)| *second < best)).then_some(stop)
}

/// `None` if the statement now stands in a loop of which the save knows nothing.
fn fill(script: &Script, stop: &Stop, saved: &SavedFrame, slots: &mut [Value]) -> Option<()> {
    let site = &script.sites[stop.site];
    for (slot, value) in saved.locals.iter().filter_map(|(name, value)| Some((script.local_slot(*name)?, value))) {
        slots[slot as usize] = value.clone();
    }
    for ((_, slot), (_, value)) in site.held.iter().zip(&saved.held) {
        slots[*slot as usize] = value.clone();
    }
    let mut saved_loops = saved.loops.iter();
    for over in &site.loops {
        let each = saved_loops.find(|each| each.name == over.name)?;
        (slots[over.list as usize], slots[over.position as usize]) = (each.rest.clone(), Value::Whole(0));
        if !over.name.is_scratch() {
            slots[over.variable as usize] = each.item.clone();
        }
    }
    Some(())
}

fn fingerprint(program: &Program, script: &Script) -> String {
    let code = plain_code(&program.sources, script.span, &program.settings.limits);
    format!("{:016x}", hash_text(&code))
}

/// What a stop is known by.
struct Place {
    within: Vec<Label>,
    menu: Vec<Label>,
    says: String,
    held: Vec<String>,
}

impl Place {
    fn of(program: &Program, script: &Script, stop: &Stop) -> Place {
        let site = &script.sites[stop.site];
        let label = |number: u32, span: Span| (number, plain_prose(program.sources.text(span)));
        let code = |span| plain_code(&program.sources, span, &program.settings.limits);
        let (menu, says) = match &script.code[stop.pc as usize].op {
            Op::Menu(menu) => (
                menu.responses.iter().map(|response| label(response.number, response.label.span)).collect(),
                String::new(),
            ),
            _ => (Vec::new(), code(site.span)),
        };
        let within = site.responses.iter().map(|&(number, span)| label(number, span)).collect();
        Place { within, menu, says, held: site.held[..stop.held].iter().map(|(span, _)| code(*span)).collect() }
    }

    fn likeness(&self, saved: &SavedFrame, renames: &Renames) -> Likeness {
        let same = |old: &str, new: &str| {
            words(old).eq(words(new))
                || words(old).map(|word| fold(renames.apply(word))).eq(words(new).map(fold))
                || words(&plain_prose(renames.apply(old))).eq(words(new))
        };
        let is_candidate = self.within.len() == saved.within.len()
            && saved.within.iter().zip(&self.within).all(|(old, new)| same(&old.1, &new.1))
            && same(&saved.says, &self.says)
            && self.held.len() == saved.held.len()
            && saved.held.iter().zip(&self.held).all(|(old, new)| same(&old.0, new));
        let shared = |with_number: bool| {
            let is_kept =
                |old: &&Label| self.menu.iter().any(|new| (!with_number || old.0 == new.0) && same(&old.1, &new.1));
            saved.menu.iter().filter(is_kept).count()
        };
        let labels = if saved.menu.is_empty() { usize::from(self.menu.is_empty()) } else { shared(false) };
        let numbers = saved.within.iter().zip(&self.within).filter(|(old, new)| old.0 == new.0).count() + shared(true);
        if is_candidate && labels > 0 { (labels, numbers) } else { (0, 0) }
    }
}
