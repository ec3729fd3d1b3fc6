// The public headers as C++: each compiles with strict warnings, and a game that uses every macro
// links and plays.
#include "world/session_fixture.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

#define GAME_SOURCE SOURCE_DIR "/tests/cxx/module/cxx_game.cpp"
#define STRICT_OPTIONS                                                                             \
    "-Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wcast-qual "        \
    "-Wold-style-cast -Wdouble-promotion -Wundef -Wvla -Wformat=2 -Wzero-as-null-pointer-constant"

// The caller frees the result with globfree.
static glob_t find_headers(void) {
    glob_t headers;
    REQUIRE(glob(SOURCE_DIR "/include/playhead/*.h", 0, NULL, &headers) == 0);
    return headers;
}

static void write_header_list(void) {
    glob_t headers = find_headers();
    const char *text = "";
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        text = ph_arena_format(test_arena(), "%s#include <playhead%s>\n", text,
                               strrchr(headers.gl_pathv[i], '/'));
    }
    globfree(&headers);
    test_write("all_headers.h", text);
}

// Runs `command` in the test's directory, with its output in the file "output".
static bool run_shell(const char *command) {
    setenv("DIRECTORY", test_directory(), 1);
    // NOLINTNEXTLINE(bugprone-command-processor): the text is the test's
    return system(ph_arena_format(test_arena(), "cd \"$DIRECTORY\" && %s >output 2>&1", command)) ==
           0;
}

static void *build_module(const char *compiler, const char *standard) {
    if (!run_shell(ph_arena_format(test_arena(), "command -v %s", compiler)))
        test_skip_all(compiler);
    write_header_list();
    setenv("INCLUDE", SOURCE_DIR "/include", 1);
    setenv("SOURCE", GAME_SOURCE, 1);
    setenv("CORE", CORE_LIBRARY, 1);
    if (!run_shell(ph_arena_format(test_arena(),
                                   "%s -std=%s " STRICT_OPTIONS " -I \"$INCLUDE\" -include "
                                   "all_headers.h -shared -fPIC -fvisibility=hidden -Wl,-z,defs "
                                   "\"$SOURCE\" \"$CORE\" -o %s.so",
                                   compiler, standard, standard)))
        FAIL("%s", (const char *)test_read(test_path("output")).data);
    void *module = dlopen(test_path(ph_arena_format(test_arena(), "%s.so", standard)), RTLD_NOW);
    if (!module) FAIL("%s", dlerror());
    return module;
}

static void play_module(void *module) {
    const ph_plugin *plugin = dlsym(module, "ph_plugin_descriptor");
    const ph_game *game = dlsym(module, "ph_game_descriptor");
    REQUIRE(plugin && game);
    assert_string_equal(plugin->systems[0]->name, "idle");
    play_game(PLAIN("gate", "tags = ['post']\n[object.components.guard]\nfeeling = 'calm'")
                  PLAIN("spare", ""),
              game);
    step_session(5);
    assert_string_equal(get_log_text(), "");
    assert_int_equal(get_world_value("state", "score").integer, 5);
    assert_int_equal(get_world_value("state", "wait_count").integer, 2);
    assert_int_equal(get_world_value("state", "tiles.1.2").integer, 7);
    assert_near(get_world_value("object:gate", "components.guard.speed").number, 7, 0);
    assert_string_equal(get_world_value("object:gate", "components.guard.greeting").text, "Halt!");
    ph_session_destroy(session);
    session = NULL;
    dlclose(module);
}

TEST(a_game_that_gcc_compiles_as_cxx_plays) {
    play_module(build_module("g++", "c++17"));
    play_module(build_module("g++", "c++20"));
}

TEST(the_cxx_game_uses_every_public_macro) {
    const char *game = (const char *)test_read(GAME_SOURCE).data;
    glob_t headers = find_headers();
    const char *unused = "";
    for (size_t i = 0; i < headers.gl_pathc; i++) {
        const char *text = (const char *)test_read(headers.gl_pathv[i]).data;
        while ((text = strstr(text, "#define PH_"))) {
            text += strlen("#define ");
            const size_t length = strcspn(text, "( \n");
            // The headers use the PH_BUILTIN macros themselves.
            const bool is_public = text[length] == '(' && text[length - 1] != '_' &&
                                   strncmp(text, "PH_BUILTIN_", strlen("PH_BUILTIN_")) != 0;
            const char *name = ph_arena_text(test_arena(), text, length);
            if (is_public && !strstr(game, name))
                unused = ph_arena_format(test_arena(), "%s %s", unused, name);
        }
    }
    globfree(&headers);
    if (unused[0]) FAIL("cxx_game.cpp does not use%s", unused);
}

TEST(a_game_that_clang_compiles_as_cxx_plays) {
    play_module(build_module("clang++", "c++17"));
    play_module(build_module("clang++", "c++20"));
}
