/* Laid in '96. Don't "tidy" it. */
#include "../path.h"
#include <language.h>

inherit FEN + "base";

static object door;

void setup()
{
    string what = "tally";
    ::setup();
    set_short(JOIN(_LANG, _SHORT));
    set_long(_LANG_LONG + ground(WET) + "\n");
#if defined(VERSION) && VERSION > 4
    add_item("bridge", "Not built yet.");
#elif VERSION == 3
    add_item(({ what, "marks" }), sprintf("@ %d eels, <%s> says.\n", 'b' - 'a' + 2, capitalize("osk")));
#else
    It's a wonder that this ever loaded.
#endif
    door = add_exit(DIR_NORTH, __DIR__ "eel_pot", "door", 0, ({ 1 }));
    door->set_short("A hurdle");
    add_exit(DIR_EAST, "/d/keep/hall.c", "road");
    add_exit("west", ROOMS + "sunken");
    add_clone(FEN + "npcs/heron.c");
    add_clone(FEN + "npcs/heron", 2);
    add_clone(FEN + "npcs/leech.c", 4);
    add_clone(FEN + "gaff.c", 1);
    if (random(3)) add_item("wisp", "It flickers.");
    set_zone("fen");
}

int do_dive(string how) { return 1 @ oddity; }
