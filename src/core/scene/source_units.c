// Reads files into source units, following includes, material libraries and prefabs.
#include "core/scene/scene_loader.h"

#include "base/strings.h"
#include "core/scene/tile_layers.h"
#include "core/scene/tile_targets.h"

#define UNRENDERED_TABLES "emitter", "particles", "content", "text", "haze", "trace", "plates"

static const char *const *const unrendered_tables = KEYS(UNRENDERED_TABLES);
static const char *const *const scene_keys =
    KEYS("format", "include", "materials", "fallback", "mesh", "object", "tiles", "light", "mover",
         "sound", "rig", "terrain", "physics", "camera", "sun", "sky", "finish", "authoring",
         "moment", UNRENDERED_TABLES);

reflect_reader make_reader(loader *l, const source_text *text) {
    return (reflect_reader){tables_make_heap(l->tables), &l->problems,
                            text ? text->display_path : NULL};
}

static void report_at(path_reference m, ph_error *err) {
    report_problem(m.reader, err, m.path->place, m.key);
}

const char *loader_watch(loader *l, path_reference reference) {
    char normalized[MAX_PATH_BYTES];
    ph_error err;
    if (path_normalize(reference.path->text, normalized, &err) != PH_OK) {
        report_at(reference, &err);
        return NULL;
    }
    const uint32_t existing = map_find(&l->watched, normalized);
    if (existing != NOT_FOUND) return l->source->files.items[existing];
    if (l->source->files.count == MAX_FILES) {
        report_error(reference.reader, PH_TOO_BIG, reference.path->place, reference.key,
                     "a scene uses at most %d files", MAX_FILES);
        return NULL;
    }
    const char *path = ph_arena_text(&l->source->arena, normalized, strlen(normalized));
    map_add(&l->watched, &l->arena, path, l->source->files.count);
    ARRAY_PUSH(l->source->files, path);
    return path;
}

void loader_expect_file(loader *l, path_reference reference) {
    const char *path = loader_watch(l, reference);
    ph_error err;
    if (path && files_read(&l->location, path, MAX_ASSET_BYTES, NULL, NULL, &err) != PH_OK)
        report_at(reference, &err);
}

static bool has_known_format(const reflect_reader *r, const ph_value *root) {
    static const ph_field field = {.type = &ph_type_int32_t, .range = PH_AT_LEAST(1)};
    const ph_value *value = ph_value_member(root, "format");
    int32_t format = 1;
    if (value) reflect_read_field(r, "format", &field, &format, value);
    if (!value || format == 1) return true;
    report_error(r, PH_TOO_NEW, value->place, "format",
                 "this file has format %d, and this Playhead reads format 1; update Playhead",
                 format);
    return false;
}

static const ph_value *parse_file(loader *l, const char *path, ph_bytes bytes, ph_error *err) {
    if (l->desc->parse) return l->desc->parse(l->desc->context, path, bytes, err);
    ph_value *root = PH_ARENA_NEW(&l->arena, ph_value, 1);
    return ph_toml_parse(bytes, &l->arena, root, err) == PH_OK ? root : NULL;
}

const ph_value *loader_read_toml(loader *l, path_reference reference, const char *path,
                                 const source_text **text) {
    *text = source_add_text(
        l->source, path,
        ph_arena_format(&l->source->arena, "%s%s", l->location.display_prefix, path));
    const reflect_reader r = make_reader(l, *text);
    const ph_value *root = l->desc->held ? l->desc->held(l->desc->context, path) : NULL;
    if (!root) {
        ph_arena buffer = {0};
        ph_bytes bytes;
        ph_error err;
        if (files_read(&l->location, path, PH_MAX_TOML_BYTES, &buffer, &bytes, &err) != PH_OK) {
            report_problem(reference.reader->file ? reference.reader : &r, &err,
                           reference.path->place, reference.key);
        } else {
            root = parse_file(l, path, bytes, &err);
            if (!root) report_problem(&r, &err, err.place, NULL);
        }
        ph_arena_free(&buffer);
    }
    return root && has_known_format(&r, root) ? root : NULL;
}

void loader_warn_unrendered(loader *l, const reflect_reader *r, const char *prefix,
                            const ph_member *member) {
    const dotted_key key = join_key(prefix, member->key);
    if (map_find(&l->unrendered_keys, key.text) != NOT_FOUND) return;
    if (l->unrendered_keys.count == 0) {
        ph_error_set(&l->unrendered_warning, PH_OK, "accepted and kept, but not drawn: %s",
                     key.text);
        ph_error_locate(&l->unrendered_warning, r->file, member->place, NULL);
    } else {
        text_append(l->unrendered_warning.message, sizeof l->unrendered_warning.message, ", %s",
                    key.text);
    }
    map_add(&l->unrendered_keys, &l->arena, ph_arena_format(&l->arena, "%s", key.text), 0);
}

static void warn_unrendered_keys(loader *l, const reflect_reader *r, const char *prefix,
                                 const ph_value *table, const char *const *keys) {
    for (; *keys; keys++) {
        for (const ph_member *member = table->members; member != table->members + table->count;
             member++) {
            if (member->key[0] == (*keys)[0] && text_equal(member->key, *keys)) {
                loader_warn_unrendered(l, r, prefix, member);
            }
        }
    }
}

// State for reading the files of one unit.
typedef struct collector {
    loader *loader;
    bool is_prefab;
    ARRAY(source_table) sources;
    text_map included;
    const char *chain[MAX_FILE_DEPTH]; // the files being read, outermost first
    uint32_t depth;
    const ph_value *fallback;
    const source_text *fallback_text;
} collector;

static void add_source_table(collector *c, const reflect_reader *r, source_table p) {
    PH_ASSERT(p.text);
    const section *s = &sections[p.section];
    if (!expect_table(r, s->key, &p.table)) return;
    if (s->form == FORM_LISTED) {
        const ph_value *name = read_required_text(r, s->key, &p.table, "name");
        if (name && !name->text[0]) {
            report_error(r, PH_MISSING, name->place, join_key(s->key, "name").text,
                         "the name is empty");
            name = NULL;
        }
        // Reads the table anyway to report its other errors: the key may only be misspelt.
        p.name =
            name ? name->text
                 : ph_arena_format(&c->loader->arena, "(%s %u:%u)", s->key, p.text->index, p.index);
    }
    const ph_value *id = read_optional_text(r, s->key, &p.table, "id");
    p.id = id ? id->text : NULL;
    warn_unrendered_keys(c->loader, r, s->key, &p.table, s->other_keys + s->first_unrendered);
    ARRAY_PUSH(c->sources, p);
}

static void collect_section(collector *c, const source_text *text, section_id id,
                            const ph_value *value) {
    const reflect_reader r = make_reader(c->loader, text);
    const section *s = &sections[id];
    if (c->is_prefab && id >= SECTION_TERRAIN) {
        report_error(&r, PH_CONFLICT, value->place, s->key,
                     "a prefab holds no %s; move it to the scene", s->key);
    } else if (s->form == FORM_LISTED && value->kind != PH_VALUE_ARRAY) {
        report_error(&r, PH_WRONG_TYPE, value->place, s->key,
                     "expected a list of tables; start each with [[%s]], in double brackets",
                     s->key);
    } else if (s->form != FORM_LISTED && value->kind == PH_VALUE_ARRAY) {
        report_error(&r, PH_WRONG_TYPE, value->place, s->key,
                     "expected a table; start it with [%s%s], in single brackets", s->key,
                     s->form == FORM_KEYED ? ".NAME" : "");
    } else if (s->form == FORM_SINGLE) {
        add_source_table(c, &r, (source_table){id, 0, text, .table = *value});
    } else if (s->form == FORM_LISTED) {
        for (uint32_t i = 0; i < value->count; i++)
            add_source_table(c, &r, (source_table){id, i, text, .table = value->items[i]});
    } else if (expect_table(&r, s->key, value)) {
        for (uint32_t i = 0; i < value->count; i++) {
            const ph_member *member = &value->members[i];
            if (member->value.kind == PH_VALUE_TABLE) {
                add_source_table(c, &r,
                                 (source_table){id, i, text, member->key, .table = member->value});
            } else {
                report_error(&r, PH_WRONG_TYPE, member->place, join_key(s->key, member->key).text,
                             "expected a table; each has its name in its header, as in [%s.NAME]",
                             s->key);
            }
        }
    }
}

// Each material library is read once per load.
static void collect_library(collector *c, path_reference m) {
    loader *l = c->loader;
    const char *path = loader_watch(l, m);
    if (!path || !map_add(&l->libraries, &l->arena, path, 0)) return;
    const source_text *text;
    const ph_value *root = loader_read_toml(l, m, path, &text);
    if (!root) return;
    const reflect_reader r = make_reader(l, text);
    expect_keys(&r, "", root, KEYS("format", "materials", "authoring"));
    const ph_value *materials = ph_value_member(root, "materials");
    if (materials) collect_section(c, text, SECTION_MATERIAL, materials);
}

static bool may_include(const collector *c, path_reference m, const char *path) {
    for (uint32_t i = 0; i < c->depth; i++) {
        if (c->chain[i] != path) continue;
        report_error(m.reader, PH_CONFLICT, m.path->place, m.key,
                     "the includes form a cycle: \"%.200s\" leads back to this file", path);
        return false;
    }
    if (c->depth < MAX_FILE_DEPTH) return true;
    report_error(m.reader, PH_TOO_BIG, m.path->place, m.key, "includes nest at most %d deep",
                 MAX_FILE_DEPTH);
    return false;
}

// Its tables cannot be validated until the game's types are known.
static void collect_moment(collector *c, const reflect_reader *r, const ph_value *moment) {
    if (c->is_prefab) {
        report_error(r, PH_CONFLICT, moment->place, "moment",
                     "a prefab holds no moment; move it to the scene");
        return;
    }
    if (!expect_table(r, "moment", moment)) return;
    expect_keys(r, "moment", moment,
                KEYS("state", "systems", "tunables", "colors", "emissions", "meshes", "images",
                     "deferred", "players"));
    for (const ph_member *member = moment->members; member != moment->members + moment->count;
         member++)
        expect_table(r, join_key("moment", member->key).text, &member->value);
    catalogue_import_image_paths(c->loader, moment);
    c->loader->source->moment = ph_value_copy(&c->loader->source->arena, moment);
}

// A file included twice is read once.
static void collect_file(collector *c, path_reference m) {
    loader *l = c->loader;
    const char *path = loader_watch(l, m);
    if (!path || !may_include(c, m, path) || !map_add(&c->included, &l->arena, path, 0)) return;
    const source_text *text;
    const ph_value *root = loader_read_toml(l, m, path, &text);
    if (!root) return;
    const reflect_reader r = make_reader(l, text);
    expect_keys(&r, "", root, scene_keys);
    warn_unrendered_keys(l, &r, "", root, unrendered_tables);

    const ph_value includes = read_optional_texts(&r, "", root, "include");
    c->chain[c->depth++] = path;
    for (uint32_t i = 0; i < includes.count; i++)
        collect_file(c, (path_reference){&r, "include", &includes.items[i]});
    c->depth--;

    const ph_value *moment = ph_value_member(root, "moment");
    if (moment) collect_moment(c, &r, moment);
    const ph_value *fallback = read_optional_text(&r, "", root, "fallback");
    if (fallback) {
        c->fallback = fallback;
        c->fallback_text = text;
    }
    for (section_id id = 0; id < SECTION_TUNABLE; id++) {
        const ph_value *value = ph_value_member(root, sections[id].key);
        if (!value) continue;
        if (id != SECTION_MATERIAL || value->kind == PH_VALUE_TABLE) {
            collect_section(c, text, id, value);
            continue;
        }
        const ph_value libraries = read_optional_texts(&r, "", root, "materials");
        for (uint32_t i = 0; i < libraries.count; i++) {
            collect_library(c, (path_reference){&r, "materials", &libraries.items[i]});
        }
    }
}

// Adds the tables of project.toml in the section `id`, except those whose names the scene defines.
static void collect_shared(collector *c, section_id id) {
    loader *l = c->loader;
    const ph_value *shared = ph_value_member(l->project_root, sections[id].key);
    if (!shared) return;
    text_map own_names = {0};
    uint32_t count = c->sources.count;
    for (uint32_t i = 0; i < count; i++) {
        if (c->sources.items[i].section == id)
            map_add(&own_names, &l->arena, c->sources.items[i].name, i);
    }
    collect_section(c, l->project_text, id, shared);
    for (uint32_t i = count; i < c->sources.count; i++) {
        if (!map_has(&own_names, c->sources.items[i].name))
            c->sources.items[count++] = c->sources.items[i];
    }
    c->sources.count = count;
}

const ph_error *loader_copy_error(loader *l, const ph_error *err) {
    return memcpy(PH_ARENA_NEW(&l->source->arena, ph_error, 1), err, sizeof *err);
}

static uint64_t count_values(const ph_value *value) {
    uint64_t total = value->kind == PH_VALUE_TEXT ? 1 + strlen(value->text) / 32 : 1;
    for (uint32_t i = 0; i < value->count; i++) {
        total += count_values(value->kind == PH_VALUE_ARRAY ? &value->items[i]
                                                            : &value->members[i].value);
    }
    return total;
}

// Adds `instance_count` instances of a prefab to the totals of `u`. The length of `name` adds to
// the cost.
static void link_prefab(loader *l, source_unit *u, path_reference m, const char *name,
                        uint64_t instance_count, uint32_t depth) {
    const source_unit *prefab = load_prefab(l, m, depth + 1);
    if (!prefab) return;
    const bool was_unbounded = u->unbounded || prefab->unbounded;
    if (!u->load_error) u->load_error = prefab->load_error;
    u->nesting_depth = PH_MAX(u->nesting_depth, prefab->nesting_depth + 1);
    if (!was_unbounded) {
        u->expanded_count += instance_count * prefab->expanded_count;
        u->value_count += instance_count * count_instance_values(prefab, name);
    }
    u->unbounded = true;
    if (prefab->loading) {
        report_error(m.reader, PH_CONFLICT, m.path->place, m.key,
                     "the prefabs form a cycle: \"%.200s\" leads back to this file", prefab->path);
    } else if (was_unbounded) {
        return;
    } else if (u->nesting_depth > MAX_FILE_DEPTH) {
        report_error(m.reader, PH_TOO_BIG, m.path->place, m.key, "prefabs nest at most %d deep",
                     MAX_FILE_DEPTH);
    } else if (u->expanded_count > MAX_OBJECTS || u->value_count > MAX_EXPANSION) {
        report_error(m.reader, PH_TOO_BIG, m.path->place, m.key,
                     "placing this goes past the limit of %d objects, or of %d values in all",
                     MAX_OBJECTS, MAX_EXPANSION);
    } else {
        u->unbounded = false;
    }
}

static void link_tiles(loader *l, source_unit *u, const source_table *p, uint32_t depth) {
    const reflect_reader r = make_reader(l, p->text);
    const tile_layer layer = tiles_read(&r, &p->table, &l->arena);
    u->expanded_count += layer.tile_count;
    uint32_t *uses = PH_ARENA_NEW(&l->arena, uint32_t, layer.palette.count);
    for (uint32_t i = 0; i < layer.tile_count; i++) uses[layer.tiles[i].palette_index]++;
    for (uint32_t i = 0; i < layer.palette.count; i++) {
        const ph_member *kind = &layer.palette.members[i];
        const dotted_key key = join_key("tiles.palette", kind->key);
        if (!expect_text(&r, key.text, &kind->value)) continue;
        link_prefab(l, u, (path_reference){&r, key.text, &kind->value}, p->name, uses[i], depth);
    }
}

static void link_prefabs(loader *l, source_unit *u, uint32_t depth) {
    u->expanded_count = u->table_count;
    for (const source_table *p = u->tables; p != u->tables + u->table_count && !u->unbounded; p++) {
        if (p->section == SECTION_TILES) link_tiles(l, u, p, depth);
        if (p->section != SECTION_OBJECT || !ph_value_member(&p->table, "prefab")) continue;
        const reflect_reader r = make_reader(l, p->text);
        const ph_value *path = read_optional_text(&r, "object", &p->table, "prefab");
        if (path) link_prefab(l, u, (path_reference){&r, "object.prefab", path}, p->name, 1, depth);
    }
}

// Copies the tables needed for instantiation into the scene's arena.
static void retain_source_tables(loader *l, source_unit *u) {
    ph_arena *arena = &l->source->arena;
    source_table *copies = PH_ARENA_NEW(arena, source_table, u->table_count);
    uint32_t count = 0;
    for (const source_table *p = u->tables; p != u->tables + u->table_count; p++) {
        if (p->section >= SECTION_MESH) continue;
        source_table *copy = &copies[count++];
        *copy = *p;
        copy->table = ph_value_copy(arena, &p->table);
        copy->name = ph_arena_format(arena, "%s", p->name);
        copy->id = p->id ? find_member_text(&copy->table, "id") : NULL;
        u->value_count += count_values(&p->table);
    }
    u->tables = copies;
    u->table_count = count;
}

static void load_unit(loader *l, source_unit *u, path_reference m, uint32_t depth) {
    collector c = {.loader = l, .is_prefab = depth > 0};
    if (u->path) collect_file(&c, m);
    if (!c.is_prefab) {
        collect_shared(&c, SECTION_MATERIAL);
        collect_shared(&c, SECTION_SOUND);
    }
    u->table_count = c.sources.count;
    u->tables = PH_ARENA_NEW(&l->arena, source_table, c.sources.count);
    if (c.sources.count > 0)
        memcpy(u->tables, c.sources.items, c.sources.count * sizeof(source_table));
    ARRAY_FREE(c.sources);

    const reflect_reader r = make_reader(l, c.fallback_text);
    catalogue_add_unit(l, u, c.fallback ? &(path_reference){&r, "fallback", c.fallback} : NULL,
                       c.is_prefab);
    if (c.is_prefab) retain_source_tables(l, u);
    u->loading = true;
    link_prefabs(l, u, depth);
    u->loading = false;
    if (!c.is_prefab) source_add_tile_maps(l->source, u);
}

source_unit *load_scene_unit(loader *l, const char *path) {
    source_unit *u = PH_ARENA_NEW(&l->arena, source_unit, 1);
    u->path = path;
    const reflect_reader r = make_reader(l, NULL);
    load_unit(l, u, (path_reference){&r, "", &(ph_value){.kind = PH_VALUE_TEXT, .text = path}}, 0);
    return u;
}

source_unit *load_prefab(loader *l, path_reference reference, uint32_t depth) {
    source_unit *u = source_find_prefab(l->source, reference.path->text);
    // During play, a prefab that failed to load is read again, once for each import.
    if (u && !(l->is_live && u->load_error && !map_has(&l->watched, u->path))) return u;
    const char *path = loader_watch(l, reference);
    if (!path) return NULL;
    u = PH_ARENA_NEW(&l->source->arena, source_unit, 1);
    u->path = path;
    if (depth > MAX_FILE_DEPTH) {
        u->nesting_depth = depth;
        return u;
    }
    source_add_prefab(l->source, u);
    const uint32_t first = l->problems.count;
    load_unit(l, u, reference, depth);
    for (uint32_t i = l->problems.count; i-- > first;) {
        if (l->problems.items[i].severity == PH_ERROR)
            u->load_error = loader_copy_error(l, &l->problems.items[i].error);
    }
    return u;
}
