inherit "/std/room";
#define BS(text) break_string(text + "\n", 70)

public void
create_room()
{
    set_short("The col");
    set_long("@@weather@@");
    add_item(({"cairn","stones"}), BS("Each traveller adds one."));
    foreach (string way in ({ "east", "down" }))
        add_exit("/d/pass/bothy", way, function() { if (1) { return 0; } }, 2);
}

string weather() { return "Wind, always.\n"; }
