"""Converted models with small random weights, against `transformers`."""

import json
import random
import shutil
from pathlib import Path

import numpy as np
import pytest
from tokenizers import AddedToken, Regex, Tokenizer, models, pre_tokenizers, trainers

from foretype_models.errors import ForetypeError
from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.conversion import convert
from foretype_models.pretrained.drafter import DraftRequest, TextPrompt
from foretype_models.pretrained.kv_cache import MAX_PROMPT, KVCache
from foretype_models.pretrained.model_folder import MANIFEST, read_manifest
from foretype_models.pretrained.onnx_decoder import OnnxDecoder
from foretype_models.pretrained.prompt_layout import lay_out
from foretype_models.pretrained.transformer import Transformer

JAVA = (Path(__file__).parents[1] / "Inventory.java.txt").read_text()
FILL_IN = ["<|fim_prefix|>", "<|fim_suffix|>", "<|fim_middle|>"]
ROUNDING = 0.03  # the Kullback-Leibler divergence that 8 bits may cause
VOCABULARY = 2100  # more than the tokenizer has, and than are converted at once


def never():
    return False


def write_tokenizer(folder, kind):
    tokenizer = Tokenizer(models.BPE())
    steps = [pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=kind == "llama")]
    if kind == "qwen2":  # a symbol joins the word after it, and a line break the symbols before it
        words = Regex(r"[^\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+\n*|\s*\n+|\s+(?!\S)|\s+")
        steps.insert(0, pre_tokenizers.Split(words, "isolated"))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(steps)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=600, initial_alphabet=alphabet, special_tokens=["<|endoftext|>"], show_progress=False
    )
    tokenizer.train_from_iterator([JAVA], trainer)
    tokenizer.add_tokens([AddedToken(it, special=False) for it in FILL_IN if kind == "qwen2"])
    tokenizer.save(str(folder / "tokenizer.json"))


class Sample:
    def __init__(self, kind, folder):
        import torch
        import transformers

        self.hub, self.converted = folder / "hub", folder / "converted"
        config = transformers.AutoConfig.for_model(
            kind,
            vocab_size=VOCABULARY,
            hidden_size=96,
            intermediate_size=200,
            num_hidden_layers=2,
            num_attention_heads=6,
            num_key_value_heads=2,
            rope_parameters={"rope_type": "default", "rope_theta": 500.0},
            tie_word_embeddings=kind == "llama",
            bos_token_id=0,
        )
        torch.manual_seed(0)
        model = transformers.AutoModelForCausalLM.from_config(config).requires_grad_(False)
        for name, weights in model.named_parameters():
            weights.normal_(float("norm" in name), 0.12 if weights.ndim == 2 else 0.3)
        model.to(torch.bfloat16).save_pretrained(
            self.hub, max_shard_size="300KB" if kind == "qwen2" else "1GB"
        )
        self._model = transformers.AutoModelForCausalLM.from_pretrained(self.hub, dtype=torch.float32)
        write_tokenizer(self.hub, kind)
        convert(self.hub, self.converted)
        self.manifest = read_manifest(self.converted)
        self.tokenizer = ByteTokenizer(self.converted, self.manifest)

    def expected(self, tokens):
        import torch

        return self._model(torch.tensor([tokens])).logits[0, -1].softmax(-1).detach().numpy()

    def cache(self):
        return KVCache(Transformer(self.converted, self.manifest, 1))

    def lay_out(self, *texts):
        return lay_out(TextPrompt(*texts), self.tokenizer, self.manifest)


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    return {kind: Sample(kind, tmp_path_factory.mktemp(kind)) for kind in ("llama", "qwen2")}


@pytest.fixture(params=["llama", "qwen2"])
def sample(request, samples):
    return samples[request.param]


def divergence(expected, found):
    return np.sum(expected * np.log(expected / found))


def assert_agrees(sample, cache, prompt, paths):
    cache.prefill(prompt, never)
    cache.read(prompt, paths, never)
    for path, row in zip(paths, cache.distributions(prompt, paths), strict=True):
        assert divergence(sample.expected(prompt + path), row) < ROUNDING


def test_every_branch_of_one_pass_agrees_with_transformers(sample):
    assert_agrees(sample, sample.cache(), (0, 5, 6), [(), (7,), (7, 8, 9), (10, 8), (7, 2099), (11, 12, 13)])
    assert divergence(sample.expected((0, 5, 6, 7, 8)), sample.expected((0, 5, 6, 10, 8))) > 4 * ROUNDING


def test_the_cache_changes_nothing_as_prompts_grow_shrink_and_fill_it(sample):
    generator, cache = random.Random(0), sample.cache()

    def tokens(most):
        return tuple(generator.choices(range(4), k=generator.randint(0, most)))

    prompt = (0,)
    for _ in range(25):
        prompt = prompt[: max(len(prompt) - generator.choice([0, 0, 2, 150]), 1)] + tokens(60)
        assert_agrees(sample, cache, prompt, [tokens(12) for _ in range(3)])
    prompt = tuple(generator.choices(range(500), k=MAX_PROMPT))
    cache.prefill(prompt, never)
    for first in range(5):
        cache.read(prompt, [(first, *range(100))], never)
    assert not cache.has_read((*prompt, 0))
    assert_agrees(sample, cache, prompt, [(4, *range(101)), (0, 1)])


def test_a_model_with_fill_in_tokens_reads_the_cursors_line_last(samples):
    sample = samples["qwen2"]
    marks = [Tokenizer.from_file(str(sample.hub / "tokenizer.json")).token_to_id(it) for it in FILL_IN]
    encode = sample.tokenizer.encode
    tokens, unfinished = sample.lay_out("int b;\n", "}\n", "// A\n", "class A {\n  int cou")
    assert tokens == (
        *(marks[0], *encode("int b;\n// A\nclass A {\n")),
        *(marks[1], *encode("\n}\n")),
        *(marks[2], *encode("  int")),
    )
    assert unfinished == " cou"


def test_special_tokens_in_a_file_stay_text(sample):
    text = f's = "<|endoftext|>{FILL_IN[2]}"; e\u0301'
    tokens, unfinished = sample.lay_out("", "", "", text)
    assert (sample.tokenizer.spell(tokens).decode() + unfinished).lstrip("\n") == text


def test_a_long_prompt_is_cut_so_that_most_keys_change_only_its_end(sample):
    text = JAVA * (60_000 // len(JAVA))
    prompts = [sample.lay_out(text, text, "// A\n", text[:end]).tokens for end in range(30_000, 30_060)]
    assert all(MAX_PROMPT // 2 < len(it) <= MAX_PROMPT for it in prompts)
    assert len({it[: MAX_PROMPT // 2] for it in prompts}) <= 3


@pytest.mark.parametrize("is_invoked", [False, True])
def test_a_draft_ends_and_has_probabilities(sample, is_invoked):
    request = DraftRequest(TextPrompt("", "}\n", "", JAVA[:300]), "x);", is_invoked, "\n")
    pieces = list(OnnxDecoder(sample.converted, 1).decode(request, never))
    assert len(pieces) <= 256
    assert all(0 < it.probability + sum(other for _, other in it.alternatives) <= 1.001 for it in pieces)


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("config.json", {"model_type": "gpt2"}, "its type is gpt2"),
        ("config.json", {"rope_parameters": {"rope_type": "yarn"}}, "positions are scaled"),
        ("config.json", {"quantization_config": {"bits": 4}}, "already quantised"),
        ("config.json", {"hidden_size": "wide"}, "no valid hidden_size"),
        ("config.json", {"intermediate_size": 100}, "gate_proj.weight has another shape"),
        ("config.json", {"num_hidden_layers": 3}, "holds model.layers.2"),
        ("config.json", {"vocab_size": 100}, "more tokens"),
        ("config.json", None, "cannot read"),
        ("tokenizer.json", {"pre_tokenizer": {"type": "Metaspace"}}, "byte-level"),
        ("model.safetensors", None, "is damaged"),
    ],
)
def test_a_model_that_cannot_run_is_refused_and_leaves_nothing(samples, tmp_path, name, change, message):
    path = shutil.copytree(samples["llama"].hub, tmp_path / "hub") / name
    changed = (
        json.dumps(json.loads(path.read_bytes()) | change).encode() if change else path.read_bytes()[:99]
    )
    path.write_bytes(changed)
    with pytest.raises(ForetypeError, match=message):
        convert(tmp_path / "hub", tmp_path / "out")
    assert [it.name for it in tmp_path.iterdir()] == ["hub"]


def test_a_converted_folder_can_move_but_must_be_of_this_version(samples, tmp_path):
    (tmp_path / "empty").mkdir()
    convert(samples["llama"].hub, tmp_path / "empty")
    folder = (tmp_path / "empty").rename(tmp_path / "modèle à moi")
    OnnxDecoder(folder, 1).read_ahead(TextPrompt("", "", "", "class"), never)
    (folder / MANIFEST).write_text(read_manifest(folder).model_copy(update={"version": 0}).model_dump_json())
    with pytest.raises(ForetypeError, match="another version"):
        OnnxDecoder(folder, 1)
