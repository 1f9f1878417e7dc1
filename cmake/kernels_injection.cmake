# These are loaded into users' programs, which may have an older C++ runtime and have no sanitizer.
function(add_injected_library name)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  # The specs of a release build keep its compiler from adding a search path, here as in the programs.
  string(REGEX MATCHALL "-specs=[^ ]+" specs "${CMAKE_EXE_LINKER_FLAGS}")
  target_link_options(${name} PRIVATE -fno-sanitize=all -static-libstdc++ ${specs}
                      LINKER:--exclude-libs,ALL LINKER:--gc-sections)
  target_link_libraries(${name} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
  add_dependencies(cuconform ${name})
endfunction()

add_injected_library(cuconform-kernels harness/commands/kernels_injection.cpp harness/platform/kernel_watch.cpp)
