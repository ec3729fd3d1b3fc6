// Serves a game's fopen calls from its session, so that relative paths start at the project's root
// and what they read is pinned in the journal. A tick that runs again changes no file.
#ifndef PH_STDIO_REDIRECT_H
#define PH_STDIO_REDIRECT_H

#include <playhead/session.h>

// Redirects the binary that contains `game`, and the libraries that it links. Accepts NULL.
void stdio_redirect_game(const ph_game *game, const ph_project *project);
// Selects the session, which the calling thread runs and which is not playing yet or is a clone.
// With NULL, the calls are passed through.
void stdio_set_session(ph_session *session);

#endif
