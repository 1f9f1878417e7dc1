// On several devices, MgPotri's inverse is wrong from order 2,049. Link with -lcusolverMg too.
#define DISABLE_CUSOLVERMG_DEPRECATED
#include <cusolverMg.h>

#include <array>
#include <list>

#include "standalone.hpp"

namespace {

// Symmetric, with a dominant diagonal.
double entry(long n, long i, long j) {
  if (i == j) return 2 * static_cast<double>(n);
  return static_cast<double>((7 * i * j + 13 * (i + j)) % 101) / 50 - 1;
}

// Blocks of columns, dealt out in turn.
template <class T>
struct Parts {
  long n;
  long block;
  std::vector<std::vector<T>> on_device;

  T& operator()(long i, long j) {
    const auto devices = static_cast<long>(on_device.size());
    return on_device[j / block % devices][i + n * (j / block / devices * block + j % block)];
  }
};

// Each device is the first GPU, which the manual's cusolverMgDeviceSelect section allows.
template <class T>
void invert(Parts<T>& a) {
  constexpr cudaDataType type =
      std::array{CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}[type_index<T>];
  constexpr cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
  const auto n = static_cast<int>(a.n);
  const auto devices = static_cast<int>(a.on_device.size());
  std::vector<int> ids(devices);
  cusolverMgHandle_t handle = nullptr;
  cudaLibMgGrid_t grid = nullptr;
  cudaLibMgMatrixDesc_t layout = nullptr;
  require(cusolverMgCreate(&handle));
  require(cusolverMgDeviceSelect(handle, devices, ids.data()));
  require(
      cusolverMgCreateDeviceGrid(&grid, 1, devices, ids.data(), CUDALIBMG_GRID_MAPPING_COL_MAJOR));
  require(cusolverMgCreateMatrixDesc(&layout, n, n, n, a.block, type, grid));

  const std::list<Device<T>> memory(a.on_device.begin(), a.on_device.end());
  std::vector<void*> parts(memory.begin(), memory.end());
  std::int64_t for_factor = 0;
  std::int64_t for_inverse = 0;
  require(
      cusolverMgPotrf_bufferSize(handle, lower, n, parts.data(), 1, 1, layout, type, &for_factor));
  require(
      cusolverMgPotri_bufferSize(handle, lower, n, parts.data(), 1, 1, layout, type, &for_inverse));
  const std::vector<std::size_t> sizes(devices, std::max(for_factor, for_inverse));
  const std::list<Device<T>> workspaces(sizes.begin(), sizes.end());
  std::vector<void*> work(workspaces.begin(), workspaces.end());
  for (const auto stage : {cusolverMgPotrf, cusolverMgPotri}) {
    int info = 0;
    require(cudaDeviceSynchronize());
    require(stage(handle, lower, n, parts.data(), 1, 1, layout, type, work.data(),
                  static_cast<std::int64_t>(sizes[0]), &info));
    require(info);
  }
  require(cudaDeviceSynchronize());
  std::ranges::transform(memory, a.on_device.begin(), &Device<T>::get);
  require(cusolverMgDestroy(handle));
}

template <class T>
bool inverse_is_wrong(long n, long block, long devices) {
  const long columns = (n + devices * block - 1) / (devices * block) * block;
  Parts<T> a{n, block, {static_cast<std::size_t>(devices), std::vector<T>(n * columns)}};
  for (long j = 0; j < n; ++j)
    for (long i = j; i < n; ++i) a(i, j) = static_cast<Real<T>>(entry(n, i, j));
  invert(a);

  std::vector<T> row_sums(n);
  long written_above = 0;
  for (long j = 0; j < n; ++j)
    for (long i = 0; i < n; ++i) {
      row_sums[i] += a(std::max(i, j), std::min(i, j));
      written_above += i < j && a(i, j) != T();
    }
  double worst = 0;
  for (long i = 0; i < n; ++i) {
    T sum = -1;
    for (long j = 0; j < n; ++j) sum += static_cast<Real<T>>(entry(n, i, j)) * row_sums[j];
    worst = std::max<double>(worst, std::abs(sum));
  }
  std::printf(
      "%c n=%ld, block %ld, %ld devices: A C 1 is %.0e from 1; %ld entries above the diagonal "
      "changed\n",
      letter<T>, n, block, devices, worst, written_above);
  return worst > 30 * static_cast<double>(n) * ulp<T>;
}

template <class T>
int count_faults() {
  int faults = inverse_is_wrong<T>(2049, 256, 1);
  for (const long n : {2048, 2049, 3073})
    for (const auto& [block, devices] : {std::pair{128, 3}, {256, 4}, {512, 2}})
      faults += inverse_is_wrong<T>(n, block, devices);
  return faults;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) { return count_faults<T>(); });
}
