// Variables and types, as read from the DWARF of each compiler.
#include "migration/module_compiler.h"

#include "base/strings.h"
#include "memory/debug_info.h"

#include <dlfcn.h>
#include <link.h>

static const debug_symbol *require_variable(const debug_info *info, const char *name) {
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *symbol = &info->symbols.items[i];
        if (text_equal(symbol->name, name) && symbol->type) return symbol;
    }
    FAIL("there is no variable %s", name);
}

static uint8_t *read_variable(const debug_symbol *variable) {
    uint8_t *value = ph_arena_alloc(test_arena(), variable->size);
    debug_variable_read(variable, 0, value);
    return value;
}

static long double read_member(const debug_symbol *variable, size_t index) {
    const debug_member *member = &variable->type->members[index];
    return debug_number_read(member->type, read_variable(variable) + member->offset);
}

static void check_types(const debug_symbol *hero) {
    const debug_member *members = hero->type->members;
    assert_string_equal(hero->type->name, "creature");
    assert_true(text_ends_with(hero->file, "declarations.c") && hero->line > 0);
    assert_int_equal(debug_bit_field_read(&members[1], read_variable(hero)), 5);
    assert_int_equal((int64_t)debug_bit_field_read(&members[2], read_variable(hero)), -7);
    assert_near(read_member(hero, 3), -1, 0);
    assert_string_equal(debug_type_find_enumerator(members[3].type, -1)->name, "ASLEEP");
    assert_string_equal(debug_type_find_enumerator(members[3].type, 200)->name, "AWAKE");
    assert_string_equal(debug_type_format(members[4].type, test_arena()), "double[2][3]");
    assert_int_equal(members[5].type->kind, DEBUG_HANDLE);
}

static void check_optimized_variables(const debug_info *info, long (*advance)(int amount)) {
    const debug_symbol *split = require_variable(info, "split");
    const debug_symbol *two_valued = require_variable(info, "two_valued");
    const debug_symbol *call_count = require_variable(info, "call_count");
    advance(10);
    assert_near(read_member(split, 0), 11, 0);
    assert_near(read_member(split, 1), -8, 0);
    assert_near(debug_number_read(two_valued->type, read_variable(two_valued)), 9, 0);
    assert_string_equal(call_count->function, "count_call");

    uint8_t *value = read_variable(split);
    REQUIRE(debug_number_write(split->type->members[0].type, value, 100));
    REQUIRE(debug_variable_write(split, value));
    REQUIRE(debug_variable_write(two_valued, (const uint8_t *)&(int){5}));
    assert_int_equal(advance(0), 100 - 8 + 5 + 2);
}

TEST(variables_are_read_and_written_however_the_compiler_stores_them) {
    for (size_t i = 0; i < PH_COUNT(toolchains); i++) {
        const char *path =
            compile_module(toolchains[i], "module.so", ARGV(PROGRAM_PATH("declarations.c")));
        struct link_map *module = dlopen(path, RTLD_NOW);
        REQUIRE(module);
        long (*advance)(int amount);
        *(void **)&advance = dlsym(module, "advance");
        debug_info *info = debug_info_create(path, module->l_addr);
        check_types(require_variable(info, "hero"));
        check_optimized_variables(info, advance);
        debug_info_destroy(info);
        dlclose(module);
    }
}

TEST(a_missing_file_has_no_symbols) {
    debug_info *info = debug_info_create(test_path("missing.so"), 0);
    assert_false(info->has_symbols || info->has_types);
    debug_info_destroy(info);
}
