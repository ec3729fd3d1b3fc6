// Lists that are copied and hashed block by block.
#include "session_fixture.h"

#include <playhead/history.h>

// Around a power of two in bytes, so that the capacity changes too.
enum { INITIAL_LENGTH = 65530, MAX_LENGTH = 70000, MARKER_COUNT = 12000, TICK_COUNT = 60 };

// It has padding and a string, which are masked for the hash.
PH_STRUCT(marker, PH_STRING(label, 6), PH_FIELD(int32_t, weight));
PH_STRUCT(atlas, PH_LIST(int32_t, cells), PH_LIST(marker, markers));

// What `cells` must hold, in a run without a seek.
static struct {
    int32_t cells[MAX_LENGTH];
    uint32_t length;
} model;
// Whether every tick also takes a pointer to all items, which disables the tracking of writes.
static bool writes_all_items;

static uint32_t draw_index(ph_world *w, uint32_t length) {
    return (uint32_t)ph_random_int(w, 0, (int32_t)length - 1);
}

static void create_lists(ph_world *w) {
    PH_RESIZE(w, &PH_STATE(w, atlas)->cells, int32_t, INITIAL_LENGTH);
    PH_RESIZE(w, &PH_STATE(w, atlas)->markers, marker, MARKER_COUNT);
    memset(&model, 0, sizeof model);
    model.length = INITIAL_LENGTH;
}

static void change_cells(ph_world *w, atlas *state) {
    const uint32_t length = PH_LENGTH(w, &state->cells, int32_t), index = draw_index(w, length);
    const int32_t value = ph_random_int(w, 0, 3);
    switch (ph_random_int(w, 0, 7)) {
    case 0:
        PH_PUSH(w, &state->cells, int32_t, value);
        model.cells[length] = value;
        break;
    case 1:
        PH_ERASE(w, &state->cells, int32_t, index);
        memmove(&model.cells[index], &model.cells[index + 1], (length - index) * sizeof(int32_t));
        break;
    case 2: {
        const uint32_t new_length = INITIAL_LENGTH - 2000 + draw_index(w, 2100);
        PH_RESIZE(w, &state->cells, int32_t, new_length);
        memset(&model.cells[new_length], 0, (MAX_LENGTH - new_length) * sizeof(int32_t));
        break;
    }
    case 3: model.cells[index] = PH_WRITE_ITEMS(w, &state->cells, int32_t)[index] = value; break;
    case 4:
        model.cells[length - 1] = *PH_WRITE_ITEM(w, &state->cells, int32_t, length - 1) = 5;
        break;
    default: model.cells[index] = *PH_WRITE_ITEM(w, &state->cells, int32_t, index) = value;
    }
    model.length = PH_LENGTH(w, &state->cells, int32_t);
}

static void change_lists(ph_world *w) {
    atlas *state = PH_STATE(w, atlas);
    if (ph_random_int(w, 0, 1)) PH_ITEMS(w, &state->cells, int32_t);
    for (int32_t count = ph_random_int(w, 0, 3); count > 0; count--) change_cells(w, state);
    PH_WRITE_ITEM(w, &state->markers, marker, draw_index(w, MARKER_COUNT))->weight++;
    if (!writes_all_items) return;
    PH_WRITE_ITEMS(w, &state->cells, int32_t);
    PH_WRITE_ITEMS(w, &state->markers, marker)[0].label[5] = 'x'; // after the terminator
}

static const ph_game game = {.version = PH_GAME_VERSION,
                             .state = &ph_type_atlas,
                             .start = create_lists,
                             .tick = change_lists};

static uint64_t hash_cells(ph_session *s) {
    ph_world *w = ph_session_world(s);
    const atlas *state = PH_READ_STATE(w, atlas);
    return hash_words(PH_ITEMS(w, &state->cells, int32_t),
                      PH_LENGTH(w, &state->cells, int32_t) * sizeof(int32_t), 0);
}

TEST(random_changes_match_a_plain_array_and_rewind) {
    ph_scene *scene = load_scene("");
    ph_session *s = start_session(scene, &game, 1);
    uint64_t state_hashes[TICK_COUNT + 1], cell_hashes[TICK_COUNT + 1];
    for (int tick = 1; tick <= TICK_COUNT; tick++) {
        REQUIRE_OK(ph_session_step(s, 1, &test_error));
        cell_hashes[tick] = hash_words(model.cells, model.length * sizeof(int32_t), 0);
        assert_int_equal(hash_cells(s), cell_hashes[tick]);
        state_hashes[tick] = ph_session_hash(s);
        if (tick % 7 == 0) ph_session_frame(s); // which keeps a chunk from being reused
    }
    for (uint64_t tick = TICK_COUNT - 1; tick > 6; tick -= 6) {
        REQUIRE_OK(ph_session_seek(s, tick, &test_error));
        assert_int_equal(hash_cells(s), cell_hashes[tick]);
        assert_int_equal(ph_session_hash(s), state_hashes[tick]);
    }
    ph_session_destroy(s);

    writes_all_items = true;
    s = start_session(scene, &game, 1);
    for (int tick = 1; tick <= TICK_COUNT; tick++) {
        REQUIRE_OK(ph_session_step(s, 1, &test_error));
        assert_int_equal(ph_session_hash(s), state_hashes[tick]);
    }
    writes_all_items = false;
    ph_session_destroy(s);
    ph_scene_release(scene);
}

static uint64_t set_cell(uint32_t index, int32_t value) {
    IN_TICK { *PH_WRITE_ITEM(world, &PH_STATE(world, atlas)->cells, int32_t, index) = value; }
    return ph_session_hash(session);
}

TEST(the_hash_depends_on_the_items_and_not_on_how_they_were_written) {
    uint64_t hashes[3];
    for (uint32_t run = 0; run < PH_COUNT(hashes); run++) {
        play_game("", GAME(.state = &ph_type_atlas, .start = create_lists));
        set_cell(run == 0 ? 100 : 60000, 1);
        set_cell(run == 0 ? 60000 : 100, 1);
        hashes[run] = set_cell(30000, run == 2);
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_not_equal(hashes[0], hashes[2]);
}

TEST(a_read_pointer_sees_a_written_item_and_an_invalid_index_is_rejected) {
    play_game("", GAME(.state = &ph_type_atlas, .start = create_lists));
    for (int32_t value = 1; value <= 3; value++) {
        IN_TICK {
            atlas *state = PH_STATE(world, atlas);
            const int32_t *cells = PH_ITEMS(world, &state->cells, int32_t);
            assert_int_equal(cells[50000], value - 1);
            *PH_WRITE_ITEM(world, &state->cells, int32_t, 50000) = value;
            assert_int_equal(cells[50000], value);
            assert_rejected(!PH_WRITE_ITEM(world, &state->cells, int32_t, INITIAL_LENGTH),
                            PH_OUT_OF_RANGE, "got the index 65530 in a list of 65530");
        }
    }
}
