// Machinery for <playhead/declare.h>: PH_EACH_(f, context, a, b) is f(context, a) f(context, b).
// It takes up to 64 items, eight at a time. Items are parenthesised, and `~` pads the list.
// For an item with no parentheses, padding included, it gives fBARE_(item).
#ifndef PLAYHEAD_EACH_H
#define PLAYHEAD_EACH_H

// clang-format off
#define PH_EACH_(f, c, ...) PH_EACH_64_(f, c, __VA_ARGS__, ~, ~, ~, ~, ~, ~, ~, ~, ~)
#define PH_EACH_64_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_56_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_56_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_48_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_48_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_40_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_40_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_32_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_32_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_24_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_24_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_16_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_16_(f, c, ...)                                                                     \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_EACH_8_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
#define PH_EACH_8_(f, c, ...)                                                                      \
    PH_EIGHT_(f, c, __VA_ARGS__) PH_OR_END_(PH_LAST_, __VA_ARGS__)(f, c, PH_SKIP_(__VA_ARGS__))
// Stopping at the padding keeps a game quick to compile.
#define PH_OR_END_(next, ...) PH_OR_END_AT_(next, PH_FIRST_OF_(PH_SKIP_(__VA_ARGS__), ~))
#define PH_OR_END_AT_(next, x) PH_THIRD_(PH_PROBE_ x, next, PH_END_, ~)
#define PH_THIRD_(...) PH_THIRD_OF_(__VA_ARGS__)
#define PH_THIRD_OF_(first, second, third, ...) third
#define PH_END_(f, c, ...) PH_ONE_(f, c, PH_FIRST_(__VA_ARGS__, ~))
#define PH_FIRST_OF_(...) PH_FIRST_(__VA_ARGS__)
#define PH_LAST_(f, c, ...) PH_ONE_(PH_TOO_MANY_, c, PH_FIRST_(__VA_ARGS__, ~))
#define PH_TOO_MANY_(...) PH_AT_MOST_64_MEMBERS_IN_ONE_DECLARATION;
#define PH_TOO_MANY_BARE_(x)
#define PH_FIRST_(x, ...) x
#define PH_SKIP_(x1, x2, x3, x4, x5, x6, x7, x8, ...) __VA_ARGS__
#define PH_EIGHT_(f, c, x1, x2, x3, x4, x5, x6, x7, x8, ...)                                       \
    PH_ONE_(f, c, x1) PH_ONE_(f, c, x2) PH_ONE_(f, c, x3) PH_ONE_(f, c, x4)                        \
    PH_ONE_(f, c, x5) PH_ONE_(f, c, x6) PH_ONE_(f, c, x7) PH_ONE_(f, c, x8)

// A parenthesised item makes PH_PROBE_ expand, which moves PH_APPLY_ into second place.
#define PH_ONE_(f, c, x) PH_SECOND_(PH_PROBE_ x, PH_IGNORE_, ~)(f, c, x)
#define PH_PROBE_(...) ~, PH_APPLY_
#define PH_SECOND_(...) PH_SECOND_OF_(__VA_ARGS__)
#define PH_SECOND_OF_(first, second, ...) second
#define PH_IGNORE_(f, c, x) f##BARE_(x)
#define PH_APPLY_(f, c, x) PH_CALL_(f, c, PH_OPEN_ x)
#define PH_OPEN_(...) __VA_ARGS__
#define PH_CALL_(f, ...) f(__VA_ARGS__)
// clang-format on

#endif
