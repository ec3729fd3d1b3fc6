#include "migration/module_compiler.h"

const toolchain toolchains[4] = {
    {"gcc", "-O0"}, {"gcc", "-O2"}, {"clang", "-O0"}, {"clang", "-O2"}};

const char *compile_module(toolchain tools, const char *output_name, const char *const *arguments) {
    enum { MAX_ARGUMENT_COUNT = 32 };
    const char *output = test_path(output_name);
    const bool is_gcc = strcmp(tools.compiler, "gcc") == 0;
    const char *argv[MAX_ARGUMENT_COUNT] = {tools.compiler,
                                            tools.optimization,
                                            "-g",
                                            "-shared",
                                            "-fPIC",
                                            "-fvisibility=hidden",
                                            is_gcc ? "-fno-ipa-reference-addressable"
                                                   : "-fno-builtin-malloc",
                                            "-fno-builtin-calloc",
                                            "-I" SOURCE_DIR "/include",
                                            "-I" PROGRAM_PATH(""),
                                            "-o",
                                            output};
    size_t count = 0;
    while (argv[count]) count++;
    for (; *arguments; arguments++) {
        REQUIRE(count + 1 < MAX_ARGUMENT_COUNT);
        argv[count++] = *arguments;
    }
    const int status = child_wait(child_start("compiler", argv));
    if (status == CHILD_NOT_FOUND) test_skip_all(tools.compiler);
    if (status != 0) FAIL("%s failed: %s", tools.compiler, child_read_stderr("compiler"));
    return output;
}
