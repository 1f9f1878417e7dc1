find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(GTest REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

# Headers only: nothing from CUDA is linked.
find_path(CUCONFORM_CUDA_INCLUDE cusolverDn.h REQUIRED
          HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include
          DOC "Folder with the headers of CUDA 13")
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUCONFORM_CUDA_INCLUDE})
