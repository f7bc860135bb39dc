from itertools import pairwise

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from texts import BAKING

from sentorder import InputError, Orderer
from sentorder.learning import loop
from sentorder.models.language_model.prefix_tree import LanguageModel, PrefixTree
from sentorder.runtime import devices, packing
from sentorder.runtime.packing import Fp16Linear, Int7Linear, pack_linear_layers, quantise

CPU = torch.device("cpu")
FEATURES = {"bf16": {"amx_bf16": True, "avx512_vnni": True}, "int8": {"avx512_vnni": True, "avx2": True}, "fp32": {}}


@pytest.fixture(autouse=True)
def no_wish(monkeypatch):
    monkeypatch.delenv(devices.PRECISION_VARIABLE, raising=False)


def pretend(monkeypatch, precision):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: FEATURES[precision])
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)


@pytest.mark.parametrize("precision", FEATURES)
def test_the_precision_follows_the_cpu_unless_fp32_is_asked_for(monkeypatch, precision):
    pretend(monkeypatch, precision)
    assert devices.precision(CPU) == precision
    assert devices.weight_format(CPU) == (torch.float32 if precision == "fp32" else torch.int8)
    monkeypatch.setenv(devices.PRECISION_VARIABLE, " FP32 ")
    assert devices.precision(CPU) == "fp32"


@pytest.mark.parametrize(
    ("cpu", "wish", "mixed"), [("bf16", "auto", "bf16"), ("bf16", "fp32", "no"), ("int8", "auto", "no")]
)
def test_training_is_in_bf16_where_the_cpu_has_it_unless_fp32_is_asked_for(monkeypatch, cpu, wish, mixed):
    pretend(monkeypatch, cpu)
    monkeypatch.setenv(devices.PRECISION_VARIABLE, wish)
    monkeypatch.setattr(loop, "Accelerator", dict)  # a process can have only one kind
    assert loop.accelerator_for(CPU)["mixed_precision"] == mixed


def test_an_unknown_precision_is_refused(monkeypatch):
    monkeypatch.setenv(devices.PRECISION_VARIABLE, "int4")
    with pytest.raises(InputError, match="SENTORDER_PRECISION must be auto or fp32, not 'int4'"):
        Orderer()


@pytest.mark.parametrize(("has_bf16", "expected"), [(True, torch.bfloat16), (False, torch.float16)])
def test_a_gpu_gets_half_precision_and_larger_passes(monkeypatch, has_bf16, expected):
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bf16)
    assert devices.weight_format(torch.device("cuda")) == expected
    assert devices.pass_tokens(100, torch.device("cuda")) > devices.pass_tokens(100, CPU) == 100


@given(st.sampled_from([1, 7, 24, 64, 192]), st.integers(0, 1000))
def test_quantised_rows_keep_their_dot_products(size, seed):
    rows = torch.randn(6, size, generator=torch.Generator().manual_seed(seed))
    values, scales = quantise(rows)
    restored, norms = values * scales, rows.norm(dim=1)
    assert ((restored @ restored.T - rows @ rows.T).abs() <= 0.02 * norms[:, None] * norms).all()


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="This CPU has no AVX2.")
def test_a_huge_feature_or_row_does_not_drown_the_others():
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(128, 16).requires_grad_(False), torch.randn(1, 4, 128)
    linear.weight[:, 0], inputs[0, :, 0] = 0, 60  # rounded as they are, the rest would be multiples of a half
    inputs[0, 2], inputs[0, 3] = 0, 1e4 * inputs[0, 3]
    packed = Int7Linear(quantise(linear.weight), linear.bias)
    assert (packed(inputs) - linear(inputs))[0, :3].abs().mean() < 0.08
    assert torch.equal(packed(inputs)[0, :1], packed(inputs[0, :1]))
    assert torch.equal(packed(inputs)[0, 2], linear.bias)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="This CPU has no AVX2.")
def test_seven_bit_inputs_do_not_overflow_at_their_largest(monkeypatch):
    monkeypatch.setattr(packing, "precision", lambda device: "mixed")
    monkeypatch.setattr(packing, "has_int8", lambda device: False)
    signs = torch.tensor([[1.0], [-1.0]]).expand(2, 129)  # an odd size is not rotated, so every value is the largest
    layers = torch.nn.Sequential(torch.nn.Linear(129, 2)).requires_grad_(False)
    layers[0].weight[:] = signs
    exact = layers(signs)
    pack_linear_layers(layers, CPU, coarse=True)
    assert isinstance(layers[0], Int7Linear)
    assert torch.allclose(layers(signs), exact, atol=1e-3)


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="This CPU has no AVX2.")
@pytest.mark.parametrize("size", [32, 512, 576, 960, 1100])
def test_fp16_weights_give_the_same_with_and_without_a_remainder(size):
    torch.manual_seed(0)
    linear, inputs = torch.nn.Linear(size, 24).requires_grad_(False), torch.randn(2, 3, size)
    assert torch.allclose(Fp16Linear(linear)(inputs), linear(inputs), atol=1e-3)


def token_errors(device, monkeypatch):
    def log_probabilities(device):
        (path,) = PrefixTree(LanguageModel("HuggingFaceTB/SmolLM2-135M", 20, device), BAKING).read([(1, 0, 2, 3, 4)])
        return torch.tensor([own for item in path for _, own in item.tokens])

    tuned = log_probabilities(device)
    monkeypatch.setenv(devices.PRECISION_VARIABLE, "fp32")
    return (tuned - log_probabilities(CPU)).abs()


def test_the_real_language_model_stays_close_to_fp32_on_this_cpu(monkeypatch):
    assert token_errors(CPU, monkeypatch).mean() < 0.15


def test_the_language_model_reads_the_same_under_a_callers_autocast():
    def tokens():
        return [item.tokens for item in PrefixTree(language_model, BAKING).read([(1, 0, 2)])[0]]

    language_model = LanguageModel("HuggingFaceTB/SmolLM2-135M", 20, CPU)
    plain = tokens()
    with torch.autocast("cpu", torch.bfloat16):
        assert tokens() == plain


@pytest.mark.skipif(devices.choose_device()[0].type == "cpu", reason="This machine has no GPU.")
def test_the_gpu_agrees_with_the_cpu(monkeypatch):
    result = Orderer().order(BAKING[::-1])
    assert token_errors(devices.choose_device()[0], monkeypatch).mean() < 0.15
    assert result.order == Orderer(device="cpu").order(BAKING[::-1]).order
    assert all(a.total >= b.total for a, b in pairwise(result.trace.finalists))
