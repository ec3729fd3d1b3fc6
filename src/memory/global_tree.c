#include "memory/global_tree.h"

#include "base/target_syntax.h"
#include "base/text_map.h"
#include "base/value_literals.h"
#include "memory/global_access.h"

#include <ctype.h>

// A row has at most GROUP_SIZE elements below it. More are grouped into rows of index ranges.
enum { GROUP_SIZE = 100, MAX_LIST_NODES = 1000000, MAX_PREVIEW_MEMBERS = 4, MAX_DEPTH = 64 };

typedef struct tree_builder {
    ph_arena *arena;
    text_map open_ids;
    uint64_t open_depth; // rows above this depth are open too, except for groups and text
    uint64_t first, count, total;
    const char *target;
    value_list rows;
} tree_builder;

typedef struct tree_row {
    const char *id, *key, *label;
    uint32_t depth;
} tree_row;

// The elements of an array or a block, or the nodes of a linked list, which are visited in order.
typedef struct sequence {
    element_range elements;   // of a list: the node at `node_index`
    const debug_member *link; // NULL unless it is a list
    size_t node_index;
} sequence;

static const char *join_key(ph_arena *arena, const char *key, const char *member) {
    return ph_arena_format(arena, "%s%s%s", key, key[0] && member[0] ? "." : "", member);
}

static tree_row make_child(const tree_builder *b, const tree_row *parent, const char *key,
                           const char *label) {
    return (tree_row){ph_arena_format(b->arena, "%s/%s", parent->id, label), key, label,
                      parent->depth + 1};
}

// Rows

static const char *get_kind_name(const memory_location *location, const ph_value *value) {
    switch (location->type->kind) {
    case DEBUG_BOOL: return "bool";
    case DEBUG_SIGNED:
    case DEBUG_UNSIGNED: return "integer";
    case DEBUG_FLOAT: return value->kind == PH_VALUE_TEXT ? "text" : "number";
    case DEBUG_ENUM: return "option";
    case DEBUG_POINTER: return "pointer";
    case DEBUG_ARRAY: return value->kind == PH_VALUE_TEXT ? "text" : "array";
    default: return has_members(location->type) ? "table" : "opaque";
    }
}

// Returns a table of the first few numbers and strings in a struct.
static ph_value read_preview(const memory_location *owner, ph_arena *arena) {
    ph_member members[MAX_PREVIEW_MEMBERS];
    uint32_t count = 0;
    for (size_t i = 0; i < owner->type->count && count < MAX_PREVIEW_MEMBERS; i++) {
        const debug_member *member = &owner->type->members[i];
        if (member->type->kind == DEBUG_POINTER && !member->type->target->is_char) continue;
        const memory_location location = locate_member(owner, member);
        members[count] = (ph_member)MEMBER(member->name, read_scalar(&location, arena));
        count += members[count].value.kind != PH_VALUE_NONE;
    }
    return table_create(arena, members, count);
}

static ph_value list_enumerators(const debug_type *type, ph_arena *arena) {
    if (type->kind != DEBUG_ENUM) return (ph_value){0};
    ph_value *names = PH_ARENA_NEW(arena, ph_value, type->count);
    for (size_t i = 0; i < type->count; i++) names[i] = ph_value_text(type->enumerators[i].name);
    return ph_value_array(names, (uint32_t)type->count);
}

// `location` is NULL for a group. Returns whether the row is open.
static bool add_row(tree_builder *b, const tree_row *row, const memory_location *location,
                    bool can_open) {
    const bool is_text = location && location->type->target && location->type->target->is_char;
    const bool is_open =
        can_open && row->depth < MAX_DEPTH &&
        (map_has(&b->open_ids, row->id) || (location && !is_text && row->depth < b->open_depth));
    const uint64_t index = b->total++;
    if (index < b->first || index - b->first >= b->count) return is_open;
    ph_arena *arena = b->arena;
    const ph_value value = !location                     ? (ph_value){0}
                           : has_members(location->type) ? read_preview(location, arena)
                                                         : read_scalar(location, arena);
    const bool is_live = location && value.kind != PH_VALUE_NONE && is_editable(location);
    ARRAY_PUSH(
        b->rows,
        TABLE(
            arena, MEMBER("id", ph_value_text(row->id)), MEMBER("target", ph_value_text(b->target)),
            MEMBER("key", ph_value_text(row->key)), MEMBER("label", ph_value_text(row->label)),
            MEMBER("depth", count_value(row->depth)),
            MEMBER("kind", ph_value_text(location ? get_kind_name(location, &value) : "group")),
            MEMBER("type", text_or_null(location ? debug_type_format(location->type, arena) : "")),
            MEMBER("live", ph_value_bool(is_live)),
            MEMBER("open", can_open ? ph_value_bool(is_open) : (ph_value){0}),
            MEMBER("options", location ? list_enumerators(location->type, arena) : (ph_value){0}),
            MEMBER("values", ph_value_array(&value, 1))));
    return is_open;
}

// Children

static void add_node(tree_builder *b, const tree_row *row, const memory_location *location);

static void add_members(tree_builder *b, const tree_row *row, const memory_location *owner) {
    for (size_t i = 0; i < owner->type->count; i++) {
        const debug_member *member = &owner->type->members[i];
        const memory_location location = locate_member(owner, member);
        if (member->name[0]) {
            const tree_row child =
                make_child(b, row, join_key(b->arena, row->key, member->name), member->name);
            add_node(b, &child, &location);
        } else if (has_members(member->type)) {
            add_members(b, row, &location);
        }
    }
}

static element_range get_next_node(const element_range *node, const debug_member *link) {
    const memory_location pointer = locate_member(&node->first, link);
    return get_elements(&pointer);
}

// Returns the path from the first node of a list to the one at `index`.
static const char *format_node_path(const debug_member *link, size_t index, ph_arena *arena) {
    if (index > 1) return ph_arena_format(arena, "%s{%zu}", link->name, index);
    return index == 1 ? link->name : "";
}

static void add_item(tree_builder *b, const tree_row *row, sequence *s, size_t index) {
    const char *label = ph_arena_format(b->arena, "[%zu]", index);
    const char *key = s->link
                          ? join_key(b->arena, row->key, format_node_path(s->link, index, b->arena))
                          : ph_arena_format(b->arena, "%s%s", row->key, label);
    const tree_row child = make_child(b, row, key, label);
    for (; s->link && s->node_index < index; s->node_index++)
        s->elements = get_next_node(&s->elements, s->link);
    const memory_location item = locate_element(&s->elements, s->link ? 0 : index);
    add_node(b, &child, &item);
}

static void add_items(tree_builder *b, const tree_row *row, sequence *s, size_t begin, size_t end) {
    size_t stride = 1;
    while (end - begin > stride * GROUP_SIZE) stride *= GROUP_SIZE;
    for (size_t index = begin; index < end; index += stride) {
        if (stride == 1) {
            add_item(b, row, s, index);
            continue;
        }
        const size_t group_end = PH_MIN(index + stride, end);
        // Its id omits the end, so that the last group stays open while the list grows.
        tree_row group = make_child(b, row, row->key, ph_arena_format(b->arena, "%zu..", index));
        group.label = ph_arena_format(b->arena, "[%zu..%zu]", index, group_end - 1);
        if (add_row(b, &group, NULL, true)) add_items(b, &group, s, index, group_end);
    }
}

// Returns the member that links a list: `next`, or else the struct's only pointer to its own type.
static const debug_member *find_link(const debug_type *type) {
    const debug_member *link = NULL;
    uint32_t count = 0;
    for (size_t i = 0; type->kind == DEBUG_STRUCT && i < type->count; i++) {
        const debug_member *member = &type->members[i];
        if (member->type->kind != DEBUG_POINTER || !debug_types_match(member->type->target, type))
            continue;
        if (text_equal(member->name, "next")) return member;
        link = member;
        count++;
    }
    return count == 1 ? link : NULL;
}

// Brent's algorithm. The list ends at a pointer that can't be followed, or before a repeated node.
static size_t count_nodes(element_range head, const debug_member *link) {
    element_range saved = head, node = head;
    size_t count = 0, cycle_length = 0;
    for (size_t power = 1; count == 0 || node.first.data != saved.first.data;) {
        if (cycle_length == power) {
            saved = node;
            power *= 2;
            cycle_length = 0;
        }
        node = get_next_node(&node, link);
        cycle_length++;
        if (++count == MAX_LIST_NODES || node.count == 0) return count;
    }
    node = head;
    for (count = 0; count < cycle_length || node.first.data != head.first.data; count++) {
        if (count >= cycle_length) head = get_next_node(&head, link);
        node = get_next_node(&node, link);
    }
    return count;
}

static void add_node(tree_builder *b, const tree_row *row, const memory_location *location) {
    const element_range elements = get_elements(location);
    if (!add_row(b, row, location, has_members(location->type) || elements.count > 0)) return;
    if (has_members(location->type)) {
        add_members(b, row, location);
        return;
    }
    const debug_type *type = elements.first.type;
    const debug_member *link = find_link(type);
    const bool is_array =
        location->type->kind == DEBUG_ARRAY || (elements.is_whole && elements.count > 1);
    if (is_array || !has_members(type)) {
        add_items(b, row, &(sequence){.elements = elements}, 0, is_array ? elements.count : 1);
    } else if (link) {
        add_items(b, row, &(sequence){elements, link, 0}, 0, count_nodes(elements, link));
    } else {
        const memory_location pointee = locate_element(&elements, 0);
        add_members(b, row, &pointee);
    }
}

// Variables

static void add_variable(tree_builder *b, const debug_symbol *variable, const char *target) {
    b->target = target;
    const memory_location location = locate_variable(variable, b->arena);
    add_node(b, &(tree_row){target, "", get_name_part(target), 0}, &location);
}

static bool contains_ignoring_case(const char *text, const char *part) {
    for (;; text++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)text[i]) == tolower((unsigned char)part[i])) i++;
        if (!part[i] || !text[0]) return !part[i];
    }
}

static void add_all_variables(tree_builder *b, const char *search) {
    variable_list all = list_game_variables(NULL);
    for (const named_variable *v = name_writable_variables(&all, b->arena); v->variable; v++) {
        if (contains_ignoring_case(get_name_part(v->target), search))
            add_variable(b, v->variable, v->target);
    }
    ARRAY_FREE(all);
}

static void add_named_variable(tree_builder *b, const char *target) {
    variable_list candidates = list_game_variables(get_variable_name(target));
    const debug_symbol *variable =
        is_global_target(target) ? select_variable(&candidates, target, NULL) : NULL;
    if (variable) add_variable(b, variable, target);
    ARRAY_FREE(candidates);
}

ph_value list_global_rows(const ph_value *params, ph_arena *arena) {
    tree_builder b = {arena, .open_depth = get_count_or(params, "depth", 0),
                      .first = get_count_or(params, "first", 0),
                      .count = get_count_or(params, "count", 0)};
    const ph_value open_ids = get_array(params, "open"), targets = get_value(params, "targets");
    for (uint32_t i = 0; i < open_ids.count; i++)
        map_set(&b.open_ids, arena, open_ids.items[i].text, i);
    if (targets.kind == PH_VALUE_NONE) add_all_variables(&b, get_text(params, "search"));
    for (uint32_t i = 0; i < targets.count; i++) add_named_variable(&b, targets.items[i].text);
    return TABLE(arena, MEMBER("total", count_value(b.total)),
                 MEMBER("first", count_value(b.first)),
                 MEMBER("rows", list_finish(&b.rows, arena)));
}
