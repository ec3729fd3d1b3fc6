// A lookup through the statement indices equals a scan, and a splice keeps the objects' index
// exact.
#include "workbench/workbench_fixture.h"

#include "workbench/document/open_file.h"

enum { KEY_COUNT = 40, OBJECT_COUNT = 12, LIGHT_COUNT = 30, STEP_COUNT = 500 };

#define FORMAT(...) ph_arena_format(test_arena(), __VA_ARGS__)

// The keys have every spelling, and a string has lines that look like statements.
static const char *format_entry_key(uint32_t index) {
    return index % 7 == 1    ? FORMAT("\"k%u\"", index)
           : index % 7 == 2  ? FORMAT("'k%u'", index)
           : index % 19 == 3 ? FORMAT("\"\\u006b%u\"", index)
                             : FORMAT("k%u", index);
}

static open_file *create_file(bool has_final_newline) {
    ph_buffer text = {0};
    format_text(&text, "# A comment\nformat = 1\n");
    for (uint32_t i = 0; i < OBJECT_COUNT; i++) {
        for (uint32_t k = 0; i % 5 == 0 && k < KEY_COUNT; k++) {
            if (k % 3 == i / 5)
                format_text(&text, FORMAT("\n[materials.%s]\na = 1\n", format_entry_key(k)));
            if (k >= LIGHT_COUNT / 3) continue;
            format_text(&text, FORMAT("\n[[light]]\n  a = 1 # %0*u\n%s", 80, k,
                                      k % 4 == 0 ? "[light.b]\na = 2\n" : ""));
        }
        format_text(&text, FORMAT("\n[[object]]\ntext = '''\n[[object]]\n%0*u'''\n[object.set]\n",
                                  i % 2 == 0 ? 6000 : 1, i));
        for (uint32_t k = 0; k < KEY_COUNT; k += 2)
            format_text(&text,
                        FORMAT(k % 4 ? "%s.a = 1\n" : "%s = {a = 1}\n", format_entry_key(k)));
    }
    open_file *file = file_create("a.toml", (ph_bytes){text.data, text.size - !has_final_newline});
    ph_buffer_free(&text);
    assert_non_null(file_get_root(file, NULL));
    return file;
}

// Returns the path of a table, which need not exist.
static toml_path choose_table(uint64_t *seed) {
    const char *key = FORMAT("k%u", test_random(seed, KEY_COUNT + 10));
    const toml_path root = {0};
    switch (test_random(seed, 4)) {
    case 0: return path_key(path_key(root, "materials"), key);
    case 1: return path_index(path_key(root, "light"), test_random(seed, LIGHT_COUNT));
    case 2:
        return path_key(path_index(path_key(root, "light"), test_random(seed, LIGHT_COUNT)), "b");
    default: {
        const toml_path object =
            path_index(path_key(root, "object"), test_random(seed, OBJECT_COUNT));
        return path_key(path_key(object, "set"), key);
    }
    }
}

// A NULL `value` removes the path.
static bool compute_change(const text_view *view, const toml_path *path, const ph_value *old,
                           const ph_value *value, text_change *change) {
    return value ? rewrite_set(view, path, old, value, false, change)
                 : rewrite_remove(view, path, change);
}

static void check_and_apply_change(open_file *file, const toml_path *path, const ph_value *value) {
    const ph_value *old = file_get_value(file, path, test_arena());
    const file_part part = file_find_part(file, path, false, test_arena());
    text_view unindexed = part.view;
    unindexed.indices = NULL;
    text_change actual = {0}, expected = {0};
    const bool has_change = compute_change(&part.view, &part.path, old, value, &actual);
    assert_int_equal(has_change, compute_change(&unindexed, &part.path, old, value, &expected));
    assert_int_equal(actual.removed.start, expected.removed.start);
    assert_int_equal(actual.removed.end, expected.removed.end);
    assert_true(has_same_content(&actual.inserted, &expected.inserted));
    if (has_change)
        file_splice(file, file_part_locate(&part, actual.removed),
                    ph_buffer_bytes(&actual.inserted));
    ph_buffer_free(&actual.inserted);
    ph_buffer_free(&expected.inserted);
}

static void check_object_ranges(open_file *file) {
    open_file *fresh = file_create("b.toml", file_get_bytes(file));
    file_index_unparsed(fresh);
    assert_int_equal(file->text.object_count, fresh->text.object_count);
    for (uint32_t i = 0; i < fresh->text.object_count; i++) {
        const span actual = block_text_locate_object(&file->text, i);
        const span expected = block_text_locate_object(&fresh->text, i);
        assert_memory_equal(&actual, &expected, sizeof actual);
    }
    file_free(fresh);
}

TEST(indexed_lookups_equal_scans_after_random_edits) {
    for (uint64_t run = 0; run < 2; run++) {
        uint64_t seed = run + 1;
        open_file *file = create_file(run == 0);
        for (uint32_t step = 0; step < STEP_COUNT; step++) {
            const toml_path table = choose_table(&seed);
            const toml_path key = path_key(table, test_random(&seed, 2) ? "a" : "c");
            const ph_value value = ph_value_integer(test_random(&seed, 2000));
            const uint32_t operation = test_random(&seed, 8);
            const bool removes_table = operation == 0 && table.parts[table.count - 1].key;
            check_and_apply_change(file, removes_table ? &table : &key,
                                   operation < 3 ? NULL : &value);
            if (step % 5 != 0) continue;
            check_object_ranges(file);
            const ph_value *root = file_get_root(file, NULL);
            assert_non_null(root);
            const ph_value *parsed = path_follow(root, &table);
            assert_int_equal(file_has_value(file, &table), parsed != NULL);
            assert_int_equal(file_has_elements(file, &table), parsed && parsed->count > 0);
            if (operation >= 3) assert_true(ph_value_equal(path_follow(root, &key), &value));
        }
        file_free(file);
    }
}

TEST(a_splice_in_an_indexed_range_can_start_or_end_an_object) {
    static const char *const insertions[] = {"[[object]]\n", "[[\"\\u006fbject\"]]\n", "[sky]\n"};
    open_file *file = create_file(true);
    uint64_t seed = 1;
    for (uint32_t step = 0; step < STEP_COUNT / 5; step++) {
        const toml_path path = path_key(choose_table(&seed), "c");
        const file_part part = file_find_part(file, &path, false, test_arena());
        text_change change = {0};
        rewrite_set(&part.view, &part.path, NULL, &(ph_value){.kind = PH_VALUE_INTEGER}, false,
                    &change);
        ph_buffer_free(&change.inserted);
        const size_t offset = file_part_locate(&part, change.removed).start;
        const char *inserted = insertions[step % PH_COUNT(insertions)];
        if (block_text_get_byte(&file->text, offset - 1) != '\n') continue;
        file_splice(file, (span){offset, offset},
                    (ph_bytes){(const uint8_t *)inserted, strlen(inserted)});
        check_object_ranges(file);
        file_splice(file, (span){offset, offset + strlen(inserted)}, (ph_bytes){0});
        check_object_ranges(file);
    }
    file_free(file);
}
