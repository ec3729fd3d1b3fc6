// Validates and normalizes the keys of a model's clips.
#include "core/asset/model_builder.h"

static float dot(ph_vec4 a, ph_vec4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }

// Gives each rotation a length of 1, and the sign that is nearer the previous key's. Returns what
// is wrong with the track, or NULL.
static const char *normalize_keys(const model_track *track, ph_vec4 *values) {
    const bool cubic = track->curve == CURVE_CUBIC;
    for (size_t i = 0; i < (size_t)track->key_count * values_per_key(track->curve); i++) {
        const ph_vec4 v = values[i];
        const float length = sqrtf(dot(v, v));
        if (!isfinite(length)) return "a key that is not finite";
        if (track->kind != TRACK_ROTATION || (cubic && i % 3 != 1)) continue;
        if (fabsf(length - 1) > 0.1f) return "a rotation whose length is not 1";
        const float scale = (!cubic && i > 0 && dot(v, values[i - 1]) < 0 ? -1.0f : 1.0f) / length;
        values[i] = (ph_vec4){v.x * scale, v.y * scale, v.z * scale, v.w * scale};
    }
    for (uint32_t i = 0; i < track->key_count; i++) {
        if (!isfinite(track->times[i]) || (i > 0 && track->times[i] < track->times[i - 1]))
            return "key times that do not increase";
    }
    return NULL;
}

void builder_add_track(model_builder *b, const char *clip_name, model_track track,
                       ph_vec4 *values) {
    track.values = values;
    const char *fault = normalize_keys(&track, values);
    if (!fault) {
        ARRAY_PUSH(b->tracks, track);
    } else if (track.target < b->nodes.count) {
        builder_reject(b, "the clip \"%s\" has %s, on the node \"%s\"", clip_name, fault,
                       b->nodes.items[track.target].name);
    } else {
        builder_reject(b, "the clip \"%s\" has %s, for a morph weight", clip_name, fault);
    }
}

void builder_add_clip(model_builder *b, const char *name, double seconds) {
    tracks_share_times(b->tracks.items, b->tracks.count);
    ARRAY_PUSH(b->clips, (model_clip){.name = name,
                                      .seconds = seconds > 0 && seconds < 1e9 ? (float)seconds : 0,
                                      .track_count = b->tracks.count,
                                      .tracks = BUILDER_KEEP(b, b->tracks)});
    b->tracks.count = 0;
}
