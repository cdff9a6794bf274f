//! Built-ins about scripts.

use super::{deck, tags};
use crate::base::{List, Outcome, ScriptId, Value};
use crate::interpreter::frames;
use crate::interpreter::values;
use crate::interpreter::{Arguments, Group, Machine, builtin};

pub(crate) const GROUP: Group = Group {
    title: "Scripts",
    builtins: &[
        builtin!(ThisScene() READS_WORLD, "The scene, news or quest that is playing, else the \
            script that the run began with.",
            "ThisScene" => "example", |machine, _| Ok(frames::this_scene(machine).into())),
        builtin!(TimesPlayed("script") READS_WORLD as Counts, "How often a script has started, this time \
            included. Calls with parentheses do not count.",
            "TimesPlayed(news_Rumor)" => "0", |machine, given| Ok(Value::Whole(machine.world.history(given.script(machine, 0)?).times_played as i64))),
        builtin!(EligibleScenes() READS_WORLD as GivesDeck, "The deck: the scripts that could play now. The season's \
            draw takes one of the highest priority.",
            "EligibleScenes" => "scene_Feast", |machine, _| Ok(list_of(deck::eligible_scenes(machine)?))),
        builtin!(Draw("list") ROLLS as Draws, "One of some scripts by the deck's rules, even if `@manual` \
            or without a condition; else `nothing`.",
            "Draw(ScriptsWithTag(\"@rumor\"))" => "news_Rumor", draw),
        builtin!(ScriptsWithTag("tag") READS_WORLD as FindsByTag, "Every script that has a tag.",
            "ScriptsWithTag(\"@rumor\")" => "news_Rumor", scripts_with_tag),
        builtin!(HasSceneTag("script", "tag") READS_WORLD, "Whether a script has a tag.",
            "HasSceneTag(news_Rumor, \"@rumor\")" => "true",
            |machine, given| Ok(tags::has(machine, given.script(machine, 0)?, &tags::bare(given.text(machine, 1)?)).into())),
        builtin!(AddSceneTag("script", "tag") CHANGES as AddsTag, "Gives a script a tag in this \
            world. It does not make a hook.",
            "AddSceneTag(scene_Feast, \"@manual\") OR Count(EligibleScenes) = 0" => "true", |machine, given| set_tag(machine, given, true)),
        builtin!(RemoveSceneTag("script", "tag") CHANGES as RemovesTag, "Takes a tag away. \
            `\"@*\"` takes all that were added.",
            "RemoveSceneTag(news_Rumor, \"@rumor\") OR HasSceneTag(news_Rumor, \
             \"@rumor\")" => "false", |machine, given| set_tag(machine, given, false)),
        builtin!(Saga() READS_WORLD as GivesSaga, "The lines of the saga, oldest first.",
            "Count(Saga)" => "0", saga),
    ],
};

fn list_of(scripts: Vec<ScriptId>) -> Value {
    List::of_scripts(scripts).into()
}

fn draw(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let scripts = given
        .list(machine, 0)?
        .iter()
        .map(|script| values::script_in(machine, script, given.span_of(0)))
        .collect::<Outcome<Vec<_>>>()?;
    deck::draw(machine, &scripts).map(Value::from)
}

fn scripts_with_tag(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let tag = tags::bare(given.text(machine, 0)?);
    machine.visit(machine.program.scripts.len())?;
    Ok(list_of(
        machine
            .program
            .script_ids()
            .filter(|&script| tags::has(machine, script, &tag))
            .collect(),
    ))
}

fn set_tag(machine: &mut Machine, given: &Arguments, is_wanted: bool) -> Outcome<Value> {
    let script = given.script(machine, 0)?;
    let tag = tags::bare(given.text(machine, 1)?);
    machine.visit(machine.world.history(script).added_tags.len())?;
    if !is_wanted && &*tag == "*" {
        machine.world.history_mut(script).added_tags.clear();
    } else {
        tags::set(machine, script, tag, is_wanted);
    }
    Ok(Value::Nothing)
}

fn saga(machine: &mut Machine, _: &Arguments) -> Outcome<Value> {
    machine.visit(machine.world.saga().len())?;
    Ok(List::of_distinct(
        machine
            .world
            .saga()
            .iter()
            .map(|line| line.text.clone().into())
            .collect(),
    )
    .into())
}
