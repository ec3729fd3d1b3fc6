// Which columns the tables have.
#include "core/tables/tables_internal.h"

#include "core/tables/component_descriptor.h"
#include "core/tables/generated_rows.h"
#include "core/tables/instance_origins.h"

#include <playhead/event.h>

#define LIST_DESCRIPTOR(name, NAME) &name##_component,
const component_descriptor *const builtin_components[] = {BUILTIN_COMPONENTS(LIST_DESCRIPTOR)};

static const ph_type world_matrix_type = {
    .name = "ph_affine", .kind = PH_KIND_VECTOR, .size = sizeof(ph_affine), .alignment = 4};
static const ph_type ph_type_name_entry = {
    .name = "name_entry", .kind = PH_KIND_UINT, .size = sizeof(name_entry), .alignment = 4};
static const ph_type ph_type_text_block = {
    .name = "text_block", .kind = PH_KIND_UINT, .size = TEXT_BLOCK_SIZE, .alignment = 4};
static const ph_type ph_type_instance_origin = {.name = "instance_origin",
                                                .kind = PH_KIND_UINT,
                                                .size = sizeof(instance_origin),
                                                .alignment = 8};
static const ph_type ph_type_override_node = {
    .name = "override_node", .kind = PH_KIND_UINT, .size = sizeof(override_node), .alignment = 8};
static const ph_type ph_type_edit_block = {
    .name = "edit_block", .kind = PH_KIND_UINT, .size = EDIT_BLOCK_SIZE, .alignment = 4};

static const struct {
    const ph_type *type;
    column_role role;
} fixed_columns[COLUMN_ENTRIES] = {
    [COLUMN_RECORD] = {&ph_type_object_record, COLUMN_ROWS},
    [COLUMN_LABEL] = {&ph_type_object_label, COLUMN_ROWS},
    [COLUMN_PARENT] = {&ph_type_uint32_t, COLUMN_ROWS},
    [COLUMN_HIERARCHY] = {&ph_type_object_hierarchy, COLUMN_ROWS},
    [COLUMN_POSITION] = {&ph_type_ph_vec3, COLUMN_ROWS},
    [COLUMN_ROTATION] = {&ph_type_ph_quat, COLUMN_ROWS},
    [COLUMN_SCALE] = {&ph_type_ph_vec3, COLUMN_ROWS},
    [COLUMN_ANGLES] = {&ph_type_ph_vec3, COLUMN_DERIVED},
    [COLUMN_FIT] = {&ph_type_object_fit, COLUMN_DERIVED},
    [COLUMN_MATRIX] = {&world_matrix_type, COLUMN_DERIVED},
    [COLUMN_LOOK] = {&ph_type_ph_look, COLUMN_ROWS},
    [COLUMN_CAMERA] = {&ph_type_ph_camera, COLUMN_SINGLE},
    [COLUMN_FINISH] = {&ph_type_ph_finish, COLUMN_SINGLE},
    [COLUMN_SUN] = {&ph_type_ph_sun, COLUMN_SINGLE},
    [COLUMN_SKY] = {&ph_type_ph_sky, COLUMN_SINGLE},
    [COLUMN_PHYSICS] = {&ph_type_ph_physics, COLUMN_SINGLE},
    [COLUMN_ALLOCATOR] = {&ph_type_slot_allocator, COLUMN_SINGLE},
    [COLUMN_TEXT] = {&ph_type_text_block, COLUMN_SINGLE},
    [COLUMN_NAME_INDEX] = {&ph_type_name_entry, COLUMN_DERIVED},
    [COLUMN_INSTANCE] = {&ph_type_instance_origin, COLUMN_DERIVED},
    [COLUMN_OVERRIDES] = {&ph_type_override_node, COLUMN_DERIVED},
    [COLUMN_LEVEL_EDITS] = {&ph_type_edit_block, COLUMN_DERIVED},
    [COLUMN_PREFAB_EDITS] = {&ph_type_edit_block, COLUMN_DERIVED},
    [COLUMN_PARAMETERS] = {&ph_type_ph_parameters, COLUMN_ROWS},
};

const entry_schema entry_schemas[ENTRY_KIND_COUNT] = {
    [ENTRY_MESH] = {"mesh", &ph_type_generated_row, &ph_type_ph_mesh_id},
    [ENTRY_IMAGE] = {"image", &ph_type_generated_row, &ph_type_ph_image_id},
    [ENTRY_MATERIAL] = {"material", &ph_type_ph_material, &ph_type_ph_material_id},
    [ENTRY_LAYER] = {"layer", &ph_type_layer_row, &ph_type_ph_layer_id},
    [ENTRY_LIGHT] = {"light", &ph_type_ph_light, NULL},
    [ENTRY_MOVER] = {"mover", &ph_type_ph_mover, NULL},
    [ENTRY_TUNABLE] = {"tunable", &ph_type_ph_tunable, NULL},
    [ENTRY_SOUND] = {"sound", &ph_type_ph_sound, NULL},
    [ENTRY_RIG] = {"rig", &ph_type_ph_rig, NULL},
    [ENTRY_TERRAIN] = {"terrain", &ph_type_ph_terrain, NULL},
};

_Static_assert(PH_PAGE_SIZE == 1 << STORE_PAGE_SHIFT, "a frame's page is one chunk");
_Static_assert(sizeof(ph_look) * PH_PAGE_SIZE <= STORE_CHUNK_BYTES, "a page of looks is one chunk");

const char *get_entry_noun(entry_kind kind) { return entry_schemas[kind].noun; }

static bool has_column(const tables *t, uint32_t column, const ph_type *type, column_role role) {
    const store_column *c = column < t->store.columns.count ? t->store.columns.items[column] : NULL;
    return c && c->type == type && c->role == role;
}

// Hints are validated before use, so writing them is safe even in shared tables. They are probed
// linearly, so that two types whose hints collide do not evict each other.
uint32_t tables_search_columns(const tables *t, const ph_type *type, column_role role) {
    enum { MAX_PROBE_COUNT = 8 };
    const uint32_t first_probe = get_column_hint(type, role);
    _Atomic uint16_t *hints = ((tables *)t)->hints, *destination = &hints[first_probe];
    for (uint32_t i = 0; i < MAX_PROBE_COUNT; i++) {
        _Atomic uint16_t *hint = &hints[(first_probe + i) % COLUMN_HINTS];
        const uint32_t column = atomic_load_explicit(hint, memory_order_relaxed);
        if (has_column(t, column, type, role)) return column;
        if (column != 0) continue;
        destination = hint;
        break;
    }
    // Searches backwards, because the game's types are looked up most often.
    for (uint32_t column = t->store.columns.count; column-- > 0;) {
        if (!has_column(t, column, type, role)) continue;
        atomic_store_explicit(destination, (uint16_t)column, memory_order_relaxed);
        return column;
    }
    return NO_COLUMN;
}

static void add_list_type(tables *t, const ph_type *item);

static void add_lists_within(tables *t, const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->is_list) {
            add_list_type(t, field->type);
        } else {
            add_lists_within(t, field->type);
        }
    }
}

static void add_list_type(tables *t, const ph_type *item) {
    if (tables_find_column(t, item, COLUMN_LISTS) != NO_COLUMN) return;
    store_add_column(&t->store, item, COLUMN_LISTS);
    add_lists_within(t, item);
}

ph_status tables_check_lists(const tables *t, const ph_type *type, ph_error *err) {
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->is_list && tables_find_column(t, field->type, COLUMN_LISTS) == NO_COLUMN) {
            return ph_error_set(err, PH_WRONG_TYPE,
                                "%s.%s is a list, so %s must be part of the state or a component",
                                type->name, field->key, type->name);
        }
        status = tables_check_lists(t, field->type, err);
    }
    return status;
}

uint32_t tables_add_component_type(tables *t, const ph_type *type) {
    const uint32_t column = store_add_column(&t->store, type, COLUMN_ROWS);
    store_add_column(&t->store, type, COLUMN_FLAGS);
    add_list_type(t, type);
    return column;
}

uint32_t tables_add_single(tables *t, const ph_type *type) {
    const uint32_t column = store_add_column(&t->store, type, COLUMN_SINGLE);
    ph_type_initialize(type, store_write(&t->store, column, 0));
    add_lists_within(t, type);
    return column;
}

void tables_init(tables *t) {
    for (uint32_t i = 0; i < COLUMN_ENTRIES; i++) {
        if (component_get_index(i) < BUILTIN_COMPONENT_COUNT) {
            const component_descriptor *component = builtin_components[component_get_index(i)];
            store_add_column(&t->store, component->type,
                             i == component->column ? COLUMN_ROWS : COLUMN_FLAGS);
            continue;
        }
        store_add_column(&t->store, fixed_columns[i].type, fixed_columns[i].role);
        if (fixed_columns[i].role == COLUMN_SINGLE && i != COLUMN_TEXT) {
            ph_type_initialize(fixed_columns[i].type, store_write(&t->store, i, 0));
        }
    }
    for (uint32_t kind = 0; kind < ENTRY_KIND_COUNT; kind++) {
        store_add_column(&t->store, &ph_type_entry_label, COLUMN_ROWS);
        store_add_column(&t->store, entry_schemas[kind].data, COLUMN_ROWS);
    }
    add_list_type(t, &ph_type_ph_event);
    for (uint32_t i = 0; i < FIXED_COLUMN_COUNT; i++) {
        const store_column *c = t->store.columns.items[i];
        (c->role == COLUMN_FLAGS ? add_list_type : add_lists_within)(t, c->type);
    }
}

void tables_seal(tables *t, const tables *before) {
    tables_remove_orphans(t);
    tables_refresh_matrices(t);
    store_seal(&t->store, before ? &before->store : NULL);
}

void tables_assign(tables *t, const tables *source) {
    store_assign(&t->store, &source->store);
    tables_reset_dirty_poses(t);
    t->has_orphans = false;
    t->session = source->session;
}

void tables_free(tables *t) {
    store_free(&t->store);
    ARRAY_FREE(t->dirty.bits);
    ARRAY_FREE(t->dirty.pages);
    ARRAY_FREE(t->dirty.listed);
    ARRAY_FREE(t->dirty.chain);
    ARRAY_FREE(t->dirty.borrowed);
    ARRAY_FREE(t->dirty.unpropagated);
    t->dirty = (dirty_poses){0};
}
