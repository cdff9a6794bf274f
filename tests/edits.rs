//! Saves that outlive edits to their scripts.

use proptest::prelude::*;
use thorp::{Command, Playthrough};

use crate::support::{game, new_world, reopen, said, seeded};

/// Plays `main` of one script with some answers, and goes on from its save in another.
fn after_edit(old: &str, answers: &[&str], new: &str, answer: &str) -> Vec<String> {
    let mut play = new_world(&game(&[("a.osl", old)]), 1);
    play.send(Command::run("main")).unwrap();
    answers.iter().for_each(|answer| drop(play.send(Command::answer(*answer)).unwrap()));
    let mut play = reopen(&game(&[("a.osl", new)]), &play.save().unwrap());
    let mut events = play.send(Command::resume()).unwrap();
    if play.is_waiting() {
        events.extend(play.send(Command::answer(answer)).unwrap());
    }
    said(&events)
}

const DROPPED: [&str; 1] = ["warning: run-dropped"];

#[test]
fn a_menu_is_known_by_the_labels_that_it_still_shares() {
    let old = "code: main\nResponse 1: Fight.\nResponse 2: Flee.\n";
    let new = "code: main\nResponse 1: Nap.\n{\n}\ntext: So.\nResponse 1: FLEE.\ntext: fled\nResponse 2: Talk.\n";
    assert_eq!(after_edit(old, &[], new, "1"), ["fled"]);
    assert_eq!(after_edit(old, &[], "code: main\nResponse 1: Nap.\nResponse 2: Talk.\n", "1"), DROPPED);
}

#[test]
fn a_question_is_known_by_its_enclosing_responses_and_not_by_their_numbers() {
    let branch =
        |number: u32, label: &str| format!("Response {number}: {label}\n[ChooseYesNo(\"Sure?\")] text: {label}\n");
    let old = format!("code: main\n{}{}", branch(1, "Left"), branch(2, "Right"));
    assert_eq!(
        after_edit(&old, &["2"], &format!("code: main\n{}{}", branch(1, "Right"), branch(2, "Left")), "yes"),
        ["Right"]
    );
    assert_eq!(after_edit(&old, &["2"], &format!("code: main\n{}", branch(2, "Left")), "yes"), DROPPED);
}

#[test]
fn twin_questions_resume_only_in_a_script_that_has_not_changed() {
    let ask = |word: &str| format!("[ChooseYesNo(\"Sure?\")] text: {word}\n");
    let old = format!("code: main\n{}{}", ask("first"), ask("second"));
    assert_eq!(after_edit(&old, &["no"], &format!("# A comment.\n\n{}", old.to_uppercase()), "yes"), ["SECOND"]);
    assert_eq!(after_edit(&old, &["no"], &format!("{old}text: more\n"), "yes"), DROPPED);
    assert_eq!(after_edit(&old, &["no"], &format!("code: main\n{}", ask("first")), "yes"), DROPPED);
}

#[test]
fn locals_loops_and_held_operands_follow_their_names() {
    let old = "code: main\nx = 7\nforeach n in List(1, 2) {\nsum += n * Ask(x)\n}\ntext: <sum>\ncode: Ask(most)\nreturn ChooseNumber(\"?\", 1, most)\n";
    let new = old
        .replace("x = 7", "y = 0\nx = 8")
        .replace("Ask(most)\n", "Ask(most)\nz = 1\n")
        .replace("<sum>", "<sum> <x>")
        .replace("n * ", "n*");
    assert_eq!(after_edit(old, &["3"], &new, "7"), ["17 7"]);
}

#[test]
fn renamed_carries_names_over_and_retired_silences_a_loss() {
    let old = "code: main\ngold = 9\ntrigger tax\ntrigger toll\nx = Ask(gold)\ncode: Ask(n)\nreturn ChooseYesNo(\"?\")\nnews: tax\nnews: toll\n";
    let new = "code: main\nx = Query(silver)\ncode: Query(n)\nreturn ChooseYesNo(\"?\")\nnews: levy\ntext: <silver>\n\
               renamed gold to silver\nrenamed tax to levy\nrenamed Ask to Query\n";
    assert_eq!(after_edit(old, &[], new, "yes"), ["warning: script-gone", "9"]);
    assert_eq!(after_edit(old, &[], &format!("{new}retired toll\n"), "yes"), ["9"]);
}

#[test]
fn a_new_start_script_runs_once_after_the_waiting_run() {
    let old = "code: opening\n@start\ntext: old\ncode: main\nResponse 1: Go.\ntext: gone\n";
    assert_eq!(after_edit(old, &[], &format!("code: patch\n@start\ntext: new\n{old}"), "1"), ["gone", "new"]);
}

/// A tree of questions. Each is followed by a line that says which it was, so a run in the wrong branch shows.
#[derive(Clone, Debug)]
enum Step {
    Ask(u32),
    Menu(u32, Vec<(u8, Vec<Step>)>),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let ask = any::<u32>().prop_map(Step::Ask);
    let step = ask.prop_recursive(3, 20, 3, |inner| {
        let responses = prop::collection::btree_map(0..5_u8, prop::collection::vec(inner, 0..3), 1..4);
        (any::<u32>(), responses).prop_map(|(id, responses)| Step::Menu(id, responses.into_iter().collect()))
    });
    prop::collection::vec(step, 1..4)
}

/// With `luck`, steps and responses are dropped, moved and renumbered, and new ones are added.
fn written(steps: &[Step], luck: &mut dyn FnMut(u8) -> bool) -> String {
    let mut pieces = Vec::new();
    for step in steps {
        pieces.extend(luck(5).then(|| "[ChooseYesNo(\"New?\")] text: new\n".to_owned()));
        pieces.push(match step {
            _ if luck(6) => String::new(),
            Step::Ask(id) => format!("x = ChooseYesNo(\"Sure of {}?\")\ntext: {id}\n", id % 3),
            Step::Menu(id, responses) => {
                let mut responses: Vec<_> =
                    responses.iter().enumerate().filter(|(at, _)| *at == 0 || !luck(5)).map(|(_, kept)| kept).collect();
                responses.rotate_left(usize::from(luck(3)));
                let response = |((label, body), number): (&(u8, Vec<Step>), u32)| {
                    format!("Response {number}: Way {label}\n{{\ntext: {id}\n{}}}\n", written(body, luck))
                };
                responses.into_iter().zip(1..).map(response).collect::<String>() + "x = 0\n"
            }
        });
    }
    pieces.rotate_left(usize::from(luck(4) && !steps.is_empty()));
    pieces.concat()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn an_edited_script_resumes_at_the_same_question_or_drops_the_run(
        steps in steps(),
        answers in 0..4_usize,
        rolls in prop::collection::vec(any::<u8>(), 64),
    ) {
        let mut rolls = rolls.into_iter().cycle();
        let [old, new] = [false, true].map(|is_edited| {
            format!("code: main\n{}", written(&steps, &mut |odds| is_edited && rolls.next().unwrap() % odds == 0))
        });
        let answer = |play: &mut Playthrough| said(&play.send(Command::answer(1)).or_else(|_| play.send(Command::answer(true))).unwrap());
        let mut play = new_world(&game(&[("a.osl", &old)]), 1);
        play.send(Command::run("main")).unwrap();
        for _ in 0..answers {
            play.is_waiting().then(|| answer(&mut play));
        }
        if play.is_waiting() {
            let mut edited = reopen(&game(&[("a.osl", &new)]), &play.save().unwrap());
            let opening = said(&edited.send(Command::resume()).unwrap());
            if edited.is_waiting() {
                prop_assert_eq!(&answer(&mut edited)[0], &answer(&mut play)[0], "{}\n{}", old, new);
            } else {
                prop_assert_eq!(opening, DROPPED);
            }
        }
    }
}
