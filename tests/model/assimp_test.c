// OBJ and FBX models.
#include "model/gltf_writer.h"

static const char quad_obj[] = "mtllib quad.mtl\no quad\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                               "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl paint\nf 1/1 2/2 3/3 4/4\n";

TEST(an_obj_model_has_its_material_and_texture) {
    test_write("models/quad.OBJ", quad_obj);
    test_write("models/quad.mtl", "newmtl paint\nKd 0.8 0.8 0.8\nmap_Kd -clamp on ..\\map.png\n");
    write_image("map.png", "r/b");
    play_scene(MODEL_FILE("models/quad.OBJ", "") FRONT_VIEW BLACK_SKY SUN("0, 0, 1"));
    const rendered_image p = render_linear();
    assert_color(sample_at(p, 0, 0.8f, 0), 1, 0, 0, 0.05);
    assert_color(sample_at(p, 0, -0.8f, 0), 0, 0, 1, 0.05);
}

TEST(an_unusable_side_file_is_a_warning_and_a_damaged_model_an_error) {
    test_write("quad.obj", quad_obj);
    assert_contains(get_first_problem(MODEL_FILE("quad.obj", ""), PH_WARNING).message, "quad.mtl");
    test_write("quad.mtl", "newmtl paint\nmap_Kd map.bmp\n");
    test_write("map.bmp", "BM");
    assert_contains(get_first_problem(MODEL_FILE("quad.obj", ""), PH_WARNING).message, "map.bmp");
    test_write("quad.obj", "o triangle\nv 0 0 0\nv 1 0 0\nf 1 2 9\n");
    assert_contains(get_first_problem(MODEL_FILE("quad.obj", ""), PH_ERROR).message, "damaged");
}

// A green triangle, in centimetres, that slides 3 m along X in a second.
static const char triangle_fbx[] =
    "; FBX 7.4.0 project file\n"
    "FBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
    "GlobalSettings: {\nProperties70: {\nP: \"UnitScaleFactor\", \"double\", \"Number\", "
    "\"\",1\n}\n}\n"
    "Objects: {\n"
    "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,100,0,0,0,200,0\n}\n"
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"
    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
    "Model: 2, \"Model::sail\", \"Mesh\" {\nProperties70: {\n}\n}\n"
    "Material: 3, \"Material::green\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n"
    "P: \"DiffuseColor\", \"Color\", \"\", \"A\",0,0.5,0\n}\n}\n"
    "AnimationStack: 4, \"AnimStack::slide\", \"\" {\n}\n"
    "AnimationLayer: 5, \"AnimLayer::\", \"\" {\n}\n"
    "AnimationCurveNode: 6, \"AnimCurveNode::T\", \"\" {\n}\n"
    "AnimationCurve: 7, \"AnimCurve::\", \"\" {\nKeyTime: *2 {\na: 0,46186158000\n}\n"
    "KeyValueFloat: *2 {\na: 0,300\n}\n}\n}\n"
    "Connections: {\nC: \"OO\",2,0\nC: \"OO\",1,2\nC: \"OO\",3,2\nC: \"OO\",5,4\nC: \"OO\",6,5\n"
    "C: \"OP\",6,2,\"Lcl Translation\"\nC: \"OP\",7,6,\"d|X\"\n}\n";

TEST(an_fbx_model_is_in_metres_and_has_its_material_and_clip) {
    test_write("sail.fbx", triangle_fbx);
    play_scene(MODEL_FILE("sail.fbx", "animation.clip = \"slide\""));
    const ph_mesh *mesh = get_model_mesh();
    assert_bounds(mesh->bounds, 0, 0, 1, 2);
    assert_color(ph_session_frame(session)->materials[mesh->parts[0].material.id - 1].base, 0, 0.5,
                 0, 1e-6);
    step_session(30);
    assert_near(ph_animation_joint(world, require_object("model"), "sail").m[0][3], 1.5, 1e-3);
}
