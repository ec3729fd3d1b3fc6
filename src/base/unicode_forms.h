// Unicode normalization: "é" is one code point in NFC, and two in NFD.
#ifndef PH_UNICODE_FORMS_H
#define PH_UNICODE_FORMS_H

#include <stdbool.h>

// Whether two UTF-8 strings have different bytes and the same canonical decomposition.
bool text_differs_only_in_normalization(const char *a, const char *b);

#endif
