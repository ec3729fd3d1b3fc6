#include "workload.h"

#include "base/strings.h"

#include <err.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PILE_SPACING 1.2f

ph_vec3 crowd_position(uint32_t index) {
    const uint32_t group = index / CROWD_GROUP_SIZE;
    const uint32_t child = index % CROWD_GROUP_SIZE;
    const uint32_t row = child ? child / 10 : group / 32;
    if (child) return ph_v3((float)(child % 10) * 1.5f, 1, (float)row * 1.5f);
    return ph_v3((float)(group % 32) * 20, 0, (float)row * 20);
}

static uint32_t pile_side(uint32_t count) {
    return (uint32_t)ceil(sqrt((double)count / PILE_LAYERS));
}

ph_vec3 pile_position(uint32_t index, uint32_t count) {
    const uint32_t side = pile_side(count);
    const uint32_t layer = index / (side * side);
    const uint32_t row = index / side % side;
    const float shift = ((float)(layer % 2) - (float)side) / 2;
    const ph_vec3 cell = {(float)(index % side) + shift, (float)layer + 0.5f, (float)row + shift};
    return ph_vec3_scale(cell, PILE_SPACING);
}

ph_vec3 pile_floor_size(uint32_t count) {
    const float width = (float)pile_side(count) * PILE_SPACING + 40;
    return ph_v3(width, 1, width);
}

void workload_print(ph_buffer *text, const char *format, ...) {
    char formatted[512];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(formatted, sizeof formatted, format, arguments);
    va_end(arguments);
    ph_buffer_append(text, formatted, strlen(formatted));
}

static void print_vector(ph_buffer *text, const char *key, ph_vec3 v) {
    workload_print(text, "%s = [%.9g, %.9g, %.9g]\n", key, (double)v.x, (double)v.y, (double)v.z);
}

static void print_scene_header(ph_buffer *text, workload desc) {
    workload_print(text, "format = 1\n\n[camera]\nfar = 2000\n");
    if (desc.kind == WORKLOAD_CROWD) {
        workload_print(text, "at = [-40, 60, -40]\nlook_at = [60, 0, 60]\n");
        return;
    }
    const ph_vec3 size = pile_floor_size(desc.count);
    print_vector(text, "at", ph_v3(0, size.x / 2, size.x));
    workload_print(text, "\n[[object]]\nname = \"floor\"\nmesh = \"box\"\nat = [0, -0.5, 0]\n");
    print_vector(text, "scale", size);
    workload_print(text, "[object.body]\nkind = \"fixed\"\n");
}

static void print_object(ph_buffer *text, workload desc, uint32_t index) {
    workload_print(text, "\n[[object]]\nname = \"o%u\"\nmesh = \"box\"\n", index);
    if (desc.kind == WORKLOAD_CROWD) {
        const uint32_t parent = index - index % CROWD_GROUP_SIZE;
        if (parent != index) workload_print(text, "parent = \"o%u\"\n", parent);
        print_vector(text, "at", crowd_position(index));
    } else {
        print_vector(text, "at", pile_position(index, desc.count));
        workload_print(text, "[object.body]\n");
    }
    if (desc.component) workload_print(text, "[object.components.%s]\n", desc.component);
}

const char *workload_write_file(ph_arena *arena, const char *directory, const char *name,
                                ph_bytes bytes) {
    char *path = ph_arena_format(arena, "%s/%s", directory, name);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, 0777); // it may be there already; any other failure shows below
        *slash = '/';
    }
    // Written atomically, since parallel tests may share the file.
    const char *temporary_path = ph_arena_format(arena, "%s.%d", path, getpid());
    FILE *file = fopen(temporary_path, "wb");
    if (!file || fwrite(bytes.data, 1, bytes.size, file) != bytes.size || fclose(file) != 0 ||
        rename(temporary_path, path) != 0) {
        warn("can't write %s", path);
        abort();
    }
    return path;
}

const char *workload_write(ph_arena *arena, workload desc) {
    const char *directory = desc.directory;
    if (!directory) {
        directory = ph_arena_format(arena, WORKLOAD_DIR "/%s-%u-%s",
                                    desc.kind == WORKLOAD_CROWD ? "crowd" : "pile", desc.count,
                                    desc.component ? desc.component : "plain");
    }
    ph_buffer text = {0};
    workload_print(&text, "[project]\nscene = \"main.scene.toml\"\n");
    workload_write_file(arena, directory, "project.toml", ph_buffer_bytes(&text));

    text.size = 0;
    print_scene_header(&text, desc);
    for (uint32_t i = 0; i < desc.count; i++) print_object(&text, desc, i);
    const char *path =
        workload_write_file(arena, directory, "main.scene.toml", ph_buffer_bytes(&text));
    ph_buffer_free(&text);
    return path;
}
