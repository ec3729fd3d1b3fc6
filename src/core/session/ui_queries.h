// Connects the menu to the session.
#ifndef PH_UI_QUERIES_H
#define PH_UI_QUERIES_H

#include "core/session/session_state.h"

// Requires a play.
menu_target session_get_menu_target(ph_session *session, uint32_t player);

#endif
