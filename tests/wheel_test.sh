#!/usr/bin/env bash
# Packs what was built as a wheel, installs that outside the checkout, and runs tests/python on it.
# CUCONFORM_TEST_PYTHON names the interpreter. The tests of tensors need one that has PyTorch.
# usage: wheel_test.sh BUILD_FOLDER [PYTEST_ARGUMENTS...]
set -euo pipefail

repository=$(realpath "$(dirname "$0")/..")
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${CUCONFORM_TEST_PYTHON:-python3}" -m venv --system-site-packages "an environment"
python="$scratch/an environment/bin/python"
CUCONFORM_CUDA_INCLUDE=$(sed -n 's/^CUCONFORM_CUDA_INCLUDE:[A-Z]*=//p' "$build/CMakeCache.txt") \
  "$python" -m pip wheel --quiet --no-deps "$repository" \
  --config-settings cmake.source-dir=tests/python/prebuilt \
  --config-settings cmake.define.CUCONFORM_BUILD="$build"
wheel=$(echo "$scratch"/*.whl)
"$python" -m pip install --quiet "$wheel" pytest ml_dtypes safetensors

CUCONFORM_BUILD=$build CUCONFORM_WHEEL=$wheel \
  "$python" -B -m pytest -p no:cacheprovider --basetemp "$scratch/tests" -ra --tb=short "$repository/tests/python" "${@:2}"
