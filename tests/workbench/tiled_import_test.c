#include "workbench/workbench_fixture.h"

#include "support/json_helpers.h"

#include <png.h>
#include <zstd.h>

#define ZLIB_CONST
#include <zlib.h>

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)
#define TMX(attributes, content)                                                                   \
    "<?xml version='1.0'?><map orientation='orthogonal' width='3' height='2' tilewidth='8' "       \
    "tileheight='8' " attributes "><tileset firstgid='1' source='sets/land.tsx'/>" content         \
    "</map>"
#define TMX_LAYER(data) TMX("", "<layer name='map' width='3' height='2'>" data "</layer>")
#define TMJ(layer)                                                                                 \
    "{\"type\": \"map\", \"orientation\": \"orthogonal\", \"width\": 3, \"height\": 2, "           \
    "\"tilewidth\": 8, \"tileheight\": 8, \"tilesets\": [{\"firstgid\": 1, \"name\": \"land\", "   \
    "\"image\": \"sets/land.png\", \"tilewidth\": 8, \"tileheight\": 8, \"margin\": 1, "           \
    "\"spacing\": 2}], \"layers\": [{\"type\": \"tilelayer\", \"name\": \"map\", \"width\": 3, "   \
    "\"height\": 2, " layer "}]}"

enum { SHEET_SIDE = 20 }; // 2 × 2 tiles of 8 pixels, with a margin of 1 and a spacing of 2

static const uint32_t layer_ids[] = {1, 0, 0x80000002, 4, 4, 0xa0000001};

// The bottom right quarter is transparent.
static void write_sheet(const char *name) {
    uint8_t pixels[SHEET_SIDE][SHEET_SIDE][4], file[4096];
    memset(pixels, 0xff, sizeof pixels);
    for (int y = SHEET_SIDE / 2; y < SHEET_SIDE; y++)
        memset(pixels[y][SHEET_SIDE / 2], 0, sizeof pixels[y] / 2);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = SHEET_SIDE,
                     .height = SHEET_SIDE,
                     .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = sizeof file;
    REQUIRE(png_image_write_to_memory(&png, file, &size, 0, pixels, 0, NULL));
    test_write_bytes(name, (ph_bytes){file, size});
}

// The project is in game/, and the maps are outside it.
static void open_project(void) {
    write_sheet("sets/land.png");
    test_write("sets/land.tsx", "<tileset name='land' tilewidth='8' tileheight='8' margin='1' "
                                "spacing='2'><image source='land.png'/>"
                                "<tile id='0' type='ledge'><objectgroup><object x='0' y='0' "
                                "width='8' height='2'/></objectgroup></tile>"
                                "<tile id='1'><objectgroup><object x='0' y='8'><polygon "
                                "points='0,0 8,0 8,-8'/></object></objectgroup></tile>"
                                "<tile id='2'><animation><frame tileid='2' duration='200'/><frame "
                                "tileid='3' duration='100'/></animation></tile>"
                                "</tileset>");
    workbench_fixture_open(
        (ph_workbench_desc){.path = test_write("game/main.scene.toml",
                                               "[[object]]\nname = 'ball'\nmesh = 'sphere'\nscale "
                                               "= 0.2\nat = [0.5, 3, 0]\nbody = {}\n")});
}

static const char *write_map(const char *text) {
    return FORMAT("{\"path\": \"%s\"}",
                  test_write(text[0] == '{' ? "level.tmj" : "level.tmx", text));
}

static const ph_value *get_key(const char *target, const char *key) {
    return call_command("get", FORMAT("{\"target\": \"%s\", \"key\": \"%s\"}", target, key));
}

static void assert_vector(const char *target, const char *key, double x, double y) {
    assert_near(require_number_at(get_key(target, key), "0"), x, 0.01);
    assert_near(require_number_at(get_key(target, key), "1"), y, 0.01);
}

static const char *encode_base64(const void *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    char *text = ph_arena_alloc(test_arena(), 2 * size + 4), *end = text;
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        const uint32_t pair =
            (uint32_t)bytes[bit / 8] << 8 | (bit / 8 + 1 < size ? bytes[bit / 8 + 1] : 0);
        *end++ = digits[pair >> (10 - bit % 8) & 63];
    }
    while ((end - text) % 4 != 0) *end++ = '=';
    return text;
}

static const char *encode_layer(const char *compression) {
    uint8_t packed[256];
    if (!compression[0]) return encode_base64(layer_ids, sizeof layer_ids);
    if (strcmp(compression, "zstd") == 0)
        return encode_base64(packed,
                             ZSTD_compress(packed, sizeof packed, layer_ids, sizeof layer_ids, 1));
    z_stream stream = {.next_in = (const uint8_t *)layer_ids,
                       .avail_in = sizeof layer_ids,
                       .next_out = packed,
                       .avail_out = sizeof packed};
    const int window_bits = strcmp(compression, "gzip") == 0 ? MAX_WBITS + 16 : MAX_WBITS;
    REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, window_bits, 8, Z_DEFAULT_STRATEGY) == Z_OK);
    REQUIRE(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    deflateEnd(&stream);
    return encode_base64(packed, stream.total_out);
}

static void check_layer_import(const char *map) {
    call_command("import_tiled", write_map(map));
    assert_vector("object:map[0,1]/tile", "position", 0.5, 1.5);
    assert_vector("object:map[1,0]/tile", "region", 11.0 / SHEET_SIDE, 11.0 / SHEET_SIDE);
    assert_string_equal(get_key("tile:map[1,1]", "prefab")->text, "");
    assert_true(get_key("object:map[2,1]/tile", "flip_x")->boolean);
    // The diagonal and horizontal flips together are a quarter turn clockwise.
    assert_near(require_number_at(get_key("object:map[2,0]/tile", "rotate"), "2"), 90, 0);
    assert_true(get_key("object:map[2,0]/tile", "flip_x")->boolean &&
                get_key("object:map[2,0]/tile", "flip_y")->boolean);
    call_command("undo", NULL);
    assert_false(get_status()->unsaved);
}

TEST(every_encoding_of_both_formats_gives_the_same_tiles_in_one_undo_step) {
    open_project();
    check_layer_import(
        TMX_LAYER("<data encoding='csv'>\n1,0,2147483650,\n4,4,2684354561\n</data>"));
    check_layer_import(TMX_LAYER("<data><tile gid='1'/><tile/><tile gid='2147483650'/><tile "
                                 "gid='4'/><tile gid='4'/><tile gid='2684354561'/></data>"));
    check_layer_import(TMJ("\"data\": [1, 0, 2147483650, 4, 4, 2684354561]"));
    check_layer_import(
        FORMAT(TMJ("\"encoding\": \"base64\", \"compression\": \"zstd\", \"data\": \"%s\""),
               encode_layer("zstd")));
    static const char *const methods[] = {"", "zlib", "gzip"};
    for (size_t i = 0; i < PH_COUNT(methods); i++)
        check_layer_import(
            FORMAT(TMX_LAYER("<data encoding='base64' compression='%s'>\n  %s\n</data>"),
                   methods[i], encode_layer(methods[i])));
    // No import wrote over the files of an earlier one.
    assert_int_equal(count_files(test_path("game")), 8);
    workbench_fixture_close();
}

TEST(chunks_groups_objects_and_templates_are_placed_and_tile_shapes_collide) {
    open_project();
    test_write("crate.tx", "<template><tileset firstgid='7' source='sets/land.tsx'/><object "
                           "name='crate' gid='7' width='16' height='8'/></template>");
    call_command(
        "import_tiled",
        write_map(
            TMX("infinite='1'",
                "<layer name='map'><data encoding='csv'><chunk x='0' y='0' width='2' "
                "height='1'>1,3</chunk>"
                "<chunk x='-16' y='16' width='2' height='1'>2,2684354561</chunk></data></layer>"
                "<layer name='empty' width='3' height='2'><data encoding='csv'/></layer>"
                "<group offsetx='8'><objectgroup>"
                "<object name='exit' type='door' x='0' y='0' width='16' "
                "height='8'><properties><property name='level' type='int' "
                "value='2'/></properties></object>"
                "<object name='ball' x='8' y='16'><point/></object><object template='crate.tx' "
                "x='16' y='16'/>"
                "<object name='pool' x='96'><polygon points='0,0 8,0 8,8 0,8'/></object>"
                "</objectgroup><objectgroup name='Collision'><object id='9' x='40' y='0' width='8' "
                "height='8'><ellipse/></object></objectgroup></group>")));
    assert_vector("object:map[-16,-15]", "position", -15.5, -14.5);
    assert_string_equal(get_key("object:map[-16,-15]/collider", "body.shape")->text, "hull");
    // The quarter turn takes the ledge from the top to the right.
    assert_vector("object:map[-15,-15]/collider", "at", 0.375, 0);
    assert_vector("object:map[-15,-15]/collider", "body.half", 0.125, 0.5);
    assert_int_equal(get_key("object:map[1,1]/tile", "animation.frames")->count, 3);
    assert_vector("object:exit", "position", 2, 1.5);
    assert_vector("object:exit", "trigger.half", 1, 0.5);
    assert_string_equal(require_text_at(get_key("object:exit", "tags"), "0"), "door");
    assert_vector("object:ball-2", "position", 2, 0);
    assert_vector("object:crate", "position", 4, 0.5);
    assert_vector("object:crate/collider", "body.half", 1, 0.125);
    assert_string_equal(get_key("object:object-9", "body.kind")->text, "fixed");
    assert_string_equal(get_key("object:pool", "trigger.shape")->text, "hull");

    call_command("save", NULL);
    assert_contains((const char *)test_read(test_path("game/main.scene.toml")).data, "level = 2\n");
    call_command("play", "{\"paused\": true}");
    step_ticks(90);
    assert_vector("object:ball", "at", 0.5, 2.1);
    workbench_fixture_close();
}

TEST(a_failed_import_names_its_cause_and_leaves_nothing) {
    open_project();
    static const struct {
        ph_status code;
        const char *map, *message;
    } cases[] = {
        {PH_MALFORMED, "<map><layer></map>", "invalid XML"},
        {PH_MALFORMED, "<tileset/>", "expected a Tiled map"},
        {PH_UNSUPPORTED, "<map orientation='isometric'/>", "expected orthogonal"},
        {PH_MISSING, TMX("", "<tileset firstgid='9' source='gone.tsx'/>"), ""},
        {PH_MALFORMED, TMX_LAYER("<data encoding='csv'>1,2</data>"), "fewer tiles"},
        {PH_MALFORMED, TMX_LAYER("<data encoding='csv'>1,1,1,1,1,5</data>"), "has no tile 4"},
        {PH_MALFORMED, TMX_LAYER("<data encoding='base64' compression='zlib'>AAAA</data>"),
         "corrupt"},
        {PH_MALFORMED, TMX("", "<imagelayer><image source='level.tmx'/></imagelayer>"),
         "PNG or JPEG"},
        {PH_TOO_BIG, TMX("", "<layer width='99999' height='99999'/>"), "at most"},
        {PH_UNSUPPORTED,
         TMX("", "<objectgroup><object name='bay'><polygon points='0,0 8,0 8,8 4,2 0,8'/></object>"
                 "</objectgroup>"),
         "\"bay\" is concave, and a trigger must be convex"},
        // The files are on disk by the time that this one fails.
        {PH_UNREADABLE,
         TMX("", "<objectgroup><object gid='1'/><object><properties><property name='prefab' "
                 "value='gone.prefab.toml'/></properties></object></objectgroup>"),
         "gone.prefab.toml"},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        assert_contains(
            expect_rejection(cases[i].code, "import_tiled", write_map(cases[i].map))->error.message,
            cases[i].message);
        assert_int_equal(count_files(test_path("game")), 1);
        assert_false(get_status()->unsaved);
    }
    workbench_fixture_close();
}

TEST(an_image_is_cut_into_the_tiles_that_are_not_blank_which_can_be_painted_during_play) {
    write_sheet("game/sheet.png");
    open_project();
    call_command(
        "create",
        "{\"kind\": \"tiles\", \"name\": \"map\", \"value\": {\"origin\": [0.5, 0.5, 0]}}");
    expect_rejection(PH_OUT_OF_RANGE, "add_tiles", "{\"image\": \"sheet.png\", \"width\": 32}");
    call_command("play", "{\"paused\": true}");
    const ph_value *added =
        call_command("add_tiles", "{\"image\": \"sheet.png\", \"width\": 10, \"solid\": true}");
    assert_int_equal(ph_value_member(added, "prefabs")->count, 3);
    assert_int_equal(ph_value_at(call_command("tile_maps", NULL), "0.palette")->count, 3);
    call_command("paint",
                 FORMAT("{\"at\": [0, 0], \"tile\": \"%s\"}", require_text_at(added, "prefabs.2")));
    step_ticks(90);
    assert_vector("object:ball", "at", 0.5, 1.1);
    workbench_fixture_close();
}
