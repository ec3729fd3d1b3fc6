// Adds Playhead to the CMake project of an SDL3 program.
#include "cli/cli.h"

#include "base/file_kinds.h"
#include "base/strings.h"
#include "platform/atomic_replace.h"
#include "platform/file_io.h"
#include "workbench/build/cmake_project.h"

#include <ctype.h>

#define SPACE " \t\r\n"

// A call in a CMake file.
typedef struct cmake_call {
    const char *start; // NULL if there is none
    const char *first_argument;
} cmake_call;

static const char *find_next_line(const char *text) {
    const char *end = strchr(text, '\n');
    return end ? end + 1 : NULL;
}

// Finds the first line from `line` on that calls `command`, in either case. `line` may be NULL.
static cmake_call find_call(const char *line, const char *command, ph_arena *arena) {
    for (; line; line = find_next_line(line)) {
        const char *start = line + strspn(line, " \t"), *next = start;
        while (command[next - start] && tolower((unsigned char)*next) == command[next - start])
            next++;
        if (command[next - start]) continue;
        next += strspn(next, " \t");
        if (*next != '(') continue;
        next += 1 + strspn(next + 1, SPACE "\"");
        const int length = (int)strcspn(next, SPACE "\")");
        return (cmake_call){start, ph_arena_format(arena, "%.*s", length, next)};
    }
    return (cmake_call){0};
}

// Finds the one call of `command` that defines `target`, or any target if that is NULL.
static ph_status find_target(const char *lists, const char *command, const char *target,
                             ph_arena *arena, cmake_call *found, ph_error *err) {
    *found = (cmake_call){0};
    for (cmake_call call = find_call(lists, command, arena); call.start;
         call = find_call(find_next_line(call.start), command, arena)) {
        const char *project_name = find_call(lists, "project", arena).first_argument;
        if (project_name && (text_equal(call.first_argument, "${PROJECT_NAME}") ||
                             text_equal(call.first_argument, "${CMAKE_PROJECT_NAME}")))
            call.first_argument = project_name;
        if (target && !text_equal(call.first_argument, target)) continue;
        if (found->start) {
            return ph_error_set(err, PH_CONFLICT,
                                "CMakeLists.txt has the executables %s and %s; choose one with "
                                "--target",
                                found->first_argument, call.first_argument);
        }
        *found = call;
    }
    if (!found->start || !strpbrk(found->first_argument, "$\\")) return PH_OK;
    return ph_error_set(err, PH_MALFORMED,
                        "CMakeLists.txt computes the executable's name, %s; write the name itself",
                        found->first_argument);
}

static ph_status convert_executable(const char *path, const char **target, ph_arena *arena,
                                    ph_error *err) {
    const char *lists = os_read_text(arena, path);
    if (!lists) {
        return ph_error_set(err, PH_MISSING,
                            "%s can't be read; `playhead new --template sdl` makes a project",
                            path);
    }
    cmake_call call;
    ph_status status = find_target(lists, "playhead_add_sdl_game", *target, arena, &call, err);
    const bool is_converted = call.start != NULL;
    if (!is_converted) status = find_target(lists, "add_executable", *target, arena, &call, err);
    if (status != PH_OK) return status;
    if (!call.start) {
        return ph_error_set(err, PH_MISSING,
                            "%s has no add_executable(%s ...); replace the game's with "
                            "playhead_add_sdl_game, and write project.toml as docs/sdl.md shows",
                            path, *target ? *target : "NAME");
    }
    *target = call.first_argument;
    if (is_converted) return PH_OK;
    const char *updated =
        ph_arena_format(arena,
                        "%.*sinclude(\"${CMAKE_CURRENT_SOURCE_DIR}/local.cmake\" OPTIONAL)\n"
                        "find_package(playhead 0.1 REQUIRED)\nplayhead_add_sdl_game%s",
                        (int)(call.start - lists), lists, call.start + strlen("add_executable"));
    return os_replace_file(path, (ph_bytes){(const uint8_t *)updated, strlen(updated)}, err);
}

static ph_status write_if_missing(const char *directory, const char *name, const char *text,
                                  ph_arena *arena, ph_error *err) {
    const char *path = ph_arena_format(arena, "%s/%s", directory, name);
    return os_file_exists(path) ? PH_OK : os_write_text(path, text, err);
}

static ph_status add_playhead(const char *directory, const char **target, ph_arena *arena,
                              ph_error *err) {
    if (os_file_exists(ph_arena_format(arena, "%s/project.toml", directory)))
        return ph_error_set(err, PH_CONFLICT, "%s already has a project.toml", directory);
    ph_status status = convert_executable(ph_arena_format(arena, "%s/CMakeLists.txt", directory),
                                          target, arena, err);
    if (status != PH_OK) return status;
    const char *const files[][2] = {
        {DEFAULT_SCENE_FILE, "format = 1\n"},
        {"local.cmake", cmake_format_local_settings(arena)},
        {"project.toml",
         ph_arena_format(arena, "format = 1\n\n[game]\ntarget = \"%s\"\n", *target)},
    };
    for (size_t i = 0; status == PH_OK && i < PH_COUNT(files); i++)
        status = write_if_missing(directory, files[i][0], files[i][1], arena, err);
    if (status == PH_OK) status = cli_write_project_name(directory, *target, err);
    return status == PH_OK ? cli_name_save_directory(directory, *target, err) : status;
}

static ph_exit_status initialize_project(const cli_arguments *arguments) {
    const char *target = cli_get_option(arguments, "--target");
    ph_arena arena = {0};
    ph_error err;
    const ph_status status = add_playhead(arguments->path, &target, &arena, &err);
    if (status == PH_OK) {
        printf("Added Playhead to %s; `playhead edit` opens it. Keep local.cmake out of version "
               "control.\n",
               target);
    }
    ph_arena_free(&arena);
    return status == PH_OK ? PH_EXIT_DONE : cli_fail(&err);
}

const cli_command init_command = {
    .name = "init",
    .operand = "[DIR]",
    .summary = "Add Playhead to the CMake project of an SDL3 game",
    .options = {{"--target", "NAME", "The game's executable, if the project has several"}},
    .run = initialize_project,
};
