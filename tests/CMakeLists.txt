include(GoogleTest)
add_subdirectory(support)
add_subdirectory(toolkit)
