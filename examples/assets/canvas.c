#include "canvas.h"

#include <playhead/render.h>

#include <string.h>

uint32_t ink(char letter) {
    static const uint32_t palette[128] = {
        ['k'] = 0x2b1a24, ['w'] = 0xffffff, ['c'] = 0xffe9c4, ['O'] = 0xf59140, ['o'] = 0xdb662c,
        ['r'] = 0xa64024, ['Y'] = 0xffd94a, ['y'] = 0xe6a532, ['R'] = 0xe8443c, ['B'] = 0x9a6440,
        ['b'] = 0x74452f, ['d'] = 0x50302b, ['e'] = 0x3f2629, ['G'] = 0xb4d348, ['g'] = 0x6fae3f,
        ['t'] = 0x3c7d4b, ['V'] = 0x8f7be8, ['v'] = 0x5546a8, ['s'] = 0x9aa5b1};
    return palette[letter & 127];
}

void stamp(canvas *c, int x, int y, const char *art) {
    for (int column = x; *art; art++) {
        if (ink(*art)) c->pixels[y][column] = ink(*art);
        y += *art == '/';
        column = *art == '/' ? x : column + 1;
    }
}

static bool is_drawn(const canvas *c, int x, int y) {
    return x >= 0 && y >= 0 && x < c->width && y < c->height && c->pixels[y][x] &&
           c->pixels[y][x] != ink('k');
}

void outline(canvas *c) {
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            const bool beside = is_drawn(c, x - 1, y) || is_drawn(c, x + 1, y) ||
                                is_drawn(c, x, y - 1) || is_drawn(c, x, y + 1);
            if (beside && !c->pixels[y][x]) c->pixels[y][x] = ink('k');
        }
    }
}

void canvas_write(canvas *c, const char *path) {
    ph_buffer bytes = {0};
    for (int i = 0; i < c->width * c->height; i++) {
        const uint32_t color = c->pixels[i / c->width][i % c->width];
        const uint8_t codes[] = {(uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color,
                                 color ? 255 : 0};
        ph_buffer_append(&bytes, codes, sizeof codes);
    }
    require(ph_png_write(path, c->width, c->height, bytes.data, NULL) == PH_OK, path);
    ph_buffer_free(&bytes);
    memset(c->pixels, 0, sizeof c->pixels);
}
