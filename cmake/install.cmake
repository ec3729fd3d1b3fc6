# `make install` and `make package`. The result is relocatable: lib/playhead is a small prefix of its
# own, with Ninja, SDL3's headers and the libraries that do not belong to the system.

set_target_properties(playhead playhead-host PROPERTIES
  INSTALL_RPATH "$ORIGIN/../lib/playhead/lib;$ORIGIN/../lib")
set_target_properties(${PLAYHEAD_LIBRARIES} PROPERTIES INSTALL_RPATH "$ORIGIN/playhead/lib;$ORIGIN")

install(TARGETS playhead playhead-host DESTINATION bin)
install(TARGETS ${PLAYHEAD_LIBRARIES} EXPORT playhead-targets DESTINATION lib)
install(EXPORT playhead-targets NAMESPACE playhead:: DESTINATION lib/cmake/playhead)
install(DIRECTORY ${PLAYHEAD_SDK_DIR} DESTINATION lib/cmake PATTERN playhead-targets.cmake EXCLUDE
  PATTERN sdl-hint.cmake EXCLUDE)
install(DIRECTORY include/playhead DESTINATION include)
find_path(PLAYHEAD_SDL3_INCLUDE_DIR SDL3/SDL.h HINTS ${SDL3_DIR}/../../../include REQUIRED)
install(DIRECTORY ${PLAYHEAD_SDL3_INCLUDE_DIR}/SDL3 DESTINATION lib/playhead/include)
install(FILES cmake/sdk/SDL3Config.cmake ${SDL3_DIR}/SDL3ConfigVersion.cmake
  DESTINATION lib/cmake/playhead/sdl)
install(DIRECTORY templates examples ${PLAYHEAD_LICENCES_DIR} DESTINATION share/playhead
  PATTERN build EXCLUDE PATTERN examples.cmake EXCLUDE PATTERN compile_commands.json EXCLUDE
  PATTERN .playhead EXCLUDE)
install(DIRECTORY docs DESTINATION share/doc/playhead)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION share/doc/playhead OPTIONAL)

function(playhead_install_pkg_config pc_name pc_library pc_requires pc_description)
  configure_file(cmake/sdk/playhead.pc.in pkgconfig/${pc_name}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/${pc_name}.pc DESTINATION lib/pkgconfig)
endfunction()
playhead_install_pkg_config(playhead core "" "Scenes and sessions, headless")
playhead_install_pkg_config(playhead-player player playhead "The renderer and the window")
playhead_install_pkg_config(playhead-workbench workbench playhead-player "The editor without a window")

install(CODE "
  cmake_policy(VERSION 3.25)
  include([[${PLAYHEAD_SDK_DIR}/playhead-bundle.cmake]])
  set(programs [[$<TARGET_FILE:playhead>]] [[$<TARGET_FILE:playhead-host>]])
  set(ninja [[${PLAYHEAD_NINJA}]])")
install(CODE [[
  set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
  set(licences "${root}/share/playhead/licenses")
  if(ninja)
    playhead_copy_binary("${ninja}" "${root}/lib/playhead/bin/ninja" "")
    playhead_copy_licences("${ninja}" "${licences}/ninja")
  endif()
  playhead_bundle_libraries(FOR ${programs} ${ninja} EXCEPT "^libplayhead_"
    LIBRARIES "${root}/lib/playhead/lib" LICENCES "${licences}" KNOWN_LICENCES "${licences}")]])

set(CMAKE_SKIP_PACKAGE_ALL_DEPENDENCY ON) # no need to build the tests
set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME playhead-${PROJECT_VERSION}-linux-x86_64)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
