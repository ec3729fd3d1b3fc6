#include "platform/regular_expression.h"

#include "base/allocation.h"

#include <regex.h>

const char *os_match_pattern(ph_arena *arena, const char *text, const char *pattern) {
    regex_t compiled;
    PH_ASSERT(regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NEWLINE) == 0);
    regmatch_t parts[2];
    const bool matches = regexec(&compiled, text, PH_COUNT(parts), parts, 0) == 0;
    regfree(&compiled);
    if (!matches) return NULL;
    return ph_arena_text(arena, text + parts[1].rm_so, (size_t)(parts[1].rm_eo - parts[1].rm_so));
}
