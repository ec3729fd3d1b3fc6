target_link_libraries(bench PRIVATE tomlplusplus::tomlplusplus)
add_dependencies(bench playhead)
