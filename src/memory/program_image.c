#include "memory/program_image.h"

program_image *program_image_create(const os_binary *layout, const char *name) {
    enum { CHUNK_SIZE = 4096 };
    program_image *image = HEAP_NEW(program_image, 1);
    const size_t size = layout->data_end - layout->data_begin;
    *image = (program_image){
        .layout = *layout,
        .initial_data = HEAP_NEW(uint8_t, size),
        .data_symbol = {.name = name, .function = "", .address = layout->data_begin, .size = size}};
    // Chunks of zeros are not written, so a large .bss occupies no memory.
    const uint8_t *data = os_to_pointer(layout->data_begin);
    for (size_t offset = 0; offset < size; offset += CHUNK_SIZE) {
        const size_t chunk_size = PH_MIN(size - offset, CHUNK_SIZE);
        if (memcmp(image->initial_data + offset, data + offset, chunk_size) != 0)
            memcpy(image->initial_data + offset, data + offset, chunk_size);
    }
    return image;
}

void program_image_destroy(program_image *image) {
    os_code_patch_remove(&image->forwarding);
    debug_info_destroy(image->info);
    free(image->initial_data);
    free(image);
}

const debug_info *program_image_get_debug_info(program_image *image) {
    if (!image->info) image->info = debug_info_create(image->layout.path, image->layout.load_bias);
    return image->info;
}

bool program_image_is_modified(const program_image *image) {
    const debug_symbol *data = &image->data_symbol;
    return memcmp(os_to_pointer(data->address), image->initial_data, data->size) != 0;
}
