// Plays, saves and restores a game through the C library, and misuses it. Prints every reply.

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "thorp.h"

// JSON with no backslashes. The compiler keeps the spaces as they are typed.
#define JSON(...) #__VA_ARGS__
#define WORKS(reply, piece) expect(__LINE__, reply, "\"ok\":true", piece)
#define IS_REFUSED(reply, piece) expect(__LINE__, reply, "\"ok\":false", piece)

static const char RAID[] = "var cattle = 20\n"
                           "scene: raid\n"
                           "text: Riders come to the café.\n"
                           "Response 1: Fight.\n"
                           "won = Battle(12)\n"
                           "cattle += 3d100\n"
                           "text: We <won: won/lost>, and have <cattle> cows.\n"
                           "code: Battle(foes)\n"
                           "@host\n"
                           "return false\n";

static const char WORLD[] = "[map]\nzones = \"zones.png\"\n"
                            "[zone.vale]\ncolor = \"#00ff00\"\n"
                            "[zone.moor]\ncolor = \"#ff0000\"\n";

// Two pixels: a green one and a red one.
static const uint8_t ZONES[] = {
    0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a, 0x00, 0x00, 0x00, 0x0d, 0x49, 0x48, 0x44, 0x52, 0x00, 0x00,
    0x00, 0x02, 0x00, 0x00, 0x00, 0x01, 0x08, 0x02, 0x00, 0x00, 0x00, 0x7b, 0x40, 0xe8, 0xdd, 0x00, 0x00, 0x00,
    0x0d, 0x49, 0x44, 0x41, 0x54, 0x78, 0x9c, 0x63, 0x60, 0xf8, 0x0f, 0x84, 0x0c, 0x00, 0x07, 0xff, 0x01, 0xff,
    0x3b, 0xc7, 0x75, 0xeb, 0x00, 0x00, 0x00, 0x00, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82,
};

static ThorpFile text_file(const char *path, const char *text) {
    return (ThorpFile){.path = path, .bytes = (const uint8_t *)text, .length = strlen(text)};
}

static void expect(int line, char *reply, const char *outcome, const char *piece) {
    fputs(reply, stdout);
    if (!strstr(reply, outcome) || !strstr(reply, piece)) {
        fprintf(stderr, "line %d: expected %s and %s in:\n%s", line, outcome, piece, reply);
        exit(EXIT_FAILURE);
    }
    thorp_free_reply(reply);
}

// A real host has a JSON parser. This save needs only the simplest escapes.
static char *save_of(ThorpPlaythrough *play) {
    static const char start[] = "{\"event\":\"saved\",\"world\":\"";
    char *reply = thorp_send(play, JSON({"command":"save"}));
    char *save = calloc(strlen(reply) + 1, 1), *end = save;
    assert(save && strncmp(reply, start, strlen(start)) == 0);
    for (const char *next = reply + strlen(start); *next != '"'; next++) {
        *end++ = *next != '\\' ? *next : *++next == 'n' ? '\n' : *next;
    }
    WORKS(reply, "saved");
    return save;
}

static ThorpGame *load_raid(void) {
    ThorpFile files[] = {
        text_file("raid.osl", RAID),
        text_file("world.toml", WORLD),
        {.path = "zones.png", .bytes = ZONES, .length = sizeof ZONES},
        {.path = "empty.osl"},
    };
    ThorpGame *game;
    WORKS(thorp_load(files, sizeof files / sizeof *files, &game), "ready");
    return game;
}

static void the_least_host(void) {
    const char *script = "text: The river is high.\n";
    ThorpFile file = {.path = "ford.osl", .bytes = (const uint8_t *)script, .length = strlen(script)};
    ThorpGame *game = NULL;
    ThorpPlaythrough *play = NULL;
    thorp_free_reply(thorp_load(&file, 1, &game));
    thorp_free_reply(thorp_open(game, "{\"seed\":7}", NULL, &play));
    char *reply = thorp_send(play, "{\"command\":\"run\",\"script\":\"ford\"}");
    WORKS(reply, JSON({"event":"text","text":"The river is high."}));
    thorp_free_playthrough(play);
    thorp_free_game(game);
}

static void a_save_made_in_a_battle_plays_on_alike(void) {
    ThorpGame *game = load_raid();
    ThorpPlaythrough *play, *restored;
    WORKS(thorp_open(game, JSON({"seed":7}), NULL, &play), "ready");
    WORKS(thorp_send(play, JSON({"command":"evaluate","expression":"Neighbors(vale)"})), JSON(["@moor"]));
    WORKS(thorp_send(play, JSON({"command":"claim","script":"Battle"})), "ready");
    WORKS(thorp_send(play, JSON({"command":"run","script":"raid"})), "Riders come to the café.");
    WORKS(thorp_send(play, JSON({"command":"answer","value":1})), JSON("script":"Battle","arguments":[12]));
    IS_REFUSED(thorp_send(play, NULL), JSON("waiting":true));

    char *save = save_of(play);
    WORKS(thorp_open(game, NULL, save, &restored), JSON("waiting":true));
    free(save);
    thorp_free_game(game);
    WORKS(thorp_send(restored, JSON({"command":"claim","script":"Battle"})), JSON("waiting":true));
    WORKS(thorp_send(restored, JSON({"command":"resume"})), "host_call");

    char *went_on = thorp_send(play, JSON({"command":"answer","value":true}));
    WORKS(thorp_send(restored, JSON({"command":"answer","value":true})), went_on);
    WORKS(went_on, "We won, and have");
    thorp_free_playthrough(play);
    thorp_free_playthrough(restored);
}

static void a_later_folder_is_a_mod(void) {
    ThorpFile files[] = {text_file("a.osl", "code: hail\ntext: Old.\n"), text_file("a.osl", "code: hail\ntext: New.\n")};
    files[0].folder = "game";
    files[1].folder = "mod";
    ThorpGame *game;
    ThorpPlaythrough *play;
    WORKS(thorp_load(files, 2, &game), "ready");
    WORKS(thorp_open(game, NULL, NULL, &play), "ready");
    WORKS(thorp_send(play, JSON({"command":"run","script":"hail"})), "New.");
    thorp_free_playthrough(play);
    thorp_free_game(game);
}

static void bad_files_are_refused(void) {
    ThorpFile broken = text_file("a.osl", "x = 1\ny = (\n");
    ThorpFile cut[] = {text_file("world.toml", WORLD), {.path = "zones.png", .bytes = ZONES, .length = 40}};
    ThorpGame *game;
    IS_REFUSED(thorp_load(&broken, 1, &game), JSON("file":"a.osl","line":2));
    assert(game == NULL);
    IS_REFUSED(thorp_load(cut, 2, &game), "zones.png");
    IS_REFUSED(thorp_load(&broken, 1, NULL), "`game` is null");
    IS_REFUSED(thorp_load(NULL, 1, &game), "`files` is null");
    IS_REFUSED(thorp_load(&(ThorpFile){.path = NULL}, 1, &game), "`path` is null");
    IS_REFUSED(thorp_load(&(ThorpFile){.path = "caf\xe9.osl"}, 1, &game), "`path` is not UTF-8");
    IS_REFUSED(thorp_load(&(ThorpFile){.path = "a.osl", .length = 3}, 1, &game), "`bytes` of a.osl is null");
    broken.length = (size_t)-1;
    IS_REFUSED(thorp_load(&broken, 1, &game), "negative length");
}

static void bad_openings_and_commands_are_refused(void) {
    ThorpGame *game = load_raid();
    ThorpPlaythrough *play;
    IS_REFUSED(thorp_open(NULL, NULL, NULL, &play), "`game` is null");
    assert(play == NULL);
    IS_REFUSED(thorp_open(game, NULL, NULL, NULL), "`play` is null");
    IS_REFUSED(thorp_open(game, JSON({"sede":7}), NULL, &play), "unknown field `sede`");
    IS_REFUSED(thorp_open(game, "{", NULL, &play), "these are not options");
    IS_REFUSED(thorp_open(game, "\xff", NULL, &play), "`options` is not UTF-8");
    IS_REFUSED(thorp_open(game, NULL, "\xff", &play), "`save` is not UTF-8");
    IS_REFUSED(thorp_open(game, NULL, "[vars", &play), JSON("file":"save","line":1));

    WORKS(thorp_open(game, JSON({"assignments":["cattle = 3"]}), NULL, &play), "ready");
    IS_REFUSED(thorp_send(NULL, JSON({"command":"resume"})), "`play` is null");
    IS_REFUSED(thorp_send(play, NULL), "`command` is null");
    IS_REFUSED(thorp_send(play, ""), "this is not a command");
    IS_REFUSED(thorp_send(play, "{\"command\":"), "this is not a command");
    IS_REFUSED(thorp_send(play, "{\"command\":\"\xff\"}"), "not UTF-8");
    IS_REFUSED(thorp_send(play, "{\"command\":\"run\",\"script\":\"ra\\u0000id\"}"), "ra\\u0000id");
    WORKS(thorp_send(play, JSON({"command":"resume"})), "ready");
    WORKS(thorp_send(play, JSON({"command":"evaluate","expression":"cattle"})), JSON("value":3));
    thorp_free_playthrough(play);
    thorp_free_game(game);

    thorp_free_reply(NULL);
    thorp_free_game(NULL);
    thorp_free_playthrough(NULL);
}

int main(void) {
    the_least_host();
    a_save_made_in_a_battle_plays_on_alike();
    a_later_folder_is_a_mod();
    bad_files_are_refused();
    bad_openings_and_commands_are_refused();
    return EXIT_SUCCESS;
}
