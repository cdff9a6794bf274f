//! Rules on verbs, time, darkness, doors, people, and what players type for them.

use thorp::{Command, Event};

use crate::support::{Folder, game, new_world, reopen, said, snapshot};

const TYPES: &str = include_str!("catalogue/adventure.dat");

const HALL: &str = "[person.player]\nname = \"Asa\"\nat = \"@hall\"\npurse = 5\n[location.hall]\n";

/// A hall with items, each written as `type`, `type@holder` or `id:type@holder`.
fn hall(more: &str, items: &str, files: &[(&str, &str)]) -> Folder {
    let mut world = format!("{HALL}{more}\n[item]\n");
    for (number, item) in items.split_whitespace().enumerate() {
        let (item, holder) = item.split_once('@').unwrap_or((item, "hall"));
        let usual = format!("item{number}");
        let (id, kind) = item.split_once(':').unwrap_or((&usual, item));
        let kind = kind.replace('_', " ");
        world += &format!("{id} = {{ type = \"{kind}\", at = \"@{holder}\" }}\n");
    }
    let folder = Folder::with(&[("g/types.dat", TYPES), ("g/world.toml", &world)]);
    for (name, text) in files {
        folder.write(&format!("g/{name}"), text);
    }
    folder
}

/// Commands are parted by `|`.
fn played(folder: &Folder, flags: &str, commands: &str) -> String {
    folder.dialogue(
        &format!("g{flags}"),
        &commands.split('|').collect::<Vec<_>>(),
    )
}

#[test]
fn a_rule_holds_however_its_thing_is_named() {
    let folder = hall(
        "props = [{ type = \"table\" }, { type = \"peg\" }]",
        "idol pebble burr@player ring@player cape@player",
        &[],
    );
    let commands = "take all|get idol and pebble|put idol on table|drop all|put down burr|take ring, cape\
        |wear ring|drop ring|put ring on table|hang cape on peg|take all off peg|loop cape over peg\
        |loop pebble over peg|do player.blessed = true|put idol on table|drop ring|look|look table";
    snapshot("adventure_rules", &played(&folder, " --builder", commands));
}

#[test]
fn hooks_see_every_command_and_may_refuse_it() {
    let script = "code: seen(verb, target, thing)\n@beforeAction\nTell(player, \"(<verb> <List() + thing + target>)\")\n\
        [verb = 'eat] {\ntries += 1\nScold()\ntries = 100\n}\ncode: Scold\nRefuse(\"Later.\")\n\
        code: worked(a, b)\n@afterAction\nTell(a, \"(did <b>)\")\n\
        action: jump\nResponse: High.\ntext: Up.\naction: fly\nneeds [false] \"No wings.\"\n\
        code: stray\nRefuse(\"No.\")\n";
    let folder = hall("", "apple apple", &[("a.osl", script)]);
    let commands = "x apple|i|w|xyzzy|take banana|pick up apples|eat apple|= tries|undo|= tries + 0|fly|jump|look|1|run stray";
    snapshot("adventure_hooks", &played(&folder, " --builder", commands));
}

#[test]
fn nothing_hidden_or_in_the_dark_is_seen() {
    let more = "components = [\"dark\", \"drip\"]\ndescription = \"Damp.\"\nprops = [{ type = \"cobweb\" }]";
    let drip =
        "component_type \"drip\" { DESCRIPTION \"<Count(ItemsAt(self))> things lie about.\" }";
    let folder = hall(
        more,
        "candle@player shroud@box box:chest ghost",
        &[("more.dat", drip)],
    );
    let commands = "open chest|light candle|look|look cobweb|look ghost|open chest|look|take shroud\
        |do Destroy(item1)|put candle in chest|close chest|open chest|wait 1 hour|do hall.light = 5|look";
    snapshot("adventure_seeing", &played(&folder, " --builder", commands));
}

const VAULT: &str = "exits = { east = \"@vault\" }\n\
    props = [{ type = \"door\", id = \"slab\", exit = \"east\", key = \"@iron\", locked = true }, { type = \"table\" }]\n\
    [location.vault]\ncomponents = [\"dark\"]\nexits = { west = \"@hall\" }";

#[test]
fn a_door_is_one_thing_on_both_sides() {
    let folder = hall(VAULT, "iron:key apple@player", &[]);
    let commands = "e|why east|open door|unlock door|apple|unlock door with banana|open door with banana|unlock door with key\
        |take key|lock door|unlock door|go through door|close door|do slab.open = false|w|lock east door|close door\
        |lock it|why vault.west|why slab.open";
    snapshot("adventure_doors", &played(&folder, " --builder", commands));
}

const GROCER: &str = "[person.mabel]\ntype = \"grocer\"\nname = \"Mabel\"\nat = \"@hall\"\ntalk = \"chat\"\n\
    [person.orm]\nname = \"Orm\"\nat = \"@hall\"\ntalk = 3";
const CHAT: (&str, &str) = (
    "a.osl",
    "scene: chat\nsay speaker: Morning.\ncode: fight(a, b)\n@onAttack\nTell(a, \"<b> ducks.\")\n",
);

#[test]
fn people_talk_take_gifts_and_trade() {
    let items = "apple@mabel apple@mabel apple@mabel cape@orm pebble@player key@player";
    let commands = "talk to mabel|talk to orm|ask mabel|ask mabel about golden things|tell her about the idol\
        |ask mabel about rain|ask about the pebble|ask orm about rain|look cape|take cape|wear cape|eat apple|look mabel|buy cape|buy apples\
        |buy apple from orm|sell key|sell apple|give key to orm|give mabel key|give pebble|attack orm|attack me|look me";
    snapshot(
        "adventure_people",
        &played(&hall(GROCER, items, &[CHAT]), "", commands),
    );
}

#[test]
fn all_of_it_can_be_played_in_spanish() {
    let folder = hall(
        &format!("{VAULT}\n{GROCER}"),
        "iron:key apple@mabel box:chest",
        &[CHAT],
    );
    let commands = "este|destrancar puerta|coger todo menos apple|destrancar la puerta luego abrir cofre|poner key sobre la mesa\
        |mirar|hablar con Mabel|preguntar a Mabel por idol|mirar Mabel|comprar apple|repetir|dar apple a Orm|hora|este";
    snapshot(
        "adventure_spanish",
        &played(&folder, " --language es", commands),
    );
}

#[test]
fn players_type_as_they_like() {
    let more = "exits = { time = \"@hall\", up = \"@hall\" }\n[person.north]\nname = \"Mr. North\"\nat = \"@hall\"";
    let folder = hall(more, "apple apple apple key cape", &[]);
    let commands = "g|take five apples|drop all but apples|drop two apples and then take key, cape. i|take banana then i\
        |look Mr. North|drop key. up|time|save one.toml|eat all|again|load one.toml|i|load|restart|i|exit|i";
    snapshot("adventure_typing", &played(&folder, "", commands));
}

#[test]
fn things_are_worded_as_english_has_them() {
    let types = r#"item_type "boots" { feature "wear" { BODY_PART "feet" } }  item_type "water" {}  item_type "ox" {}
        item_type "broken tiles" {}  item_type "hammer" { SHORT "Orm's hammer"  MATERIALS "iron" }
        npc_type "smith" { SENTIENT true }
        prop_type "lever" { action "pull" { do { trigger rumble } }  action "pat" {} }
        prop_type "stand" { action "stack" { VERBS "put on"  ME "You stack <self> on <target>." } }"#;
    let script =
        "code: opening\n@start\nhand = Spawn('smith, hall)\nscene: rumble\ntext: Rumble.\n";
    let folder = hall(
        "exits = { west = \"@hall\" }\nprops = [{ type = \"lever\" }, { type = \"stand\" }]",
        "boots water water ox ox broken_tiles broken_tiles hammer cape@player",
        &[("more.dat", types), ("a.osl", script)],
    );
    let commands = "take hammer|take two lots of water|look me|do Act(hand, \"west\")|pull lever|pat lever|put on cape|put stand on lever";
    snapshot(
        "adventure_wording",
        &played(&folder, " --builder", commands),
    );
}

#[test]
fn a_feature_that_stands_twice_counts_twice_and_a_lapsed_one_comes_off() {
    let types = r#"item_type "pole" { feature "wear" { BODY_PART "hand" }  feature "wear" { BODY_PART "off hand" } }
        item_type "shield" { feature "wear" { BODY_PART "off hand" } }
        item_type "cap" { feature "wear" { BODY_PART "head"  when [Hour < 1] } }
        item_type "horn" { feature "produce" { ITEM_TYPE "apple" }  feature "produce" { ITEM_TYPE "key" } }"#;
    let folder = hall(
        "",
        "pole@player shield@player cap@player horn@player",
        &[("more.dat", types)],
    );
    let commands = "wear pole|wear shield|remove pole|wear shield|wear pole|wear cap|wait 2 hours|remove cap|use horn";
    snapshot("adventure_features", &played(&folder, "", commands));
}

#[test]
fn a_games_own_names_keep_their_meaning() {
    let types = r#"feature_type "hidden" { param "TAG" number }
        feature_type "supporter" { action "cheer" {} }
        component_type "dark" {}
        prop_type "door" { TIMER 3  action "chat" { VERBS "talk"  ME "It creaks." } }
        item_type "gun" { feature "hidden" { TAG 4 }  feature "produce" { ITEM_TYPE "gate" }  action "load" { ME "Click." } }"#;
    let more = "components = [\"dark\"]\nexits = { east = \"@yard\" }\nprops = [{ type = \"door\", exit = \"east\" }, { type = \"table\" }]\n\
        [location.yard]\nexits = { west = \"@hall\" }\n[person.orm]\nat = \"@yard\"\ntimetable = \"Mondays\"";
    let folder = hall(more, "gun", &[]);
    folder.write("g/types.dat", types);
    let commands = "look table|talk to door|load gun|use gun|put gun on table|east";
    snapshot("adventure_own_names", &played(&folder, "", commands));
}

#[test]
fn commands_take_time_once_and_only_when_they_work() {
    let more = "exits = { up = \"@hall\" }\nprops = [{ type = \"clock\" }]";
    let minutes_after = |settings: &str, commands: &str| {
        let folder = hall(more, "apple apple idol", &[("thorp.toml", settings)]);
        let dialogue = played(&folder, " --builder", &format!("{commands}|= Minute"));
        dialogue.lines().last().unwrap().to_owned()
    };
    let timed = "[calendar]\naction_minutes = 3\nwalk_minutes = 5";
    assert_eq!(
        minutes_after(timed, "look|i|take idol|xyzzy|down|do Act(player, \"up\")"),
        "0"
    );
    assert_eq!(minutes_after(timed, "take apples|up|jog clock"), "15");
    assert_eq!(minutes_after("", "take apples|up|jog clock"), "7");
}

#[test]
fn a_timer_that_an_update_adds_counts_from_then_and_one_that_fails_is_reported_once() {
    let world = format!("{HALL}[item.bomb]\ntype = \"bomb\"\nat = \"@hall\"");
    let with = |body: &str| {
        game(&[
            ("a.dat", &format!("item_type \"bomb\" {{ {body} }}")),
            ("world.toml", &world),
        ])
    };
    let mut play = new_world(&with(""), 1);
    play.send(Command::advance("2 hours")).unwrap();
    let timer = "timer \"fuse\" { AFTER \"10 minutes\"  ME \"Bang at <Hour>:<Minute>.\"  do { x = 1 / 0 } }";
    let mut play = reopen(&with(timer), &play.save().unwrap());
    let events = play.send(Command::advance("1 day")).unwrap();
    let errors = events
        .iter()
        .filter(|event| matches!(event, Event::Error(_)));
    assert_eq!(errors.count(), 1);
    assert!(
        matches!(&events[0], Event::Message { text, .. } if text == "Bang at 2:10."),
        "{:?}",
        said(&events)
    );
}

#[test]
fn dig_makes_a_location_that_write_keeps() {
    let folder = hall("", "", &[]);
    let commands = "dig n attic|dig north loft|dig sideways loft|n|dig down hall|dig up hall|write";
    let dialogue = played(&folder, " --builder", commands);
    snapshot("adventure_dig", &(dialogue + &folder.read("g/world.toml")));
}

#[test]
fn check_names_the_settings_that_would_do_nothing() {
    let more = "poi = \"entrance\"\nexits = { east = \"@road\" }\n\
        props = [\n  { type = \"door\", exit = \"eats\", key = \"irn\" },\n  { type = \"chair\", material = \"metl\" },\n]\n\
        [location.road]\nexits = { west = \"@hall\" }\n[area.town]\n\
        [job.watch]\narea = \"@town\"\nworkplace = \"@hall\"\n\
        timetable = [\n  { hour = 7, to = \"work\", when = \"Fair\", says = \"$name$ leaves.\" },\n  { hour = 7, to = \"work\" },\n]\n\
        [person.tom]\nat = \"@hall\"\ntalk = \"caht\"\n\
        timetable = [{ hour = 7, minute = 60, to = \"@road\", when = \"Fiar\" }]";
    let files = [
        (
            "a.osl",
            "define Fair = Day = 2\nscene: chat\n[true]\ntext: Hm.\n",
        ),
        (
            "types.dat",
            "item_type \"key\" {}\nnpc_type \"guard\" { SENTIENT true  COMPONENTS \"guard\" }",
        ),
    ];
    snapshot(
        "adventure_warnings",
        &hall(more, "iron:key", &files).thorp("check g").ends(0).err,
    );
}
