#include "memory/global_names.h"

#include "base/located_error.h"
#include "base/target_syntax.h"

void list_variables(const debug_info *info, const char *name, variable_list *variables) {
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol *symbol = &info->symbols.items[i];
        if (symbol->type && (!name || text_equal(symbol->name, name)))
            ARRAY_PUSH(*variables, symbol);
    }
}

static const char *skip_past_last(const char *text, char separator) {
    const char *last = strrchr(text, separator);
    return last ? last + 1 : text;
}

const char *get_variable_name(const char *target) {
    return skip_past_last(skip_past_last(target, ':'), '.');
}

static bool has_path_suffix(const char *path, const char *suffix, size_t suffix_length) {
    const size_t length = strlen(path);
    if (length < suffix_length) return false;
    const char *start = path + length - suffix_length;
    return strncmp(start, suffix, suffix_length) == 0 && (start == path || start[-1] == '/');
}

typedef enum name_match { MATCH_NONE, MATCH_IN_ANY_FUNCTION, MATCH_EXACT } name_match;

static name_match match_target(const debug_symbol *variable, const char *target) {
    const char *file = get_name_part(target), *name = skip_past_last(target, ':');
    const size_t file_length = name > file ? (size_t)(name - 1 - file) : 0;
    if (name > file && !has_path_suffix(variable->file, file, file_length) &&
        !has_path_suffix(variable->unit, file, file_length))
        return MATCH_NONE;
    if (text_equal(name, variable->name))
        return variable->function[0] ? MATCH_IN_ANY_FUNCTION : MATCH_EXACT;
    const char *local_name = text_relative_to(name, variable->function, '.');
    return local_name && text_equal(local_name, variable->name) ? MATCH_EXACT : MATCH_NONE;
}

// Returns the number of best matches, and sets `found` to one of them.
static uint32_t count_matches(const variable_list *variables, const char *target,
                              const debug_symbol **found) {
    name_match best = MATCH_IN_ANY_FUNCTION;
    uint32_t count = 0;
    for (uint32_t i = 0; i < variables->count; i++) {
        const name_match match = match_target(variables->items[i], target);
        if (match < best) continue;
        count = match == best ? count + 1 : 1;
        best = match;
        *found = variables->items[i];
    }
    return count;
}

// Tries the name alone, then with the function, and then with ever more of the path.
static const char *format_variable_target(const debug_symbol *variable,
                                          const variable_list *variables, ph_arena *arena) {
    const char *path = variable->unit[0] ? variable->unit : variable->file;
    const char *target = NULL;
    for (size_t length = strlen(path), start = length + 1; start-- > 0;) {
        if (start > 0 && start < length && path[start - 1] != '/') continue;
        const char *prefix = ph_arena_format(arena, GLOBAL_TARGET_PREFIX "%s%s", path + start,
                                             start < length ? ":" : "");
        for (int is_qualified = 0; is_qualified <= (variable->function[0] != '\0');
             is_qualified++) {
            target =
                ph_arena_format(arena, "%s%s%s%s", prefix, is_qualified ? variable->function : "",
                                is_qualified ? "." : "", variable->name);
            const debug_symbol *found = NULL;
            if (count_matches(variables, target, &found) == 1 && found == variable) return target;
        }
    }
    return target;
}

static int compare_variables(const void *left, const void *right) {
    const debug_symbol *a = *(const debug_symbol *const *)left,
                       *b = *(const debug_symbol *const *)right;
    int order = strcmp(a->name, b->name);
    if (order == 0) order = strcmp(a->unit, b->unit);
    return order != 0 ? order : strcmp(a->function, b->function);
}

const named_variable *name_writable_variables(variable_list *all, ph_arena *arena) {
    if (all->count > 1)
        qsort((void *)all->items, all->count, sizeof(const debug_symbol *), compare_variables);
    named_variable *named = PH_ARENA_NEW(arena, named_variable, all->count + 1), *next = named;
    variable_list namesakes = {0}; // a slice of `all`
    for (uint32_t i = 0; i < all->count; i++) {
        const debug_symbol *variable = all->items[i], *found = NULL;
        if (i == 0 || !text_equal(variable->name, all->items[i - 1]->name)) {
            namesakes = (variable_list){.items = all->items + i};
            while (i + namesakes.count < all->count &&
                   text_equal(namesakes.items[namesakes.count]->name, variable->name))
                namesakes.count++;
        }
        if (!variable->is_writable) continue;
        const char *target = format_variable_target(variable, &namesakes, arena);
        const bool is_unique = count_matches(&namesakes, target, &found) == 1 && found == variable;
        *next++ = (named_variable){variable, target, is_unique};
    }
    return named;
}

const debug_symbol *select_variable(const variable_list *variables, const char *target,
                                    ph_error *err) {
    const debug_symbol *found = NULL;
    const uint32_t count = count_matches(variables, target, &found);
    if (count == 1) return found;
    char choices[256] = "";
    ph_arena arena = {0};
    for (uint32_t i = 0; i < variables->count; i++) {
        text_append(choices, sizeof choices, "%s%s", i > 0 ? " or " : "",
                    format_variable_target(variables->items[i], variables, &arena));
    }
    ph_arena_free(&arena);
    if (count > 1) {
        set_key_error(err, PH_CONFLICT, "target", "%u variables match \"%.80s\"; use %s", count,
                      target, choices);
    } else {
        set_key_error(err, PH_UNKNOWN_NAME, "target", "the game has no variable \"%.80s\"; %s%s",
                      get_name_part(target), choices[0] ? "use " : "`globals` lists them", choices);
    }
    return NULL;
}
