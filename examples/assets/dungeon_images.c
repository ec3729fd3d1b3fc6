// Dungeon's masonry, item icons and UI frames.
#include "canvas.h"

#include "base/allocation.h"

enum { MASONRY_SIDE = 256, BRICK_WIDTH = 64, BRICK_HEIGHT = 32, ICON_SIDE = 16 };

// clang-format off
// In the order of the game's `icon` indices.
static const char *const icons[] = {
    "..........ww/.........wws/........wws./.......wws../......wws.../..Y..wws..../..YYwws...../...YYs....../..BbYY....../.Bb..Yy...../Yb........../yy",
    "....sww...../...swww..B../..swwws.Bb../..wwwssBb.../..wwssBbssw./...w.Bbssww./....Bb.swww./...Bb.swwws./..Bb...wws../.Bb........./Bb........../b",
    "....BBBB..../....bbbb..../....swss..../....swss..../...swssss.../..swRRRRRs../.sRwRRRRRRs./.sRRRRRRRrs./.sRRRRRRRrs./.sRRRRRRrrs./..srrrrrrs../...ssssss",
    ".ccccccccc../ycccccccccy./.yyyyyyyyy../..cccRcccc../..ccRRcccc../..ccROcRcc../..cROYORcc../..cROYORcc../..ccRRRccc../..ccccccccc./.ycccccccccy/..yyyyyyyyy",
    "............/............/............/.YYY......../YYyYY......./Yy.yYYYYYYYY/YY.YYyyyYyYy/yYYYy...Y.Y./.yyy....y.y",
    "............/.RRRR..RRRR./RRwwRRRRRRRR/RwRRRRRRRRRR/RRRRRRRRRRRr/RRRRRRRRRRRr/.RRRRRRRRRr./..RRRRRRRr../...RRRRRr.../....RRRr..../.....Rr",
};

// A quarter of a nine-slice frame, which is mirrored both ways.
static const char panel_corner[] = "kkkkkk../kYYYykkk/kYcYyBBB/kYYyybbb/kyyykkkk/kkBbkeee/.kBbkeee/.kBbkeee";
static const char slot_corner[] = ".kkk/kwcc/kcBB/kcBB";
// clang-format on

static void write_frame(canvas *c, const char *corner, int side, const char *path) {
    c->width = c->height = side;
    stamp(c, 0, 0, corner);
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++)
            c->pixels[y][x] = c->pixels[PH_MIN(y, side - 1 - y)][PH_MIN(x, side - 1 - x)];
    }
    canvas_write(c, path);
}

// Odd rows are offset by half a brick. The result wraps, as the texture does.
static int get_bond_x(int x, int y) {
    return (x + y / BRICK_HEIGHT % 2 * BRICK_WIDTH / 2) % MASONRY_SIDE;
}

// From 0 in the mortar to 1 on a brick's face.
static float get_brick_height(int x, int y) {
    y %= MASONRY_SIDE;
    x = get_bond_x(x, y);
    const float u = (float)(x % BRICK_WIDTH), v = (float)(y % BRICK_HEIGHT);
    const float edge_distance = ph_min(ph_min(u, BRICK_WIDTH - u), ph_min(v, BRICK_HEIGHT - v));
    const float wear = noise((float)x / 9, (float)y / 9);
    return ramp(0, 2 + 3 * wear, edge_distance) * (1 - 0.3f * wear);
}

// The components are from 0 to 1.
static uint32_t pack_color(ph_vec3 color) {
    return (uint32_t)(255 * color.x) << 16 | (uint32_t)(255 * color.y) << 8 |
           (uint32_t)(255 * color.z);
}

static uint32_t get_masonry_color(int x, int y) {
    const float tint = hash_random(get_bond_x(x, y) / BRICK_WIDTH, y / BRICK_HEIGHT);
    const float grey = (0.7f + 0.3f * tint) * (0.35f + 0.65f * get_brick_height(x, y));
    return pack_color(ph_v3(grey, grey, grey));
}

static uint32_t get_masonry_normal(int x, int y) {
    const float height = get_brick_height(x, y);
    const ph_vec3 normal = ph_vec3_normalize(
        ph_v3(height - get_brick_height(x + 1, y), get_brick_height(x, y + 1) - height, 0.6f));
    return pack_color(ph_vec3_scale(ph_vec3_add(normal, ph_v3(1, 1, 1)), 0.5f));
}

static void write_masonry(canvas *c, uint32_t (*get_pixel)(int x, int y), const char *path) {
    c->width = c->height = MASONRY_SIDE;
    for (int y = 0; y < MASONRY_SIDE; y++) {
        for (int x = 0; x < MASONRY_SIDE; x++) c->pixels[y][x] = get_pixel(x, y);
    }
    canvas_write(c, path);
}

void make_dungeon_images(void) {
    static canvas c;
    c.width = (int)PH_COUNT(icons) * ICON_SIDE;
    c.height = ICON_SIDE;
    for (int i = 0; i < (int)PH_COUNT(icons); i++) stamp(&c, i * ICON_SIDE + 2, 2, icons[i]);
    outline(&c);
    canvas_write(&c, "dungeon/images/icons.png");
    write_frame(&c, panel_corner, 16, "dungeon/images/panel.png");
    write_frame(&c, slot_corner, 8, "dungeon/images/slot.png");
    write_masonry(&c, get_masonry_color, "dungeon/images/masonry.png");
    write_masonry(&c, get_masonry_normal, "dungeon/images/masonry-normal.png");
}
