// cusolverDnXstedc/n=17,type=D,scale=huge
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-13.5/nvidia/cu13/lib -Wl,-rpath,/opt/cuda-13.5/nvidia/cu13/lib -l:libcusolver.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
struct cusolverDnParams;
enum cudaDataType_t { CUDA_R_64F = 1 };
enum cusolverEigComp_t { CUSOLVER_EIG_COMP_I = 11 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXstedc_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigComp_t compz, long n, cudaDataType_t dataTypeD, void* D, void* E,
    cudaDataType_t dataTypeZ, void* Z, long ldz, cudaDataType_t computeType,
    size_t* workspaceInBytesOnDevice, size_t* workspaceInBytesOnHost);
int cusolverDnXstedc(cusolverDnContext* handle, cusolverDnParams* params,
    cusolverEigComp_t compz, long n, cudaDataType_t dataTypeD, void* D, void* E,
    cudaDataType_t dataTypeZ, void* Z, long ldz, cudaDataType_t computeType,
    void* bufferOnDevice, size_t workspaceInBytesOnDevice, void* bufferOnHost,
    size_t workspaceInBytesOnHost, int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> D("D", {.rows = 17, .reads = all, .writes = all}, {
      -4.980248721484959e+291, -6.867492001404344e+291, 1.7572269746213968e+292,
      -2.291527101070135e+292, -1.3496867198596383e+292, -3.0212683277628065e+292,
      2.3436588825947088e+292, -3.271926197949933e+292, 9.766198386574316e+291,
      -1.728459987152482e+292, 3.6228179490370645e+292, -3.3752912753775206e+292,
      -2.7930443858611318e+292, 8.036572323578408e+291, 3.5752375780819858e+292,
      9.008040648052409e+291, 2.463242723232373e+292,
  });
  Buffer<double> E("E", {.rows = 16, .reads = all, .writes = all}, {
      -2.121859663801266e+292, 3.0724690805703346e+292, -9.642506588063701e+291,
      2.323461094159792e+292, 1.4975412388818287e+292, 6.769372184813478e+291,
      1.1124095067663943e+292, 2.4266935524596124e+291, 2.878387156175559e+291,
      -3.7444970532987203e+292, -2.9700456365270014e+292, 6.733934613907557e+291,
      -2.0247607050834684e+291, -2.445799480254535e+292, 7.2986549265939e+290,
      -7.643002295911148e+291,
  });
  Buffer<double> Z("Z", {.rows = 17, .cols = 17, .ld = 17, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXstedc_bufferSize(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/17, CUDA_R_64F, D,
      E, CUDA_R_64F, Z, /*ldz=*/17, CUDA_R_64F, &workspaceInBytesOnDevice,
      &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXstedc(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/17, CUDA_R_64F, D, E,
      CUDA_R_64F, Z, /*ldz=*/17, CUDA_R_64F, bufferOnDevice, workspaceInBytesOnDevice,
      bufferOnHost, workspaceInBytesOnHost, info));
  fetch(D, E, Z, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_eigenvalues{/*rows=*/17, /*cols=*/1, {
      -5.3149820605005135e+292, -4.8930464081937405e+292, -3.794967305754381e+292,
      -3.5032918935715655e+292, -3.0529057852144047e+292, -2.815180768587881e+292,
      -2.228322434167238e+292, -6.077680160136618e+291, 1.127811395242654e+291,
      5.893058317877179e+291, 9.412750755488642e+291, 1.003290532154554e+292,
      2.647322079865054e+292, 2.7747388770450467e+292, 4.274395628519583e+292,
      5.002923575578999e+292, 6.291719108044765e+292,
  }};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(D.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 17 * 0x1p-52}));
  expect("order", ascending(D.after()));
  expect("orthogonality", orthogonal(Z.after(), {.threshold = 60, .unit = 0x1p-52}));
  expect("residual", near(scale_columns(Z.after(), D.after()) * adjoint(Z.after()),
      hermitian_from(diagonal_matrix(D.before(), 17, 0) + diagonal_matrix(E.before(), 17, 1), upper),
      {.threshold = 60, .unit = 17 * 0x1p-52}));
}

int main() { run(test); }
