// Finds the global and static variables in DWARF, and their storage.
#include "memory/dwarf_reader.h"

#include "base/strings.h"

typedef struct variable_reader {
    dwarf_reader reader;
    uintptr_t load_bias;
    ARRAY(debug_symbol *) variables;
    pair_map by_declaration; // a variable may have an abstract entry and a concrete one
    bool unit_has_types;
    bool unit_omits_unused; // unlike GCC, Clang does not describe a variable that nothing uses
} variable_reader;

// The operations that remain of a location expression.
typedef struct location_parser {
    Dwarf_Attribute attribute;
    Dwarf_Op *next, *end;
} location_parser;

static const Dwarf_Op *accept_operation(location_parser *parser, uint8_t atom) {
    return parser->next < parser->end && parser->next->atom == atom ? parser->next++ : NULL;
}

static bool accept_constant(location_parser *parser, uint64_t *value) {
    if (parser->next == parser->end) return false;
    const Dwarf_Op *operation = parser->next++;
    const bool is_literal = operation->atom >= DW_OP_lit0 && operation->atom <= DW_OP_lit31;
    *value = is_literal ? (uint64_t)(operation->atom - DW_OP_lit0) : operation->number;
    // Clang writes -1 as "lit0, not".
    if (accept_operation(parser, DW_OP_not)) *value = ~*value;
    return is_literal || (operation->atom >= DW_OP_const1u && operation->atom <= DW_OP_consts);
}

// Returns 0 unless the next operation is an address.
static Dwarf_Addr accept_address(location_parser *parser) {
    const Dwarf_Op *operation = accept_operation(parser, DW_OP_addr);
    if (operation) return operation->number;
    Dwarf_Attribute indexed;
    Dwarf_Addr address = 0;
    operation = accept_operation(parser, DW_OP_addrx);
    if (operation && dwarf_getlocation_attr(&parser->attribute, operation, &indexed) == 0)
        dwarf_formaddr(&indexed, &address);
    return address;
}

// Clang describes a piece that it shrank to a flag as `flag * scale + base`.
static bool accept_flag(location_parser *parser, debug_piece *piece) {
    uint64_t scale, base;
    piece->is_flag = accept_constant(parser, &scale) && accept_operation(parser, DW_OP_mul) &&
                     accept_constant(parser, &base) && accept_operation(parser, DW_OP_plus) &&
                     accept_operation(parser, DW_OP_stack_value);
    if (!piece->is_flag) return false;
    piece->flag_values[0] = base;
    piece->flag_values[1] = base + scale;
    return true;
}

// Returns the ELF symbol at which a piece of `variable` starts, or NULL if there is none: a local
// variable's location may name another's storage, and the linker may have discarded a section.
static debug_symbol *find_storage(variable_reader *r, const debug_symbol *variable,
                                  uintptr_t address) {
    debug_info *info = r->reader.info;
    for (uint32_t i = debug_info_get_upper_bound(info, address);
         i > 0 && info->symbols.items[i - 1].address == address; i--) {
        debug_symbol *symbol = &info->symbols.items[i - 1];
        if (!symbol->is_described &&
            (!variable->function[0] || strstr(symbol->name, variable->name)))
            return symbol;
    }
    return NULL;
}

static void add_piece(variable_reader *r, debug_symbol *variable, debug_piece *pieces,
                      debug_piece piece) {
    debug_symbol *storage = find_storage(r, variable, piece.address);
    if (!storage || piece.offset + piece.size > variable->size) return;
    storage->is_described = true;
    variable->is_writable = storage->is_writable;
    variable->is_external = storage->is_external;
    // Clang 14 leaves an inlined function's entry unnamed, but its symbols are "function.name".
    if (text_equal(variable->function, "?")) {
        variable->function =
            ph_arena_text(&r->reader.info->arena, storage->name, strcspn(storage->name, "."));
    }
    piece.size = PH_MIN(piece.size, piece.is_flag ? sizeof(uint64_t) : storage->size);
    pieces[variable->piece_count++] = piece;
}

// Leaves the variable without pieces unless it has static storage.
static void read_storage(variable_reader *r, location_parser *parser, debug_symbol *variable) {
    debug_piece *pieces =
        PH_ARENA_NEW(&r->reader.info->arena, debug_piece, (size_t)(parser->end - parser->next));
    variable->pieces = pieces;
    for (size_t offset = 0; parser->next < parser->end;) {
        debug_piece piece = {r->load_bias + accept_address(parser), .offset = offset};
        if (accept_operation(parser, DW_OP_deref_size) && !accept_flag(parser, &piece)) break;
        const Dwarf_Op *extent = accept_operation(parser, DW_OP_piece);
        if (!extent && parser->next < parser->end) break;
        piece.size = extent ? extent->number : variable->size;
        add_piece(r, variable, pieces, piece);
        offset += piece.size;
    }
    if (variable->piece_count == 1 && pieces[0].size == variable->size && !pieces[0].is_flag)
        variable->address = pieces[0].address;
}

// Returns false unless the entry has one location expression that contains an address.
static bool find_static_location(Dwarf_Die *entry, location_parser *parser) {
    size_t count;
    if (!dwarf_attr(entry, DW_AT_location, &parser->attribute) ||
        dwarf_getlocation(&parser->attribute, &parser->next, &count) != 0)
        return false;
    parser->end = parser->next + count;
    for (const Dwarf_Op *operation = parser->next; operation < parser->end; operation++) {
        if (operation->atom == DW_OP_addr || operation->atom == DW_OP_addrx) return true;
    }
    return false;
}

static debug_symbol describe_variable(dwarf_reader *reader, Dwarf_Die *entry, Dwarf_CU *unit,
                                      const char *function) {
    const debug_type *type = read_type_attribute(reader, entry);
    const char *file = dwarf_decl_file(entry);
    int line = 0;
    dwarf_decl_line(entry, &line);
    const bool has_linkage = dwarf_hasattr_integrate(entry, DW_AT_external);
    return (debug_symbol){.name = read_entry_name(reader, entry),
                          .function = ph_arena_format(&reader->info->arena, "%s", function),
                          .unit = has_linkage ? "" : read_unit_name(reader, unit),
                          .file = ph_arena_format(&reader->info->arena, "%s", file ? file : ""),
                          .line = (uint32_t)line,
                          .is_described = true,
                          .is_volatile = has_volatile_type(entry),
                          .type = type,
                          .size = type->size};
}

static bool accept_thread_offset(location_parser *parser, uint64_t *offset) {
    return accept_constant(parser, offset) &&
           (accept_operation(parser, DW_OP_form_tls_address) ||
            accept_operation(parser, DW_OP_GNU_push_tls_address)) &&
           parser->next == parser->end;
}

static void read_variable(variable_reader *r, Dwarf_Die *entry, const char *function) {
    location_parser parser = {0};
    const bool has_location = find_static_location(entry, &parser);
    uint64_t thread_offset;
    if (!has_location && accept_thread_offset(&parser, &thread_offset)) {
        debug_symbol variable = describe_variable(&r->reader, entry, entry->cu, function);
        variable.address = thread_offset;
        ARRAY_PUSH(r->reader.info->thread_variables, variable);
        return;
    }
    if (!has_location && (function[0] || dwarf_hasattr(entry, DW_AT_declaration))) return;
    // With -g1 a variable has no type.
    if (!dwarf_diename(entry) || !dwarf_hasattr_integrate(entry, DW_AT_type)) return;

    Dwarf_Attribute origin;
    Dwarf_Die declaration = *entry;
    dwarf_formref_die(dwarf_attr(entry, DW_AT_abstract_origin, &origin), &declaration);
    debug_symbol found = describe_variable(&r->reader, entry, declaration.cu, function);
    if (has_location) read_storage(r, &parser, &found);
    if (found.piece_count == 0 && function[0]) return;
    found.is_folded = !has_location && r->unit_omits_unused;

    debug_symbol *variable = pair_map_find(&r->by_declaration, declaration.addr, NULL);
    if (!variable) {
        variable = PH_ARENA_NEW(&r->reader.scratch, debug_symbol, 1);
        pair_map_add(&r->by_declaration, &r->reader.scratch,
                     (pair_map_bucket){declaration.addr, NULL, variable});
        ARRAY_PUSH(r->variables, variable);
    }
    if (variable->piece_count == 0) *variable = found;
}

// `function` is "" at file scope.
static void read_scope(variable_reader *r, Dwarf_Die *scope, const char *function) {
    FOR_EACH_CHILD(entry, scope) {
        switch (dwarf_tag(&entry)) {
        case DW_TAG_variable: read_variable(r, &entry, function); break;
        case DW_TAG_subprogram: {
            const char *name = dwarf_diename(&entry);
            read_scope(r, &entry, name ? name : "?");
            break;
        }
        case DW_TAG_lexical_block:
        case DW_TAG_namespace: read_scope(r, &entry, function); break;
        case DW_TAG_base_type:
        case DW_TAG_enumeration_type:
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
        case DW_TAG_typedef:
            r->unit_has_types = true;
            read_type(&r->reader, &entry);
            break;
        }
    }
}

static void mark_described_functions(variable_reader *r, Dwarf_Die *unit) {
    debug_info *info = r->reader.info;
    Dwarf_Addr base, begin, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(unit, next, &base, &begin, &end)) > 0;) {
        for (uint32_t i = debug_info_get_upper_bound(info, r->load_bias + begin - 1);
             i < info->symbols.count && info->symbols.items[i].address < r->load_bias + end; i++)
            info->symbols.items[i].is_described |= info->symbols.items[i].is_function;
    }
}

static void replace_symbols(variable_reader *r) {
    debug_info *info = r->reader.info;
    uint32_t retained_count = 0;
    for (uint32_t i = 0; i < info->symbols.count; i++) {
        const debug_symbol symbol = info->symbols.items[i];
        if (symbol.is_function || !symbol.is_described)
            info->symbols.items[retained_count++] = symbol;
    }
    info->symbols.count = retained_count;
    for (uint32_t i = 0; i < r->variables.count; i++)
        ARRAY_PUSH(info->symbols, *r->variables.items[i]);
}

void read_dwarf_variables(debug_info *info, Dwarf *dwarf, uintptr_t load_bias) {
    variable_reader r = {.reader.info = info, .load_bias = load_bias};
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;) {
        Dwarf_Attribute attribute;
        const char *producer = dwarf_formstring(dwarf_attr(&root, DW_AT_producer, &attribute));
        r.unit_omits_unused = producer && strstr(producer, "clang");
        r.unit_has_types = false;
        read_scope(&r, &root, "");
        if (r.unit_has_types) mark_described_functions(&r, &root);
        info->has_types |= r.unit_has_types;
    }
    resolve_pointer_targets(&r.reader);
    replace_symbols(&r);
    ARRAY_FREE(r.variables);
    ARRAY_FREE(r.reader.pointers);
    ph_arena_free(&r.reader.scratch);
}
