#include "player/json_lines.h"

#include "base/strings.h"
#include "platform/file_io.h"

#include <playhead/json.h>

#include <errno.h>

static bool is_standard(const output *out) { return text_equal(out->path, "-"); }

static ph_status set_write_error(const output *out, int error_number, ph_error *err) {
    return os_file_error(PH_UNWRITABLE, is_standard(out) ? "standard output" : out->path,
                         strerror(error_number), err);
}

static void redirect_standard_output(int descriptor) {
    fflush(stdout);
    os_redirect(OS_STANDARD_OUTPUT, descriptor);
}

ph_status output_open(output *out, const char *path, ph_error *err) {
    *out = (output){.path = path};
    if (!path) return PH_OK;
    if (is_standard(out)) out->standard_output = os_duplicate(OS_STANDARD_OUTPUT);
    out->file = is_standard(out) ? os_open_stream(out->standard_output) : fopen(path, "we");
    if (!out->file) return set_write_error(out, errno, err);
    if (is_standard(out)) redirect_standard_output(OS_STANDARD_ERROR);
    return PH_OK;
}

void output_write(output *out, const ph_value *value) {
    if (!out->file || out->failure) return;
    out->line.size = 0;
    ph_json_write(value, &out->line);
    ph_buffer_append(&out->line, "\n", 1);
    if (fwrite(out->line.data, out->line.size, 1, out->file) != 1) out->failure = errno;
}

ph_status output_close(output *out, ph_error *err) {
    if (!out->file) return PH_OK;
    if (is_standard(out)) redirect_standard_output(out->standard_output);
    if (fclose(out->file) != 0 && !out->failure) out->failure = errno;
    out->file = NULL;
    ph_buffer_free(&out->line);
    return out->failure ? set_write_error(out, out->failure, err) : PH_OK;
}
