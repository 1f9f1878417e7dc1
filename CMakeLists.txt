cmake_minimum_required(VERSION 3.22)
project(cuconform VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
# Without contraction, a case's input has the same bits on every processor.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off)
option(CUCONFORM_WERROR "Treat warnings as errors" OFF)
if(CUCONFORM_WERROR)
  add_compile_options(-Werror)
endif()

include(cmake/dependencies.cmake)

file(GLOB_RECURSE harness_sources CONFIGURE_DEPENDS harness/*.cpp)
list(FILTER harness_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(harness STATIC ${harness_sources})
target_include_directories(harness PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(harness PUBLIC cuda_headers fmt::fmt nlohmann_json::nlohmann_json
                      PkgConfig::xxhash Threads::Threads ${CMAKE_DL_LIBS})

add_executable(cuconform harness/cli/main.cpp)
target_link_libraries(cuconform PRIVATE harness CLI11::CLI11)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
