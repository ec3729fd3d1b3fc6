#include "workbench/tiled/tile_prefab.h"

#include "base/file_kinds.h"
#include "base/value_literals.h"
#include "workbench/document/toml_format.h"

#define COLLIDER_DEPTH 2.0 // in metres, around Z = 0
#define REGION_INSET 0.02  // in pixels, so that no edge samples the next tile

enum { ELLIPSE_POINT_COUNT = 24 };

static ph_value make_rounded_number(double number) {
    const double rounded = round(number * 1e6) / 1e6;
    return rounded == floor(rounded) && fabs(rounded) < 1e15 ? ph_value_integer((int64_t)rounded)
                                                             : ph_value_number(rounded);
}

ph_value make_rounded_vector(ph_arena *arena, double x, double y, double z) {
    const ph_value vector =
        PH_VALUES(make_rounded_number(x), make_rounded_number(y), make_rounded_number(z));
    return ph_value_copy(arena, &vector);
}

static void set_key(const tile_directory *d, ph_value *table, const char *key, ph_value value) {
    *table = table_with(d->arena, *table, (ph_member)MEMBER(key, ph_value_copy(d->arena, &value)));
}

// Colliders

ph_vec2 transform_object_point(const pixel_transform *transform, const ph_value *object, double x,
                               double y) {
    const double radians = get_number_or(object, "rotation", 0) * M_PI / 180;
    const double u = get_number_or(object, "x", 0) + x * cos(radians) - y * sin(radians);
    const double v = get_number_or(object, "y", 0) + x * sin(radians) + y * cos(radians);
    const pixel_transform *t = transform;
    return (ph_vec2){(float)(t->origin[0] + u * t->x_axis[0] + v * t->y_axis[0]),
                     (float)(t->origin[1] + u * t->x_axis[1] + v * t->y_axis[1])};
}

typedef ARRAY(ph_vec2) outline;

static outline trace_ellipse(const pixel_transform *transform, const ph_value *object) {
    const double half_x = get_number_or(object, "width", 0) / 2;
    const double half_y = get_number_or(object, "height", 0) / 2;
    const bool is_capsule = get_bool(object, "capsule");
    const double radius_x = is_capsule ? fmin(half_x, half_y) : half_x;
    const double radius_y = is_capsule ? radius_x : half_y;
    outline points = {0};
    for (int i = 0; i < ELLIPSE_POINT_COUNT; i++) {
        const double angle = 2 * M_PI * i / ELLIPSE_POINT_COUNT;
        const double x = half_x + copysign(half_x - radius_x, cos(angle)) + radius_x * cos(angle);
        const double y = half_y + copysign(half_y - radius_y, sin(angle)) + radius_y * sin(angle);
        ARRAY_PUSH(points, transform_object_point(transform, object, x, y));
    }
    return points;
}

static outline trace_polygon(const pixel_transform *transform, const ph_value *object,
                             ph_value vertices) {
    outline points = {0};
    for (const ph_value *v = vertices.items; v != vertices.items + vertices.count; v++) {
        ARRAY_PUSH(points, transform_object_point(transform, object, get_number_or(v, "x", 0),
                                                  get_number_or(v, "y", 0)));
    }
    return points;
}

// Whether the closed outline turns in only one direction, and so has an area.
static bool is_convex(const outline *points) {
    bool turns_left = false, turns_right = false;
    for (uint32_t i = 0; i < points->count; i++) {
        const ph_vec2 a = points->items[i], b = points->items[(i + 1) % points->count],
                      c = points->items[(i + 2) % points->count];
        const float turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);
        turns_left |= turn > 1e-6f;
        turns_right |= turn < -1e-6f;
    }
    return turns_left != turns_right;
}

bool has_concave_polygon(const pixel_transform *transform, const ph_value *object) {
    outline points = trace_polygon(transform, object, get_array(object, "polygon"));
    const bool is_concave = points.count > 3 && !is_convex(&points);
    ARRAY_FREE(points);
    return is_concave;
}

// Extrudes the outline to walls that face both ways, in an OBJ file whose origin is the first
// point.
static const char *add_wall_model(tile_directory *d, const outline *points, bool is_closed) {
    ph_buffer text = {0};
    for (uint32_t i = 0; i < 2 * points->count; i++) {
        const ph_vec2 point = points->items[i / 2], origin = points->items[0];
        const ph_value vertex = make_rounded_vector(d->arena, (double)(point.x - origin.x),
                                                    (double)(point.y - origin.y),
                                                    (i % 2 ? 0.5 : -0.5) * COLLIDER_DEPTH);
        for (uint32_t axis = 0; axis < vertex.count; axis++) {
            format_text(&text, axis == 0 ? "v " : " ");
            format_value(&text, &vertex.items[axis]);
        }
        format_text(&text, "\n");
    }
    for (uint32_t i = 0; i < points->count - !is_closed; i++) {
        const uint32_t a = 2 * i + 1, b = 2 * ((i + 1) % points->count) + 1;
        format_text(&text, ph_arena_format(d->arena, "f %u %u %u %u\nf %u %u %u %u\n", a, b, b + 1,
                                           a + 1, a, a + 1, b + 1, b));
    }
    const char *path = tile_directory_add_text(d, "collider", ".obj", ph_buffer_bytes(&text));
    ph_buffer_free(&text);
    return path;
}

static void add_box_keys(const tile_directory *d, const pixel_transform *transform,
                         const ph_value *object, ph_value *table) {
    const double width = get_number_or(object, "width", 0),
                 height = get_number_or(object, "height", 0);
    const ph_vec2 corner = transform_object_point(transform, object, 0, 0);
    const ph_vec2 right = transform_object_point(transform, object, width, 0);
    const ph_vec2 below = transform_object_point(transform, object, 0, height);
    const double size[] = {(double)hypotf(right.x - corner.x, right.y - corner.y),
                           (double)hypotf(below.x - corner.x, below.y - corner.y)};
    // Quarter turns exchange the sides instead, so that an upright box has no rotation.
    int quarter_turns;
    const double degrees =
        remquo((double)ph_atan2_deg(right.y - corner.y, right.x - corner.x), 90, &quarter_turns);
    const bool swaps = quarter_turns % 2 != 0;
    set_key(d, table, "mesh", ph_value_text("box"));
    set_key(d, table, "at",
            make_rounded_vector(d->arena, (double)(right.x + below.x) / 2,
                                (double)(right.y + below.y) / 2, 0));
    if (fabs(degrees) > 1e-3)
        set_key(d, table, "rotate", make_rounded_vector(d->arena, 0, 0, degrees));
    set_key(d, table, "scale",
            make_rounded_vector(d->arena, size[swaps], size[!swaps], COLLIDER_DEPTH));
}

// The collider is fitted to a hidden mesh, so that it follows the scale of an instance.
ph_member add_collider_keys(tile_directory *d, const pixel_transform *transform,
                            const ph_value *object, bool is_solid, ph_value *table) {
    const ph_value polygon = get_array(object, "polygon"), polyline = get_array(object, "polyline");
    const bool has_area =
        get_number_or(object, "width", 0) > 0 && get_number_or(object, "height", 0) > 0;
    const bool is_round = get_bool(object, "ellipse") || get_bool(object, "capsule");
    outline points = has_area && is_round
                         ? trace_ellipse(transform, object)
                         : trace_polygon(transform, object, polygon.count > 0 ? polygon : polyline);
    const bool is_closed = polyline.count == 0;
    ph_member mesh = {0};
    const char *shape = NULL;
    if (points.count >= (is_solid ? 2u : 3u) && (is_solid || is_closed)) {
        const char *file = add_wall_model(d, &points, is_closed);
        mesh = (ph_member)MEMBER(
            ph_arena_format(d->arena, "%s-%s", d->name, format_file_stem(file, d->arena)),
            TABLE(d->arena, MEMBER("file", ph_value_text(file))));
        shape = !is_solid || (is_closed && is_convex(&points)) ? "hull" : "mesh";
        set_key(d, table, "mesh", ph_value_text(mesh.key));
        set_key(
            d, table, "at",
            make_rounded_vector(d->arena, (double)points.items[0].x, (double)points.items[0].y, 0));
    } else if (has_area && points.count == 0) {
        add_box_keys(d, transform, object, table);
        shape = "box";
    }
    ARRAY_FREE(points);
    if (!shape) return mesh;
    set_key(d, table, "hidden", ph_value_bool(true));
    set_key(d, table, is_solid ? "body" : "trigger",
            is_solid ? PH_TABLE(PH_KEY("kind", "fixed"), PH_KEY("shape", shape))
                     : PH_TABLE(PH_KEY("shape", shape)));
    return mesh;
}

// Prefabs

static pixel_transform get_tile_transform(const tile_desc *desc) {
    const double x_sign = desc->flips & FLIP_HORIZONTAL ? -1 : 1;
    const double y_sign = desc->flips & FLIP_VERTICAL ? 1 : -1;
    const double x_scale = (double)desc->size.x / desc->rect.width;
    const double y_scale = (double)desc->size.y / desc->rect.height;
    pixel_transform t =
        desc->flips & FLIP_DIAGONAL
            ? (pixel_transform){.x_axis = {0, y_sign * x_scale}, .y_axis = {x_sign * y_scale, 0}}
            : (pixel_transform){.x_axis = {x_sign * x_scale, 0}, .y_axis = {0, y_sign * y_scale}};
    const double centre[] = {(double)desc->centre.x, (double)desc->centre.y};
    for (size_t i = 0; i < PH_COUNT(centre); i++)
        t.origin[i] =
            centre[i] - (t.x_axis[i] * desc->rect.width + t.y_axis[i] * desc->rect.height) / 2;
    return t;
}

static ph_value make_region(const tile_desc *desc, ph_arena *arena) {
    const pixel_rect r = desc->rect;
    const double width = desc->image->width, height = desc->image->height;
    const float region[] = {(float)((r.x + REGION_INSET) / width),
                            (float)((r.y + REGION_INSET) / height),
                            (float)((r.width - 2 * REGION_INSET) / width),
                            (float)((r.height - 2 * REGION_INSET) / height)};
    return ph_value_floats(arena, region, PH_COUNT(region));
}

static ph_value make_sprite(const tile_directory *d, const tile_desc *desc) {
    ph_arena *arena = d->arena;
    ph_value sprite = TABLE(
        arena, PH_KEY("name", "tile"), PH_KEY("mesh", "quad"),
        PH_KEY("material", desc->image->material),
        PH_KEY("at", make_rounded_vector(arena, (double)desc->centre.x, (double)desc->centre.y, 0)),
        PH_KEY("scale", make_rounded_vector(arena, (double)desc->size.x, (double)desc->size.y, 1)));
    if (!ph_value_member(&desc->keys, "animation"))
        set_key(d, &sprite, "region", make_region(desc, arena));
    // The diagonal flip is a quarter turn of the mirrored tile, which exchanges the other two
    // flips.
    const bool is_turned = desc->flips & FLIP_DIAGONAL;
    const bool flips_x = desc->flips & FLIP_HORIZONTAL, flips_y = desc->flips & FLIP_VERTICAL;
    if (is_turned) set_key(d, &sprite, "rotate", PH_XYZ(0, 0, 90));
    if (is_turned ? !flips_y : flips_x) set_key(d, &sprite, "flip_x", ph_value_bool(true));
    if (is_turned ? flips_x : flips_y) set_key(d, &sprite, "flip_y", ph_value_bool(true));
    if (desc->opacity < 1)
        set_key(d, &sprite, "fade", make_rounded_number(1 - fmax(desc->opacity, 0)));
    if (desc->is_hidden) set_key(d, &sprite, "hidden", ph_value_bool(true));
    for (uint32_t i = 0; i < desc->keys.count; i++)
        set_key(d, &sprite, desc->keys.members[i].key, desc->keys.members[i].value);
    return sprite;
}

const char *tile_prefab_add(tile_directory *d, const tile_desc *desc) {
    const ph_value whole =
        PH_TABLE(PH_KEY("width", desc->rect.width), PH_KEY("height", desc->rect.height));
    const ph_value shapes =
        desc->is_solid && desc->shapes.count == 0 ? ph_value_array(&whole, 1) : desc->shapes;
    const pixel_transform transform = get_tile_transform(desc);
    value_list objects = {0};
    ph_value meshes = {0};
    ARRAY_PUSH(objects, make_sprite(d, desc));
    for (uint32_t i = 0; i < shapes.count; i++) {
        const char *name = i == 0 ? "collider" : ph_arena_format(d->arena, "collider-%u", i + 1);
        ph_value table =
            TABLE(d->arena, PH_KEY("name", name), MEMBER("tags", get_value(&desc->keys, "tags")));
        const ph_member mesh = add_collider_keys(d, &transform, &shapes.items[i], true, &table);
        if (mesh.key) meshes = table_with(d->arena, meshes, mesh);
        if (ph_value_member(&table, "body")) ARRAY_PUSH(objects, table);
    }
    // Prefabs that define a material identically share it.
    const ph_value material = PH_TABLE(
        PH_KEY("texture", desc->image->path), PH_KEY("base", 1),
        PH_KEY("unlit", ph_value_bool(true)), PH_KEY("filter", "nearest"), PH_KEY("wrap", "clamp"),
        PH_KEY("alpha", desc->image->is_translucent ? "blend" : "cutout"));
    const ph_value file = PH_TABLE(
        PH_KEY("format", 1), PH_KEY("materials", PH_TABLE(PH_KEY(desc->image->material, material))),
        PH_KEY("mesh", meshes), PH_KEY("object", list_finish(&objects, d->arena)));
    ph_buffer text = {0};
    format_file(&text, &file);
    const char *path =
        tile_directory_add_text(d, desc->stem, PREFAB_SUFFIX, ph_buffer_bytes(&text));
    ph_buffer_free(&text);
    return path;
}
