// The map's bottom left corner is at the origin of the XY plane, and each layer is in front of the
// one before.
#include "workbench/tiled/tiled_import.h"

#include "base/located_error.h"
#include "base/target_syntax.h"
#include "platform/file_query.h"
#include "workbench/document/tile_edits.h"
#include "workbench/document/toml_format.h"
#include "workbench/tiled/tiled_document.h"
#include "workbench/tiled/tiled_tilesets.h"

#include <playhead/tiles.h>

#define LAYER_SPACING 0.01 // along Z, in metres

typedef struct map_converter {
    tile_directory *output;
    ph_arena *arena;
    const char *path, *directory;
    const ph_scene *scene;
    tileset_span tilesets;
    double tile_width, tile_height; // in pixels
    int32_t row_count;
    bool is_infinite;
    double metres_per_pixel;
    uint32_t layer_count; // converted so far
    text_map targets;     // created so far
    edit_list *edits;
    ph_problems *warnings;
} map_converter;

// What a layer gives its contents, with what it inherits from its groups.
typedef struct layer_style {
    double offset_x, offset_y, opacity;
    bool is_hidden, is_solid;
} layer_style;

// Names an object that has no name by its id, as Tiled's Objects view does.
static const char *format_owner_name(const map_converter *c, const ph_value *owner) {
    const char *name = get_text(owner, "name");
    return name[0] ? ph_arena_format(c->arena, "\"%.60s\"", name)
                   : ph_arena_format(c->arena, "id %u", (uint32_t)get_count_or(owner, "id", 0));
}

static void add_warning(const map_converter *c, const ph_value *owner, const char *feature,
                        const char *consequence) {
    const char *name = format_owner_name(c, owner);
    ph_error err;
    ph_error_set(&err, PH_UNSUPPORTED, "the %s of %s %s", feature, name, consequence);
    ph_error_locate(&err, c->path, (ph_place){0}, NULL);
    ph_problems_add(c->warnings, PH_WARNING, &err);
}

static void warn_omitted(const map_converter *c, const ph_value *owner, const char *feature) {
    add_warning(c, owner, feature, "is not imported");
}

// `prefix` is the kind of target, with its colon.
static void add_creation(map_converter *c, const char *prefix, const char *name, ph_value table) {
    char *stem = ph_arena_format(c->arena, "%s%s", prefix, name);
    for (char *at = stem + strlen(prefix); *(at += strcspn(at, "/[]:\n"));) *at = '-';
    const char *target = stem;
    for (uint32_t number = 2; ph_scene_origin(c->scene, target, &(ph_origin){0}, NULL) == PH_OK ||
                              !map_add(&c->targets, c->arena, target, 0);
         number++)
        target = ph_arena_format(c->arena, "%s-%u", stem, number);
    ARRAY_PUSH(*c->edits, (ph_edit){target, "", table});
}

// Tiled has no flag for collision, so this follows the usual conventions.
static bool is_marked_solid(const map_converter *c, const ph_value *table, const char *name) {
    static const char *const words[] = {"collision", "collisions", "collider",
                                        "colliders", "collides",   "solid"};
    const ph_value properties = get_tiled_properties(table, c->arena);
    for (size_t i = 0; i < PH_COUNT(words); i++) {
        if (strcasecmp(name, words[i]) == 0 || strcasecmp(get_tiled_class(table), words[i]) == 0 ||
            get_bool(&properties, words[i]))
            return true;
    }
    return false;
}

static pixel_transform get_layer_transform(const map_converter *c, const layer_style *style) {
    const double scale = c->metres_per_pixel;
    return (pixel_transform){
        {scale, 0},
        {0, -scale},
        {style->offset_x * scale, (c->row_count * c->tile_height - style->offset_y) * scale}};
}

static tile_desc make_tile_desc(const layer_style *style) {
    return (tile_desc){
        .opacity = style->opacity, .is_hidden = style->is_hidden, .is_solid = style->is_solid};
}

// Returns the prefab that the custom property `prefab` names, or else generates one.
static const char *choose_prefab(const map_converter *c, tile_desc *desc) {
    const ph_value metadata = PH_TABLE(PH_KEY("type", get_text(&desc->keys, "tags.0")),
                                       PH_KEY("properties", get_value(&desc->keys, "authoring")));
    desc->is_solid |= is_marked_solid(c, &metadata, "");
    const char *prefab = get_text(&metadata, "properties.prefab");
    return prefab[0] ? prefab : tile_prefab_add(c->output, desc);
}

static ph_vec2 get_natural_size(const map_converter *c, const tile_desc *desc) {
    return (ph_vec2){(float)(desc->rect.width * c->metres_per_pixel),
                     (float)(desc->rect.height * c->metres_per_pixel)};
}

// Tile layers

typedef struct layer_tile {
    ph_cell cell;
    uint32_t global_id;
} layer_tile;

typedef ARRAY(layer_tile) layer_tile_list;

static ph_status read_chunk(const map_converter *c, const ph_value *layer, const ph_value *chunk,
                            layer_tile_list *tiles) {
    const double x = chunk == layer ? 0 : get_number_or(chunk, "x", 0);
    const double top = c->row_count - 1 - (chunk == layer ? 0 : get_number_or(chunk, "y", 0));
    const double width = floor(get_number_or(chunk, "width", 0));
    const double height = floor(get_number_or(chunk, "height", 0));
    ph_error *err = c->output->err;
    if (width < 0 || height < 0 || tiles->count + width * height > MAX_LAYER_CELLS ||
        fmax(fmax(-x, x + width), fmax(top, height - top)) > PH_MAX_TILE_INDEX) {
        return ph_error_set(err, PH_TOO_BIG,
                            "a layer has at most %d cells, within %d of the origin",
                            MAX_LAYER_CELLS, PH_MAX_TILE_INDEX);
    }
    const uint32_t count = (uint32_t)(width * height), column_count = (uint32_t)width;
    const uint32_t *ids = tiled_decode_data(layer, chunk, count, c->arena, err);
    for (uint32_t k = 0; ids && k < count; k++) {
        const ph_cell cell = {(int32_t)x + (int32_t)(k % column_count),
                              (int32_t)top - (int32_t)(k / column_count)};
        if (ids[k] & TILE_ID_MASK) ARRAY_PUSH(*tiles, (layer_tile){cell, ids[k]});
    }
    return ids ? PH_OK : err->code;
}

// A tile's bottom left corner is at that of its cell. Returns NULL on failure.
static const char *add_layer_prefab(const map_converter *c, const layer_style *style,
                                    uint32_t global_id) {
    tile_desc desc = make_tile_desc(style);
    const tileset *set = tilesets_describe_tile(c->output, c->tilesets, global_id, &desc);
    if (!set) return NULL;
    const double scale = c->metres_per_pixel;
    const ph_vec2 cell = {(float)(c->tile_width * scale), (float)(c->tile_height * scale)};
    desc.size = text_equal(get_text(&set->table, "tilerendersize"), "grid")
                    ? cell
                    : get_natural_size(c, &desc);
    const ph_vec2 extent =
        desc.flips & FLIP_DIAGONAL ? (ph_vec2){desc.size.y, desc.size.x} : desc.size;
    desc.centre = (ph_vec2){
        (extent.x - cell.x) / 2 + (float)(get_number_or(&set->table, "tileoffset.x", 0) * scale),
        (extent.y - cell.y) / 2 - (float)(get_number_or(&set->table, "tileoffset.y", 0) * scale)};
    return choose_prefab(c, &desc);
}

static int compare_tiles(const void *first, const void *second) {
    const ph_cell a = ((const layer_tile *)first)->cell, b = ((const layer_tile *)second)->cell;
    return a.j != b.j ? b.j - a.j : a.i - b.i;
}

typedef struct layer_palette {
    ARRAY(ph_member) entries;
    text_map by_global_id;
} layer_palette;

// Returns NULL on failure.
static const char *find_or_add_key(const map_converter *c, const layer_style *style,
                                   layer_palette *palette, uint32_t global_id) {
    char id[16], key[4];
    text_format(id, sizeof id, "%u", global_id);
    const uint32_t index = map_find(&palette->by_global_id, id);
    if (index != NOT_FOUND) return palette->entries.items[index].key;
    if (palette->entries.count == MAX_GENERATED_FILES) {
        ph_error_set(c->output->err, PH_TOO_BIG, "a layer has at most %d different tiles",
                     MAX_GENERATED_FILES);
        return NULL;
    }
    const char *prefab = add_layer_prefab(c, style, global_id);
    if (!prefab) return NULL;
    palette_format_key(palette->entries.count, key);
    map_add(&palette->by_global_id, c->arena, ph_arena_format(c->arena, "%s", id),
            palette->entries.count);
    ARRAY_PUSH(palette->entries,
               (ph_member)MEMBER(ph_arena_format(c->arena, "%s", key), ph_value_text(prefab)));
    return palette->entries.items[palette->entries.count - 1].key;
}

// Adds `start`, `rows` and `palette` to `table`. `tiles` is not empty.
static ph_status add_rows(const map_converter *c, const layer_style *style, layer_tile_list tiles,
                          ph_value *table) {
    qsort(tiles.items, tiles.count, sizeof *tiles.items, compare_tiles);
    const layer_tile *tile = tiles.items, *end = tile + tiles.count;
    ph_cell start = end[-1].cell;
    for (uint32_t i = 0; i < tiles.count; i++) start.i = PH_MIN(start.i, tile[i].cell.i);
    layer_palette palette = {0};
    value_list rows = {0};
    ph_buffer row = {0};
    const char *key = ".";
    for (int32_t j = tile->cell.j; key && j >= start.j; j--, row.size = 0) {
        for (int32_t i = start.i; key && tile != end && tile->cell.j == j; i++) {
            key = tile->cell.i > i ? "." : find_or_add_key(c, style, &palette, tile->global_id);
            if (key) format_text(&row, key);
            while (tile != end && tile->cell.j == j && tile->cell.i == i) tile++;
        }
        ph_buffer_append(&row, "", 1);
        ARRAY_PUSH(rows, ph_value_text(ph_arena_format(c->arena, "%s", (const char *)row.data)));
    }
    const ph_value keys =
        TABLE(c->arena, PH_KEY("start", PH_VALUES(PH_VALUE(start.i), PH_VALUE(start.j))),
              PH_KEY("rows", list_finish(&rows, c->arena)),
              PH_KEY("palette", ph_value_table(palette.entries.items, palette.entries.count)));
    for (uint32_t i = 0; i < keys.count; i++)
        *table = table_with(c->arena, *table, keys.members[i]);
    ARRAY_FREE(palette.entries);
    ph_buffer_free(&row);
    return key ? PH_OK : c->output->err->code;
}

static ph_status convert_tile_layer(map_converter *c, const ph_value *layer,
                                    const layer_style *style, double z) {
    // An infinite map's empty layer has no chunks.
    const bool is_whole = !ph_value_member(layer, "chunks") && !c->is_infinite;
    const ph_value chunks = is_whole ? ph_value_array(layer, 1) : get_array(layer, "chunks");
    layer_tile_list tiles = {0};
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < chunks.count; i++)
        status = read_chunk(c, layer, &chunks.items[i], &tiles);
    const double scale = c->metres_per_pixel;
    ph_value table =
        TABLE(c->arena,
              PH_KEY("cell",
                     PH_VALUES(PH_VALUE(c->tile_width * scale), PH_VALUE(c->tile_height * scale))),
              PH_KEY("origin",
                     make_rounded_vector(c->arena, (c->tile_width / 2 + style->offset_x) * scale,
                                         (c->tile_height / 2 - style->offset_y) * scale, z)),
              PH_KEY("authoring", get_tiled_properties(layer, c->arena)));
    if (status == PH_OK && tiles.count > 0) status = add_rows(c, style, tiles, &table);
    ARRAY_FREE(tiles);
    const char *name = get_text(layer, "name");
    if (status == PH_OK) add_creation(c, PH_TILE_MAP_PREFIX, name[0] ? name : "layer", table);
    return status;
}

// Object and image layers

// Gives `object` the keys of its template that it lacks. `tilesets` is for the result's `gid`.
static ph_status apply_template(const map_converter *c, ph_value *object, tileset_span *tilesets) {
    const char *path = resolve_tiled_path(c->directory, get_text(object, "template"), c->arena);
    ph_value file;
    if (tiled_read_document(path, "template", c->arena, &file, c->output->err) != PH_OK)
        return c->output->err->code;
    const ph_value base = get_value(&file, "object"), reference = get_value(&file, "tileset");
    const bool inherits_tile = !ph_value_member(object, "gid");
    const ph_value own_properties = get_tiled_properties(object, c->arena);
    ph_value properties = get_tiled_properties(&base, c->arena);
    for (uint32_t i = 0; i < own_properties.count; i++)
        properties = table_with(c->arena, properties, own_properties.members[i]);
    for (uint32_t i = 0; base.kind == PH_VALUE_TABLE && i < base.count; i++) {
        if (!ph_value_member(object, base.members[i].key))
            *object = table_with(c->arena, *object, base.members[i]);
    }
    *object = table_with(c->arena, *object, (ph_member)MEMBER("properties", properties));
    if (!inherits_tile || reference.kind != PH_VALUE_TABLE) return PH_OK;
    return tilesets_load(c->output, ph_value_array(&reference, 1),
                         os_get_parent_directory(c->arena, path), tilesets);
}

// Returns the fractions of a tile object's width and height at which its position is.
static ph_vec2 get_anchor(const tileset *set) {
    const char *alignment = get_text(&set->table, "objectalignment");
    if (!alignment[0] || text_equal(alignment, "unspecified")) alignment = "bottomleft";
    return (ph_vec2){strstr(alignment, "left")    ? 0
                     : strstr(alignment, "right") ? 1
                                                  : 0.5f,
                     strstr(alignment, "top")      ? 0
                     : strstr(alignment, "bottom") ? 1
                                                   : 0.5f};
}

// Returns a table that places the point (`x`, `y`) of the object's frame.
static ph_value place_object(const map_converter *c, const pixel_transform *transform,
                             const ph_value *object, double x, double y, double z) {
    const ph_vec2 at = transform_object_point(transform, object, x, y);
    const double degrees = get_number_or(object, "rotation", 0);
    return TABLE(c->arena,
                 PH_KEY("at", make_rounded_vector(c->arena, (double)at.x, (double)at.y, z)),
                 PH_KEY("rotate", degrees != 0 ? make_rounded_vector(c->arena, 0, 0, -degrees)
                                               : (ph_value){0}));
}

static ph_status convert_tile_object(const map_converter *c, const ph_value *object,
                                     tileset_span tilesets, const layer_style *style, double z,
                                     ph_value *table) {
    tile_desc desc = make_tile_desc(style);
    const tileset *set = tilesets_describe_tile(c->output, tilesets,
                                                (uint32_t)get_count_or(object, "gid", 0), &desc);
    if (!set) return c->output->err->code;
    desc.size = get_natural_size(c, &desc);
    double x_scale = get_number_or(object, "width", 0) / desc.rect.width;
    double y_scale = get_number_or(object, "height", 0) / desc.rect.height;
    if (x_scale <= 0 || y_scale <= 0) x_scale = y_scale = 1;
    const ph_vec2 anchor = get_anchor(set);
    const pixel_transform transform = get_layer_transform(c, style);
    *table = place_object(c, &transform, object,
                          ((0.5 - (double)anchor.x) * desc.rect.width +
                           get_number_or(&set->table, "tileoffset.x", 0)) *
                              x_scale,
                          ((0.5 - (double)anchor.y) * desc.rect.height +
                           get_number_or(&set->table, "tileoffset.y", 0)) *
                              y_scale,
                          z);
    *table =
        table_with(c->arena, *table,
                   (ph_member)PH_KEY("scale", make_rounded_vector(c->arena, x_scale, y_scale, 1)));
    *table = table_with(c->arena, *table, (ph_member)PH_KEY("prefab", choose_prefab(c, &desc)));
    return PH_OK;
}

static ph_status convert_object(map_converter *c, ph_value object, layer_style style, double z) {
    tileset_span tilesets = c->tilesets;
    if (get_text(&object, "template")[0] && apply_template(c, &object, &tilesets) != PH_OK)
        return c->output->err->code;
    style.is_hidden |= !get_bool_or(&object, "visible", true);
    style.opacity *= get_number_or(&object, "opacity", 1);
    style.is_solid |= is_marked_solid(c, &object, "");
    const pixel_transform transform = get_layer_transform(c, &style);
    const ph_value properties = get_tiled_properties(&object, c->arena);
    const bool is_tile = ph_value_member(&object, "gid");
    ph_value table = place_object(c, &transform, &object, get_number_or(&object, "width", 0) / 2,
                                  get_number_or(&object, "height", 0) / (is_tile ? -2 : 2), z);
    if (get_text(&properties, "prefab")[0]) {
        table = table_with(c->arena, table,
                           (ph_member)PH_KEY("prefab", get_text(&properties, "prefab")));
    } else if (is_tile) {
        if (convert_tile_object(c, &object, tilesets, &style, z, &table) != PH_OK)
            return c->output->err->code;
    } else if (ph_value_member(&object, "text")) {
        warn_omitted(c, &object, "text");
    } else if (!style.is_solid && has_concave_polygon(&transform, &object)) {
        return ph_error_set(c->output->err, PH_UNSUPPORTED,
                            "the polygon of %s is concave, and a trigger must be convex; in Tiled, "
                            "split it into convex polygons or mark it solid",
                            format_owner_name(c, &object));
    } else {
        ph_value collider = {0};
        const ph_member mesh =
            add_collider_keys(c->output, &transform, &object, style.is_solid, &collider);
        const char *target = mesh.key ? ph_arena_format(c->arena, "mesh:%s", mesh.key) : NULL;
        if (target && !map_has(&c->targets, target)) add_creation(c, "mesh:", mesh.key, mesh.value);
        if (collider.count > 0) table = collider;
        if (collider.count == 0 && ph_value_member(&object, "polyline"))
            warn_omitted(c, &object, "polyline");
    }
    const char *name = get_text(&object, "name"), *class_name = get_tiled_class(&object);
    if (!name[0]) {
        name = ph_arena_format(c->arena, "%s-%u", class_name[0] ? class_name : "object",
                               (uint32_t)get_count_or(&object, "id", 0));
    }
    add_creation(c, "object:", name, add_tiled_metadata(table, &object, c->arena));
    return PH_OK;
}

static ph_status convert_object_layer(map_converter *c, const ph_value *layer,
                                      const layer_style *style, double z) {
    const ph_value objects = get_array(layer, "objects");
    const bool sorts_by_index = text_equal(get_text(layer, "draworder"), "index");
    for (uint32_t i = 0; i < objects.count; i++) {
        if (objects.items[i].kind != PH_VALUE_TABLE) continue;
        const double depth = sorts_by_index ? (double)i / objects.count
                                            : get_number_or(&objects.items[i], "y", 0) /
                                                  (c->row_count * c->tile_height);
        if (convert_object(c, objects.items[i], *style,
                           z + LAYER_SPACING * fmin(fmax(depth, 0), 1) * 0.9) != PH_OK)
            return c->output->err->code;
    }
    return PH_OK;
}

static ph_status convert_image_layer(map_converter *c, const ph_value *layer,
                                     const layer_style *style, double z) {
    if (!get_text(layer, "image")[0]) return PH_OK;
    tile_desc desc = make_tile_desc(style);
    desc.image = add_tiled_image(c->output, layer, c->directory);
    if (!desc.image) return c->output->err->code;
    desc.stem = format_file_stem(desc.image->path, c->arena);
    desc.rect = (pixel_rect){0, 0, desc.image->width, desc.image->height};
    desc.size = get_natural_size(c, &desc);
    const pixel_transform transform = get_layer_transform(c, style);
    const ph_value table =
        place_object(c, &transform, layer, desc.rect.width / 2, desc.rect.height / 2, z);
    const char *name = get_text(layer, "name");
    add_creation(c, "object:", name[0] ? name : desc.stem,
                 table_with(c->arena, table,
                            (ph_member)PH_KEY("prefab", tile_prefab_add(c->output, &desc))));
    if (get_bool(layer, "repeatx") || get_bool(layer, "repeaty"))
        warn_omitted(c, layer, "repetition");
    return PH_OK;
}

// Layers

static ph_status convert_layers(map_converter *c, const ph_value *parent, layer_style inherited) {
    const ph_value layers = get_array(parent, "layers");
    ph_status status = PH_OK;
    for (const ph_value *layer = layers.items;
         status == PH_OK && layer != layers.items + layers.count; layer++) {
        const char *type = get_text(layer, "type"), *name = get_text(layer, "name");
        const layer_style style = {inherited.offset_x + get_number_or(layer, "offsetx", 0),
                                   inherited.offset_y + get_number_or(layer, "offsety", 0),
                                   inherited.opacity * get_number_or(layer, "opacity", 1),
                                   inherited.is_hidden || !get_bool_or(layer, "visible", true),
                                   inherited.is_solid || is_marked_solid(c, layer, name)};
        if (get_text(layer, "tintcolor")[0]) warn_omitted(c, layer, "tint");
        if (get_number_or(layer, "parallaxx", 1) != 1 || get_number_or(layer, "parallaxy", 1) != 1)
            warn_omitted(c, layer, "parallax");
        const double z = LAYER_SPACING * c->layer_count;
        c->layer_count += !text_equal(type, "group");
        status = text_equal(type, "tilelayer")     ? convert_tile_layer(c, layer, &style, z)
                 : text_equal(type, "objectgroup") ? convert_object_layer(c, layer, &style, z)
                 : text_equal(type, "imagelayer")  ? convert_image_layer(c, layer, &style, z)
                                                   : convert_layers(c, layer, style);
        if (status != PH_OK && !c->output->err->file[0])
            ph_error_locate(c->output->err, c->path, (ph_place){0}, name);
    }
    return status;
}

static ph_status check_map(const ph_value *map, ph_error *err) {
    const char *orientation = get_text(map, "orientation");
    if (!orientation[0])
        return set_key_error(err, PH_MALFORMED, "orientation",
                             "expected a Tiled map, which has this key");
    if (!text_equal(orientation, "orthogonal")) {
        return set_key_error(err, PH_UNSUPPORTED, "orientation",
                             "got %.40s, expected orthogonal: a tile map's grid is rectangular",
                             orientation);
    }
    static const char *const keys[] = {"tilewidth", "tileheight", "height"};
    for (size_t i = 0; i < PH_COUNT(keys); i++) {
        const double number = get_number_or(map, keys[i], 0);
        if (number < 1 || number > PH_MAX_TILE_INDEX)
            return set_key_error(err, PH_OUT_OF_RANGE, keys[i], "got %g, expected 1 to %d", number,
                                 PH_MAX_TILE_INDEX);
    }
    return PH_OK;
}

ph_status tiled_convert_map(tile_directory *d, const char *path, double tile_size,
                            const ph_scene *scene, edit_list *edits, ph_problems *warnings) {
    ph_value map;
    if (tiled_read_document(path, "map", d->arena, &map, d->err) != PH_OK) return d->err->code;
    if (check_map(&map, d->err) != PH_OK) {
        ph_error_locate(d->err, path, (ph_place){0}, NULL);
        return d->err->code;
    }
    map_converter c = {d,
                       d->arena,
                       path,
                       os_get_parent_directory(d->arena, path),
                       scene,
                       .tile_width = get_number_or(&map, "tilewidth", 0),
                       .tile_height = get_number_or(&map, "tileheight", 0),
                       .row_count = (int32_t)get_number_or(&map, "height", 0),
                       .is_infinite = get_bool(&map, "infinite"),
                       .edits = edits,
                       .warnings = warnings};
    c.metres_per_pixel = tile_size / c.tile_width;
    if (tilesets_load(d, get_array(&map, "tilesets"), c.directory, &c.tilesets) != PH_OK)
        return d->err->code;
    return convert_layers(&c, &map, (layer_style){.opacity = 1});
}
