//! Faults that writers really make, planted in copies of scripts/valley, and the tool that finds each.

use crate::support::{Folder, project};

/// A file of the game, a text in it, what that is changed to, and what the report must say.
type Fault = (&'static str, &'static str, &'static str, &'static str);

const FOR_CHECK: [Fault; 11] = [
    (
        "story/feud.osl",
        "[bitterness <= 2",
        "[biterness <= 2",
        "did you mean `bitterness`?",
    ),
    (
        "scenes/village.osl",
        "[Season = 'Frost AND .cattle >= 10]",
        "[Season = 'Forst AND .cattle >= 10]",
        "Forst",
    ),
    (
        "scenes/village.osl",
        "It weighs twelve pounds. [2]",
        "It weighs twelve pounds. [4]",
        "recommends response 4",
    ),
    (
        "story/feud.osl",
        "trigger scene_PearEnd 9 seasons with grower, nemesis",
        "",
        "scene_PearEnd",
    ),
    (
        "story/feud.osl",
        "trigger scene_PearMoot",
        "trigger scene_PearMot",
        "did you mean `scene_PearMoot`?",
    ),
    ("rules/year.osl", "@eachSeason", "@eachSeson", "eachSeason"),
    (
        "rules/year.osl",
        "code: fragment_famineWillChange",
        "code: fragment_famineWillChnage",
        "fragment_famineWillChange",
    ),
    (
        "scenes/village.osl",
        "judge from Advisors by 'lore",
        "judge from Advisors by 'lroe",
        "lroe",
    ),
    ("world/village.toml", "east = \"@smithy\", ", "", "smithy"),
    (
        "world/village.toml",
        "types = { brewer = 1 }",
        "types = { brewre = 1 }",
        "did you mean `brewer`?",
    ),
    (
        "catalogue/things.dat",
        "  feature \"wear\" { BODY_PART \"shoulders\" }\n",
        "",
        "needs the feature \"wear\"",
    ),
];

/// None of these stops another from being reached, so one copy holds them all.
const FOR_TEST: [Fault; 4] = [
    (
        "rules/year.osl",
        "Gain('silver, 1 + Count(Friends))",
        "Gain('silver, 200 / .cattle)",
        "division by zero",
    ),
    (
        "actions/abroad.osl",
        "[Fierce AND Enemies] The <First(Enemies)>",
        "[Fierce] The <First(Enemies).name>",
        "`First(Enemies)` is nothing",
    ),
    (
        "scenes/village.osl",
        "Gain('spears, 1)\n    Lose('cheer, 1)\n\n[Learned] There is a precedent",
        "goto scene_Inquest\n\n[Learned] There is a precedent",
        "nobody can fill the role `coroner`",
    ),
    (
        "scenes/village.osl",
        "awarded the pond.",
        "awarded the pond of <judge.spouse.name>.",
        "`judge.spouse` is nothing",
    ),
];
const INQUEST: &str = "scene: scene_Inquest\ncast coroner from Villagers where it.level > 90\ntext: <coroner> presides.\n";

const FOR_COMPAT: [Fault; 5] = [
    (
        "story/feud.osl",
        "bitterness",
        "grudge",
        "renamed bitterness to grudge",
    ),
    (
        "story/latecomers.osl",
        "news_SnailThanks",
        "news_Gratitude",
        "renamed news_SnailThanks to news_Gratitude",
    ),
    (
        "catalogue/things.dat",
        "item_type \"homing bell\"",
        "item_type \"cow bell\"",
        "renamed \"homing bell\" to \"cow bell\"",
    ),
    (
        "story/opening.osl",
        "ChooseName(\"",
        "ChooseYesNo(\"Ready?\") AND ChooseName(\"",
        "would lose its run",
    ),
    (
        "thorp.toml",
        "\"Hay\"",
        "\"Summer\"",
        "renamed Hay to Summer",
    ),
];

fn valley_with(faults: &[Fault]) -> Folder {
    let (folder, mut unvisited) = (Folder::with(&[]), vec![project("scripts/valley")]);
    while let Some(path) = unvisited.pop() {
        match std::fs::read_dir(&path) {
            Ok(entries) => unvisited.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => {
                let name = path
                    .strip_prefix(project("scripts/valley"))
                    .unwrap()
                    .display();
                let text = std::fs::read_to_string(&path)
                    .unwrap()
                    .replace("\r\n", "\n");
                ["old", "new"]
                    .iter()
                    .for_each(|copy| folder.write(&format!("{copy}/{name}"), &text));
            }
        }
    }
    for (file, sound, faulty, _) in faults {
        let text = folder.read(&format!("new/{file}"));
        assert!(text.contains(sound), "{file} no longer has {sound:?}");
        folder.write(&format!("new/{file}"), text.replace(sound, faulty));
    }
    folder
}

#[test]
fn check_finds_slips_of_the_pen() {
    for fault in FOR_CHECK {
        valley_with(&[fault])
            .thorp("check new --deny-warnings")
            .ends(1)
            .reports(fault.3);
    }
}

#[test]
fn test_finds_what_only_play_shows() {
    let folder = valley_with(&FOR_TEST);
    folder.write("new/inquest.osl", INQUEST);
    let ran = folder.thorp("test new --seed 1 --runs 1 --years 2").ends(1);
    FOR_TEST.iter().fold(ran, |ran, fault| ran.reports(fault.3));
}

#[test]
fn compat_finds_what_would_break_a_save() {
    for fault in FOR_COMPAT {
        let report = valley_with(&[fault]).thorp("compat old new").ends(1).out;
        assert!(report.contains(fault.3), "no {:?} in:\n{report}", fault.3);
    }
}
