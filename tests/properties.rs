//! Seeded property tests of the promises that hold for every game.

use proptest::prelude::*;
use proptest::sample::select;
use thorp::{Command, Event, File, Game, Options, Playthrough};

use crate::support::games::{WORLD, game_text, statements};
use crate::support::{game, new_world, reopen, said, seeded};

const SETTINGS: &str = "[deck]\nrepeat_after = \"1 season\"";

fn load(text: &str) -> Game {
    game(&[
        ("a.osl", text),
        ("world.toml", WORLD),
        ("thorp.toml", SETTINGS),
    ])
}

/// Gives the first of some answers that fits, starting from one chosen by `pick`.
fn answer(play: &mut Playthrough, pick: usize) -> Vec<Event> {
    let answers = ["1", "2", "yes", "3", "no"]
        .into_iter()
        .cycle()
        .skip(pick)
        .take(5);
    answers
        .into_iter()
        .find_map(|answer| play.send(Command::answer(answer)).ok())
        .unwrap()
}

fn whole_arithmetic() -> impl Strategy<Value = String> {
    let leaves = [
        "a",
        "b",
        "big",
        "flag",
        "unset",
        "half",
        "0",
        "1",
        "3",
        "-7",
        "65537",
        "4294967296",
        "9007199254740992",
    ];
    select(leaves.to_vec()).prop_map(str::to_owned).prop_recursive(4, 12, 2, |inner| {
        let operator = select(&["+", "-", "*", "/", "%", "+", "<", "<=", ">", ">=", "=", "<>", "AND", "OR"][..]);
        prop_oneof![
            6 => (inner.clone(), operator, inner.clone()).prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
            1 => (select(&["-", "NOT "][..]), inner).prop_map(|(sign, a)| format!("({sign}{a})")),
        ]
    })
}

/// What a game's `main` shows and leaves, on the fast paths or, by tracing, off them.
fn outcome(game: &Game, trace: bool) -> (Vec<String>, String) {
    let mut options = Options::default();
    options.trace = trace;
    let mut play = Playthrough::open(game, options).unwrap();
    (
        said(&play.send(Command::run("main")).unwrap()),
        play.save().unwrap(),
    )
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn saving_and_loading_at_every_question_equals_playing_straight_on(
        text in game_text(true), seed in 0..1000_u64, picks in prop::collection::vec(0..5_usize, 25),
    ) {
        let game = load(&text);
        let (mut straight, mut broken) = (new_world(&game, seed), new_world(&game, seed));
        let mut question = None;
        for command in [Command::run("main"), Command::advance("4 seasons")] {
            question = straight.send(command.clone()).unwrap_or_default().pop().filter(Event::is_question).or(question);
            broken.send(command).unwrap_or_default();
        }
        for pick in picks {
            let save = broken.save().unwrap();
            prop_assert_eq!(&straight.save().unwrap(), &save);
            if !straight.is_waiting() {
                break;
            }
            broken = reopen(&game, &save);
            prop_assert_eq!(broken.send(Command::resume()).unwrap().pop(), question);
            let mut events = answer(&mut straight, pick);
            prop_assert_eq!(&events, &answer(&mut broken, pick));
            question = events.pop();
        }
    }

    #[test]
    fn a_failed_run_leaves_the_world_as_it_was(text in game_text(false), doomed in statements(false), seed in 0..1000_u64) {
        let game = load(&format!("{text}code: doomed\nx = 1\n{doomed}\nexpect [false]\n"));
        let mut play = new_world(&game, seed);
        play.send(Command::run("main")).unwrap();
        prop_assume!(!play.is_over());
        let before = play.save().unwrap();
        let events = play.send(Command::run("doomed")).unwrap();
        prop_assert!(said(&events).last().unwrap().starts_with("error: expected `false`"), "{:?}", events);
        prop_assert_eq!(&play.save().unwrap(), &before);
        // What a save does not show, such as an index, must be as it was too.
        let later = |play: &mut Playthrough| (play.send(Command::advance("3 seasons")).unwrap(), play.save().unwrap());
        prop_assert_eq!(later(&mut play), later(&mut reopen(&game, &before)));
    }

    #[test]
    fn advancing_a_plus_b_equals_advancing_a_then_b(text in game_text(false), seed in 0..1000_u64, days in [0..170_u32, 0..170_u32], hours in 0..2_u32) {
        let game = load(&text);
        let (mut whole, mut split) = (new_world(&game, seed), new_world(&game, seed));
        whole.send(Command::run("main")).unwrap();
        split.send(Command::run("main")).unwrap();
        prop_assume!(!whole.is_over());
        let [a, b] = days.map(|days| days / 14 * 14 * 24 + hours * days);
        let at_once = whole.send(Command::advance(format!("{} hours", a + b))).unwrap();
        let mut in_two = split.send(Command::advance(format!("{a} hours"))).unwrap();
        split = reopen(&game, &split.save().unwrap());
        if !split.is_over() {
            in_two.extend(split.send(Command::advance(format!("{b} hours"))).unwrap());
        }
        let without_warnings = |events: Vec<Event>| events.into_iter().filter(|event| !matches!(event, Event::Warning(_))).collect::<Vec<_>>();
        prop_assert_eq!(without_warnings(at_once), without_warnings(in_two));
        prop_assert_eq!(whole.save().unwrap(), split.save().unwrap());
    }

    #[test]
    fn undo_takes_back_any_command(text in game_text(true), seed in 0..1000_u64, pick in 0..5_usize) {
        let mut play = new_world(&load(&text), seed);
        play.send(Command::run("main")).unwrap();
        prop_assume!(!play.is_over());
        let before = play.save().unwrap();
        if play.is_waiting() { answer(&mut play, pick) } else { play.send(Command::advance("2 seasons")).unwrap() };
        play.send(Command::undo()).unwrap();
        prop_assert_eq!(play.save().unwrap(), before);
    }

    #[test]
    fn looking_at_offers_and_status_pages_leaves_no_trace(text in game_text(true), seed in 0..1000_u64, picks in prop::collection::vec(0..5_usize, 8)) {
        let game = load(&text);
        let (mut plain, mut curious) = (new_world(&game, seed), new_world(&game, seed));
        prop_assert_eq!(plain.send(Command::run("main")).unwrap(), curious.send(Command::run("main")).unwrap());
        for pick in picks {
            curious.send(Command::offers()).unwrap();
            let pages = curious.send(Command::status()).unwrap();
            prop_assert!(matches!(pages.last(), Some(Event::Status { .. })), "{:?}", pages);
            let go_on = |play: &mut Playthrough| match play.is_waiting() {
                true => answer(play, pick),
                false => play.send(Command::act("rest")).unwrap(),
            };
            prop_assert_eq!(go_on(&mut plain), go_on(&mut curious));
        }
        prop_assert_eq!(plain.save().unwrap(), curious.save().unwrap());
    }

    #[test]
    fn register_code_agrees_with_one_statement_at_a_time(text in game_text(false), seed in 0..1000_u64) {
        let game = load(&text);
        let played = |trace| {
            let mut options = Options::default().with_seed(seed);
            options.trace = trace;
            let mut play = Playthrough::open(&game, options).unwrap();
            let mut events = play.send(Command::run("main")).unwrap();
            events.extend(play.send(Command::advance("2 seasons")).unwrap_or_default());
            (said(&events), play.save().unwrap())
        };
        prop_assert_eq!(played(false), played(true));
    }

    #[test]
    fn the_path_for_whole_numbers_agrees_with_plain_evaluation([value, test, other] in [(); 3].map(|()| whole_arithmetic())) {
        let text = format!(
            "code: main\na = 5\nb = -3\nbig = 94906267\nflag = true\nhalf = 0.5\nout = 0\nwhile [n < 3] {{\nn += 1\nout = {value}\n\
             if [{test}] {{ a = {other} }} else {{ big += 1 }}\ntext: <out> <a> <big>\n}}\n"
        );
        let game = game(&[("a.osl", &text)]);
        prop_assert_eq!(outcome(&game, false), outcome(&game, true));
    }

    #[test]
    fn filtering_by_columns_agrees_with_plain_evaluation(
        values in prop::collection::vec(select(&["0", "1", "2", "3", "3", "-1", "nothing", "true", "1.5", "9999999999"][..]), 2..8),
        wholes in prop::collection::vec(select(&["0", "1", "2", "3", "-1", "nothing", "true"][..]), 2..150),
        is_mixed: bool,
        source in select(&["All('cow)", "Shuffle(All('cow))", "(All('cow) + Create('hen))", "(All('cow) - First(All('cow)))"][..]),
        terms in prop::collection::vec(select(&["it.a > 1", "it.b <= t", "it.a = 0", "it.b <> 3", "it.b", "NOT it.a", "it.c < 1", "it.a >= 3000000000", "it.a < 3000000000"][..]), 1..4),
    ) {
        let values = if is_mixed { [wholes, values].concat() } else { wholes };
        let herd: String = values.chunks_exact(2).map(|pair| format!("c = Create('cow)\nc.a = {}\nc.b = {}\n", pair[0], pair[1])).collect();
        let game = game(&[("a.osl", &format!("code: main\n{herd}t = 2\nkept = {source} where {}\nmost = Best(kept, 'b)\nleast = Worst(kept, 'a)\n", terms.join(" AND ")))]);
        prop_assert_eq!(outcome(&game, false), outcome(&game, true));
    }

    #[test]
    fn the_index_of_the_deck_agrees_with_looking_afresh(
        conditions in prop::collection::vec(select(&["gold > 3", "gold <> 2 AND mood <= 1", "NOT mood AND gold", "mood = 2 OR Hour = 5", "Rich", "pet", "Count(herd) > 1", ".cattle > gold"][..]), 1..6),
        changes in prop::collection::vec(select(&["gold += 1", "gold = nothing", "gold = 3.5", "goto s0", "AddSceneTag(s0, 'manual)", "mood = d3", "pet = Create('cow)", "herd += Create('cow)", "Destroy(All('cow))", "gold = 9\nexpect [EligibleScenes = 7]", ""][..]), 1..12),
    ) {
        let scenes = conditions.iter().enumerate().map(|(number, condition)| format!("scene: s{number}\n[{condition}]\n{}return\n", ["", "@card\nweight: 1\n"][number % 2]));
        let scripts = changes.iter().enumerate().map(|(number, change)| format!("code: c{number}\n{change}\n"));
        let text = format!("var gold = 2\ndefine Rich = gold > mood + 2\n{}", scenes.chain(scripts).collect::<String>());
        let game = game(&[("a.osl", &text), ("world.toml", WORLD)]);
        let mut play = new_world(&game, 1);
        let deck = |play: &mut Playthrough| play.send(Command::evaluate("EligibleScenes")).unwrap();
        for number in 0..changes.len() {
            play.send(Command::run(format!("c{number}"))).unwrap();
            play.send(Command::advance("1 hour")).unwrap();
            // Tracing turns the quick tests off.
            let mut options = Options::default();
            (options.world, options.trace) = (Some(File::new("save.toml", play.save().unwrap())), true);
            prop_assert_eq!(deck(&mut Playthrough::open(&game, options).unwrap()).pop(), deck(&mut play).pop());
        }
    }

    #[test]
    fn damaged_scripts_and_saves_are_refused_with_a_place(text in game_text(true), cuts in prop::collection::vec((any::<prop::sample::Index>(), select(&["", "(", "]", "\"", "<", "{", "}", "é", "\n", ":", "#", "@", "9"][..])), 1..4)) {
        let damage = |text: &str| cuts.iter().fold(text.to_owned(), |mut text, (at, with)| {
            let at = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(at..text.ceil_char_boundary(at + 1), with);
            text
        });
        let game = load(&text);
        let mut play = new_world(&game, 1);
        play.send(Command::run("main")).unwrap();
        let mut options = Options::default();
        options.world = Some(File::new("save.toml", damage(&play.save().unwrap())));
        let opened = Playthrough::open(&game, options).and_then(|mut play| play.send(Command::resume()));
        let loaded = Game::load([File::new("a.osl", damage(&text))]);
        for diagnostic in opened.err().into_iter().chain(loaded.err()).flat_map(|error| error.diagnostics) {
            prop_assert!(diagnostic.place.is_some(), "{:?}", diagnostic);
        }
    }
}
