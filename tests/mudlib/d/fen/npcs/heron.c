inherit "/lib/monster.c";
void setup() { set_short("Heron"); set_long("Grey."); add_clone("/d/fen/gaff.c", 1); }
