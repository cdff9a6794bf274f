inherit "/std/shop";

void setup() {
    mapping ways = ([]);
    string *goods = ({ "salt", "rope" });
    int i;
    ways["up"] = "hall";
    set_brief("Stores");
    set("long", "It sells " + implode(goods, " and ") + ".");
    set_property("light", 2);
    set_exits(ways);
    for (i = 0; i < sizeof(goods); i++)
        add_item(goods[i], "goods", (string)capitalize(goods[i]) + ", by the stone.");
}
