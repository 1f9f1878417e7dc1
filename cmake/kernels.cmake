# The project's own kernels as PTX, which the program carries and the driver compiles. Clang needs
# nothing of CUDA for that. PTX 6.0 for sm_50 is accepted by every driver from CUDA 9.0 on.
file(GLOB kernel_sources CONFIGURE_DEPENDS reference/kernels/* reference/narrow_float.hpp)
set(ptx ${PROJECT_BINARY_DIR}/kernels.ptx)
file(WRITE ${embedded}/embed_ptx.cmake
     "file(READ ${ptx} text)\nfile(WRITE ${embedded}/kernels.inc \"R\\\"embedded(\${text})embedded\\\"\\n\")\n")
add_custom_command(
  OUTPUT ${embedded}/kernels.inc
  BYPRODUCTS ${ptx}
  COMMAND ${CUCONFORM_CLANG} -x cuda --cuda-device-only --cuda-gpu-arch=sm_50 -nocudainc -nocudalib
          --cuda-path=${embedded} -Xclang -target-feature -Xclang +ptx60 -ffreestanding -std=c++20 -O3
          -ffp-contract=off -fno-math-errno -mllvm -inline-threshold=100000 -Wall -Wextra
          $<$<BOOL:${CUCONFORM_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}
          -S ${PROJECT_SOURCE_DIR}/reference/kernels/module.cu -o ${ptx}
  COMMAND ${CMAKE_COMMAND} -P ${embedded}/embed_ptx.cmake
  DEPENDS ${kernel_sources}
  COMMAND_EXPAND_LISTS)
add_custom_target(kernels DEPENDS ${embedded}/kernels.inc)
add_dependencies(harness kernels)
