//! Saves that outlive edits to their scripts.

use thorp::Command;

use crate::support::{game, new_world, reopen, said};

/// Plays `main` of one script with some answers, and goes on from its save in another.
fn after_edit(old: &str, answers: &[&str], new: &str, answer: &str) -> Vec<String> {
    let mut play = new_world(&game(&[("a.osl", old)]), 1);
    play.send(Command::run("main")).unwrap();
    answers.iter().for_each(|answer| drop(play.send(Command::answer(*answer)).unwrap()));
    let mut play = reopen(&game(&[("a.osl", new)]), &play.save().unwrap());
    let mut events = play.send(Command::Resume).unwrap();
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
