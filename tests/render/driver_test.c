// A program of its own, because Mesa reads its settings once.
#include "support/test.h"

#include <playhead/render.h>

#include <stdlib.h>

TEST(a_renderer_needs_a_current_context) {
    assert_null(ph_renderer_create(&test_error));
    assert_int_equal(test_error.code, PH_UNAVAILABLE);
    assert_contains(test_error.message, "needs OpenGL 3.3, and the current context is missing");
}

TEST(a_driver_without_opengl_3_3_gets_a_clear_message) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/usr/share/glvnd/egl_vendor.d/50_mesa.json", true);
    setenv("MESA_GL_VERSION_OVERRIDE", "2.1", true);
    assert_null(ph_offscreen_create(&test_error));
    assert_int_equal(test_error.code, PH_UNAVAILABLE);
    assert_contains(test_error.message, "OpenGL 3.3");
}
