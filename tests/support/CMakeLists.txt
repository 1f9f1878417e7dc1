add_library(test_support STATIC files.cpp process.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})

# Tests put this folder on LD_LIBRARY_PATH. Like a real driver, it has NVML beside libcuda.
add_library(standin_driver SHARED ${PROJECT_SOURCE_DIR}/tests/standin/driver.cpp)
target_link_libraries(standin_driver PRIVATE cuda_headers)
set_target_properties(standin_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/standin/driver)
add_custom_command(TARGET standin_driver POST_BUILD
                   COMMAND ${CMAKE_COMMAND} -E create_symlink libcuda.so.1
                           $<TARGET_FILE_DIR:standin_driver>/libnvidia-ml.so.1)
