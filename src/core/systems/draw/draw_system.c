#include "core/systems/builtin_systems.h"

#include "base/allocation.h"
#include "base/serialization.h"
#include "base/strings.h"
#include "core/systems/draw/canvas.h"

#include <stdio.h>

static void layer_clear(draw_layer *layer) {
    layer->lines.count = layer->sprites.count = layer->labels.count = layer->text.count = 0;
    layer->panels.count = layer->controls.count = layer->groups.count = 0;
}

static void layer_free(draw_layer *layer) {
    ARRAY_FREE(layer->lines);
    ARRAY_FREE(layer->sprites);
    ARRAY_FREE(layer->labels);
    ARRAY_FREE(layer->panels);
    ARRAY_FREE(layer->controls);
    ARRAY_FREE(layer->text);
    ARRAY_FREE(layer->groups);
}

#define APPEND(array, source, amount)                                                              \
    (ARRAY_RESERVE(array, (size_t)(array).count + (amount) + 1),                                   \
     (amount) ? memcpy((array).items + (array).count, source, (amount) * sizeof *(source)) : NULL, \
     (void)((array).count += (amount)))

static void layer_append(draw_layer *layer, const draw_layer *more) {
    for (uint32_t i = 0; i < more->controls.count; i++) {
        widget control = more->controls.items[i];
        control.panels_below += layer->panels.count;
        control.labels_below += layer->labels.count;
        ARRAY_PUSH(layer->controls, control);
    }
    for (uint32_t i = 0; i < more->panels.count; i++) {
        ph_panel panel = more->panels.items[i];
        panel.labels_below += layer->labels.count;
        ARRAY_PUSH(layer->panels, panel);
    }
    for (uint32_t i = 0; i < more->labels.count; i++) {
        ph_label label = more->labels.items[i];
        label.start += layer->text.count;
        ARRAY_PUSH(layer->labels, label);
    }
    APPEND(layer->text, more->text.items, more->text.count);
    APPEND(layer->lines, more->lines.items, more->lines.count);
    APPEND(layer->sprites, more->sprites.items, more->sprites.count);
}

static ph_status attach(ph_world *world, void **self, ph_error *err) {
    (void)world, (void)err;
    canvas *c = HEAP_NEW(canvas, 1);
    c->aspect = DEFAULT_ASPECT;
    *self = c;
    return PH_OK;
}

static void detach(void *self) {
    canvas *c = self;
    layer_free(&c->tick);
    layer_free(&c->frame);
    layer_free(&c->presented);
    ARRAY_FREE(c->bursts);
    ph_scene_release(c->newest);
    ph_shaper_destroy(c->shaper);
    free(c);
}

// Runs on the first draw call of a tick, so the order of the systems does not matter.
static void begin_tick_once(canvas *c, ph_world *world) {
    if (c->drawn_tick == ph_world_tick(world)) return;
    c->drawn_tick = ph_world_tick(world);
    layer_clear(&c->tick);
    c->bursts_this_tick = 0;
    particles_expire(c, ph_world_seconds(world));
}

void layer_publish_ui(const draw_layer *layer, ph_frame *frame) {
    frame->labels = layer->labels.items;
    frame->label_count = layer->labels.count;
    frame->panels = layer->panels.items;
    frame->panel_count = layer->panels.count;
    frame->text = layer->text.items;
    frame->text_size = layer->text.count;
}

canvas *draw_get_canvas(ph_world *world) { return ph_system_self(world, &draw_system); }

draw_layer *draw_get_presented(ph_world *world) { return &draw_get_canvas(world)->presented; }

void draw_begin_frame(ph_world *world, float aspect, const ph_scene *newest) {
    canvas *c = draw_get_canvas(world);
    ph_scene *previous = c->newest;
    c->aspect = aspect;
    c->newest = newest ? ph_scene_retain(newest) : NULL;
    ph_scene_release(previous);
}

static void present(ph_world *world, void *self, ph_frame *frame) {
    canvas *c = self;
    begin_tick_once(c, world);
    draw_layer *presented = &c->presented;
    layer_clear(presented);
    APPEND(presented->lines, frame->lines, frame->line_count); // lines from another system
    layer_append(presented, &c->tick);
    layer_append(presented, &c->frame);
    if (c->tick.groups.count > 0 || c->frame.groups.count > 0)
        world_fail(world, "ph_ui_begin", PH_WRONG_STATE, "no ph_ui_end follows it");
    layer_clear(&c->frame);
    // Resolved again for each frame, so that an edit of a skin also shows while paused.
    for (uint32_t i = 0; i < presented->labels.count; i++)
        label_resolve_fonts(&presented->labels.items[i], world);
    particles_present(c, frame->seconds);
    frame->lines = presented->lines.items;
    frame->line_count = presented->lines.count;
    frame->sprites = presented->sprites.items;
    frame->sprite_count = presented->sprites.count;
    layer_publish_ui(presented, frame);
}

#define WRITE_ARRAY(out, array)                                                                    \
    wire_write_bytes(out, (array).items, (array).count * sizeof *(array).items)
#define GET_ARRAY(in, array)                                                                       \
    do {                                                                                           \
        const ph_bytes bytes = wire_read_bytes(in);                                                \
        (array).count = (uint32_t)(bytes.size / sizeof *(array).items);                            \
        ARRAY_RESERVE(array, (array).count);                                                       \
        if (bytes.data && (array).count)                                                           \
            memcpy((array).items, bytes.data, (array).count * sizeof *(array).items);              \
    } while (0)

// Saved so that a seek reproduces the tick's drawing, including text and live particles.
static void save(ph_world *world, void *self, ph_buffer *out) {
    canvas *c = self;
    begin_tick_once(c, world);
    WRITE_ARRAY(out, c->tick.lines);
    WRITE_ARRAY(out, c->tick.sprites);
    WRITE_ARRAY(out, c->tick.labels);
    WRITE_ARRAY(out, c->tick.panels);
    WRITE_ARRAY(out, c->tick.controls);
    WRITE_ARRAY(out, c->tick.text);
    WRITE_ARRAY(out, c->bursts);
    WIRE_WRITE(out, c->focus);
}

static ph_status restore(ph_world *world, void *self, ph_bytes saved, ph_error *err) {
    (void)err;
    canvas *c = self;
    wire_reader in = {.remaining = saved};
    GET_ARRAY(&in, c->tick.lines);
    GET_ARRAY(&in, c->tick.sprites);
    GET_ARRAY(&in, c->tick.labels);
    GET_ARRAY(&in, c->tick.panels);
    GET_ARRAY(&in, c->tick.controls);
    GET_ARRAY(&in, c->tick.text);
    GET_ARRAY(&in, c->bursts);
    WIRE_READ(&in, c->focus);
    c->tick.groups.count = 0;
    layer_clear(&c->frame);
    c->drawn_tick = ph_world_tick(world);
    c->particle_count = 0;
    for (uint32_t i = 0; i < c->bursts.count; i++) c->particle_count += c->bursts.items[i].count;
    return PH_OK;
}

const ph_system draw_system = {.name = "draw",
                               .attach = attach,
                               .detach = detach,
                               .present = present,
                               .save = save,
                               .restore = restore};

canvas *get_canvas(ph_world *world, const char *call) {
    canvas *c = world->access == ACCESS_READ ? NULL : ph_system_self(world, &draw_system);
    if (c) {
        begin_tick_once(c, world);
    } else {
        world_fail(world, call, PH_WRONG_STATE, "drawing works only in a running game's callbacks");
    }
    return c;
}

draw_layer *get_draw_layer(ph_world *world, const char *call) {
    canvas *c = get_canvas(world, call);
    return !c ? NULL : world->access == ACCESS_SIMULATE ? &c->tick : &c->frame;
}

ph_status draw_report_limit(ph_world *world, const char *call, const char *noun, int limit) {
    return world_fail(world, call, PH_TOO_BIG, "a tick or a frame can draw %d %s", limit, noun);
}

ph_status draw_lines(ph_world *world, const char *call, const ph_vec3 *ends, uint32_t count,
                     ph_color color) {
    draw_layer *layer = get_draw_layer(world, call);
    if (!layer) return PH_WRONG_STATE;
    if (layer->lines.count + count > PH_MAX_LINES)
        return draw_report_limit(world, call, "lines", PH_MAX_LINES);
    for (uint32_t i = 0; i < 2 * count; i++) {
        const ph_status status = world_check_finite(world, call, "a point", ends[i]);
        if (status != PH_OK) return status;
    }
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(layer->lines,
                   (ph_line){.from = ends[2 * i], .to = ends[2 * i + 1], .color = color});
    return PH_OK;
}

ph_status ph_draw_sprite(ph_world *world, const ph_sprite *sprite) {
    draw_layer *layer = get_draw_layer(world, __func__);
    if (!layer) return PH_WRONG_STATE;
    if (!sprite) return world_fail(world, __func__, PH_MISSING, "the sprite is NULL");
    if (layer->sprites.count == PH_MAX_SPRITES)
        return draw_report_limit(world, __func__, "sprites", PH_MAX_SPRITES);
    ph_status status = world_check_finite(world, __func__, "at", sprite->at);
    if (status == PH_OK) status = draw_check_material(world, __func__, sprite->material);
    if (status != PH_OK) return status;
    ph_sprite filled = *sprite;
    if (filled.size.x == 0 && filled.size.y == 0) filled.size = (ph_vec2){1, 1};
    filled.color = color_or(filled.color, WHITE);
    ARRAY_PUSH(layer->sprites, filled);
    return PH_OK;
}

ph_status draw_check_material(ph_world *world, const char *call, ph_material_id material) {
    if (material.id <= tables_entry_count(&world->tables, ENTRY_MATERIAL)) return PH_OK;
    return world_fail(world, call, PH_UNKNOWN_NAME,
                      "no material has the id %u; use ph_material_find", material.id);
}

void layer_add_label(draw_layer *layer, ph_label label, const char *text, uint32_t length) {
    label.start = layer->text.count;
    label.length = length;
    ARRAY_PUSH(layer->labels, label);
    APPEND(layer->text, text, length);
}

ph_status draw_check_in_frame(ph_world *world, const char *call, const char *description) {
    if (world->access == ACCESS_UPDATE || world->access == ACCESS_PRESENT) return PH_OK;
    return world_fail(world, call, PH_WRONG_STATE,
                      "only a frame callback may read %s, so that none can change a run",
                      description);
}

ph_status draw_format_text(ph_world *world, const char *call, char text[PH_MAX_LABEL_BYTES + 1],
                           uint32_t *length, const char *format, va_list arguments) {
    if (!format) return world_fail(world, call, PH_MISSING, "the format is NULL");
    *length = (uint32_t)vsnprintf(text, PH_MAX_LABEL_BYTES + 1, format, arguments);
    if (*length <= PH_MAX_LABEL_BYTES) return PH_OK;
    return world_fail(world, call, PH_TOO_BIG, "a text can have %d bytes", PH_MAX_LABEL_BYTES);
}

PH_PRINTF(4, 0)
static ph_status draw_text(ph_world *world, const char *call, const ph_text_style *style,
                           const char *format, va_list arguments) {
    draw_layer *layer = get_draw_layer(world, call);
    if (!layer) return PH_WRONG_STATE;
    if (!style) return world_fail(world, call, PH_MISSING, "the style is NULL");
    if (layer->labels.count == PH_MAX_LABELS)
        return draw_report_limit(world, call, "texts", PH_MAX_LABELS);
    char text[PH_MAX_LABEL_BYTES + 1];
    uint32_t length = 0;
    ph_status status = world_check_finite(world, call, "the position and size",
                                          ph_v3(style->at.x, style->at.y, style->size));
    if (status == PH_OK) status = ui_check_skin(world, call, style->material);
    if (status == PH_OK) status = draw_format_text(world, call, text, &length, format, arguments);
    if (status != PH_OK) return status;
    const ph_label label = {.at = style->at,
                            .anchor = style->anchor,
                            .size = style->size > 0 ? style->size : 0.045f,
                            .color = color_or(style->color, WHITE),
                            .fade = style->fade,
                            .material = style->material};
    layer_add_label(layer, label, text, length);
    return PH_OK;
}

ph_status ph_draw_text(ph_world *world, ph_vec2 at, const char *format, ...) {
    ph_status status;
    WITH_ARGUMENTS(status =
                       draw_text(world, __func__, &(ph_text_style){.at = at}, format, arguments));
    return status;
}

ph_status ph_draw_styled_text(ph_world *world, const ph_text_style *style, const char *format,
                              ...) {
    ph_status status;
    WITH_ARGUMENTS(status = draw_text(world, __func__, style, format, arguments));
    return status;
}
