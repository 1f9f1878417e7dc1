"""Runs transformer models or torch.linalg on a GPU, to show which library kernels real work needs.

The tables of the production tier are tuned on one set, and their coverage is measured on the other.
The two share no model, no token count and no matrix order. The weights are random, so nothing is
downloaded. A step that fails is printed, the rest still run, and the exit status is then 1.
"""

import argparse
import math
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch

DEVICE = "cuda"

Step = tuple[str, Callable[[], object]]


@dataclass(frozen=True)
class Model:
    name: str
    head: str  # The class in transformers, without "AutoModelFor".
    model_type: str
    config: dict[str, Any]


@dataclass(frozen=True)
class Workload:
    models: list[Model]
    training: list[tuple[int, int]]  # Sequences, and the tokens in each.
    decoding: list[int]  # Sequences, which get one new token each.
    prompt: int
    orders: list[int]
    tall: list[tuple[int, int]]  # Rows and columns.
    batches: list[tuple[int, int]]  # Matrices, and the order of each.
    right_hand_sides: list[int]


def sizes(hidden: int, mlp: int, heads: int, vocabulary: int, **others: Any) -> dict[str, Any]:
    return dict(hidden_size=hidden, intermediate_size=mlp, num_attention_heads=heads,
                vocab_size=vocabulary, num_hidden_layers=1, max_position_embeddings=4096, **others)


def gpt2(hidden: int, heads: int) -> dict[str, Any]:
    return dict(n_embd=hidden, n_head=heads, n_layer=1, n_positions=4096, vocab_size=50257)


SETS = {
    "tuning": Workload(
        models=[
            Model("Llama 2 7B", "CausalLM", "llama", sizes(4096, 11008, 32, 32000)),
            Model("Llama 3 8B", "CausalLM", "llama",
                  sizes(4096, 14336, 32, 128256, num_key_value_heads=8)),
            Model("Llama 3.2 3B", "CausalLM", "llama",
                  sizes(3072, 8192, 24, 128256, num_key_value_heads=8)),
            Model("GPT-2", "CausalLM", "gpt2", gpt2(768, 12)),
            Model("GPT-2 XL", "CausalLM", "gpt2", gpt2(1600, 25)),
            Model("BERT base", "MaskedLM", "bert", sizes(768, 3072, 12, 30522)),
            Model("BERT large", "MaskedLM", "bert", sizes(1024, 4096, 16, 30522)),
        ],
        training=[(1, 1), (1, 7), (1, 33), (1, 128), (3, 111), (1, 512), (1, 1000), (2, 1024),
                  (1, 4096), (7, 731), (8, 2048)],
        decoding=[1, 4, 16, 37, 64, 256],
        prompt=64,
        orders=[3, 8, 32, 65, 128, 250, 512, 1024, 2000, 4096, 8192],
        tall=[(100, 10), (4096, 64), (10000, 300), (100000, 16)],
        batches=[(10000, 3), (1024, 16), (256, 32), (64, 100), (4, 512)],
        right_hand_sides=[1, 16, 500],
    ),
    "held-out": Workload(
        models=[
            Model("Qwen2 7B", "CausalLM", "qwen2",
                  sizes(3584, 18944, 28, 152064, num_key_value_heads=4)),
            Model("Mistral NeMo 12B", "CausalLM", "mistral",
                  sizes(5120, 14336, 32, 131072, num_key_value_heads=8, head_dim=128,
                        sliding_window=None)),
            Model("Gemma 2B", "CausalLM", "gemma",
                  sizes(2048, 16384, 8, 256000, num_key_value_heads=1, head_dim=256)),
            Model("GPT-NeoX 20B", "CausalLM", "gpt_neox", sizes(6144, 24576, 64, 50432)),
            Model("OPT 2.7B", "CausalLM", "opt",
                  dict(hidden_size=2560, ffn_dim=10240, num_attention_heads=32, vocab_size=50272,
                       word_embed_proj_dim=2560, num_hidden_layers=1)),
            Model("T5 1.1 small", "Seq2SeqLM", "t5",
                  dict(d_model=512, d_ff=1024, d_kv=64, num_heads=6, vocab_size=32128, num_layers=1,
                       num_decoder_layers=1, feed_forward_proj="gated-gelu")),
            Model("ViT-H/14", "ImageClassification", "vit",
                  dict(hidden_size=1280, intermediate_size=5120, num_attention_heads=16,
                       patch_size=14, image_size=224, num_hidden_layers=1, num_labels=1000)),
        ],
        training=[(1, 3), (1, 19), (1, 77), (2, 96), (1, 384), (1, 777), (3, 512), (5, 601),
                  (4, 2048), (11, 1103)],
        decoding=[2, 8, 13, 32, 96, 200],
        prompt=45,
        orders=[4, 10, 24, 50, 100, 200, 384, 777, 1500, 3072, 6000],
        tall=[(60, 7), (2000, 100), (20000, 256), (50000, 30)],
        batches=[(4096, 6), (500, 12), (300, 28), (32, 64), (6, 300)],
        right_hand_sides=[1, 5, 256],
    ),
}

PRECISIONS = {"bf16": torch.bfloat16, "fp16": torch.float16, "TF32": torch.float32}


def attempt(name: str, step: Callable[[], object]) -> bool:
    try:
        step()
        torch.cuda.synchronize()
    except Exception as error:
        print(f"FAILED {name}: {type(error).__name__}: {str(error)[:300]}", flush=True)
        return False
    return True


def build(model: Model, dtype: torch.dtype, attention: str, device: str) -> Any:
    import transformers  # The import takes seconds, and linalg does not need it.

    config = transformers.AutoConfig.for_model(model.model_type, **model.config)
    with torch.device(device):
        return getattr(transformers, "AutoModelFor" + model.head).from_config(
            config, dtype=dtype, attn_implementation=attention)


def tokens(sequences: int, length: int) -> torch.Tensor:
    return torch.randint(3, 1000, (sequences, length), device=DEVICE)


def train(network: Any, sequences: int, length: int) -> None:
    config = network.config
    if network.main_input_name == "pixel_values":
        side = config.image_size
        images = math.ceil(sequences * length / (side // config.patch_size) ** 2)
        inputs = {"pixel_values":
                  torch.randn(images, 3, side, side, device=DEVICE, dtype=network.dtype)}
    else:
        inputs = {"input_ids": tokens(sequences, length)}
    if getattr(config, "is_encoder_decoder", False):
        inputs["decoder_input_ids"] = tokens(sequences, length)
    network.train()
    network.zero_grad()
    logits = network(**inputs).logits
    # A loss would make the same products, and three more copies of logits of up to 12 GB.
    logits.backward(logits.detach())


def decode(network: Any, sequences: int, prompt: int) -> None:
    network.eval()
    with torch.no_grad():
        key, inputs = "input_ids", {}
        if getattr(network.config, "is_encoder_decoder", False):
            key = "decoder_input_ids"
            inputs["encoder_outputs"] = network.get_encoder()(input_ids=tokens(sequences, prompt))
        for length in prompt, 1, 1, 1:
            inputs[key] = tokens(sequences, length)
            inputs["past_key_values"] = network(**inputs, use_cache=True).past_key_values


def linear_shapes(network: Any) -> set[tuple[int, int]]:
    """The inputs and outputs of each linear layer but the head, which is not trained in fp8."""
    shapes = set()
    for layer in network.base_model.modules():
        if isinstance(layer, torch.nn.Linear) and layer is not network.get_output_embeddings():
            shapes.add((layer.in_features, layer.out_features))
        elif type(layer).__name__ == "Conv1D":  # GPT-2's linear layer.
            shapes.add((layer.weight.shape[0], layer.weight.shape[1]))
    return shapes


def scaled_mm(m: int, n: int, k: int, left: torch.dtype, out: torch.dtype, row_wise: bool,
              fast: bool, bias: bool) -> None:
    n, k = (math.ceil(side / 16) * 16 for side in (n, k))  # PyTorch takes only multiples of 16.
    a = torch.randn(m, k, device=DEVICE, dtype=out).to(left)
    b = torch.randn(n, k, device=DEVICE, dtype=out).to(torch.float8_e4m3fn).t()
    torch._scaled_mm(a, b, scale_a=torch.ones((m, 1) if row_wise else (), device=DEVICE),
                     scale_b=torch.ones((1, n) if row_wise else (), device=DEVICE),
                     bias=torch.randn(n, device=DEVICE, dtype=out) if bias else None,
                     out_dtype=out, use_fast_accum=fast)


def fp8_steps(network: Any, workload: Workload) -> Iterator[Step]:
    e4m3, e5m2 = torch.float8_e4m3fn, torch.float8_e5m2
    trained = [sequences * length for sequences, length in workload.training]
    for inputs, outputs in sorted(linear_shapes(network)):
        for count in sorted({*trained, *workload.decoding}):
            # The usual recipes keep gradients in e5m2 unless each row has its own scale.
            for scaling, out, gradient in (("per-tensor", torch.bfloat16, e5m2),
                                           ("per-tensor", torch.float16, e5m2),
                                           ("row-wise", torch.bfloat16, e4m3)):
                name = f"{scaling} to {out}, {count} tokens, {inputs} to {outputs}"
                product = partial(scaled_mm, out=out, row_wise=scaling == "row-wise")
                for fast, bias in (True, False), (False, False), (False, True):
                    yield (f"{name}, forward, fast={fast}, bias={bias}",
                           partial(product, count, outputs, inputs, e4m3, fast=fast, bias=bias))
                if count in trained:
                    backward = partial(product, left=gradient, fast=False, bias=False)
                    yield f"{name}, input gradient", partial(backward, count, inputs, outputs)
                    yield f"{name}, weight gradient", partial(backward, outputs, inputs, count)


def network_steps(network: Any, model: Model, workload: Workload) -> Iterator[Step]:
    for sequences, length in workload.training:
        yield f"training on {sequences} x {length}", partial(train, network, sequences, length)
    if model.head in ("CausalLM", "Seq2SeqLM"):
        for sequences in workload.decoding:
            yield f"decoding {sequences}", partial(decode, network, sequences, workload.prompt)


def model_steps(model: Model, workload: Workload) -> Iterator[Step]:
    variants = [(precision, attention, dtype, DEVICE) for precision, dtype in PRECISIONS.items()
                for attention in ("eager", "sdpa")]
    for precision, attention, dtype, device in [*variants, ("fp8", "eager", torch.float32, "meta")]:
        prefix = f"{model.name}, {precision}, {attention}"
        # Building is a step too, so that a model that cannot be built does not stop the others.
        built: list[Any] = []
        yield prefix, lambda: built.append(build(model, dtype, attention, device))
        for network in built:
            steps = (fp8_steps(network, workload) if precision == "fp8"
                     else network_steps(network, model, workload))
            for name, step in steps:
                yield f"{prefix}, {name}", step


def model_groups(workload: Workload) -> list[tuple[str, Iterator[Step]]]:
    torch.set_float32_matmul_precision("high")
    # cuDNN compiles its attention anew for each length, which would take most of the time.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return [(model.name, model_steps(model, workload)) for model in workload.models]


@dataclass(frozen=True)
class Function:
    name: str
    call: Callable[..., object]  # It takes a matrix, and right-hand sides if it solves.
    largest: int = 8192  # The largest order that takes no more than about a second.
    hermitian: bool = False
    solves: bool = False
    tall: bool = False
    loops: bool = False  # PyTorch takes a batch one matrix at a time, at least above order 32.


def functions() -> list[Function]:
    la = torch.linalg
    return [
        Function("cholesky", la.cholesky, hermitian=True),
        Function("cholesky upper", partial(la.cholesky, upper=True), hermitian=True),
        Function("cholesky_solve", lambda a, b: torch.cholesky_solve(b, la.cholesky(a)),
                 hermitian=True, solves=True),
        Function("cholesky_inverse", lambda a: torch.cholesky_inverse(la.cholesky(a)),
                 hermitian=True),
        Function("solve", la.solve, solves=True),
        Function("solve_triangular", lambda a, b: la.solve_triangular(a.triu(), b, upper=True),
                 solves=True),
        Function("solve_triangular from the right",
                 lambda a, b: la.solve_triangular(a.tril(), b.mH, upper=False, left=False),
                 solves=True),
        Function("inv", la.inv),
        Function("lu", la.lu, tall=True),
        Function("lu_solve", lambda a, b: la.lu_solve(*la.lu_factor(a), b, adjoint=True),
                 largest=4096, solves=True),
        Function("det", la.det),
        Function("ldl", lambda a, b: la.ldl_solve(*la.ldl_factor(a), b[..., :4]),
                 largest=1500, hermitian=True, solves=True, loops=True),
        Function("qr", la.qr, tall=True, loops=True),
        Function("lstsq", la.lstsq, largest=4096, solves=True, tall=True, loops=True),
        Function("eigh", la.eigh, largest=4096, hermitian=True, loops=True),
        Function("eigvalsh", la.eigvalsh, largest=2048, hermitian=True, loops=True),
        Function("svd", partial(la.svd, full_matrices=False), largest=1024, tall=True, loops=True),
        Function("svd by gesvd", partial(la.svd, full_matrices=False, driver="gesvd"),
                 largest=512, tall=True, loops=True),
        Function("svdvals", la.svdvals, largest=1024, tall=True, loops=True),
        Function("pinv", la.pinv, largest=512, tall=True, loops=True),
        Function("eig", la.eig, largest=512, loops=True),
    ]


def apply(function: Function, dtype: torch.dtype, shape: tuple[int, ...], sides: int) -> None:
    a = torch.randn(shape, device=DEVICE, dtype=dtype)
    if function.hermitian:
        a = (a + a.mH) / 2
    # This makes the matrix well conditioned, and a Hermitian one definite, without a product.
    a.diagonal(dim1=-2, dim2=-1).add_(3 * math.sqrt(shape[-1]) + 6)
    if function.solves:
        function.call(a, torch.randn((*shape[:-1], sides), device=DEVICE, dtype=dtype))
    else:
        function.call(a)


def function_steps(function: Function, workload: Workload) -> Iterator[Step]:
    shapes: list[tuple[int, ...]] = [(n, n) for n in workload.orders if n <= function.largest]
    if function.tall:
        shapes += workload.tall
    for count, n in workload.batches:
        if function.loops:
            count = min(count, max(1, 256 // n))
        shapes.append((count, n, n))
    for dtype in torch.float32, torch.float64, torch.complex64, torch.complex128:
        for shape in shapes:
            for sides in workload.right_hand_sides if function.solves else [0]:
                name = f"{function.name}, {dtype}, {shape}"
                yield (f"{name}, {sides} right-hand sides" if sides else name,
                       partial(apply, function, dtype, shape, sides))


def linalg_groups(workload: Workload) -> list[tuple[str, Iterator[Step]]]:
    return [(function.name, function_steps(function, workload)) for function in functions()]


def part(text: str) -> slice:
    index, count = map(int, text.split("/"))
    if not 1 <= index <= count:
        raise argparse.ArgumentTypeError("I/N needs an I from 1 to N")
    return slice(index - 1, None, count)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["models", "linalg"])
    parser.add_argument("--set", choices=list(SETS), required=True)
    parser.add_argument("--part", type=part, default="1/1", metavar="I/N",
                        help="run every Nth model or function, starting with the Ith")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU")

    torch.manual_seed(0)
    groups = model_groups if options.kind == "models" else linalg_groups
    outcomes: list[bool] = []
    for name, steps in groups(SETS[options.set])[options.part]:
        start = time.perf_counter()
        outcomes += [attempt(*step) for step in steps]
        print(f"{name}: {time.perf_counter() - start:.1f} s", flush=True)
    print(f"{outcomes.count(False)} of {len(outcomes)} steps failed.")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
