#include "assets.h"

#include <stdio.h>
#include <stdlib.h>

void exit_with_error(const char *what) {
    fprintf(stderr, "error: could not make %s\n", what);
    exit(1);
}

void write_file(const char *path, ph_bytes bytes) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0,
            path);
}

float hash_random(int x, int y) {
    uint32_t bits = (uint32_t)x * 0x9e3779b1u + (uint32_t)y * 0x7feb352du + 1;
    for (int round = 0; round < 3; round++) bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return (float)(bits >> 8) / (1 << 24);
}

float ramp(float from, float to, float x) {
    const float t = ph_clamp((x - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

float noise(float x, float y) {
    const int i = (int)floorf(x), j = (int)floorf(y);
    const float u = ramp(0, 1, x - (float)i), v = ramp(0, 1, y - (float)j);
    return ph_lerp(ph_lerp(hash_random(i, j), hash_random(i + 1, j), u),
                   ph_lerp(hash_random(i, j + 1), hash_random(i + 1, j + 1), u), v);
}

ph_vec3 channels(uint32_t color) {
    return ph_v3((float)(color >> 16), (float)(color >> 8 & 255), (float)(color & 255));
}

int main(void) {
    make_fox();
    make_crab();
    make_props();
    make_island();
    make_sprites();
    make_forest();
    make_dungeon_models();
    make_dungeon_images();
    make_sounds();
    return 0;
}
