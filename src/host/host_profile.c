// The player's settings and saved games, which a host stores as a shipped game does.
#include "host/host_loop.h"

static void warn_error(host *h, const ph_error *err) {
    char text[PH_ERROR_TEXT_SIZE];
    host_warn(h, "%s", ph_error_format(err, PH_WARNING, text));
}

void player_open_profile(host *h) {
    ph_problems problems = {0};
    profile_open(&h->profile, &(profile_desc){0}, h->session, &problems);
    for (uint32_t i = 0; i < problems.count; i++) warn_error(h, &problems.items[i].error);
    ph_problems_free(&problems);
}

void player_store_settings(host *h, bool flush) {
    ph_error err;
    if (profile_store_settings(&h->profile, h->session, flush, &err) != PH_OK) warn_error(h, &err);
}

ph_status player_read_save(void *context, const char *slot, ph_arena *arena, ph_value *table,
                           ph_error *err) {
    return profile_read_save(&((const host *)context)->profile, slot, arena, table, err);
}

ph_status player_write_save(void *context, const char *slot, const ph_value *table, ph_error *err) {
    return profile_write_save(&((const host *)context)->profile, slot, table, err);
}
