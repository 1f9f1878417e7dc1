# libcuconform-audit.so, which `audit` preloads into a user's program. Its wrappers are generated
# from the catalog, and their few lines of assembly are for x86-64.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

add_executable(cuconform-wrappers harness/commands/wrappers_main.cpp)
target_link_libraries(cuconform-wrappers PRIVATE suites)
set(wrappers ${PROJECT_BINARY_DIR}/wrappers)
set(lists wrapped_functions.inc wrapped_libraries.inc)
list(TRANSFORM lists PREPEND ${wrappers}/ OUTPUT_VARIABLE generated)
file(MAKE_DIRECTORY ${wrappers}/new)
add_custom_command(OUTPUT ${wrappers}/new/written BYPRODUCTS ${generated}
                   COMMAND cuconform-wrappers .
                   COMMAND ${CMAKE_COMMAND} -E copy_if_different ${lists} ..
                   COMMAND ${CMAKE_COMMAND} -E touch written
                   WORKING_DIRECTORY ${wrappers}/new DEPENDS cuconform-wrappers)
add_custom_target(wrapper_lists DEPENDS ${wrappers}/new/written)

file(GLOB preload_sources CONFIGURE_DEPENDS harness/commands/audit/preload/*.cpp)
add_injected_library(cuconform-audit ${preload_sources})
add_dependencies(cuconform-audit wrapper_lists)
target_include_directories(cuconform-audit SYSTEM PRIVATE ${wrappers})
target_link_libraries(cuconform-audit PRIVATE cuda_headers)
# Its dlsym needs a tail call, in any type of build.
target_compile_options(cuconform-audit PRIVATE -O2 -foptimize-sibling-calls -fno-stack-protector)
# Templates of the standard library would otherwise take the place of the program's own.
file(CONFIGURE OUTPUT ${wrappers}/exports CONTENT "{ local: _Z*; };\n")
target_link_options(cuconform-audit PRIVATE LINKER:--version-script=${wrappers}/exports)
install(TARGETS cuconform-audit LIBRARY DESTINATION lib/cuconform)
