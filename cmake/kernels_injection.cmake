# It is loaded into users' programs, which may have an older C++ runtime and have no sanitizer.
add_library(cuconform-kernels MODULE harness/commands/kernels_injection.cpp harness/platform/kernel_watch.cpp)
target_include_directories(cuconform-kernels PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(cuconform-kernels PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_compile_options(cuconform-kernels PRIVATE -fno-sanitize=all)
# The specs of a release build keep its compiler from adding a search path, here as in the programs.
string(REGEX MATCHALL "-specs=[^ ]+" specs "${CMAKE_EXE_LINKER_FLAGS}")
target_link_options(cuconform-kernels PRIVATE -fno-sanitize=all -static-libstdc++ ${specs}
                    LINKER:--exclude-libs,ALL LINKER:--gc-sections)
target_link_libraries(cuconform-kernels PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(cuconform cuconform-kernels)
