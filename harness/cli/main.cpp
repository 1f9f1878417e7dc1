#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
  CLI::App app{"Conformance and regression tests for cuBLAS and cuSOLVER", "cuconform"};
  CLI11_PARSE(app, argc, argv);
}
