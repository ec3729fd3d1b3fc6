// A frame: everything that a renderer needs to draw one image. Playhead's renderer reads nothing
// else.
#ifndef PLAYHEAD_FRAME_H
#define PLAYHEAD_FRAME_H

#include <playhead/asset.h>

enum { PH_PAGE_SIZE = 256 };

/// PH_PAGE_SIZE objects. Object `i` of page `p` has the slot `p * PH_PAGE_SIZE + i`.
/// Equal versions mean equal bytes, in any frame, so a renderer need upload only what changed.
typedef struct ph_page {
    const ph_affine *poses; // world matrices, interpolated
    const ph_look *looks;   // an empty slot has no mesh
    uint64_t pose_version, look_version;
} ph_page;

/// An object that animation has posed. Its mesh's joints and morph weights are replaced by as many
/// of the frame's.
typedef struct ph_posed {
    uint32_t slot, first_joint;
    ph_bounds bounds; // in place of the mesh's
    uint32_t first_morph_weight;
} ph_posed;

typedef struct ph_line {
    ph_vec3 from, to;
    ph_color color;
    float fade;  // 1 is invisible
    bool on_top; // seen through objects
} ph_line;

/// An unlit rectangle in the world that faces the camera. Particles are sprites too.
typedef struct ph_sprite {
    ph_vec3 at;              // its centre
    ph_vec2 size;            // in metres
    float degrees;           // counter-clockwise
    ph_material_id material; // gives the texture and its filter; none: a soft disc
    ph_vec4 region;          // as in ph_look
    ph_color color;          // multiplies the texture
    float fade;
    int32_t order; // higher ones draw over lower ones
    bool flip_x, flip_y;
    bool glows; // adds its light to what is behind it
} ph_sprite;

/// The bytes of a TrueType or OpenType file.
typedef struct ph_font {
    const uint8_t *data;
    uint32_t size;
    uint64_t digest; // as in ph_image
} ph_font;

/// Whether both are the same bytes at the same address, so that a parser of one serves the other.
static inline bool ph_font_equal(const ph_font *a, const ph_font *b) {
    return a->data == b->data && a->digest == b->digest;
}

enum { PH_MAX_LABEL_FONTS = 3 };

// clang-format off
/// What happens to text that is wider than its box.
PH_BUILTIN_ENUM(ph_overflow,
    PH_OPTION(PH_OVERFLOW_SHRINK, "shrink"),
    PH_OPTION(PH_OVERFLOW_WRAP, "wrap"),
    PH_OPTION(PH_OVERFLOW_ELLIPSIS, "ellipsis")); // each line is cut off with "…"
// clang-format on

/// A point on a screen of any size: a fraction of the screen, plus an offset in screen heights.
typedef struct ph_screen_point {
    ph_vec2 anchor, offset;
} ph_screen_point;

typedef struct ph_screen_rect {
    ph_screen_point min, max; // the top left and the bottom right
} ph_screen_rect;

/// Text on screen. <playhead/text_layout.h> turns it into glyphs.
typedef struct ph_label {
    ph_vec2 at;     // from (0, 0) at the top left to (1, 1)
    ph_vec2 anchor; // the point of the text's box that lies at `at`, likewise
    ph_vec2 offset; // from `at`, in heights of the screen
    float size;     // the height of a line, likewise
    float width;    // likewise; it is unlimited if this and `stretch` are 0
    ph_color color;
    float fade;
    uint32_t start, length; // bytes of the frame's `text`
    float stretch;          // the fraction of the screen's width that is added to `width`
    float max_height;       // taller text shrinks to it, unless it is 0
    ph_overflow overflow;
    ph_material_id material;            // the source of `fonts`
    uint32_t fonts[PH_MAX_LABEL_FONTS]; // ids or 0, in fallback order; the built-in font follows
    bool is_clipped;
    ph_screen_rect clip;
} ph_label;

/// A rectangle on screen, plain or with an image. Its lengths are in heights of the screen.
typedef struct ph_panel {
    ph_vec2 anchor; // a point of the screen and the same point of the panel, from 0 to 1
    ph_vec2 offset; // from the one to the other
    ph_vec2 size;   // with `stretch`, a side of 0 or less is empty
    float radius;   // of its corners
    ph_color color;
    float fade;
    ph_material_id material; // gives the texture, its filter and its border
    ph_vec4 region;          // as in ph_look
    uint32_t
        labels_below; // it is drawn over that many of the frame's labels, and all earlier panels
    ph_vec2 stretch;  // the fraction of the screen that extends its right and bottom edges
    bool is_clipped;
    ph_screen_rect clip;
} ph_panel;

typedef struct ph_relief_tile {
    const float *heights; // `samples` rows along X, above the relief's `at`
    uint64_t version;     // as in ph_page
} ph_relief_tile;

/// A terrain's heightfield. A ph_mesher turns it into meshes; see <playhead/terrain.h>.
typedef struct ph_relief {
    ph_vec3 at; // the corner with minimum X and Z
    float spacing;
    uint32_t samples;            // along each side of a tile; neighbours share their edge
    uint32_t tile_counts[2];     // along X and Z
    ph_material_id material;     // never none
    const ph_relief_tile *tiles; // row by row along X
} ph_relief;

/// An image that a game drew itself. A pixel is 0xXXRRGGBB in sRGB, and the top row is first.
typedef struct ph_bitmap {
    const uint32_t *pixels; // NULL: there is none
    uint32_t width, height;
} ph_bitmap;

enum { PH_MAX_CAMERAS = 16, PH_MAX_IMAGE_SIDE = 4096 };

/// A further camera. It draws into an image, or else into an area of the screen.
typedef struct ph_frame_camera {
    ph_camera camera;
    ph_vec4 area;           // left, top, width and height, from 0 to 1
    ph_image_id image;      // a black placeholder, which what the camera draws replaces
    uint32_t width, height; // of what it draws into `image`, from 1 to PH_MAX_IMAGE_SIDE
    uint32_t hidden_layers; // bit N hides the looks whose `view_layer` is N
} ph_frame_camera;

/// A reference with the id N means item N - 1 of its array, and is always in range.
typedef struct ph_frame {
    uint64_t tick;  // ticks done
    float alpha;    // how far the poses are from the tick before toward this one, 0 to 1
    double seconds; // game time at those poses
    bool cut;       // time jumped (Play, Stop, a restore): drop any temporal history

    ph_camera camera;
    ph_sun sun;
    ph_sky sky;
    ph_finish finish;

    const ph_page *pages;
    const ph_mesh *meshes;
    const ph_image *images;
    const ph_material *materials;
    const ph_light *lights;
    const ph_posed *posed; // in slot order
    const ph_affine *joints;
    const ph_line *lines;
    const ph_sprite *sprites;
    const ph_label *labels;
    const ph_panel *panels;
    const ph_relief *reliefs; // in the order of the scene's terrains
    const char *text;         // the labels' UTF-8, with no terminator
    uint32_t page_count, mesh_count, image_count, material_count, light_count;
    uint32_t posed_count, joint_count, line_count, sprite_count, label_count, panel_count,
        relief_count, text_size;
    uint32_t morph_weight_count;
    const float *morph_weights;
    const ph_font *fonts;
    uint32_t font_count;
    ph_bitmap bitmap; // if it has pixels, it is drawn in place of all the above, scaled to fit
    const ph_frame_camera *cameras; // in drawing order; their areas cover what `camera` draws
    uint32_t camera_count;          // at most PH_MAX_CAMERAS
    uint32_t hidden_layers;         // of `camera`
    const ph_shader *shaders;
    const ph_parameter_binding *bindings; // by scope and index; of equal names, the last applies
    uint32_t shader_count, binding_count;
} ph_frame;

static inline bool ph_look_hides_part(const ph_look *look, uint32_t part_index) {
    return part_index < 64 && (look->hidden_parts >> part_index & 1);
}

static inline bool ph_look_is_drawn(const ph_look *look) {
    return look->mesh.id != 0 && !look->hidden && !look->concealed;
}

/// Returns the effective material of `part`. A sprite shows its atlas, unlit and unfiltered unless
/// it has its own material.
static inline ph_material ph_look_material(const ph_frame *frame, const ph_look *look,
                                           const ph_part *part) {
    ph_material material =
        frame->materials[(look->material.id ? look->material : part->material).id - 1];
    if (look->atlas.id == 0) return material;
    if (look->material.id == 0) {
        ph_material flat = PH_ZERO_;
        flat.base = PH_LITERAL_(ph_color){1, 1, 1};
        flat.roughness = flat.ior = flat.opacity = 1;
        flat.filter = PH_SAMPLING_NEAREST;
        flat.wrap = PH_WRAP_CLAMP;
        flat.two_sided = flat.unlit = true;
        material = flat;
    }
    material.texture = look->atlas;
    return material;
}

#endif
