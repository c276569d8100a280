from itertools import islice
from random import Random

import numpy as np
import pytest
import torch

from foretype_models.analysis.cloze import ADJACENT, FileCloze, ProjectCloze
from foretype_models.analysis.listing import Listing
from foretype_models.analysis.methods import mean_states, methods_of
from foretype_models.analysis.sampling import NATURAL_SHARE, distribution, samples
from foretype_models.analysis.slots import slots_of
from foretype_models.analysis.surprise import score_tokens
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.interface import Prompt
from foretype_models.network.module import AttentiveModule
from foretype_models.text.token_buffer import Cursor, TokenBuffer
from foretype_models.text.tokens import START
from support.samples import java_class, random_attentive_checkpoint

WEIGHTS = AttentiveWeights(random_attentive_checkpoint())
TOKENS = lex(java_class("Depot", methods=22))


def forecast_after(tokens):
    return WEIGHTS.open().read(Prompt(TokenBuffer(JAVA), Cursor(0, 0, 0, 0, 0), generated=tuple(tokens)))


def test_sequences_of_different_lengths_are_each_read_as_torch_reads_them_alone():
    checkpoint = random_attentive_checkpoint()
    module = AttentiveModule(checkpoint.shape, checkpoint.vocabulary.rows)
    module.load_weights(checkpoint.weights)
    sequences = [TOKENS[40:52], TOKENS[:30], TOKENS[7:8], TOKENS[50:62]] * 5
    for tokens, mean in zip(sequences, mean_states(WEIGHTS, sequences), strict=True):
        hidden, _ = module.forwards(torch.from_numpy(WEIGHTS.embed(tokens)))
        assert mean == pytest.approx(hidden.mean(0).detach().numpy(), abs=1e-5)


def test_methods_are_found_with_their_places_and_lose_only_their_variables():
    text = """enum E { A(1) { int g() { return 0; } };
      int size; abstract void none();
      @Deprecated
      E(int size) { this.size = size(size); }
      class Inner { <T> T open(T it) { return it;"""
    constructor, unfinished = methods_of(Listing(text))
    assert (constructor.name, constructor.line, constructor.start) == ("E", 4, (3, 7))
    assert constructor.tokens == lex("@Deprecated E(int value) { this.size = size(value); }")
    assert unfinished.tokens[-3:] == ["return", "value", ";"]


def test_slots_leave_out_declarations_types_generics_shifts_and_signs():
    listing = Listing("class A { int n; List<T> f(int a, long b) { int c = -a >> n; return g(c < b); } }")
    slots = {listing.tokens[slot.at]: slot for slot in slots_of(listing)}
    assert list(slots) == ["a", "n", "g", "c", "<", "b"]
    assert (slots["a"].alternatives, slots["a"].same_type) == (["n", "b"], {"n"})


def test_neither_a_token_nor_its_saved_file_vouches_for_it():
    own = lex("a.open(); b.shut(); c.open();")
    project = ProjectCloze({"own": own, "other": lex("d.shut(); e.shut();")})
    assert FileCloze(project, "own", own).counts(2, ["open", "shut"])[..., ADJACENT].tolist() == [
        [0, 1],
        [2, 1],
    ]


def test_a_name_that_is_new_to_the_project_is_not_a_mistake():
    project = ProjectCloze({"other": TOKENS})
    text = java_class("Yard", methods=2).replace("seal", "varnish", 1)
    judged = {scored.token for scored in score_tokens(WEIGHTS, project, "own", Listing(text))}
    assert "seal" in judged and "varnish" not in judged


def test_any_run_of_tokens_can_be_judged_and_cut_into_methods():
    random, words = Random(0), [*TOKENS, *"<>?:,'\"@", "enum", "->", "new", "/*", "\r"]
    runs = [" ".join(random.choices(words, k=random.randrange(120))) for _ in range(40)]
    listings = [Listing(random.choice(["%s", "class A { void f() { %s } }"]) % it) for it in runs]
    methods = [method for listing in listings for method in methods_of(listing)]
    assert methods and all(method.start <= method.end for method in methods)
    scored = [(it, each) for it in listings for each in score_tokens(WEIGHTS, ProjectCloze({}), "", it)]
    assert scored and all(each.token == listing.tokens[each.at] for listing, each in scored)


@pytest.mark.parametrize("natural", [True, False])
def test_natural_and_unnatural_tokens_come_from_their_own_parts(natural):
    forecast = forecast_after(TOKENS[:20])
    words, chances = distribution(forecast)
    assert chances[words.index(START)] == 0 and len(set(words)) == len(words)
    ratio = chances[words.index("dispatcher")] / chances[words.index("size")]
    assert ratio == pytest.approx(
        forecast.copied["dispatcher"] / np.exp(forecast.score_generated(["size"])[0]), rel=1e-3
    )
    for sample in islice(samples(WEIGHTS, TOKENS[:20], 1, 5.0, natural, seed=0), 30):
        likelier = chances[chances > chances[words.index(sample.tokens[0])] * (1 + 1e-4)].sum()
        assert (likelier < NATURAL_SHARE) == natural
