target_link_libraries(bench PRIVATE Jolt::Jolt)
