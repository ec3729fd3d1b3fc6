// A file that holds one of these words makes the decoder fail as a library might.
#include <playhead/import.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names
ph_status __real_ph_asset_import(const ph_import_request *request, ph_buffer *encoded,
                                 ph_error *err);
ph_status __wrap_ph_asset_import(const ph_import_request *request, ph_buffer *encoded,
                                 ph_error *err);

static bool has_word(const ph_import_request *request, const char *word) {
    return memmem(request->bytes.data, request->bytes.size, word, strlen(word)) != NULL;
}

ph_status __wrap_ph_asset_import(const ph_import_request *request, ph_buffer *encoded,
                                 ph_error *err) {
    static bool is_heap_corrupt;
    if (is_heap_corrupt || has_word(request, "CRASH")) abort();
    is_heap_corrupt = has_word(request, "CORRUPT");
    if (has_word(request, "BLOCK")) pause();
    for (volatile bool spins = has_word(request, "SPIN"); spins;) continue;
    return __real_ph_asset_import(request, encoded, err);
}
// NOLINTEND(bugprone-reserved-identifier)
