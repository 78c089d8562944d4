"""Real students, small enough to train in seconds: SmolLM2's architecture and tokenizer, shrunk."""

import pytest

import kgtrace
from kgtrace.files.cache import cache_folder, cached
from kgtrace.llm.hub import model_folder
from tests.support.files import TINY_MODEL

TARGETS = "chronic-kidney-disease,pneumonia"


def _shrink(folder):
    import transformers

    source, sizes = model_folder(TINY_MODEL), {"hidden_size": 128, "intermediate_size": 256, "num_hidden_layers": 2}
    config = transformers.AutoConfig.from_pretrained(
        source, num_attention_heads=4, num_key_value_heads=4, head_dim=32, **sizes
    )
    transformers.set_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config, dtype="float32")
    # An adapter cannot widen the last layer, which must be wide enough for one token to stand out.
    model.model.norm.weight.data.fill_(5)
    # The token that ends a turn is also the padding, whose vector starts as zeros.
    model.get_input_embeddings().weight.data[config.pad_token_id].normal_(std=config.initializer_range)
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(source).save_pretrained(folder)


@pytest.fixture(scope="session")
def small_base():
    return cached(cache_folder("bases") / "small", _shrink, lambda folder: folder)


@pytest.fixture(scope="session")
def teacher(tmp_path_factory, synthetic, starter, risk_folder):
    run = tmp_path_factory.mktemp("teacher") / "run"
    kgtrace.trace(synthetic, starter, "none", run, risk=risk_folder, targets=TARGETS)
    return run


@pytest.fixture(scope="session")
def student(tmp_path_factory, teacher, small_base):
    folder = tmp_path_factory.mktemp("student") / "small"
    # With fewer rationales or a higher rate, whether it learns to end a reply hangs on the seed and the processor.
    settings = {"max_steps": 500, "learning_rate": 1e-3, "no_per_yes": 20, "rank": 24}
    kgtrace.distill(teacher, folder, base=small_base, checks=2, validation_size=30, **settings)
    return folder
