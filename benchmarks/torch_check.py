"""How long PyTorch takes to make, multiply and check one large bfloat16 product.

The check is the usual one, against the same product in float32. scripts/speed runs this.
"""

import time

import torch

M, N, K = 11008, 4096, 4096
REPEATS = 20


def is_right() -> bool:
    weights = torch.empty(M, K, device="cuda", dtype=torch.bfloat16).uniform_(-1, 1)
    tokens = torch.empty(N, K, device="cuda", dtype=torch.bfloat16).uniform_(-1, 1)
    got = tokens @ weights.T
    return torch.allclose(got.float(), tokens.float() @ weights.float().T, rtol=2**-7, atol=2**-4)


def main() -> None:
    torch.set_float32_matmul_precision("highest")
    is_right()
    start = time.perf_counter()
    wrong = sum(not is_right() for _ in range(REPEATS))
    print(f"pytorch {(time.perf_counter() - start) / REPEATS * 1e3:.2f} ms, {wrong} wrong")


if __name__ == "__main__":
    main()
