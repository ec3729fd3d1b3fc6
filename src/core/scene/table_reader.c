#include "core/scene/table_reader.h"
#include "base/strings.h"

dotted_key join_key(const char *prefix, const char *key) {
    dotted_key joined;
    text_format(joined.text, sizeof joined.text, "%s%s%s", prefix, prefix[0] && key[0] ? "." : "",
                key);
    return joined;
}

bool is_problem_limit_reached(const reflect_reader *r) {
    return r->problems->count >= PH_MAX_PROBLEMS;
}

void report_problem(const reflect_reader *r, ph_error *err, ph_place position, const char *key) {
    ph_error_locate(err, r->file, position, key);
    ph_problems_add(r->problems, PH_ERROR, err);
}

void report_error(const reflect_reader *r, ph_status code, ph_place position, const char *key,
                  const char *format, ...) {
    ph_error err;
    WITH_ARGUMENTS(ph_error_vset(&err, code, format, arguments));
    report_problem(r, &err, position, key);
}

void report_in_table(const reflect_reader *r, ph_error *err, const char *prefix,
                     const ph_value *table) {
    const ph_value *value = ph_value_at(table, err->key);
    report_problem(r, err, (value ? value : table)->place, join_key(prefix, err->key).text);
}

static const ph_type no_fields = {.name = "table", .kind = PH_KIND_STRUCT};

bool expect_table(const reflect_reader *r, const char *key, const ph_value *value) {
    return value->kind == PH_VALUE_TABLE || expect_keys(r, key, value, NULL);
}

bool expect_keys(const reflect_reader *r, const char *prefix, const ph_value *table,
                 const char *const *keys) {
    return reflect_read(r, prefix, &no_fields, NULL, table, keys);
}

static bool is_text(const ph_value *value) {
    return value->kind == PH_VALUE_TEXT &&
           strnlen(value->text, MAX_TEXT_BYTES + 1) <= MAX_TEXT_BYTES;
}

bool expect_text(const reflect_reader *r, const char *key, const ph_value *value) {
    if (is_text(value)) return true;
    reflect_read_field(r, key, &(ph_field){.type = &ph_type_ph_text}, NULL, value);
    return false;
}

const ph_value *read_optional_text(const reflect_reader *r, const char *prefix,
                                   const ph_value *table, const char *key) {
    const ph_value *value = ph_value_member(table, key);
    return value && (is_text(value) || expect_text(r, join_key(prefix, key).text, value)) ? value
                                                                                          : NULL;
}

const ph_value *read_required_text(const reflect_reader *r, const char *prefix,
                                   const ph_value *table, const char *key) {
    const ph_value *value = ph_value_member(table, key);
    if (value && value->kind != PH_VALUE_NONE) return read_optional_text(r, prefix, table, key);
    report_error(r, PH_MISSING, table->place, join_key(prefix, key).text, "this key is required");
    return NULL;
}

ph_value read_optional_texts(const reflect_reader *r, const char *prefix, const ph_value *table,
                             const char *key) {
    static const ph_field texts = {.type = &ph_type_ph_text, .is_list = true};
    const ph_value *value = ph_value_member(table, key);
    bool valid = value && reflect_read_field(r, join_key(prefix, key).text, &texts, NULL, value);
    for (uint32_t i = 0; valid && i < value->count; i++) valid = is_text(&value->items[i]);
    return valid ? *value : ph_value_array(NULL, 0);
}

const char *find_member_text(const ph_value *table, const char *key) {
    const ph_value *value = ph_value_member(table, key);
    return value && value->kind == PH_VALUE_TEXT ? value->text : NULL;
}

ph_value sorted_table_with(ph_arena *arena, const ph_value *table, ph_member member) {
    ph_member *members = PH_ARENA_NEW(arena, ph_member, table->count + 1);
    ph_value copy = ph_value_table(members, 0);
    copy.place = table->place;
    for (uint32_t i = 0; i < table->count; i++) {
        if (strcmp(table->members[i].key, member.key) < 0)
            members[copy.count++] = table->members[i];
    }
    members[copy.count++] = member;
    for (uint32_t i = 0; i < table->count; i++) {
        if (strcmp(table->members[i].key, member.key) > 0)
            members[copy.count++] = table->members[i];
    }
    return copy;
}
