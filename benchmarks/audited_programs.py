"""Ordinary programs, on which `cuconform audit` is measured. They know nothing of it.

Each prints a digest of the bits of all its results, which must be the same with and without audit.
The weights are random, so nothing is downloaded.
"""

import argparse
import hashlib
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy

Results = Iterator[Any]


def language_model(kind: str, attention: str) -> Any:
    import torch
    import transformers

    torch.manual_seed(0)
    sizes = {"gpt2": {},
             "llama": dict(hidden_size=1024, intermediate_size=2816, num_attention_heads=16,
                           num_key_value_heads=4, num_hidden_layers=4, vocab_size=32000)}[kind]
    with torch.device("cuda"):
        return transformers.AutoModelForCausalLM.from_config(
            transformers.AutoConfig.for_model(kind, **sizes), attn_implementation=attention)


def train(network: Any, precision: str, steps: int, batch: tuple[int, int]) -> Results:
    import torch

    torch.backends.cuda.matmul.allow_tf32 = precision == "tf32"
    half = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(precision)
    optimiser = torch.optim.AdamW(network.parameters(), lr=3e-4)
    scaler = torch.amp.GradScaler(enabled=precision == "fp16")
    network.train()
    for _ in range(steps):
        # Few tokens are common, as in text.
        tokens = (torch.rand(batch, device="cuda") ** 6 * 30000).long()
        with torch.autocast("cuda", half, enabled=half is not None):
            loss = network(input_ids=tokens, labels=tokens).loss
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        yield loss
    yield from network.parameters()


def training(steps: int) -> Results:
    """GPT-2, 124M parameters, in bfloat16 on 8 x 1,024 tokens."""
    yield from train(language_model("gpt2", "sdpa"), "bf16", steps, (8, 1024))


def training_steps(steps: int) -> Results:
    """Two models in four precisions, with attention as products."""
    for kind, precision in [("gpt2", "bf16"), ("llama", "bf16"), ("llama", "fp16"),
                            ("llama", "tf32"), ("llama", "fp32")]:
        yield from train(language_model(kind, "eager"), precision, steps, (2, 203))


def decoding(steps: int) -> Results:
    import torch

    for kind, dtype in [("gpt2", torch.float16), ("llama", torch.bfloat16)]:
        network = language_model(kind, "eager").to(dtype).eval()
        prompt = torch.randint(3, 30000, (2, 37), device="cuda")
        made = network.generate(prompt, attention_mask=torch.ones_like(prompt), do_sample=False,
                                min_new_tokens=steps, max_new_tokens=steps, pad_token_id=0,
                                output_logits=True, return_dict_in_generate=True)
        yield from made.logits


def tour_of(linalg: Any, a: Any, tall: Any, b: Any, definite: Any) -> Results:
    """What NumPy's linalg has, and so each framework's."""
    yield from (a @ b, linalg.inv(a), linalg.solve(a, b), linalg.det(a / a.shape[-1] ** 0.5),
                linalg.cholesky(definite), linalg.eigvalsh(definite), linalg.pinv(tall))
    yield from linalg.eigh(definite)
    yield from linalg.qr(tall)
    yield from linalg.svd(tall, full_matrices=False)


def matrices() -> Iterator[list[Any]]:
    random = numpy.random.default_rng(0)
    for dtype in ["float32", "float64", "complex64", "complex128"]:
        for stack, n in [((), 5), ((), 96), ((), 600), ((40,), 12), ((3,), 70)]:
            def drawn(rows: int, cols: int) -> Any:
                parts = random.standard_normal((2, *stack, rows, cols))
                return (parts[0] + 1j * parts[1] if "complex" in dtype else parts[0]).astype(dtype)

            tall = drawn(2 * n, n)
            yield [drawn(n, n), tall, drawn(n, 3), tall.conj().swapaxes(-1, -2) @ tall]


def torch_linalg(_: int) -> Results:
    import torch

    linalg = torch.linalg
    for arrays in matrices():
        a, tall, b, definite = (torch.from_numpy(each).cuda() for each in arrays)
        yield from tour_of(linalg, a, tall, b, definite)
        factor = linalg.cholesky(definite)
        reflectors = torch.geqrf(tall)
        yield from (linalg.lu_solve(*linalg.lu_factor(a), b), torch.cholesky_solve(b, factor),
                    torch.cholesky_inverse(factor), linalg.solve_triangular(factor, b, upper=False),
                    linalg.lstsq(tall, tall @ b).solution, linalg.householder_product(*reflectors),
                    torch.ormqr(*reflectors, tall), linalg.svdvals(a), linalg.matrix_exp(a / 50),
                    linalg.matrix_power(a / 10, 3), linalg.matrix_rank(tall), linalg.cond(a),
                    a @ b[..., 0, None], linalg.svd(tall, driver="gesvd").S)
        yield from linalg.lu(a)
        yield from linalg.eig(a)
        if not a.is_complex():
            yield linalg.ldl_solve(*linalg.ldl_factor(a + a.mT), b)
        if a.ndim == 2:
            yield from (torch.mv(a, b[:, 1]), torch.dot(a[0], a[1]), torch.vdot(a[0], b[:, 0]))


def cupy_linalg(_: int) -> Results:
    import cupy

    for arrays in matrices():
        for result in tour_of(cupy.linalg, *map(cupy.asarray, arrays)):
            yield result.get()


def jax_linalg(_: int) -> Results:
    import jax

    jax.config.update("jax_enable_x64", True)
    for arrays in matrices():
        if arrays[0].dtype in ("float32", "complex128") and arrays[0].shape[-1] in (12, 96):
            yield from tour_of(jax.numpy.linalg, *map(jax.numpy.asarray, arrays))


def graph(steps: int) -> Results:
    import torch

    torch.manual_seed(0)
    layer = torch.nn.Linear(512, 300, device="cuda", dtype=torch.bfloat16).requires_grad_(False)
    x = torch.randn(64, 512, device="cuda", dtype=torch.bfloat16)
    yield layer(x) @ layer.weight
    captured = torch.cuda.CUDAGraph()
    with torch.cuda.graph(captured):
        y = layer(x) @ layer.weight
    for _ in range(steps):
        x.normal_()
        captured.replay()
        yield y


def deep_factors(k: int) -> Iterator[Any]:
    """Pairs of 32 rows: with random signs, positive, centred indicators, and waves."""
    import torch

    yield torch.randn(2, 32, k, device="cuda")
    yield torch.rand(2, 32, k, device="cuda") * (8192 / k) ** 0.5
    yield (torch.rand(2, 32, k, device="cuda") < 0.1).float() - 0.1
    turns = torch.arange(64, device="cuda").view(2, 32, 1) * torch.arange(k, device="cuda") % k
    yield torch.cos(turns * (2 * torch.pi / k)) / 4


def deep_sums(_: int) -> Results:
    """Long sums in each arithmetic, where a limit must allow most for rounding."""
    import torch

    torch.manual_seed(0)
    modes = torch.backends.cuda.matmul
    one = torch.ones((), device="cuda")
    for k in [1024, 16384, 131072]:
        for factors in deep_factors(k):
            for dtype, coarse in [(torch.float32, False), (torch.float32, True),
                                  (torch.bfloat16, False), (torch.float16, False),
                                  (torch.float16, True)]:
                modes.allow_tf32 = modes.allow_fp16_accumulation = coarse
                a, b = factors.to(dtype)
                yield from (a @ b.T, a @ b[0], a[1] @ b[1])
            a, b = factors.to(torch.float8_e4m3fn)
            for fast in [False, True]:
                yield torch._scaled_mm(a, b.T, one, one, out_dtype=torch.bfloat16,
                                       use_fast_accum=fast)
    yield torch.dot(*torch.randn(2, 1 << 24, device="cuda"))


def known_bugs(_: int) -> Results:
    """With CUDA 13.0, both results are wrong."""
    import torch

    torch.manual_seed(0)
    a, b = torch.randn(2, 32, 11528, device="cuda", dtype=torch.bfloat16)
    yield torch.mm(a, b.T)
    yield from torch.linalg.eigh(torch.ones(129, 129, device="cuda", dtype=torch.float64))


def bytes_of(result: Any) -> bytes:
    if hasattr(result, "detach"):
        import torch

        flat = result.detach().resolve_conj().cpu().flatten().clone()
        result = flat.view(torch.uint8).numpy()
    return numpy.asarray(result).tobytes()


PROGRAMS: dict[str, Callable[[int], Results]] = {
    each.__name__: each for each in [training, training_steps, decoding, torch_linalg, cupy_linalg,
                                     jax_linalg, graph, deep_sums, known_bugs]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", choices=PROGRAMS)
    parser.add_argument("--steps", type=int, default=2)
    arguments = parser.parse_args()
    start = time.monotonic()
    digest = hashlib.sha256()
    for result in PROGRAMS[arguments.program](arguments.steps):
        digest.update(bytes_of(result))
    print(f"{arguments.program}: {digest.hexdigest()[:16]} in {time.monotonic() - start:.1f} s")


if __name__ == "__main__":
    main()
