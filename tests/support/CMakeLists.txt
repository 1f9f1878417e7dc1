add_library(test_support STATIC files.cpp process.cpp)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR})
