// Thorp, for C. Generated from src/lib.rs: do not edit.
//
// Strings are UTF-8 and end with a zero byte. The library copies what it is given.
// A reply is never null. It holds one event a line, in JSON, and ends with a `ready` event whose `ok` tells whether
// the call worked. Free it with thorp_free_reply.

#ifndef THORP_H
#define THORP_H

#include <stddef.h>
#include <stdint.h>

// A loaded game. Threads may share one.
typedef struct ThorpGame ThorpGame;

// One world of a game, being played. Any thread may use it, but only one at a time.
typedef struct ThorpPlaythrough ThorpPlaythrough;

// One file of a game.
typedef struct {
  // The name of the folder that it comes from, or null. Each folder after the first is a mod.
  const char *folder;
  // Its place within that folder, such as "world.toml" or "scenes/ford.osl".
  const char *path;
  // Its content, text or PNG. It may be null if `length` is 0.
  const uint8_t *bytes;
  // The number of bytes.
  size_t length;
} ThorpFile;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Reads and checks a game. The reply has its errors, or else its warnings. `*game` becomes the game, or null.
//
// # Safety
// Each pointer is null or valid, and `files` has `count` elements.
char *thorp_load(const ThorpFile *files, size_t count, ThorpGame **game);

// Opens a playthrough: of `save`, which is the `world` of a `saved` event, or of a new world if that is null.
// `options` is null or JSON, such as {"seed":7}. `*play` becomes the playthrough, or null.
// Nothing runs until the first command.
//
// # Safety
// Each pointer is null or valid.
char *thorp_open(const ThorpGame *game, const char *options, const char *save, ThorpPlaythrough **play);

// Carries out one command, such as {"command":"resume"}.
//
// # Safety
// Each pointer is null or valid.
char *thorp_send(ThorpPlaythrough *play, const char *command);

// Frees a reply.
//
// # Safety
// It is null, or a reply that has not been changed or freed.
void thorp_free_reply(char *reply);

// Frees a game. Its playthroughs go on working.
//
// # Safety
// It is null, or from `thorp_load` and not yet freed.
void thorp_free_game(ThorpGame *game);

// Frees a playthrough.
//
// # Safety
// It is null, or from `thorp_open` and not yet freed.
void thorp_free_playthrough(ThorpPlaythrough *play);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* THORP_H */
