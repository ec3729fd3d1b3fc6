# A script for `playhead export`: puts EXECUTABLE, the libraries that it and PLUGINS need, and their
# licences into FOLDER.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/playhead-bundle.cmake")

file(REMOVE_RECURSE "${FOLDER}")
cmake_path(GET EXECUTABLE FILENAME name)
playhead_copy_binary("${EXECUTABLE}" "${FOLDER}/${name}" "$ORIGIN/lib")
# `playhead export` reads the variables and their types from this copy, which is not shipped.
file(COPY_FILE "${EXECUTABLE}" "${FOLDER}.debug")
playhead_bundle_libraries(FOR "${EXECUTABLE}" ${PLUGINS} LIBRARIES "${FOLDER}/lib" LICENCES "${FOLDER}/licenses"
  KNOWN_LICENCES "${CMAKE_CURRENT_LIST_DIR}/../../../share/playhead/licenses")

# Otherwise a library that was not copied would fail to load only on a player's machine.
foreach(file IN ITEMS "${FOLDER}/${name}" ${PLUGINS})
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env "LD_LIBRARY_PATH=${FOLDER}/lib" ldd "${file}"
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  if(listing MATCHES "\t([^\t\n]*) => not found")
    message(FATAL_ERROR "${file} needs ${CMAKE_MATCH_1}, which the dynamic loader does not find")
  endif()
  # Only the loader itself may be named by its path.
  string(REGEX REPLACE "\t[^\t\n]*(=>|/ld-linux)[^\n]*" "" listing "${listing}")
  if(listing MATCHES "\t([^\t\n]*/[^\t\n]*) \\(0x")
    message(FATAL_ERROR "${file} needs ${CMAKE_MATCH_1} by its path, which no other machine has; "
      "give that library a soname, or its imported target IMPORTED_NO_SONAME")
  endif()
endforeach()
