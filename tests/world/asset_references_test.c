// Destroying generated meshes in a world of several pages, whose searches are cached.
#include "session_fixture.h"

#include "base/strings.h"

#include <playhead/generate.h>
#include <playhead/history.h>

enum { OBJECT_COUNT = 4 * PH_PAGE_SIZE, MESH_COUNT = 12 };

PH_STRUCT(holder, PH_FIELD(uint32_t, number), PH_FIELD(ph_mesh_id, mesh));

static ph_object objects[OBJECT_COUNT];

static void spawn_holders(ph_world *w) {
    for (int i = 0; i < OBJECT_COUNT; i++) {
        objects[i] = ph_spawn(w, &(ph_spawn_desc){0});
        PH_ADD(w, objects[i], holder, NULL);
    }
}

static ph_mesh_id set_mesh(ph_world *w, const char *name) {
    assert_ok(ph_mesh_set(w, name, &(ph_mesh_desc){0}));
    return ph_mesh_find(w, name);
}

// What each object should hold. The world is read only between ticks, since a pointer that a tick
// has borrowed changes how its page is searched.
static holder expected[OBJECT_COUNT];

static void assign_and_destroy_meshes(ph_world *w) {
    for (int round = 0; round < 3; round++) {
        char name[16];
        text_format(name, sizeof name, "mesh%d", ph_random_int(w, 1, MESH_COUNT));
        const ph_mesh_id mesh = set_mesh(w, name);
        if (ph_random_int(w, 0, 2) > 0) {
            const int index = ph_random_int(w, 0, OBJECT_COUNT - 1);
            *PH_WRITE(w, objects[index], holder) = expected[index] = (holder){mesh.id, mesh};
            continue;
        }
        assert_ok(ph_mesh_destroy(w, name));
        for (int i = 0; i < OBJECT_COUNT; i++) {
            if (expected[i].mesh.id == mesh.id) expected[i].mesh.id = 0;
        }
    }
}

static void play_holders(void (*tick)(ph_world *)) {
    play_game(
        "", GAME(.components = {{.type = &ph_type_holder}}, .start = spawn_holders, .tick = tick));
}

static void assign_from_second_tick(ph_world *w) {
    if (ph_world_tick(w) > 1) assign_and_destroy_meshes(w);
}

TEST(exactly_the_references_to_a_destroyed_mesh_are_cleared) {
    play_holders(assign_from_second_tick);
    for (int tick = 0; tick < 200; tick++) {
        step_session(1);
        for (int i = 0; i < OBJECT_COUNT; i++)
            assert_memory_equal(PH_READ(world, objects[i], holder), &expected[i], sizeof(holder));
    }
    const uint64_t hash = ph_session_hash(session);
    REQUIRE_OK(ph_session_seek(session, 77, &test_error));
    step_session(123);
    assert_int_equal(ph_session_hash(session), hash);
}

TEST(a_pointer_from_before_a_destruction_sees_it_and_stays_writable) {
    play_holders(NULL);
    step_session(1);
    IN_TICK PH_WRITE(world, objects[0], holder)->mesh = set_mesh(world, "first");
    IN_TICK {
        const holder *read = PH_READ(world, objects[0], holder);
        assert_ok(ph_mesh_destroy(world, "first"));
        assert_int_equal(read->mesh.id, 0);
        PH_READ(world, objects[0], holder);
        PH_WRITE(world, objects[0], holder)->number = 5;
        assert_int_equal(read->number, 5);
    }
}

TEST(a_destroyed_id_is_reused_only_after_1024_creations_and_ids_stay_bounded) {
    enum { MAX_ID = 4096 };
    static int creation_index_by_id[MAX_ID]; // from 1
    play_scene("");
    for (int index = 1; index <= 2 * MAX_ID;) {
        IN_TICK {
            for (const int end = index + 128; index < end; index++) {
                const uint32_t id = set_mesh(world, "chunk").id;
                REQUIRE(id < MAX_ID);
                REQUIRE(!creation_index_by_id[id] || index - creation_index_by_id[id] > 1024);
                creation_index_by_id[id] = index;
                assert_ok(ph_mesh_destroy(world, "chunk"));
            }
        }
    }
}
