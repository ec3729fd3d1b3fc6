#include "workbench/build/object_dependencies.h"

#include "base/serialization.h"
#include "base/strings.h"
#include "platform/file_io.h"

// Ninja's dependency log has this signature, a 32-bit version, and then records. Each starts with
// its size in 32 bits, of which the highest marks a list of dependencies:
// - a path, NUL-padded to a multiple of 4 bytes, and a 32-bit checksum. Its id is its index;
// - a list: the output's id, its time, and the inputs' ids. It replaces the output's earlier list.
#define NINJA_DEPS_SIGNATURE "# ninjadeps\n"
#define NINJA_LIST_FLAG 0x80000000u
enum { NINJA_64_BIT_TIME_VERSION = 4 };

typedef struct ninja_node {
    const char *path;
    bool is_tracked;
    ph_bytes input_ids;
} ninja_node;

typedef ARRAY(ninja_node) ninja_node_list;

static bool is_tracked(const cmake_project *p, const char *input) {
    if (input[0] != '/') return text_starts_with(input, "../");
    return !text_starts_with(input, "/usr/include/") && !text_starts_with(input, "/usr/lib/") &&
           !text_relative_to(input, p->directory, '/');
}

static ninja_node_list parse_ninja_records(const cmake_project *p, wire_reader in) {
    ninja_node_list nodes = {0};
    uint32_t version, header, output_id;
    wire_consume(&in, strlen(NINJA_DEPS_SIGNATURE));
    WIRE_READ(&in, version);
    for (;;) {
        WIRE_READ(&in, header);
        const size_t size = header & ~NINJA_LIST_FLAG;
        wire_reader record = {.remaining = {wire_consume(&in, size), size}};
        if (in.failed || size < sizeof(uint32_t)) return nodes; // an interrupted build truncates it
        if (header & NINJA_LIST_FLAG) {
            WIRE_READ(&record, output_id);
            wire_consume(&record,
                         version >= NINJA_64_BIT_TIME_VERSION ? sizeof(int64_t) : sizeof(int32_t));
            if (!record.failed && output_id < nodes.count)
                nodes.items[output_id].input_ids = record.remaining;
        } else {
            const char *path = ph_arena_text(p->arena, (const char *)record.remaining.data,
                                             size - sizeof(uint32_t));
            ARRAY_PUSH(nodes,
                       (ninja_node){cmake_get_build_path(p, path), is_tracked(p, path), {0}});
        }
    }
}

static void read_ninja_log(const cmake_project *p, ph_bytes log, dependency_list *list) {
    ninja_node_list nodes = parse_ninja_records(p, (wire_reader){.remaining = log});
    for (uint32_t i = 0; i < nodes.count; i++) {
        wire_reader ids = {.remaining = nodes.items[i].input_ids};
        for (uint32_t id; WIRE_READ(&ids, id), !ids.failed;) {
            if (id < nodes.count && nodes.items[id].is_tracked)
                ARRAY_PUSH(*list, (dependency){nodes.items[i].path, nodes.items[id].path});
        }
    }
    ARRAY_FREE(nodes);
}

// Unescapes the next word of a Makefile rule in place, and advances `*rest`. NULL at the end.
static const char *parse_next_word(char **rest) {
    char *in = *rest;
    while (*in == ' ' || *in == '\n' || text_starts_with(in, "\\\n")) in++;
    char *word = in, *out = in;
    for (; *in && *in != ' ' && *in != '\n'; in++) {
        if (text_starts_with(in, "\\ ") || text_starts_with(in, "\\#") ||
            text_starts_with(in, "$$"))
            in++;
        *out++ = *in;
    }
    *rest = *in ? in + 1 : in;
    *out = '\0';
    return word[0] ? word : NULL;
}

// The Makefile generators keep the compiler's NAME.o.d beside each NAME.o.
static void read_depfiles(const cmake_project *p, const char *directory, dependency_list *list) {
    for (const char **entry = os_glob(p->arena, directory, "*"); *entry; entry++) {
        const size_t length = strlen(*entry);
        if (text_ends_with(*entry, "/")) {
            const char *subdirectory = ph_arena_text(p->arena, *entry, length - 1);
            const char *real_path = os_realpath(p->arena, subdirectory);
            if (real_path && text_equal(real_path, subdirectory))
                read_depfiles(p, subdirectory, list);
        } else if (text_ends_with(*entry, ".o.d")) {
            const char *object = ph_arena_text(p->arena, *entry, length - strlen(".d"));
            const char *text = os_read_text(p->arena, *entry);
            char *rest = ph_arena_format(p->arena, "%s", text ? text : "");
            for (const char *word; (word = parse_next_word(&rest));) {
                if (word[0] == '/' && is_tracked(p, word))
                    ARRAY_PUSH(*list, (dependency){object, word});
            }
        }
    }
}

dependency_list dependencies_read(const cmake_project *p) {
    dependency_list list = {0};
    ph_buffer log = {0};
    if (os_get_mtime(cmake_get_build_path(p, "Makefile"))) {
        read_depfiles(p, os_realpath(p->arena, p->directory), &list);
    }
    if (os_read_file(cmake_get_build_path(p, ".ninja_deps"), &log, NULL) == PH_OK)
        read_ninja_log(p, ph_buffer_bytes(&log), &list);
    ph_buffer_free(&log);
    return list;
}

const char *const *dependencies_list_logged_paths(const cmake_project *p) {
    ph_buffer log = {0};
    os_read_file(cmake_get_build_path(p, ".ninja_deps"), &log, NULL);
    ninja_node_list nodes = parse_ninja_records(p, (wire_reader){ph_buffer_bytes(&log), false});
    const char **paths = PH_ARENA_NEW(p->arena, const char *, nodes.count + 1);
    for (uint32_t i = 0; i < nodes.count; i++) paths[i] = nodes.items[i].path;
    ARRAY_FREE(nodes);
    ph_buffer_free(&log);
    return paths;
}

bool dependencies_is_output(const cmake_project *p, const char *path) {
    const char *log = os_read_text(p->arena, cmake_get_build_path(p, ".ninja_log"));
    return log && strstr(log, ph_arena_format(p->arena, "\t%s\t", path));
}

int64_t dependencies_get_last_output_time(const cmake_project *p) {
    return os_get_mtime(cmake_get_build_path(p, ".ninja_log"));
}
