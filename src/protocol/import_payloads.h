// Files and encoded assets travel to and from the import worker in shared memory.
#ifndef PH_IMPORT_PAYLOADS_H
#define PH_IMPORT_PAYLOADS_H

#include "protocol/host_messages.h"

typedef ARRAY(os_mapping) payload_mappings;

// `payload` must be followed by a terminator. Nothing is sent if its memory can't be allocated.
ph_status import_send(os_channel *channel, message_kind kind, import_message message,
                      ph_bytes payload, ph_error *err);
// Adds the payload of a received message, if any, to `mappings`. A missing one sets
// `channel->corrupt`.
ph_bytes import_map_payload(os_channel *channel, const import_message *message,
                            payload_mappings *mappings);
void import_unmap_payloads(payload_mappings *mappings);

#endif
