//! The builder's commands, and what `write` does to the starting world.

use crate::support::{Folder, snapshot};

const WORLD: &str = r#"# The valley.
[person.player]
at = "@hall"   # for now

[location.hall]
props = [
  # Seats
  { type = "chair" },  # the old one
  { type = "chair", nailed = true },
  { type = "table" },  # keep last
]

[location.shop]
components = ["smithy"]
"#;

fn valley() -> Folder {
    Folder::with(&[("g/world.toml", WORLD)])
}

fn build(folder: &Folder, commands: &str) -> String {
    folder.typing("play g --builder --seed 1", commands).ends(0);
    folder.read("g/world.toml")
}

#[test]
fn each_command_says_what_it_did_or_why_not() {
    let commands = [
        "props add statue depicts=a heron color=grey id=heron",
        "props add chiar",
        "props add bed materail=metal",
        "props set 2 nailed=no",
        "tip chair 2",
        "props list",
        "props reset chair 2",
        "props reset heron color",
        "props remove sofa",
        "props set table",
        "props set table type=bed",
        "props remove table",
        "undo",
        "= Count(PropsAt(hall))",
        "teleport shpo",
        "teleport shop",
        "props set forge lit=true",
    ];
    snapshot(
        "builder_commands",
        &valley().dialogue("g --builder", &commands),
    );
}

#[test]
fn write_keeps_comments_and_layout_and_leaves_play_out() {
    let commands = "props remove chair 1\nprops set chair nailed= short=\"Orm's \\\"chair\\\"\"\nsit\nprops add bunk\n\
        do Spawn(\"bed\", hall)\nprops add rug\nundo\nteleport shop\nprops remove anvil\nprops add stool\nprops add bell\nwrite\n";
    let folder = valley();
    snapshot("builder_write", &build(&folder, commands));
    let seen = folder
        .typing("play g --builder", "teleport shop\n")
        .ends(0)
        .out;
    assert!(
        seen.ends_with(
            "You see a wooden stool, a bronze bell, a stone forge and a leather bellows.\n"
        ),
        "{seen}"
    );
}

#[test]
fn write_keeps_a_byte_order_mark_and_line_ends() {
    let (plain, windows) = (valley(), valley());
    let for_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    windows.write("g/world.toml", for_windows(WORLD));
    let commands = "props add bunk\nwrite\n";
    assert_eq!(
        build(&windows, commands),
        for_windows(&build(&plain, commands))
    );
}

#[test]
fn what_is_not_written_stays_out_of_the_files_and_is_mentioned() {
    let folder = valley();
    folder
        .typing("play g --builder", "props add bunk\nquit\n")
        .reports("were not written");
    assert_eq!(build(&folder, "props add bunk\nundo\nwrite\n"), WORLD);
}

#[test]
fn write_refuses_what_would_leave_the_game_unable_to_load() {
    let folder = Folder::with(&[
        ("g/world.toml", WORLD),
        ("g/a.osl", "code: opening\n@start\nCreate('cow)\n"),
    ]);
    folder
        .typing("play g --builder", "props set table owner=@cow-1\nwrite\n")
        .reports("cow-1");
    assert_eq!(folder.read("g/world.toml"), WORLD);
}

const JOBS: &str = r#"[area.town]
[location.field]
area = “@town”
exits = { süd = "@barn" }
[location.barn]
area = "@town"
[person.player]
at = "@field"

[job.farmers]
area = "@town"
workplace = "@field"
types = { farmer = 1 }
spots = ["@field"]  # so far
kit = { head = ["cap"] }
timetable = [
  { hour = 06, to = "work" },  # early
  # Lunch
  { Hour = 12, to = "home", says = "Food." },
  { hour = 18, to = "home" },
]

[job.millers]
area = "@town"
workplace = "@barn"
types = { farmer = 1 }

[job.millers.kit]
head = ["cap"]  # floury

[[job.millers.timetable]]
hour = 7  # late
to = "work"
"#;

#[test]
fn write_applies_only_the_hour_slot_or_spot_that_was_typed() {
    let types =
        "npc_type \"farmer\" { SENTIENT true }\nitem_type \"cap\" {}\nitem_type \"hoe\" {}\n";
    let folder = Folder::with(&[("g/world.toml", JOBS), ("g/a.dat", types)]);
    let commands = [
        "do farmers.timetable = nothing",
        "do farmers.spots = nothing",
        "do farmers.kit = nothing",
        "do millers.spots = All('location)",
        "do millers.timetable = nothing",
        "vacancy timetable farmers 9 barn Hay.",
        "vacancy timetable farmers 12 work",
        "vacancy timetable farmers 18 none",
        "vacancy timetable farmers 22 home",
        "vacancy spot farmers field",
        "vacancy spot farmers barn",
        "vacancy kit farmers hand hoe",
        "vacancy timetable millers 7 barn",
        "vacancy timetable millers 20 home",
        "vacancy spot millers barn",
        "vacancy kit millers hand hoe",
        "write",
    ];
    snapshot("builder_write_jobs", &build(&folder, &commands.join("\n")));
}

#[test]
fn a_new_prop_is_not_written_over_one_that_play_destroyed() {
    let commands =
        "do foreach p in PropsAt(hall) { Destroy(p) }\nreload\nprops add table color=red\nwrite\n";
    let added = "# keep last\n  { type = \"table\", color = \"red\" },";
    assert_eq!(
        build(&valley(), commands),
        WORLD.replace("# keep last", added)
    );
}
