#include "core/scene/project_references.h"

typedef struct project_walk {
    project_index *index;
    uint32_t section_mask;
    file_reference_visitor *visit;
    void *context;
    name_scope *scope;               // that holds the current file
    const resolved_name *overridden; // what the current override's key names, or NULL
    file_reference found;
} project_walk;

bool file_reference_resolve(const file_reference *found, const char *name,
                            const relabeling *assumed, resolved_name *result) {
    if (found->is_override_key)
        return resolve_override_name(found->owner, found->section, name, assumed, result);
    for (uint32_t i = 0; i < found->scope_count; i++) {
        if (resolve_name(found->scopes[i], found->section, name, assumed, result)) return true;
    }
    return false;
}

static bool is_asset_section(section_id id) { return id == SECTION_MATERIAL || id == SECTION_MESH; }

// Adds `scope` to those searched, and visits the reference if it resolves there.
static bool try_scope(project_walk *walk, name_scope *scope) {
    file_reference *found = &walk->found;
    found->scopes[found->scope_count++] = scope;
    if (!resolve_name(scope, found->section, found->name, NULL, &found->resolved)) return false;
    walk->visit(walk->context, found);
    return true;
}

// A scene can name the materials and meshes that any prefab defines.
static void search_prefab_assets(project_walk *walk) {
    bool is_resolved = false;
    for (uint32_t i = 0; !is_resolved && i < walk->index->scopes.count; i++) {
        name_scope *scope = walk->index->scopes.items[i];
        if (!scope->is_prefab) continue;
        is_resolved = try_scope(walk, scope);
        walk->found.scope_count--;
    }
}

// A name that a prefab does not define resolves separately in each file that places the prefab.
static void search_outwards(project_walk *walk, name_scope *scope) {
    file_reference *found = &walk->found;
    if (scope->last_search == walk->index->search_count ||
        found->scope_count + 2 > PH_COUNT(found->scopes))
        return;
    scope->last_search = walk->index->search_count;
    if (!try_scope(walk, scope)) {
        for (uint32_t i = 0; i < scope->users.count; i++)
            search_outwards(walk, scope->users.items[i]);
        if (!scope->is_prefab && is_asset_section(found->section)) search_prefab_assets(walk);
    }
    found->scope_count--;
}

// An override's value is read in the scope of the table that it overrides.
static void search_scopes(project_walk *walk) {
    walk->found.scope_count = 0;
    const bool is_scoped = walk->overridden && !is_asset_section(walk->found.section);
    for (uint32_t i = is_scoped ? walk->overridden->part_count : 0; i-- > 0;) {
        name_scope *scope = walk->overridden->parts[i].scope;
        if (scope && try_scope(walk, scope)) return;
    }
    walk->index->search_count++;
    search_outwards(walk, walk->scope);
}

static void set_location(file_reference *found, section_id id, const char *name,
                         const ph_value *value, const ph_value_path *path, uint32_t key_count) {
    found->section = id;
    found->name = name;
    found->value = value;
    found->path = path;
    found->key_count = key_count;
    found->is_override_key = found->is_untyped = false;
}

static void visit_value_reference(void *context, const reference *text) {
    project_walk *walk = context;
    if (!(walk->section_mask >> text->section & 1)) return;
    set_location(&walk->found, text->section, text->value->text, text->value, text->path, 0);
    walk->found.is_untyped = text->is_untyped;
    search_scopes(walk);
}

static reference_walk make_value_walk(project_walk *walk) {
    return (reference_walk){walk->index->desc->game, visit_value_reference, walk};
}

// Names may contain dots, so each dot of `key` is tried as the end of the name.
static void visit_override(project_walk *walk, const char *key, const ph_value *value,
                           const ph_value_path *path, uint32_t key_count) {
    file_reference *found = &walk->found;
    for (const char *dot = strchr(key, '.'); dot; dot = strchr(dot + 1, '.')) {
        const char *name = ph_arena_text(&walk->index->arena, key, (size_t)(dot - key));
        for (section_id id = 0; id < SECTION_MESH; id++) {
            resolved_name overridden;
            if (!section_has_key(&sections[id], dot + 1) ||
                !resolve_override_name(found->owner, id, name, NULL, &overridden))
                continue;
            set_location(found, id, name, value, path, key_count);
            found->is_override_key = true;
            found->resolved = overridden;
            found->overridden = overridden.parts;
            walk->overridden = &overridden;
            walk->visit(walk->context, found);
            const reference_walk values = make_value_walk(walk);
            walk_section_references(&values, id, dot + 1, value, path);
            found->overridden = NULL;
            walk->overridden = NULL;
            return;
        }
    }
}

// `prefix` is the `key_count` keys that lead from the `set` table to `table`, each with a dot.
static void visit_overrides(project_walk *walk, const char *prefix, const ph_value *table,
                            const ph_value_path *path, uint32_t key_count) {
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++) {
        const ph_member *member = &table->members[i];
        const ph_value_path inner = {path, member->key, 0};
        const bool is_leaf = member->value.kind != PH_VALUE_TABLE || member->value.count == 0;
        const char *key =
            ph_arena_format(&walk->index->arena, "%s%s%s", prefix, member->key, is_leaf ? "" : ".");
        (is_leaf ? visit_override : visit_overrides)(walk, key, &member->value, &inner,
                                                     key_count + 1);
    }
}

static void visit_definition(project_walk *walk, const definition *owner) {
    const section *s = &sections[owner->section];
    const ph_value_path section_path = {NULL, s->key, 0};
    const ph_value_path path = {&section_path, s->form == FORM_KEYED ? owner->name : NULL,
                                owner->index};
    const reference_walk values = make_value_walk(walk);
    walk->found.owner = owner;
    // Deleting a layer also removes it from the lists of the other layers.
    walk->found.is_optional = owner->section == SECTION_LAYER;
    walk_section_references(&values, owner->section, "", owner->table, &path);
    visit_overrides(walk, "", ph_value_member(owner->table, "set"),
                    &(ph_value_path){&path, "set", 0}, 0);
    walk->found.owner = NULL;
    walk->found.is_optional = false;
}

// Visits a table of `moment` whose keys name entries of the section `id`.
static void visit_name_keys(project_walk *walk, const ph_value *moment, section_id id,
                            const ph_value_path *path) {
    const ph_value *table = ph_value_member(moment, path->key);
    for (uint32_t i = 0; table && table->kind == PH_VALUE_TABLE && i < table->count; i++) {
        const ph_member *member = &table->members[i];
        const ph_value_path inner = {path, member->key, 0};
        set_location(&walk->found, id, member->key, &member->value, &inner, 1);
        search_scopes(walk);
    }
}

static void visit_moment(project_walk *walk, const ph_value *moment) {
    const ph_value_path path = {NULL, "moment", 0};
    const ph_value *state = ph_value_member(moment, "state");
    const reference_walk values = make_value_walk(walk);
    walk->found.is_optional = true;
    if (state && values.game && values.game->state)
        walk_type_references(&values, values.game->state, "", state,
                             &(ph_value_path){&path, "state", 0});
    visit_name_keys(walk, moment, SECTION_OBJECT, &(ph_value_path){&path, "colors", 0});
    visit_name_keys(walk, moment, SECTION_OBJECT, &(ph_value_path){&path, "emissions", 0});
    visit_name_keys(walk, moment, SECTION_TUNABLE, &(ph_value_path){&path, "tunables", 0});
    walk->found.is_optional = false;
}

static void visit_file(project_walk *walk, const indexed_file *file) {
    walk->found.file = file;
    for (uint32_t i = 0; i < file->definitions.count; i++)
        visit_definition(walk, &file->definitions.items[i]);
    const ph_value *fallback = ph_value_member(file->root, "fallback");
    const reference_walk values = make_value_walk(walk);
    if (fallback)
        walk_type_references(&values, &ph_type_ph_material_id, "", fallback,
                             &(ph_value_path){NULL, "fallback", 0});
    visit_moment(walk, ph_value_member(file->root, "moment"));
}

void project_visit_references(project_index *index, uint32_t section_mask,
                              file_reference_visitor *visit, void *context) {
    project_walk walk = {index, section_mask, visit, .context = context};
    for (uint32_t i = 0; i < index->scopes.count; i++) {
        walk.scope = index->scopes.items[i];
        for (uint32_t k = 0; k < walk.scope->files.count; k++)
            visit_file(&walk, walk.scope->files.items[k]);
    }
}
