#include "core/scene/builtin_components.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "core/reflect/field.h"
#include "core/scene/table_reader.h"

#include <playhead/builtin.h>

const component_descriptor *component_find(const char *key, const char **inner) {
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        const char *rest = text_relative_to(key, builtin_components[i]->key, '.');
        if (inner) *inner = rest;
        if (rest) return builtin_components[i];
    }
    return NULL;
}

const char *component_find_synonym(const component_descriptor *component, const char *inner) {
    const char *alias = component ? component_get_alias(component) : NULL;
    if (!alias) return NULL;
    if (text_equal(inner, alias)) return component->alias.stored_key;
    return text_equal(inner, component->alias.stored_key) ? alias : NULL;
}

ph_value component_convert_table(const component_descriptor *component, const ph_value *table,
                                 ph_arena *arena) {
    const char *key = component->keyed_list;
    const ph_value *named = key ? ph_value_member(table, key) : NULL;
    if (!named || named->kind != PH_VALUE_TABLE) return *table;
    ph_value *items = PH_ARENA_NEW(arena, ph_value, named->count);
    for (uint32_t i = 0; i < named->count; i++) {
        const ph_member *item = &named->members[i];
        const ph_member name = {
            "name", item->place, {PH_VALUE_TEXT, .place = item->place, .text = item->key}};
        items[i] = item->value.kind == PH_VALUE_TABLE ? sorted_table_with(arena, &item->value, name)
                                                      : item->value;
    }
    const ph_value list = {PH_VALUE_ARRAY, named->count, named->place, .items = items};
    return sorted_table_with(arena, table, (ph_member){key, named->place, list});
}

// Fitting

uint8_t component_get_size_mask(const component_descriptor *component, const ph_value *table) {
    uint8_t mask = 0;
    for (fitted_size size = 0; size < FIT_COUNT; size++) {
        const char *key = component->fitted_keys[size];
        if (key && (!table || ph_value_member(table, key))) mask |= (uint8_t)(1 << size);
    }
    return mask;
}

static uint8_t get_fitted_sizes(const tables *t, uint32_t column, uint32_t slot) {
    return TABLES_READ(t, COLUMN_FIT, object_fit, slot)->sizes[component_get_index(column)];
}

ph_status component_finalize(const component_descriptor *component, component_context context,
                             void *data, ph_error *err) {
    const uint8_t recorded = get_fitted_sizes(context.tables, component->column, context.slot);
    context.fitted_sizes =
        context.source == SOURCE_NEW_TABLE ? component_get_size_mask(component, NULL) : recorded;
    if (context.specified)
        context.fitted_sizes &= (uint8_t)~component_get_size_mask(component, context.specified);
    if (context.fitted_sizes != recorded) {
        TABLES_WRITE(context.tables, COLUMN_FIT, object_fit, context.slot)
            ->sizes[component_get_index(component->column)] = context.fitted_sizes;
    }
    return component->finalize ? component->finalize(&context, data, err) : PH_OK;
}

ph_status scene_finalize_component(const ph_scene *scene, tables *t, uint32_t slot, uint32_t column,
                                   void *data, ph_error *err) {
    const uint32_t index = component_get_index(column);
    if (index >= BUILTIN_COMPONENT_COUNT || !builtin_components[index]->finalize) return PH_OK;
    const component_context context = {scene, t, slot, .source = SOURCE_CODE};
    return builtin_components[index]->finalize(&context, data, err);
}

// Writes the refitted component to `copy`, and leaves the stored one unchanged.
static ph_status refit_copy(const component_descriptor *component, const ph_scene *scene, tables *t,
                            uint32_t slot, void *copy, ph_error *err) {
    memcpy(copy, store_read(&t->store, component->column, slot), component->type->size);
    const component_context context = {scene, t, slot, .source = SOURCE_REFIT};
    return component_finalize(component, context, copy, err);
}

static bool is_stored(const component_descriptor *component, const tables *t, uint32_t slot,
                      const void *data) {
    return memcmp(data, store_read(&t->store, component->column, slot), component->type->size) == 0;
}

ph_status component_refit_subtree(const ph_scene *scene, tables *t, uint32_t root, bool *changed,
                                  ph_error *err) {
    ph_arena scratch = {0};
    ph_status status = PH_OK;
    for (uint32_t slot = root; status == PH_OK && slot != NO_SLOT;
         slot = tables_next_in_subtree(t, slot, root)) {
        for (uint32_t i = 0; status == PH_OK && i < BUILTIN_COMPONENT_COUNT; i++) {
            const component_descriptor *component = builtin_components[i];
            if (!tables_get_flags(t, component->column, slot)) continue;
            ph_arena_reset(&scratch);
            void *copy = ph_arena_alloc(&scratch, component->type->size);
            status = refit_copy(component, scene, t, slot, copy, err);
            if (status != PH_OK || is_stored(component, t, slot, copy)) continue;
            memcpy(store_write(&t->store, component->column, slot), copy, component->type->size);
            *changed = true;
        }
    }
    ph_arena_free(&scratch);
    return status;
}

ph_value component_remove_fitted(const component_descriptor *component, const ph_scene *scene,
                                 tables *t, uint32_t slot, ph_value table, ph_arena *arena) {
    const uint8_t sizes =
        get_fitted_sizes(t, component->column, slot) & component_get_size_mask(component, &table);
    void *copy = ph_arena_alloc(arena, component->type->size);
    // The game may have rescaled the object, which does not refit its collider.
    if (!sizes || refit_copy(component, scene, t, slot, copy, &(ph_error){0}) != PH_OK ||
        !is_stored(component, t, slot, copy))
        return table;
    for (fitted_size size = 0; size < FIT_COUNT; size++) {
        if (sizes & 1 << size) table = table_without(arena, table, component->fitted_keys[size]);
    }
    return table;
}

// <playhead/builtin.h>

ph_builtin_component ph_builtin_get_component(uint32_t index) {
    if (index >= BUILTIN_COMPONENT_COUNT) return (ph_builtin_component){0};
    const component_descriptor *c = builtin_components[index];
    return (ph_builtin_component){c->key, c->type, c->alias.type, c->outline_priority};
}

const ph_type *ph_builtin_find_target_type(const char *kind) {
    if (text_equal(kind, sections[SECTION_TILES].key)) return sections[SECTION_TILES].type;
    for (const section *s = sections; s != sections + SECTION_COUNT; s++) {
        if (s->target && text_equal(s->target, kind)) return s->type;
    }
    return NULL;
}

static bool is_ruled_out(const key_condition *conditions, const ph_type *type, const char *key,
                         const ph_value *table) {
    for (const key_condition *c = conditions; c && c->type; c++) {
        if (c->type == type && keys_contain(c->keys, key))
            return !keys_contain(c->values, get_text(table, c->selector));
    }
    return false;
}

bool ph_key_applies(const ph_type *type, const char *key, const ph_value *table) {
    for (uint32_t i = 0; i < BUILTIN_COMPONENT_COUNT; i++) {
        if (is_ruled_out(builtin_components[i]->conditions, type, key, table)) return false;
    }
    return !is_ruled_out(section_conditions, type, key, table);
}

const char *ph_key_resolve_alias(const char *key, ph_arena *arena) {
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    if (!component || !component_is_alias(component, inner)) return NULL;
    return ph_arena_format(arena, "%s.%s", component->key, component->alias.stored_key);
}

ph_value ph_key_list_conflicts(const char *key, const ph_value *value, ph_arena *arena) {
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    const char *synonym = component_find_synonym(component, inner);
    value_list keys = {0};
    if (synonym) ARRAY_PUSH(keys, ph_value_text(synonym));
    for (const key_condition *c = component ? component->conditions : NULL; c && c->type; c++) {
        if (!c->is_strict || !text_equal(c->selector, inner) || value->kind == PH_VALUE_TABLE)
            continue;
        const ph_field *field = type_find_field(c->type, inner, &(uint32_t){0});
        const char *initial = field->type->options[(uint32_t)field->initial[0]];
        if (keys_contain(c->values, value->kind == PH_VALUE_TEXT ? value->text : initial)) continue;
        for (const char *const *k = c->keys; *k; k++) ARRAY_PUSH(keys, ph_value_text(*k));
    }
    for (uint32_t i = 0; i < keys.count; i++)
        keys.items[i].text = ph_arena_format(arena, "%s.%s", component->key, keys.items[i].text);
    return list_finish(&keys, arena);
}

bool ph_key_is_in_keyed_list(const char *key) {
    const char *inner = NULL;
    const component_descriptor *component = component_find(key, &inner);
    return component && component->keyed_list && key_starts_with(inner, component->keyed_list);
}
