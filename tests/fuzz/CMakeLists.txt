playhead_add_tests(LIBRARIES test_workbench playhead_tools)

pkg_check_modules(FUZZ_ZSTD REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(fuzz_decoder_fuzz_test PRIVATE PkgConfig::FUZZ_ZSTD PkgConfig::PLAYHEAD_XXHASH)

# The real host, with every outgoing message mutated.
add_executable(corrupt_host $<TARGET_OBJECTS:playhead_host_objects> corrupt_host/message_corruption.c mutate.c)
playhead_configure(corrupt_host)
target_include_directories(corrupt_host PRIVATE ..)
target_link_options(corrupt_host PRIVATE LINKER:--as-needed,--wrap=message_send)
target_link_libraries(corrupt_host PRIVATE $<TARGET_PROPERTY:playhead-host,LINK_LIBRARIES>)
add_dependencies(fuzz_protocol_fuzz_test playhead-host corrupt_host)
