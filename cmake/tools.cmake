# playhead-host, and playhead::workbench: the editor without a window.

pkg_check_modules(PLAYHEAD_TOOLS REQUIRED IMPORTED_TARGET libuv libelf libxxhash
  expat zlib libzstd libpng libturbojpeg)
# libdw's pkg-config file requires the headers of every compressor that it can use.
find_library(PLAYHEAD_DW_LIBRARY dw REQUIRED)
target_link_libraries(PkgConfig::PLAYHEAD_TOOLS INTERFACE ${PLAYHEAD_DW_LIBRARY})

playhead_sources(tools_sources protocol requests attach workbench workbench/*)
add_library(playhead_tools_objects OBJECT ${tools_sources} ${PLAYHEAD_TOOLS_PLATFORM_SOURCES})
playhead_configure(playhead_tools_objects)
target_link_libraries(playhead_tools_objects PRIVATE PkgConfig::PLAYHEAD_TOOLS)

# Our own programs link this archive, which also gives them the symbols that the shared library hides.
add_library(playhead_tools STATIC $<TARGET_OBJECTS:playhead_tools_objects>)
add_library(playhead_workbench SHARED $<TARGET_OBJECTS:playhead_tools_objects>)
foreach(kind IN ITEMS tools workbench)
  playhead_configure(playhead_${kind})
  target_link_libraries(playhead_${kind} PUBLIC playhead::player
    PRIVATE playhead_memory playhead_platform PkgConfig::PLAYHEAD_TOOLS)
endforeach()
add_library(playhead::workbench ALIAS playhead_workbench)

# It links only the objects that it uses from the archive, so a host loads neither SDL nor OpenGL.
playhead_sources(host_sources host)
add_library(playhead_host_objects OBJECT ${host_sources})
playhead_configure(playhead_host_objects)
target_link_libraries(playhead_host_objects PRIVATE PkgConfig::PLAYHEAD_TOOLS)
add_executable(playhead-host $<TARGET_OBJECTS:playhead_host_objects> ${PLAYHEAD_PROCESSOR_CHECK})
playhead_configure(playhead-host)
target_link_options(playhead-host PRIVATE LINKER:--as-needed)
target_link_libraries(playhead-host PRIVATE playhead_tools playhead_memory playhead_profile PkgConfig::PLAYHEAD_TOOLS)
