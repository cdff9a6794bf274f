//! Reading and writing world files and settings.

use thorp::Command;

use crate::support::{Folder, game, new_world, reopen, said, snapshot};

#[test]
fn mistakes_in_a_world_or_its_settings_are_refused_with_their_lines() {
    let cases = [
        (
            "w.toml",
            "[clok]\nyear = 2\n[clock]\nseason = \"Frie\"\n[clan]\nname = \"Elk\"\n",
        ),
        (
            "w.toml",
            "[clan.elk]\nchief = \"@assa\"\nfounded = 1999-10-01\nluck = nan\n[person.asa]\nkind = \"chief\"\n[person.ELK]\n",
        ),
        (
            "w.toml",
            "[clan.elk]\nname = Elk\ncattle = 1\ncattle = 2\n[clan.boar\n",
        ),
        (
            "w.toml",
            "[clock]\nhuor = 3\n[vars]\nx = 1\n[item.gold]\n[engine]\nsede = 1\n",
        ),
        ("w.toml", "format = 3\nanything = 1\n"),
        (
            "g/thorp.toml",
            "subjet = \"us\"\n[calendar]\ndays_per_season = 0\n[deck]\nrepeat_after = 5\n[limits]\nstep = 5\n",
        ),
    ];
    let reports = cases.map(|(name, text)| {
        Folder::with(&[("g/a.osl", "gold = 1\n"), ("w.toml", ""), (name, text)])
            .thorp("run g --world w.toml")
            .ends(1)
            .err
    });
    snapshot("world_errors", &reports.join("\n"));
}

#[test]
fn every_kind_of_value_survives_a_save() {
    let script = "code: make\nr = Record\nr.(\"odd key.\\\"\") = List(\"@elk\", \"“a”\\nb\\\\\", make, elk, 1 / 3, 3000000000 * 3000000000, false, List())\n\
                  kept = r\ndeep = List(1)\nforeach i in Range(2, 100) { deep = List(deep) }\nmade = Create('clan)\n\
                  code: compare\nk = kept\nd = deep\ncall make\ntext: <(k = kept)> <(d = deep)> <made.id> <elk.legend.(\"A\")> <elk.legend.a>\n";
    let game = game(&[
        ("a.osl", script),
        (
            "world.toml",
            "[clan.elk]\nlegend = { a = 1, A = 2 }\nunused = \"kept\"\n",
        ),
    ]);
    let mut play = new_world(&game, u64::MAX);
    play.send(Command::run("make")).unwrap();
    let save = play.save().unwrap();
    assert!(save.contains("unused = \"kept\""));
    let mut play = reopen(&game, &save);
    assert_eq!(play.save().unwrap(), save);
    assert_eq!(
        said(&play.send(Command::run("compare")).unwrap()),
        ["true true clan-2 2 1"]
    );
}

#[test]
fn a_var_gives_its_value_only_while_the_world_has_none() {
    let old = game(&[(
        "a.osl",
        "var toll = 1\nvar gold = 1\nvar debt = 1\ngold = 1\ndebt = 2\ndebt = nothing\n",
    )]);
    let mut play = new_world(&old, 1);
    play.send(Command::run("a")).unwrap();
    let new = game(&[(
        "a.osl",
        "var toll = 5\nvar gold = 5\nvar debt = 5\ntext: <toll> <gold> <debt>\n",
    )]);
    assert_eq!(
        said(
            &reopen(&new, &play.save().unwrap())
                .send(Command::run("a"))
                .unwrap()
        ),
        ["5 1 5"]
    );
}

#[test]
fn the_settings_change_the_subject_the_calendar_and_the_draw() {
    let settings = "subject = \"ship\"\n[calendar]\nseasons = [\"Wet\", \"Dry\"]\ndays_per_season = 2\n[deck]\nscenes_per_season = 2\nrepeat_after = \"0 days\"\n";
    let script = "scene: sail\n[true], mayRepeat\ntext: <.crew> <Season> <Year> <NextWetSeason>\n";
    let game = game(&[
        ("thorp.toml", settings),
        ("a.osl", script),
        ("world.toml", "[boat.ship]\ncrew = 4\n"),
    ]);
    let events = new_world(&game, 1)
        .send(Command::advance("4 days"))
        .unwrap();
    assert_eq!(
        said(&events),
        ["4 Dry 1 1", "4 Dry 1 1", "4 Wet 2 0", "4 Wet 2 0"]
    );
}

#[test]
fn a_world_s_own_name_wins_over_a_builtin() {
    let game = game(&[
        ("a.osl", "text: <Saga> <Season> <Season()>\n"),
        (
            "world.toml",
            "[vars]\nseason = \"open\"\n[person.saga]\nname = \"Saga\"\n",
        ),
    ]);
    assert_eq!(
        said(&new_world(&game, 1).send(Command::run("a")).unwrap()),
        ["Saga open Sea"]
    );
}

#[test]
fn an_id_keeps_its_spelling_beside_a_kind_or_a_property_of_its_name() {
    let world = "[guild.Guild]\n[guild.Dues]\ndues = 1\n";
    let folder = Folder::with(&[
        ("w.toml", world),
        ("a.osl", "foreach g in All('guild) {\ntext: <g.id>\n}\n"),
    ]);
    folder
        .thorp("run a.osl --world w.toml --seed 1")
        .ends(0)
        .prints("Guild\nDues\n");
}
