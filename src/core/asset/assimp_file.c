// Runs Assimp on a model in memory, and serves it the files that the model names.
#include "core/asset/assimp_import.h"

#include "base/strings.h"
#include "platform/threading.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/postprocess.h>

typedef struct file_system {
    model_builder *builder;
    const char *model_name;
    ph_bytes model;
    bool read_failed;
} file_system;

typedef struct open_file {
    struct aiFile file; // first, so that a pointer to it is a pointer to the whole
    ph_bytes bytes;
    size_t position;
} open_file;

bool assimp_read_side_file(model_builder *b, const char *path, ph_bytes *bytes) {
    char *portable = ph_arena_format(&b->scratch, "%s", path);
    for (char *c = portable; (c = strchr(c, '\\'));) *c = '/';
    // An absolute path is from the exporter's machine, so the file is expected beside the model.
    const char *last_slash = strrchr(portable, '/');
    const bool is_absolute = last_slash && (portable[0] == '/' || portable[1] == ':');
    ph_error cause;
    if (b->request->read(b->request->context, is_absolute ? last_slash + 1 : portable, bytes,
                         &cause) == PH_OK)
        return builder_count_bytes(b, bytes->size);
    builder_warn(b, "\"%s\" is left out: %s", path, cause.message);
    return false;
}

static size_t read_file(struct aiFile *file, char *out, size_t size, size_t count) {
    open_file *open = (open_file *)file;
    count = size ? PH_MIN(count, (open->bytes.size - open->position) / size) : 0;
    if (count > 0) memcpy(out, open->bytes.data + open->position, size * count);
    open->position += size * count;
    return count;
}

static size_t get_file_position(struct aiFile *file) { return ((open_file *)file)->position; }
static size_t get_file_size(struct aiFile *file) { return ((open_file *)file)->bytes.size; }

static enum aiReturn seek_file(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    open_file *open = (open_file *)file;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? open->position : open->bytes.size;
    if (offset > open->bytes.size) return aiReturn_FAILURE;
    open->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_named_file(struct aiFileIO *io, const char *path, const char *mode) {
    (void)mode;
    file_system *files = (file_system *)io->UserData;
    ph_bytes bytes = files->model;
    if (!text_equal(path, files->model_name)) {
        // After one failure Assimp guesses other paths, which must not be read or reported.
        files->read_failed =
            files->read_failed || !assimp_read_side_file(files->builder, path, &bytes);
        if (files->read_failed) return NULL;
    }
    open_file *open = PH_ARENA_NEW(&files->builder->scratch, open_file, 1);
    open->file = (struct aiFile){.ReadProc = read_file,
                                 .TellProc = get_file_position,
                                 .FileSizeProc = get_file_size,
                                 .SeekProc = seek_file};
    open->bytes = bytes;
    return &open->file;
}

// The builder's scratch arena owns it.
static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    (void)file;
}

const struct aiScene *assimp_parse_file(model_builder *b, ph_bytes file) {
    // Assimp keeps its last error in a global.
    static os_mutex lock;
    // GlobalScale converts an FBX file's unit to metres.
    const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                           aiProcess_SortByPType | aiProcess_GenNormals |
                           aiProcess_JoinIdenticalVertices | aiProcess_GlobalScale;
    const char *extension = strrchr(b->request->path, '.');
    file_system files = {b, ph_arena_format(&b->scratch, "model%s", extension), file, false};
    struct aiFileIO io = {open_named_file, close_file, (char *)&files};
    os_mutex_lock(&lock);
    const struct aiScene *scene = aiImportFileEx(files.model_name, steps, &io);
    if (!scene) builder_reject(b, "%s", aiGetErrorString());
    os_mutex_unlock(&lock);
    return scene;
}
