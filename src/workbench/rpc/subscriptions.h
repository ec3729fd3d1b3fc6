// Sends notifications to subscribed clients.
#ifndef PH_SUBSCRIPTIONS_H
#define PH_SUBSCRIPTIONS_H

#include "base/allocation.h"
#include "workbench/rpc/json_rpc.h"

typedef struct subscriber subscriber;
typedef ARRAY(subscriber *) subscriber_list;

// `topics` is the result of `subscribe`. The client is notified of changes from now on.
void subscription_set(connection *client, const ph_value *topics);
// Call before a client disconnects from a running workbench.
void subscription_end(connection *client);
// Notifies each subscriber of the changes since its last notification.
void subscriptions_notify(ph_workbench *workbench);
void subscriptions_free(subscriber_list *list);

#endif
