#include "../path.h"
inherit "/lib/ventures/pub.c";

void create() {
    ::create();
    set_short("The Eel Pot");
    set_long(@END
Smoke and wet wool.
A fireplace takes up one wall.
END
    );
    add_item("seat", "A plank on two stones.");
    add_item(({ "settle", "seat", "bench" }), ({ "long", "High-backed.\n", "kick", (: write("Ow.") :) }));
    add_item("chair", "The landlord's.");
    add_item("eels", (: eels :));
    add_item("landlord", (: this_player()->query_name() :));
    add_exit(DIR_SOUTH, ROOMS "causeway.c", "door");
}

string eels() { return "They " + (VERSION > 1 ? "writhe." : "lie still."); }
