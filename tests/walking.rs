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

const HOUSE: &str = r#"
[location.hall]
exits = { east = "@vault", down = "@cellar" }
props = [{ type = "door", exit = "east", key = "key", locked = true }, { type = "table" }, { type = "clock" }, { type = "cobweb" }]
[location.vault]
exits = { west = "@hall" }
props = [{ type = "peg" }, { type = "clock" }]
[location.cellar]
components = ["dark"]
exits = { up = "@hall" }
[person]
player = { at = "@hall", purse = 3 }
orm = { name = "Orm", type = "grocer", at = "@hall" }
[item]
box = { type = "chest", at = "@hall", key = "key" }
"#;
const CURIOS: &[&str] = &[
    "idol", "burr", "pebble", "apple", "key", "cape", "ring", "candle", "candle", "shroud", "egg",
    "ghost",
];
const HOLDERS: &[&str] = &["hall", "hall", "player", "player", "orm", "cellar", "box"];
const DEEDS: &[&str] = &[
    "east",
    "west",
    "up",
    "down",
    "take all",
    "drop all",
    "open chest",
    "close chest",
    "put all in chest",
    "put candle on table",
    "light candle",
    "light candles",
    "extinguish candle",
    "unlock door",
    "lock chest",
    "wear ring",
    "buy apple",
    "sell apple",
    "ask orm about idol",
    "give orm pebble",
    "jog clock",
    "take idol",
];

fn house() -> impl Strategy<Value = Game> {
    prop::collection::vec((select(CURIOS), select(HOLDERS)), 3..12).prop_map(|items| {
        let mut world = HOUSE.to_owned();
        for (number, (name, holder)) in items.iter().enumerate() {
            world += &format!("item{number} = {{ type = \"{name}\", at = \"@{holder}\" }}\n");
        }
        game(&[
            ("types.dat", include_str!("catalogue/adventure.dat")),
            ("world.toml", &world),
            ("thorp.toml", "[calendar]\naction_minutes = 6"),
        ])
    })
}

fn deeds() -> impl Strategy<Value = Vec<&'static str>> {
    prop::collection::vec(select(DEEDS), 0..20)
}

fn explored(game: &Game, deeds: &[&str]) -> Playthrough {
    let mut play = new_world(game, 1);
    for deed in deeds {
        send(&mut play, Command::act(*deed));
    }
    play
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_offer_works_and_each_locked_exit_does_not(game in house(), deeds in deeds()) {
        let mut play = explored(&game, &deeds);
        let save = play.save().unwrap();
        let Some(Event::Offers { exits, things, .. }) = play.send(Command::offers()).unwrap().pop() else {
            panic!("there are no offers");
        };
        prop_assert_eq!(&play.save().unwrap(), &save);
        let verbs = things.iter().flat_map(|thing| &thing.verbs).map(|verb| (&verb.line, true));
        for (line, is_open) in verbs.chain(exits.iter().map(|exit| (&exit.line, exit.locked.is_none()))) {
            let (worked, said) = send(&mut reopen(&game, &save), Command::act(line));
            prop_assert_eq!(worked, is_open, "{}: {}", line, said);
        }
    }

    #[test]
    fn a_refusal_by_a_check_changes_nothing(game in house(), deeds in deeds()) {
        let mut play = new_world(&game, 1);
        for deed in deeds {
            let before = play.save().unwrap();
            let (worked, said) = send(&mut play, Command::act(deed));
            prop_assert!(!said.is_empty(), "{}", deed);
            if !worked {
                prop_assert_eq!(play.save().unwrap(), before, "{}: {}", deed, said);
            }
        }
    }

    #[test]
    fn nothing_hidden_or_in_the_dark_can_be_named(game in house(), deeds in deeds()) {
        let mut play = explored(&game, &deeds);
        let unseen = "All('item) where IsActive(it, \"hidden\") OR (it.at = box AND NOT box.open) \
            OR (player.at = cellar AND Light(cellar) <= 0 AND Holder(it) <> player)";
        for thing in ids(&mut play, unseen) {
            for verb in ["look", "take", "buy"] {
                let (worked, said) = send(&mut play, act("player", verb, Some(&thing)));
                prop_assert!(!worked, "{} {}: {}", verb, thing, said);
            }
        }
        let is_ghost_hidden = !ids(&mut play, "All('item) where IsActive(it, \"hidden\")").is_empty();
        let said = ["look", "inventory", "look orm", "look chest", "look table"].map(|line| send(&mut play, Command::act(line)).1);
        prop_assert!(!is_ghost_hidden || !said.concat().contains("ghost"), "{:?}", said);
        prop_assert!(!is_ghost_hidden || !send(&mut play, Command::act("look ghost")).0);
    }

    #[test]
    fn time_with_timers_passes_the_same_in_pieces_and_over_saves(game in house(), deeds in deeds(), pieces in prop::collection::vec(1..70_u32, 1..8)) {
        let mut whole = explored(&game, &deeds);
        let mut broken = explored(&game, &deeds);
        let at_once = send(&mut whole, Command::advance(format!("{} minutes", pieces.iter().sum::<u32>()))).1;
        let mut in_pieces = String::new();
        for minutes in pieces {
            broken = reopen(&game, &broken.save().unwrap());
            in_pieces += &send(&mut broken, Command::advance(format!("{minutes} minutes"))).1;
        }
        prop_assert_eq!(at_once, in_pieces);
        prop_assert_eq!(whole.save().unwrap(), broken.save().unwrap());
    }
}
