// One scene in equivalent TOML syntaxes and text encodings. Each loads the same, and an edit
// changes only its own value.
#include "workbench/workbench_fixture.h"

#define NAME "Ærø 木箱 ящик"

static const char canonical[] =
    "[camera]\nfov = 30.0\n\n"
    "[[object]]\nname = \"" NAME "\"\nmesh = \"box\"\nat = [0.0, 16.0, 0.0]\n\n"
    "[object.body]\ndensity = 2.0\nfriction = 0.25\n";

static const char *const syntax_variants[] = {
    "camera.fov = 30\n[[object]]\nname = '" NAME
    "'\nmesh = 'box'\nat = [0, 16, 0]\nbody.density = 2\nbody . friction = 0.25\n",
    "camera = { fov = 3e1 }\nobject = [{ name = \"" NAME
    "\", mesh = \"box\", at = [+0, 0x10, 0], body = { density = 2, friction = 0.25 } }]\n",
    "[[ \"object\" ]] # é\n'name' = \"\"\"\n\\u00c6rø \\\n  木箱 ящик\"\"\"\n\"mesh\" = "
    "'''box'''\nat = [\n  0, # x\n  1_6,\n  0,\n]\n"
    "[ 'camera' ]\n\"fov\" = 30.000\n[object.\"body\"]\n\"friction\" = 0.25 # friction = "
    "1\ndensity = 2\n",
    canonical,
};

static const char *replace_all(const char *text, const char *old, const char *new) {
    const char *found = strstr(text, old);
    if (!found) return text;
    return ph_arena_format(test_arena(), "%.*s%s%s", (int)(found - text), text, new,
                           replace_all(found + strlen(old), old, new));
}

enum { BYTE_ORDER_MARK = 1, CRLF = 2, TABS = 4, NO_LAST_NEWLINE = 8, ALL_TEXT_FLAGS = 15 };

static const char *apply_text_flags(const char *text, uint32_t text_flags) {
    text = ph_arena_text(test_arena(), text, strlen(text) - (text_flags & NO_LAST_NEWLINE ? 1 : 0));
    if (text_flags & TABS) text = replace_all(replace_all(text, " = ", "\t=\t"), "\n[", "\t\n\t[");
    if (text_flags & CRLF) text = replace_all(text, "\n", "\r\n");
    return ph_arena_format(test_arena(), "%s%s", text_flags & BYTE_ORDER_MARK ? "\xef\xbb\xbf" : "",
                           text);
}

static uint64_t open_text(const char *text) {
    workbench_fixture_open((ph_workbench_desc){.path = test_write("Ærø scene.scene.toml", text)});
    return get_status()->hash;
}

static const char *set_and_save(const char *key, const char *value) {
    call_command("set", ph_arena_format(test_arena(),
                                        "{\"target\": \"object:" NAME
                                        "\", \"key\": \"%s\", \"value\": %s}",
                                        key, value));
    call_command("save", NULL);
    return (const char *)test_read(test_path("Ærø scene.scene.toml")).data;
}

TEST(every_syntax_and_encoding_gives_the_clean_scene_before_and_after_an_edit) {
    const uint64_t hash = open_text(canonical);
    set_and_save("body.friction", "0.75");
    const uint64_t edited_hash = open_text(set_and_save("body.ccd", "true"));
    for (size_t i = 0; i < PH_COUNT(syntax_variants); i++) {
        for (uint32_t text_flags = 0; text_flags <= ALL_TEXT_FLAGS; text_flags++) {
            const char *text = apply_text_flags(syntax_variants[i], text_flags);
            assert_int_equal(open_text(text), hash);
            assert_string_equal(set_and_save("body.friction", "0.75"),
                                replace_all(text, "0.25", "0.75"));
            const char *longer = set_and_save("body.ccd", "true");
            assert_int_equal(open_text(longer), edited_hash);
            if (text_flags & CRLF) assert_null(strchr(replace_all(longer, "\r\n", ""), '\n'));
        }
    }
    workbench_fixture_close();
}

#define HUT "[[object]]\nname = 'hut'\nprefab = 'hut.prefab.toml'\n"
#define LIGHT(name, rest) "[[light]]\nname = '" name "'\nposition = [0, 1, 0]\n" rest "\n"

TEST(a_value_is_found_among_its_neighbours_in_every_spelling) {
    static const struct {
        const char *target, *key, *text;
    } cases[] = {
        {"object:hut/door", "body.friction",
         HUT "set = {'door.scale' = 2, 'door.body'.density = 3, door.body.friction = 0.25}\n"},
        {"object:hut/door", "body.friction",
         HUT "set.door.scale = 2\nset.door.'body.friction' = 0.25\n"},
        {"object:hut/door", "body.friction",
         HUT "[object.set.door]\nscale = 2\n[camera]\n[object.set.'door.body']\nfriction = 0.25\n"},
        {"light:b", "intensity",
         LIGHT("a", "intensity = 1") HUT LIGHT("b", "intensity = 0.25")
             LIGHT("c", "intensity = 3")},
        {"light:b", "intensity",
         "light = [{name = 'a', position = [0, 1, 0], intensity = 1},\n"
         "         {name = 'b', position = [0, 1, 0], intensity = 0.25}]\n"},
        {"material:b", "roughness",
         "materials = {a.roughness = 1, b.metalness = 1, b.roughness = 0.25}\n"},
        {"material:b", "roughness",
         "[materials]\nb.metalness = 1\na.roughness = 1\nb.roughness = 0.25\n"},
    };
    test_write("hut.prefab.toml", "[[object]]\nname = 'door'\nmesh = 'box'\nbody = {}\n");
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        open_text(cases[i].text);
        call_command("set",
                     ph_arena_format(test_arena(),
                                     "{\"target\": \"%s\", \"key\": \"%s\", \"value\": 0.75}",
                                     cases[i].target, cases[i].key));
        call_command("save", NULL);
        assert_string_equal((const char *)test_read(test_path("Ærø scene.scene.toml")).data,
                            replace_all(cases[i].text, "0.25", "0.75"));
    }
    workbench_fixture_close();
}
