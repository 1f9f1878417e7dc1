include(GoogleTest)
add_subdirectory(support)
add_subdirectory(standin)
add_subdirectory(toolkit)
