//! Rooms that are written by hand for the driver, and the habits of particular mudlibs.

use crate::support::{Folder, snapshot};

const MACROS: &str = r##"#define EXTRA_INIT
#define ONE_EXIT(DEST, DIR, SH, LO, LIGHT)\
reset(arg) { if (!arg) set_light(LIGHT); }\
short() { if (set_light(0)) return SH; return "dark room"; }\
init() { add_action("move"); add_verb(DIR); EXTRA_INIT }\
move() { call_other(this_player(), "move_player", DIR + "#" + DEST); return 1; }\
long(str) {\
  if (set_light(0) == 0) { write("It is dark.\n"); return; }\
  write(LO); write("    The only obvious exit is " + DIR + ".\n");\
}
"##;

const MILL: &str = r##"
int door_is_open;
reset(arg) { if (arg) return; set_light(1); }
short() { return "The mill"; }
id(str) { return str == "wheel" || str == "mill wheel"; }
long(str) {
  if (str == "wheel" || str == "mill wheel") { write("It drips.\n"); return; }
  write("Flour hangs in the air.\n");
  if (door_is_open) write("The door is open.\n");
  if (call_other(this_player(), "query_level", 0) > 20) write("A wizard sees more.\n");
}
init() {
  add_action("walk", "north"); add_action("walk", "south");
  add_action("west"); add_verb("west"); add_action("east", "east");
  add_action("climb", "climb"); add_action("jump", "jump"); add_action("sing", "sing");
}
walk() {
  if (query_verb() == "north") this_player()->move_player("north#room/pond");
  else this_player()->move_player("south#room/loft");
  return 1;
}
west() {
  if (!door_is_open) { write("It is shut.\n"); return 1; }
  call_other(this_player(), "move_player", "west#room/pond");
}
climb(str) { if (str != "ladder") return 0; this_player()->move_player("up#room/loft"); }
jump() {
  if (random(2)) this_player()->move_player("down#room/pond");
  else this_player()->move_player("up#room/loft");
}
east() {
  if (this_player()->query_level() < 20) { write("No.\n"); return 1; }
  move_object(this_player(), "room/pond");
}
sing() { write("La.\n"); }
"##;

fn imported(folder: &Folder, rooms: &str, area: &str) -> String {
    let ran = folder.thorp(&format!("import lpc mud/{rooms} --mudlib mud --out g"));
    ran.ends(0).out + &folder.read(&format!("g/world/{area}.toml"))
}

#[test]
fn a_room_that_answers_the_driver_itself_is_visited() {
    let folder = Folder::with(&[
        ("mud/room/std.h", MACROS),
        ("mud/room/mill.c", MILL),
        (
            "mud/room/pond.c",
            "#include \"std.h\"\nONE_EXIT(\"room/mill\", \"south\", \"The pond\", \"Still.\\n\", 1)\n",
        ),
        ("mud/room/loft.c", "short() { return \"The loft\"; }\n"),
        (
            "mud/room/weir.c",
            "inherit \"room/room\";\nreset(arg) { short_desc = \"The weir\"; long_desc = \"Loud.\";\n\
             dest_dir = allocate(2); dest_dir[0] = \"room/mill\"; dest_dir[1] = \"east\"; }\n",
        ),
        (
            "mud/room/sack.c",
            "short() { return \"A sack\"; }\nget() { return 1; }\n",
        ),
    ]);
    snapshot("import_by_hand", &imported(&folder, "room", "room"));
}

#[test]
fn guarded_setups_global_headers_signs_and_refusals_are_read() {
    let folder = Folder::with(&[
        ("mud/include/global.h", "#define PATHS <paths.h>\n"),
        (
            "mud/include/paths.h",
            "#define TOWN \"/domains/town/room/\"\n",
        ),
        ("mud/std/thing.c", "int depth;\n"),
        (
            "mud/std/base.c",
            "inherit \"/std/thing\";\nvoid set_short(string s) {}\n",
        ),
        (
            "mud/std/outside.c",
            "inherit \"/std/base\";\nvoid create() { depth++; ::create(); depth--;\n\
             if (!depth && clonep()) this_object()->setup(); }\n",
        ),
        (
            "mud/domains/town/room/lane.c",
            "#include PATHS\ninherit \"/std/outside\";\nvoid setup() {\n\
             set_short(\"Lane\"); set_long(\"Ruts.\"); AddEnter(\"gate\", TOWN \"yard\");\n\
             add_sign(\"Tin.\", \"No hawkers\", \"tin notice\", ({ \"notice\" }));\n\
             add_item(({ \"cottage\", \"window\" }), \"Low.\");\n\
             add_item(({ \"old seat\", \"bench\" }), \"Grey.\");\n}\n",
        ),
        (
            "mud/domains/town/room/yard.c",
            "inherit \"/std/outside\";\nvoid setup() { set_brief(\"Yard\"); set_long(\"Mud.\");\n\
             set_exits(([ \"out\": \"^town/room/lane\", \"up\": \"#Too steep.\" ])); }\n",
        ),
    ]);
    let report = imported(&folder, "domains", "town");
    let walk = folder.dialogue("g", &["read notice", "look cottage", "gate"]);
    snapshot("import_habits", &(report + &walk));
}

#[test]
fn the_global_header_may_have_any_name() {
    let folder = Folder::with(&[
        ("mud/include/auto.h", "#define NAME \"Forge\"\n"),
        (
            "mud/room/forge.c",
            "short() { return NAME; }\nlong() { write(\"Hot.\"); }\nreset() { set_light(1); }\n",
        ),
    ]);
    let import = |header: &str| {
        folder.thorp(&format!(
            "import lpc mud/room --mudlib mud --out g --global-include {header}"
        ))
    };
    import("/include/lost.h").reports("the header /include/lost.h is not found");
    import("/include/auto.h").ends(0);
    let world = folder.read("g/world/room.toml");
    assert!(world.contains("\"Forge\""), "{world}");
}
