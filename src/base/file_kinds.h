// The kinds of file that a project uses, by extension. Pickers, the Assets panel and `import` all
// read this table. Header-only, so every library can use it.
#ifndef PH_FILE_KINDS_H
#define PH_FILE_KINDS_H

#include "base/strings.h"

#include <playhead/declare.h>

#define SCENE_SUFFIX ".scene.toml"
#define PREFAB_SUFFIX ".prefab.toml"
// The start scene of a project whose project.toml names none.
#define DEFAULT_SCENE_FILE "main" SCENE_SUFFIX

// Unlike has_file_kind these match letter case, as the loader does.
static inline bool is_scene_path(const char *path) { return text_ends_with(path, SCENE_SUFFIX); }
static inline bool is_prefab_path(const char *path) { return text_ends_with(path, PREFAB_SUFFIX); }

// clang-format off
PH_ENUM(project_file_kind,
    PH_OPTION(PROJECT_FILE_SCENE, "scene"),
    PH_OPTION(PROJECT_FILE_PREFAB, "prefab"),
    PH_OPTION(PROJECT_FILE_MODEL, "model"),
    PH_OPTION(PROJECT_FILE_IMAGE, "image"),
    PH_OPTION(PROJECT_FILE_SOUND, "sound"),
    PH_OPTION(PROJECT_FILE_SHADER, "shader"),
    PH_OPTION(PROJECT_FILE_FONT, "font"),
    PH_OPTION(PROJECT_FILE_RECORDING, "recording"));

static const struct file_extension {
    const char *suffix;
    project_file_kind kind;
} file_extensions[] = {
    {SCENE_SUFFIX, PROJECT_FILE_SCENE},
    {PREFAB_SUFFIX, PROJECT_FILE_PREFAB},
    {".gltf", PROJECT_FILE_MODEL}, {".glb", PROJECT_FILE_MODEL},
    {".obj", PROJECT_FILE_MODEL}, {".fbx", PROJECT_FILE_MODEL},
    {".png", PROJECT_FILE_IMAGE}, {".jpg", PROJECT_FILE_IMAGE}, {".jpeg", PROJECT_FILE_IMAGE},
    {".wav", PROJECT_FILE_SOUND}, {".aif", PROJECT_FILE_SOUND}, {".aiff", PROJECT_FILE_SOUND},
    {".flac", PROJECT_FILE_SOUND}, {".ogg", PROJECT_FILE_SOUND}, {".opus", PROJECT_FILE_SOUND},
    {".mp3", PROJECT_FILE_SOUND},
    {".glsl", PROJECT_FILE_SHADER},
    {".ttf", PROJECT_FILE_FONT}, {".otf", PROJECT_FILE_FONT}, {".ttc", PROJECT_FILE_FONT},
    {".recording", PROJECT_FILE_RECORDING},
};
// clang-format on

// Ignores letter case. Returns NULL if `path` has no supported extension.
static inline const struct file_extension *find_file_extension(const char *path) {
    const size_t length = strlen(path);
    for (size_t i = 0; i < PH_COUNT(file_extensions); i++) {
        const char *suffix = file_extensions[i].suffix;
        if (length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0)
            return &file_extensions[i];
    }
    return NULL;
}

static inline bool has_file_kind(const char *path, project_file_kind kind) {
    const struct file_extension *extension = find_file_extension(path);
    return extension && extension->kind == kind;
}

// Whether `name` is the spelling of a project_file_kind.
static inline bool is_file_kind_name(const char *name) {
    for (uint32_t i = 0; i < ph_type_project_file_kind.option_count; i++) {
        if (strcmp(ph_type_project_file_kind.options[i], name) == 0) return true;
    }
    return false;
}

#endif
