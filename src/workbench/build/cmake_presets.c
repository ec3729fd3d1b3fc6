#include "workbench/build/cmake_presets.h"

#include "base/strings.h"
#include "base/value_literals.h"
#include "platform/file_io.h"

#include <playhead/json.h>

#include <xxhash.h>

// From this schema version on, ${fileDir} is the directory of the file that holds the macro.
enum { LEXICAL_FILE_DIRECTORY_VERSION = 12 };
enum { MAX_PRESET_FILES = 256 };

// One preset's JSON object. A preset is a list of these, in descending priority.
typedef struct preset_layer {
    const ph_value *object;
    const preset_file *file;
    struct preset_layer *next;
} preset_layer;

struct preset {
    const preset_catalog *catalog;
    const char *name, *generator;
    preset_layer *layers;
};

// The context of a macro. Scopes nest through $env{}, so that a cyclic reference is detected.
typedef struct macro_scope {
    const preset *preset;
    const preset_file *file;
    const char *variable; // whose value is being expanded, or NULL
    const struct macro_scope *outer;
} macro_scope;

const ph_value *cmake_read_json(ph_arena *arena, const char *path) {
    ph_buffer text = {0};
    ph_value *value = PH_ARENA_NEW(arena, ph_value, 1);
    const bool is_parsed = os_read_file(path, &text, NULL) == PH_OK &&
                           ph_json_read(ph_buffer_bytes(&text), arena, value, NULL) == PH_OK;
    ph_buffer_free(&text);
    return is_parsed ? value : NULL;
}

const ph_value *cmake_find_named(const ph_value *document, const char *key, const char *name) {
    const ph_value array = get_array(document, key);
    for (uint32_t i = 0; i < array.count; i++) {
        if (text_equal(get_text(&array.items[i], "name"), name)) return &array.items[i];
    }
    return NULL;
}

// Macros

static const char *expand_macros(const macro_scope *scope, const char *text);

static const char *get_process_variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static const char *get_parent_variable(const preset_catalog *catalog, const char *name) {
    return text_equal(name, "PATH") ? catalog->search_path : get_process_variable(name);
}

static ph_value get_environment(const preset_layer *layer) {
    const ph_value table = get_value(layer->object, "environment");
    return table.kind == PH_VALUE_TABLE ? table : ph_value_table(NULL, 0);
}

// The first definition of the variable, which may be JSON's null, and the file that holds it.
static const ph_value *find_variable(const preset *p, const char *name, const preset_file **file) {
    for (const preset_layer *layer = p->layers; layer; layer = layer->next) {
        const ph_value environment = get_environment(layer);
        const ph_value *value = ph_value_member(&environment, name);
        *file = layer->file;
        if (value) return value;
    }
    return NULL;
}

static const char *expand_variable(const preset *p, const char *name, const macro_scope *outer) {
    for (const macro_scope *scope = outer; scope; scope = scope->outer) {
        if (scope->variable && text_equal(scope->variable, name)) return ""; // CMake reports it
    }
    macro_scope scope = {.preset = p, .variable = name, .outer = outer};
    const ph_value *value = find_variable(p, name, &scope.file);
    return value && value->kind == PH_VALUE_TEXT ? expand_macros(&scope, value->text)
                                                 : get_parent_variable(p->catalog, name);
}

static const char *expand_builtin(const macro_scope *scope, const char *name) {
    const preset *p = scope->preset;
    ph_arena *arena = p->catalog->arena;
    const char *source_directory = p->catalog->source_directory;
    const bool is_lexical = !p->layers || get_count_or(scope->file->document, "version", 0) >=
                                              LEXICAL_FILE_DIRECTORY_VERSION;
    const char *const macros[][2] = {
        {"sourceDir", source_directory},
        {"sourceParentDir", os_get_parent_directory(arena, source_directory)},
        {"sourceDirName", strrchr(source_directory, '/') + 1},
        {"fileDir",
         os_get_parent_directory(arena, (is_lexical ? scope->file : p->layers->file)->path)},
        {"presetName", p->name},
        {"generator", p->generator},
        {"hostSystemName", "Linux"},
        {"dollar", "$"},
        {"pathListSep", ":"},
    };
    for (size_t i = 0; i < PH_COUNT(macros); i++) {
        if (text_equal(name, macros[i][0])) return macros[i][1];
    }
    return "";
}

// `text` starts with a dollar sign. Returns NULL if no macro starts there.
static const char *expand_macro(const macro_scope *scope, const char *text, size_t *length) {
    const char *open = strchr(text, '{'), *close = open ? strchr(open, '}') : NULL;
    if (!close) return NULL;
    const preset *p = scope->preset;
    const char *name = ph_arena_text(p->catalog->arena, open + 1, (size_t)(close - open - 1));
    *length = (size_t)(close + 1 - text);
    if (text_starts_with(text, "${")) return expand_builtin(scope, name);
    if (text_starts_with(text, "$env{")) return expand_variable(p, name, scope);
    return text_starts_with(text, "$penv{") ? get_parent_variable(p->catalog, name) : NULL;
}

static const char *expand_macros(const macro_scope *scope, const char *text) {
    ph_buffer expanded = {0};
    while (*text) {
        size_t macro_length = 0;
        const char *value = *text == '$' ? expand_macro(scope, text, &macro_length) : NULL;
        ph_buffer_append(&expanded, value ? value : text, value ? strlen(value) : 1);
        text += value ? macro_length : 1;
    }
    const char *result =
        ph_arena_text(scope->preset->catalog->arena, (const char *)expanded.data, expanded.size);
    ph_buffer_free(&expanded);
    return result;
}

// Files

static void read_preset_file(preset_catalog *catalog, const char *path) {
    ph_arena *arena = catalog->arena;
    preset_file **link = &catalog->files;
    for (uint32_t count = 1; *link; link = &(*link)->next, count++) {
        if (text_equal((*link)->path, path) || count == MAX_PRESET_FILES) return;
    }
    preset_file *file = *link = PH_ARENA_NEW(arena, preset_file, 1);
    *file = (preset_file){.path = path, .document = cmake_read_json(arena, path)};

    const preset no_preset = {.catalog = catalog, .name = "", .generator = ""};
    const macro_scope scope = {.preset = &no_preset, .file = file};
    const ph_value includes = get_array(file->document, "include");
    for (uint32_t i = 0; i < includes.count; i++) {
        if (includes.items[i].kind != PH_VALUE_TEXT) continue;
        const char *included = expand_macros(&scope, includes.items[i].text);
        if (included[0] != '/')
            included =
                ph_arena_format(arena, "%s/%s", os_get_parent_directory(arena, path), included);
        read_preset_file(catalog, included);
    }
}

const preset_catalog *presets_read(ph_arena *arena, const char *source_directory,
                                   const char *search_path) {
    preset_catalog *catalog = PH_ARENA_NEW(arena, preset_catalog, 1);
    *catalog = (preset_catalog){arena, source_directory, search_path, NULL};
    read_preset_file(catalog, ph_arena_format(arena, "%s/CMakePresets.json", source_directory));
    read_preset_file(catalog, ph_arena_format(arena, "%s/CMakeUserPresets.json", source_directory));
    return catalog;
}

const char *presets_find_malformed_file(const preset_catalog *catalog) {
    for (const preset_file *file = catalog->files; file; file = file->next) {
        if (!file->document && os_get_mtime(file->path)) return file->path;
    }
    return NULL;
}

// Inheritance

// Appends the preset of that name in the array `kind`, and then its ancestors, depth first.
static void append_layers(preset *p, const char *kind, const char *name) {
    preset_layer added = {0};
    for (const preset_file *file = p->catalog->files; file && !added.object; file = file->next)
        added = (preset_layer){cmake_find_named(file->document, kind, name), file, NULL};
    if (!added.object) return;
    preset_layer **link = &p->layers;
    for (; *link; link = &(*link)->next) {
        if ((*link)->object == added.object) return;
    }
    *link = PH_ARENA_NEW(p->catalog->arena, preset_layer, 1);
    **link = added;
    ph_value parents = get_value(added.object, "inherits");
    if (parents.kind == PH_VALUE_TEXT) append_layers(p, kind, parents.text);
    parents = get_array(added.object, "inherits");
    for (uint32_t i = 0; i < parents.count; i++) {
        if (parents.items[i].kind == PH_VALUE_TEXT) append_layers(p, kind, parents.items[i].text);
    }
}

static const preset_layer *find_layer(const preset *p, const char *key) {
    const preset_layer *layer = p ? p->layers : NULL;
    while (layer && !ph_value_at(layer->object, key)) layer = layer->next;
    return layer;
}

static const ph_value *find_object(const preset *p, const char *key) {
    const preset_layer *layer = find_layer(p, key);
    return layer ? layer->object : NULL;
}

static preset *find_preset(const preset_catalog *catalog, const char *kind, const char *name) {
    preset *p = PH_ARENA_NEW(catalog->arena, preset, 1);
    *p = (preset){.catalog = catalog, .name = name};
    append_layers(p, kind, name);
    p->generator = get_text(find_object(p, "generator"), "generator");
    return p->layers && !get_bool(p->layers->object, "hidden") ? p : NULL;
}

const preset *presets_find_configure(const preset_catalog *catalog, const char *name) {
    return find_preset(catalog, "configurePresets", name);
}

const preset *presets_find_build(const preset_catalog *catalog, const char *name,
                                 const preset *configure_preset) {
    static const char inherits_key[] = "inheritConfigureEnvironment";
    preset *p = configure_preset ? find_preset(catalog, "buildPresets", name) : NULL;
    if (!p || !text_equal(preset_get_text(p, "configurePreset"), configure_preset->name))
        return NULL;
    p->generator = configure_preset->generator;
    if (get_bool_or(find_object(p, inherits_key), inherits_key, true))
        append_layers(p, "configurePresets", configure_preset->name);
    return p;
}

// Values

const char *preset_get_text(const preset *p, const char *key) {
    const preset_layer *layer = find_layer(p, key);
    if (!layer) return "";
    const ph_value *value = ph_value_at(layer->object, key);
    // A cache variable may be an object with a type and a value.
    const char *text = value->kind == PH_VALUE_TEXT ? value->text : get_text(value, "value");
    return expand_macros(&(macro_scope){.preset = p, .file = layer->file}, text);
}

const char *preset_get_variable(const preset *p, const char *name) {
    return p ? expand_variable(p, name, NULL) : get_process_variable(name);
}

const char *const *preset_list_environment(const preset *p, ph_arena *arena) {
    uint32_t capacity = 1, count = 0;
    for (const preset_layer *layer = p ? p->layers : NULL; layer; layer = layer->next)
        capacity += get_environment(layer).count;
    const char **entries = PH_ARENA_NEW(arena, const char *, capacity);
    for (const preset_layer *layer = p ? p->layers : NULL; layer; layer = layer->next) {
        const ph_value environment = get_environment(layer);
        for (uint32_t i = 0; i < environment.count; i++) {
            const ph_member *member = &environment.members[i];
            const preset_file *file;
            if (member->value.kind == PH_VALUE_TEXT &&
                find_variable(p, member->key, &file) == &member->value) {
                entries[count++] = ph_arena_format(arena, "%s=%s", member->key,
                                                   preset_get_variable(p, member->key));
            }
        }
    }
    return entries;
}

uint64_t preset_hash_toolchain(const preset *p) {
    static const char *const keys[] = {"generator", "toolchainFile", "environment"};
    ph_buffer text = {0};
    for (const preset_layer *layer = p ? p->layers : NULL; layer; layer = layer->next) {
        for (size_t i = 0; i < PH_COUNT(keys); i++) {
            const ph_value *value = ph_value_member(layer->object, keys[i]);
            if (value) ph_json_write(value, &text);
        }
    }
    const uint64_t hash = XXH3_64bits(text.data, text.size);
    ph_buffer_free(&text);
    return hash;
}
