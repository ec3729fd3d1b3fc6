#include "core/scene/tunable_values.h"

#include "base/problem_list.h"
#include "core/reflect/field.h"

#include <float.h>

// Every integer up to here is exact as a double.
#define MAX_EXACT_INT 0x1p53

static ph_status read_axes(ph_tunable_type type, const char *key, const ph_value *value,
                           double axes[3], ph_error *err) {
    static const ph_field fields[] = {
        [PH_TUNABLE_FLOAT] = {.type = &ph_type_float},
        [PH_TUNABLE_INT] = {.type = &ph_type_int64_t,
                            .range = PH_BETWEEN(-MAX_EXACT_INT, MAX_EXACT_INT)},
        [PH_TUNABLE_BOOL] = {.type = &ph_type_bool},
        [PH_TUNABLE_VECTOR] = {.type = &ph_type_ph_vec3},
    };
    union {
        float floats[3];
        int64_t integer;
        bool boolean;
    } read = {0};
    const ph_status status = field_read(NULL, key, &fields[type], &read, value, false, err);
    if (status != PH_OK) return status;
    if (type == PH_TUNABLE_INT || type == PH_TUNABLE_BOOL) {
        axes[0] = type == PH_TUNABLE_INT ? (double)read.integer : read.boolean;
    } else {
        for (uint32_t i = 0; i < (type == PH_TUNABLE_VECTOR ? 3 : 1); i++)
            axes[i] = (double)read.floats[i];
    }
    return PH_OK;
}

ph_status tunable_set(ph_tunable *tunable, const char *key, const ph_value *value, ph_error *err) {
    double axes[3] = {0};
    const ph_status status = read_axes(tunable->type, key, value, axes, err);
    if (status != PH_OK) return status;
    for (uint32_t i = 0; i < 3; i++) {
        const bool low = axes[i] < tunable->min[i];
        if (!low && axes[i] <= tunable->max[i]) continue;
        return set_key_error(err, PH_OUT_OF_RANGE, key, "got %.7g, expected at %s %.7g", axes[i],
                             low ? "least" : "most", low ? tunable->min[i] : tunable->max[i]);
    }
    memcpy(tunable->value, axes, sizeof axes);
    return PH_OK;
}

static ph_status read_bound(ph_tunable_type type, const ph_value *table, const char *key,
                            double axes[3], ph_error *err) {
    const ph_value *bound = ph_value_member(table, key);
    if (!bound) return PH_OK;
    if (type == PH_TUNABLE_BOOL)
        return set_key_error(err, PH_CONFLICT, key, "a bool has no %s", key);
    return read_axes(type, key, bound, axes, err);
}

void tunable_read(const reflect_reader *r, const char *prefix, const ph_value *table,
                  ph_tunable *tunable) {
    const section *s = &sections[SECTION_TUNABLE];
    if (!reflect_read(r, prefix, s->type, tunable, table, s->other_keys)) return;
    for (uint32_t i = 0; i < 3; i++) {
        tunable->min[i] = -(double)FLT_MAX;
        tunable->max[i] = (double)FLT_MAX;
    }
    ph_error err;
    if (read_bound(tunable->type, table, "min", tunable->min, &err) != PH_OK)
        report_in_table(r, &err, prefix, table);
    if (read_bound(tunable->type, table, "max", tunable->max, &err) != PH_OK)
        report_in_table(r, &err, prefix, table);
    const ph_value *initial = ph_value_member(table, "default");
    if (tunable->min[0] > tunable->max[0] || tunable->min[1] > tunable->max[1] ||
        tunable->min[2] > tunable->max[2]) {
        set_key_error(&err, PH_CONFLICT, "min", "min is above max");
    } else if (!initial) {
        set_key_error(&err, PH_MISSING, "default", "this key is required");
    } else if (tunable_set(tunable, "default", initial, &err) == PH_OK) {
        return;
    }
    report_in_table(r, &err, prefix, table);
}

static ph_value write_axes(ph_tunable_type type, const double axes[3], ph_arena *arena) {
    if (type == PH_TUNABLE_BOOL) return ph_value_bool(axes[0] != 0);
    if (type == PH_TUNABLE_INT) return ph_value_integer((int64_t)axes[0]);
    const float floats[] = {(float)axes[0], (float)axes[1], (float)axes[2]};
    return type == PH_TUNABLE_FLOAT ? ph_value_float(floats[0]) : ph_value_floats(arena, floats, 3);
}

ph_value tunable_to_table(const tables *t, const ph_tunable *tunable, ph_arena *arena) {
    const ph_tunable_type type = tunable->type;
    ph_member *members = PH_ARENA_NEW(arena, ph_member, 5);
    uint32_t count = 0;
    members[count++] =
        (ph_member){"type", .value = ph_value_text(ph_type_ph_tunable_type.options[type])};
    members[count++] =
        (ph_member){"group", .value = ph_value_text(tables_get_text(t, tunable->group))};
    members[count++] = (ph_member){"value", .value = write_axes(type, tunable->value, arena)};
    if (tunable->min[0] > -(double)FLT_MAX)
        members[count++] = (ph_member){"min", .value = write_axes(type, tunable->min, arena)};
    if (tunable->max[0] < (double)FLT_MAX)
        members[count++] = (ph_member){"max", .value = write_axes(type, tunable->max, arena)};
    return ph_value_table(members, count);
}

static ph_status supply_tunable(tables *t, const ph_member *input, ph_error *err) {
    const bool declares = input->value.kind == PH_VALUE_TABLE;
    uint32_t row = tables_find_entry(t, ENTRY_TUNABLE, input->key, err);
    if (row == NO_ROW && declares)
        row = tables_add_entry(t, ENTRY_TUNABLE, input->key, NULL, true, err);
    if (row == NO_ROW) return err->code;
    ph_tunable *tunable = TABLES_WRITE(t, get_entry_column(ENTRY_TUNABLE), ph_tunable, row);
    if (!declares) return tunable_set(tunable, input->key, &input->value, err);
    ph_problems problems = {0};
    ph_type_initialize(&ph_type_ph_tunable, tunable);
    tunable_read(&(reflect_reader){tables_make_heap(t), &problems, NULL}, input->key, &input->value,
                 tunable);
    return problems_finish(&problems, err);
}

ph_status scene_supply_tunables(tables *t, const ph_value *table, ph_error *err) {
    if (table->kind == PH_VALUE_NONE) return PH_OK;
    if (table->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "expected the tunables as a table, by name");
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && i < table->count; i++)
        status = supply_tunable(t, &table->members[i], err);
    return status;
}
