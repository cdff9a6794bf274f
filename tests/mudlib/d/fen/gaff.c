inherit "/lib/weapon.c";
void setup() { set_short("Gaff"); set_long("Hooked."); }
