// Fuzzes the decoders of files and inter-process messages: each input is rejected, or is safe to
// use.
#include "fuzz/fuzz_fixture.h"
#include "protocol/frame_transfer.h"
#include "protocol/host_messages.h"
#include "workbench/viewport/picking.h"

#include <playhead/describe.h>
#include <playhead/edit.h>
#include <playhead/history.h>
#include <playhead/json.h>
#include <playhead/playhead.h>
#include <playhead/recording.h>
#include <playhead/render.h>

#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

// clang-format off
PH_ENUM(gait, PH_OPTION(WALK, "walk"), PH_OPTION(RUN, "run"));
PH_STRUCT(stride, PH_FIELD(gait, gait), PH_ARRAY(char, word, 8), PH_FIELD(ph_object, toward));
PH_STRUCT(walker, PH_FIELD(float, pace, .range = PH_BETWEEN(0, 9)), PH_LIST(stride, strides));
// clang-format on

static const ph_game game = {.version = PH_GAME_VERSION,
                             .components = {{.type = &ph_type_walker}},
                             .actions = {{.name = "go"}}};

static ph_arena scratch;

// Returns a mutation in a heap block of exactly its size, so that a sanitizer detects a read past
// the end.
static ph_bytes mutate_exact_size(ph_bytes original) {
    static uint8_t *block;
    ph_arena_reset(&scratch);
    const ph_bytes bytes = mutate_bytes(original, &scratch);
    free(block);
    block = malloc(PH_MAX(bytes.size, 1));
    REQUIRE(block);
    return (ph_bytes){memcpy(block, bytes.data, bytes.size), bytes.size};
}

static ph_bytes copy_to_arena(ph_bytes bytes) {
    return (ph_bytes){memcpy(ph_arena_alloc(test_arena(), bytes.size), bytes.data, bytes.size),
                      bytes.size};
}

static ph_bytes move_to_arena(ph_buffer *buffer) {
    const ph_bytes bytes = copy_to_arena(ph_buffer_bytes(buffer));
    ph_buffer_free(buffer);
    return bytes;
}

// The session's journal has every kind of entry that a recording can hold.
static ph_session *play_seed_project(const ph_scene *scene, const ph_backup *backup) {
    ph_session *s = ph_session_create(&(ph_session_desc){scene, .threads = 1}, &test_error);
    REQUIRE_OK(
        ph_session_play(s, &(ph_play_desc){&game, .paused = true, .backup = backup}, &test_error));
    REQUIRE_OK(ph_session_input(s, "go", ph_value_bool(true), &test_error));
    REQUIRE_OK(ph_session_spawn(
        s, PH_TABLE(PH_KEY("name", "new"), PH_KEY("prefab", "crate.prefab.toml")), &test_error));
    REQUIRE_OK(ph_session_step(s, 1, &test_error));
    const ph_edit edits[] = {{"object:g", "body.velocity", PH_XYZ(1, 2.5, 0)},
                             {"object:gate", "parent", PH_VALUE("floor")},
                             {"object:hero", "components.walker.pace", PH_VALUE(3)}};
    REQUIRE_OK(ph_session_edit(s, edits, PH_COUNT(edits), &test_error));
    REQUIRE_OK(ph_session_despawn(s, "stall", &test_error));
    REQUIRE_OK(ph_session_step(s, 2, &test_error));
    return s;
}

enum { SIZE_AT = 12, PACKED_SIZE_AT = 16, CHECKSUM_AT = 20, HEADER_SIZE = 28 };

// Compresses `content` under the header of `file`, with a valid checksum, as in a crafted file.
static ph_bytes repack_recording(ph_bytes file, ph_bytes content) {
    const size_t capacity = ZSTD_compressBound(content.size);
    uint8_t *out = memcpy(ph_arena_alloc(&scratch, HEADER_SIZE + capacity), file.data, HEADER_SIZE);
    const size_t size = ZSTD_compress(out + HEADER_SIZE, capacity, content.data, content.size, 1);
    memcpy(out + SIZE_AT, &(uint32_t){(uint32_t)content.size}, 4);
    memcpy(out + PACKED_SIZE_AT, &(uint32_t){(uint32_t)size}, 4);
    memcpy(out + CHECKSUM_AT,
           &(uint64_t){XXH3_64bits_withSeed(out + HEADER_SIZE, size, content.size)}, 8);
    return (ph_bytes){out, HEADER_SIZE + size};
}

TEST(any_recording_is_rejected_or_plays) {
    ph_scene *scene = load_seed_project();
    ph_session *session = play_seed_project(scene, NULL);
    ph_recording *recording = ph_recording_create(scene, 1);
    recording->journal = ph_session_copy_journal(session);
    ph_recording_carry(recording, "project.toml",
                       (ph_bytes){(const uint8_t *)"layers.world = []", 17});
    const char *path = test_path("run.phrec");
    REQUIRE_OK(ph_recording_write(recording, path, &test_error));
    ph_recording_destroy(recording);
    ph_session_destroy(session);
    const ph_bytes file = test_read(path);
    uint8_t plain[4096];
    const ph_bytes content = {plain, ZSTD_decompress(plain, sizeof plain, file.data + HEADER_SIZE,
                                                     file.size - HEADER_SIZE)};

    const size_t oversize = PH_MAX_RECORDING_BYTES + 1;
    test_write_bytes(
        "run.phrec",
        repack_recording(file, (ph_bytes){ph_arena_alloc(&scratch, oversize), oversize}));
    assert_null(ph_recording_read(path, &test_error));
    assert_int_equal(test_error.code, PH_TOO_BIG);
    ph_arena_free(&scratch);

    uint32_t plays = 0;
    for (int round = 0; round < 300; round++) {
        test_write_bytes("run.phrec", round % 8 ? repack_recording(file, mutate_exact_size(content))
                                                : mutate_exact_size(file));
        recording = ph_recording_read(path, &test_error);
        if (!recording) continue;
        ph_problems problems = {0};
        ph_scene_release(ph_recording_load_scene(recording, test_directory(), &problems));
        ph_recording_compare(recording, scene, 2, &problems);
        ph_problems_free(&problems);
        run_smoke_play(scene,
                       (ph_play_desc){&game, .replay = recording->journal, .ignore_hashes = true});
        ph_recording_destroy(recording);
        plays++;
    }
    assert_true(plays > 20);
    ph_scene_release(scene);
}

typedef struct backup_state {
    ph_journal *journal;
    ph_bytes keyframe;
} backup_state;

static void apply_patch(void *context, ph_bytes patch) {
    REQUIRE_OK(ph_journal_patch(((backup_state *)context)->journal, patch, &test_error));
}

static void store_keyframe(void *context, uint64_t id, ph_bytes keyframe) {
    (void)id;
    ((backup_state *)context)->keyframe = copy_to_arena(keyframe);
}

static void drop_keyframe(void *context, uint64_t id) { (void)context, (void)id; }

TEST(keyframes_beside_a_valid_one_never_change_what_is_recovered) {
    ph_scene *scene = load_seed_project();
    backup_state stored = {.journal = ph_journal_create()};
    ph_session *session = play_seed_project(
        scene, &(ph_backup){&stored, apply_patch, store_keyframe, .drop = drop_keyframe});
    const uint64_t hash = ph_session_hash(session);
    for (int round = 0; round < 150; round++) {
        REQUIRE_OK(ph_session_stop(session, &test_error));
        const ph_bytes corrupted = mutate_exact_size(stored.keyframe),
                       keyframes[] = {stored.keyframe, corrupted, stored.keyframe};
        const ph_recovery recovery = {
            .journal = stored.journal, .keyframes = keyframes + round % 2, .keyframe_count = 2};
        REQUIRE_OK(
            ph_session_play(session, &(ph_play_desc){&game, .recovery = &recovery}, &test_error));
        assert_int_equal(ph_session_hash(session), hash);
    }
    ph_session_destroy(session);
    ph_journal_destroy(stored.journal);
    ph_scene_release(scene);
}

TEST(any_encoded_scene_is_rejected_or_plays) {
    ph_scene *scene = load_seed_project();
    ph_buffer out = {0};
    ph_scene_encode(scene, NULL, &out);
    const ph_bytes full = move_to_arena(&out);
    // A reloaded scene shares its assets, so mutations hit the decoded structures rather than
    // pixels.
    ph_scene *again = ph_scene_load(test_directory(), NULL);
    ph_scene_encode(again, scene, &out);
    const ph_bytes difference = move_to_arena(&out);
    for (int round = 0; round < 400; round++) {
        ph_scene *decoded =
            ph_scene_decode(mutate_exact_size(round % 4 ? difference : full), scene, &test_error);
        if (decoded) run_smoke_play(decoded, (ph_play_desc){.game = &game});
        ph_scene_release(decoded);
    }
    ph_scene_release(again);
    ph_scene_release(scene);
}

TEST(any_game_description_is_rejected_or_usable) {
    ph_scene *scene = load_seed_project();
    ph_buffer out = {0};
    ph_game_encode(&game, &out);
    const ph_bytes original = move_to_arena(&out);
    for (int round = 0; round < 5000; round++) {
        const ph_game *decoded = ph_game_decode(mutate_exact_size(original), &scratch, &test_error);
        ph_problems problems = {0};
        if (decoded) ph_game_check_scene(decoded, scene, &problems);
        ph_problems_free(&problems);
    }
    ph_scene_release(scene);
}

TEST(any_frame_is_rejected_or_draws) {
    enum { CAPACITY = 1 << 20 };
    ph_scene *scene = load_seed_project();
    ph_session *authored = ph_session_create(&(ph_session_desc){.scene = scene}, NULL),
               *played = play_seed_project(scene, NULL);
    const ph_frame *first = ph_session_frame(authored);
    uint8_t *bytes = ph_arena_alloc(test_arena(), CAPACITY);
    frame_writer writer = {0};
    const ph_bytes full = copy_to_arena(
        (ph_bytes){bytes, frame_write(&writer, ph_session_frame(played), bytes, CAPACITY)});
    const ph_bytes delta = copy_to_arena(
        (ph_bytes){bytes, frame_write(&writer, ph_session_frame(played), bytes, CAPACITY)});
    frame_reader reader = {0};
    frame_reader_reset(&reader, first);
    ph_mesher *mesher = ph_mesher_create();
    ph_offscreen *screen = ph_offscreen_create(NULL);
    uint32_t uses = 0;
    for (int round = 0; round < 3000; round++) {
        if (!frame_read(&reader, mutate_exact_size(round % 3 ? delta : full))) {
            frame_reader_reset(&reader, first);
            continue;
        }
        const ph_frame *frame = &reader.frame;
        const ph_ray ray = ph_camera_ray(&frame->camera, 1, (ph_vec2){0.5f, 0.5f});
        pick_object(ph_mesher_apply(mesher, frame), &frame->camera, ray, NULL);
        ph_frame_cast_reliefs(frame, ray, &(float){0});
        if (screen && uses % 200 == 0)
            ph_offscreen_draw(screen, frame, &(ph_view){.width = 16, .height = 16, .quick = true},
                              NULL, NULL);
        uses++;
    }
    assert_true(uses > 100);
    ph_offscreen_destroy(screen);
    ph_mesher_destroy(mesher);
    frame_reader_free(&reader);
    frame_writer_free(&writer);
    ph_session_destroy(played);
    ph_session_destroy(authored);
    ph_scene_release(scene);
}

// Returns the number of messages that decode.
static uint32_t receive_messages(ph_bytes stream) {
    int sockets[2];
    REQUIRE(os_socket_pair(sockets) &&
            write(sockets[1], stream.data, stream.size) == (ssize_t)stream.size);
    close(sockets[1]);
    os_channel channel = os_channel_open(sockets[0]);
    while (os_channel_receive(&channel)) continue;
    uint32_t count = 0;
    ph_arena arena = {0};
    ph_buffer json = {0};
    // Clearing `corrupt` makes the decoder see the messages that follow a malformed one.
    for (size_t consumed = SIZE_MAX; consumed != channel.in_consumed; channel.corrupt = false) {
        consumed = channel.in_consumed;
        host_message message;
        if (!message_receive(&channel, FROM_HOST, &arena, &message)) continue;
        if (message.kind == MESSAGE_REPLY) ph_json_write(&message.reply.result, &json);
        count++;
    }
    ph_buffer_free(&json);
    ph_arena_free(&arena);
    os_channel_close(&channel);
    return count;
}

TEST(any_host_message_is_rejected_or_decodes) {
    int sockets[2];
    REQUIRE(os_socket_pair(sockets));
    os_channel host = os_channel_open(sockets[0]);
    const host_message messages[] = {
        {MESSAGE_SAMPLES,
         .batch.samples = {&(tick_sample){.tick = 3, .values = {{.count = 3}}}, .count = 1}},
        {MESSAGE_REPLY, .reply.result = PH_TABLE(PH_KEY("at", PH_XYZ(1, 2.5, "x")))},
        {MESSAGE_REPLY,
         .reply.undo = {&(ph_edit){"object:box", "at", PH_XYZ(1, 2, 3)}, .count = 1}},
        {MESSAGE_REPORT, .report = {.status.state = PH_PAUSED, .failure = "no"}},
        {MESSAGE_LOG, .log = {1, PH_INFO, "a line"}},
        {MESSAGE_INVALIDATED, .invalidation = {2, true}},
        {MESSAGE_SYSTEM_TYPES,
         .systems = {&(encoded_system){"wind", {(const uint8_t *)"ab", 2}}, 1}},
    };
    for (size_t i = 0; i < PH_COUNT(messages); i++) message_send(&host, &messages[i]);
    uint8_t bytes[1024];
    const ph_bytes stream = {bytes, (size_t)read(sockets[1], bytes, sizeof bytes)};
    assert_int_equal(receive_messages(stream), PH_COUNT(messages));
    for (int round = 0; round < 1500; round++) receive_messages(mutate_exact_size(stream));
    os_channel_close(&host);
    close(sockets[1]);
}

// The header's second word is the size. The third is its checksum, in which the same bits flip.
static bool is_garbled_by_size(uint32_t size) {
    int sockets[2];
    REQUIRE(os_socket_pair(sockets));
    os_channel sender = os_channel_open(sockets[0]), receiver = os_channel_open(sockets[1]);
    os_channel_begin(&sender, 1);
    os_channel_finish(&sender);
    uint32_t header[3], kind;
    REQUIRE(read(sockets[1], header, sizeof header) == sizeof header);
    header[1] ^= size;
    header[2] ^= size;
    REQUIRE(write(sockets[0], header, sizeof header) == sizeof header);
    REQUIRE(os_channel_receive(&receiver) &&
            !os_channel_read_message(&receiver, &kind, &(ph_bytes){0}));
    const bool garbled = receiver.corrupt;
    os_channel_close(&sender);
    os_channel_close(&receiver);
    return garbled;
}

TEST(a_message_past_the_limit_is_rejected_by_its_header) {
    REQUIRE(!is_garbled_by_size(1 << 30) && is_garbled_by_size((1 << 30) + 1));
}
