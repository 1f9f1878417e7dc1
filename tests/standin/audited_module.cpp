// A user's calls for `audit`, as steps that print their results. It is a module, as an extension of
// Python is.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <map>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

extern "C" int cublasLtLater(int n, double alpha);
extern "C" void standin_capture(cudaStream_t stream);

namespace {

using Values = std::vector<double>;

Values values(int count) {
  Values x(count);
  for (int i = 0; i < count; ++i) x[i] = std::sin(i + 0.12345);
  return x;
}

void print(const Values& x) { std::printf("%a\n", std::reduce(x.begin(), x.end())); }

cublasHandle_t blas() {
  cublasHandle_t handle = nullptr;
  cublasCreate(&handle);
  return handle;
}

struct Product {
  int n = 5;
  int times = 1;
  double alpha = 0.5;
  double corner = 1;
  int lda = 9;
  cublasHandle_t handle = blas();
  decltype(&cublasDgemm) dgemm = nullptr;

  void run() const {
    Values a = values(9 * 70);
    a[0] = corner;
    const Values b = values(70 * n);
    Values c = values(7 * n);
    const double beta = 0;
    for (int i = 0; i < times; ++i) {
      const auto call = [&](auto function) {
        return function(handle, CUBLAS_OP_N, CUBLAS_OP_T, 7, n, 70, &alpha, a.data(), lda, b.data(),
                        n, &beta, c.data(), 7);
      };
      const auto status =
          dgemm ? call(dgemm) : call([](auto... all) { return cublasDgemm(all...); });
      if (status != CUBLAS_STATUS_SUCCESS) std::printf("status %d\n", status);
    }
    print(c);
  }
};

void batch_behind_pointers() {
  const Values a = values(9);
  std::vector<Values> c(3, values(9));
  const std::vector<const double*> inputs(3, a.data());
  const std::vector<double*> outputs{c[2].data(), c[0].data(), c[1].data()};
  const double one = 1;
  cublasDgemmBatched(blas(), CUBLAS_OP_N, CUBLAS_OP_N, 3, 3, 3, &one, inputs.data(), 3,
                     inputs.data(), 3, &one, outputs.data(), 3, 3);
  print(c[0]);
}

void cholesky(double diagonal) {
  cusolverDnHandle_t handle = nullptr;
  cusolverDnCreate(&handle);
  Values a(16, 1);
  for (int i = 0; i < 16; i += 5) a[i] = diagonal;
  Values work(64);
  int info = -1;
  cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, 4, a.data(), 4, work.data(), 64, &info);
  std::printf("info %d\n", info);
}

template <class Function>
Function* looked_up(const char* name, const char* library = "libcublas.so.13") {
  return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_NOW), name));
}

void under_capture() {
  static int stream = 0;
  const Product product;
  cublasSetStream(product.handle, reinterpret_cast<cudaStream_t>(&stream));
  standin_capture(reinterpret_cast<cudaStream_t>(&stream));
  product.run();
  standin_capture(nullptr);
  Product{.n = 6}.run();
}

// The second product's descriptor is changed behind the library's back.
void with_descriptors() {
  cublasLtMatmulDescOpaque_t operation{};
  cublasLtMatrixLayoutOpaque_t square{};
  cublasLtMatmulDescInit(&operation, CUBLAS_COMPUTE_64F, CUDA_R_64F);
  cublasLtMatrixLayoutInit(&square, CUDA_R_64F, 4, 4, 6);
  const Values a = values(24);
  Values c = values(24);
  const auto set = [&](cublasLtMatmulDescAttributes_t attribute, auto value) {
    cublasLtMatmulDescSetAttribute(&operation, attribute, static_cast<const void*>(&value),
                                   sizeof value);
  };
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_C);
  set(CUBLASLT_MATMUL_DESC_TRANSA, CUBLAS_OP_T);
  set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
  set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, a.data());
  const double one = 1;
  for (int i = 0; i < 2; ++i, ++operation.data[0])
    cublasLtMatmul(nullptr, &operation, &one, a.data(), &square, a.data(), &square, &one, c.data(),
                   &square, c.data(), &square, nullptr, nullptr, 0, nullptr);
}

void in_threads() {
  auto* const handle = blas();
  std::vector<std::jthread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([=] { Product{.times = 10, .handle = handle}.run(); });
}

void in_a_child() {
  std::fflush(stdout);
  if (fork() == 0) {
    Product{.n = 6, .times = 3}.run();
    std::fflush(stdout);
    _exit(0);
  }
  wait(nullptr);
}

void look_up_others() {
  blas();
  std::printf("%d\n", cublasLtLater(3, 0.25));
  std::printf("%d\n", looked_up<int(int, double)>("cublasLtLater", "libcublasLt.so.13")(2, 0.5));
  int version = 0;
  looked_up<decltype(cublasGetProperty)>("cublasGetProperty")(MAJOR_VERSION, &version);
  const bool has_sgemm = dlsym(RTLD_DEFAULT, "cublasSgemm_v2") != nullptr;
  std::printf("%d %s\n", version, has_sgemm || !dlerror() ? "found" : "missing");
}

}  // namespace

extern "C" void take_step(const std::string& step) {
  const std::map<std::string, void (*)()> steps{
      {"gemm", [] { Product().run(); }},
      {"many", [] { Product{.times = 1000}.run(); }},
      {"many-alphas",
       [] {
         for (int i = 1; i <= 50; ++i) Product{.alpha = 1.0 / i}.run();
       }},
      {"nan", [] { Product{.n = 4, .corner = NAN}.run(); }},
      {"illegal", [] { Product{.n = 3, .lda = 2}.run(); }},
      {"dlsym", [] { Product{.dgemm = looked_up<decltype(cublasDgemm)>("cublasDgemm_v2")}.run(); }},
      {"pointers", batch_behind_pointers},
      {"definite", [] { cholesky(4); }},
      {"indefinite", [] { cholesky(0.5); }},
      {"capture", under_capture},
      {"descriptors", with_descriptors},
      {"threads", in_threads},
      {"child", in_a_child},
      {"others", look_up_others},
      {"wait", [] { pause(); }},
      {"fail", [] { std::exit(7); }}};
  steps.at(step)();
  std::fflush(stdout);
}
