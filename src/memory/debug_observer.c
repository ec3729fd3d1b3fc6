#include "memory/debug_observer.h"

#include "memory/function_forwarding.h"
#include "memory/game_heap.h"
#include "memory/handle_ranges.h"
#include "memory/memory_exclusions.h"
#include "memory/world_words.h"

typedef struct observed_binary {
    program_image *image;
    handle_list handles;
} observed_binary;

static observed_binary *get_observed(const game_binary *binary) { return binary->extension; }

program_image *get_binary_image(const game_binary *binary) { return get_observed(binary)->image; }

static void add_binary(game_binary *binary) {
    observed_binary *observed = HEAP_NEW(observed_binary, 1);
    observed->image = program_image_create(&binary->loaded, binary->name);
    observed->handles = find_handle_ranges(observed->image, binary->creates_threads);
    for (uint32_t i = 0; i < observed->handles.ranges.count; i++) {
        const handle_range *range = &observed->handles.ranges.items[i];
        game_memory_exclude(range->address, range->size);
    }
    binary->extension = observed;
}

static void remove_binary(game_binary *binary) {
    observed_binary *observed = get_observed(binary);
    handle_list_free(&observed->handles);
    program_image_destroy(observed->image);
    free(observed);
}

static image_list list_images(const game_generation *generation) {
    image_list images = {0};
    for (uint32_t i = 0; i < generation->binaries.count; i++)
        ARRAY_PUSH(images, get_binary_image(generation->binaries.items[i]));
    return images;
}

// A callback that an earlier generation registered may be called in any later one.
static bool has_exported_callbacks;

static bool forward_generation(const game_generation *from, const game_generation *to) {
    has_exported_callbacks |= from->may_export_callbacks;
    if (!has_exported_callbacks) return true;
    image_list old_images = list_images(from), new_images = list_images(to);
    const bool is_forwarded = forward_functions(&old_images, &new_images);
    ARRAY_FREE(old_images);
    ARRAY_FREE(new_images);
    return is_forwarded;
}

static void end_forwarding(const game_generation *generation) {
    for (uint32_t i = 0; i < generation->binaries.count; i++)
        os_code_patch_remove(&get_binary_image(generation->binaries.items[i])->forwarding);
}

static bool is_forwarded(const game_binary *binary) {
    return get_binary_image(binary)->forwarding.count > 0;
}

static void transfer_handles(const game_generation *from, const game_generation *to) {
    forward_generation(from, to);
    for (uint32_t i = 0; i < to->binaries.count; i++) {
        const game_binary *target = to->binaries.items[i];
        for (uint32_t k = 0; !generation_has_binary(from, target) && k < from->binaries.count;
             k++) {
            const game_binary *source = from->binaries.items[k];
            if (!generation_has_binary(to, source))
                copy_handles(&get_observed(source)->handles, &get_observed(target)->handles);
        }
    }
}

// When a seek passes a reload again, the new code still has the handles of its earlier run.
static void reset_handles(const observed_binary *observed) {
    const uintptr_t displacement = program_image_get_initial_displacement(observed->image);
    for (uint32_t i = 0; i < observed->handles.ranges.count; i++) {
        const handle_range *range = &observed->handles.ranges.items[i];
        memcpy(os_to_pointer(range->address), os_to_pointer(range->address + displacement),
               range->size);
    }
}

static ph_status migrate_generation(const game_generation *from, const game_generation *to,
                                    ph_problems *report, ph_error *err) {
    for (uint32_t i = 0; i < to->binaries.count; i++) {
        if (!generation_has_binary(from, to->binaries.items[i]))
            reset_handles(get_observed(to->binaries.items[i]));
    }
    image_list old_images = list_images(from), new_images = list_images(to);
    world_word_list words = list_world_words(game_heap_get_scope()->world, from->game, &old_images);
    ph_status status = migrate_memory(&old_images, &new_images, &words, report, err);
    if (status == PH_OK && !forward_generation(from, to)) {
        status = ph_error_set(err, PH_NEEDS_RESTART,
                              "a library may hold a callback into the old code, and the system "
                              "forbids patching that code to call the new code");
    }
    ARRAY_FREE(words);
    ARRAY_FREE(old_images);
    ARRAY_FREE(new_images);
    return status;
}

static const debug_info *get_debug_info(game_binary *binary) {
    return program_image_get_debug_info(get_binary_image(binary));
}

const game_memory_observer debug_observer = {.binary_added = add_binary,
                                             .binary_removed = remove_binary,
                                             .activating = end_forwarding,
                                             .is_in_use = is_forwarded,
                                             .migrate = migrate_generation,
                                             .transfer_handles = transfer_handles,
                                             .get_debug_info = get_debug_info};
