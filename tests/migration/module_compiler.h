// Compiles small modules with each supported compiler.
#ifndef PH_MODULE_COMPILER_H
#define PH_MODULE_COMPILER_H

#include "player/child_process.h"
#include "support/test.h"

#define PROGRAM_PATH(name) SOURCE_DIR "/tests/migration/programs/" name

typedef struct toolchain {
    const char *compiler, *optimization;
} toolchain;

// GCC and Clang, each at -O0 and -O2.
extern const toolchain toolchains[4];

// Compiles `arguments`, which are sources and options, with -g and the SDK's options for statics.
// Returns the path of `output_name` in the test's directory.
const char *compile_module(toolchain tools, const char *output_name, const char *const *arguments);

#endif
