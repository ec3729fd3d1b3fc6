#include "editor/widgets/widget_map.h"

#include "base/value_literals.h"

#include <playhead/json.h>

#include <stdio.h>

void widget_map_add(void *context, const char *area, const char *name, ui_rect rect, bool enabled) {
    widget_map *map = context;
    if (!map->path) return;
    const ph_value widget =
        TABLE(&map->frame, MEMBER("x", ph_value_integer(lroundf(rect.x * map->zoom))),
              MEMBER("y", ph_value_integer(lroundf(rect.y * map->zoom))),
              MEMBER("width", ph_value_integer(lroundf(rect.width * map->zoom))),
              MEMBER("height", ph_value_integer(lroundf(rect.height * map->zoom))),
              MEMBER("enabled", ph_value_bool(enabled)));
    const char *key =
        ph_arena_format(&map->frame, "%s%s%s", area, name ? "/" : "", name ? name : "");
    ARRAY_PUSH(map->widgets, (ph_member){.key = key, .value = widget});
}

static bool replace_file(widget_map *map, const ph_buffer *text) {
    const char *temporary_path = ph_arena_format(&map->frame, "%s.new", map->path);
    FILE *file = fopen(temporary_path, "we");
    if (!file) return false;
    const bool succeeded = fwrite(text->data, text->size, 1, file) == 1;
    return fclose(file) == 0 && succeeded && rename(temporary_path, map->path) == 0;
}

void widget_map_publish(widget_map *map) {
    if (!map->path) return;
    const ph_value table = ph_value_table(map->widgets.items, map->widgets.count);
    ph_buffer text = {0};
    ph_json_write(&table, &text);
    const bool same =
        text.size == map->written.size && memcmp(text.data, map->written.data, text.size) == 0;
    if (!same && !replace_file(map, &text)) {
        perror(map->path);
        map->path = NULL;
    }
    ph_buffer_free(&map->written);
    map->written = text;
    map->widgets.count = 0;
    ph_arena_reset(&map->frame);
}

void widget_map_free(widget_map *map) {
    ph_arena_free(&map->frame);
    ph_buffer_free(&map->written);
    ARRAY_FREE(map->widgets);
}
