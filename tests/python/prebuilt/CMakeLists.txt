# Takes the place of the project under pip, so that the wheel's test compiles nothing again.
cmake_minimum_required(VERSION 3.22)
project(prebuilt LANGUAGES NONE)
add_custom_target(cuconform)
install(SCRIPT ${CUCONFORM_BUILD}/cmake_install.cmake ALL_COMPONENTS)
