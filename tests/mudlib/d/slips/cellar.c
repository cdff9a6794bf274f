inherit "/std/room";;

void setup() {
    set_short("Cellar")
    set_long("Damp " + + "and dark." + );
    add_item("cask", "Empty.";
    add_item("cobweb", "Thick.);
    add_item("table", "Rotten.");;
    add_item("hatch", HATCH_TEXT);
    + add_exit("up", "/d/slips/noise");
    add_clone("/npc/rat", random(3));

void reset() { add_item("ghost", "Boo."); }
