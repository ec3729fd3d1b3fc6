#include "protocol/command_table.h"

#include "base/located_error.h"
#include "base/strings.h"
#include "base/value_literals.h"
#include "protocol/query_values.h"
#include "protocol/tile_options.h"
#include "protocol/viewport_rows.h"

#include <playhead/json.h>
#include <playhead/render.h>
#include <playhead/terrain.h>

#define REQUIRED .required = true
#define DEFAULT(...) .default_json = #__VA_ARGS__
#define RANGE(low, high) .range = PH_BETWEEN(low, high)
#define OPTIONS(T) .options = &ph_type_##T
#define PARAMETER_LIST(...) ((const parameter_desc[]){__VA_ARGS__{0}})

const command_desc command_table[COMMAND_COUNT] = {
#define PARAM(key, ...) {#key, .kind = PARAMETER_##__VA_ARGS__},
#define COMMAND(ID, method, handler, mutation, params, ...)                                        \
    [COMMAND_##ID] = {#method, mutation, PARAMETER_LIST params, .summary = __VA_ARGS__},
#include "protocol/command_rows.h"
};

static const parameter_desc revision_parameter = {"revision", .kind = PARAMETER_COUNT};
// Accepted by every command, for the reply cache.
static const parameter_desc shared_parameters[] = {{"request_id", .kind = PARAMETER_TEXT},
                                                   {"session", .kind = PARAMETER_COUNT}};

static const struct {
    ph_value_kind value_kind; // PH_VALUE_NONE: any
    const char *description;
} kinds[] = {
    [PARAMETER_BOOL] = {PH_VALUE_BOOL, "true or false"},
    [PARAMETER_COUNT] = {PH_VALUE_NUMBER, "a whole number"},
    [PARAMETER_NUMBER] = {PH_VALUE_NUMBER, "a number"},
    [PARAMETER_TEXT] = {PH_VALUE_TEXT, "a string"},
    [PARAMETER_TEXTS] = {PH_VALUE_ARRAY, "an array of strings"},
    [PARAMETER_VEC2] = {PH_VALUE_ARRAY, "2 finite numbers"},
    [PARAMETER_VEC3] = {PH_VALUE_ARRAY, "3 finite numbers"},
    [PARAMETER_EDITS] = {PH_VALUE_ARRAY, "an array of edits"},
    [PARAMETER_ARRAY] = {PH_VALUE_ARRAY, "an array"},
    [PARAMETER_TABLE] = {PH_VALUE_TABLE, "an object"},
    [PARAMETER_ANY] = {PH_VALUE_NONE, "any value"},
    [PARAMETER_NULLABLE] = {PH_VALUE_NONE, "any value or null"},
};

const char *parameter_describe_kind(parameter_kind kind) { return kinds[kind].description; }

const command_desc *command_find_method(const char *method, ph_error *err) {
    for (command_id id = COMMAND_NONE + 1; id < COMMAND_COUNT; id++) {
        if (text_equal(command_table[id].method, method)) return &command_table[id];
    }
    ph_error_set(err, PH_UNKNOWN_NAME, "no method is named \"%.64s\"; `methods` lists them",
                 method);
    return NULL;
}

const parameter_desc *command_get_parameter(const command_desc *c, uint32_t index) {
    uint32_t count = 0;
    while (c->parameters[count].name) count++;
    if (index < count) return &c->parameters[index];
    return index == count && c->mutates == MUTATES_SCENE ? &revision_parameter : NULL;
}

uint32_t option_find(const ph_type *type, const char *name) {
    uint32_t index = 0;
    while (index < type->option_count && !text_equal(type->options[index], name)) index++;
    return index;
}

static ph_status check_type(const parameter_desc *p, ph_value value, ph_error *err) {
    if (value.kind == PH_VALUE_NONE) {
        if (!p->required || p->kind == PARAMETER_NULLABLE) return PH_OK;
        return set_key_error(err, PH_MISSING, p->name, "this parameter is required");
    }
    double number = 0;
    const ph_value_kind actual = ph_value_as_number(&value, &number) ? PH_VALUE_NUMBER : value.kind;
    bool matches = actual == kinds[p->kind].value_kind || !kinds[p->kind].value_kind;
    for (uint32_t i = 0; matches && p->kind == PARAMETER_TEXTS && i < value.count; i++)
        matches = value.items[i].kind == PH_VALUE_TEXT;
    const bool is_count = p->kind == PARAMETER_COUNT;
    if (!matches || (is_count && number != floor(number)))
        return set_key_error(err, PH_WRONG_TYPE, p->name, "expected %s",
                             kinds[p->kind].description);
    if (is_count && (number < 0 || (value.kind == PH_VALUE_NUMBER && number > 0x1p53)))
        return set_key_error(err, PH_OUT_OF_RANGE, p->name, "got %g, expected 0 to 2^63 - 1",
                             number);
    return PH_OK;
}

static ph_status check_name(const command_desc *c, const ph_member *member, ph_error *err) {
    for (size_t i = 0; i < PH_COUNT(shared_parameters); i++) {
        if (text_equal(shared_parameters[i].name, member->key))
            return check_type(&shared_parameters[i], member->value, err);
    }
    char known[128] = "";
    const parameter_desc *p;
    for (uint32_t i = 0; (p = command_get_parameter(c, i)); i++) {
        if (text_equal(p->name, member->key)) return PH_OK;
        text_append(known, sizeof known, "%s%s", i > 0 ? ", " : "", p->name);
    }
    return set_key_error(err, PH_UNKNOWN_KEY, member->key, "%s has no such parameter; it takes %s",
                         c->method, known[0] ? known : "none");
}

ph_status command_check_types(const command_desc *c, const ph_value *params, ph_error *err) {
    const bool is_empty =
        params->kind == PH_VALUE_NONE || (params->kind == PH_VALUE_ARRAY && params->count == 0);
    if (!is_empty && params->kind != PH_VALUE_TABLE)
        return ph_error_set(err, PH_WRONG_TYPE, "parameters are given by name, in an object");
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && !is_empty && i < params->count; i++)
        status = check_name(c, &params->members[i], err);
    const parameter_desc *p;
    for (uint32_t i = 0; status == PH_OK && (p = command_get_parameter(c, i)); i++)
        status = check_type(p, get_value(params, p->name), err);
    return status;
}

static ph_status check_option(const parameter_desc *p, const char *name, ph_error *err) {
    if (option_find(p->options, name) < p->options->option_count) return PH_OK;
    char known[128] = "";
    for (uint32_t i = 0; i < p->options->option_count; i++)
        text_append(known, sizeof known, "%s%s", i > 0 ? ", " : "", p->options->options[i]);
    return set_key_error(err, PH_UNKNOWN_NAME, p->name, "got \"%.64s\", expected one of %s", name,
                         known);
}

static ph_status check_item(const parameter_desc *p, uint32_t index, const ph_value *item,
                            ph_error *err) {
    if (p->options) return check_option(p, item->text, err);
    if (p->kind != PARAMETER_EDITS ||
        (get_value(item, "target").kind == PH_VALUE_TEXT &&
         get_value(item, "key").kind == PH_VALUE_TEXT && ph_value_member(item, "value")))
        return PH_OK;
    char key[64];
    text_format(key, sizeof key, "%s.%u", p->name, index);
    return set_key_error(err, PH_WRONG_TYPE, key,
                         "expected an object with a target, a key and a value");
}

static ph_status check_value(const parameter_desc *p, const ph_value *value, ph_error *err) {
    if (!value && p->required)
        return set_key_error(err, PH_MISSING, p->name,
                             "this parameter is required, but may be null");
    if (!value || value->kind == PH_VALUE_NONE) return PH_OK;
    double number;
    if (p->range.bounded && ph_value_as_number(value, &number) &&
        !(number >= p->range.min && number <= p->range.max))
        return set_key_error(err, PH_OUT_OF_RANGE, p->name, "got %g, expected %g to %g", number,
                             p->range.min, p->range.max);
    if ((p->kind == PARAMETER_VEC2 && !ROW_READ(*value, (ph_vec2){0})) ||
        (p->kind == PARAMETER_VEC3 && !ROW_READ(*value, (ph_vec3){0})))
        return set_key_error(err, PH_WRONG_TYPE, p->name, "expected %s",
                             kinds[p->kind].description);
    // An optional option may be "", which is the same as absent.
    if (p->options && value->kind == PH_VALUE_TEXT && (p->required || value->text[0]))
        return check_option(p, value->text, err);
    ph_status status = PH_OK;
    for (uint32_t i = 0; status == PH_OK && value->kind == PH_VALUE_ARRAY && i < value->count; i++)
        status = check_item(p, i, &value->items[i], err);
    return status;
}

ph_status command_check_values(const command_desc *c, const ph_value *params, ph_error *err) {
    ph_status status = PH_OK;
    for (const parameter_desc *p = c->parameters; status == PH_OK && p->name; p++)
        status = check_value(p, ph_value_member(params, p->name), err);
    return status;
}

ph_value command_add_defaults(const command_desc *c, const ph_value *params, ph_arena *arena) {
    ph_value table = params->kind == PH_VALUE_TABLE ? ph_value_copy(arena, params) : (ph_value){0};
    for (const parameter_desc *p = c->parameters; p->name; p++) {
        ph_member member = MEMBER(p->name, get_value(&table, p->name));
        const bool is_absent = member.value.kind == PH_VALUE_NONE ||
                               (member.value.kind == PH_VALUE_TEXT && !member.value.text[0]);
        if (!is_absent || !p->default_json) continue;
        const ph_bytes json = {(const uint8_t *)p->default_json, strlen(p->default_json)};
        ph_json_read(json, arena, &member.value, NULL);
        table = table_with(arena, table, member);
    }
    return table;
}
