#include "examples/example_fixture.h"
#include "scene/scene_fixture.h"

#define PAGE SOURCE_DIR "/docs/scene-files.md"

TEST(the_key_reference_is_current) {
    const command_result difference = run_command("\"$BUILD/tests/key_reference\" < '" PAGE
                                                  "' > made.md && diff '" PAGE "' made.md");
    if (difference.status != 0) FAIL("run `make docs`:\n%.2000s", difference.output);
}

// Each starts with a comment that names its file.
TEST(the_examples_on_that_page_make_a_project_without_a_problem) {
    static const char opening[] = "```toml\n# ";
    uint32_t files = 0;
    for (const char *at = (const char *)test_read(PAGE).data; (at = strstr(at, opening)); files++) {
        at += strlen(opening);
        const char *text = strchr(at, '\n');
        test_write(ph_arena_text(test_arena(), at, (size_t)(text - at)),
                   ph_arena_text(test_arena(), text, (size_t)(strstr(text, "```") - text)));
    }
    assert_true(files >= 4);
    ph_problems problems = {0};
    ph_scene_check(test_directory(), &problems);
    assert_string_equal(drain_problems(&problems), "");
}
