#include "base/unicode_forms.h"

#include "base/allocation.h"
#include "base/strings.h"
#include "base/utf8.h"

#include <hb.h>

// A byte that is not valid UTF-8 decodes to this plus its value: a surrogate, as no valid text has.
#define INVALID_BYTE_BASE 0xdc00u

typedef ARRAY(uint32_t) code_point_list;

static bool is_ascii(const char *text) {
    while (*text && (uint8_t)*text < 0x80) text++;
    return !*text;
}

// Keeps each run of combining marks sorted by class, which is their canonical order.
static void append_decomposed(code_point_list *list, uint32_t code_point) {
    hb_unicode_funcs_t *unicode = hb_unicode_funcs_get_default();
    hb_codepoint_t first, second;
    if (hb_unicode_decompose(unicode, code_point, &first, &second)) {
        append_decomposed(list, first);
        if (second) append_decomposed(list, second);
        return;
    }
    const hb_unicode_combining_class_t mark_class = hb_unicode_combining_class(unicode, code_point);
    uint32_t index = list->count;
    while (mark_class != HB_UNICODE_COMBINING_CLASS_NOT_REORDERED && index > 0 &&
           hb_unicode_combining_class(unicode, list->items[index - 1]) > mark_class)
        index--;
    ARRAY_INSERT(*list, index, code_point);
}

static code_point_list decompose_text(const char *text) {
    code_point_list list = {0};
    while (*text) {
        uint32_t code_point;
        const size_t length = utf8_decode(text, &code_point);
        append_decomposed(&list, length > 0 ? code_point : INVALID_BYTE_BASE + (uint8_t)*text);
        text += PH_MAX(length, 1);
    }
    return list;
}

bool text_differs_only_in_normalization(const char *a, const char *b) {
    if (is_ascii(a) || is_ascii(b) || text_equal(a, b)) return false;
    code_point_list left = decompose_text(a), right = decompose_text(b);
    bool is_equivalent = left.count == right.count;
    for (uint32_t i = 0; is_equivalent && i < left.count; i++)
        is_equivalent = left.items[i] == right.items[i];
    ARRAY_FREE(left);
    ARRAY_FREE(right);
    return is_equivalent;
}
