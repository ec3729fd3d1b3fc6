#include "workbench/tiled/tiled_tilesets.h"

#include "base/value_literals.h"
#include "platform/file_query.h"
#include "workbench/tiled/tiled_document.h"

// A sprite has one rate, so a longer frame is repeated.
enum { MIN_FRAME_MS = 10, MAX_FRAME_REPEATS = 1000 };

const char *resolve_tiled_path(const char *directory, const char *path, ph_arena *arena) {
    return path[0] == '/' ? path : ph_arena_format(arena, "%s/%s", directory, path);
}

ph_status tilesets_load(tile_directory *d, ph_value references, const char *directory,
                        tileset_span *tilesets) {
    tileset *items = PH_ARENA_NEW(d->arena, tileset, references.count);
    for (uint32_t i = 0; i < references.count; i++) {
        const ph_value *reference = &references.items[i];
        items[i] =
            (tileset){(uint32_t)get_count_or(reference, "firstgid", 1), *reference, directory};
        if (!get_text(reference, "source")[0]) continue;
        const char *path = resolve_tiled_path(directory, get_text(reference, "source"), d->arena);
        if (tiled_read_document(path, "tileset", d->arena, &items[i].table, d->err) != PH_OK)
            return d->err->code;
        items[i].directory = os_get_parent_directory(d->arena, path);
    }
    *tilesets = (tileset_span){items, references.count};
    return PH_OK;
}

const tile_image *add_tiled_image(tile_directory *d, const ph_value *owner, const char *directory) {
    const char *image = get_text(owner, "image"), *color = get_text(owner, "transparentcolor");
    if (image[0]) {
        return tile_directory_add_image(d, resolve_tiled_path(directory, image, d->arena),
                                        color + (color[0] == '#'));
    }
    ph_error_set(d->err, PH_UNSUPPORTED, "a tile has no image file; embedded images are not read");
    return NULL;
}

// Only version 1.9 wrote `class`.
const char *get_tiled_class(const ph_value *table) {
    return get_text(table, ph_value_member(table, "class") ? "class" : "type");
}

ph_value get_tiled_properties(const ph_value *table, ph_arena *arena) {
    const ph_value list = get_value(table, "properties");
    // Before version 1.2, JSON had them as a table.
    if (list.kind != PH_VALUE_ARRAY) return list.kind == PH_VALUE_TABLE ? list : (ph_value){0};
    ph_value properties = {0};
    for (const ph_value *item = list.items; item != list.items + list.count; item++) {
        const ph_value nested = get_tiled_properties(item, arena);
        properties =
            table_with(arena, properties,
                       (ph_member)MEMBER(get_text(item, "name"),
                                         nested.count > 0 ? nested : get_value(item, "value")));
    }
    return properties;
}

ph_value add_tiled_metadata(ph_value table, const ph_value *source, ph_arena *arena) {
    const char *class_name = get_tiled_class(source);
    const ph_value properties = get_tiled_properties(source, arena);
    if (class_name[0])
        table =
            table_with(arena, table, (ph_member)MEMBER("tags", texts_value(&class_name, 1, arena)));
    if (properties.count > 0)
        table = table_with(arena, table, (ph_member)MEMBER("authoring", properties));
    return table;
}

// Returns NULL for a tile that has no data of its own.
static const ph_value *find_tile(const tileset *set, uint32_t id) {
    const ph_value tiles = get_value(&set->table, "tiles");
    for (uint32_t i = 0; tiles.kind == PH_VALUE_ARRAY && i < tiles.count; i++) {
        if (get_count_or(&tiles.items[i], "id", UINT64_MAX) == id) return &tiles.items[i];
    }
    // Before version 1.2, JSON had them as a table.
    char key[16];
    text_format(key, sizeof key, "%u", id);
    return ph_value_member(&tiles, key);
}

// Returns the tile's image, or NULL on failure.
static const tile_image *locate_tile(tile_directory *d, const tileset *set, uint32_t id,
                                     pixel_rect *rect) {
    const ph_value *table = &set->table, *tile = find_tile(set, id);
    const bool is_sheet = get_text(table, "image")[0];
    const tile_image *image =
        is_sheet || tile ? add_tiled_image(d, is_sheet ? table : tile, set->directory) : NULL;
    if (!image && (is_sheet || tile)) return NULL;
    if (image && is_sheet) {
        const double width = get_number_or(table, "tilewidth", 0),
                     height = get_number_or(table, "tileheight", 0);
        const double margin = get_number_or(table, "margin", 0),
                     spacing = get_number_or(table, "spacing", 0);
        const double columns = floor((image->width - margin + spacing) / (width + spacing));
        *rect = (pixel_rect){margin + fmod(id, columns) * (width + spacing),
                             margin + floor(id / columns) * (height + spacing), width, height};
    } else if (image) {
        *rect = (pixel_rect){get_number_or(tile, "x", 0), get_number_or(tile, "y", 0),
                             get_number_or(tile, "width", image->width),
                             get_number_or(tile, "height", image->height)};
    }
    if (image && rect->width >= 1 && rect->height >= 1 && rect->y + rect->height <= image->height)
        return image;
    ph_error_set(d->err, PH_MALFORMED, "the tileset \"%.100s\" has no tile %u",
                 get_text(table, "name"), id);
    return NULL;
}

static uint64_t get_greatest_common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : get_greatest_common_divisor(b, a % b);
}

// A sprite has one atlas, so a tile whose frames are in several images shows its own image.
static ph_status add_animation(tile_directory *d, const tileset *set, ph_value frames,
                               tile_desc *desc) {
    uint64_t period_ms = 0;
    for (uint32_t i = 0; i < frames.count; i++)
        period_ms =
            get_greatest_common_divisor(period_ms, get_count_or(&frames.items[i], "duration", 0));
    period_ms = PH_MAX(period_ms, MIN_FRAME_MS);
    value_list rects = {0};
    bool has_one_atlas = true;
    for (const ph_value *frame = frames.items;
         has_one_atlas && frame != frames.items + frames.count; frame++) {
        pixel_rect r = {0};
        has_one_atlas =
            locate_tile(d, set, (uint32_t)get_count_or(frame, "tileid", 0), &r) == desc->image;
        const float rect[] = {(float)r.x, (float)r.y, (float)r.width, (float)r.height};
        const uint64_t repeat_count =
            (get_count_or(frame, "duration", 0) + period_ms / 2) / period_ms;
        for (uint64_t k = 0; k < PH_MIN(PH_MAX(repeat_count, 1), MAX_FRAME_REPEATS); k++)
            ARRAY_PUSH(rects, ph_value_floats(d->arena, rect, PH_COUNT(rect)));
    }
    const ph_value animation = TABLE(d->arena, PH_KEY("atlas", desc->image->path),
                                     PH_KEY("frames", list_finish(&rects, d->arena)),
                                     PH_KEY("fps", 1000.0f / (float)period_ms));
    if (has_one_atlas)
        desc->keys = table_with(d->arena, desc->keys, (ph_member)MEMBER("animation", animation));
    return d->err->code;
}

const tileset *tilesets_describe_tile(tile_directory *d, tileset_span tilesets, uint32_t global_id,
                                      tile_desc *desc) {
    const tileset *set = NULL;
    for (const tileset *s = tilesets.items; s != tilesets.items + tilesets.count; s++) {
        if (s->first_id <= (global_id & TILE_ID_MASK) && (!set || s->first_id > set->first_id))
            set = s;
    }
    if (!set) {
        ph_error_set(d->err, PH_MALFORMED, "no tileset has the tile id %u",
                     global_id & TILE_ID_MASK);
        return NULL;
    }
    const uint32_t id = (global_id & TILE_ID_MASK) - set->first_id;
    const ph_value *tile = find_tile(set, id);
    desc->image = locate_tile(d, set, id, &desc->rect);
    if (!desc->image) return NULL;
    desc->flips = global_id & (FLIP_HORIZONTAL | FLIP_VERTICAL | FLIP_DIAGONAL);
    desc->stem = ph_arena_format(
        d->arena, "%s-%u%s%s%s", format_file_stem(get_text(&set->table, "name"), d->arena), id,
        desc->flips & FLIP_DIAGONAL ? "d" : "", desc->flips & FLIP_HORIZONTAL ? "h" : "",
        desc->flips & FLIP_VERTICAL ? "v" : "");
    desc->shapes = get_array(tile, "objectgroup.objects");
    desc->keys = tile ? add_tiled_metadata((ph_value){0}, tile, d->arena) : (ph_value){0};
    const ph_value frames = get_array(tile, "animation");
    return frames.count == 0 || add_animation(d, set, frames, desc) == PH_OK ? set : NULL;
}
