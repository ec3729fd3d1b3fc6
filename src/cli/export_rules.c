#include "cli/export_rules.h"

#include "base/strings.h"
#include "platform/file_io.h"
#include "player/file_signatures.h"

#include <ctype.h>

// Globs

typedef struct glob_options {
    bool skips_hidden;   // wildcards do not match a leading dot
    bool accepts_prefix; // `name` may end before the glob does
} glob_options;

static const char *skip_component(const char *path) {
    path += strcspn(path, "/");
    return path + (*path == '/');
}

static bool match_component(const char *glob, const char *name, glob_options options) {
    char pattern[PATH_MAX], component[PATH_MAX];
    text_format(pattern, sizeof pattern, "%.*s", (int)strcspn(glob, "/"), glob);
    text_format(component, sizeof component, "%.*s", (int)strcspn(name, "/"), name);
    return os_match_name(pattern, component, !options.skips_hidden);
}

static bool is_recursive_wildcard(const char *glob) {
    return text_equal(glob, "**") || text_starts_with(glob, "**/");
}

// Matches component by component. After a mismatch, the latest `**` takes one more component.
static bool match_glob(const char *glob, const char *name, glob_options options) {
    // A glob without a slash applies in every directory.
    const char *retry_glob = strchr(glob, '/') ? NULL : glob, *retry_name = name;
    while (*glob) {
        if (is_recursive_wildcard(glob) && skip_component(glob)[0]) {
            retry_glob = glob = skip_component(glob);
            retry_name = name;
        } else if (*name && match_component(glob, name, options)) {
            glob = skip_component(glob);
            name = skip_component(name);
        } else if (options.accepts_prefix) {
            return !*name && !retry_glob;
        } else if (retry_glob && *retry_name && !(options.skips_hidden && *retry_name == '.')) {
            glob = retry_glob;
            name = retry_name = skip_component(retry_name);
        } else {
            return false;
        }
    }
    // A directory's match covers what is in it.
    return !options.skips_hidden || (*name != '.' && !strstr(name, "/."));
}

const char *export_find_exclusion(const ph_project *project, const char *name) {
    for (uint32_t i = 0; i < project->export_exclude_count; i++) {
        if (match_glob(project->export_exclude[i], name, (glob_options){0}))
            return project->export_exclude[i];
    }
    return NULL;
}

bool export_glob_includes(const char *glob, const char *name) {
    return match_glob(glob, name, (glob_options){.skips_hidden = true});
}

bool export_glob_enters(const char *glob, const char *name) {
    return match_glob(glob, name, (glob_options){.skips_hidden = true, .accepts_prefix = true});
}

// Defaults

// Matched against a file's name in lower case.
static const char *const development_files[] = {
    // Source code
    "*.[chsm]", "*.cc", "*.cpp", "*.cxx", "*.c++", "*.cppm", "*.ixx", "*.hh", "*.hpp", "*.hxx",
    "*.h++", "*.inc", "*.inl", "*.ipp", "*.tpp", "*.mm", "*.asm", "*.rs", "*.zig", "*.[ch].in",
    // Sources of art and sound
    "*.blend", "*.blend[0-9]*", "*.psd", "*.xcf", "*.kra", "*.ase", "*.aseprite", "*.aup3",
    // Build files and their outputs
    "cmakelists.txt", "cmakecache.txt", "cmake*presets.json", "*.cmake", "makefile", "*.mk",
    "*.ninja", "compile_commands.json", "*.[oa]", "*.sh",
    // Backups
    "*~", "#*#", "*.bak", "*.orig", "*.rej", "*.swp"};

static bool is_development_file(const char *base_name) {
    char lower[NAME_MAX + 1];
    TEXT_COPY(lower, base_name);
    for (char *c = lower; *c; c++) *c = (char)tolower((unsigned char)*c);
    for (size_t i = 0; i < PH_COUNT(development_files); i++) {
        if (os_match_name(development_files[i], lower, true)) return true;
    }
    return false;
}

static bool starts_with_signature(ph_bytes bytes, ph_bytes signature) {
    return bytes.size >= signature.size && memcmp(bytes.data, signature.data, signature.size) == 0;
}

// Programs, libraries, core dumps and recordings may have any name.
static bool is_generated_binary(const char *path) {
    ph_bytes bytes;
    os_map_file(path, &bytes, NULL);
    const bool is_generated = starts_with_signature(bytes, LITERAL_BYTES("\177ELF")) ||
                              starts_with_signature(bytes, RECORDING_SIGNATURE);
    os_unmap_file(bytes);
    return is_generated;
}

bool export_is_default_data(const char *name, const char *absolute_path, bool is_directory) {
    const char *base_name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
    if (base_name[0] == '.') return false;
    if (is_directory) return !text_equal(name, "build") && !text_equal(base_name, "CMakeFiles");
    return !is_development_file(base_name) && !is_generated_binary(absolute_path);
}
