// Limits on a project's files, documented in docs/limits.md.
#ifndef PH_SCENE_LIMITS_H
#define PH_SCENE_LIMITS_H

enum {
    MAX_PATH_BYTES = 1024,
    MAX_ASSET_BYTES = 1 << 30,
    MAX_TOML_VALUES = 1 << 24, // in one file
    MAX_NESTING = 24,          // of arrays and tables, and the parts of a dotted key
    MAX_FILES = 1 << 16,
    MAX_FILE_DEPTH = 64,       // of includes and nested prefabs
    MAX_EXPANSION = 1 << 26,   // values after expanding all prefab instances
    MAX_CYCLE_STEPS = 1 << 26, // steps spent detecting parent cycles
    MAX_OVERRIDES = 256,       // per table
    MAX_MESH_PARTS = 1 << 22,  // of all meshes
    MAX_SEARCHED_ENTRIES =
        1 << 17, // directory entries visited when searching for scenes and prefabs
    MAX_DIRECTORY_DEPTH = 32,
    MAX_PINNED_PREFABS = 1 << 12,
    MAX_TERRAINS = 64,
    MAX_SAMPLES = 4500000, // of all terrains
};

#endif
