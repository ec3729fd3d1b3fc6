// Lists that grow: the members declared with PH_LIST. The world keeps their items, and frees them
// with the component that holds the list. Copying the member does not copy the items.
//
//     PH_PUSH(world, &state->route, ph_vec3, corner);
//     const ph_vec3 *route = PH_ITEMS(world, &state->route, ph_vec3);
//     for (uint32_t i = 0; i < PH_LENGTH(world, &state->route, ph_vec3); i++) ...
//
// A pointer to items is valid until the list's length next changes, and for one callback at most.
#ifndef PLAYHEAD_LIST_H
#define PLAYHEAD_LIST_H

#include <playhead/world.h>

#define PH_LENGTH(world, member, T) ph_list_length(world, PH_LIST_OF_(member, T), &ph_type_##T)
#define PH_ITEMS(world, member, T)                                                                 \
    PH_CAST_(const T *, ph_list_read(world, PH_LIST_OF_(member, T), &ph_type_##T))
#define PH_WRITE_ITEMS(world, member, T)                                                           \
    PH_CAST_(T *, ph_list_write(world, PH_LIST_OF_(member, T), &ph_type_##T))
/// Returns one item for writing, and no other may be written through that pointer. In a large list
/// it is much faster than PH_WRITE_ITEMS, after which every item is compared. Returns NULL, with an
/// error, if `index` is out of range.
#define PH_WRITE_ITEM(world, member, T, index)                                                     \
    PH_CAST_(T *, ph_list_write_item(world, PH_LIST_OF_(member, T), &ph_type_##T, index))
/// The new item gets its own copy of any list inside it.
#define PH_PUSH(world, member, T, ...)                                                             \
    ph_list_push(world, PH_LIST_OF_(member, T), &ph_type_##T, PH_LIST_ITEM_(T, __VA_ARGS__))
/// Later items shift down by one.
#define PH_ERASE(world, member, T, index)                                                          \
    ph_list_erase(world, PH_LIST_OF_(member, T), &ph_type_##T, index)
/// New items have their initial values.
#define PH_RESIZE(world, member, T, length)                                                        \
    ph_list_resize(world, PH_LIST_OF_(member, T), &ph_type_##T, length)

// The functions behind the macros. The wrong T for a list does not compile.

#ifdef __cplusplus
extern "C++" template <class T, class Member> auto ph_get_list_(Member *member) {
    static_assert(__is_same(decltype(member->item_), T *), "T is not the list's item type");
    return &member->list;
}
extern "C++" template <class T> const T *ph_get_item_(const T (&items)[1]) { return items; }
#define PH_LIST_OF_(member, T) ph_get_list_<T>(member)
#define PH_LIST_ITEM_(T, ...) ph_get_item_<T>({__VA_ARGS__})
#else
#define PH_LIST_OF_(member, T) _Generic((member)->item_, __typeof__(T) *: &(member)->list)
#define PH_LIST_ITEM_(T, ...) ((const T[]){__VA_ARGS__})
#endif

PH_API uint32_t ph_list_length(ph_world *world, const ph_list *list, const ph_type *item);
PH_API const void *ph_list_read(ph_world *world, const ph_list *list, const ph_type *item);
PH_API void *ph_list_write(ph_world *world, ph_list *list, const ph_type *item);
PH_API void *ph_list_write_item(ph_world *world, ph_list *list, const ph_type *item,
                                uint32_t index);
PH_API ph_status ph_list_push(ph_world *world, ph_list *list, const ph_type *item,
                              const void *data);
PH_API ph_status ph_list_erase(ph_world *world, ph_list *list, const ph_type *item, uint32_t index);
PH_API ph_status ph_list_resize(ph_world *world, ph_list *list, const ph_type *item,
                                uint32_t length);

#endif
