// Draws screen text, interleaved with panels. Each glyph is rasterised at its displayed size.
#ifndef PH_TEXT_PASS_H
#define PH_TEXT_PASS_H

#include "player/render/render_context.h"

typedef struct labels labels;

labels *labels_create(ph_error *err);
void labels_destroy(labels *l);
void labels_draw(labels *l, const render_context *s);

#endif
