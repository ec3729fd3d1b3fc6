# playhead_embed(target name file) links a file's bytes into a target, so that a program needs no
# data beside it. A zero follows the bytes, so text can be used as a string. Declare them as
#
#     extern const char name[];
#     extern const size_t name_size;
function(playhead_embed target name file)
  get_filename_component(file ${file} ABSOLUTE)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${target}/${name}.c)
  file(SHA1 ${file} digest)
  # The digest is for compiler caches, which do not see what the assembler includes.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
__asm__(".pushsection .rodata\n"
        ".globl @name@, @name@_size\n"
        ".hidden @name@, @name@_size\n"
        "@name@: .incbin \"@file@\" # @digest@\n"
        "1: .byte 0\n"
        ".balign 8\n"
        "@name@_size: .quad 1b - @name@\n"
        ".popsection");
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
