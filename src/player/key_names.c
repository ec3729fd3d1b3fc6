#include <playhead/scripted_input.h>

#include <SDL.h>

ph_status ph_key_find_code(const char *name, uint32_t *code, ph_error *err) {
    *code = SDL_GetScancodeFromName(name);
    if (*code != SDL_SCANCODE_UNKNOWN) return PH_OK;
    return ph_error_set(err, PH_UNKNOWN_NAME,
                        "got \"%.64s\", expected SDL's name for a scancode, such as \"W\", "
                        "\"Space\", \"Return\", \"Left\" or \"Left Shift\"",
                        name);
}
