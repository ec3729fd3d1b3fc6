// A game shares its host's memory, so any data from the host may be corrupt.
#include "protocol/frame_transfer.h"
#include "protocol/host_messages.h"
#include "workbench/workbench_fixture.h"

#include <unistd.h>

static void require_in_range(const ph_frame *frame) {
    for (uint32_t p = 0; p < frame->page_count; p++) {
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
            const ph_look *look = &frame->pages[p].looks[i];
            REQUIRE(look->mesh.id <= frame->mesh_count &&
                    look->material.id <= frame->material_count);
        }
    }
    for (uint32_t i = 0; i < frame->material_count; i++) {
        REQUIRE(frame->materials[i].texture.id <= frame->image_count);
    }
}

TEST(a_corrupt_frame_is_rejected_or_stays_in_range) {
    enum { CAPACITY = 1 << 20, TRIALS = 2000 };
    write_box_project(NULL);
    workbench_fixture_open((ph_workbench_desc){0});
    const ph_frame *authored = ph_workbench_frame(workbench);
    frame_writer writer = {0};
    uint8_t *good = ph_arena_alloc(test_arena(), CAPACITY),
            *bad = ph_arena_alloc(test_arena(), CAPACITY);
    const size_t size = frame_write(&writer, authored, good, CAPACITY);
    frame_reader reader = {0};
    frame_reader_reset(&reader, authored);
    REQUIRE(frame_read(&reader, (ph_bytes){good, size}));
    assert_memory_equal(reader.frame.pages[0].poses, authored->pages[0].poses,
                        2 * sizeof(ph_affine));
    REQUIRE(frame_write(&writer, authored, bad, CAPACITY) < size / 4); // nothing has changed

    uint64_t seed = 1;
    uint32_t rejections = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        memcpy(bad, good, size);
        // The counts are near the start.
        bad[test_random(&seed, trial % 2 ? 1024 : (uint32_t)size)] =
            (uint8_t)test_random(&seed, 256);
        frame_reader_reset(&reader, authored);
        const bool is_accepted = frame_read(&reader, (ph_bytes){bad, size});
        if (is_accepted) require_in_range(&reader.frame);
        rejections += !is_accepted;
        frame_reader_reset(&reader, authored);
        REQUIRE(!frame_read(&reader, (ph_bytes){good, test_random(&seed, (uint32_t)size)}));
    }
    REQUIRE(rejections > 0);
    frame_reader_free(&reader);
    frame_writer_free(&writer);
    workbench_fixture_close();
}

TEST(half_a_message_is_never_taken) {
    int first[2], second[2];
    REQUIRE(os_socket_pair(first) && os_socket_pair(second));
    os_channel sender = os_channel_open(first[0]), receiver = os_channel_open(second[0]);
    message_send(&sender, MESSAGE(MESSAGE_LOG, .log = {7, PH_INFO, "a whole line"}));
    uint8_t bytes[64];
    const ssize_t size = read(first[1], bytes, sizeof bytes);

    host_message message;
    for (ssize_t i = 0; i < size; i++) {
        REQUIRE(!message_receive(&receiver, FROM_HOST, test_arena(), &message) &&
                !receiver.corrupt);
        REQUIRE(write(second[1], &bytes[i], 1) == 1 && os_channel_receive(&receiver));
    }
    REQUIRE(message_receive(&receiver, FROM_HOST, test_arena(), &message) &&
            message.kind == MESSAGE_LOG);
    assert_string_equal(message.log.message, "a whole line");
    close(first[1]);
    close(second[1]);
    os_channel_close(&sender);
    os_channel_close(&receiver);
}

// Sends `message` with `size_change` bytes added to or cut from its body, as if from a host.
static bool transfer_message(const host_message *message, int size_change, host_message *received) {
    int sockets[2];
    REQUIRE(os_socket_pair(sockets));
    os_channel sender = os_channel_open(sockets[0]), receiver = os_channel_open(sockets[1]);
    message_send(&sender, message);
    uint32_t kind;
    ph_bytes body;
    REQUIRE(os_channel_receive(&receiver) && os_channel_read_message(&receiver, &kind, &body));
    ph_buffer *out = os_channel_begin(&sender, kind);
    ph_buffer_append(out, body.data, body.size - (size_change < 0));
    if (size_change > 0) ph_buffer_append(out, "", 1);
    os_channel_finish(&sender);
    REQUIRE(os_channel_receive(&receiver));
    const bool is_valid = message_receive(&receiver, FROM_HOST, test_arena(), received);
    assert_true(receiver.corrupt == !is_valid);
    os_channel_close(&sender);
    os_channel_close(&receiver);
    return is_valid;
}

TEST(a_report_carries_only_the_members_that_a_host_owns) {
    const host_report sent = {
        .status = {PH_PAUSED, .tick = 9, .hash = UINT64_MAX, .motors = {0.5f, 1}, .unsaved = true},
        .failure = "no"};
    host_message received;
    REQUIRE(transfer_message(MESSAGE(MESSAGE_REPORT, .report = sent), 0, &received));
    const ph_workbench_status *status = &received.report.status;
    assert_true(status->state == PH_PAUSED && status->tick == 9 && status->hash == UINT64_MAX);
    assert_true(status->motors.low == 0.5f && status->motors.high == 1 && !status->unsaved);
    assert_string_equal(received.report.failure, "no");
    assert_int_equal(received.report.scene_id, 0);
}

TEST(a_message_of_the_wrong_size_is_rejected) {
    const host_message message = {MESSAGE_LOG, .log = {7, PH_INFO, "a whole line"}};
    host_message received;
    assert_true(transfer_message(&message, 0, &received));
    assert_false(transfer_message(&message, -1, &received));
    assert_false(transfer_message(&message, 1, &received));
}

TEST(a_message_with_an_invalid_member_or_direction_is_rejected) {
    const host_message messages[] = {
        {MESSAGE_REPORT, .report.status.state = PH_EDITING},
        {MESSAGE_REPORT, .report.status = {PH_PAUSED, .loop_last = (uint64_t)1 << 48}},
        {MESSAGE_REPORT, .report.status = {PH_PAUSED, .tick_seconds = NAN}},
        {MESSAGE_REPORT, .report.status = {PH_PAUSED, .motors.high = INFINITY}},
        {MESSAGE_REPORT, .report = {.status.state = PH_PAUSED, .frame_size = HOST_MEMORY_BYTES}},
        {MESSAGE_LOG, .log.severity = PH_ERROR + 1},
        {MESSAGE_REPLY, .reply.error.code = PH_STATUS_COUNT},
        {MESSAGE_SAMPLES,
         .batch.samples = {&(tick_sample){.values[1].count = MAX_AXES + 1}, .count = 1}},
        {MESSAGE_SAMPLES, .batch.samples = {&(tick_sample){.values[1].axes[3] = NAN}, .count = 1}},
        {MESSAGE_KILL, .host_serial = 1},
    };
    host_message received;
    for (size_t i = 0; i < PH_COUNT(messages); i++)
        assert_false(transfer_message(&messages[i], 0, &received));
}
