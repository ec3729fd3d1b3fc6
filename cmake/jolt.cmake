# Jolt::Jolt, with the compile definitions and options of the library that was found.

find_package(Jolt REQUIRED)

# The package picks its debugging and profiling definitions by our build type instead of its own.
# They change the layout of its classes, and a distribution build has none of them.
get_target_property(jolt_definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
string(REGEX REPLACE "\\$<\\$<CONFIG:[^>]*>:[^>]*>" "" jolt_definitions "${jolt_definitions}")
list(REMOVE_ITEM jolt_definitions "")
set_property(TARGET Jolt::Jolt PROPERTY INTERFACE_COMPILE_DEFINITIONS ${jolt_definitions} JPH_NO_DEBUG)

# Jolt is built without RTTI, so classes derived from its classes must be too.
set_property(TARGET Jolt::Jolt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
  $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
