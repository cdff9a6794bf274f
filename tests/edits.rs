//! Saves that outlive edits to their scripts.

use thorp::Command;

use crate::support::{game, new_world, reopen, said};

/// Plays `main` of one script with some answers, and goes on from its save in another.
fn after_edit(old: &str, answers: &[&str], new: &str, answer: &str) -> Vec<String> {
    let mut play = new_world(&game(&[("a.osl", old)]), 1);
    play.send(Command::run("main")).unwrap();
    answers
        .iter()
        .for_each(|answer| drop(play.send(Command::answer(*answer)).unwrap()));
    let mut play = reopen(&game(&[("a.osl", new)]), &play.save().unwrap());
    let mut events = play.send(Command::resume()).unwrap();
    if play.is_waiting() {
        events.extend(play.send(Command::answer(answer)).unwrap());
    }
    said(&events)
}

const NOTHING: [&str; 0] = [];
const DROPPED: [&str; 1] = ["warning: run-dropped"];

#[test]
fn a_menu_is_followed_past_a_new_one() {
    let old = "code: main\nResponse 1: Fight.\nResponse 2: Flee.\n";
    let new = "code: main\nResponse 1: Nap.\n{\n}\ntext: So.\nResponse 1: FLEE.\ntext: fled\nResponse 2: Talk.\n";
    assert_eq!(after_edit(old, &[], new, "1"), ["fled"]);
}

#[test]
fn a_menu_that_is_wholly_reworded_resumes_and_one_that_is_replaced_does_not() {
    let old = "code: main\nResponse 1: Fight.\ngold += 1\nResponse 2: Flee.\n";
    assert_eq!(
        after_edit(
            old,
            &[],
            "code: main\nResponse 1: Nap.\ngold += 1\nResponse 2: Talk.\n",
            "1"
        ),
        NOTHING
    );
    assert_eq!(
        after_edit(
            old,
            &[],
            "code: main\nResponse 1: Nap.\nrested = true\nResponse 2: Talk.\n",
            "1"
        ),
        DROPPED
    );
    assert_eq!(
        after_edit(old, &[], "code: main\nResponse 1: Nap.\n", "1"),
        DROPPED
    );
}

#[test]
fn a_question_is_known_by_its_enclosing_responses_and_not_by_their_numbers() {
    let branch = |number: u32, label: &str| {
        format!("Response {number}: {label}\n[ChooseYesNo(\"Sure?\")] text: {label}\n")
    };
    let old = format!("code: main\n{}{}", branch(1, "Left"), branch(2, "Right"));
    assert_eq!(
        after_edit(
            &old,
            &["2"],
            &format!("code: main\n{}{}", branch(1, "Right"), branch(2, "Left")),
            "yes"
        ),
        ["Right"]
    );
    assert_eq!(
        after_edit(
            &old,
            &["2"],
            &format!("code: main\n{}", branch(2, "Left")),
            "yes"
        ),
        DROPPED
    );
}

#[test]
fn twin_questions_are_told_apart_by_their_order_and_their_neighbours() {
    let ask = |word: &str| format!("x = ChooseYesNo(\"Sure?\")\ntext: {word}\n");
    let script = |words: &[&str]| {
        format!(
            "code: main\n{}",
            words.iter().map(|word| ask(word)).collect::<String>()
        )
    };
    let old = script(&["first", "second"]);
    assert_eq!(
        after_edit(
            &old,
            &["no"],
            &format!("# A comment.\n\n{}", old.to_uppercase()),
            "yes"
        ),
        ["SECOND"]
    );
    assert_eq!(
        after_edit(&old, &["no"], &script(&["one", "two"]), "yes"),
        ["two"]
    );
    assert_eq!(
        after_edit(&old, &["no"], &script(&["new", "first", "second"]), "yes"),
        ["second"]
    );
    assert_eq!(
        after_edit(&old, &["no"], &script(&["second", "third"]), "yes"),
        ["second"]
    );
    assert_eq!(
        after_edit(&old, &[], &script(&["second", "third"]), "yes"),
        DROPPED
    );
    assert_eq!(
        after_edit(&old, &["no"], &script(&["first"]), "yes"),
        DROPPED
    );
}

#[test]
fn a_page_that_is_added_to_a_book_is_not_skipped() {
    let book = |pages: &[&str]| {
        let pages = pages
            .iter()
            .map(|page| format!("text: {page}\nResponse 1: Continue\n{{\n}}\n"));
        format!("code: main\n{}", pages.collect::<String>())
    };
    let (old, new) = (
        book(&["Dawn", "Noon", "Night"]),
        book(&["Dawn", "Morning", "Noon", "Night"]),
    );
    assert_eq!(after_edit(&old, &[], &new, "1"), ["Morning"]);
    assert_eq!(after_edit(&old, &["1"], &new, "1"), ["Night"]);
}

#[test]
fn a_run_goes_on_only_under_the_guard_that_it_was_under() {
    let ask = "{\nResponse 1: Go on.\ntext: on\n}\n";
    let after = |old: &str, new: &str| {
        let [old, new] =
            [old, new].map(|head| format!("var gold = 9\ncode: main\n{}", head.replace('…', ask)));
        after_edit(&old, &[], &new, "1")
    };
    for (old, new) in [
        ("[gold > 3] …", "[gold < 3] …"),
        ("[gold = 9] …", "[gold = 8] …"),
        ("[gold] …", "…"),
        ("…", "[gold] …"),
        ("[gold] …", "while [gold] …"),
        (
            "if [gold] then … else { x = 1 }",
            "if [gold] then { x = 1 } else …",
        ),
        (
            "if [war] then { x = 1 } else …",
            "if [peace] then { x = 1 } else …",
        ),
        ("[name <> \"Asa\"] …", "[name <> \"Orm\"] …"),
        ("[gold > 3] …[gold > 30] …", "[gold > 30] …"),
        ("foreach n in List(1) …", "foreach n in All('clan) …"),
    ] {
        assert_eq!(after(old, new), DROPPED, "{old} to {new}");
    }
    for (old, new) in [
        ("[gold > 3] …", "if [GOLD>3] then … else { x = 1 }"),
        ("[gold > 3] …", "[gold > 4.5] …"),
        ("[gold > 3] …", "[silver > 3] …renamed gold to silver\n"),
        (
            "[gold] …",
            "[NOT poor] …renamed \"[gold]\" to \"[NOT poor]\"\n",
        ),
        ("[gold] …", "if [war] then { x = 1 } else if [gold] then …"),
        ("foreach n in List(1) …", "foreach turn in List(2) …"),
    ] {
        assert_eq!(after(old, new), ["on"], "{old} to {new}");
    }
}

#[test]
fn a_reworded_prompt_is_shown_as_it_is_now() {
    let old = "code: main\nway = ChooseName(\"Where to?\", \"north\")\ntext: <way>\n";
    assert_eq!(
        after_edit(old, &[], &old.replace("north", "east"), ""),
        ["east"]
    );
}

#[test]
fn renamed_locals_keep_their_values() {
    let old = "code: main\nx = 1\ny = 2\nforeach n in List(7) {\nPay(50, 3)\ncall tally\ntext: <n> <x> <y>\n}\n\
               code: Pay(cost, t)\nResponse 1: Pay.\ntext: Paid <cost> in <t>.\n\
               code: tally\nk = 4\nResponse 1: Count.\ntext: <k>\n";
    let chained = old
        .replace('y', "z")
        .replace("Paz", "Pay")
        .replace("tallz", "tally")
        .replace("x =", "y =")
        .replace("<x>", "<y>");
    let new = chained
        .replace("cost", "price")
        .replace(", t)", ", times)")
        .replace("<t>", "<times>");
    let new = new
        .replace("k = ", "j = ")
        .replace("<k>", "<j>")
        .replace("foreach n", "foreach day")
        .replace("<n>", "<day>");
    assert_eq!(after_edit(old, &[], &new, "1"), ["Paid 50 in 3."]);
    assert_eq!(after_edit(old, &["1"], &new, "1"), ["4", "7 1 2"]);
    assert_eq!(
        after_edit(
            old,
            &["1"],
            &old.replace("x =", "kept =").replace("<x>", "<kept>"),
            "1"
        ),
        ["4", "7 1 2"]
    );
}

#[test]
fn a_new_parameter_gets_what_the_call_gives_now() {
    let old = "code: main\nx = 2\nPay(50)\ncode: Pay(cost)\nResponse 1: Pay.\ntext: <cost>\n";
    let new = "code: main\nx = 2\nPay(x + 1, 60)\ncode: Pay(times, cost)\nResponse 1: Pay.\ntext: <cost> <times>\n";
    assert_eq!(after_edit(old, &[], new, "1"), ["50 3"]);
}

#[test]
fn a_new_role_is_cast_and_a_renamed_one_keeps_its_actor() {
    let world = "[person.asa]\nlore = 2\n[person.orm]\nlore = 1\n";
    let scene = |roles: &str, says: &str| {
        let script =
            format!("scene: main\n{roles}\nasa.lore = 0\nResponse 1: Go on.\ntext: {says}\n");
        game(&[("a.osl", &script), ("world.toml", world)])
    };
    let mut play = new_world(
        &scene("cast envoy from All('person) by 'lore", "<envoy>"),
        1,
    );
    play.send(Command::run("main")).unwrap();
    let save = play.save().unwrap();
    let two = scene(
        "cast guest from All('person) by 'lore\ncast host from All('person)",
        "<guest> <host>",
    );
    assert_eq!(
        said(&reopen(&two, &save).send(Command::answer(1)).unwrap()),
        ["asa orm"]
    );
    let impossible = scene(
        "cast envoy from All('person) by 'lore\ncast wolf from All('wolf)",
        "<envoy>",
    );
    assert_eq!(
        said(&reopen(&impossible, &save).send(Command::resume()).unwrap()),
        DROPPED
    );
}

#[test]
fn a_chain_of_renames_ends_at_a_name_that_was_in_use() {
    let after = |set: &str, renames: &str| {
        let mut play = new_world(&game(&[("a.osl", &format!("code: main\n{set}\n"))]), 1);
        play.send(Command::run("main")).unwrap();
        let new = game(&[(
            "a.osl",
            &format!("code: main\ntext: <(gold + 0)> <(silver + 0)> <(copper + 0)>\n{renames}\n"),
        )]);
        said(
            &reopen(&new, &play.save().unwrap())
                .send(Command::run("main"))
                .unwrap(),
        )
    };
    let both = "gold = 1\nsilver = 2";
    assert_eq!(
        after(both, "renamed silver to copper\nrenamed gold to silver"),
        ["0 1 2"]
    );
    assert_eq!(
        after(both, "renamed gold to silver\nrenamed silver to copper"),
        ["0 1 2"]
    );
    assert_eq!(
        after(both, "renamed gold to silver\nrenamed silver to gold"),
        ["2 1 0"]
    );
    assert_eq!(
        after(
            "gold = 1",
            "renamed gold to silver\nrenamed silver to copper"
        ),
        ["0 0 1"]
    );
    assert_eq!(
        after(
            "gold = 1",
            "renamed silver to copper\nrenamed gold to silver"
        ),
        ["0 1 0"]
    );
    assert_eq!(
        after(both, "renamed gold to silver"),
        ["warning: rename-clash", "1 2 0"]
    );
    assert_eq!(
        after(both, "renamed gold to copper\nrenamed silver to copper"),
        ["warning: rename-clash", "0 2 1"]
    );
}

#[test]
fn a_save_of_format_1_does_not_resume_where_another_branch_could_be_its_place() {
    let save = "format = 1\n[engine.run]\n[[engine.run.frames]]\nscript = \"main\"\nfingerprint = \"0\"\nstop = 0\n\
                menu = [{ number = 1, label = \"go on.\" }]\nlocals = [{ name = \"cost\", value = 5 }]\n";
    let after = |body: &str| {
        let mut play = reopen(
            &game(&[("a.osl", &format!("code: main(price)\n{body}"))]),
            save,
        );
        let command = if play.is_waiting() {
            Command::answer(1)
        } else {
            Command::resume()
        };
        said(&play.send(command).unwrap())
    };
    assert_eq!(
        after("[gold] {\nResponse 1: Go on.\ntext: <price>\n}\n"),
        ["5"]
    );
    assert_eq!(
        after("if [gold] then {\nResponse 1: Go on.\n} else {\nResponse 1: Limp.\n}\n"),
        DROPPED
    );
    assert_eq!(after("Response 1: Limp.\n"), DROPPED);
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
    assert_eq!(
        after_edit(old, &[], new, "yes"),
        ["warning: script-gone", "9"]
    );
    assert_eq!(
        after_edit(old, &[], &format!("{new}retired toll\n"), "yes"),
        ["9"]
    );
}

#[test]
fn a_new_start_script_runs_once_after_the_waiting_run() {
    let old = "code: opening\n@start\ntext: old\ncode: main\nResponse 1: Go.\ntext: gone\n";
    assert_eq!(
        after_edit(
            old,
            &[],
            &format!("code: patch\n@start\ntext: new\n{old}"),
            "1"
        ),
        ["gone", "new"]
    );
}
