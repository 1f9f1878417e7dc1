find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)
find_package(cereal REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET pugixml)

# LAPACKE is linked statically, so that its calls go to OpenBLAS's LAPACK and to no other.
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
find_library(CUCONFORM_LAPACKE NAMES liblapacke.a lapacke REQUIRED)
find_path(CUCONFORM_RANDOM123_INCLUDE Random123/philox.h REQUIRED)
add_library(lapacke_and_openblas INTERFACE)
target_link_libraries(lapacke_and_openblas INTERFACE ${CUCONFORM_LAPACKE} PkgConfig::openblas)

# For matrix files. libcsv is LGPL, so it stays a shared library that a user can replace.
find_path(CUCONFORM_CSV_INCLUDE csv.h REQUIRED)
find_library(CUCONFORM_CSV libcsv.so REQUIRED)
add_library(libcsv INTERFACE)
target_include_directories(libcsv SYSTEM INTERFACE ${CUCONFORM_CSV_INCLUDE})
target_link_libraries(libcsv INTERFACE ${CUCONFORM_CSV})

# For .npz files. conda-forge's package has no pkg-config file.
find_path(CUCONFORM_MINIZIP_INCLUDE minizip/unzip.h REQUIRED)
find_library(CUCONFORM_MINIZIP minizip REQUIRED)
add_library(minizip INTERFACE)
target_include_directories(minizip SYSTEM INTERFACE ${CUCONFORM_MINIZIP_INCLUDE})
target_link_libraries(minizip INTERFACE ${CUCONFORM_MINIZIP})

# Headers only: nothing from CUDA is linked.
find_path(CUCONFORM_CUDA_INCLUDE cusolverDn.h REQUIRED
          HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES include
          DOC "Folder with the headers of CUDA 13")
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${CUCONFORM_CUDA_INCLUDE})
