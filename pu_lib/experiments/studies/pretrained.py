"""Word counts against pretrained embeddings, under the protocol of Liu 2003.

``pretrained`` embeds both corpora once, into the user's cache directory. ``pretrained-sample`` runs
the same code on a sample of Reuters without that cache, so that its drift check includes the model.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pooch
from numpy.typing import NDArray

from pu_lib.core.timing import time_call
from pu_lib.datasets import Corpus
from pu_lib.embeddings import DEFAULT_MODEL, MAX_TOKENS, Embeddings, Encoder, load_embeddings
from pu_lib.experiments.engine.experiment import Experiment, Row, Task
from pu_lib.experiments.protocol import Problem, Split, get_corpus_spec, split_2003
from pu_lib.experiments.runs import clone_with_seed, describe_methods
from pu_lib.experiments.studies.two_step_methods import CORPORA
from pu_lib.methods.neural_nnpu import TrainingOptions, train_network
from pu_lib.methods.non_negative_pu import NonNegativePU
from pu_lib.methods.pu_classifier import PUClassifier
from pu_lib.text import WordCounter

WORDS, EMBEDDINGS, BOTH = "Words", "Embeddings", "Both"
LINEAR_NNPU, NEURAL_NNPU = "Linear nnPU", "Neural nnPU"
RAW_NAME, EXPANDED_NAME = "Zero-shot, raw name", "Zero-shot, expanded name"
METHODS = {
    WORDS: PUClassifier(),
    EMBEDDINGS: PUClassifier(features="vectors"),
    LINEAR_NNPU: NonNegativePU(features="vectors"),
}
NETWORK_OPTIONS = TrainingOptions()
FRACTIONS = (0.1, 0.5)
SAMPLE_SIZE, SAMPLE_TOPICS = 1024, ("earn", "acq")

# Model-written expansions of the abbreviations, fixed before any run. Other names are unchanged.
EXPANDED_NAMES = {
    "earn": "company earnings",
    "acq": "mergers and acquisitions",
    "money-fx": "money and foreign exchange",
    "crude": "crude oil",
    "interest": "interest rates",
    "ship": "shipping",
    "alt.atheism": "atheism",
    "comp.graphics": "computer graphics",
    "comp.os.ms-windows.misc": "Microsoft Windows operating system",
    "comp.sys.ibm.pc.hardware": "IBM PC hardware",
    "comp.sys.mac.hardware": "Mac hardware",
    "comp.windows.x": "X Window System",
    "misc.forsale": "for sale",
    "rec.autos": "cars",
    "rec.motorcycles": "motorcycles",
    "rec.sport.baseball": "baseball",
    "rec.sport.hockey": "hockey",
    "sci.crypt": "cryptography",
    "sci.electronics": "electronics",
    "sci.med": "medicine",
    "sci.space": "space science",
    "soc.religion.christian": "Christian religion",
    "talk.politics.guns": "gun politics",
    "talk.politics.mideast": "Middle East politics",
    "talk.politics.misc": "politics",
    "talk.religion.misc": "religion",
}


class EmbeddedSplit(NamedTuple):
    """A split, its embeddings, and the embeddings of each topic's raw and expanded name."""

    split: Split
    train: NDArray
    test: NDArray
    name_vectors: dict[str, NDArray]
    corpus_statistics: dict[str, int]

    def counts(self) -> dict[str, int]:
        """Return the sizes and the feature extraction times that the results store records."""
        return self.split.counts() | self.corpus_statistics


def embed_split(
    corpus: Corpus,
    seed: int,
    encode_texts: Callable[[Sequence[str]], Embeddings],
    max_documents: int | None = None,
) -> EmbeddedSplit:
    """Split up to ``max_documents`` random documents as in Liu 2003, and embed texts and names.

    The sample does not depend on ``seed``, so all seeds share the cached embeddings.
    """
    order = np.random.RandomState(0).permutation(len(corpus.texts))[:max_documents]
    vectors, token_counts, cpu_seconds = encode_texts([corpus.texts[index] for index in order])
    vectors = vectors[np.argsort(order)]
    corpus = corpus.subset(np.isin(np.arange(len(corpus.texts)), order))
    split = split_2003(corpus, seed)
    name_vectors = {
        topic: encode_texts([topic, EXPANDED_NAMES.get(topic, topic)]).vectors
        for topic in corpus.topics
    }
    _, counting_seconds = time_call(WordCounter().fit_transform, corpus.texts)
    statistics = {
        "tokens": int(token_counts.sum()),
        "embedded_tokens": int(np.minimum(token_counts, MAX_TOKENS).sum()),
        "truncated": int((token_counts > MAX_TOKENS).sum()),
        "embedding_milliseconds": round(1000 * cpu_seconds.sum()),
        "counting_milliseconds": round(1000 * counting_seconds),
    }
    train, test = (vectors[indices] for indices in split.get_corpus_indices())
    return EmbeddedSplit(split, train, test, name_vectors, statistics)


def prepare_corpus(name: str, seed: int) -> EmbeddedSplit:
    """Split and embed the corpus ``name``, reading and filling the user's cache."""
    cache_directory = Path(pooch.os_cache("pu-lib"), "embeddings")
    encode_texts = partial(load_embeddings, cache_directory=cache_directory)
    return embed_split(get_corpus_spec(name).load(), seed, encode_texts)


def prepare_sample(name: str, seed: int) -> EmbeddedSplit:
    """Split and embed ``SAMPLE_SIZE`` random documents of the corpus ``name``, without a cache."""
    encoder, corpus = Encoder(n_threads=1), get_corpus_spec(name).load()
    topics = {topic: corpus.topics[topic] for topic in SAMPLE_TOPICS}
    return embed_split(Corpus(name, corpus.texts, topics), seed, encoder.encode_texts, SAMPLE_SIZE)


def run_pu_classifiers(data: EmbeddedSplit, problem: Problem) -> Iterator[Row]:
    """Evaluate ``PUClassifier`` on each representation, and the sum of its standardized scores."""
    inputs = {WORDS: (data.split.train, data.split.test), EMBEDDINGS: (data.train, data.test)}
    combined_score, total_seconds = np.zeros(len(data.test)), 0.0
    for name, (train, test) in inputs.items():
        model = clone_with_seed(METHODS[name], problem)
        _, seconds = time_call(model.fit, train, problem.labelled)
        y_score = model.decision_function(test)
        yield problem.evaluate_scores(name, y_score, seconds)
        combined_score += y_score / model.held_out_score_.std()
        total_seconds += seconds
    yield problem.evaluate_scores(BOTH, combined_score, total_seconds)


def run_nnpu_models(data: EmbeddedSplit, problem: Problem) -> Iterator[Row]:
    """Evaluate linear and neural nnPU on the embeddings. Both receive the true class prior."""
    prior = float(problem.truth.mean())
    model = clone_with_seed(METHODS[LINEAR_NNPU], problem).set_params(prior=prior)
    _, seconds = time_call(model.fit, data.train, problem.labelled)
    yield problem.evaluate_scores(LINEAR_NNPU, model.decision_function(data.test), seconds)
    network, seconds = time_call(
        train_network, data.train, problem.labelled, prior, problem.random_state, NETWORK_OPTIONS
    )
    yield problem.evaluate_scores(NEURAL_NNPU, network.compute_scores(data.test), seconds)


def run_zero_shot(data: EmbeddedSplit, problem: Problem) -> Iterator[Row]:
    """Rank by cosine similarity to the topic's name, with the true prior's training quantile."""
    names = (RAW_NAME, EXPANDED_NAME)
    for name, vector in zip(names, data.name_vectors[problem.topic], strict=True):
        threshold, seconds = time_call(np.quantile, data.train @ vector, 1 - problem.truth.mean())
        yield problem.evaluate_scores(name, data.test @ vector - threshold, seconds)


def run_pretrained(data: EmbeddedSplit, task: Task) -> Iterator[Row]:
    """Evaluate every method on every topic. Each row records the size of P."""
    for problem in data.split.problems(task):
        for run_methods in (run_pu_classifiers, run_nnpu_models, run_zero_shot):
            for row in run_methods(data, problem):
                yield row | {"n_labelled": int(problem.labelled.sum())}


SETTINGS = describe_methods(METHODS) | {
    "model": DEFAULT_MODEL,
    "max_tokens": MAX_TOKENS,
    "network": NETWORK_OPTIONS._asdict(),
    "names": EXPANDED_NAMES,
}
EXPERIMENTS = (
    Experiment(
        "pretrained",
        CORPORA,
        FRACTIONS,
        prepare_corpus,
        run_pretrained,
        SETTINGS,
        recorded_seeds=3,
        requires_model=True,
    ),
    Experiment(
        "pretrained-sample",
        ("reuters",),
        (0.5,),
        prepare_sample,
        run_pretrained,
        SETTINGS | {"max_documents": SAMPLE_SIZE},
        recorded_seeds=1,
        requires_model=True,
    ),
)
