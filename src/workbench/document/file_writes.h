// Whole files that a command writes to disk at once, such as an imported model or a scene's copy.
#ifndef PH_FILE_WRITES_H
#define PH_FILE_WRITES_H

#include "base/allocation.h"
#include "workbench/document/document.h"

typedef struct file_write {
    const char *path; // relative to the project root
    ph_bytes bytes;
} file_write;

// Writes all files or none, as one undo step, and skips those that the disk has already. Without
// `overwrite`, a file with other contents gives PH_CONFLICT with the key "overwrite".
ph_status document_write_files(document *doc, const file_write *writes, uint32_t count,
                               bool overwrite, ph_error *err);
// Like document_write_files, for a copy of the scene file `source` with its unsaved changes. The
// copy gets its own heights files.
ph_status document_duplicate_scene(document *doc, const char *source, const char *path,
                                   bool overwrite, ph_error *err);
// Writes such a copy of the open scene, with no undo step, and saves the other files. The copied
// files are left as they are on disk.
ph_status document_save_as(document *doc, const char *path, bool overwrite, ph_error *err);

// For src/workbench/document.

// The version of a file that is not on disk: the former one, or after an undo the written one.
typedef struct file_version {
    char *path;                       // relative to the project root
    uint32_t created_directory_count; // of its innermost parents, by the first write
    bool exists;
    ph_buffer bytes;
    uint64_t disk_digest; // of the other version; 0 if that does not exist
} file_version;

typedef ARRAY(file_version) file_version_list;

// Exchanges `versions` with those on disk, except for the files that have changed there since.
ph_status file_versions_swap(const document *doc, file_version_list *versions, ph_error *err);
void file_version_list_free(file_version_list *versions);

#endif
