// OBJ and FBX, through Assimp.
#ifndef PH_ASSIMP_IMPORT_H
#define PH_ASSIMP_IMPORT_H

#include "core/asset/model_builder.h"

struct aiScene;

// assimp_import.c. The extension of the builder's `request->path` gives the format.
void assimp_import_model(model_builder *b, ph_bytes file);

// assimp_file.c

// NULL on failure. Release the result with aiReleaseImport.
const struct aiScene *assimp_parse_file(model_builder *b, ph_bytes file);
// Reads a material library or a texture. If that fails, it warns and returns false.
bool assimp_read_side_file(model_builder *b, const char *path, ph_bytes *bytes);

// assimp_material.c. Adds the scene's materials, with the same indices.
void assimp_add_materials(model_builder *b, const struct aiScene *scene);

#endif
