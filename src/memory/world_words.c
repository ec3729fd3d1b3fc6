#include "memory/world_words.h"

#include "memory/migration_state.h"

#include <playhead/component.h>

typedef struct word_search {
    const image_list *images;
    world_word_list words;
} word_search;

static bool has_word_field(const ph_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (!type->fields[i].is_list && has_word_field(type->fields[i].type)) return true;
    }
    return (type->kind == PH_KIND_INT || type->kind == PH_KIND_UINT) &&
           type->size == sizeof(uintptr_t);
}

static void add_word(word_search *search, const ph_type *owner, const ph_field *field,
                     uintptr_t value) {
    if (!is_heap_address(value) && !find_image(search->images, value)) return;
    const debug_symbol name = {.name = field->key, .function = owner->name, .file = ""};
    ARRAY_PUSH(search->words, (world_word){name, value});
}

static void search_struct(word_search *search, const ph_type *type, const uint8_t *value) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const ph_field *field = &type->fields[i];
        if (field->is_list || !has_word_field(field->type)) continue;
        for (size_t k = 0; k < PH_MAX(field->count, 1); k++) {
            const uint8_t *element = value + field->offset + k * field->type->size;
            if (field->type->kind == PH_KIND_STRUCT) {
                search_struct(search, field->type, element);
            } else {
                add_word(search, type, field, read_word(element));
            }
        }
    }
}

static void search_components(word_search *search, ph_world *world, const ph_type *type) {
    for (ph_span span = {.type = type}; ph_span_next(world, &span);) {
        const uint8_t *first = ph_span_read(world, &span, type);
        for (size_t i = 0; i < span.count; i++) search_struct(search, type, first + i * type->size);
    }
}

world_word_list list_world_words(ph_world *world, const ph_game *game, const image_list *images) {
    word_search search = {.images = images};
    if (game->state && has_word_field(game->state))
        search_struct(&search, game->state, ph_state_read(world, game->state));
    for (uint32_t i = 0; i < PH_MAX_COMPONENT_TYPES && game->components[i].type; i++) {
        if (has_word_field(game->components[i].type))
            search_components(&search, world, game->components[i].type);
    }
    return search.words;
}
