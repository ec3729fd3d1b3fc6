#include "base/suggestions.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "base/unicode_forms.h"

enum { MAX_WORD_BYTES = 64, MAX_LISTED = 24 };

static char fold_char(char c) {
    if (c == '-' || c == ' ') return '_';
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

// Insertions, deletions, replacements and swaps of neighbours; case and separators are free.
static uint32_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint32_t rows[3][MAX_WORD_BYTES + 1] = {{0}};
    for (uint32_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= a_length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b_length; j++) {
            const uint32_t replaced = above[j - 1] + (fold_char(a[i - 1]) != fold_char(b[j - 1]));
            row[j] = PH_MIN(replaced, PH_MIN(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = PH_MIN(row[j], rows[(i + 1) % 3][j - 2] + 1);
            }
        }
    }
    return rows[a_length % 3][b_length];
}

static void list_candidate(suggestion *s, const char *candidate) {
    const size_t used = strlen(s->known);
    if (used >= 3 && text_equal(s->known + used - 3, "...")) return;
    const bool fits =
        s->candidate_count < MAX_LISTED && used + strlen(candidate) + 8 < sizeof s->known;
    text_append(s->known, sizeof s->known, "%s%s", used > 0 ? ", " : "", fits ? candidate : "...");
}

void suggestion_add_candidate(suggestion *s, const char *candidate) {
    list_candidate(s, candidate);
    s->candidate_count++;
    if (text_differs_only_in_normalization(s->input, candidate)) {
        s->nearest = candidate;
        s->distance = 0;
        return;
    }
    const size_t input_length = strnlen(s->input, MAX_WORD_BYTES + 1);
    const size_t candidate_length = strnlen(candidate, MAX_WORD_BYTES + 1);
    if (input_length > MAX_WORD_BYTES || candidate_length > MAX_WORD_BYTES) return;
    const size_t max_distance = (PH_MAX(input_length, candidate_length) + 2) / 3;
    if (PH_MAX(input_length, candidate_length) - PH_MIN(input_length, candidate_length) >
        max_distance)
        return;
    const uint32_t distance = edit_distance(s->input, input_length, candidate, candidate_length);
    if (distance <= max_distance && (!s->nearest || distance < s->distance)) {
        s->nearest = candidate;
        s->distance = distance;
    }
}

static bool has_no_break_space(const char *text) { return strstr(text, "\xc2\xa0"); }

const char *describe_invisible_difference(const char *input, const char *known) {
    if (text_differs_only_in_normalization(input, known))
        return " (they differ only in Unicode normalization: one of them writes its accents as "
               "separate characters)";
    return has_no_break_space(input) != has_no_break_space(known)
               ? " (one of them has a no-break space)"
               : "";
}

ph_status suggestion_error(const suggestion *s, ph_status code, const char *noun, ph_error *err) {
    const char *hint = describe_invisible_difference(s->input, s->nearest ? s->nearest : s->known);
    if (s->nearest) {
        return ph_error_set(err, code, "unknown %s \"%.96s\"; did you mean \"%s\"?%s", noun,
                            s->input, s->nearest, hint);
    }
    if (s->candidate_count == 0) {
        return ph_error_set(err, code, "unknown %s \"%.96s\"; none is defined", noun, s->input);
    }
    return ph_error_set(err, code, "unknown %s \"%.96s\"; expected one of: %s%s", noun, s->input,
                        s->known, hint);
}
