# Shell scripts that test Playhead as an installed package. A sanitized build is never distributed.
if(PLAYHEAD_SANITIZE)
  return()
endif()

add_test(NAME install_package_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/package_test.sh
  ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_CPACK_COMMAND} ${PLAYHEAD_XXHASH_LIBDIR})
add_test(NAME install_fetch_test COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/fetch_test.sh
  ${PROJECT_SOURCE_DIR} ${CMAKE_COMMAND} ${CMAKE_MAKE_PROGRAM} "${CMAKE_PREFIX_PATH}")
set_tests_properties(install_package_test install_fetch_test PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
