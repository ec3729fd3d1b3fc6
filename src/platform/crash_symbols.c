#include "platform/crash_handler.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "platform/file_query.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <signal.h>
#include <unistd.h>

enum { MAX_LOCATIONS = 2 * OS_MAX_STACK_FRAMES, PRINT_TIMEOUT_SECONDS = 5 };

typedef struct symbolizer {
    ph_arena *arena;
    os_source_location *locations;
    uint32_t count;
} symbolizer;

static const char *copy_string(symbolizer *state, const char *text) {
    return ph_arena_format(state->arena, "%s", text ? text : "");
}

static void add_location(symbolizer *state, const char *function, const char *file, uint64_t line) {
    if (state->count == MAX_LOCATIONS) return;
    state->locations[state->count++] = (os_source_location){
        copy_string(state, function), copy_string(state, file), (uint32_t)line};
}

static Dwarf_Word read_attribute(Dwarf_Die *entry, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

// An address in inlined code yields several locations.
static void symbolize_address(symbolizer *state, Dwfl_Module *module, Dwarf_Addr address) {
    int first_line = 0;
    const char *file =
        dwfl_lineinfo(dwfl_module_getsrc(module, address), NULL, &first_line, NULL, NULL, NULL);
    Dwarf_Word line = (Dwarf_Word)first_line;
    Dwarf_Addr bias;
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, &bias), *innermost = NULL,
              *scopes = NULL;
    Dwarf_Files *files;
    const bool is_described = unit && dwarf_getsrcfiles(unit, &files, NULL) == 0 &&
                              dwarf_getscopes(unit, address - bias, &innermost) > 0;
    const int scope_count = is_described ? dwarf_getscopes_die(innermost, &scopes) : 0;
    for (int i = 0; i < scope_count; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine) continue;
        add_location(state, dwarf_diename(&scopes[i]), file, line);
        file = dwarf_filesrc(files, read_attribute(&scopes[i], DW_AT_call_file), NULL, NULL);
        line = read_attribute(&scopes[i], DW_AT_call_line);
    }
    const char *function = dwfl_module_addrname(module, address);
    // Removes a compiler-generated suffix, as in "tick.part.0".
    if (function) function = ph_arena_text(state->arena, function, strcspn(function, ".@"));
    if (function || file) add_location(state, function, file, line);
    free(scopes);
    free(innermost);
}

// The default search may contact a debuginfod server.
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word sum, char **found) {
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)sum,
        (void)found;
    return -1;
}

static void symbolize_frame(symbolizer *state, const char *file, uint64_t address) {
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file};
    if (!os_is_regular_file(file)) return;
    Dwfl *reader = dwfl_begin(&callbacks);
    Dwfl_Module *module = dwfl_report_elf(reader, file, file, -1, 0, true);
    dwfl_report_end(reader, NULL, NULL);
    if (module) symbolize_address(state, module, address);
    dwfl_end(reader);
}

const os_source_location *os_symbolize_crash(const os_crash *crash, const char *directory,
                                             ph_arena *arena, uint32_t *count) {
    const uint32_t recorded = PH_MIN(crash->frame_count, OS_MAX_STACK_FRAMES);
    const char *files[OS_MAX_STACK_FRAMES];
    uint32_t end = recorded;
    for (uint32_t i = 0; i < recorded; i++) {
        const char *file = crash->frames[i].file;
        files[i] = ph_arena_text(arena, file, strnlen(file, sizeof crash->frames[i].file));
        if (directory && text_starts_with(files[i], directory)) end = i + 1;
    }
    symbolizer state = {.arena = arena,
                        .locations = PH_ARENA_NEW(arena, os_source_location, MAX_LOCATIONS)};
    for (uint32_t i = 0; i < end; i++) symbolize_frame(&state, files[i], crash->frames[i].address);
    *count = state.count;
    return state.locations;
}

const char *os_describe_crash(const os_crash *crash) {
    return crash->overflowed ? "Stack overflow" : strsignal(crash->signal);
}

static const char *game_directory;

static void on_print_timeout(int signal) {
    (void)signal;
    _exit(EXIT_FAILURE);
}

// Not async-signal-safe, but the process is already exiting: at worst the stack is not printed.
static void print_crash(const os_crash *crash) {
    signal(SIGALRM, on_print_timeout);
    alarm(PRINT_TIMEOUT_SECONDS);
    dprintf(STDERR_FILENO, "error: the game crashed: %s\n", os_describe_crash(crash));
    ph_arena arena = {0};
    uint32_t count;
    const os_source_location *locations = os_symbolize_crash(crash, game_directory, &arena, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (locations[i].line)
            dprintf(STDERR_FILENO, "%s:%u: ", locations[i].file, locations[i].line);
        dprintf(STDERR_FILENO, "note: in %s\n", locations[i].function);
    }
}

void os_report_crashes(const char *directory) {
    static os_crash record;
    game_directory = directory;
    os_record_crashes(&record, print_crash);
}
