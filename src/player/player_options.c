// The command line of `playhead run` and of a game's own executable.
#include <playhead/attach.h>
#include <playhead/render.h>

#include "base/command_line.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_THREADS = 256 };

typedef enum option_id {
    OPTION_HEADLESS,
    OPTION_TICKS,
    OPTION_SEED,
    OPTION_THREADS,
    OPTION_SIZE,
    OPTION_DUMP,
    OPTION_SCREENSHOT,
    OPTION_STATS,
    OPTION_AUDIO,
    OPTION_SAVES,
    OPTION_RECORD,
    OPTION_REPLAY,
    OPTION_INPUT_ONLY,
    OPTION_UPDATE,
    OPTION_CURRENT_DATA,
    OPTION_VERIFY,
    OPTION_LISTEN, // last, so that the list can end before it
    OPTION_COUNT,
} option_id;

static const option_spec option_specs[MAX_OPTIONS + 1] = {
    [OPTION_HEADLESS] = {"--headless", NULL, "Open no window, and tick as fast as possible"},
    [OPTION_TICKS] = {"--ticks", "N", "End after N ticks"},
    [OPTION_SEED] = {"--seed", "S", "Seed the random numbers (default: a new seed; headless, 0)"},
    [OPTION_THREADS] = {"--threads", "N", "Threads for ticks (default: one a core)"},
    [OPTION_SIZE] = {"--size", "WxH", "Size of the window and screenshot (default 1280x720)"},
    [OPTION_DUMP] = {"--dump", "FILE", "Write the last state as JSON; - is standard output"},
    [OPTION_SCREENSHOT] = {"--screenshot", "PNG", "Write the last frame"},
    [OPTION_STATS] = {"--stats", "FILE", "Write frame times as JSON lines; - is standard output"},
    [OPTION_AUDIO] = {"--audio", "WAV", "Write the sound, in 16 bits"},
    [OPTION_SAVES] = {"--saves", "DIR", "Keep settings and saved games there, even headless"},
    [OPTION_RECORD] = {"--record", "FILE", "Write a recording of the run, even if it crashes"},
    [OPTION_REPLAY] = {"--replay", "FILE", "Play a recording, and check each tick against it"},
    [OPTION_INPUT_ONLY] = {"--input-only", NULL, "Ignore the replay's hashes"},
    [OPTION_UPDATE] = {"--update", NULL, "Record the replay's hashes anew"},
    [OPTION_CURRENT_DATA] = {"--current-data", NULL,
                             "Read the project's data files, not the replay's"},
    [OPTION_VERIFY] = {"--verify", NULL, "Run headless, and each tick twice, to find hidden state"},
    [OPTION_LISTEN] = {"--listen", "SOCKET", "Let the editor attach on this Unix socket"},
};

typedef struct option_list {
    option_spec specs[MAX_OPTIONS + 1];
} option_list;

static option_list list_options(const ph_attach_hooks *hooks) {
    option_list list = {0};
    memcpy(list.specs, option_specs, (hooks ? OPTION_COUNT : OPTION_LISTEN) * sizeof(option_spec));
    return list;
}

void ph_player_describe_attachable_options(const ph_attach_hooks *hooks, ph_buffer *out) {
    const option_list list = list_options(hooks);
    options_describe(list.specs, out);
}

void ph_player_describe_options(ph_buffer *out) {
    ph_player_describe_attachable_options(NULL, out);
}

// Returns what follows the number at the start of `text`, or NULL if none in range is there.
static const char *scan_number(const char *text, uint64_t min, uint64_t max, uint64_t *number) {
    if (!isdigit((unsigned char)*text)) return NULL;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return errno == 0 && *number >= min && *number <= max ? end : NULL;
}

static ph_status read_number(option_id id, const char *text, uint64_t max, uint64_t *number,
                             ph_error *err) {
    const char *rest = scan_number(text, 0, max, number);
    if (rest && *rest == '\0') return PH_OK;
    return ph_error_set(err, PH_OUT_OF_RANGE,
                        "%s: got \"%s\", expected a whole number from 0 to %" PRIu64,
                        option_specs[id].name, text, max);
}

static ph_status read_size(const char *text, ph_player_options *options, ph_error *err) {
    uint64_t width = 0;
    uint64_t height = 0;
    const char *rest = scan_number(text, 1, PH_MAX_VIEW_SIDE, &width);
    const bool has_separator = rest && tolower((unsigned char)*rest) == 'x';
    rest = has_separator ? scan_number(rest + 1, 1, PH_MAX_VIEW_SIDE, &height) : NULL;
    if (!rest || *rest != '\0') {
        return ph_error_set(err, PH_OUT_OF_RANGE,
                            "--size: got \"%s\", expected a size such as 1280x720, with sides "
                            "from 1 to %d",
                            text, PH_MAX_VIEW_SIDE);
    }
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return PH_OK;
}

static ph_status apply_option(option_id id, const char *text, ph_player_options *options,
                              ph_error *err) {
    switch (id) {
    case OPTION_HEADLESS: options->headless = true; break;
    case OPTION_TICKS:
        options->has_ticks = true;
        return read_number(id, text, INT64_MAX, &options->ticks, err);
    case OPTION_SEED:
        options->has_seed = true;
        return read_number(id, text, UINT64_MAX, &options->seed, err);
    case OPTION_THREADS: {
        uint64_t threads = 0;
        const ph_status status = read_number(id, text, MAX_THREADS, &threads, err);
        options->threads = (uint32_t)threads;
        return status;
    }
    case OPTION_SIZE: return read_size(text, options, err);
    case OPTION_DUMP: options->dump = text; break;
    case OPTION_SCREENSHOT: options->screenshot = text; break;
    case OPTION_STATS: options->stats = text; break;
    case OPTION_AUDIO: options->audio = text; break;
    case OPTION_SAVES: options->player_folder = text; break;
    case OPTION_RECORD: options->record = text; break;
    case OPTION_REPLAY: options->replay = text; break;
    case OPTION_CURRENT_DATA: options->current_data = true; break;
    case OPTION_INPUT_ONLY: options->input_only = true; break;
    case OPTION_UPDATE: options->update = true; break;
    case OPTION_VERIFY: options->verify = options->headless = true; break;
    case OPTION_LISTEN: options->listen = text; break;
    case OPTION_COUNT: break;
    }
    return PH_OK;
}

static ph_status check_files(const ph_player_options *options, ph_error *err) {
    const char *const files[OPTION_COUNT] = {
        [OPTION_DUMP] = options->dump,     [OPTION_SCREENSHOT] = options->screenshot,
        [OPTION_STATS] = options->stats,   [OPTION_AUDIO] = options->audio,
        [OPTION_RECORD] = options->record, [OPTION_REPLAY] = options->replay};
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        if (!files[id]) continue;
        if (text_equal(files[id], "-") && id != OPTION_DUMP && id != OPTION_STATS)
            return ph_error_set(err, PH_WRONG_TYPE, "%s needs a file's name, not -",
                                option_specs[id].name);
        for (option_id other = 0; other < id; other++) {
            if (!files[other] || !text_equal(files[other], files[id])) continue;
            return ph_error_set(err, PH_CONFLICT, "%s and %s each need a file of their own",
                                option_specs[other].name, option_specs[id].name);
        }
    }
    return PH_OK;
}

static ph_status check_replay(const ph_player_options *options, ph_error *err) {
    if (!options->replay && options->current_data)
        return ph_error_set(err, PH_MISSING, "--current-data needs --replay FILE");
    if (!options->replay && (options->input_only || options->update))
        return ph_error_set(err, PH_MISSING, "--input-only and --update need --replay FILE");
    if (options->replay && options->seed)
        return ph_error_set(err, PH_CONFLICT, "a replay has its own seed; leave out --seed");
    if (options->update && (options->record || options->has_ticks)) {
        return ph_error_set(err, PH_CONFLICT,
                            "--update rewrites the whole replay; leave out --record and --ticks");
    }
    if (options->verify && options->audio)
        return ph_error_set(err, PH_CONFLICT, "verifying runs each tick twice; leave out --audio");
    if (options->verify && options->listen)
        return ph_error_set(err, PH_CONFLICT, "verifying can't be paused; leave out --listen");
    if (options->verify && !options->has_ticks && !options->replay)
        return ph_error_set(err, PH_MISSING, "verifying needs --ticks N or --replay FILE");
    return PH_OK;
}

ph_status ph_player_parse_attachable(int count, char *const *arguments,
                                     const ph_attach_hooks *hooks, ph_player_options *options,
                                     ph_error *err) {
    const option_list list = list_options(hooks);
    command_line line;
    ph_status status = command_line_read(list.specs, count, arguments, &line, err);
    ph_player_options parsed = {.path = line.path, .help = line.help, .attach_hooks = hooks};
    for (option_id id = 0; status == PH_OK && id < OPTION_COUNT; id++) {
        if (line.values[id]) status = apply_option(id, line.values[id], &parsed, err);
    }
    if (status == PH_OK) status = check_files(&parsed, err);
    if (status == PH_OK && !parsed.help) status = check_replay(&parsed, err);
    if (status == PH_OK) *options = parsed;
    return status;
}

ph_status ph_player_parse(int count, char *const *arguments, ph_player_options *options,
                          ph_error *err) {
    return ph_player_parse_attachable(count, arguments, NULL, options, err);
}
