// Acorn's tiles, and the three layers of forest behind them. Each is a function of the pixel.
#include "canvas.h"

#include <stdlib.h>

enum { CELL = 32, TILE = 16, MARGIN = (CELL - TILE) / 2 }; // a tile may spill over its margin
enum { BACKDROP_WIDTH = 256, BACKDROP_HEIGHT = 240 };

// Takes a pixel, with (0, 0) the tile's top left, and gives a letter of the palette.
typedef char tile_painter(int x, int y);

static bool in_tile(int x, int y) { return x >= 0 && x < TILE && y >= 0 && y < TILE; }
static float distance(int x, int y, float to_x, float to_y) {
    return hypotf((float)x - to_x, (float)y - to_y);
}

static char earth(int x, int y) {
    if (!in_tile(x, y)) return '.';
    const float pebble = hash_random((x + y / 4 * 3) / 3, y / 2);
    return pebble > 0.93f ? 'b' : pebble < 0.14f ? 'e' : 'd';
}

static char grass(int x, int y) {
    const int depth = 3 + (int)(3 * hash_random(x / 2, 5)),
              blade = (int)(4 * hash_random(x, 9) * hash_random(x, 11));
    if (x < -1 || x > TILE || y < -blade) return '.';
    if (y < depth) return y < 2 ? 'G' : 'g';
    if (y == depth) return 't';
    if (y == TILE) return earth(x, 0); // or the sky could show in the seam below
    if (!in_tile(x, y)) return '.';
    return y == depth + 1 ? 'e' : y < 9 + (x + y) % 2 * 2 ? 'b' : earth(x, y);
}

static char trunk(int x, int y) {
    if (!in_tile(x, y)) return '.';
    if (x == 0 || x == TILE - 1) return 'e';
    const bool groove = x % 3 == 1 && hash_random(x, (y + 5 * x) % TILE / 4) > 0.35f;
    return (char)(x < 8 ? (groove ? 'b' : 'B') : groove || x > 12 ? 'd' : 'b');
}

static char branch(int x, int y) {
    if (x < -1 || x > TILE || y < 0 || y > 7 || (y > 5 && (x < 0 || x == TILE))) return '.';
    if (y == 0) return hash_random(x / 2, 3) > 0.35f ? 'G' : 'g';
    if (y == 7) return 'e';
    return (char)(y < 4 ? (hash_random(x / 4, y) > 0.75f ? 'b' : 'B') : y < 6 ? 'b' : 'd');
}

// Shades a clump of leaves from the top left. `shades` goes from light to dark.
static char clump(int x, int y, float centre_y, float radius, const char *shades) {
    const float ragged = 3 * hash_random((x + CELL) / 2, (y + CELL) / 2);
    if (distance(x, y, 7.5f, centre_y) + ragged > radius) return '.';
    const float shade = (distance(x, y, 4, centre_y - 5) + 2 * ragged) / radius;
    return shades[shade < 0.65f ? 0 : shade < 1.05f ? 1 : shade < 1.4f ? 2 : 3];
}

static char leaves(int x, int y) { return clump(x, y, 7.5f, 13.5f, "YOor"); }
static char bush(int x, int y) { return y < TILE ? clump(x, y, 15, 13, "Ggtt") : '.'; }

static char thorns(int x, int y) {
    const int off_point = x % 4 < 2 ? 1 - x % 4 : x % 4 - 1,
              top = 7 + x / 4 % 2 * 2 + 3 * off_point;
    if (!in_tile(x, y) || y < top - 1) return '.';
    return (char)(y < top ? 'k' : y < 11 ? 'w' : off_point ? 'v' : 'V');
}

static char hollow(int x, int y) {
    const float out = fabsf((float)x - 7.5f), door = y < 5 ? distance(x, y, 7.5f, 5) : out;
    if (y >= TILE || out > 12 + (float)(y > 10 ? y - 10 : 0) * 0.7f) return '.';
    if (door < 6) return y > 12 || door > 4.8f ? 'y' : 'Y';
    if (door < 8) return door < 7 ? 'e' : 'c';
    return out > 11 ? 'e' : trunk(1 + (x + 4) * 13 / 24 % 14 * (x >= -4), (y + CELL) % TILE);
}

static void paint_tiles(canvas *c) {
    static tile_painter *const painters[] = {earth,  grass, trunk,  branch,
                                             leaves, bush,  thorns, hollow};
    c->width = CELL * (int)PH_COUNT(painters);
    c->height = CELL;
    for (int i = 0; i < c->width * CELL; i++) {
        const int x = i % c->width, y = i / c->width;
        c->pixels[y][x] = ink(painters[x / CELL](x % CELL - MARGIN, y - MARGIN));
    }
}

// From 0 to 1, and the same at both ends of the backdrop.
static float ridge(int x, int humps, int seed) {
    const float degrees = 360.0f * (float)x / (float)BACKDROP_WIDTH;
    return 0.5f + 0.3f * ph_sin_deg(degrees * (float)humps + 70 * (float)seed) +
           0.2f * ph_sin_deg(degrees * (float)(2 * humps + 1) + 150 * (float)seed);
}

static uint32_t far_layer(int x, int y) {
    static const uint32_t sky[] = {0x9fd3d6, 0xb4ddd4, 0xcbe6d0, 0xe2eecb, 0xf7f2c8};
    const int fir = x / 8, off_tip = abs(x % 8 - 4);
    if ((float)y > 150 - 22 * ridge(fir * 8, 2, 1) - 10 * hash_random(fir, 2) + 3 * (float)off_tip)
        return 0xa3cdbb;
    if ((float)y > 132 - 45 * ridge(x, 1, 2)) return 0xc0dcc4;
    const int band = (y + (x + y) % 2 * 5 - 20) / 22;
    return sky[band < 0 ? 0 : band > 4 ? 4 : band];
}

// Trunks `spacing` apart, between a canopy and undergrowth.
static bool in_trees(int x, int y, int spacing, float width, float canopy, float floor) {
    const int tree = x / spacing;
    const float middle = ((float)tree + 0.3f + 0.4f * hash_random(tree, spacing)) * (float)spacing;
    const float out = fabsf((float)x - middle - 2 * ph_sin_deg((float)(y * 2 + tree * 90)));
    const float flare =
        5 * ramp(floor - 35, floor, (float)y) + 9 * ramp(canopy + 30, canopy, (float)y);
    const float scallop =
        6 * fabsf(ph_sin_deg(180.0f * (float)x / 16)) + 3 * hash_random(x / 2, y / 2);
    return out < (width + flare) * (0.6f + 0.4f * hash_random(tree, 1)) ||
           (float)y < canopy - 12 + 22 * ridge(x, 3, spacing) + scallop ||
           (float)y > floor + 8 - 14 * ridge(x, 4, spacing) - scallop;
}

static uint32_t middle_layer(int x, int y) {
    return in_trees(x, y, 32, 2.5f, 45, 172) ? 0x82b8ab : 0;
}
static uint32_t near_layer(int x, int y) { return in_trees(x, y, 128, 9, 26, 190) ? 0x5a9794 : 0; }

static void write_backdrop(canvas *c, uint32_t (*painter)(int x, int y), const char *path) {
    c->width = BACKDROP_WIDTH;
    c->height = BACKDROP_HEIGHT;
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) c->pixels[y][x] = painter(x, y);
    }
    canvas_write(c, path);
}

void make_forest(void) {
    static canvas c;
    paint_tiles(&c);
    canvas_write(&c, "acorn/images/tiles.png");
    write_backdrop(&c, far_layer, "acorn/images/far.png");
    write_backdrop(&c, middle_layer, "acorn/images/middle.png");
    write_backdrop(&c, near_layer, "acorn/images/near.png");
}
