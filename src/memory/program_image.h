// One loaded binary of the game, with its initial data and its debug information.
#ifndef PH_PROGRAM_IMAGE_H
#define PH_PROGRAM_IMAGE_H

#include "memory/debug_info.h"
#include "platform/code_patch.h"

typedef struct program_image {
    os_binary layout;
    uint8_t *initial_data;
    debug_symbol data_symbol; // all of the writable data, named after the binary
    debug_info *info;         // NULL until it is first needed
    os_code_patch forwarding; // see function_forwarding.h
} program_image;

typedef ARRAY(program_image *) image_list;

// Call before the game has run, since the current data is taken as the initial data. The
// path and `name` are borrowed.
program_image *program_image_create(const os_binary *layout, const char *name);
void program_image_destroy(program_image *image);

const debug_info *program_image_get_debug_info(program_image *image);
// Whether any writable byte differs from its initial value.
bool program_image_is_modified(const program_image *image);

// The number to add to the address of writable data to reach its initial value.
static inline uintptr_t program_image_get_initial_displacement(const program_image *image) {
    return (uintptr_t)image->initial_data - image->layout.data_begin;
}

// Returns NULL if no image's mapping contains `address`.
static inline program_image *find_image(const image_list *images, uintptr_t address) {
    for (uint32_t i = 0; i < images->count; i++) {
        const os_binary *layout = &images->items[i]->layout;
        if (address >= layout->begin && address < layout->end) return images->items[i];
    }
    return NULL;
}

// Copies the images of `images` that `others` has (`is_shared`) or lacks.
static inline void filter_images(const image_list *images, const image_list *others, bool is_shared,
                                 image_list *filtered) {
    for (uint32_t i = 0; i < images->count; i++) {
        if ((find_image(others, images->items[i]->layout.begin) != NULL) == is_shared)
            ARRAY_PUSH(*filtered, images->items[i]);
    }
}

#endif
