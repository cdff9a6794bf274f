inherit "room/room";

reset(arg) {
    if (arg) return;
    set_light(1);
    short_desc = "A byre";
    long_desc = "Straw, and a cow's\n" +
        "slow breath.\n";
    dest_dir = ({ "d/croft/yard", "out" });
    items = ({ "manger", "Licked clean" });
}
