playhead_add_tests(LIBRARIES test_world ${CMAKE_DL_LIBS})
target_compile_definitions(cxx_headers_test PRIVATE CORE_LIBRARY="$<TARGET_FILE:playhead_core>")
