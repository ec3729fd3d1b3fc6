// Content that is added in one call gives the same state as when each entry is added alone.
#include "world/session_fixture.h"

#include <playhead/content.h>

static uint64_t hash_after_adding(const ph_edit *creations, uint32_t count, uint32_t batch_size) {
    play_scene("[materials.old]\nroughness = 0.25\n" PLAIN("a", ""));
    for (uint32_t i = 0; i < count; i += batch_size)
        REQUIRE_OK(ph_session_add_content(session, NULL, creations + i, batch_size, &test_error));
    step_session(1);
    ph_value names;
    ph_world_names(world, "material", test_arena(), &names);
    uint32_t added_count = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        assert_string_not_equal(names.items[i].text, "invalid");
        added_count += strncmp(names.items[i].text, "new", 3) == 0;
    }
    assert_int_equal(added_count, 3);
    return ph_session_hash(session);
}

TEST(a_batch_skips_only_its_existing_repeated_and_invalid_entries) {
    const ph_value rough = ph_value_table(&(ph_member){"roughness", .value = PH_VALUE(0.75)}, 1);
    const ph_value unknown = ph_value_table(&(ph_member){"no_such_key", .value = PH_VALUE(1)}, 1);
    const ph_value empty = ph_value_table(NULL, 0);
    const ph_edit creations[] = {
        {"material:new1", "", rough},      {"material:old", "", rough},
        {"material:new2", "", empty},      {"material:new1", "", empty},
        {"material:invalid", "", unknown}, {"material:new3", "", rough},
    };
    const uint32_t count = PH_COUNT(creations);
    const uint64_t expected = hash_after_adding(creations, count, 1);
    assert_int_equal(hash_after_adding(creations, count, 3), expected);
    assert_int_equal(hash_after_adding(creations, count, count), expected);
}
