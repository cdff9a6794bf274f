#include <lib.h>
inherit LIB_ROOM;

static void create() {
    room::create();
    SetAmbientLight(30);
    SetShort("the keep's hall");
    SetLong("Banners stir "
        "in the draught.");
    SetItems(([
        ({ "throne", "high seat" }) : "Too big for anybody.",
        "draught" : (: CheckDraught :),
    ]));
    SetExits(([ "down" : "/d/keep/stores" ]));
    SetInventory(([ "/d/keep/npc/steward" : 1, "/d/keep/weapons/pike" : 6 ]));
}
