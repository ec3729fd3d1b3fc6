#include "editor/panels/thumbnail_cache.h"

#include "base/file_kinds.h"
#include "base/text_map.h"
#include "platform/file_query.h"
#include "platform/threading.h"
#include "workbench/editing/asset_index.h"
#include "workbench/editing/asset_preview.h"

#include <playhead/render.h>
#include <playhead/session.h>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <SDL.h>

#include <stdatomic.h>

enum { SIDE = 128, MAX_UNUSED_THUMBNAILS = 512 };

// The event waker consumes SDL_USEREVENT without a redraw.
enum { REDRAW_EVENT = SDL_USEREVENT + 1 };

#define FIELD_OF_VIEW 25.0f

typedef struct thumbnail {
    char *asset, *error;
    uint32_t asset_hash;
    GLuint texture;
    uint64_t version; // that was last loaded; 0: none
    uint64_t checked_serial;
    int64_t changed_ns; // of its file, as of `checked_serial`
    uint64_t last_frame;
} thumbnail;

typedef struct thumbnail_job {
    thumbnail *entry; // NULL while there is no job
    asset_preview *preview;
    os_thread thread;
    atomic_bool is_done;
    ph_scene *scene;
    ph_error error;
} thumbnail_job;

struct thumbnail_cache {
    ARRAY(thumbnail *) entries;
    ph_renderer *renderer; // apart from the viewport's, whose image and buffers must stay
    thumbnail_job job;
    uint64_t frame;
    uint64_t inputs_serial, inputs_hash; // see asset_preview.h
};

static bool is_image(const char *asset) {
    return !text_starts_with(asset, "material:") && has_file_kind(asset, PROJECT_FILE_IMAGE);
}

// Pixels

// Averages the texels in a rectangle of `image`, weighted by their alpha.
static void average_texels(const ph_image *image, const uint32_t min[2], const uint32_t end[2],
                           uint8_t *pixel) {
    enum { MAX_SAMPLES_PER_AXIS = 8 };
    const uint32_t step = (end[0] - min[0]) / MAX_SAMPLES_PER_AXIS + 1;
    uint32_t sums[4] = {0}, count = 0;
    for (uint32_t y = min[1]; y < end[1]; y += step) {
        for (uint32_t x = min[0]; x < end[0]; x += step, count++) {
            const uint8_t *texel = image->pixels + ((size_t)y * image->width + x) * 4;
            for (int i = 0; i < 3; i++) sums[i] += (uint32_t)texel[i] * texel[3];
            sums[3] += texel[3];
        }
    }
    for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)(sums[i] / PH_MAX(sums[3], 1));
    pixel[3] = (uint8_t)(sums[3] / PH_MAX(count, 1));
}

// Fits `image` in the entry's texture, centred and with its bottom row first.
static void upload_image(thumbnail *entry, const ph_image *image) {
    uint8_t *pixels = HEAP_NEW(uint8_t, SIDE * SIDE * 4);
    const uint32_t extent = PH_MAX(image->width, image->height);
    const uint32_t width = PH_MAX(image->width * SIDE / extent, 1);
    const uint32_t height = PH_MAX(image->height * SIDE / extent, 1);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            const uint32_t min[] = {x * image->width / width, y * image->height / height};
            const uint32_t end[] = {PH_MAX((x + 1) * image->width / width, min[0] + 1),
                                    PH_MAX((y + 1) * image->height / height, min[1] + 1)};
            const size_t row = (SIDE + height) / 2 - 1 - y, column = (SIDE - width) / 2 + x;
            average_texels(image, min, end, pixels + (row * SIDE + column) * 4);
        }
    }
    if (!entry->texture) glGenTextures(1, &entry->texture);
    glBindTexture(GL_TEXTURE_2D, entry->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    free(pixels);
}

// Returns the first drawn look, or NULL, and the bounds of all of them.
static const ph_look *measure_frame(const ph_frame *frame, ph_bounds *bounds) {
    const ph_look *first = NULL;
    for (const ph_page *page = frame->pages; page != frame->pages + frame->page_count; page++) {
        for (uint32_t i = 0; i < PH_PAGE_SIZE; i++) {
            const ph_look *look = &page->looks[i];
            if (!ph_look_is_drawn(look)) continue;
            const ph_bounds own =
                ph_affine_bounds(&page->poses[i], frame->meshes[look->mesh.id - 1].bounds);
            *bounds = first ? ph_bounds_union(*bounds, own) : own;
            if (!first) first = look;
        }
    }
    return first;
}

// Looks from above and to the right or, at something flat such as a sprite, from the front.
static ph_camera aim_camera(ph_camera camera, ph_bounds bounds) {
    const float radius = ph_max(ph_vec3_distance(bounds.min, bounds.max) / 2, 1e-4f);
    const bool is_flat = bounds.max.z - bounds.min.z < radius / 100;
    const ph_vec3 back = ph_vec3_normalize(is_flat ? ph_v3(0, 0, 1) : ph_v3(0.6f, 0.5f, 1));
    const float distance = 0.9f * radius / ph_tan_deg(FIELD_OF_VIEW / 2);
    camera.look_at = ph_vec3_lerp(bounds.min, bounds.max, 0.5f);
    camera.at = ph_vec3_add(camera.look_at, ph_vec3_scale(back, distance));
    camera.fov = FIELD_OF_VIEW;
    camera.near = distance - 2 * radius;
    camera.far = distance + 2 * radius;
    return camera;
}

static ph_status render_frame(thumbnail_cache *cache, thumbnail *entry, const ph_frame *frame,
                              ph_error *err) {
    ph_bounds bounds = {0};
    const ph_look *look = measure_frame(frame, &bounds);
    if (!look) return PH_OK;
    if (is_image(entry->asset)) {
        const ph_image_id image = frame->materials[look->material.id - 1].texture;
        upload_image(entry, &frame->images[image.id - 1]);
        return PH_OK;
    }
    if (!cache->renderer) cache->renderer = ph_renderer_create(err);
    const ph_camera camera = aim_camera(frame->camera, bounds);
    const ph_view view = {SIDE, SIDE, .camera = &camera};
    if (!cache->renderer || ph_renderer_draw(cache->renderer, frame, &view, err) != PH_OK)
        return err->code;
    ph_buffer pixels = {0};
    ph_renderer_read(cache->renderer, &pixels);
    upload_image(entry, &(ph_image){SIDE, SIDE, .pixels = pixels.data});
    ph_buffer_free(&pixels);
    return PH_OK;
}

// Jobs

static void *load_preview(void *context) {
    thumbnail_cache *cache = context;
    cache->job.scene = asset_preview_load(cache->job.preview, &cache->job.error);
    atomic_store(&cache->job.is_done, true);
    SDL_PushEvent(&(SDL_Event){.type = REDRAW_EVENT});
    return NULL;
}

static void start_job(thumbnail_cache *cache, ph_workbench *workbench, thumbnail *entry) {
    cache->job = (thumbnail_job){entry, .preview = asset_preview_create(workbench, entry->asset)};
    PH_ASSERT(os_thread_start(&cache->job.thread, load_preview, cache));
}

static void clear_image(thumbnail *entry) {
    glDeleteTextures(1, &entry->texture);
    free(entry->error);
    entry->texture = 0;
    entry->error = NULL;
}

static void finish_job(thumbnail_cache *cache) {
    thumbnail_job *job = &cache->job;
    os_thread_join(job->thread);
    clear_image(job->entry);
    ph_session *session =
        job->scene ? ph_session_create(&(ph_session_desc){.scene = job->scene}, &job->error) : NULL;
    if (!session ||
        render_frame(cache, job->entry, ph_session_frame(session), &job->error) != PH_OK)
        job->entry->error = text_duplicate(job->error.message);
    ph_session_destroy(session);
    ph_scene_release(job->scene);
    job->entry = NULL;
}

// The cache

thumbnail_cache *thumbnails_create(void) { return HEAP_NEW(thumbnail_cache, 1); }

static void free_entry(thumbnail *entry) {
    clear_image(entry);
    free(entry->asset);
    free(entry);
}

void thumbnails_destroy(thumbnail_cache *cache) {
    if (!cache) return;
    if (cache->job.entry) {
        os_thread_join(cache->job.thread);
        ph_scene_release(cache->job.scene);
    }
    for (uint32_t i = 0; i < cache->entries.count; i++) free_entry(cache->entries.items[i]);
    ARRAY_FREE(cache->entries);
    ph_renderer_destroy(cache->renderer);
    free(cache);
}

// Removes the oldest entries that the last frame did not use.
static void evict_entries(thumbnail_cache *cache) {
    uint32_t unused_count = 0;
    for (uint32_t i = cache->entries.count; i-- > 0;) {
        thumbnail *entry = cache->entries.items[i];
        if (entry->last_frame == cache->frame || entry == cache->job.entry) continue;
        if (entry->version != 0 && ++unused_count <= MAX_UNUSED_THUMBNAILS) continue;
        free_entry(entry);
        ARRAY_REMOVE(cache->entries, i);
    }
}

void thumbnails_update(thumbnail_cache *cache, ph_workbench *workbench) {
    if (cache->job.entry && atomic_load(&cache->job.is_done)) finish_job(cache);
    evict_entries(cache);
    if (cache->frame++ == 0 || cache->inputs_serial != asset_preview_get_serial(workbench)) {
        cache->inputs_serial = asset_preview_get_serial(workbench);
        cache->inputs_hash = asset_preview_hash_inputs(workbench);
    }
}

static thumbnail *find_or_add_entry(thumbnail_cache *cache, const char *asset) {
    const uint32_t hash = text_hash(asset);
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        thumbnail *entry = cache->entries.items[i];
        if (entry->asset_hash == hash && text_equal(entry->asset, asset)) return entry;
    }
    thumbnail *entry = HEAP_NEW(thumbnail, 1);
    *entry = (thumbnail){text_duplicate(asset), .asset_hash = hash, .checked_serial = UINT64_MAX};
    ARRAY_PUSH(cache->entries, entry);
    return entry;
}

// An image depends on its file, a model also on the materials, and the others on any file.
static uint64_t compute_version(const thumbnail_cache *cache, ph_workbench *workbench,
                                thumbnail *entry) {
    const uint64_t serial = assets_get_serial(workbench);
    if (entry->checked_serial != serial + cache->inputs_serial) {
        char path[PATH_MAX];
        text_format(path, sizeof path, "%s/%s",
                    ph_scene_project(ph_workbench_scene(workbench))->root, entry->asset);
        entry->changed_ns = os_get_file_stamp(path).changed_ns;
        entry->checked_serial = serial + cache->inputs_serial;
    }
    uint64_t version = (uint64_t)entry->changed_ns;
    if (!is_image(entry->asset)) version += cache->inputs_hash;
    if (!is_image(entry->asset) && !has_file_kind(entry->asset, PROJECT_FILE_MODEL))
        version += serial;
    return PH_MAX(version, 1);
}

thumbnail_image thumbnails_request(thumbnail_cache *cache, ph_workbench *workbench,
                                   const char *asset) {
    thumbnail *entry = find_or_add_entry(cache, asset);
    entry->last_frame = cache->frame;
    const uint64_t version = compute_version(cache, workbench, entry);
    if (entry->version != version && !cache->job.entry) {
        entry->version = version;
        start_job(cache, workbench, entry);
    }
    return (thumbnail_image){entry->texture, entry->error};
}

bool thumbnails_are_loading(const thumbnail_cache *cache) { return cache->job.entry != NULL; }
