playhead_add_tests(LIBRARIES test_workbench DEPENDS playhead)
get_filename_component(cmake_directory ${CMAKE_COMMAND} DIRECTORY)
target_compile_definitions(cli_command_test PRIVATE CMAKE_DIRECTORY="${cmake_directory}")
