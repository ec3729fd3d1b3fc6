// Saved games. A slot's file is read once, into the journal; the play's own saves are in the world.
#include "core/session/session_state.h"

#include "base/strings.h"
#include "core/session/progress_state.h"

enum { MAX_SLOT_BYTES = 64, MAX_SAVE_BYTES = 16 << 20 };

static ph_status check_slot(ph_world *world, const char *call, const char *slot) {
    if (world_check_writable(world, call) != PH_OK ||
        world_check_text(world, call, "slot", slot) != PH_OK)
        return world->error.code;
    bool valid = slot[0] && slot[0] != '.' && strlen(slot) <= MAX_SLOT_BYTES;
    for (const char *c = slot; valid && *c; c++) valid = (uint8_t)*c >= ' ' && !strchr("/\\", *c);
    if (valid) return PH_OK;
    return world_fail(world, call, PH_MALFORMED,
                      "\"%s\" can't name a slot: expected 1 to %d bytes, with no slash, that don't "
                      "start with a dot",
                      slot, MAX_SLOT_BYTES);
}

// Returns the file's table, a none value for an empty slot, or an error message as text.
static ph_value pin_save_file(ph_world *world, const char *slot) {
    ph_session *session = world->session;
    ph_journal *journal = &session->play.journal;
    ph_value value = {0};
    if (journal_find_pin(journal, slot, &world->scratch, &value)) return value;
    const ph_hooks *hooks = &session->hooks;
    ph_error err;
    const ph_status status =
        hooks->read_save ? hooks->read_save(hooks->context, slot, &world->scratch, &value, &err)
                         : PH_MISSING;
    if (status == PH_MISSING) {
        value = (ph_value){0};
    } else if (status != PH_OK) {
        value = ph_value_text(ph_arena_format(&world->scratch, "%s", err.message));
    }
    journal_pin(journal, slot, &value);
    session_back_up_journal(session);
    return value;
}

static uint32_t find_save(ph_world *world, const char *slot, const saved_game **saves,
                          uint32_t *count) {
    *saves = tables_list_read(&world->tables, &ph_type_saved_game,
                              PH_READ_STATE(world, progress)->saves.list, count);
    uint32_t index = 0;
    while (index < *count &&
           !text_equal(tables_get_text(&world->tables, (*saves)[index].slot), slot))
        index++;
    return index;
}

static ph_value get_saved_value(ph_world *world, const char *slot) {
    const saved_game *saves;
    uint32_t count;
    const uint32_t index = find_save(world, slot, &saves, &count);
    if (index == count) return pin_save_file(world, slot);
    ph_bytes bytes = {
        tables_list_read(&world->tables, &ph_type_uint8_t, saves[index].bytes.list, &count), 0};
    bytes.size = count;
    ph_value value = {0};
    ph_value_decode(&bytes, &world->scratch, &value, NULL);
    return value;
}

static void store_in_world(ph_world *world, const char *slot, ph_bytes bytes) {
    tables *t = &world->tables;
    const saved_game *old;
    uint32_t count;
    const uint32_t index = find_save(world, slot, &old, &count);
    saved_game *saves = tables_list_resize(
        t, &ph_type_saved_game, &PH_STATE(world, progress)->saves.list, PH_MAX(count, index + 1));
    saves[index].slot = tables_intern(t, slot);
    memcpy(tables_list_resize(t, &ph_type_uint8_t, &saves[index].bytes.list, (uint32_t)bytes.size),
           bytes.data, bytes.size);
}

// The simulation must not depend on the disk, so a write that fails is only logged.
static ph_status store_save(ph_world *world, const char *call, const char *slot,
                            const ph_value *value) {
    ph_session *session = world->session;
    ph_buffer bytes = {0};
    ph_value_encode(value, &bytes);
    const bool fits = bytes.size <= MAX_SAVE_BYTES;
    if (fits) {
        slot = ph_arena_format(&world->scratch, "%s", slot);
        pin_save_file(world, slot); // before it is overwritten, for a load in the past
        const ph_hooks *hooks = &session->hooks;
        ph_error err;
        if (session->play.is_first_run && hooks->write_save &&
            hooks->write_save(hooks->context, slot, value, &err) != PH_OK)
            world_log(world, PH_ERROR, "the slot \"%s\" was not saved: %s", slot, err.message);
        store_in_world(world, slot, ph_buffer_bytes(&bytes));
    }
    ph_buffer_free(&bytes);
    return fits ? PH_OK
                : world_fail(world, call, PH_TOO_BIG, "a save holds at most %d MiB",
                             MAX_SAVE_BYTES >> 20);
}

static ph_status check_request(ph_world *world, const char *call, const char *slot,
                               const ph_type *type, const void *data) {
    if (check_slot(world, call, slot) != PH_OK) return world->error.code;
    if (!data) return world_fail(world, call, PH_MISSING, "the data is NULL");
    ph_error err;
    if (type->kind != PH_KIND_STRUCT)
        return world_fail(world, call, PH_WRONG_TYPE, "%s can't be saved; declare a PH_STRUCT",
                          type->name);
    return tables_check_lists(&world->tables, type, &err) == PH_OK
               ? PH_OK
               : world_report(world, call, &err);
}

ph_status ph_save_write(ph_world *world, const char *slot, const ph_type *type, const void *data) {
    if (check_request(world, "PH_SAVE", slot, type, data) != PH_OK) return world->error.code;
    const reflect_heap heap = tables_make_heap(&world->tables);
    const ph_value value = reflect_write(&heap, type, data, &world->scratch);
    ph_error err;
    // Validates first, so that an unloadable save never replaces a valid one.
    if (reflect_read_stored(&heap, type, NULL, &value, &err) != PH_OK)
        return world_report(world, "PH_SAVE", &err);
    return store_save(world, "PH_SAVE", slot, &value);
}

ph_status ph_save_read(ph_world *world, const char *slot, const ph_type *type, void *data) {
    if (check_request(world, "PH_LOAD", slot, type, data) != PH_OK) return world->error.code;
    const ph_value value = get_saved_value(world, slot);
    if (value.kind == PH_VALUE_NONE)
        return world_fail(world, "PH_LOAD", PH_MISSING, "nothing is saved in \"%s\"", slot);
    if (value.kind == PH_VALUE_TEXT)
        return world_fail(world, "PH_LOAD", PH_UNREADABLE, "\"%s\": %s", slot, value.text);
    const reflect_heap heap = tables_make_heap(&world->tables);
    ph_error err;
    if (reflect_read_stored(&heap, type, NULL, &value, &err) != PH_OK)
        return world_report(world, "PH_LOAD", &err);
    return reflect_read_stored(&heap, type, data, &value, &err);
}

bool ph_save_exists(ph_world *world, const char *slot) {
    return check_slot(world, __func__, slot) == PH_OK &&
           get_saved_value(world, slot).kind != PH_VALUE_NONE;
}

ph_status ph_save_erase(ph_world *world, const char *slot) {
    if (check_slot(world, __func__, slot) != PH_OK) return world->error.code;
    return store_save(world, __func__, slot, &(ph_value){0});
}
