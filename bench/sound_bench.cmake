pkg_check_modules(BENCH_SNDFILE REQUIRED IMPORTED_TARGET sndfile)
target_link_libraries(bench PRIVATE PkgConfig::BENCH_SNDFILE)
