#include <playhead/error.h>

#include "base/allocation.h"
#include "base/strings.h"

const char *ph_status_name(ph_status code) {
    static const char *const names[PH_STATUS_COUNT] = {
        [PH_OK] = "ok",
        [PH_UNREADABLE] = "unreadable",
        [PH_UNWRITABLE] = "unwritable",
        [PH_MALFORMED] = "malformed",
        [PH_TOO_NEW] = "too_new",
        [PH_TOO_BIG] = "too_big",
        [PH_UNKNOWN_KEY] = "unknown_key",
        [PH_UNKNOWN_NAME] = "unknown_name",
        [PH_MISSING] = "missing",
        [PH_WRONG_TYPE] = "wrong_type",
        [PH_OUT_OF_RANGE] = "out_of_range",
        [PH_CONFLICT] = "conflict",
        [PH_STALE_HANDLE] = "stale_handle",
        [PH_WRONG_STATE] = "wrong_state",
        [PH_UNAVAILABLE] = "unavailable",
        [PH_GAME_FAILED] = "game_failed",
        [PH_BUILD_FAILED] = "build_failed",
        [PH_DIVERGED] = "diverged",
        [PH_BUSY] = "busy",
        [PH_NEEDS_RESTART] = "needs_restart",
        [PH_UNSUPPORTED] = "unsupported",
    };
    return (unsigned)code < PH_STATUS_COUNT ? names[code] : "unknown";
}

ph_status ph_error_vset(ph_error *err, ph_status code, const char *format, va_list arguments) {
    if (err) {
        // Formats into a temporary, because an argument may be the old message.
        ph_error result = {.code = code};
        text_vformat(result.message, sizeof result.message, format, arguments);
        *err = result;
    }
    return code;
}

ph_status ph_error_set(ph_error *err, ph_status code, const char *format, ...) {
    WITH_ARGUMENTS(ph_error_vset(err, code, format, arguments));
    return code;
}

void ph_error_locate(ph_error *err, const char *file, ph_place place, const char *key) {
    if (!err) return;
    if (file) TEXT_COPY(err->file, file);
    if (key) TEXT_COPY(err->key, key);
    err->place = place;
}

const char *ph_error_format(const ph_error *err, ph_severity severity,
                            char text[PH_ERROR_TEXT_SIZE]) {
    static const char *const labels[] = {"note", "warning", "error"};
    const size_t size = PH_ERROR_TEXT_SIZE;
    text[0] = '\0';
    if (err->file[0]) {
        text_append(text, size, "%s:", err->file);
        if (err->place.line > 0) text_append(text, size, "%u:", err->place.line);
        if (err->place.column > 0) text_append(text, size, "%u:", err->place.column);
        text_append(text, size, " ");
    }
    text_append(text, size, "%s: %s%s%s", labels[PH_MIN((unsigned)severity, PH_ERROR)], err->key,
                err->key[0] ? ": " : "", err->message);
    return text;
}

void ph_problems_add(ph_problems *problems, ph_severity severity, const ph_error *err) {
    problems->error_count += severity == PH_ERROR;
    if (problems->count < PH_MAX_PROBLEMS) ARRAY_PUSH(*problems, (ph_problem){severity, *err});
}

void ph_problems_free(ph_problems *problems) {
    free(problems->items);
    *problems = (ph_problems){0};
}
