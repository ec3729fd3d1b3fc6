// Copies docs/scene-files.md from standard input to standard output, regenerating its key reference
// from the loader's type descriptions.
#include "core/scene/sections.h"

#include "base/strings.h"

#define MARK "<!-- `make docs` writes all that follows, from the type descriptions. -->\n"

static uint32_t count_axes(const ph_field *field) {
    const ph_type *type = field->type;
    const bool is_vector = type->kind == PH_KIND_VECTOR || type->kind == PH_KIND_COLOR;
    return is_vector ? type->size / (uint32_t)sizeof(float) : PH_MAX(field->count, 1);
}

static const char *get_type_label(const ph_type *type) {
    if (type == &ph_type_ph_image_id) return "image file";
    if (type == &ph_type_ph_mesh_id) return "mesh";
    if (type == &ph_type_ph_material_id) return "material";
    if (type == &ph_type_ph_layer_id) return "layer";
    switch (type->kind) {
    case PH_KIND_BOOL: return "bool";
    case PH_KIND_INT:
    case PH_KIND_UINT: return "integer";
    case PH_KIND_TEXT: return "text";
    case PH_KIND_OBJECT: return "object";
    case PH_KIND_STRUCT: return "table";
    default: return "number";
    }
}

static void print_kind(const ph_field *field) {
    const ph_type *type = field->type;
    if (field->is_list) printf("list: ");
    for (uint32_t i = 0; i < type->option_count; i++)
        printf("%s`%s`", i ? ", " : "", type->options[i]);
    if (type->kind == PH_KIND_COLOR) {
        printf("colour");
    } else if (count_axes(field) > 1) {
        printf("%u %ss", count_axes(field), get_type_label(type));
    } else if (type->kind != PH_KIND_ENUM) {
        printf("%s", get_type_label(type));
    }
    if (field->flags & PH_UNIFORM) printf(", or one number");
    if (field->unit) printf(" (%s)", field->unit);
}

static void print_default(const ph_field *field) {
    const ph_type *type = field->type;
    const bool is_name = type->kind == PH_KIND_TEXT || type->kind == PH_KIND_OBJECT ||
                         type->kind == PH_KIND_REFERENCE;
    if (field->flags & PH_REQUIRED) {
        printf("required");
    } else if (field->is_list || is_name) {
        printf("none");
    } else if (type->kind == PH_KIND_ENUM) {
        printf("`%s`", type->options[(int)field->initial[0]]);
    } else if (type->kind == PH_KIND_BOOL) {
        printf("%s", field->initial[0] != 0 ? "true" : "false");
    } else {
        const uint32_t axes = count_axes(field);
        for (uint32_t i = 0; i < axes; i++)
            printf("%s%g", i ? ", " : axes > 1 ? "[" : "", field->initial[field->count ? 0 : i]);
        if (axes > 1) printf("]");
    }
}

static void print_range(ph_range range) {
    if (!range.bounded) return;
    if (isfinite(range.max)) {
        printf("%s%.10g to %.10g", range.excludes_min ? "above " : "", range.min, range.max);
    } else {
        printf(range.excludes_min ? "above %g" : "%g or more", range.min);
    }
}

static void print_fields(const char *prefix, const ph_type *type) {
    for (const ph_field *field = type->fields; field != type->fields + type->field_count; field++) {
        if (field->flags & PH_RUNTIME) continue;
        if (field->type == &ph_type_ph_parameters) {
            printf("| `%s%s` | table of [uniforms' values](shaders.md#uniforms) | none |  |\n",
                   prefix, field->key);
            continue;
        }
        if (field->type->kind == PH_KIND_STRUCT) {
            char inner[128];
            text_format(inner, sizeof inner, "%s%s%s.", prefix, field->key,
                        field->is_list ? "[]" : "");
            print_fields(field->flags & PH_INLINE ? prefix : inner, field->type);
            continue;
        }
        printf("| `%s%s`%s | ", prefix, field->key, field->flags & PH_NOT_LIVE ? " †" : "");
        print_kind(field);
        printf(" | ");
        print_default(field);
        printf(" | ");
        print_range(field->range);
        printf(" |\n");
    }
}

static void print_keys(const char *prefix, const char *const *keys, uint32_t max_count) {
    uint32_t listed = 0;
    for (uint32_t i = 0; i < max_count && keys[i]; i++) {
        if (text_equal(keys[i], "id") || text_equal(keys[i], "authoring")) continue;
        printf("%s%s`%s`", listed ? "" : "\n", listed ? ", " : prefix, keys[i]);
        listed++;
    }
    if (listed > 0) printf(".\n");
}

static void print_table(const ph_type *type) {
    printf("\n| Key | Value | Default | Range |\n|---|---|---|---|\n");
    print_fields("", type);
}

static void print_section(const section *s) {
    const bool is_listed = s->form == FORM_LISTED;
    printf("\n### `%s%s%s`\n", is_listed ? "[[" : "[", s->key,
           is_listed               ? "]]"
           : s->form == FORM_KEYED ? ".NAME]"
                                   : "]");
    if (s->type) print_table(s->type);
    print_keys(s->type ? "Also " : "It has ", s->other_keys, s->first_unrendered);
    print_keys("Accepted, not drawn: ", s->other_keys + s->first_unrendered, UINT32_MAX);
}

int main(void) {
    char line[1024] = "";
    while (!text_equal(line, MARK) && fgets(line, sizeof line, stdin)) fputs(line, stdout);
    if (!text_equal(line, MARK)) return 1;
    for (section_id id = 0; id < SECTION_LAYER; id++) {
        print_section(&sections[id]);
        for (uint32_t i = 0; id == SECTION_OBJECT && i < BUILTIN_COMPONENT_COUNT; i++) {
            printf("\n### `[%s]`\n", builtin_components[i]->file_key);
            print_table(builtin_components[i]->type);
            print_keys("Also ", KEYS(component_get_alias(builtin_components[i])), UINT32_MAX);
        }
    }
    return 0;
}
