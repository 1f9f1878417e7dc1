# `cmake --install` and the archive: the programs, the tables, and every library but the C and C++
# runtimes, so that it runs from any folder on a node with no packages.
set(bundled_libraries lib/cuconform)
set_target_properties(cuconform cuconform-gtest PROPERTIES INSTALL_RPATH $ORIGIN/../${bundled_libraries})
# RPATH, unlike RUNPATH, also serves the bundled libraries' own dependencies.
target_link_options(suites INTERFACE LINKER:--disable-new-dtags)

install(TARGETS cuconform cuconform-gtest RUNTIME_DEPENDENCY_SET needed RUNTIME DESTINATION bin)
install(RUNTIME_DEPENDENCY_SET needed
        PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so"
        DIRECTORIES ${openblas_LIBRARY_DIRS} LIBRARY DESTINATION ${bundled_libraries})
install(DIRECTORY suites/ DESTINATION share/cuconform/suites
        FILES_MATCHING PATTERN "*.json" PATTERN "reproducers/*")
install(FILES README.md LICENSE DESTINATION share/doc/cuconform)
install(DIRECTORY docs DESTINATION share/doc/cuconform)

foreach(package libopenblas-dev liblapacke-dev libgfortran5 libsqlite3-dev libxxhash-dev libfmt-dev
        libpugixml-dev libcli11-dev nlohmann-json3-dev librandom123-dev libgtest-dev libxtensor-dev
        xtl-dev libcsv-dev)
  install(FILES /usr/share/doc/${package}/copyright RENAME ${package}
          DESTINATION share/doc/cuconform/third-party OPTIONAL)
endforeach()

set(CPACK_GENERATOR TXZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME cuconform-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
