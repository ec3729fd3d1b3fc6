// The built-in components, in column order. X(name, NAME) has the key "name" in an object, the
// descriptor name_component and the column COLUMN_NAME. Append only: hashes depend on the order.
#ifndef PH_COMPONENT_LIST_H
#define PH_COMPONENT_LIST_H

#define BUILTIN_COMPONENTS(X)                                                                      \
    X(body, BODY)                                                                                  \
    X(trigger, TRIGGER)                                                                            \
    X(character, CHARACTER)                                                                        \
    X(animation, ANIMATION)                                                                        \
    X(attachment, ATTACHMENT)                                                                      \
    X(nodes, NODES)

#endif
