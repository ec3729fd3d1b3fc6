// playhead_add_game force-includes this header in each of a game's sources, so that the check
// applies however the flags were specified.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) ||     \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "fast-math would make a game's runs differ from build to build; drop -ffast-math or -Ofast"
#endif
