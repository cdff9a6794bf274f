#define DIR_NORTH "north"
#define DIR_SOUTH "south"
#define DIR_EAST "east"
