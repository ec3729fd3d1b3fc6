// Games that turn every object with a `spinner` every tick, and then need every world matrix.
#ifndef BENCH_SPINNING_H
#define BENCH_SPINNING_H

#include <playhead/session.h>

PH_STRUCT(spinner, PH_FIELD(ph_quat, step, .initial = {0, 1, 0}));

extern const ph_game spin_by_spans, spin_in_parallel, spin_by_behaviours;
// Give it to the session, beside any of the games.
extern const ph_system matrix_reader;

#endif
