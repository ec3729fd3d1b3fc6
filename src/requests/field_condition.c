#include "requests/field_condition.h"

#include "base/qualified_targets.h"
#include "base/value_match.h"
#include "protocol/query_values.h"
#include "requests/subtree_walk.h"

#include <ctype.h>

ph_status field_read_value(ph_session *session, const char *target, const char *key,
                           ph_arena *arena, ph_value *value, ph_error *err) {
    ph_world *world = ph_session_world(session);
    *value = (ph_value){0};
    if (!err && parse_object_target(target) && !get_prefab_member(target) &&
        ph_object_is_none(find_object(world, target)))
        return PH_UNKNOWN_NAME;
    const ph_status status = ph_world_get(world, target, key, arena, value);
    if (status == PH_OK) return PH_OK;
    if (err) *err = *ph_world_error(world);
    for (const char *dot = key; (dot = strchr(dot, '.')); dot++) {
        const char *outer_key = ph_arena_text(arena, key, (size_t)(dot - key));
        ph_value array;
        if (!isdigit((unsigned char)dot[1]) ||
            ph_world_get(world, target, outer_key, arena, &array) != PH_OK)
            continue;
        const ph_value *item = ph_value_at(&array, dot + 1);
        if (item) *value = *item;
        return item ? PH_OK : ph_error_set(err, PH_MISSING, "\"%s\" has no such item", key);
    }
    return status;
}

bool values_are_identical(const ph_value *first, const ph_value *second) {
    if (ph_value_equal(first, second)) return true;
    if (first->kind != second->kind) return false;
    if (first->kind == PH_VALUE_NUMBER) return isnan(first->number) && isnan(second->number);
    const bool is_array = first->kind == PH_VALUE_ARRAY;
    bool is_identical =
        (is_array || first->kind == PH_VALUE_TABLE) && first->count == second->count;
    for (uint32_t i = 0; is_identical && i < first->count; i++) {
        is_identical =
            is_array ? values_are_identical(&first->items[i], &second->items[i])
                     : values_are_identical(&first->members[i].value, &second->members[i].value);
    }
    return is_identical;
}

static comparison_operator get_operator(const ph_value *params) {
    return option_find(&ph_type_comparison_operator, get_text(params, "condition"));
}

static bool is_number(const ph_value *value) { return ph_value_as_number(value, &(double){0}); }

ph_status condition_check(const ph_value *params, const ph_value *field, ph_error *err) {
    const ph_value value = get_value(params, "value");
    const char *condition = get_text(params, "condition"), *key = get_text(params, "key");
    if (!condition[0] || value.kind == PH_VALUE_NONE)
        return ph_error_set(err, PH_MISSING, "expected both a `condition` and a `value`");
    const bool is_ordered = get_operator(params) > OPERATOR_NOT_EQUAL;
    if (is_ordered && !is_number(&value))
        return ph_error_set(err, PH_WRONG_TYPE, "`%s` needs a number as its `value`", condition);
    if (field->kind == PH_VALUE_NONE) return PH_OK;
    if (is_ordered && field->kind == PH_VALUE_ARRAY) {
        return ph_error_set(err, PH_WRONG_TYPE,
                            "`%s` needs one number; name an item, as in \"%s.0\"", condition, key);
    }
    const bool accepts_number =
        is_number(field) || (field->kind == PH_VALUE_ARRAY && is_number(ph_value_at(field, "0")));
    if (is_number(&value) ? accepts_number : value.kind == field->kind) return PH_OK;
    return ph_error_set(err, PH_WRONG_TYPE, "`value` is not of the type that \"%s\" has", key);
}

bool condition_holds(const ph_value *params, const ph_value *field) {
    if (field->kind == PH_VALUE_NONE) return false;
    const ph_value value = get_value(params, "value");
    const double left = get_number_or(field, "", (double)NAN);
    const double right = get_number_or(&value, "", (double)NAN);
    switch (get_operator(params)) {
    case OPERATOR_EQUAL: return values_match(field, &value);
    case OPERATOR_NOT_EQUAL: return !values_match(field, &value);
    case OPERATOR_LESS: return left < right;
    case OPERATOR_AT_MOST: return left <= right;
    case OPERATOR_GREATER: return left > right;
    default: return left >= right;
    }
}

void pause_condition_set(pause_condition *condition, const ph_value *params) {
    ph_arena_reset(&condition->arena);
    condition->params =
        get_text(params, "target")[0] ? ph_value_copy(&condition->arena, params) : (ph_value){0};
    condition->held = false;
}

bool pause_condition_update(pause_condition *condition, ph_session *session) {
    if (condition->params.kind == PH_VALUE_NONE) return false;
    ph_value field;
    ph_arena_reset(&condition->scratch);
    field_read_value(session, get_text(&condition->params, "target"),
                     get_text(&condition->params, "key"), &condition->scratch, &field, NULL);
    const bool held = condition->held;
    condition->held = condition_holds(&condition->params, &field);
    return condition->held && !held;
}

ph_status serve_pause_when(session_request *r) {
    ph_status status = PH_OK;
    if (get_text(r->params, "target")[0]) {
        ph_value field;
        status = field_read_value(r->session, get_text(r->params, "target"),
                                  get_text(r->params, "key"), r->arena, &field, r->err);
        if (status == PH_OK) status = condition_check(r->params, &field, r->err);
    }
    if (status == PH_OK) pause_condition_set(&r->state->pause_condition, r->params);
    return status;
}
