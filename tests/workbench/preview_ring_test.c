// The encoding of previews, and a reader's checks of a ring that the game has corrupted.
#include "protocol/pose_deltas.h"
#include "protocol/preview_ring.h"
#include "support/test.h"

static float get_random_float(uint64_t *seed, float magnitude) {
    return magnitude * ((float)test_random(seed, 20001) / 10000 - 1);
}

static ph_affine get_random_pose(uint64_t *seed, float scale, float distance) {
    ph_affine pose;
    for (int i = 0; i < 12; i++)
        pose.m[i / 4][i % 4] = get_random_float(seed, i % 4 == 3 ? distance : scale);
    pose.m[0][0] = scale;
    return pose;
}

TEST(deltas_are_within_their_stated_error_or_rejected) {
    uint64_t seed = 1;
    uint32_t encoded_count = 0;
    for (int round = 0; round < 300; round++) {
        const float scale = powf(10, get_random_float(&seed, 4));
        const float distance = powf(10, get_random_float(&seed, 2));
        const float key_scale = scale * powf(10, get_random_float(&seed, 1));
        ph_affine keys[PH_PAGE_SIZE], poses[PH_PAGE_SIZE];
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
            keys[i] = get_random_pose(&seed, key_scale, distance);
            poses[i] = i % 2 ? keys[i] : get_random_pose(&seed, scale, distance);
        }
        page_deltas deltas;
        if (!deltas_encode(keys, poses, &deltas)) continue;
        encoded_count++;
        assert_int_equal(deltas_get_size(&deltas), 32 + 14 * PH_PAGE_SIZE / 2);
        deltas_apply(&deltas, keys);
        for (uint32_t i = 0; i < 12 * PH_PAGE_SIZE; i++) {
            assert_near(keys[i / 12].m[i / 4 % 3][i % 4], poses[i / 12].m[i / 4 % 3][i % 4],
                        i % 4 == 3 ? 1.0f / 64 : scale / 32);
        }
        poses[0].m[1][round % 4] = NAN;
        REQUIRE(!deltas_encode(keys, poses, &deltas));
    }
    REQUIRE(encoded_count > 30 && encoded_count < 270);
}

TEST(a_corrupt_ring_gives_a_valid_frame_or_none) {
    enum { TICK_COUNT = 8 };
    static ph_affine poses[PH_PAGE_SIZE];
    static const ph_look looks[PH_PAGE_SIZE] = {{.mesh = {1}}};
    static const ph_light light = {.intensity = 1};
    ph_page page = {.poses = poses, .looks = looks};
    ph_frame frame = {
        .pages = &page, .page_count = 1, .mesh_count = 1, .lights = &light, .light_count = 1};
    preview_ring *ring = aligned_alloc(_Alignof(preview_ring), sizeof *ring);
    memset(ring, 0, offsetof(preview_ring, data));
    preview_writer writer = {0};
    preview_writer_start(&writer, ring, 1 << 20);
    memset(ring->data, 0, ring->capacity);
    for (frame.tick = 1; frame.tick <= TICK_COUNT; frame.tick++) {
        poses[0] = PH_AFFINE_IDENTITY;
        poses[0].m[0][3] = (float)frame.tick / 8;
        page.pose_version = 2 * frame.tick;
        preview_write(&writer, &frame, 0, 0, 0);
    }

    uint64_t seed = 2, version_counter = 0;
    uint32_t rejected_count = 0;
    for (int round = 0; round < 2000; round++) {
        // Headers and page tables are at the end, after the first tick's pages.
        const uint32_t range = round % 2 ? (uint32_t)writer.end : 256;
        uint8_t *byte = &ring->data[writer.end - 1 - test_random(&seed, range)];
        const uint8_t original = *byte;
        *byte = (uint8_t)test_random(&seed, 256);
        const preview_source source = preview_open_source(ring);
        preview_reader reader = {0};
        preview_header header;
        const bool is_read =
            preview_read_header(source, TICK_COUNT, &header) &&
            preview_read(&reader, source, &header, &(ph_frame){0}, &version_counter);
        const ph_frame *preview = is_read ? preview_compose(&reader, source, &frame) : NULL;
        rejected_count += !preview;
        for (uint32_t i = 0; preview && i < preview->page_count * PH_PAGE_SIZE; i++)
            REQUIRE(preview->pages[i / PH_PAGE_SIZE].looks[i % PH_PAGE_SIZE].mesh.id <= 1);
        preview_reader_free(&reader);
        *byte = original;
    }
    REQUIRE(rejected_count > 0 && rejected_count < 2000);
    preview_writer_free(&writer);
    free(ring);
}
