// Loads the module that it is given, whose libraries are then not global, and takes the steps.
#include <dlfcn.h>

#include <string>

int main(int argc, char** argv) {
  void* const module = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
  const auto take_step = reinterpret_cast<void (*)(const std::string&)>(dlsym(module, "take_step"));
  for (int i = 2; i < argc; ++i) take_step(argv[i]);
}
