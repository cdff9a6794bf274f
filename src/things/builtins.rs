//! Built-ins about things and places.

use super::{
    Request, act, distance, features, looking, matching, moving, naming, places, rules,
    suggestions, timers,
};
use crate::base::{Entity, List, Name, Outcome, Text, Value, excerpt, fault};
use crate::interpreter::prose;
use crate::interpreter::translation;
use crate::interpreter::{Arguments, Group, Machine, builtin, finite};
use crate::things::telling;
use crate::things::types;

pub(crate) const GROUP: Group = Group {
    title: "Things and places",
    builtins: &[
        builtin!(Spawn("type", "at?") CHANGES, "A new item, prop or character of a type, at a \
            location or a holder. It counts toward no cap.",
            "Spawn(\"chair\", hall)" => "The chair", spawn),
        builtin!(Move("thing", "to") CHANGES as Moves, "Moves a thing or a person to a location \
            or a holder, past any guard.",
            "Move(asa, yard) OR asa.at = yard" => "true", |machine, given| moving::put(machine, given.entity(machine, 0)?, given.entity(machine, 1)?).map(|()| Value::Nothing)),
        builtin!(Act("who", "command", "thing?", "target?") CHANGES, "Does what a player would \
            type, or a verb to a thing, and gives whether it worked.",
            "Act(asa, \"sit on throne\")" => "true", perform),
        builtin!(Tell("people", "text") CHANGES as Tells, "Sends a message to a person or to \
            each in a list.", "NOT Tell(asa, \"A draught.\")" => "true", tell),
        builtin!(Refuse("text") CHANGES as Tells, "In a `before` or a `@beforeAction` hook, tells \
            the actor, and stops both the script and the action.",
            "asa.at = hall OR Refuse(\"Not here.\")" => "true", refuse),
        builtin!(IsA("thing", "type") READS_WORLD as TestsType, "Whether a thing is of a type, \
            or of one that extends it.", "IsA(lamp, \"lantern\")" => "true",
            |machine, given| { let name = given.text(machine, 1)?; Ok(given.get(0).as_entity().is_some_and(|thing| types::is_a(machine, thing, name)).into()) }),
        builtin!(Holder("thing") READS_WORLD, "The person or creature that carries a thing, in a \
            bag or not.", "Holder(lamp)" => "Asa",
            |machine, given| Ok(places::carrier(machine, given.entity(machine, 0)?).into())),
        builtin!(CellUnder("thing") READS_WORLD, "On a grid, the legend of the cell under a \
            thing or its holder; elsewhere the location's `terrain`.",
            "CellUnder(lamp)" => "floor", |machine, given| distance::cell_under(machine, given.entity(machine, 0)?)),
        builtin!(Find("who", "words") READS_WORLD, "The thing that somebody would mean by some \
            words, else `nothing`.", "Find(asa, \"second bunk\").id" => "hall/bunk/2",
            |machine, given| translation::in_source(machine, |machine| Ok(matching::find(machine, given.entity(machine, 0)?, given.text(machine, 1)?)?.into()))),
        builtin!(Verbs("thing", "who") READS_WORLD, "The first verb of each action of a thing \
            that would work now for somebody.", "Verbs(lamp, asa)" => "switch off",
            |machine, given| translation::in_source(machine, |machine| Ok(suggestions::verbs(machine, given.entity(machine, 0)?, given.entity(machine, 1)?)?.into_iter().collect::<List>().into()))),
        builtin!(Describe("thing", "who") READS_WORLD, "What `look` would tell somebody of a \
            thing or a location.", "Describe(orm, asa)" => "You see nothing special about Orm.",
            |machine, given| translation::in_source(machine, |machine| Ok(looking::describe(machine, given.entity(machine, 0)?, given.entity(machine, 1)?)?.into()))),
        builtin!(HasFeature("thing", "feature") READS_WORLD, "Whether a thing has a feature, \
            active or not.", "HasFeature(lamp, \"wear\")" => "false",
            |machine, given| Ok(features::called(machine, given.entity(machine, 0)?, feature(machine, given)?.folded()).next().is_some().into())),
        builtin!(IsActive("thing", "feature") READS_WORLD as ReadsFeature, "Whether a thing has \
            a feature whose conditions all hold.", "IsActive(lamp, \"light\")" => "true",
            |machine, given| Ok(features::is_active(machine, given.entity(machine, 0)?, feature(machine, given)?.folded())?.into())),
        builtin!(FeatureValue("thing", "feature", "parameter") READS_WORLD as ReadsFeature, "A \
            parameter of the first such feature that is active, else `nothing`.",
            "FeatureValue(lamp, \"light\", 'range)" => "4", feature_value),
        builtin!(FeatureValues("thing", "feature", "parameter") READS_WORLD as ReadsFeature, "A \
            parameter of each such feature that is active, as a list.",
            "FeatureValues(lamp, \"light\", 'range)" => "4", |machine, given| feature_values(machine, given).map(Value::from)),
        builtin!(Total("holder", "feature", "parameter") ROLLS, "The sum of a parameter over the \
            active features of all that somebody holds, with dice rolled.",
            "Total(asa, \"light\", 'amount)" => "10", total),
        builtin!(TimeLeft("thing", "timer") READS_WORLD, "The minutes that a timer has still to \
            count. 0 once it is done.", "TimeLeft(lamp, \"burn\")" => "120",
            |machine, given| finite(timers::minutes_left(machine, given.entity(machine, 0)?, given.text(machine, 1)?)? as f64)),
        builtin!(RestartTimer("thing", "timer") CHANGES, "Has a timer count afresh, even one that \
            is done.", "RestartTimer(lamp, \"burn\") OR TimeLeft(lamp, \"burn\") = 120" => "true",
            |machine, given| timers::restart(machine, given.entity(machine, 0)?, given.text(machine, 1)?).map(|()| Value::Nothing)),
        builtin!(Listed("things", "property?") READS_WORLD, "Things as `look` lists them: counted, \
            and without the hidden. With a property, each has that as its price.",
            "Listed(PropsAt(hall))" => "a stone throne and two wooden bunks", listed),
        builtin!(ItemsAt("holder") READS_WORLD, "The items that are directly at a location, a \
            person or a container.", "ItemsAt(asa)" => "The lantern",
            |machine, given| at(machine, given, Name::ITEM)),
        builtin!(PropsAt("place") READS_WORLD, "The props of a \
            location.", "Count(PropsAt(hall))" => "3", |machine, given| at(machine, given, Name::PROP)),
        builtin!(PeopleAt("place") READS_WORLD as FindsPeople, "The people in a \
            location.", "PeopleAt(hall)" => "Asa and Orm", |machine, given| at(machine, given, Name::PERSON)),
        builtin!(CreaturesAt("place") READS_WORLD, "The creatures in a \
            location.", "Count(CreaturesAt(hall))" => "0", |machine, given| at(machine, given, Name::CREATURE)),
        builtin!(Near("thing", "range") READS_WORLD, "The other people and creatures within a \
            `Distance`.", "Near(asa, 1)" => "Orm",
            |machine, given| distance::near(machine, given.entity(machine, 0)?, given.number(machine, 1)?).map(list_of)),
        builtin!(Light("place") READS_WORLD as MeasuresLight, "A location's own `light` plus its \
            active light features. For a thing on a grid, only those within their RANGE count.",
            "Light(hall)" => "15", |machine, given| finite(features::light(machine, given.entity(machine, 0)?)?)),
        builtin!(Distance("from", "to") READS_WORLD, "The cells between two things on one grid, \
            or else the exits from one to the other. `nothing` if there is no way.",
            "Distance(asa, yard)" => "1", |machine, given| Ok(distance::distance(machine, given.entity(machine, 0)?, given.entity(machine, 1)?)?.map(Value::Whole).into())),
    ],
};

fn spawn(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let name = given.text(machine, 0)?;
    let catalogue = &machine.program.catalogue;
    let known = catalogue.types.get(name).ok_or_else(|| {
        fault!(given.span_of(0) => "the catalogue has no type \"{}\"", excerpt(name))
            .suggest(name, catalogue.type_names(None))
            .hint("define it in a .dat file")
    })?;
    let thing = moving::spawn(machine, known, given.optional_entity(machine, 1)?)?;
    if places::is_being(machine, thing) {
        (super::people(machine).born)(machine, thing)?;
    }
    Ok(thing.into())
}

fn perform(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let actor = given.entity(machine, 0)?;
    let text = given.text(machine, 1)?;
    // A thing that `Find` did not find cannot be acted on.
    if given.values.iter().skip(2).any(Value::is_nothing) {
        return Ok(false.into());
    }
    let thing = given.optional_entity(machine, 2)?;
    let target = given.optional_entity(machine, 3)?;
    let request = Request {
        thing,
        target,
        ..Request::new(actor, text)
    };
    // What the player last named is not what a script's line speaks of.
    let referents = std::mem::take(super::state::referents(machine));
    let acted = act(machine, &request);
    *super::state::referents(machine) = referents;
    Ok(acted?.has_worked().into())
}

fn refuse(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let text = translation::render_in_both_languages(machine, |machine| {
        prose::show(machine, given.get(0))
    })?;
    rules::refuse(machine, text).map(|()| Value::Nothing)
}

fn listed(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let things: Option<Vec<Entity>> = given.get(0).items().iter().map(Value::as_entity).collect();
    let things = things.ok_or_else(|| given.mistyped(machine, 0, "a list of things"))?;
    let things = super::sight::noticed(machine, things)?;
    let price = (given.values.len() > 1)
        .then(|| given.name(machine, 1))
        .transpose()?;
    let text = translation::render_in_both_languages(machine, |machine| {
        let list = naming::listed_with(machine, &things, price)?;
        prose::show(machine, &list.into())
    })?;
    Ok(text.into())
}

fn list_of(things: Vec<Entity>) -> Value {
    List::of_entities(things).into()
}

fn tell(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let readers = given
        .get(0)
        .items()
        .iter()
        .map(Value::as_entity)
        .collect::<Option<Vec<_>>>();
    let readers =
        readers.ok_or_else(|| given.mistyped(machine, 0, "a person or a list of people"))?;
    let text = translation::render_in_both_languages(machine, |machine| {
        prose::show(machine, given.get(1))
    })?;
    telling::tell(machine, &readers, text).map(|()| Value::Nothing)
}

fn at(machine: &mut Machine, given: &Arguments, kind: Name) -> Outcome<Value> {
    if given.get(0).is_nothing() {
        return Ok(List::default().into());
    }
    places::at(machine, &[kind], given.entity(machine, 0)?).map(list_of)
}

fn feature<'g>(machine: &Machine, given: &'g Arguments) -> Outcome<&'g Text> {
    let name = given.text(machine, 1)?;
    let known = &machine.program.catalogue.features;
    let unknown = || {
        fault!(given.span_of(1) => "the catalogue has no feature \"{}\"", excerpt(name))
            .suggest(name, known.keys())
            .hint("define it with `feature_type`")
    };
    if known.contains_key(name) {
        Ok(name)
    } else {
        Err(unknown())
    }
}

fn parameter(machine: &mut Machine, given: &Arguments) -> Outcome<Name> {
    let kind = &machine.program.catalogue.features[feature(machine, given)?];
    let name = given.name(machine, 2)?;
    if kind
        .parameters
        .iter()
        .any(|parameter| parameter.name == name)
    {
        return Ok(name);
    }
    let typed = machine.world.spelling(name);
    let known = kind
        .parameters
        .iter()
        .map(|parameter| machine.world.spelling(parameter.name));
    Err(fault!(
        given.span_of(2) =>
        "the feature \"{}\" has no parameter `{}`", kind.name, excerpt(typed)
    )
    .suggest(typed, known))
}

fn feature_value(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    Ok(feature_values(machine, given)?.first().cloned().into())
}

fn feature_values(machine: &mut Machine, given: &Arguments) -> Outcome<List> {
    let parameter = parameter(machine, given)?;
    let active = features::active(
        machine,
        given.entity(machine, 0)?,
        feature(machine, given)?.folded(),
    )?;
    let values = active
        .iter()
        .map(|each| features::value(machine, each, parameter).clone());
    Ok(values.collect())
}

fn total(machine: &mut Machine, given: &Arguments) -> Outcome<Value> {
    let parameter = parameter(machine, given)?;
    finite(features::total(
        machine,
        given.entity(machine, 0)?,
        feature(machine, given)?.folded(),
        parameter,
    )?)
}
