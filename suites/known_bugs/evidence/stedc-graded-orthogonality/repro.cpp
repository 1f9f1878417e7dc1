// cusolverDnXstedc/n=64,type=Z,matrix=steep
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
enum cudaDataType_t { CUDA_C_64F = 5, CUDA_R_64F = 1 };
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
  Buffer<double> D("D", {.rows = 64, .reads = all, .writes = all}, {
      -0.12476571140719117, -0.00047507741113940477, -5.289329617632982e-08, -8.8351119642857e-11,
      4.777629887368017e-14, 2.1998813796730987e-17, -1.900005314294333e-20,
      -1.5025148942420647e-23, -1.244142392408583e-27, 6.5356733879456235e-31,
      -5.927193975384719e-34, -8.507110587099205e-37, 1.6120740281951505e-40,
      -2.4922283302607355e-43, 2.0318424164562148e-46, -6.96040312322536e-50,
      8.13981198148827e-53, 2.925926970965016e-56, 1.181610282858565e-59, -1.0974244012634491e-62,
      -2.2779439470044482e-66, -2.581251153418853e-70, 2.1999786150658648e-73,
      -1.250822517065162e-75, -1.9726176689083008e-79, -7.780861343591567e-83,
      -1.231468607255574e-85, 1.0827211046491903e-88, -4.994822347978617e-92,
      -3.004246608256983e-95, 9.408102295663469e-99, -2.4792141726742457e-102,
      1.7356790257005395e-105, 3.689036076528298e-108, -1.9180086614301872e-111,
      8.58644012075256e-115, -5.862015404445634e-118, 1.4176685358238426e-121,
      -1.2976535946689274e-125, -1.1189031504386512e-127, -6.481902538596171e-131,
      -3.6193646164428527e-134, 1.2527777608323875e-138, -4.2070743117259557e-141,
      5.649002479751919e-144, 2.3509932624454348e-147, -8.039815948500626e-151,
      6.491026263431462e-154, 5.894237458700752e-157, 3.7328907138476786e-161,
      -8.47401461450333e-164, -7.328495776555968e-167, -1.810991146445612e-170,
      1.1766652241870513e-173, -1.3687050531740222e-176, -6.087510687265026e-180,
      -2.735475933690804e-183, 2.8202376800289714e-186, 7.477071501750504e-191,
      1.2550493571361608e-193, -6.52816461113866e-197, -2.695945474049292e-199,
      9.753567677543008e-203, -3.1415466255092543e-206,
  });
  Buffer<double> E("E", {.rows = 63, .reads = all, .writes = all}, {
      -0.013227738144567437, -2.6811307655879427e-06, 7.845002174649127e-09,
      -1.1589739922673068e-12, -1.086209724650476e-15, 1.3840681722507089e-19,
      2.7828830386127055e-22, 4.00194952297268e-25, -1.1606075308757597e-28,
      -6.673969870151268e-32, -5.119320583340181e-36, 1.0940084828409281e-38,
      4.29192940377904e-42, -5.4617692157471436e-45, 4.490923011788007e-48, 4.718195035473197e-52,
      1.8424949285459052e-54, 3.675512063524614e-59, 2.6452817975100312e-61,
      2.133429193137449e-64, -1.3075778306092285e-68, 9.958786233911635e-71,
      -6.040859537754714e-75, 1.808078182250909e-77, -1.814836653148048e-80,
      2.2242404265766544e-84, -3.713872473391749e-87, 1.1006567625818076e-90,
      -5.077451108237024e-94, 2.601139724495683e-97, 3.2012117933374417e-100,
      2.249141941382081e-103, -2.497134034281407e-107, -6.141478879653927e-110,
      4.9483066251343203e-113, 2.103946660884322e-116, -1.0197957917149938e-119,
      -1.610285809460552e-123, 1.7168172377560963e-126, -8.503325265552375e-131,
      7.239316479444935e-133, -5.987799680100949e-136, 3.465929113523682e-139,
      -1.3281813881482022e-142, 1.3962679407508506e-145, 3.339475524996221e-149,
      -4.3141344810716185e-152, -2.443020662163455e-155, -2.7412388317122765e-159,
      7.413831657534093e-162, 3.4278965380696905e-165, -6.442144332297278e-169,
      4.739403402115442e-172, -5.122174829515156e-175, -2.5043878205226916e-178,
      -1.8437852203017163e-181, 6.950307173339264e-185, 2.6919685259489927e-188,
      -1.1258320335191199e-191, -7.854510034908164e-195, -9.034135182189379e-198,
      2.767725674589012e-201, -2.0710207292749446e-204,
  });
  Buffer<std::complex<double>> Z("Z", {.rows = 64, .cols = 64, .ld = 64, .writes = all});
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXstedc_bufferSize(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/64, CUDA_R_64F, D,
      E, CUDA_C_64F, Z, /*ldz=*/64, CUDA_C_64F, &workspaceInBytesOnDevice,
      &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXstedc(handle, params, CUSOLVER_EIG_COMP_I, /*n=*/64, CUDA_R_64F, D, E,
      CUDA_C_64F, Z, /*ldz=*/64, CUDA_C_64F, bufferOnDevice, workspaceInBytesOnDevice,
      bufferOnHost, workspaceInBytesOnHost, info));
  fetch(D, E, Z, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Stack lapack_eigenvalues{/*rows=*/64, /*cols=*/1, {
      -0.12615789106496447, -6.16443192389455e-08, -3.473013916079865e-18,
      -1.3462709214795704e-20, -9.29263209356275e-24, -2.0888651557620937e-31,
      -8.519829847680787e-37, -3.1031049815104592e-43, -1.3695393595044347e-49,
      -1.1624729207883496e-56, -1.6833054757759956e-62, -6.744079592722585e-70,
      -1.2534777993451435e-75, -4.886973881123745e-81, -1.2231834817792137e-85,
      -5.542973662875029e-92, -2.5391697543920473e-95, -1.0964439932169444e-101,
      -2.9683638266757554e-111, -8.491277506705953e-118, -2.291797398366808e-125,
      -6.524003078211052e-131, -2.8169045207305166e-134, -1.2790261993004445e-140,
      -4.2564473101027464e-148, -3.686340209078491e-154, -1.613159771996704e-162,
      -7.328495776555968e-167, -1.810991146445612e-170, -1.3687050531740222e-176,
      -6.087510687265026e-180, -2.735475933690804e-183, -6.52816461113866e-197,
      -2.695945474049292e-199, -3.1415466255092543e-206, 9.753567677543008e-203,
      1.2550493571361608e-193, 7.477071501750504e-191, 2.8202376800289714e-186,
      1.1766652241870513e-173, 3.5464294154311777e-161, 2.2049853091294685e-156,
      1.821005049245209e-150, 7.029547462223654e-144, 1.398729097066763e-137,
      1.7345437486372176e-128, 2.6421378032367667e-121, 1.6833173785136313e-114,
      3.591800275168376e-108, 6.3454865602191465e-105, 1.2079994477027086e-98,
      2.209397358552767e-88, 6.839451748876442e-80, 1.490717676461373e-71, 4.254151257626301e-67,
      1.193799629299104e-59, 8.306313628644837e-53, 2.9930176244733584e-46,
      3.0172050402794783e-40, 2.079031437299685e-32, 1.598637422319733e-26, 4.635187010298428e-14,
      9.114484135653832e-10, 0.0009171099978588984,
  }};
  expect("info", equal(info.after(), 0));
  expect("eigenvalues", near(transpose(D.after()), transpose(lapack_eigenvalues[0]),
      {.threshold = 60, .unit = 64 * 0x1p-52}));
  expect("order", ascending(D.after()));
  expect("orthogonality", orthogonal(Z.after(), {.threshold = 60, .unit = 0x1p-52}));
  expect("residual", near(scale_columns(Z.after(), D.after()) * adjoint(Z.after()),
      hermitian_from(diagonal_matrix(D.before(), 64, 0) + diagonal_matrix(E.before(), 64, 1), upper),
      {.threshold = 60, .unit = 64 * 0x1p-52}));
}

int main() { run(test); }
