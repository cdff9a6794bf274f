#define _LANG_SHORT "%^BOLD%^GREEN%^The causeway%^RESET%^"
#define _LANG_LONG "Planks run past a leaning " + \
    "signpost. "
