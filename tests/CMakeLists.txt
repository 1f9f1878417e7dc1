include(GoogleTest)
add_subdirectory(support)
