// Lighthouse's ground: its heights, its painted texture, the sea round it and what grows on it.
#include "model.h"

#include <playhead/terrain.h>

#include <stdio.h>
#include <string.h>
#include <turbojpeg.h>

#define IMAGE_SIZE 64 // in metres and in cells, as the scene's [[terrain]] says
#define TEXELS 1024

// clang-format off
static const ph_vec2 paths[][2] = {
    {{0, 23}, {1, 13}}, {{1, 13}, {0, 5}}, {{0, 5}, {9, 7}}, {{9, 7}, {24, 7}}, {{0, 5}, {-5, 3}},
    {{1, 13}, {-9, 13}}, {{-9, 13}, {-19, 16}}, {{0, 5}, {-2, -3}}};
static const ph_vec2 trees[] = {
    {6, 16}, {-6, 18}, {11, 12.5f}, {17, 11}, {6, 1}, {14, 2}, {19, -1}, {-16, 9}, {-4.5f, 9}, {-19, 3},
    {-19, -4}, {-15, -14}, {9, -13}, {12, -17}, {8, -19}, {16, -11}, {-13, -18}, {-11, 17.5f}, {7, -7}};
// clang-format on

static float shore_radius(float degrees) {
    return 27 + 1.4f * ph_sin_deg(3 * degrees + 200) + 0.9f * ph_sin_deg(7 * degrees);
}

static float distance(float x, float z, ph_vec2 to) { return hypotf(x - to.x, z - to.y); }

// Metres from the waterline; below 0 at sea.
static float inland(float x, float z) { return shore_radius(ph_atan2_deg(z, x)) - hypotf(x, z); }

static float height(float x, float z) {
    const float d = inland(x, z);
    return ph_clamp(d * (d < 0 ? 0.45f : 0.12f), -2, 0.5f) +
           ramp(3, 8, d) * (0.85f + 0.3f * noise(x / 5, z / 5)) +
           2.2f * ramp(9, 3.5f, distance(x, z, (ph_vec2){-11, 1})) +
           2 * ramp(12, 6, distance(x, z, (ph_vec2){0, -13}));
}

static float distance_to_path(float x, float z) {
    float nearest = IMAGE_SIZE;
    for (size_t i = 0; i < PH_COUNT(paths); i++) {
        const ph_vec2 a = paths[i][0], along = {paths[i][1].x - a.x, paths[i][1].y - a.y};
        const float t = ph_clamp(((x - a.x) * along.x + (z - a.y) * along.y) /
                                     (along.x * along.x + along.y * along.y),
                                 0, 1);
        nearest = ph_min(nearest, distance(x, z, (ph_vec2){a.x + t * along.x, a.y + t * along.y}));
    }
    return nearest;
}

static void write_heights(void) {
    ph_arena arena = {0};
    ph_bytes file = ph_heights_blank();
    enum { PATCHES = IMAGE_SIZE / PH_PATCH_SIDE + 1 };
    for (int patch = 0; patch < PATCHES * PATCHES; patch++) {
        float heights[PH_PATCH_SAMPLES];
        for (int i = 0; i < PH_PATCH_SAMPLES; i++) {
            const int x = patch % PATCHES * PH_PATCH_SIDE + i % PH_PATCH_SIDE;
            const int z = patch / PATCHES * PH_PATCH_SIDE + i / PH_PATCH_SIDE;
            heights[i] = height((float)x - IMAGE_SIZE / 2.0f, (float)z - IMAGE_SIZE / 2.0f);
        }
        const ph_value value = ph_value_floats(&arena, heights, PH_PATCH_SAMPLES);
        const char *key = ph_arena_format(&arena, "patch.%d.%d", patch % PATCHES, patch / PATCHES);
        ph_heights_splice splices[2];
        uint32_t count = 0;
        require(ph_heights_write(file, key, value, &arena, splices, &count, NULL) == PH_OK, key);
        for (const ph_heights_splice *s = splices; s < splices + count; s++) {
            // The patches come in the file's order, so a splice changes its header or adds to its
            // end.
            const size_t size = file.size - s->size + s->bytes.size;
            uint8_t *grown = ph_arena_alloc(&arena, size);
            memcpy(grown, file.data, file.size);
            memcpy(grown + s->offset, s->bytes.data, s->bytes.size);
            file = (ph_bytes){grown, size};
        }
    }
    write_file("lighthouse/models/island.heights", file);
    ph_arena_free(&arena);
}

static ph_vec3 mix(ph_vec3 under, uint32_t over, float fraction) {
    return ph_vec3_lerp(under, channels(over), fraction);
}

static ph_vec3 ground_color(float x, float z) {
    const float fray = noise(x * 1.3f, z * 1.3f) * 0.7f + noise(x * 4, z * 4) * 0.3f;
    const float d = inland(x, z), path = distance_to_path(x, z) + 0.7f * fray;
    ph_vec3 grass = mix(channels(0x62b23e), 0x74c044,
                        ramp(0.44f, 0.48f, noise(x / 4, z / 4) * 0.8f + fray * 0.2f));
    grass = mix(grass, 0x8ccd4c, ramp(0.62f, 0.66f, noise(x / 3 + 50, z / 3) * 0.8f + fray * 0.2f));
    grass = mix(grass, 0x4f9e3a, 0.6f * ramp(0.78f, 0.9f, noise(x * 6, z * 6)));
    ph_vec3 sand = mix(channels(0xd9b87e), 0xf3dda4, ramp(0.9f, 1.2f, d + 0.5f * fray));
    sand = mix(sand, 0xd7b078, ramp(5, 8, d));
    sand = mix(sand, 0xc49e6c, 0.5f * ramp(0.8f, 0.9f, noise(x * 5 + 90, z * 5)));
    const float cover = ph_min(d - 3.6f - 1.5f * fray, path - 1.35f);
    return mix(ph_vec3_lerp(sand, grass, ramp(0, 0.06f, cover)), 0x3f8c36,
               0.5f * ramp(0, 0.06f, cover) * ramp(0.3f, 0.1f, cover));
}

static void write_texture(void) {
    static uint8_t pixels[TEXELS][TEXELS][3];
    for (int row = 0; row < TEXELS; row++) {
        for (int column = 0; column < TEXELS; column++) {
            const ph_vec3 color = ground_color(((float)column / TEXELS - 0.5f) * IMAGE_SIZE,
                                               ((float)row / TEXELS - 0.5f) * IMAGE_SIZE);
            memcpy(pixels[row][column],
                   (const uint8_t[]){(uint8_t)color.x, (uint8_t)color.y, (uint8_t)color.z}, 3);
        }
    }
    tjhandle encoder = tjInitCompress();
    unsigned char *jpeg = NULL;
    unsigned long size = 0;
    require(tjCompress2(encoder, &pixels[0][0][0], TEXELS, 0, TEXELS, TJPF_RGB, &jpeg, &size,
                        TJSAMP_420, 85, 0) == 0,
            "the island's texture");
    write_file("lighthouse/models/island.jpg", (ph_bytes){jpeg, size});
    tjFree(jpeg);
    tjDestroy(encoder);
}

// Rings round the shore, from foam to deep water.
static void add_sea(node *sea) {
    enum { SPOKES = 72 };
    static const struct {
        float out;
        uint32_t color;
    } rings[] = {{-2, 0xffffff}, {0.35f, 0xffffff}, {0.55f, 0x8fe6d6}, {3, 0x3fd0d0},
                 {9, 0x1fa9cf},  {30, 0x1880c4},    {900, 0x2a78c0}};
    for (int i = 0; i < (int)PH_COUNT(rings) * SPOKES; i++) {
        const float degrees = 360 * (float)(i % SPOKES) / (float)SPOKES,
                    radius = shore_radius(degrees) + rings[i / SPOKES].out;
        add_vertex(sea, ph_v3(radius * ph_cos_deg(degrees), 0, radius * ph_sin_deg(degrees)),
                   channels(rings[i / SPOKES].color));
        const int next = i - i % SPOKES + (i + 1) % SPOKES;
        if (i < SPOKES) continue;
        add_triangle(sea, i - SPOKES, next - SPOKES, next);
        add_triangle(sea, i - SPOKES, next, i);
    }
}

static void add_meadow(model *m, int to) {
    static const uint32_t petals[] = {0xffffff, 0xffd93b, 0xff8fb1};
    for (int i = 0; i < 700; i++) {
        const float x = (hash_random(i, 1) - 0.5f) * IMAGE_SIZE,
                    z = (hash_random(i, 2) - 0.5f) * IMAGE_SIZE;
        if (inland(x, z) < 5.5f || distance_to_path(x, z) < 1.4f) continue;
        const ph_vec3 at = {x, height(x, z), z};
        for (int blade = 0; blade < 3; blade++) {
            LATHE(m, ((shape){to, at, {22, 120 * (float)blade + (float)i * 50}, .sides = 3}),
                  {-0.05f, 0.07f, 0x7cc646}, {0.3f + 0.15f * hash_random(i, blade), 0});
        }
        if (i % 3 == 0)
            LATHE(m, ((shape){to, at, .sides = 5}), {0.28f, 0, petals[i / 3 % 3]}, {0.4f, 0.13f},
                  {0.38f, 0.04f, 0xf5a623}, {0.42f, 0});
    }
}

static void add_horizon(model *m, int land, int sky) {
    for (int i = 0; i < 14; i++) {
        const float degrees = 25.7f * ((float)i + hash_random(i, 3)),
                    far = 170 + 90 * hash_random(i, 4), size = 9 + 9 * hash_random(i, 5);
        const ph_vec3 at = {far * ph_cos_deg(degrees), 0, far * ph_sin_deg(degrees)};
        if (i % 2)
            LATHE(m, ((shape){land, at, .scale = {size * 1.6f, size, size * 1.6f}, 7, 0.2f}),
                  {0, 1.2f, 0xb9c4b4}, {0.1f, 1, 0x6aa88c}, {0.6f, 0.55f}, {0.9f, 0});
        for (int puff = -1; puff <= 1; puff++) {
            const float radius = size * (puff ? 0.6f : 0.9f);
            ball(m,
                 (shape){sky,
                         {at.z + size * (float)puff * ph_cos_deg(degrees),
                          28 + 40 * hash_random(i, 6),
                          -at.x + size * (float)puff * ph_sin_deg(degrees)},
                         .scale = {radius, radius * 0.45f, radius},
                         7,
                         0.08f},
                 0xffffff);
        }
    }
}

static void write_woods(void) {
    FILE *scene = fopen("lighthouse/pieces/woods.prefab.toml", "w");
    require(scene != NULL, "the woods");
    fputs("# Written by `make assets`, which knows the height of the ground.\nformat = 1\n", scene);
    for (int i = 0; i < (int)PH_COUNT(trees) + 9; i++) {
        const bool is_tree = i < (int)PH_COUNT(trees);
        const float degrees = 40 * (float)i + 5, radius = shore_radius(degrees) - 1;
        const ph_vec2 at =
            is_tree ? trees[i]
                    : (ph_vec2){radius * ph_cos_deg(degrees), radius * ph_sin_deg(degrees)};
        const char *kind = !is_tree ? "boulder" : at.y < 0 ? "fir" : "tree";
        fprintf(scene,
                "\n[[object]]\nname = \"%s %d\"\nprefab = \"pieces/%s.prefab.toml\"\nat = [%.1f, "
                "%.1f, %.1f]\nrotate = [0, %d, 0]\nscale = %.2f\n",
                kind, i + 1, kind, (double)at.x, (double)height(at.x, at.y), (double)at.y,
                i * 77 % 360, 0.85 + 0.4 * (double)hash_random(i, 7));
    }
    require(fclose(scene) == 0, "the woods");
}

void make_island(void) {
    enum { SEA = 1, MEADOW, ISLANDS, CLOUDS };
    model m = {.nodes = {{"scenery"}, {"sea"}, {"meadow"}, {"islands"}, {"clouds"}}};
    add_sea(&m.nodes[SEA]);
    add_meadow(&m, MEADOW);
    add_horizon(&m, ISLANDS, CLOUDS);
    model_write(&m, "lighthouse/models/scenery.glb");
    write_heights();
    write_texture();
    write_woods();
}
