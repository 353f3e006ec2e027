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
# # The Rocchio classifier
#
# Is this document more like the average document of $P$, or the average document of $U$?
#
# That question is nearly the whole of Rocchio's method, a *nearest centroid* classifier from
# information retrieval. A mean needs few examples, and a few wrong ones barely move it.
#
# ```{admonition} Goals
# :class: tip
# - Build the two prototypes, and classify by cosine similarity.
# - Draw the classifier exactly, in two dimensions.
# - Explain why it is a good step 1, and a poor final classifier.
#
# This builds on the tf-idf vectors and the reliable negatives of {doc}`the last chapter
# </book/methods/naive_bayes>`. Allow 30 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # γ: the fraction of the positives that is labelled

# %% tags=["remove-cell"]
is_default_run = (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0)

# %% tags=["worksheet"]
import numpy as np
import pandas as pd

from pu_lib import NaiveBayes, Rocchio, TwoStepClassifier, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.rocchio import prototype, rocchio_negatives
from pu_lib.plots import CYCLE, note, show, slider, subplots, table
from pu_lib.plots.scores import KINDS
from pu_lib.weighting import Documents

# %% [markdown]
# ## Cosine similarity
#
# A tf-idf vector has one coordinate for each word, and length 1. So a document is a *direction*,
# and two documents are alike if the angle between them is small. Their **cosine similarity** is
#
# $$
# \cos(\vec a, \vec b) = \frac{\vec a \cdot \vec b}{\|\vec a\| \, \|\vec b\|}.
# $$
#
# It is 1 if they use the same words in the same proportions, and 0 if they share none. For unit
# vectors it is the dot product.

# %%
pocket = pocket_lesson()
labelled = pocket.labelled
vectors = Documents(pocket.counts).vectors.toarray()

for number in (1, 11, 13):
    print(f"documents 5 and {number:2}: {vectors[4] @ vectors[number - 1]:.2f}")

# %% [markdown]
# Document 5, "A rocket is in orbit", is close to document 1, which adds only *launch*. It shares
# one word with the footballer's "rocket of a goal", and none with the soup.
#
# (liu2003-rocchio)=
# ## Two prototypes
#
# A **prototype** is one vector that represents a class. The class's mean, or *centroid*, is the
# natural choice. Rocchio also subtracts a little of the other documents' mean, to give less weight
# to shared words. For a class $C_j$ among the training documents $D$,
#
# $$
# \begin{aligned}
# \vec c_j = {} & \alpha \, \frac{1}{|C_j|} \sum_{\vec d \in C_j} \frac{\vec d}{\|\vec d\|} \\
# & - \beta \, \frac{1}{|D - C_j|} \sum_{\vec d \in D - C_j} \frac{\vec d}{\|\vec d\|}.
# \end{aligned}
# $$
#
# {cite:t}`liu2003`, §3.2, set the hyperparameters to $\alpha = 16$ and $\beta = 4$. Our classes are
# $P$ and $U$ again. With $\vec m_P$ and $\vec m_U$ for their means,
#
# $$
# \begin{aligned}
# \vec c_P &= 16 \, \vec m_P - 4 \, \vec m_U, \\
# \vec c_U &= 16 \, \vec m_U - 4 \, \vec m_P.
# \end{aligned}
# $$
#
# A document goes to the class with the more similar prototype.
#
# ```{prf:algorithm} Step 1 by Rocchio, after §3.2 of Liu et al. 2003
# :nonumber:
#
# 1. Turn every document into a tf-idf vector of length 1.
# 2. Build $\vec c_P$ and $\vec c_U$, with the whole of $U$ as the second class.
# 3. Score each document of $U$ by $\cos(\vec d, \vec c_P) - \cos(\vec d, \vec c_U)$.
# 4. Return as $RN$ those whose score is not above 0.
# ```

# %% tags=["live"]
alpha, beta = 16, 4
mean_p, mean_u = vectors[labelled].mean(axis=0), vectors[~labelled].mean(axis=0)
prototype_p = alpha * mean_p - beta * mean_u
prototype_u = alpha * mean_u - beta * mean_p

cosine_p = vectors @ prototype_p / np.linalg.norm(prototype_p)
cosine_u = vectors @ prototype_u / np.linalg.norm(prototype_u)
scores = cosine_p - cosine_u
rn = ~labelled & (scores <= 0)
print("RN:", np.flatnonzero(rn) + 1)

# %% [markdown]
# **Try it.** Set `beta` to 0, so that the prototypes are plain centroids. Which hidden positive
# enters $RN$?

# %% tags=["hide-input"]
pocket_model = Rocchio(alpha, beta).fit(pocket.counts, labelled)
assert np.allclose(scores, pocket_model.decision_function(pocket.counts))

word_table = pd.DataFrame(
    {
        "mean of P": mean_p,
        "mean of U": mean_u,
        "prototype of P": prototype_p,
        "prototype of U": prototype_u,
        "document 6": vectors[5],
    },
    index=pocket.words,
)
norm_p, norm_u = np.linalg.norm(prototype_p), np.linalg.norm(prototype_u)
table(
    word_table.sort_values("prototype of P", ascending=False),
    digits=3,
    caption=f"Rocchio's prototypes for the pocket corpus. Their norms are {norm_p:.2f} for "
    f"$P$ and {norm_u:.2f} for $U$.",
)
document_6 = word_table[vectors[5] > 0]
note(
    dot_product_terms=r" \\ & + ".join(
        rf"{weight:.2f} \times ({value:.2f})"
        for weight, value in zip(
            document_6["document 6"], document_6["prototype of P"], strict=True
        )
    ),
    norm_p=norm_p,
    cosine_p_6=vectors[5] @ prototype_p / norm_p,
    cosine_u_6=vectors[5] @ prototype_u / norm_u,
)


# %% [markdown]
# With $\beta = 4$, $RN$ is exactly the negatives. Take document 6, "The crew has water on the
# moon", which naive Bayes misclassified. Only *crew*, *moon* and *water* count:
#
# $$
# \begin{aligned}
# \cos(\vec d_6, \vec c_P) = \big[ & {{ dot_product_terms }} \big] \\
# & / \, {{ norm_p }} = {{ cosine_p_6 }}.
# \end{aligned}
# $$
#
# Its cosine with $\vec c_U$ is {{ cosine_u_6 }}, so it goes to $P$, narrowly. *Water* counts
# against it here too, but there is no logarithm of a tiny probability to let one word decide alone.

# %% [markdown]
# ## The classifier in a plane
#
# The vectors have a dimension for each word, yet we can draw this classifier exactly. Both
# prototypes lie in the plane that $\vec m_P$ and $\vec m_U$ span. A document's orthogonal component
# adds nothing to either dot product, so only its *projection* on the plane matters.


# %% tags=["hide-input"]
def plot_projection(problem, beta=4, annotate=False):
    """Plot the documents and prototypes of `problem`, projected on the plane of the class means."""
    documents, labelled = Documents(problem.counts), problem.labelled
    vectors = documents.vectors
    means = np.array([vectors[mask].mean(axis=0) for mask in (~labelled, labelled)])
    basis, r_factor = np.linalg.qr(means.T)
    basis = (basis * np.sign(np.diag(r_factor)))[:, ::-1]  # the mean of U is the y-axis
    projected = vectors @ basis
    prototypes = np.array([prototype(vectors, mask, 16, beta) for mask in (~labelled, labelled)])
    directions = prototypes @ basis
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    scores = projected @ (directions[1] - directions[0])
    model = Rocchio(16, beta).fit_documents(documents, labelled)
    assert np.allclose(scores, vectors @ model.coef_[0])

    figure, ax = subplots(height=4.3)
    for kind in ("negative", "hidden", "labelled"):
        mask = problem.kinds == kind
        label = f"{kind}: {(scores[mask] > 0).sum():,} of {mask.sum():,}"
        marker_size = 8 if annotate else 4
        x, y = projected[mask].T
        ax.plot(x, y, "o", color=KINDS[kind], ms=marker_size, mew=0, alpha=0.8, label=label)
    if annotate:
        # Merge the annotations of points less than 0.04 apart.
        is_close = np.linalg.norm(projected[:, None] - projected, axis=2) < 0.04
        for group in {tuple(np.flatnonzero(row)) for row in is_close}:
            text = ", ".join(str(row + 1) for row in group)
            x, y = projected[list(group)].mean(axis=0)
            ax.text(x, y - 0.03, text, ha="center", va="top")
    extent = np.abs(projected).max()
    for direction, name in zip(0.5 * extent * directions, ("$c_U$", "$c_P$"), strict=True):
        ax.annotate(
            "", direction, (0, 0), arrowprops={"arrowstyle": "-|>", "color": "black", "lw": 1.5}
        )
        box = {"fc": "white", "ec": "none", "pad": 1}
        ax.text(*(1.15 * direction), name, ha="center", va="center", fontsize=13, bbox=box)
    ax.axline((0, 0), directions.sum(axis=0), color="black", linestyle="--", linewidth=1)
    ax.set(
        xlim=(-0.7 * extent, 1.35 * extent), ylim=(-0.12 * extent, 1.05 * extent), aspect="equal"
    )
    ax.set(xlabel="towards the mean of P", ylabel="along the mean of U")
    ax.legend(title="predicted positive", loc="upper right", reverse=True, frameon=True)
    return figure


show(
    plot_projection(pocket, annotate=True),
    alt="Two arrows leave the origin, and a dashed line halves the angle between them. Documents 1 "
    "to 7 lie on the side of P's arrow, with 6 just inside; documents 8 to 14 lie on the other.",
    caption="The pocket corpus, projected on the plane of the two means. The arrows are the "
    "prototypes, and the dashed decision boundary bisects their angle.",
)

# %% tags=["remove-cell"]
assert np.array_equal(rn, ~pocket.truth)
assert np.abs(scores).argmin() == 5 and scores[~pocket.truth].argmax() + 8 == 10
centroid_model = Rocchio(16, 0).fit(pocket.counts, labelled)
assert list(np.flatnonzero(pocket.hidden & ~centroid_model.predict(pocket.counts)) + 1) == [6]

# %% [markdown]
# Document 6 is just inside the boundary. The nearest negative is document 10, "Our crew is at the
# match". The boundary is straight: like naive Bayes, Rocchio is a *linear* classifier.
#
# ## Why the hidden positives do little harm
#
# Let $\vec m_+$ and $\vec m_-$ be the means of the true positives and negatives. Under SCAR,
# $\vec m_P \approx \vec m_+$. If a fraction $h$ of $U$ is positive, then
# $\vec m_U \approx h \, \vec m_+ + (1-h) \, \vec m_-$. Subtract:
#
# $$
# \vec m_P - \vec m_U \approx (1-h) (\vec m_+ - \vec m_-).
# $$
#
# The hidden positives shorten the difference of the means, but do not rotate it. And $h$ is usually
# small. It does not matter if they outnumber $P$, which is what ruined the SVM: each mean is
# divided by the size of its own set.
#
# ## Real text
#
# Here is the same projection for SciPy's `signal`.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
setting = f"{corpus} corpus, *{data.topic}*, γ = {fraction}"  # for the captions
documents = Documents(data.counts)
rocchio = Rocchio(alpha=16, beta=4).fit_documents(documents, data.labelled)
y_pred = rocchio.predict(data.counts)

# %% tags=["hide-input"]
slider(
    lambda beta: plot_projection(data, beta),
    [0, 2, 4, 8],
    start=4,
    label="β, with α = 16",
    alt="The labelled and hidden positives form one cloud right of the boundary, and the negatives "
    "another, mostly left of it. As β grows, the boundary tilts into the negatives.",
    caption=f"Rocchio's decision boundary as β varies ({setting}). The unlabeled documents "
    "left of the dashed line are $RN$.",
)
note(
    n_recovered=y_pred[data.hidden].sum(),
    n_hidden=data.hidden.sum(),
    n_false_positives=y_pred[~data.truth].sum(),
    precision=data.test(rocchio).precision,
    recall=data.test(rocchio).recall,
)

# %% [markdown]
# At $\beta = 4$, {{ n_recovered }} of the {{ n_hidden }} hidden positives are on $P$'s side. But so
# are {{ n_false_positives }} negatives. The boundary bisects an angle, and does not seek the gap
# between the classes. Test recall is {{ recall }}, and precision {{ precision }}. (The grey streak
# is a family of similar documents from `stats`.)
#
# Now raise $\beta$. The documents of $U$ point in many directions, so $\vec m_U$ is the shorter
# mean, and the subtraction rotates $\vec c_U$ further than $\vec c_P$. The boundary tilts into the
# negatives: $RN$ gets smaller, and purer.
#
# ## Comparison with naive Bayes
#
# We take five topics, and vary $\gamma$. We evaluate each method as a step 1, by the hidden
# positives that it puts in $RN$, and as a classifier, on the test set.

# %%
runs = []
for gamma in [0.1, 0.2, 0.3, 0.5, 0.7, 0.9]:
    for topic_name in list(data.topics)[:5]:
        problem = lesson(corpus, topic_name, gamma, seed)
        for name, model in [("Rocchio", Rocchio()), ("naive Bayes", NaiveBayes())]:
            model.fit_documents(documents, problem.labelled)
            # False negative rate: the fraction of the hidden positives that is in RN.
            fnr = 1 - model.predict(data.counts[problem.hidden]).mean()
            result = problem.test(model)
            runs.append((name, gamma, fnr, result.precision, result.f1))

runs = pd.DataFrame(runs, columns=["method", "γ", "fnr", "precision", "F1"])
means = runs.groupby(["method", "γ"]).mean()

# %% tags=["hide-input"]
figure, axes = subplots(1, 3, height=2.8, sharey=True)
titles = {"fnr": "hidden positives in RN", "precision": "test precision", "F1": "test F1 score"}
for ax, (column, title) in zip(axes, titles.items(), strict=True):
    ax.plot(means.loc["naive Bayes", column], "o-", color=CYCLE[3], label="naive Bayes")
    ax.plot(means.loc["Rocchio", column], "s-", color=CYCLE[1], label="Rocchio")
    ax.set(title=title, xlabel="label frequency γ", ylim=(0, 1.02), xticks=[0.1, 0.5, 0.9])
axes[0].set_ylabel("rate")
axes[0].legend()
show(
    figure,
    alt="Rocchio puts fewer hidden positives in RN than naive Bayes, above all at small "
    "γ. Its precision is lower throughout, and its F1 score stays flat while that "
    "of naive Bayes rises past it.",
    caption=f"Rocchio and naive Bayes against the label frequency ({corpus} corpus, mean of "
    "five topics).",
)
note(
    fnr_rocchio=means.loc[("Rocchio", 0.1), "fnr"],
    fnr_nb=means.loc[("naive Bayes", 0.1), "fnr"],
    f1_low_gamma=means.loc[("Rocchio", 0.1), "F1"],
    f1_high_gamma=means.loc[("Rocchio", 0.9), "F1"],
)

# %% tags=["remove-cell"]
if is_default_run:
    assert y_pred[data.hidden].mean() > 0.9
    similarities = documents.vectors @ documents.vectors[~data.labelled].mean(axis=0)
    cluster_indices = np.argsort(similarities)[-30:]
    assert data.topics["stats"][cluster_indices].mean() > 0.9
    assert y_pred[~data.truth].sum() > 1
    mean_norms = [
        np.linalg.norm(documents.vectors[mask].mean(axis=0))
        for mask in (data.labelled, ~data.labelled)
    ]
    assert mean_norms[0] > mean_norms[1]
    y_pred_beta_0, y_pred_beta_8 = (
        Rocchio(16, beta).fit_documents(documents, data.labelled).predict(data.counts)
        for beta in (0, 8)
    )
    assert y_pred_beta_8.sum() > y_pred_beta_0.sum()
    assert y_pred_beta_8[data.hidden].sum() >= y_pred_beta_0[data.hidden].sum()
    difference = means.loc["Rocchio"] - means.loc["naive Bayes"]
    assert difference.loc[0.1, "fnr"] < -0.1 and difference["fnr"].mean() < 0
    assert (difference["precision"] < 0).all() and difference.loc[0.9, "F1"] < -0.03
    assert means.loc[("Rocchio", 0.9), "F1"] < means.loc[("Rocchio", 0.1), "F1"] + 0.08

# %% [markdown]
# At $\gamma = 0.1$ Rocchio puts {{ fnr_rocchio:.0% }} of the hidden positives in $RN$, against
# {{ fnr_nb:.0% }} for naive Bayes. A few documents are enough to estimate a mean's direction.
#
# ## Where it fails
#
# Rocchio's precision is lower throughout, and more labels hardly help: the F1 score is
# {{ f1_low_gamma }} at $\gamma = 0.1$, and {{ f1_high_gamma }} at $\gamma = 0.9$. It minimises no
# loss, and it has no prior to tell it that positives are rare.
#
# For step 1 these are the cheaper errors. Step 2 can still reject a false positive, but a positive
# in $RN$ becomes a wrong training label. So the method called Roc-SVM takes only $RN$ from Rocchio,
# and leaves the boundary to {doc}`an SVM </book/methods/iterated_svm>`.
#
# ## Results on Reuters

# %%
methods = {"Rocchio": Rocchio(), "Roc-SVM": TwoStepClassifier("rocchio", "svm-is")}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of Rocchio and Roc-SVM on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
assert reuters_f1.loc["Rocchio", 0.9] < reuters_f1.loc["Rocchio", 0.1] + 0.01
assert (reuters_f1.loc["Roc-SVM"] > reuters_f1.loc["Rocchio"] + 0.05).all()

# %% [markdown]
# In these recorded runs too, Rocchio alone gains nothing from more labels. Roc-SVM beats it at
# every $\gamma$, and the {doc}`reproduction </book/reproduction/two_step>` compares that with the
# published values.
#
# ## Check your understanding
#
# ```{question}
# The hidden positives outnumber $P$ by more than two to one. Why does Rocchio still find them?
#
# - [ ] The weight $\alpha = 16$ makes up for the small $P$.
#
#   Both prototypes use the same $\alpha$, so it favours neither.
# - [ ] Subtracting $\beta \, \vec m_P$ removes them from $U$.
#
#   Only partly, and the method works with $\beta = 0$ too.
# - [x] They are a small fraction of $U$, so they move its mean little.
#
#   Their number compared with $P$ plays no part.
# ```
#
# ```{question}
# In step 1, which error does more harm?
#
# - [x] Putting a hidden positive in $RN$.
#
#   Step 2 is then trained on it as a negative.
# - [ ] Leaving a negative out of $RN$.
#
#   That document stays unlabeled, and step 2 can still reject it.
# - [ ] Both do the same harm: each is one error.
#
#   Only one of the two becomes a wrong training label.
# ```
#
# ```{question}
# You have a hundred labelled positives, and get a hundred more. What happens to Rocchio's
# precision?
#
# - [ ] It rises a lot, as the boundary moves into the gap between the classes.
#
#   The boundary only bisects the angle between the prototypes.
# - [x] It changes little.
#
#   The first hundred had nearly fixed the mean of $P$, and Rocchio learns only the two means.
# - [ ] It falls a lot, as the prior of $P$ doubles.
#
#   Rocchio has no prior.
# ```
#
# ## What to remember
#
# - Rocchio compares a document's cosine similarity to two prototypes, built from the means of $P$
#   and $U$.
# - Hidden positives do not rotate the difference of those means, and a small $P$ is enough to
#   estimate it.
# - It favours recall over precision. That makes a pure $RN$, and a weak classifier.
#
# Both first steps fix their threshold at 0. Could we *measure* where the hidden positives score,
# and put the threshold below them? That is the job of {doc}`the spies </book/methods/spies>`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: two words
#
# The vocabulary has two words. $P$ contains the one vector $(1, 0)$. $U$ contains $(1, 0)$, a
# hidden positive, and three copies of $(0, 1)$. Find both prototypes, with $\alpha = 16$ and
# $\beta = 4$. Which documents go into $RN$?

# %% [markdown] tags=["solution"]
# The means are $\vec m_P = (1, 0)$ and $\vec m_U = (\tfrac14, \tfrac34)$. So $\vec c_P = (15, -3)$
# and $\vec c_U = (0, 12)$. The subtraction has removed the hidden positive from $\vec c_U$
# altogether, because its fraction of $U$ happens to equal $\beta/\alpha$.
#
# The hidden positive has cosines $15/\sqrt{234}$ and 0, so it goes to $P$. The other three have
# cosines $-3/\sqrt{234}$ and 1, and they form $RN$.

# %% [markdown] tags=["exercise"]
# Pencil: how many hyperparameters?
#
# Show that only the ratio $\beta/\alpha$ affects Rocchio's decisions. What does the rule become
# when $\beta = \alpha$?

# %% [markdown] tags=["solution"]
# Multiplying both by a positive number stretches the prototypes, and a cosine ignores length.
#
# If $\beta = \alpha$, then $\vec c_U = -\vec c_P$, and a document is classified as positive when
# $\vec d \cdot \vec m_P > \vec d \cdot \vec m_U$: when its mean cosine with the documents of $P$
# exceeds its mean cosine with those of $U$.

# %% [markdown] tags=["exercise"]
# Code: one weight for each word
#
# Rocchio's score is linear: it equals `documents.vectors @ weights`. Compute `weights` from the
# sparse tf-idf matrix `documents.vectors` and the mask `data.labelled`, with $\alpha = 16$ and
# $\beta = 4$.

# %% tags=["solution"]
# BEGIN SOLUTION
m_p = documents.vectors[data.labelled].mean(axis=0)
m_u = documents.vectors[~data.labelled].mean(axis=0)
c_p, c_u = 16 * m_p - 4 * m_u, 16 * m_u - 4 * m_p
weights = c_p / np.linalg.norm(c_p) - c_u / np.linalg.norm(c_u)
# END SOLUTION
print("for P:", *data.words[np.argsort(-weights)[:6]])
print("for U:", *data.words[np.argsort(weights)[:6]])

# %% tags=["check"]
assert np.allclose(weights, rocchio.coef_[0]), "weights: divide each prototype by its norm"

# %% [markdown] tags=["exercise"]
# Code: the difference of the means
#
# Hidden positives should shorten the difference of the two means without rotating it. Let
# `observed` be the mean of `documents.vectors` over all the positives, `data.truth`, minus its mean
# over $U$, `~data.labelled`. Let `ideal` be the same, with the true negatives in place of $U$. Set
# `norm_ratio` to the ratio of their norms, and `cosine` to the cosine between them.

# %% tags=["solution"]
# BEGIN SOLUTION
positive_mean = documents.vectors[data.truth].mean(axis=0)
observed = positive_mean - documents.vectors[~data.labelled].mean(axis=0)
ideal = positive_mean - documents.vectors[~data.truth].mean(axis=0)
norm_ratio = np.linalg.norm(observed) / np.linalg.norm(ideal)
cosine = observed @ ideal / (np.linalg.norm(observed) * np.linalg.norm(ideal))
# END SOLUTION
print(f"shrinkage {norm_ratio:.3f}, cosine {cosine:.3f}")

# %% tags=["check"]
mean_weights = np.array([mask / mask.sum() for mask in (data.truth, ~data.labelled, ~data.truth)])
differences = (mean_weights[0] - mean_weights[1:]) @ documents.vectors
gram = differences @ differences.T  # dot products of observed and ideal
hint = "norm_ratio must be the norm of observed divided by the norm of ideal"
assert np.isclose(norm_ratio**2, gram[0, 0] / gram[1, 1]), hint
hint = "cosine must be the dot product of observed and ideal, divided by both norms"
assert np.isclose(cosine, gram[0, 1] / (gram[0, 0] * gram[1, 1]) ** 0.5, rtol=1e-7), hint

# %% [markdown] tags=["solution"]
# The cosine is very close to 1, and the shrinkage to $1 - h$, the fraction of $U$ that is negative.

# %% tags=["remove-cell"]
if is_default_run:
    assert abs(norm_ratio - (1 - data.truth[~data.labelled].mean())) < 0.02 and cosine > 0.99

# %% [markdown] tags=["exercise"]
# Open: a class with two subjects
#
# One prototype represents one subject. Merge the labelled positives of a large topic and a small
# one into one $P$: `lesson(corpus, name, fraction, seed).labelled` marks them, for each `name` in
# `data.topics`. What fraction of each topic's hidden positives does Rocchio put in $RN$? What might
# you do about it?

# %% tags=["solution"]
topics = list(data.topics)
problems = [lesson(corpus, name, fraction, seed) for name in (topics[0], topics[5])]
rn_merged = rocchio_negatives(documents.vectors, problems[0].labelled | problems[1].labelled)
fnr_by_topic = {}
for problem in problems:
    rn_single = rocchio_negatives(documents.vectors, problem.labelled)
    fnr_by_topic[problem.topic] = {
        "labelled": problem.labelled.sum(),
        "alone": rn_single[problem.hidden].mean(),
        "merged": rn_merged[problem.hidden].mean(),
    }
table(
    pd.DataFrame.from_dict(fnr_by_topic, orient="index"),
    caption="The size of $P$ for two topics, and the fraction of their hidden positives in "
    "Rocchio's $RN$, alone and merged.",
)

# %% tags=["remove-cell"]
if is_default_run:
    increase_large, increase_small = (row["merged"] - row["alone"] for row in fnr_by_topic.values())
    assert increase_small > increase_large + 0.1

# %% [markdown] tags=["solution"]
# The mean of the merged $P$ points mostly at the larger topic, so the smaller is at risk. One
# remedy is to cluster $P$, build a prototype for each cluster, and put a document in $RN$ only if
# every prototype rejects it.
