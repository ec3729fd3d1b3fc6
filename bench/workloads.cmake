# The `workloads` library, for the benchmarks and for any test that includes this file.
include_guard(GLOBAL)

set(workload_sources workload.c spinning.c heap_calls.c)
list(TRANSFORM workload_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(workloads STATIC ${workload_sources})
playhead_configure(workloads)
target_compile_options(workloads PRIVATE -O3 -mavx2)
if(PLAYHEAD_SANITIZE MATCHES address)
  target_compile_definitions(workloads PRIVATE HEAP_IS_SANITIZED)
endif()
target_include_directories(workloads PUBLIC ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(workloads PUBLIC WORKLOAD_DIR="${PROJECT_BINARY_DIR}/workloads")
target_link_libraries(workloads PUBLIC playhead::core)
