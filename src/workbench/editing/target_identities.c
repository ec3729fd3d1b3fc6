#include "workbench/editing/target_identities.h"

#include "base/qualified_targets.h"
#include "base/value_literals.h"
#include "workbench/editing/transform_commands.h"

#include <playhead/references.h>
#include <playhead/tiles.h>

#include <inttypes.h>

// U+FDD0, a noncharacter that Unicode reserves for internal use.
#define TOKEN_MARKER "\xef\xb7\x90"

// Encoding

static const char *format_token(identity_id id, const char *suffix, ph_arena *arena) {
    return ph_arena_format(arena, TOKEN_MARKER "%" PRIu32 "%s", id, suffix);
}

const char *format_encoded_target(const identity_table *table, identity_id id, ph_arena *arena) {
    return replace_target_name(identity_get(table, id)->last_target, format_token(id, "", arena),
                               arena);
}

static identity_id intern_target(identity_table *table, name_scope scope, const char *target,
                                 ph_arena *arena) {
    identity_id id = identity_find(table, scope, target);
    if (id) return id;
    ph_value name = {0};
    ph_scene_get(table->document_scene, target, "name", arena, &name, NULL);
    if (name.kind == PH_VALUE_TEXT && !text_equal(name.text, get_name_part(target))) // an `id`
        return intern_document_target(table, replace_target_name(target, name.text, arena));
    id = intern_document_target(table, target);
    // The world has this name, although a live edit removed it if a seek has gone back since.
    identity_bind(table, scope, id, target);
    return id;
}

// "object:hut" for "light:hut/lamp" or "tiles:map" for "object:map[3,1]", if that contains
// the target. Otherwise `target` itself.
static const char *find_container(const identity_table *table, name_scope scope, const char *target,
                                  ph_arena *arena) {
    const char *name = get_name_part(target);
    ph_origin origin;
    if (!strpbrk(name, "/[") || is_global_target(target) || identity_find(table, scope, target))
        return target;
    const bool is_plain = ph_scene_origin(table->document_scene, target, &origin, NULL) == PH_OK &&
                          !origin.placement && !text_equal(origin.table, "tiles") && origin.name &&
                          text_equal(origin.name, name);
    for (const char *end = name; (end = strpbrk(end + 1, "/["));) {
        const char *container = ph_arena_format(
            arena, "%s%.*s", *end == '[' ? PH_TILE_MAP_PREFIX : "object:", (int)(end - name), name);
        const identity_id id = identity_find(table, scope, container);
        // The document's plain "hut/door" is another object if a live edit has reassigned "hut".
        const bool is_reassigned =
            scope == SCOPE_WORLD && id && id != identity_find(table, SCOPE_DOCUMENT, container);
        if (is_plain ? is_reassigned : id || scene_has_target(table->document_scene, container))
            return container;
    }
    return target;
}

bool is_in_tile_map(const identity_table *table, const char *target, ph_arena *arena) {
    const char *container = find_container(table, SCOPE_WORLD, target, arena);
    return container != target && text_starts_with(container, PH_TILE_MAP_PREFIX);
}

const char *find_document_target(const identity_table *table, const char *target, ph_arena *arena) {
    const char *container = find_container(table, SCOPE_WORLD, target, arena);
    const identity_id id = identity_find(table, SCOPE_WORLD, container);
    if (!id) return scene_has_target(table->document_scene, target) ? target : NULL;
    const char *authored = identity_get(table, id)->targets[SCOPE_DOCUMENT];
    if (!authored || is_tombstone(authored)) return NULL;
    const char *suffix = get_name_part(target) + strlen(get_name_part(container));
    return replace_target_name(
        target, ph_arena_format(arena, "%s%s", get_name_part(authored), suffix), arena);
}

bool is_authored_member(const identity_table *table, const char *target, ph_arena *arena) {
    if (!is_instanced_kind(target) || get_prefab_member(target)) return false;
    if (is_in_tile_map(table, target, arena)) return true;
    const char *authored = find_document_target(table, target, arena);
    ph_origin origin;
    if (authored)
        return ph_scene_origin(table->document_scene, authored, &origin, NULL) == PH_OK &&
               origin.placement;
    const char *container = find_container(table, SCOPE_WORLD, target, arena);
    const identity_id id = container == target ? 0 : identity_find(table, SCOPE_WORLD, container);
    return id && identity_get(table, id)->prefab;
}

static identity_id intern_member(identity_table *table, const char *file, const char *target) {
    return identity_intern(table,
                           (identity){file, {[SCOPE_DOCUMENT] = target}, .last_target = target});
}

// Returns a slash and a token for each part of the name. `member` may be NULL.
static const char *encode_member(identity_table *table, const ph_prefab_member *member,
                                 ph_arena *arena) {
    if (!member) return "";
    const char *target = ph_arena_format(arena, "%s:%s", member->kind, member->name);
    const identity_id id = intern_member(table, member->file, target);
    return ph_arena_format(arena, "%s/%s", encode_member(table, member->instance, arena),
                           format_token(id, "", arena));
}

// Encodes what follows the first `container_length` bytes of the name of `target`, in `scene`.
static const char *encode_suffix(identity_table *table, const ph_scene *scene, const char *target,
                                 size_t container_length, ph_arena *arena) {
    const char *name = get_name_part(target), *rest = NULL;
    ph_origin origin;
    if (name[container_length] && ph_scene_origin(scene, target, &origin, NULL) == PH_OK &&
        origin.placement && origin.name && strlen(origin.placement) >= container_length) {
        rest =
            text_strip_prefix(name, ph_arena_format(arena, "%s/%s", origin.placement, origin.name));
    }
    if (!rest) return name + container_length;
    const identity_id id =
        intern_member(table, origin.file, replace_target_name(target, origin.name, arena));
    const char *instance = format_object_target(arena, origin.placement);
    return ph_arena_format(arena, "%s/%s",
                           encode_suffix(table, scene, instance, container_length, arena),
                           format_token(id, rest, arena));
}

static const char *encode_prefab_name(identity_table *table, name_scope scope, const char *target,
                                      ph_arena *arena) {
    const char *prefab = ph_arena_format(arena, "prefab:%s", get_prefab_path(target, arena));
    const char *member = get_prefab_member(target);
    ph_origin origin;
    if (ph_scene_origin(table->document_scene, target, &origin, NULL) == PH_OK) {
        const char *defined = ph_arena_format(arena, "%s:%s", origin.table, origin.name);
        member = format_token(intern_member(table, origin.file, defined),
                              member + strlen(origin.name), arena);
    }
    return format_token(intern_target(table, scope, prefab, arena),
                        ph_arena_format(arena, ":%s", member), arena);
}

static const char *encode_name(identity_table *table, name_scope scope, const char *target,
                               ph_arena *arena) {
    if (get_prefab_member(target)) return encode_prefab_name(table, scope, target, arena);
    const char *container = find_container(table, scope, target, arena);
    const char *suffix = get_name_part(target) + strlen(get_name_part(container));
    const identity_id id = intern_target(table, scope, container, arena);
    const identity *entry = identity_get(table, id);
    const char *played = entry->targets[SCOPE_PLAYED];
    const char *authored = played ? played : entry->targets[SCOPE_DOCUMENT];
    if (suffix[0] == '/' && entry->prefab && !played) {
        const ph_prefab_member *member = ph_prefab_find_member(
            table->played_scene ? table->played_scene : table->document_scene, entry->prefab,
            replace_target_name(target, suffix + 1, arena), arena);
        if (member) suffix = encode_member(table, member, arena);
    } else if (suffix[0] && authored && (entry->prefab || !entry->was_created_live)) {
        const char *name = get_name_part(authored);
        target = replace_target_name(target, ph_arena_format(arena, "%s%s", name, suffix), arena);
        suffix = encode_suffix(table, played ? table->played_scene : table->document_scene, target,
                               strlen(name), arena);
    }
    return format_token(id, suffix, arena);
}

void identities_locate(identity_table *table, const char *played_target, const char *world_target,
                       ph_arena *arena) {
    identity_id id = identity_find(table, SCOPE_PLAYED, played_target);
    // A member has its container's identity, even once Keep has given its name to a plain object.
    const char *authored = id ? identity_get(table, id)->targets[SCOPE_DOCUMENT] : NULL;
    ph_origin origin;
    if ((!authored || is_tombstone(authored)) &&
        ph_scene_origin(table->played_scene, played_target, &origin, NULL) == PH_OK &&
        origin.placement)
        return;
    if (!id && find_container(table, SCOPE_PLAYED, played_target, arena) == played_target)
        id = intern_document_target(table, played_target);
    if (id) identity_bind(table, SCOPE_WORLD, id, world_target);
}

void identities_locate_spawned(identity_table *table, const char *world_target, ph_arena *arena) {
    if (is_in_tile_map(table, world_target, arena)) return; // a stroke gives it a new handle
    const identity_id id =
        identity_find(table, SCOPE_WORLD, find_container(table, SCOPE_WORLD, world_target, arena));
    const identity *holder = id ? identity_get(table, id) : NULL;
    if (holder ? !holder->targets[SCOPE_PLAYED] || holder->was_deleted_live
               : !scene_has_target(table->played_scene, world_target))
        return;
    const identity spawned = {get_identity_file(table, world_target), .last_target = world_target};
    identity_bind(table, SCOPE_WORLD, identity_add(table, spawned), world_target);
}

static const char *encode_target(identity_table *table, name_scope scope, const char *target,
                                 ph_arena *arena) {
    return replace_target_name(target, encode_name(table, scope, target, arena), arena);
}

// For a system's state, the result describes only that.
static const ph_game *get_target_types(const identity_table *table, const char *target,
                                       ph_arena *arena) {
    if (!text_starts_with(target, "system:")) return table->types;
    const identity_id id = parse_token(table, target, NULL);
    ph_game *types = PH_ARENA_NEW(arena, ph_game, 1);
    types->state = system_descriptions_find_state(
        table->systems, get_name_part(id ? identity_get(table, id)->last_target : target));
    return types;
}

ph_edit migrate_edit(const identity_table *table, ph_edit edit, ph_arena *arena) {
    return ph_game_migrate_edit(get_target_types(table, edit.target, arena), edit, arena);
}

typedef struct edit_encoder {
    identity_table *table;
    name_scope scope;
    ph_arena *arena;
} edit_encoder;

// An asset that no file defines, such as a built-in mesh, keeps its name.
static const char *encode_reference(void *context, ph_reference found) {
    const edit_encoder *encoder = context;
    const char *target = ph_arena_format(encoder->arena, "%s:%s", found.kind, found.name);
    if (found.is_untyped ||
        (!parse_object_target(target) && !identity_find(encoder->table, encoder->scope, target) &&
         !scene_has_target(encoder->table->document_scene, target)))
        return NULL;
    return encode_name(encoder->table, encoder->scope, target, encoder->arena);
}

static const char *encode_overridden_member(void *context, const ph_prefab_member *member) {
    const edit_encoder *encoder = context;
    return encode_member(encoder->table, member, encoder->arena);
}

ph_edit add_document_offset(const identity_table *table, ph_edit row, float factor,
                            ph_arena *arena) {
    const char *suffix;
    const identity_id id = parse_token(table, row.target, &suffix);
    const ph_vec3 offset =
        id && !suffix[0] ? identity_get(table, id)->document_offset : (ph_vec3){0};
    const bool is_position = text_equal(row.key, "at") || text_equal(row.key, "position") ||
                             text_equal(row.key, "pivot");
    if (!is_position || row.value.kind != PH_VALUE_ARRAY || ph_vec3_equal(offset, (ph_vec3){0}))
        return row;
    const ph_vec3 position =
        ph_v3((float)get_number_or(&row.value, "0", 0), (float)get_number_or(&row.value, "1", 0),
              (float)get_number_or(&row.value, "2", 0));
    row.value =
        vector_value(arena, round_position(ph_vec3_add(position, ph_vec3_scale(offset, factor))));
    return row;
}

ph_edit encode_edit(identity_table *table, name_scope scope, ph_edit edit, ph_arena *arena) {
    const ph_remap_desc desc = {get_target_types(table, edit.target, arena), encode_reference,
                                &(edit_encoder){table, scope, arena}, table->document_scene,
                                encode_overridden_member};
    edit = ph_game_migrate_edit(desc.game, edit, arena);
    // A prefab's references are resolved anew in each scene and instance.
    if (!get_prefab_member(edit.target) && !is_encoded_prefab_target(table, edit.target))
        edit.value = ph_references_remap(&desc, edit.target, edit.key, &edit.value, arena);
    if (!parse_token(table, edit.target, NULL))
        edit.target = encode_target(table, scope, edit.target, arena);
    if (text_equal(edit.key, "name") && edit.value.kind == PH_VALUE_TEXT) edit.key = RENAME_KEY;
    return scope == SCOPE_WORLD ? add_document_offset(table, edit, 1, arena) : edit;
}

ph_edit encode_member_id(const identity_table *table, ph_edit row, ph_arena *arena) {
    const char *suffix;
    const identity_id id = is_creation(&row) ? parse_token(table, row.target, &suffix) : 0;
    const char *container = id && suffix[0] ? identity_get(table, id)->targets[SCOPE_WORLD] : NULL;
    const char *id_suffix =
        container ? text_strip_prefix(get_text(&row.value, "id"), get_name_part(container)) : NULL;
    if (!id_suffix || id_suffix[0] != suffix[0]) return row;
    const ph_member encoded = MEMBER("id", ph_value_text(format_token(id, id_suffix, arena)));
    row.value = table_with(arena, row.value, encoded);
    return row;
}

// Decoding

identity_id parse_token(const identity_table *table, const char *text, const char **suffix) {
    const char *number = text_strip_prefix(text, TOKEN_MARKER);
    if (!number) number = text_strip_prefix(get_name_part(text), TOKEN_MARKER);
    if (!number) return 0;
    char *end;
    const unsigned long id = strtoul(number, &end, 10);
    if (suffix) *suffix = end;
    return id <= table->entries.count ? (identity_id)id : 0;
}

const char *get_encoded_cell(const identity_table *table, const char *target, ph_arena *arena) {
    const char *suffix, *name = get_name_part(target);
    if (!parse_token(table, target, &suffix) || suffix[0] != '[') return NULL;
    return ph_arena_text(arena, name, (size_t)(suffix - name) + strcspn(suffix, "/"));
}

bool is_encoded_prefab_target(const identity_table *table, const char *target) {
    const char *suffix;
    return parse_token(table, target, &suffix) && suffix[0] == ':';
}

// A member's identity is in a prefab's file, so it need not be in the open scene.
static const char *decode_suffix(edit_decoder *decoder, const char *suffix) {
    const char *token = strstr(suffix, TOKEN_MARKER), *rest;
    const identity_id id = token ? parse_token(decoder->table, token, &rest) : 0;
    if (!id) return suffix;
    const identity *member = identity_get(decoder->table, id);
    const char *target = decoder->resolve(decoder, id);
    if (!target) target = member->targets[SCOPE_DOCUMENT];
    if (!target || is_tombstone(target)) {
        decoder->unresolved = id;
        target = member->last_target;
    }
    return ph_arena_format(decoder->arena, "%.*s%s%s", (int)(token - suffix), suffix,
                           get_name_part(target), decode_suffix(decoder, rest));
}

static bool is_encoded_member(const char *text) { return text_starts_with(text, "/" TOKEN_MARKER); }

static const char *decode_name(edit_decoder *decoder, const char *text) {
    if (is_encoded_member(text)) {
        // It keeps its slash if the decoder replaces tokens with other tokens.
        const char *member = decode_suffix(decoder, text);
        return is_encoded_member(member) ? member : member + 1;
    }
    const char *suffix;
    const identity_id id =
        text_starts_with(text, TOKEN_MARKER) ? parse_token(decoder->table, text, &suffix) : 0;
    if (!id) return text;
    const char *target = decoder->resolve(decoder, id);
    if (!target) {
        decoder->unresolved = id;
        target = identity_get(decoder->table, id)->last_target;
    }
    return ph_arena_format(decoder->arena, "%s%s", get_name_part(target),
                           decode_suffix(decoder, suffix));
}

// `value` is a deep copy, which is changed in place.
static void decode_value(edit_decoder *decoder, ph_value *value) {
    if (value->kind == PH_VALUE_TEXT) value->text = decode_name(decoder, value->text);
    for (uint32_t i = 0; value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        decode_value(decoder, (ph_value *)&value->items[i]);
    for (uint32_t i = 0; value->kind == PH_VALUE_TABLE && i < value->count; i++) {
        ph_member *member = (ph_member *)&value->members[i];
        member->key = decode_name(decoder, member->key);
        decode_value(decoder, &member->value);
    }
}

ph_edit decode_edit(edit_decoder *decoder, ph_edit row) {
    ph_arena *arena = decoder->arena;
    const char *name = decode_name(decoder, get_name_part(row.target));
    ph_edit edit = {name[0] ? replace_target_name(row.target, name, arena)
                            : ph_arena_text(arena, row.target, strcspn(row.target, ":")),
                    is_encoded_rename(&row) ? "name"
                                            : ph_arena_text(arena, row.key, strlen(row.key)),
                    ph_value_copy(arena, &row.value)};
    decode_value(decoder, &edit.value);
    return edit;
}

static const char *resolve_for_display(const edit_decoder *decoder, identity_id id) {
    const identity *entry = identity_get(decoder->table, id);
    if (entry->targets[SCOPE_WORLD]) return entry->targets[SCOPE_WORLD];
    const char *authored = entry->targets[SCOPE_DOCUMENT];
    return authored && !is_tombstone(authored) ? authored : entry->last_target;
}

ph_edit decode_for_display(const identity_table *table, ph_edit row, ph_arena *arena) {
    if (is_global_target(row.target)) row.key = strip_leading_dots(row.key);
    return decode_edit(&(edit_decoder){table, arena, resolve_for_display, 0}, row);
}
