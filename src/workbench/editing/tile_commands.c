// The commands that paint tile maps, extend their palettes and import them.
#include "base/target_syntax.h"
#include "protocol/tile_options.h"
#include "protocol/viewport_rows.h"
#include "workbench/document/tile_edits.h"
#include "workbench/tiled/tile_prefab.h"
#include "workbench/tiled/tiled_import.h"
#include "workbench/workbench_state.h"

#include <playhead/tiles.h>

enum { MAX_SHEET_TILES = 1024 };

// The document's version of the level that is shown, which has the latest palettes.
static ph_value list_maps(ph_workbench *workbench, ph_arena *arena) {
    const ph_scene *level =
        document_get_level(workbench->editing.document, workbench->status.level, NULL);
    return ph_scene_list_tile_maps(level ? level : workbench->scene, arena);
}

void handle_tile_maps(ph_workbench *workbench, command_job *job) {
    job_succeed(job, list_maps(workbench, &job->arena));
}

// Returns the job's `map` or, without one, the only map. Otherwise it rejects the job.
static const ph_value *choose_map(ph_workbench *workbench, command_job *job) {
    const ph_value maps = list_maps(workbench, &job->arena);
    const char *name = get_text(&job->params, "map");
    char names[256] = "";
    for (uint32_t i = 0; i < maps.count; i++) {
        const char *candidate = get_text(&maps.items[i], "name");
        if (name[0] ? text_equal(name, candidate) : maps.count == 1) return &maps.items[i];
        text_append(names, sizeof names, "%s\"%s\"", i > 0 ? ", " : "", candidate);
    }
    job_reject_key(job, "map", name[0] ? PH_UNKNOWN_NAME : PH_MISSING, "%s%s",
                   maps.count > 0 ? "expected one of " : "the scene has no tile map", names);
    return NULL;
}

// paint

static bool check_cell(command_job *job, const char *key, ph_value cell) {
    if (!row_read(cell, &(ph_vec2){0}, sizeof(ph_vec2)))
        job_reject_key(job, key, PH_WRONG_TYPE, "expected a cell, as [i, j]");
    for (uint32_t i = 0; !job->finished && i < cell.count; i++) {
        const double index = get_number_or(&cell.items[i], "", 0);
        if (index == floor(index) && fabs(index) <= PH_MAX_TILE_INDEX) continue;
        job_reject_key(job, key, PH_OUT_OF_RANGE, "got %g, expected an integer from -%d to %d",
                       index, PH_MAX_TILE_INDEX, PH_MAX_TILE_INDEX);
    }
    return !job->finished;
}

// Returns "" for an empty cell, or NULL after rejecting the job.
static const char *resolve_tile(command_job *job, const ph_value *map, paint_tool tool) {
    const char *tile = get_text(&job->params, "tile");
    if (tool == PAINT_ERASER || text_equal(tile, ".")) return "";
    const ph_value *entry = ph_value_member(ph_value_member(map, "palette"), tile);
    if (entry) return get_text(entry, "");
    if (text_ends_with(tile, ".toml")) return tile;
    job_reject_key(job, "tile", tile[0] ? PH_UNKNOWN_NAME : PH_MISSING,
                   "got \"%.100s\", expected a key of the palette, a prefab's path or \".\"", tile);
    return NULL;
}

static void apply_cell_edits(ph_workbench *workbench, command_job *job, ph_value result) {
    (void)result;
    const edit_span edits = job->reply->edits;
    workbench_edit(
        workbench, job,
        (edit_batch){edits.items, edits.count, .merges = get_bool(&job->params, "merge")});
}

void handle_paint(ph_workbench *workbench, command_job *job) {
    const paint_tool tool =
        (paint_tool)option_find(&ph_type_paint_tool, get_text(&job->params, "tool"));
    const ph_value *map = choose_map(workbench, job);
    const char *prefab = map ? resolve_tile(job, map, tool) : NULL;
    const ph_value at = get_value(&job->params, "at"), via = get_array(&job->params, "via");
    const ph_value to = get_value(&job->params, "to").kind ? get_value(&job->params, "to") : at;
    if (!prefab || !check_cell(job, "at", at) || !check_cell(job, "to", to)) return;
    for (uint32_t i = 0; i < via.count; i++) {
        if (!check_cell(job, "via", via.items[i])) return;
    }
    const ph_value params =
        TABLE(&job->arena, PH_KEY("map", get_text(map, "name")), PH_KEY("tool", count_value(tool)),
              PH_KEY("at", at), PH_KEY("via", via), PH_KEY("to", to), PH_KEY("prefab", prefab));
    play_request(workbench, job, &(host_request){REQUEST_PLAN_PAINT, .params = params},
                 apply_cell_edits);
}

// Generated files

// Writes the directory and applies the edits to the document, or does neither. Frees both.
static ph_status commit_directory(ph_workbench *workbench, tile_directory *d, edit_list *edits) {
    document *doc = editing_get_document(workbench);
    const edit_options options = {.types = workbench->game_types, .level = workbench->status.level};
    if (d->err->code == PH_OK && tile_directory_write(d) == PH_OK) {
        if (document_edit(doc, edits->items, edits->count, options, d->err) == PH_OK) {
            *d->err = (ph_error){0};
        } else {
            document_close_directory(doc, d->name);
            tile_directory_remove(d);
        }
    }
    tile_directory_free(d);
    ARRAY_FREE(*edits);
    return d->err->code;
}

// add_tiles

static bool has_visible_pixel(const tile_image *image, uint32_t left, uint32_t top,
                              const uint32_t size[2]) {
    for (size_t y = top; image->pixels && y < top + size[1]; y++) {
        for (size_t x = left; x < left + size[0]; x++) {
            if (image->pixels[(y * image->width + x) * 4 + 3] > 0) return true;
        }
    }
    return !image->pixels;
}

// Appends the path of a prefab for each tile of the image that is not blank.
static void slice_image(tile_directory *d, const ph_value *params, const ph_value *map,
                        value_list *prefabs) {
    const char *path = ph_arena_format(d->arena, "%s/%s", d->root, get_text(params, "image"));
    const tile_image *image = tile_directory_add_image(d, path, "");
    if (!image) return;
    const uint32_t width = (uint32_t)get_count_or(params, "width", image->width);
    const uint32_t size[] = {
        width, (uint32_t)get_count_or(params, "height",
                                      ph_value_member(params, "width") ? width : image->height)};
    const uint32_t column_count = image->width / size[0],
                   count = column_count * (image->height / size[1]);
    if (count == 0 || count > MAX_SHEET_TILES) {
        ph_error_set(d->err, PH_OUT_OF_RANGE,
                     "an image of %u × %u pixels has %u tiles of %u × %u, expected 1 to %d",
                     image->width, image->height, count, size[0], size[1], MAX_SHEET_TILES);
        return;
    }
    ph_vec3 i_step = {0}, j_step = {0};
    ROW_READ(get_value(map, "i_step"), i_step);
    ROW_READ(get_value(map, "j_step"), j_step);
    if (i_step.x == 0 || j_step.y == 0) {
        ph_error_set(d->err, PH_UNSUPPORTED, "tiles from an image need a map whose plane is xy");
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t left = i % column_count * size[0], top = i / column_count * size[1];
        if (!has_visible_pixel(image, left, top, size)) continue;
        const tile_desc desc = {
            ph_arena_format(d->arena, "%s-%u", format_file_stem(path, d->arena), i),
            image,
            {left, top, size[0], size[1]},
            {i_step.x, j_step.y},
            .opacity = 1,
            .is_solid = get_bool(params, "solid")};
        ARRAY_PUSH(*prefabs, ph_value_text(tile_prefab_add(d, &desc)));
    }
}

// A palette is no part of the world, so this changes the document during play too.
void handle_add_tiles(ph_workbench *workbench, command_job *job) {
    const ph_value *map = choose_map(workbench, job);
    const char *image = get_text(&job->params, "image"), *prefab = get_text(&job->params, "prefab");
    if (!map) return;
    if (!image[0] == !prefab[0]) {
        job_reject(job, image[0] ? PH_CONFLICT : PH_MISSING, "give either `prefab` or `image`");
        return;
    }
    ph_arena *arena = &job->arena;
    tile_directory d =
        tile_directory_create(ph_scene_project(workbench->scene)->root, image, arena, &job->error);
    value_list prefabs = {0};
    if (image[0]) slice_image(&d, &job->params, map, &prefabs);
    if (prefab[0]) ARRAY_PUSH(prefabs, ph_value_text(prefab));

    ph_value palette = get_value(map, "palette");
    const uint32_t written_count = palette.count;
    for (uint32_t i = 0; i < prefabs.count; i++)
        palette = palette_add_prefab(palette, prefabs.items[i].text, &(const char *){0}, arena);
    edit_list edits = {0};
    if (palette.count > written_count) {
        ARRAY_PUSH(edits,
                   (ph_edit){ph_arena_format(arena, PH_TILE_MAP_PREFIX "%s", get_text(map, "name")),
                             "palette",
                             ph_value_table(palette.members + written_count,
                                            palette.count - written_count)});
    }
    const ph_member added = MEMBER("prefabs", list_finish(&prefabs, arena));
    editing_finish_job(workbench, job, commit_directory(workbench, &d, &edits));
    if (job->error.code == PH_OK) job->result = table_with(arena, job->result, added);
}

// import_tiled

void handle_import_tiled(ph_workbench *workbench, command_job *job) {
    if (workbench->play) {
        job_reject(job, PH_WRONG_STATE, "a map can't be imported during play; stop first");
        return;
    }
    const char *path = get_text(&job->params, "path");
    tile_directory d = tile_directory_create(ph_scene_project(workbench->scene)->root, path,
                                             &job->arena, &job->error);
    edit_list edits = {0};
    ph_problems warnings = {0};
    tiled_convert_map(&d, path, get_number_or(&job->params, "tile_size", 1), workbench->scene,
                      &edits, &warnings);
    value_list targets = {0};
    for (uint32_t i = 0; i < edits.count; i++)
        ARRAY_PUSH(targets, ph_value_text(edits.items[i].target));
    const ph_member created = MEMBER("targets", list_finish(&targets, &job->arena));
    editing_finish_job(workbench, job, commit_directory(workbench, &d, &edits));
    if (job->error.code == PH_OK) {
        workbench_log_problems(workbench, &warnings);
        job->result = table_with(&job->arena, job->result, created);
    }
    ph_problems_free(&warnings);
}
