// Naming a font while editing.
#include "editing/editing_fixture.h"

TEST(an_edit_loads_the_font_that_it_names_and_refuses_a_damaged_one) {
    const ph_bytes font = test_read(TRUETYPE_FONT);
    test_write_bytes("good.ttf", font);
    test_write_bytes("cut.ttf", (ph_bytes){font.data, font.size / 2});
    open_test_level("[materials.skin]\n");
    set_key("material:skin", "font", "'good.ttf'");
    const ph_error *error = expect_error(
        PH_MALFORMED, "set", "{'target': 'material:skin', 'key': 'font', 'value': 'cut.ttf'}");
    assert_contains(error->message, "\"cut.ttf\": the font is truncated");
    assert_value("material:skin", "font", "'good.ttf'");
    workbench_fixture_close();
}
