//! Built-ins that start and stop watches.

use crate::base::{Name, Outcome, Value, bail, excerpt, fault};
use crate::compile::Symbol;
use crate::interpreter::assign;
use crate::interpreter::eval;
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::interpreter::{Arguments, Group, Machine, builtin};
use crate::syntax::is_name;
use crate::world::Watched;

pub(super) const GROUP: Group = Group {
    title: "Watching",
    builtins: &[
        builtin!(StartWatching("name", "watcher?") CHANGES as StartsWatch,
            "Runs a script before each change of a variable or of an `entity.property`. Unless \
             one is given, the script for `x` is `fragment_xWillChange`.",
            "NOT StartWatching(\"elk.cattle\", news_Rumor)" => "true", start_watching),
        builtin!(StopWatching("name") CHANGES, "Ends a watch.",
            "NOT StopWatching(\"elk.cattle\")" => "true", stop_watching),
    ],
};

fn start_watching(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let watched = watched(machine, given).map_err(|fault| fault.at(given.span_of(0)))?;
    let (Watched::Variable(name) | Watched::Property(_, name)) = watched;
    let watcher = if given.values.len() > 1 {
        given.script(machine, 1)?
    } else {
        let usual = format!("fragment_{}WillChange", machine.world.spelling(name));
        let Some(watcher) = machine.program.script_with_key(&usual) else {
            let unwatched = fault!(
                given.span =>
                "there is no script `{usual}`, so nothing is watched";
                "write `code: {usual}`, or give a script as the second value"
            );
            machine.warn("no-watcher", unwatched);
            return Ok(Value::Nothing);
        };
        watcher
    };
    machine.world.unwatched.set_watcher(watched, Some(watcher));
    Ok(Value::Nothing)
}

fn stop_watching(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let watched = watched(machine, given).map_err(|fault| fault.at(given.span_of(0)))?;
    machine.world.unwatched.set_watcher(watched, None);
    Ok(Value::Nothing)
}

/// A property's owner is whoever its path leads to now.
fn watched(machine: &mut Machine, given: &Arguments) -> Outcome<Watched> {
    let path = given
        .text(machine, 0)
        .map_err(|fault| fault.hint("put the name in quotes, as in StartWatching(\"famine\")"))?
        .trim();
    let (owner, last) = path
        .rsplit_once('.')
        .map_or((None, path), |(owner, last)| (Some(owner), last));
    if !is_name(last) {
        bail!(
            "\"{}\" is not a variable or a property", excerpt(path);
            "write it like \"famine\" or \"elk.cattle\""
        );
    }
    let name = machine.world.intern(last);
    let Some(owner) = owner else {
        if name.is_scratch()
            || machine.program.symbols.get(name).is_some()
            || machine.world.entity_with_id(name).is_some()
        {
            bail!(
                "`{last}` is not a saved variable, so it cannot be watched";
                "`a` to `z`, scripts, ids and what `define` names cannot"
            );
        }
        return Ok(Watched::Variable(name));
    };
    let mut steps = owner.split('.');
    let mut value = root(machine, steps.next().unwrap_or_default())?;
    for step in steps {
        let step = machine.world.intern(step);
        value = value
            .as_entity()
            .map_or(Ok(Value::Nothing), |entity| machine.property(entity, step))?;
    }
    let Some(entity) = value.as_entity() else {
        bail!(
            "`{}` is {}, so it has no property to watch",
            excerpt(owner),
            values::describe(machine, &value);
            "only an entity's property can be watched"
        );
    };
    assign::check_assignable(machine, entity, name).map(|()| Watched::Property(entity, name))
}

fn root(machine: &mut Machine, word: &str) -> Outcome<Value> {
    if let Some(entity) = machine.world.find_by_id(word) {
        return Ok(entity.into());
    }
    let name: Name = if word.is_empty() {
        machine.program.symbols.subject
    } else {
        machine.world.intern(word)
    };
    let local = frames::script(machine).and_then(|script| script.local_slot(name));
    match (local, machine.program.symbols.get(name)) {
        (Some(slot), _) => Ok(machine.world.living(
            &machine.run.stack
                [machine.run.frames.last().map_or(0, |frame| frame.base) + slot as usize],
        )),
        (_, Some(Symbol::Define { id, parameters: 0 })) => eval::call_define(machine, id, []),
        _ => Ok(machine.world.variable(name)),
    }
}
