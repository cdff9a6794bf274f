inherit "/std/room";
void setup() { ]] what ?? }
