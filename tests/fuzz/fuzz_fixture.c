#include "fuzz/fuzz_fixture.h"

#include <playhead/playhead.h>

// The files use every syntax that TOML allows.
const seed_file seed_files[SEED_FILE_COUNT] = {
    {"main.scene.toml",
     "format = 1 # the fair\n"
     "materials = ['materials.toml']\n"
     "fallback = 'clay'\n"
     "physics = { substeps = 1, gravity = [0, -9, 0] }\n"
     "sun.hour = 9\n"
     "sun.\"day\" = 100\n"
     "[camera]\n\tat = [\n  0, # across\n  4.0,\n  1e1,\n]\n"
     "[mesh.gem]\nfile = 'gem.gltf'\n"
     "[[object]]\nname = 'floor'\nmesh = 'box'\nscale = [9, 1, 9]\nbody = { kind = 'fixed', layer "
     "= 'world' }\n"
     "[[object]]\nname = \"gem é\"\nid = 'g'\nmesh = 'gem'\nat = [0, 1.2, 0]\ntags = "
     "['a']\nbody.shape = 'hull'\nbody.mass = 2\n"
     "[[object]]\n'name' = '''hero'''\nmesh = 'capsule'\nat = [2, 0.5, 0]\n[ object . character "
     "]\nradius = 0.3\n"
     "[object.components.walker]\npace = 2\n"
     "[[object]]\nname = 'hat'\nparent = 'hero'\nmesh = 'quad'\n"
     "[object.animation]\natlas = 'atlas.png'\ngrid = [2, 2]\nclip = 'spin'\nclips.spin = { from = "
     "0, to = 3 }\n"
     "[[object.animation.events]]\nname = 'step'\nframe = 1\n"
     "[[light]]\nname = 'lamp'\nposition = [0, 3, 0]\nintensity = 0x10\n"
     "[[object]]\nname = 'gate'\nrotate = [0, 0, +5]\ntrigger = { half = [1, 2, 1], mask = "
     "['world'] }\n"
     "[[object]]\nname = 'stall'\nprefab = 'crate.prefab.toml'\nat = [-2, 1, "
     "0]\n[object.set]\n\"box.body.density\" = 3\nbox.hidden = false\n"
     "[[tiles]]\nname = 'row'\norigin = [0, 1, -2]\npalette = { x = 'crate.prefab.toml' }\nrows = "
     "['x.x']\n"
     "[[mover]]\nname = 'swing'\nobjects = ['gate']\nkind = 'turn'\naxis = [0, 1, 0]\ntravel = [0, "
     "90]\n"
     "[[rig]]\nname = 'chase'\nkind = 'third-person'\ntarget = 'hero'\n"
     "[sound.knock]\nfile = 'knock.wav'\nobject = 'g'\nrange = 20\n"
     "[[terrain]]\nname = 'hills'\nat = [-4, 0, -4]\ntiles = [2, 1]\nsamples = 5"},
    {"crate.prefab.toml", "\xef\xbb\xbf[[object]]\r\nname = 'box'\r\nmesh = 'box'\r\nmaterial = "
                          "'wood'\r\n[object.body]\r\nfriction = 1\r\n"
                          "[[object]]\r\nname = 'lid'\r\nparent = 'box'\r\n"
                          "[[light]]\r\nname = 'glow'\r\nposition = [0, 1, 0]\r\nintensity = 2\r\n"
                          "[[mover]]\r\nname = 'flap'\r\nobjects = ['lid']\r\nkind = "
                          "'turn'\r\naxis = [1, 0, 0]\r\ntravel = [0, 30]\r\n"
                          "[sound.creak]\r\nfile = 'knock.wav'\r\nloop = true\r\n"},
    {"materials.toml", "[materials]\nclay = { base = 0.4 }\nwood.texture = 'atlas.png'\n"},
    {"project.toml", "[project]\nscene = 'main.scene.toml'\n[layers]\nworld = ['world']\n"
                     "[tunables.jump]\ntype = 'float'\ndefault = 1\nmax = 4\n"},
};

void write_seed_project(void) {
    for (int i = 0; i < SEED_FILE_COUNT; i++) test_write(seed_files[i].name, seed_files[i].text);
    test_write_bytes("gem.gltf", test_read(SOURCE_DIR "/examples/siege/pieces/gem.gltf"));
    test_write_bytes("atlas.png", test_read(SOURCE_DIR "/examples/gallery/images/sprites.png"));
    test_write_bytes("knock.wav", test_read(SOURCE_DIR "/templates/game/coin.wav"));
}

ph_scene *load_seed_project(void) {
    write_seed_project();
    ph_problems problems = {0};
    ph_scene *scene = ph_scene_load(test_directory(), &problems);
    if (!scene) FAIL("%s: %s", problems.items[0].error.key, problems.items[0].error.message);
    ph_problems_free(&problems);
    return scene;
}

const char *pick_random_target(void) {
    static const char *const targets[] = {"object:floor",
                                          "object:gem é",
                                          "object:g",
                                          "object:hero",
                                          "object:hat",
                                          "object:gate",
                                          "object:stall",
                                          "object:stall/box",
                                          "object:stall/lid",
                                          "object:row[0,0]",
                                          "object:row[2,0]/box",
                                          "light:lamp",
                                          "light:stall/glow",
                                          "mover:stall/flap",
                                          "sound:stall/creak",
                                          "mover:swing",
                                          "rig:chase",
                                          "sound:knock",
                                          "terrain:hills",
                                          "material:clay",
                                          "material:wood",
                                          "tunable:jump",
                                          "camera",
                                          "sun",
                                          "sky",
                                          "finish",
                                          "physics",
                                          "state",
                                          "mesh:gem",
                                          "object:hills[0,0]"};
    // Objects come first in `targets`. They are picked most often, since they have the most keys.
    return fuzz_random(20) ? targets[fuzz_random(fuzz_random(3) ? PH_COUNT(targets) : 11)]
                           : pick_edge_case_text();
}

const char *pick_random_key(ph_value table, ph_value *value, ph_arena *arena) {
    const char *key = "";
    while (table.count > 0 &&
           (!key[0] || fuzz_random(8) < (table.kind == PH_VALUE_TABLE ? 7 : 1))) {
        const uint32_t index = fuzz_random(table.count);
        const bool is_table = table.kind == PH_VALUE_TABLE;
        const char *part =
            is_table ? table.members[index].key : ph_arena_format(arena, "%u", index);
        key = ph_arena_format(arena, "%s%s%s", key, key[0] ? "." : "", part);
        table = is_table ? table.members[index].value : table.items[index];
    }
    *value = table;
    return key;
}

void run_smoke_play(const ph_scene *scene, ph_play_desc desc) {
    ph_session *session = ph_session_create(&(ph_session_desc){scene, .threads = 1}, &test_error);
    REQUIRE(session);
    desc.paused = true;
    if (ph_session_play(session, &desc, &test_error) == PH_OK)
        ph_session_step(session, 4, &test_error);
    ph_arena arena = {0};
    ph_world_dump(ph_session_world(session), &arena);
    ph_mesher *mesher = ph_mesher_create();
    ph_mesher_apply(mesher, ph_session_frame(session));
    ph_mesher_destroy(mesher);
    ph_arena_free(&arena);
    ph_session_destroy(session);
}
