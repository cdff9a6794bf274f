#ifndef AREAS_H
#define AREAS_H
#include "/d/fen/path.h"
#define DOMAIN(name) "/d/" #name "/"
#define JOIN(a, b) a ## b
#define VERSION 3
#endif
