#include "core/systems/input/settings_data.h"

#include "base/strings.h"
#include "core/reflect/reflect.h"
#include "core/systems/input/action_state.h"
#include "core/systems/input/binds.h"

static const reflect_heap no_heap; // the settings hold no text, name or list

void settings_init(settings *s) { *s = (settings){.values = PH_DEFAULT(ph_settings)}; }
void settings_free(settings *s) { ph_arena_free(&s->arena); }

// The key in `binds` of "binds.NAME" or "binds.1:NAME", or NULL for another key. Player 0's has no
// prefix.
static const char *get_bind_name(const char *key) {
    const char *name = text_strip_prefix(key, "binds.0:");
    return name ? name : text_strip_prefix(key, "binds.");
}

static const ph_action *find_action(const ph_game *game, const char *bind_name, uint32_t *player,
                                    ph_error *err) {
    const uint32_t index = input_find_action(game, strip_player_prefix(bind_name, player), err);
    if (*player == ANY_PLAYER) *player = 0;
    if (index == NO_CHANNEL || input_check_player(game, *player, err) != PH_OK) return NULL;
    return &game->actions[index];
}

static ph_status check_binds(const ph_action *action, const ph_value *binds, ph_error *err) {
    bool has_shape = binds->kind == PH_VALUE_ARRAY && binds->count <= PH_MAX_BINDS;
    for (uint32_t i = 0; has_shape && i < binds->count; i++)
        has_shape = binds->items[i].kind == PH_VALUE_TEXT;
    if (!has_shape) {
        return ph_error_set(err, PH_WRONG_TYPE, "expected up to %d binds, such as [\"space\"]",
                            PH_MAX_BINDS);
    }
    ph_status status = PH_OK;
    for (uint32_t i = 0; action && status == PH_OK && i < binds->count; i++)
        status = bind_parse(action, binds->items[i].text, &(bind){0}, err);
    return status;
}

ph_status settings_check(const ph_game *game, const char *key, const ph_value *value,
                         ph_error *err) {
    const char *name = get_bind_name(key);
    if (!name) {
        return reflect_set(&no_heap, &ph_type_ph_settings, &PH_DEFAULT(ph_settings), key, value,
                           false, err);
    }
    uint32_t player;
    const ph_action *action = game ? find_action(game, name, &player, err) : NULL;
    const ph_status status = game && !action                ? PH_UNKNOWN_NAME
                             : value->kind == PH_VALUE_NONE ? PH_OK
                                                            : check_binds(action, value, err);
    if (status != PH_OK) ph_error_locate(err, NULL, (ph_place){0}, key);
    return status;
}

static void store_binds(settings *s, const char *name, const ph_value *binds) {
    ph_member *members = PH_ARENA_NEW(&s->arena, ph_member, s->binds.count + 1);
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->binds.count; i++) {
        if (!text_equal(s->binds.members[i].key, name)) members[count++] = s->binds.members[i];
    }
    if (binds->kind != PH_VALUE_NONE) members[count++] = (ph_member){name, .value = *binds};
    const ph_value table = ph_value_table(members, count);
    ph_arena new_arena = {0};
    s->binds = ph_value_copy(&new_arena, &table);
    ph_arena_free(&s->arena);
    s->arena = new_arena;
}

ph_status settings_set(settings *s, const ph_game *game, const char *key, const ph_value *value,
                       ph_error *err) {
    const ph_status status = settings_check(game, key, value, err);
    if (status != PH_OK) return status;
    const char *name = get_bind_name(key);
    if (name) {
        store_binds(s, name, value);
    } else {
        reflect_set(&no_heap, &ph_type_ph_settings, &s->values, key, value, false, err);
    }
    s->revision++;
    return PH_OK;
}

static ph_value get_all_settings(const settings *s, ph_arena *arena) {
    const ph_value values = reflect_write(&no_heap, &ph_type_ph_settings, &s->values, arena);
    ph_member *members = PH_ARENA_NEW(arena, ph_member, values.count + 1);
    memcpy(members, values.members, values.count * sizeof *members);
    const ph_value binds = ph_value_table(s->binds.members, s->binds.count);
    members[values.count] = (ph_member){"binds", .value = ph_value_copy(arena, &binds)};
    return ph_value_table(members, values.count + 1);
}

ph_status settings_get(const settings *s, const ph_game *game, const char *key, ph_arena *arena,
                       ph_value *value, ph_error *err) {
    const char *name = get_bind_name(key);
    if (key[0] && !name)
        return reflect_get(&no_heap, &ph_type_ph_settings, &s->values, key, arena, value, err);
    if (!name) {
        *value = get_all_settings(s, arena);
        return PH_OK;
    }
    uint32_t player;
    const ph_action *action = find_action(game, name, &player, err);
    if (!action) return PH_UNKNOWN_NAME;
    const char *texts[PH_MAX_BINDS];
    const uint32_t count = settings_get_binds(s, game, player, action, texts);
    ph_value *items = PH_ARENA_NEW(arena, ph_value, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = ph_value_text(ph_arena_format(arena, "%s", texts[i]));
    *value = ph_value_array(items, count);
    return PH_OK;
}

static void restore_key(settings *s, const char *key, const ph_value *value, bool is_group,
                        ph_problems *problems) {
    enum { MAX_KEYS = 4 * PH_MAX_ACTIONS * PH_MAX_PLAYERS };
    ph_error err;
    if (!is_group || value->kind != PH_VALUE_TABLE || value->count > MAX_KEYS) {
        if (settings_set(s, NULL, key, value, &err) != PH_OK)
            ph_problems_add(problems, PH_WARNING, &err);
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        char inner[sizeof err.key];
        text_format(inner, sizeof inner, "%s%s%s", key, key[0] ? "." : "", value->members[i].key);
        restore_key(s, inner, &value->members[i].value, !key[0], problems);
    }
}

void settings_restore(settings *s, const ph_value *table, ph_problems *problems) {
    restore_key(s, "", table, true, problems);
}

ph_status settings_find_field(const char *key, ph_field *field, ph_error *err) {
    reflect_location location;
    const ph_status status = reflect_find(&ph_type_ph_settings, key, &location, err);
    if (status != PH_OK) return status;
    *field = location.field;
    if (field->type->kind != PH_KIND_STRUCT) return PH_OK;
    return ph_error_set(err, PH_WRONG_TYPE, "\"%s\" is a group; name one of it, such as \"%s.%s\"",
                        key, key, field->type->fields[0].key);
}

void settings_format_bind_key(uint32_t player, const ph_action *action, char *key, size_t size) {
    if (player == 0) {
        text_format(key, size, "binds.%s", action->name);
    } else {
        text_format(key, size, "binds.%u:%s", player, action->name);
    }
}

static const ph_value *find_custom_binds(const settings *s, uint32_t player,
                                         const ph_action *action) {
    char key[256];
    settings_format_bind_key(player, action, key, sizeof key);
    const ph_value *binds = ph_value_member(&s->binds, get_bind_name(key));
    return binds && check_binds(action, binds, NULL) == PH_OK ? binds : NULL;
}

uint32_t settings_get_binds(const settings *s, const ph_game *game, uint32_t player,
                            const ph_action *action, const char *texts[PH_MAX_BINDS]) {
    const ph_value *binds = find_custom_binds(s, player, action);
    uint32_t count = 0;
    for (; binds && count < binds->count; count++) texts[count] = binds->items[count].text;
    const bool has_keys = player == 0 || !input_shares_keyboard(game);
    for (uint32_t i = 0, owner; !binds && i < PH_MAX_BINDS && action->binds[i]; i++) {
        const char *text = strip_player_prefix(action->binds[i], &owner);
        if (owner == ANY_PLAYER ? has_keys || bind_is_for_pad(text) : owner == player)
            texts[count++] = text;
    }
    return count;
}

static void mark_controls(const settings *s, const ph_game *game, uint32_t player,
                          const ph_action *action, bool used[CONTROL_COUNT]) {
    const char *texts[PH_MAX_BINDS];
    for (uint32_t i = settings_get_binds(s, game, player, action, texts); i-- > 0;) {
        bind b = {0};
        bind_parse(action, texts[i], &b, NULL);
        used[b.negative[0]] = used[b.negative[1]] = used[b.positive[0]] = used[b.positive[1]] =
            true;
    }
}

const ph_action *settings_find_conflict(const settings *s, const ph_game *game, uint32_t player,
                                        const ph_action *action) {
    if (s->binds.count == 0) return NULL;
    const bool is_rebound = find_custom_binds(s, player, action);
    bool own[CONTROL_COUNT] = {0};
    mark_controls(s, game, player, action, own);
    for (uint32_t i = 0; i < input_action_count(game); i++) {
        const ph_action *other = &game->actions[i];
        const bool contexts_differ =
            action->context && other->context && !text_equal(action->context, other->context);
        if (other == action || contexts_differ ||
            !(is_rebound || find_custom_binds(s, player, other)))
            continue;
        bool other_controls[CONTROL_COUNT] = {0};
        mark_controls(s, game, player, other, other_controls);
        for (uint32_t control = CONTROL_NONE + 1; control < CONTROL_COUNT; control++) {
            if (own[control] && other_controls[control]) return other;
        }
    }
    return NULL;
}
