// Replaces the former keys of components' fields, and their types' former names, by current ones.
#include "base/target_syntax.h"
#include "core/reflect/field.h"
#include "core/scene/instantiation_plan.h"
#include "core/scene/reference_walk.h"

// The state of a descent into an object's table, one key part at a time.
typedef struct key_cursor {
    enum { AT_OBJECT, AT_COMPONENTS, AT_TYPE, AT_UNDESCRIBED } level;
    const ph_type *type; // for AT_TYPE
} key_cursor;

// Returns the current spelling of the first `length` bytes of `part`, or NULL if nothing describes
// it.
static const char *enter_key_part(const ph_game *game, key_cursor *cursor, const char *part,
                                  size_t length) {
    const char *current = NULL;
    if (cursor->level == AT_OBJECT) {
        cursor->level = key_equal("components", part, length) ? AT_COMPONENTS : AT_UNDESCRIBED;
        return NULL;
    }
    if (cursor->level == AT_COMPONENTS) {
        cursor->type = game_find_component_type(game, part, length);
        if (cursor->type) current = cursor->type->name;
    } else if (cursor->level == AT_TYPE) {
        const ph_field *field = type_match_field(cursor->type, part, length);
        if (field) current = field->key;
        cursor->type = type_follow_key(cursor->type, part, length);
    }
    cursor->level = cursor->type ? AT_TYPE : AT_UNDESCRIBED;
    return current;
}

static const char *enter_key(const ph_game *game, key_cursor *cursor, const char *key,
                             ph_arena *arena) {
    for (size_t start = 0; key[start];) {
        size_t length = strcspn(key + start, ".");
        const char *current = enter_key_part(game, cursor, key + start, length);
        if (current && !key_equal(current, key + start, length)) {
            key =
                ph_arena_format(arena, "%.*s%s%s", (int)start, key, current, key + start + length);
            length = strlen(current);
        }
        start += length + (key[start + length] == '.');
    }
    return key;
}

// Merges two spellings of one key. An override wins over a prefab's value; otherwise `preferred`
// wins.
static ph_member merge_members(ph_member preferred, ph_member other, ph_arena *arena) {
    if (preferred.value.kind != PH_VALUE_TABLE || other.value.kind != PH_VALUE_TABLE)
        return is_from_override(other.value.place) && !is_from_override(preferred.value.place)
                   ? other
                   : preferred;
    for (uint32_t i = 0; i < other.value.count; i++) {
        ph_member member = other.value.members[i];
        const ph_value *existing = ph_value_member(&preferred.value, member.key);
        if (existing)
            member = merge_members((ph_member){member.key, member.place, *existing}, member, arena);
        preferred.value = sorted_table_with(arena, &preferred.value, member);
    }
    return preferred;
}

static ph_value migrate_value(const ph_game *game, key_cursor cursor, ph_value value,
                              ph_arena *arena);

static ph_value migrate_table(const ph_game *game, key_cursor cursor, ph_value table,
                              ph_arena *arena) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, table.count);
    uint32_t count = 0;
    for (const ph_member *input = table.members; input != table.members + table.count; input++) {
        key_cursor inner = cursor;
        ph_member member = *input;
        member.key = enter_key(game, &inner, input->key, arena);
        member.value = migrate_value(game, inner, input->value, arena);
        uint32_t i = 0;
        while (i < count && !text_equal(members[i].key, member.key)) i++;
        if (i == count) {
            members[count++] = member;
        } else {
            members[i] = text_equal(member.key, input->key)
                             ? merge_members(member, members[i], arena)
                             : merge_members(members[i], member, arena);
        }
    }
    return (ph_value){PH_VALUE_TABLE, count, table.place, .members = members};
}

static ph_value migrate_value(const ph_game *game, key_cursor cursor, ph_value value,
                              ph_arena *arena) {
    if (cursor.level == AT_UNDESCRIBED) return value;
    if (value.kind == PH_VALUE_TABLE) return migrate_table(game, cursor, value, arena);
    if (value.kind != PH_VALUE_ARRAY) return value;
    ph_value *items = PH_ARENA_NEW(arena, ph_value, value.count);
    for (uint32_t i = 0; i < value.count; i++)
        items[i] = migrate_value(game, cursor, value.items[i], arena);
    value.items = items;
    return value;
}

static bool has_former_keys(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (type->fields[i].former_key || has_former_keys(type->fields[i].type)) return true;
    }
    return false;
}

ph_value migrate_component_fields(const ph_type *type, const ph_value *fields, ph_arena *arena) {
    return has_former_keys(type) ? migrate_value(NULL, (key_cursor){AT_TYPE, type}, *fields, arena)
                                 : *fields;
}

const char *ph_game_migrate_key(const ph_game *game, const char *key, ph_arena *arena) {
    return enter_key(game, &(key_cursor){AT_OBJECT, NULL}, key, arena);
}

ph_value ph_game_migrate_value(const ph_game *game, const char *key, const ph_value *value,
                               ph_arena *arena) {
    key_cursor cursor = {AT_OBJECT, NULL};
    enter_key(game, &cursor, key, arena);
    return migrate_value(game, cursor, *value, arena);
}

ph_edit ph_game_migrate_edit(const ph_game *game, ph_edit edit, ph_arena *arena) {
    const ph_type *state = game_find_state_type(game, edit.target);
    if (!state && !parse_object_target(edit.target)) return edit;
    key_cursor cursor = {state ? AT_TYPE : AT_OBJECT, state};
    const char *key = enter_key(game, &cursor, edit.key, arena);
    return (ph_edit){edit.target, key, migrate_value(game, cursor, edit.value, arena)};
}
