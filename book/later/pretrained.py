# ---
# jupyter:
#   jupytext:
#     cell_metadata_filter: tags,-all
#     notebook_metadata_filter: -jupytext.text_representation.jupytext_version
#     text_representation:
#       extension: .py
#       format_name: percent
#       format_version: '1.3'
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Pretrained models
#
# So far, all that a classifier knew about a word came from $P$ and $U$. If no labelled document
# contains *lunar*, nothing links it to *moon*. A model that was **pretrained** on other text
# already knows the link. How many labels is that worth, and what does it cost?
#
# ```{admonition} Goals
# :class: tip
# By the end you can
#
# - choose between word counts, embeddings and both, by accuracy and by cost;
# - train a small neural network with the non-negative risk;
# - say what a zero-shot baseline measures, and how contamination can bias it.
#
# This builds on {doc}`risk estimators <risk>`. Allow 45 minutes.
# ```

# %% tags=["parameters"]
seed = 0

# %% tags=["worksheet", "hide-input"]
import numpy as np
import pandas as pd

from pu_lib.embeddings import MAX_TOKENS, pool_token_embeddings
from pu_lib.experiments.lessons import pocket_lesson
from pu_lib.experiments.papers.claims import describe_all_seeds_provenance, load_all_seeds
from pu_lib.experiments.runner import get_split_sizes
from pu_lib.experiments.studies import pretrained as study
from pu_lib.experiments.summaries import lead
from pu_lib.methods.neural_nnpu import Network, compute_gradient
from pu_lib.plots import note, show, table
from pu_lib.plots.results import plot_corpus_panels

runs = load_all_seeds("pretrained")

# %% [markdown]
# ## From words to embeddings
#
# An **embedding** is a dense vector for a text, such that similar texts have similar vectors. We
# can imitate one on the pocket corpus. Give each word three invented coordinates, for space,
# football and cooking. Sum a document's word vectors, and scale the sum to length 1. The dot
# product of two such vectors is their cosine similarity.

# %%
pocket = pocket_lesson()
counts, words, labelled = pocket.counts.toarray(), pocket.words.tolist(), pocket.labelled

# %% tags=["live"]
axes = ["rocket launch orbit moon star crew", "goal team match star crew", "salt soup bread water"]
word_vectors = np.array([[word in axis.split() for axis in axes] for word in words], float)
sums = counts @ word_vectors
X = sums / np.linalg.norm(sums, axis=1, keepdims=True)

query = words.index("moon")
similarities = X @ word_vectors[query] / np.linalg.norm(word_vectors[query])
print("contains the word:", (counts[:, query] > 0).astype(int))
print("cosine similarity:", similarities.round(1))

# %% [markdown]
# **Try it.** Change *moon* to *star*. Which documents does the ambiguous word attract?
#
# Only three documents contain *moon*, yet the seven on space, which come first, are the most
# similar to it. We used no label: the knowledge was in the word vectors.
#
# A **transformer** computes each vector from the whole context, so *star* gets different vectors in
# astronomy and in football. We use all-MiniLM-L6-v2, which has six layers and 384 dimensions. By
# [its model card](https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2), it was trained to
# match a billion pairs of related texts. It splits a text into **tokens**, which are words or parts
# of words, and averages their vectors. That is **mean pooling**. We keep its weights frozen.
#
# ```python
# from pu_lib import PUClassifier
# from pu_lib.embeddings import embed  # needs the extra "embeddings"; downloads 90 MB
#
# model = PUClassifier(features="vectors").fit(embed(texts), labelled)
# ```
#
# ## Words, embeddings or both

# %% tags=["hide-input"]
split_sizes = get_split_sizes("pretrained")
sizes = pd.DataFrame(split_sizes).T.rename(index=lambda key: key.partition("/")[0])
sizes = sizes.groupby(level=0).min()  # over seeds, since the first count also loads the kernels
sizes["documents"] = sizes["train"] + sizes["test"]
note(**{f"n_{name}": count for name, count in sizes["documents"].items()}, max_tokens=MAX_TOKENS)
note(**(sizes["truncated"] / sizes["documents"]).add_suffix("_truncated"))
note(source=describe_all_seeds_provenance("pretrained"))


def show_means(methods, caption):
    """Show the mean test F1 score and average precision (AP) of `methods`, by corpus and γ."""
    means = runs.groupby(["corpus", "method", "fraction"])[["f1", "average_precision"]].mean()
    means = means.set_axis(["F1", "AP"], axis=1).loc[list(study.CORPORA), methods, :]
    means = means.unstack(sort=False).rename(columns="γ = {}".format, level="fraction")
    means = means.rename(index=str.capitalize, level="corpus")
    table(
        means.rename_axis(index=[None, None], columns=[None, None]),
        digits=3,
        caption=f"Test F1 score and average precision (AP) of {caption} Means over topics and "
        "seeds, by label frequency γ.",
    )


# %% [markdown]
# We run the {doc}`protocol of 2003 </book/reproduction/protocol>` on all
# {{ n_reuters }} Reuters stories and {{ n_newsgroups }} Newsgroups posts. The model receives each
# whole document, but reads only its first {{ max_tokens }} tokens. That truncates
# {{ reuters_truncated:.0% }} of the stories and {{ newsgroups_truncated:.0% }} of the posts. Word
# counts have no such limit. {{ source }}
#
# We fit {doc}`PUClassifier </book/practice/pu_classifier>` to each representation. *Both* adds the
# two models' scores, each divided by its standard deviation on the training set. Beside the F1
# score we show **average precision**, the mean precision at the rank of each positive, which needs
# no threshold.

# %% tags=["hide-input"]
show_means(
    [study.WORDS, study.EMBEDDINGS, study.BOTH],
    "`PUClassifier` on word counts, on embeddings and on both. It is not given the class prior.",
)
f1 = runs.pivot_table("f1", ["corpus", "fraction", "topic"], "method")
embedding_gain = f1[study.EMBEDDINGS] - f1[study.WORDS]


def plot_topics(ax, corpus):
    ax.axline((1, 1), slope=1, color="black", linewidth=0.8)
    for fraction, marker in zip(study.FRACTIONS, "os", strict=True):
        points = f1.loc[(corpus, fraction), [study.WORDS, study.EMBEDDINGS]].T.to_numpy()
        ax.plot(*points, marker, markersize=4, label=f"γ = {fraction}")


show(
    plot_corpus_panels(study.CORPORA, plot_topics, "F1 on words", "F1 on embeddings"),
    alt="Two scatter plots of the F1 score on embeddings against that on words. Nearly every "
    "point lies below the diagonal.",
    caption="Test F1 score of `PUClassifier` on embeddings against that on word counts. Each point "
    "is one topic at one label frequency γ, averaged over seeds. Below the line, words are better.",
)
gains = embedding_gain.groupby(["corpus", "fraction"]).mean()
sum_gains = [
    lead(fraction_runs, study.BOTH, study.WORDS) for _, fraction_runs in runs.groupby("fraction")
]
note(min_loss=-gains.max(), max_loss=-gains.min(), min_labelled=runs["n_labelled"].min())
note(low_sum_gain=str(sum_gains[0]), high_sum_gain=str(sum_gains[1]))

# %% [markdown]
# **Word counts win.** Embeddings lose {{ min_loss:.2f }} to {{ max_loss:.2f }} in mean F1 score,
# and more at the higher $\gamma$, where the word model has more vocabulary to learn from.
# Truncation may contribute. Adding the embeddings' score to the words' changes the F1 score by
# {{ low_sum_gain }} at $\gamma = 0.1$, and by {{ high_sum_gain }} at $\gamma = 0.5$, with paired
# 95% confidence intervals. Every $P$ here has at least {{ min_labelled }} documents. Fewer labels,
# shorter texts or a larger model could reverse the result.
#
# ## nnPU with a neural network
#
# {cite:t}`kiryo2017` designed nnPU for neural networks, and so far we have used a linear model. Add
# one hidden layer. For an embedding $x$, the activations and the score are
#
# $$
# h = \max(0,\ xW + a), \qquad f = h \cdot v + b.
# $$
#
# We already know $\delta = \partial \hat R / \partial f$ for each document, from
# {doc}`the sigmoid loss <risk>`. The chain rule does the rest. The score is linear in $v$ and $b$.
# It changes with hidden unit $k$'s input at the rate $v_k$ if $h_k > 0$, and otherwise not at all.
# So with $g_k = \delta \, v_k \, [h_k > 0]$, and sums over documents,
#
# $$
# \begin{aligned}
# \nabla_v \hat R &= \textstyle\sum \delta h, & \nabla_b \hat R &= \textstyle\sum \delta, \\
# \nabla_W \hat R &= \textstyle\sum x^T g, & \nabla_a \hat R &= \textstyle\sum g.
# \end{aligned}
# $$
#
# This is **backpropagation**. We follow the authors' code: whenever $\hat R_- < 0$, the step
# descends $-\hat R_-$ alone. Here it is on our three-dimensional embeddings.

# %% tags=["live"]
prior, rng = 0.5, np.random.default_rng(seed)
W, a, v, b = rng.normal(size=(3, 8)), np.zeros(8), np.zeros(8), np.zeros(1)
positive_weights = -prior * labelled / labelled.sum()  # R₊ = prior + positive_weights @ σ(f)
negative_weights = positive_weights + 1 / len(X)  # R₋ = negative_weights @ σ(f)
for _ in range(300):
    network = W, a, v, b
    h = np.maximum(0, X @ W + a)
    sigmoid = 1 / (1 + np.exp(-(h @ v + b)))
    is_non_negative = negative_weights @ sigmoid >= 0
    weights = positive_weights + negative_weights if is_non_negative else -negative_weights
    delta = weights * sigmoid * (1 - sigmoid)
    g = np.outer(delta, v) * (h > 0)
    gradients = X.T @ g, g.sum(axis=0), delta @ h, delta.sum()
    W, a, v, b = (value - gradient for value, gradient in zip(network, gradients, strict=True))
print(sigmoid.round(1))

# %% [markdown]
# **Try it.** Set `prior` to 0.1. How many documents are then classified as positive?
#
# With the true prior, $\sigma(f)$ is above ½ for just the seven positives. The library computes the
# same gradient, and {test}`test_compute_gradient_matches_finite_differences` checks it numerically.

# %%
expected = compute_gradient(Network(*network), X[labelled], X, prior)
assert all(map(np.allclose, gradients, expected))

# %% [markdown]
# A rare topic adds a difficulty. The quickest way to lower the risk is to classify everything as
# negative. The sigmoid then saturates, its gradient vanishes, and training stalls. So we start with
# a prior of ½, and lower it to the true one during a **warm-up**. This is our own addition.

# %% tags=["hide-input"]
show_means(
    [study.LINEAR_NNPU, study.NEURAL_NNPU],
    "nnPU on embeddings, given the true class prior. The linear model minimises "
    "$\\hat R_+ + |\\hat R_-|$ by full-batch L-BFGS. The network takes Kiryo et al.'s steps on "
    "mini-batches, after a warm-up.",
)
network_gains = {
    corpus: lead(corpus_runs, study.NEURAL_NNPU, study.LINEAR_NNPU)
    for corpus, corpus_runs in runs.groupby("corpus")
}
note(**{f"{corpus}_gain": str(gain) for corpus, gain in network_gains.items()})
note(**study.NETWORK_OPTIONS._asdict())

# %% [markdown]
# The network has {{ n_hidden }} hidden units, and takes {{ n_steps }} steps of Adam. We selected
# its hyperparameters on six topics of SciPy's documentation, after a first trial on eight other
# Reuters topics. It gains {{ newsgroups_gain }} in F1 score over the linear model on Newsgroups. On
# Reuters the difference is undecided: {{ reuters_gain }}. We have not tried **fine-tuning**, which
# trains the transformer's layers too.
#
# ## No labels at all
#
# A topic's name is a text too. Embed it, and rank the documents by cosine similarity, as we did
# with *moon*. This is **zero-shot** classification: $P$ is not used. We try the corpus's own names,
# such as `acq` and `sci.med`, and model-written expansions, such as "mergers and acquisitions". A
# similarity has no natural threshold, so we accept the top fraction $\pi$, using the true prior.

# %% tags=["hide-input"]
show_means(
    [study.RAW_NAME, study.EXPANDED_NAME, study.LINEAR_NNPU],
    "zero-shot ranking by a topic's name, and of linear nnPU, on the same embeddings. All "
    "are given the true class prior. Zero-shot uses no labels, so γ does not affect it.",
)
low_gamma_f1 = f1.xs(0.1, level="fraction")
label_gain = lead(runs.query("fraction == 0.1"), study.LINEAR_NNPU, study.EXPANDED_NAME)
name_gain = (low_gamma_f1[study.EXPANDED_NAME] - low_gamma_f1[study.RAW_NAME]).droplevel(0)
note(label_gain=str(label_gain), name_topic=name_gain.idxmax(), name_gain=name_gain.max())

# %% [markdown]
# Labelling a tenth of the positives changes the F1 score by {{ label_gain }} from the expanded
# name's. The wording matters too: expanding `{{ name_topic }}` adds {{ name_gain }}. Choosing a
# wording by its test score would be model selection on the test set.
#
# ## Cost

# %% tags=["hide-input"]
counting, embedding = (sizes[f"{step}_milliseconds"] / 1000 for step in ("counting", "embedding"))
feature_seconds = {study.WORDS: counting.sum(), study.BOTH: counting.sum() + embedding.sum()}
costs = runs.groupby("method").agg(F1=("f1", "mean"), fit=("fit_seconds", "median"))
costs["features"] = [feature_seconds.get(name, embedding.sum()) for name in costs.index]
costs["features"] *= 1000 / sizes["documents"].sum()
costs = costs.sort_values("F1", ascending=False).rename_axis(None)
table(
    costs.rename(columns={"fit": "seconds per fit", "features": "seconds per 1,000 documents"}),
    caption="Mean test F1 score over all runs, beside the median time to fit one topic and the "
    "time to compute the features, on one core. nnPU and zero-shot are given the true class prior.",
)
slowdown = embedding.sum() / counting.sum()
note(slowdown=int(float(f"{slowdown:.1g}")), n_tokens=sizes["tokens"].sum() / 1e6)

# %% tags=["remove-cell"]
assert (counts[:, query] > 0).sum() == 3 and similarities[:7].min() > similarities[7:].max()
assert seed != 0 or np.array_equal(sigmoid > 0.5, pocket.truth)
assert (gains.xs(0.1, level="fraction") > gains.xs(0.5, level="fraction")).all()
assert gains.max() < 0 and (embedding_gain < 0).mean() > 0.9
assert network_gains["newsgroups"].low > 0 > network_gains["reuters"].low
assert network_gains["reuters"].high > 0 and sum_gains[1].mean < sum_gains[0].mean < 0.01
assert label_gain.mean > 0 and name_gain.max() > 0.1
assert slowdown > 100 and costs["fit"].max() < embedding.min()

# %% [markdown]
# Embedding a document takes about {{ slowdown }} times as long as counting its words, and embedding
# a corpus takes longer than any fit. But it needs no label, so you pay once for all topics. Every
# new document pays again.
#
# ## Contamination
#
# Our protocol hides the test set from the learner. It cannot hide it from pretraining. Both corpora
# have been public since the 1990s, so the model may have seen their text, or even their labels.
# This is **data contamination**, and it would bias the comparison in favour of embeddings.
#
# The model card lists neither corpus. That is weak evidence: its sources include web text, and it
# started from another pretrained model. Newsgroups is also part of MTEB, a benchmark by which
# people choose embedding models. We cannot measure the bias here. A clean test needs documents that
# are private, or newer than the model.
#
# ## Where an LLM would fit
#
# A large language model (LLM) can read a document and a description of the topic, and answer yes or
# no. We have run none, so these are designs, not results. Sending it our documents would take
# {{ n_tokens:.1f }} million tokens *for each topic*. There are cheaper roles.
#
# - **Reranking.** Let a fast classifier rank $U$, and ask the LLM only near the threshold.
# - **Step 1.** Let it select reliable negatives from a sample of $U$. Spies still measure how many
#   positives it rejects, if the prompt does not contain them.
# - **Writing examples.** Generated positives are no random sample of the real ones. SCAR fails, and
#   estimates of the prior and of recall fail with it.
#
# In each role the LLM is another classifier, and held-out positives
# {doc}`can evaluate it </book/methods/judging>` without negatives.
#
# ## Check your understanding
#
# ```{question}
# You embed all the documents before you split them. Does that leak the test set?
#
# - [ ] Yes, as computing idf on all the documents would.
#
#   Idf is estimated from the corpus. The frozen model estimates nothing from it.
# - [x] No: each embedding depends on one document alone.
#
#   Any leak happened earlier, in pretraining.
# ```
#
# ## What to remember
#
# - On whole documents, word counts beat this small model's embeddings, at a fraction of the cost.
# - Report a zero-shot baseline: it shows what the labels added.
# - On a public corpus, a pretrained model's score may be optimistic.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: the stall
#
# With the sigmoid loss and class prior $\pi$, a model gives every document the same score $f$. Find
# its risk as a function of $\sigma(f)$. Where does gradient descent take $f$ if $\pi = 0.02$? And
# if $\pi = \frac12$?

# %% [markdown] tags=["solution"]
# The risk is $\pi(1-\sigma) + (1-\pi)\sigma$, which is $\pi + (1 - 2\pi)\sigma$.
# For $\pi = 0.02$ it falls as
# $f \to -\infty$, where $\sigma' = \sigma(1-\sigma)$ vanishes. For $\pi = \frac12$ it is constant,
# so only separating the classes can lower it. That is why the warm-up starts there.

# %% [markdown] tags=["exercise"]
# Code: mean pooling
#
# A batch pads its texts to one length. `tokens` has the shape (texts, positions, dimensions), and
# `mask` has the shape (texts, positions), with 0 for padding. Write `pool_tokens`, which averages
# each text's real tokens and scales the result to length 1.


# %% tags=["solution"]
def pool_tokens(tokens, mask):
    # BEGIN SOLUTION
    sums = (tokens * mask[:, :, None]).sum(axis=1)
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)
    # END SOLUTION


# %% tags=["check"]
batch = np.random.default_rng(seed).normal(size=(3, 5, 4)), np.tri(3, 5, 1)
hint = "exclude the padding, and normalise each row"
assert np.allclose(pool_tokens(*batch), pool_token_embeddings(*batch), atol=1e-6), hint

# %% [markdown] tags=["exercise"]
# Open: choose or combine?
#
# `runs` has the columns `topic`, `fraction`, `seed`, `method` and `f1`. Suppose that you always
# chose the better of the methods `"Words"` and `"Embeddings"`. Compare that with `"Both"`. Why is
# the comparison unfair?

# %% tags=["solution"]
scores = runs.pivot_table("f1", ["topic", "fraction", "seed"], "method")
print(f"better of the two: {scores[['Words', 'Embeddings']].max(axis=1).mean():.3f}")
print(f"both: {scores['Both'].mean():.3f}")

# %% [markdown] tags=["solution"]
# The choice used the test labels, and the maximum of two noisy estimates is biased upwards. A user
# would have to choose from a few held-out positives. The sum needs no choice.
