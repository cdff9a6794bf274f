inherit "/std/room";
int fed;
create_room() { set_short("Bothy"); set_long("@@hearth"); add_exit("col", "west"); }
string hearth() { if (fed) return "Warm."; return "Cold."; }
