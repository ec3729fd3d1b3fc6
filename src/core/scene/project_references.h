// Visits every reference in a project's files, once for each scope in which it resolves.
#ifndef PH_PROJECT_REFERENCES_H
#define PH_PROJECT_REFERENCES_H

#include "core/scene/project_index.h"

typedef struct file_reference {
    const indexed_file *file;
    const definition *owner; // the table that holds it; NULL at a file's top level
    const ph_value_path *path;
    const ph_value *value; // at `path`
    section_id section;
    const char *name;
    // `name` is spelled by the last `key_count` keys of `path`, joined by dots, or is a prefix of
    // them. With 0 it is `value`.
    uint32_t key_count;
    bool is_override_key;        // `name` starts inside `owner`
    bool is_optional;            // the loader ignores it if it does not resolve
    bool is_untyped;             // as in ph_reference
    const name_part *overridden; // the first part of the name in its override's key, or NULL

    resolved_name resolved;
    // The scopes that were searched, in order; it resolved in the last.
    name_scope *scopes[2 * MAX_NAME_PARTS + 1];
    uint32_t scope_count;
} file_reference;

typedef void file_reference_visitor(void *context, const file_reference *found);

// `section_mask` has the bit `1 << id` for each section whose references in values are visited.
// Those in keys always are.
void project_visit_references(project_index *index, uint32_t section_mask,
                              file_reference_visitor *visit, void *context);

// What `name` would refer to in place of `found->name`. False if nothing.
bool file_reference_resolve(const file_reference *found, const char *name,
                            const relabeling *assumed, resolved_name *result);

#endif
