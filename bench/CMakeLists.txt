# Every source here goes into one program. A NAME.cmake beside a row's file links what it needs.

find_package(EnTT REQUIRED)
pkg_check_modules(PLAYHEAD_BENCH REQUIRED IMPORTED_TARGET jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER sources EXCLUDE REGEX "/(workload|spinning|heap_calls)\\.c$")
add_executable(bench ${sources})
playhead_configure(bench)
# EnTT may fuse multiply-adds, which our results must not depend on.
set_source_files_properties(entt_baseline.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-mavx2;-mfma;-ffp-contract=fast")
target_compile_definitions(bench PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(bench PRIVATE workloads EnTT::EnTT PkgConfig::PLAYHEAD_BENCH)

file(GLOB parts CONFIGURE_DEPENDS *.cmake)
foreach(part IN LISTS parts)
  include(${part})
endforeach()
