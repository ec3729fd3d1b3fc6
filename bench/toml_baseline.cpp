#include "toml_baseline.h"

#define TOML_FLOAT_CHARCONV 1
#include <toml++/toml.h>

size_t bare_toml_objects(const char *path) {
    const toml::table root = toml::parse_file(path);
    return root["object"].as_array()->size();
}
