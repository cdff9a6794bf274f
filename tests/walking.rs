//! Seeded random walks among random furniture, and the promises that hold after every step.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use thorp::{Action, Command, Event, Game, Playthrough, Value};

use crate::support::{game, new_world, reopen, seeded};

const PROPS: &[&str] = &[
    "chair",
    "chair",
    "stool",
    "throne",
    "bench",
    "bunk",
    "bunk",
    "fireplace",
    "rug",
    "well",
    "painting",
    "window",
    "tools",
    "bellows",
    "shelf",
    "scenery",
];
const ITEMS: &[&str] = &[
    "spear",
    "boar spear",
    "cloak",
    "bag",
    "trunk",
    "jug",
    "bowl",
    "rod",
    "fish",
];
const OVERRIDES: &[&str] = &[
    "",
    "",
    "",
    "material = \"metal\"",
    "color = \"sea green\"",
    "nailed = true",
    "short = \"a relic of the north\"",
    "short = \"ox\", plural = \"oxen\"",
    "short = \"Ægir's third gift\"",
    "inscription = \"Hail\"",
];
const COMMANDS: &[&str] = &[
    "east",
    "west",
    "sit",
    "sit on second chair",
    "sit on bench",
    "sit on throne",
    "lie",
    "lie on bunk 1",
    "stand",
    "tip chair 1",
    "right",
    "light",
    "take all",
    "drop all",
    "take bag",
    "put all in bag",
    "put bag in trunk",
    "wield spear",
    "wear boar spear",
    "switch cloak on",
    "pour jug into bowl",
    "roll rug",
    "open",
    "take chair",
    "read",
    "frob",
    "put",
];
const PEOPLE: [&str; 2] = ["player", "orm"];

fn world() -> impl Strategy<Value = String> {
    let things = |types: &'static [&str], most| {
        prop::collection::vec((select(types), select(OVERRIDES)), 1..most)
    };
    (things(PROPS, 9), things(PROPS, 6), things(ITEMS, 6)).prop_map(|(hall, shop, items)| {
        let table = |(name, own): &(&str, &str), more: &str| format!("{{ type = \"{name}\", {more} {own} }}");
        let [hall, shop] = [hall, shop].map(|props| props.iter().map(|prop| table(prop, "")).collect::<Vec<_>>().join(", "));
        let items: String = items.iter().zip(1..).map(|(item, n)| format!("item{n} = {}\n", table(item, "at = \"@hall\","))).collect();
        format!(
            "[location.hall]\nexits = {{ east = \"@shop\" }}\nprops = [{hall}]\n\
             [location.shop]\nexits = {{ west = \"@hall\" }}\ncomponents = [\"smithy\"]\nprops = [{shop}]\n\
             [person.player]\nat = \"@hall\"\n[person.orm]\nname = \"Orm\"\nat = \"@hall\"\nworkplace = \"@shop\"\n[item]\n{items}"
        )
    })
}

fn walk() -> impl Strategy<Value = Vec<Command>> {
    prop::collection::vec(
        (select(&PEOPLE[..]), select(COMMANDS)).prop_map(|(who, text)| act(who, text, None)),
        1..25,
    )
}

fn act(who: &str, text: &str, thing: Option<&str>) -> Command {
    Command::act(
        thing
            .into_iter()
            .fold(Action::new(text).by(who), Action::on),
    )
}

fn load(world: &str) -> Game {
    game(&[
        ("types.dat", include_str!("catalogue/types.dat")),
        ("world.toml", world),
    ])
}

fn after(world: &str, walk: Vec<Command>) -> Playthrough {
    let mut play = new_world(&load(world), 1);
    walk.into_iter()
        .for_each(|command| drop(send(&mut play, command)));
    play
}

/// Whether it worked, and all that was said.
fn send(play: &mut Playthrough, command: Command) -> (bool, String) {
    let (mut has_worked, mut said) = (false, String::new());
    for event in play.send(command).unwrap() {
        match event {
            Event::Acted { worked, .. } => has_worked = worked,
            Event::Message { text, .. } => said += &format!("{text}\n"),
            Event::Error(fault) | Event::Warning(fault) => panic!("{fault:?}"),
            _ => {}
        }
    }
    (has_worked, said)
}

fn ids(play: &mut Playthrough, list: &str) -> Vec<String> {
    let Some(Event::Value {
        value: Value::List(things),
        ..
    }) = play.send(Command::evaluate(list)).unwrap().pop()
    else {
        panic!("{list} is no list")
    };
    things
        .into_iter()
        .filter_map(|thing| {
            if let Value::Entity(id) = thing {
                Some(id)
            } else {
                None
            }
        })
        .collect()
}

/// The parts of the line that starts so.
fn listed(text: &str, start: &str) -> Vec<String> {
    let line = text
        .lines()
        .find_map(|line| line.strip_prefix(start))
        .unwrap_or_default()
        .trim_end_matches('.');
    let parts = line.replace("worn, ", "worn ").replace(" and ", ", ");
    parts
        .split(", ")
        .filter(|part| !part.is_empty())
        .map(str::to_owned)
        .collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn whatever_is_offered_works(world in world(), walk in walk()) {
        let mut play = after(&world, walk);
        for thing in ids(&mut play, "PropsAt(player.at) + ItemsAt(player.at) + ItemsAt(player)") {
            for verb in listed(&send(&mut play, act("player", "look", Some(&thing))).1, "You can: ") {
                let (worked, said) = send(&mut play, act("player", &verb, Some(&thing)));
                prop_assert!(worked, "{} {}: {}", verb, thing, said);
                if verb != "read" {
                    play.send(Command::undo()).unwrap();
                }
            }
        }
    }

    #[test]
    fn whatever_is_listed_can_be_typed(world in world(), walk in walk()) {
        let mut play = after(&world, walk);
        let [seen, carried] = ["look", "inventory"].map(|command| send(&mut play, Command::act(command)).1);
        for words in [listed(&seen, "You see "), listed(&carried, "You carry ")].concat().into_iter().filter(|words| words != "nothing") {
            let (worked, said) = send(&mut play, Command::act(format!("look at {words}")));
            prop_assert!(worked, "{}: {}", words, said);
        }
    }

    #[test]
    fn nobody_occupies_two_props_or_one_in_a_place_they_have_left(world in world(), walk in walk()) {
        let mut play = after(&world, Vec::new());
        for command in walk {
            send(&mut play, command);
            for who in PEOPLE {
                let seats = ids(&mut play, &format!("All('prop) where {who} in List() + it.occupant"));
                let here = ids(&mut play, &format!("PropsAt({who}.at)"));
                prop_assert!(seats.len() < 2 && seats.iter().all(|seat| here.contains(seat)), "{} is on {:?}", who, seats);
            }
        }
    }

    #[test]
    fn a_refusal_says_why_and_changes_nothing_and_undo_takes_back_the_rest(world in world(), walk in walk(), undone in any::<Index>()) {
        let (mut play, mut saves) = (after(&world, Vec::new()), Vec::new());
        for command in walk {
            let (before, is_looking) = (play.save().unwrap(), matches!(&command, Command::Act(action) if action.text == "read"));
            match send(&mut play, command) {
                (true, _) if !is_looking => saves.push(before),
                (_, said) => prop_assert_eq!((said.is_empty(), play.save().unwrap()), (false, before)),
            }
        }
        for before in saves.iter().rev().take(undone.index(saves.len() + 1)) {
            play.send(Command::undo()).unwrap();
            prop_assert_eq!(&play.save().unwrap(), before);
        }
    }

    #[test]
    fn saving_and_loading_between_commands_equals_playing_straight_on(world in world(), walk in walk()) {
        let game = load(&world);
        let (mut straight, mut broken) = (new_world(&game, 1), new_world(&game, 1));
        for command in walk.into_iter().flat_map(|command| [command, Command::act("look")]) {
            broken = reopen(&game, &broken.save().unwrap());
            prop_assert_eq!(straight.send(command.clone()).unwrap(), broken.send(command).unwrap());
        }
        prop_assert_eq!(straight.save().unwrap(), broken.save().unwrap());
    }
}
