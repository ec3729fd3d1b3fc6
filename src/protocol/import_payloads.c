#include "protocol/import_payloads.h"

#include <errno.h>

ph_status import_send(os_channel *channel, message_kind kind, import_message message,
                      ph_bytes payload, ph_error *err) {
    message.has_payload = payload.data != NULL;
    if (payload.data) {
        const int descriptor =
            os_sealed_copy("playhead-import", (ph_bytes){payload.data, payload.size + 1});
        if (descriptor < 0) {
            return ph_error_set(err, PH_UNAVAILABLE,
                                "can't allocate %zu bytes of shared memory: %s", payload.size,
                                strerror(errno));
        }
        os_channel_attach(channel, descriptor);
    }
    message_send(channel, MESSAGE(kind, .import = message));
    return PH_OK;
}

ph_bytes import_map_payload(os_channel *channel, const import_message *message,
                            payload_mappings *mappings) {
    if (!message->has_payload) return (ph_bytes){0};
    const os_mapping mapping = message_map_attachment(channel, false);
    channel->corrupt = !mapping.data;
    if (!mapping.data) return (ph_bytes){0};
    ARRAY_PUSH(*mappings, mapping);
    return (ph_bytes){mapping.data, mapping.size - 1};
}

void import_unmap_payloads(payload_mappings *mappings) {
    for (uint32_t i = 0; i < mappings->count; i++) os_unmap(&mappings->items[i]);
    ARRAY_FREE(*mappings);
}
