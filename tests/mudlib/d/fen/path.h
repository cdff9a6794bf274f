#ifndef FEN_H
#define FEN_H
#pragma strict_types
#include <areas.h>
#include <translations/exits.h>
#define FEN DOMAIN(fen)
#define ROOMS FEN "rooms/"
#define WET 1
#define DRY 2

private string ground(int kind) {
    switch (kind) {
    case WET: return "Black water stands between the tussocks.";
    case DRY..5: return "The peat is firm here.";
    default: return "Mist.";
    }
}
#endif
