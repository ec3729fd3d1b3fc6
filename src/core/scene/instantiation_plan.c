// Expands prefab instances and tile layers.
#include "core/scene/instantiation_plan.h"

#include "core/scene/tile_layers.h"

void *plan_grow_list(ph_arena *arena, void *items, uint32_t *capacity, uint32_t count,
                     size_t item_size) {
    if (items && count < *capacity) return items;
    *capacity = items ? *capacity * 2 : PH_MAX(*capacity, 4);
    void *grown = ph_arena_alloc(arena, *capacity * item_size);
    return items ? memcpy(grown, items, count * item_size) : grown;
}

static const char *concatenate(ph_arena *arena, const char *start, const char *end) {
    if (!start[0] || !end) return end;
    char *text = ph_arena_alloc(arena, strlen(start) + strlen(end) + 1);
    stpcpy(stpcpy(text, start), end);
    return text;
}

static void expand_tables(plan *p, source_table *sources, uint32_t count, const char *scope,
                          uint32_t parent_instance);

static void add_object(plan *p, planned_table in, const char *prefab_path) {
    in.prefab = prefab_path ? source_find_prefab(p->scene->source, prefab_path) : NULL;
    const uint32_t index = p->instances.count;
    PLAN_PUSH(p->arena, p->instances, in);
    if (!in.prefab) return;
    const char *scope = concatenate(p->arena, in.name, "/");
    const uint32_t first = p->overrides.count;
    plan_add_overrides(p, in.source, in.table, scope);
    expand_tables(p, in.prefab->tables, in.prefab->table_count, scope, index);
    plan_report_unused(p, first);
}

static void expand_tiles(plan *p, planned_table layer) {
    const section *s = &sections[SECTION_TILES];
    tile_grid grid = PH_DEFAULT(tile_grid);
    p->reader.file = layer.source->text->display_path;
    reflect_read(&p->reader, s->key, s->type, &grid, layer.table, s->other_keys);
    // Its problems were reported when its file was read.
    ph_problems duplicates = {0};
    const tile_layer cells =
        tiles_read(&(reflect_reader){p->reader.heap, &duplicates, NULL}, layer.table, p->arena);
    ph_problems_free(&duplicates);

    const uint32_t first = p->overrides.count;
    plan_add_overrides(p, layer.source, layer.table, layer.name);
    for (const tile *cell = cells.tiles; cell != cells.tiles + cells.tile_count; cell++) {
        const ph_vec3 at = get_tile_position(&grid, *cell);
        ph_value *values = PH_ARENA_NEW(p->arena, ph_value, 4);
        const float axes[] = {at.x, at.y, at.z};
        for (uint32_t i = 0; i < 3; i++) {
            values[i + 1] =
                (ph_value){PH_VALUE_NUMBER, .place = cell->position, .number = (double)axes[i]};
        }
        values[0] = sorted_table_with(p->arena, &(ph_value){.place = cell->position},
                                      (ph_member){"at", .value = ph_value_array(values + 1, 3)});
        planned_table in = layer;
        in.table = values;
        in.name = ph_arena_format(p->arena, "%s[%d,%d]", layer.name, cell->i, cell->j);
        in.id = NULL;
        plan_apply_overrides(p, &in, SECTION_OBJECT);
        const ph_value *path = &cells.palette.members[cell->palette_index].value;
        add_object(p, in, path->kind == PH_VALUE_TEXT ? path->text : NULL);
    }
    plan_report_unused(p, first);
}

static void expand_tables(plan *p, source_table *sources, uint32_t count, const char *scope,
                          uint32_t parent_instance) {
    for (source_table *source = sources; source != sources + count; source++) {
        if (source->section == SECTION_MESH || source->section == SECTION_MATERIAL) continue;
        planned_table in = {source,
                            &source->table,
                            concatenate(p->arena, scope, source->name),
                            concatenate(p->arena, scope, source->id),
                            scope,
                            NULL,
                            parent_instance,
                            .row = NO_ROW};
        if (parent_instance != NO_INSTANCE) plan_apply_overrides(p, &in, source->section);
        if (source->section == SECTION_TILES) {
            expand_tiles(p, in);
        } else if (source->section == SECTION_OBJECT) {
            add_object(p, in, find_member_text(in.table, "prefab"));
        } else {
            PLAN_PUSH(p->arena, p->instances, in);
        }
    }
}

// Returns the index of the table's `parent` or else of its prefab instance, or NO_INSTANCE.
static uint32_t find_planned_parent(const plan *p, const text_map *objects,
                                    const planned_table *in) {
    const char *name = instance_is_object(in) ? find_member_text(in->table, "parent") : NULL;
    const uint32_t index = name && in->scope[0]
                               ? map_find(objects, concatenate(p->arena, in->scope, name))
                               : NOT_FOUND;
    return index == NOT_FOUND ? in->parent_instance : index;
}

static void remove_descendants(plan *p) {
    planned_table *all = p->instances.items;
    const uint32_t count = p->instances.count;
    text_map objects = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (!instance_is_object(&all[i]) || !all[i].scope[0]) continue;
        map_set(&objects, p->arena, all[i].name, i);
        if (all[i].id) map_add(&objects, p->arena, all[i].id, i);
    }
    // Each link is an index plus 1.
    uint32_t *first_child = PH_ARENA_NEW(p->arena, uint32_t, count);
    uint32_t *next_sibling = PH_ARENA_NEW(p->arena, uint32_t, count);
    PLAN_LIST(uint32_t) stack = {0};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t parent = find_planned_parent(p, &objects, &all[i]);
        if (all[i].is_removed) PLAN_PUSH(p->arena, stack, i);
        if (all[i].is_removed || parent == NO_INSTANCE) continue;
        next_sibling[i] = first_child[parent];
        first_child[parent] = i + 1;
    }
    while (stack.count > 0) {
        const uint32_t index = stack.items[--stack.count];
        all[index].is_removed = true;
        for (uint32_t link = first_child[index]; link; link = next_sibling[link - 1])
            PLAN_PUSH(p->arena, stack, link - 1);
    }
}

void plan_expand(plan *p, source_table *sources, uint32_t count) {
    const uint32_t first = p->reader.problems->count;
    expand_tables(p, sources, count, "", NO_INSTANCE);
    if (p->has_removals) remove_descendants(p);
    plan_locate_problems(p, first);
}
