inherit "/lib/outside.c";

void setup() {
    set_light(40);
    add_item("reeds", "Taller than you.\n");
}
