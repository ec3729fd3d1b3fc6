// Objects' shader parameters. Few have any, so the column's other chunks are never allocated.
#include "core/tables/tables.h"

#include "base/located_error.h"
#include "core/reflect/parameter_table.h"

ph_status tables_set_parameters(tables *t, uint32_t slot, const ph_parameters *parameters,
                                ph_error *err) {
    const uint32_t count = parameters_count(parameters);
    for (uint32_t i = 0; i < count; i++) {
        if (parameters->items[i].type != PH_PARAMETER_IMAGE) continue;
        return set_key_error(err, PH_WRONG_TYPE, "parameters",
                             "\"%s\" is an image, which only a material can set",
                             tables_get_text(t, parameters->items[i].name));
    }
    if (count > 0 || parameters_count(tables_get_parameters(t, slot)) > 0)
        *TABLES_WRITE(t, COLUMN_PARAMETERS, ph_parameters, slot) = *parameters;
    return PH_OK;
}

uint32_t tables_next_with_parameters(const tables *t, uint32_t from) {
    const store_column *column = t->store.columns.items[COLUMN_PARAMETERS];
    for (uint32_t slot = from; slot >> column->shift < column->chunk_count; slot++) {
        if (!store_get_chunk(&t->store, COLUMN_PARAMETERS, slot >> column->shift)) {
            slot |= (1u << column->shift) - 1;
        } else if (parameters_count(tables_get_parameters(t, slot)) > 0) {
            return slot;
        }
    }
    return NO_SLOT;
}
