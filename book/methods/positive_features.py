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
# # Specialty, Popularity and the positive degree
#
# Which words show that a document is positive? {doc}`1-DNF </book/methods/one_dnf>` accepts every
# word that is more frequent in $P$ than in $U$. {cite:t}`liu2011` use a stricter *feature
# selection*, and give each document a score, its *positive degree*. Their method, MLEL
# (*multi-level example based learning*), takes this chapter and the next. The equation numbers are
# theirs, and their $k$ is the label frequency, our $\gamma$.
#
# ```{admonition} Goals
# :class: tip
# - Compute a word's Specialty and Popularity, and say why it needs both.
# - Select the positive features, and score documents with them.
# - Compare this selection with two baselines, and see why it fails when $P$ is small.
#
# Builds on {doc}`/book/methods/problem` and {doc}`/book/methods/one_dnf`. About 40 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # the label frequency k

# %% tags=["worksheet"]
import numpy as np
import pandas as pd
from scipy.special import entr
from sklearn.metrics import average_precision_score

from pu_lib import MLEL, compare
from pu_lib.datasets import load_pocket
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods import positive_features
from pu_lib.plots import LABELLED, NEGATIVE, note, show, subplots, table
from pu_lib.plots.scores import score_strips

# %%
pocket = pocket_lesson()
counts, words, labelled = pocket.counts.toarray(), pocket.words, pocket.labelled
P, U = counts[labelled], counts[~labelled]
in_p = P.sum(axis=0) > 0  # mask of the words that occur in P

# %% tags=["hide-input"]
count_table = pd.DataFrame(P, [f"document {i + 1}" for i in range(len(P))], pocket.words)
count_table.loc["all of P"], count_table.loc["all of U"] = P.sum(axis=0), U.sum(axis=0)
table(
    count_table.loc[:, in_p].assign(length=count_table.sum(axis=1)),
    caption="The pocket corpus's counts of the words that occur in $P$.",
    digits=0,
)

# %% [markdown]
# Before you read on, choose the three words that you would search $U$ for.
#
# ## Specialty: does the word belong to P?
#
# A good word has most of its occurrences in $P$. If $f(w, P)$ is the count of the word $w$ there,
#
# $$
# \text{Specialty}(w) = \frac{f(w, P)}{f(w, P) + f(w, U)} \tag{1}
# $$
#
# *Moon* occurs twice in $P$ and once in $U$, so its Specialty is $2/(2 + 1)$.

# %%
specialty = P.sum(axis=0) / (P.sum(axis=0) + U.sum(axis=0))

rows_p, rows_u = pocket.counts[labelled], pocket.counts[~labelled]
assert np.allclose(specialty, positive_features.specialty(rows_p, rows_u))

# %% [markdown]
# Specialty alone is noisy. A misprint that occurs once, in $P$, gets the top score of 1.
#
# ## Popularity: does all of P use it?
#
# A word should also be *spread* over $P$. A random one of its occurrences in $P$ lies in the
# document $d_i$ with probability $\text{Prob}(d_i \mid w) = f(w, d_i) / f(w, P)$. A long document
# has more of every word, so we divide by its length $l_i$, and normalise:
#
# $$
# \text{NProb}(d_i \mid w)
# = \frac{\text{Prob}(d_i \mid w) / l_i}{\sum_{j=1}^{n_P} \text{Prob}(d_j \mid w) / l_j} \tag{4}
# $$
#
# Here $n_P = |P|$. *Entropy* measures how evenly a distribution is spread. It is 0 when one
# document has all the probability, and $\log n_P$ when the distribution is uniform.
#
# $$
# \text{Ent}(w, P) = -\sum_{i=1}^{n_P} \text{NProb}(d_i \mid w) \log \text{NProb}(d_i \mid w)
# \tag{2}
# $$
#
# A document without the word adds nothing. Dividing by the maximum gives a value between 0 and 1,
# like Specialty:
#
# $$
# \text{Popularity}(w) = \frac{\text{Ent}(w, P)}{\log n_P} \tag{3}
# $$
#
# *Moon* is one of four words in document 2, and one of five in document 4. Normalising $1/4$ and
# $1/5$ gives $5/9$ and $4/9$. With natural logarithms their entropy is {{ moon_entropy:.3f }}, and
# dividing by $\log 4$ gives a Popularity of {{ moon_popularity:.3f }}.

# %%
density = (P / P.sum(axis=1, keepdims=True))[:, in_p]  # f(w, P) cancels in equation (4)
nprob = density / density.sum(axis=0)
popularity = np.zeros(len(pocket.words))
popularity[in_p] = entr(nprob).sum(axis=0) / np.log(len(P))  # entr(p) is -p log p

assert np.allclose(popularity, positive_features.popularity(rows_p))

# %% [markdown]
# (liu2011-positive-features)=
# ## The positive features
#
# A word's *positive degree* is the sum of the two:
#
# $$
# \text{PD}_\text{word}(w) = \text{Specialty}(w) + \text{Popularity}(w) \tag{5}
# $$
#
# The set PF of *positive features* holds the words that are above average in Specialty, Popularity
# and $\text{PD}_\text{word}$. We average over the words of $P$.

# %% tags=["live"]
word_degree = specialty + popularity
criteria = [specialty, popularity, word_degree]
features = np.all([x > x[in_p].mean() for x in criteria], axis=0)
print("Positive features:", *words[features])

# %% [markdown]
# **Try it.** Keep only `popularity` in `criteria`. Which word enters, and does it indicate space?

# %% tags=["hide-input"]
grading = MLEL().grade(pocket.counts, labelled)
assert np.array_equal(features, grading.features)
assert np.allclose(word_degree, grading.word_degrees)

scores = {"Specialty": specialty, "Popularity": popularity, "PDword": word_degree}
word_scores = pd.DataFrame(scores, pocket.words)[in_p]
word_scores.loc["(mean)"] = word_scores.mean()
word_scores["in PF"] = [*np.where(features[in_p], "yes", "no"), ""]
table(
    word_scores,
    digits=3,
    caption="Specialty, Popularity and positive degree of the words of $P$ in the pocket corpus.",
)

# %% tags=["remove-cell"]
moon_entropy = entr([5 / 9, 4 / 9]).sum()
assert np.allclose(word_scores.loc["moon"].iloc[:2].tolist(), [2 / 3, moon_entropy / np.log(4)])
assert pocket.words[features].tolist() == ["moon", "orbit", "rocket"]
assert word_scores.Popularity["crew"] > word_scores.Popularity["(mean)"]
assert word_scores.Popularity["(mean)"] > word_scores.Popularity["launch"] == 0
assert word_scores.Specialty["crew"] < word_scores.Specialty["(mean)"]
note(moon_entropy=moon_entropy, moon_popularity=moon_entropy / np.log(4))

# %% [markdown]
# *Crew* is spread well enough, but $U$ uses it as much as $P$ does. *Launch* is a good space word,
# but only one document of $P$ has it, so its Popularity is 0.
#
# ## From words to documents
#
# A document's positive degree sums the degrees of its positive features:
#
# $$
# \text{PD}_\text{doc}(d_i)
# = \frac{\sum_{w \in \text{PF},\; w \in d_i} \text{PD}_\text{word}(w)}{\log l_i} \tag{6}
# $$
#
# Each feature counts once. A long document contains more features by chance, hence the divisor. It
# is $\log l_i$ rather than $l_i$, which suits a sum over *distinct* words: a text twice as long has
# far fewer than twice as many.
#
# Document 5 has only *rocket* and *orbit*, so its degree is
# $({{ rocket_degree:.3f }} + {{ orbit_degree:.3f }}) / \log 2 = {{ degree_5 }}$.

# %%
degrees = (counts > 0) @ (features * word_degree) / np.log(counts.sum(axis=1))

assert np.allclose(degrees, grading.document_degrees)

# %% tags=["hide-input"]
table(
    pd.DataFrame(
        {"PDdoc": degrees, "kind": pocket.kinds, "text": load_pocket().texts}, pocket.frame().index
    ).reset_index(),
    index=False,
    caption="Each pocket document's positive degree. Stop words do not count towards its length.",
)

# %% tags=["remove-cell"]
assert degrees[pocket.hidden].min() > degrees[~pocket.truth].max() == degrees[10] > 0
assert np.count_nonzero(degrees[~pocket.truth]) == 1
note(
    rocket_degree=word_scores.PDword["rocket"],
    orbit_degree=word_scores.PDword["orbit"],
    degree_5=degrees[4],
)

# %% [markdown]
# The three hidden positives outscore every negative. Only one negative scores above 0: document 11,
# with its rocket of a goal.
#
# ```{prf:algorithm} Positive degrees, after §2.1 and §2.2.1 of Liu 2011
# :nonumber:
#
# **Input:** the word counts of $P$ and $U$.
#
# 1. Give each word its Specialty (1), Popularity (3) and degree (5).
# 2. Put into PF the words that are above average in all three.
# 3. Give each document the degree (6).
# ```
#
# ## Edge cases
#
# On real text, each formula can divide by zero.
#
# | Case | Problem | In `pu_lib` |
# |---|---|---|
# | A word in neither $P$ nor $U$ | (1) is $0/0$ | Specialty 0 |
# | A word that is not in $P$ | (4) is $0/0$ | Popularity 0 |
# | $P$ is one document | (3) divides by $\log 1$ | Popularity 0, so PF is empty |
# | A document of one word, or none | (6) divides by $\log 1$ or $\log 0$ | Its length counts as 2 |
#
# Table: The cases that the equations of Liu 2011 leave undefined, and the library's values.
#
# The paper also allows {doc}`other interpretations </book/reproduction/readings>` of two details.
#
# - **The frequency in (1)** is a raw count here. `MLEL(frequency="relative")` divides it by the
#   number of words in the set.
# - **The averages** could be over the whole vocabulary, whose many zeros would lower them:
#   `MLEL(average_over="vocabulary")`.
#
# ## On real text
#
# The positive class is `{{ topic }}`, at $k = {{ fraction:g }}$, with {{ n_labelled }} documents
# labelled and {{ n_hidden }} hidden.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)

# %%
grading = MLEL().grade(data.counts, data.labelled)

counts_p, counts_u = data.counts[data.labelled], data.counts[~data.labelled]
word_table = pd.DataFrame(
    {
        "count_p": counts_p.sum(axis=0),
        "specialty": positive_features.specialty(counts_p, counts_u),
        "popularity": positive_features.popularity(counts_p),
        "feature": grading.features,
    },
    data.words,
).query("count_p > 0")

# %% tags=["hide-input"]
figure, ax = subplots(height=3.6)
for name, is_selected, color in [("not selected", False, NEGATIVE), ("in PF", True, LABELLED)]:
    subset = word_table[word_table.feature == is_selected]
    ax.plot(subset.specialty, subset.popularity, ".", color=color, alpha=0.6, label=name)
ax.axvline(word_table.specialty.mean(), color="black", linewidth=1)
ax.axhline(word_table.popularity.mean(), color="black", linewidth=1)
ax.set(xlabel="Specialty", ylabel="Popularity", ylim=(-0.03, 1))
ax.legend(loc="upper right", markerscale=2)
show(
    figure,
    alt="Words plotted by Specialty and Popularity. Few lie above both means, in the upper right.",
    caption=f"Specialty and Popularity of each word of $P$, for *{data.topic}*. Many dots "
    "coincide. The lines are the two means.",
)

high_specialty, high_popularity = (
    word_table[name] > word_table[name].mean() for name in ("specialty", "popularity")
)
quadrants = {
    "special and popular (PF)": high_specialty & high_popularity,
    "popular only": ~high_specialty & high_popularity,
    "special only": high_specialty & ~high_popularity,
    "neither": ~high_specialty & ~high_popularity,
}
table(
    pd.DataFrame(
        [
            (mask.sum(), ", ".join(word_table.count_p[mask].nlargest(7).index))
            for mask in quadrants.values()
        ],
        list(quadrants),
        ["words", "most frequent in P"],
    ),
    caption="The words of $P$, grouped by whether Specialty and Popularity are above their means.",
)

# %% tags=["remove-cell"]
note(
    topic=data.topic, fraction=fraction, n_labelled=data.labelled.sum(), n_hidden=data.hidden.sum()
)
note(n_features=word_table.feature.sum(), n_words=len(word_table))
note(singleton_fraction=(word_table.popularity[quadrants["special only"]] == 0).mean())

# %% [markdown]
# Only {{ n_features }} of the {{ n_words }} words of $P$ are selected, and they read like an index
# of the topic. The words that are only popular are shared with other topics. Of those that are only
# special, {{ singleton_fraction:.0% }} occur in a single document of $P$.

# %% tags=["hide-input"]
figure, ax = subplots(height=2.8)
score_strips(ax, grading.document_degrees, data.kinds, xlabel="PDdoc")
show(
    figure,
    alt="PDdoc in three strips: most negatives are at zero, and hidden positives score above them "
    "but below the labelled ones.",
    caption=f"The positive degree of every training document, for *{data.topic}*.",
)

# %% tags=["remove-cell"]
means = pd.Series(grading.document_degrees).groupby(data.kinds).mean()
zero_fractions = pd.Series(grading.document_degrees == 0).groupby(data.kinds).mean()
note(mean_labelled=means["labelled"], mean_hidden=means["hidden"])
note(
    zero_fraction_negative=zero_fractions["negative"], zero_fraction_hidden=zero_fractions["hidden"]
)
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert means["labelled"] > 1.2 * means["hidden"] > 5 * means["negative"]
    assert zero_fractions["negative"] > 0.5 > 0.2 > zero_fractions["hidden"]

# %% [markdown]
# Of the negatives, {{ zero_fraction_negative:.0% }} score exactly 0, against
# {{ zero_fraction_hidden:.0% }} of the hidden positives.
#
# Labelled and hidden positives come from one distribution, yet their means are {{ mean_labelled }}
# and {{ mean_hidden }}. The features were selected on $P$, so its scores are biased upwards. The
# next chapter uses that mean as a threshold.
#
# ## Two baselines
#
# The paper swaps in two older feature selections, and keeps the rest of MLEL.
#
# **System A** uses the features of 1-DNF: every word whose relative document frequency is higher in
# $P$ than in $U$.
#
# **System B** uses those of PNLH {cite:p}`fung2006`. We could not read that paper's method, so this
# is **our reconstruction**, and may differ from what Liu et al. ran. Let $n_P(w)$ and $n_U(w)$
# count the documents of $P$ and of $U$ that contain $w$. Apply min-max scaling to each, and
# subtract:
#
# $$
# \begin{aligned}
# H(w) = {} & \frac{n_P(w) - \min_v n_P(v)}{\max_v n_P(v) - \min_v n_P(v)} \\
# & - \frac{n_U(w) - \min_v n_U(v)}{\max_v n_U(v) - \min_v n_U(v)}
# \end{aligned}
# $$
#
# Keep the words whose $H$ is above its mean over the words of $P$.

# %%
doc_freq_p, doc_freq_u = (P > 0).sum(axis=0), (U > 0).sum(axis=0)
system_a = doc_freq_p / len(P) > doc_freq_u / len(U)
scaled_p = (doc_freq_p - doc_freq_p.min()) / np.ptp(doc_freq_p)
scaled_u = (doc_freq_u - doc_freq_u.min()) / np.ptp(doc_freq_u)
H = scaled_p - scaled_u
system_b = in_p & (H[in_p].mean() < H)

assert np.array_equal(system_a, MLEL(features="1-dnf").grade(pocket.counts, labelled).features)
assert np.array_equal(system_b, MLEL(features="pnlh").grade(pocket.counts, labelled).features)
print("System A:", *pocket.words[system_a])
print("System B:", *pocket.words[system_b])

# %% tags=["remove-cell"]
assert np.array_equal(system_a, in_p)
assert pocket.words[system_b].tolist() == ["launch", "moon", "orbit"]

# %% [markdown]
# System A takes every word of $P$, even *star*. System B gains *launch* and loses *rocket*. The
# paper gives their features no weights for equation (6), so we use $\text{PD}_\text{word}$.
#
# Which selection ranks $U$ best? We sort $U$ by $\text{PD}_\text{doc}$ and take the average
# precision.

# %%
selections = {
    "MLEL": MLEL(),
    "MLEL, relative frequency": MLEL(frequency="relative"),
    "System A (1-DNF)": MLEL(features="1-dnf"),
    "System B (PNLH, reconstructed)": MLEL(features="pnlh"),
}
topics = sorted(data.topics, key=lambda name: -data.topics[name].sum())[:5]
runs = []
for k in (0.1, 0.2, 0.3, 0.5, 0.7, 0.9):
    for topic_name in topics:
        problem = lesson(corpus, topic_name, k, seed)
        unlabeled = ~problem.labelled
        for name, method in selections.items():
            degree = method.grade(problem.counts, problem.labelled).document_degrees
            average_precision = average_precision_score(problem.truth[unlabeled], degree[unlabeled])
            runs.append((name, k, average_precision, (degree[problem.hidden] == 0).mean()))
runs = pd.DataFrame(runs, columns=["selection", "k", "average_precision", "zero_fraction"])
summary = runs.groupby(["k", "selection"]).mean().unstack()

# %% tags=["hide-input"]
figure, axes = subplots(1, 2, height=3.6)
titles = {
    "average_precision": "average precision in U",
    "zero_fraction": "hidden positives with PDdoc 0",
}
for ax, (metric, title) in zip(axes, titles.items(), strict=True):
    for name, marker in zip(selections, "os^x", strict=True):
        ax.plot(summary[metric, name], marker=marker, label=name)
    ax.set(xlabel="label frequency k", ylabel=title, ylim=(-0.03, 1), xticks=summary.index)
figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=2)
show(
    figure,
    alt="Against k: MLEL's selection ranks as well as the baselines with many labels, "
    "but at k = 0.1 it ranks worse and gives many hidden positives a degree of zero.",
    caption="Four feature selections: their average precision, and the fraction of hidden "
    "positives with no selected feature. Means over the five largest topics, for one seed.",
)

# %% tags=["remove-cell"]
average_precision, zero_fraction = summary["average_precision"], summary["zero_fraction"]
note(
    zero_fraction_raw=zero_fraction.MLEL[0.1],
    zero_fraction_relative=zero_fraction["MLEL, relative frequency"][0.1],
)
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    baselines = average_precision.drop(columns="MLEL")
    assert average_precision.MLEL[0.1] < baselines.loc[0.1].min() - 0.05
    assert (average_precision.MLEL - average_precision.max(axis=1)).loc[0.5:].min() > -0.05
    assert zero_fraction.MLEL[0.1] > 1.5 * zero_fraction["MLEL, relative frequency"][0.1]

# %% [markdown]
# ## Where it fails
#
# From $k = 0.5$ on, MLEL's selection ranks about as well as any. At $k = 0.1$ it is the worst, and
# {{ zero_fraction_raw:.0% }} of the hidden positives contain no positive feature.
#
# The cause is equation (1). Take a perfect word, which no negative uses. Only a fraction $k$ of the
# positives is in $P$, so **its Specialty is about $k$, not 1.** Meanwhile rare words that fell into
# $P$ by chance score 1, and raise the average that it must exceed. Relative frequencies allow for
# the small size of $P$, and reduce the hidden positives without a feature to
# {{ zero_fraction_relative:.0% }}.
#
# ## Results on Reuters
#
# The paper's Table 1 compares the selections by the final classifier's F1 score. These are recorded
# runs.

# %%
reuters_methods = {name: selections[name] for name in selections if "relative" not in name}
reuters_runs = compare(
    reuters_methods,
    "reuters",
    protocol="liu2011",
    fractions=[0.1, 0.3, 0.7],
    seeds=5,
    recompute=False,
)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction")
table(
    reuters_f1.rename_axis(columns="k"),
    caption="Test F1 score of MLEL on Reuters with three feature selections: means over ten topics "
    "and five seeds.",
)

# %% tags=["remove-cell"]
note(reuters_range=np.ptp(reuters_f1.to_numpy(), axis=0).max())

# %% [markdown]
# At each $k$ the three differ by at most {{ reuters_range }}.
# {doc}`The reproduction </book/reproduction/mlel_tables>` compares them with the published values.
#
# ## Check your understanding
#
# ```{question}
# A frequent word is used by positives only, and $k = 0.2$. What is its Specialty, roughly?
#
# - [ ] 1, because no negative uses it.
#
#   Specialty compares $P$ with $U$, whose hidden positives use the word too.
# - [x] 0.2, because most of its occurrences are in hidden positives.
#
#   Only a fraction $k$ of the positives is in $P$.
# - [ ] 0.5, because it is equally typical of $P$ and of the hidden positives.
#
#   Equation (1) uses raw counts, and the hidden positives are four times as many.
# ```
#
# ```{question}
# A word occurs 50 times in one document of $P$, and nowhere else. Is it a positive feature?
#
# - [ ] Yes: its Specialty is 1.
#
#   It must be above average in Popularity too.
# - [ ] Yes: 50 occurrences make it popular.
#
#   Popularity measures the spread over documents, and not the count.
# - [x] No: its Popularity is 0.
#
#   All its occurrences are in one document, so their entropy is 0.
# ```
#
# ```{question}
# Under SCAR, why do the labelled positives have a higher mean degree than the hidden ones?
#
# - [x] The positive features were selected from their words.
#
#   Leave one out of $P$, and its degree tends to fall.
# - [ ] They are the more typical positives.
#
#   Under SCAR, both are random samples of the positives.
# - [ ] Equation (6) adds a term for the label.
#
#   It uses only a document's words and their degrees.
# ```
#
# ## What to remember
#
# - A positive feature must be specific to $P$ (Specialty) and spread over it (Popularity).
# - A document's degree sums its distinct positive features, with a discount for length.
# - The degree is biased upwards on $P$. When $k$ is small, it is 0 for many hidden positives.
#
# {doc}`The next chapter </book/methods/levels>` turns the degrees into weighted labels for an SVM.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: an even spread
#
# Popularity is the entropy of a word's spread over the $n_P$ documents of $P$, divided by
# $\log n_P$. Suppose that all documents have the same length, and that a word occurs once in each
# of $m$ of them. Find its Popularity. With $n_P = 100$, how many documents does it need to reach
# $1/2$? What changes if it occurs ten times in each?

# %% [markdown] tags=["solution"]
# NProb is $1/m$ in each of the $m$ documents, so the entropy is $\log m$ and the Popularity is
# $\log m / \log n_P$. That is $1/2$ at $m = \sqrt{n_P} = 10$. Ten occurrences in each change
# nothing, since equation (4) normalises the counts.

# %% [markdown] tags=["exercise"]
# Pencil: one test too many
#
# A positive feature must be above average in Specialty, in Popularity, and in their sum
# $\text{PD}_\text{word}$. Show that the third test never rejects a word that passed the first two.
# Could we keep the third alone instead?

# %% [markdown] tags=["solution"]
# The mean of a sum is the sum of the means. If $a > \bar a$ and $b > \bar b$, then
# $a + b > \bar a + \bar b$. The converse fails: in the pocket corpus *crew* is below average in
# Specialty, but the third test alone would select it.

# %% tags=["remove-cell"]
selected_by_sum = word_degree > word_degree[in_p].mean()
assert pocket.words[selected_by_sum & ~features].tolist() == ["crew"]

# %% [markdown] tags=["exercise"]
# Code: the Specialty of a perfect word
#
# Call a word *perfect* if it occurs at least 10 times in the positives and never in a negative.
# Complete `compute_mean_specialty(problem)`, which returns the mean Specialty of the perfect words:
# occurrences in $P$ over occurrences in $P$ and $U$. `problem.counts` is a sparse matrix, and
# `problem.truth` and `problem.labelled` are masks over its rows. First predict the result for the
# label frequencies $k = 0.1$, 0.5 and 1.


# %% tags=["solution"]
def compute_mean_specialty(problem):
    # BEGIN SOLUTION
    total_counts = problem.counts.sum(axis=0)
    is_perfect = (total_counts >= 10) & (problem.counts[~problem.truth].sum(axis=0) == 0)
    labelled_counts = problem.counts[problem.labelled].sum(axis=0)
    return (labelled_counts[is_perfect] / total_counts[is_perfect]).mean()
    # END SOLUTION


problems = {k: lesson(corpus, topic, k, seed) for k in (0.1, 0.5, 1.0)}
for k, problem in problems.items():
    print(f"k = {k}: {compute_mean_specialty(problem):.2f}")

# %% tags=["check"]
for problem in problems.values():
    specialty_labelled, specialty_true = (
        positive_features.specialty(problem.counts[mask], problem.counts[~mask])
        for mask in (problem.labelled, problem.truth)
    )
    expected = specialty_labelled[(specialty_true == 1) & (problem.counts.sum(axis=0) >= 10)].mean()
    hint = "average Specialty over the words with count >= 10 that occur in no negative"
    assert np.isclose(compute_mean_specialty(problem), expected), hint

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    assert all(abs(compute_mean_specialty(problem) - k) < 0.05 for k, problem in problems.items())

# %% [markdown] tags=["solution"]
# The mean follows $k$. It reaches 1 only when no positive is hidden.

# %% [markdown] tags=["exercise"]
# Code: leave one out
#
# The positive degree is biased upwards on $P$, on which the features were selected. `indices` holds
# the row numbers of up to 40 labelled documents. For each, remove its label, call
# `MLEL().grade(data.counts, mask)`, and read its entry of `document_degrees`. Put the results in
# the array `loo_degrees`, in the same order.

# %% tags=["solution"]
indices = np.flatnonzero(data.labelled)[:40]
# BEGIN SOLUTION
loo_degrees = np.empty(len(indices))
for i, index in enumerate(indices):
    mask = data.labelled.copy()
    mask[index] = False
    loo_degrees[i] = MLEL().grade(data.counts, mask).document_degrees[index]
# END SOLUTION
train_degrees = MLEL().grade(data.counts, data.labelled).document_degrees
print(f"P: {train_degrees[indices].mean():.2f}, left out: {loo_degrees.mean():.2f}")
print(f"hidden positives: {train_degrees[data.hidden].mean():.2f}")

# %% tags=["check"]
assert np.shape(loo_degrees) == indices.shape, "loo_degrees must have the shape of indices"
for degree, index in zip(loo_degrees, indices, strict=True):
    loo_labels = data.labelled & (np.arange(len(data.labelled)) != index)
    expected = MLEL().grade(data.counts, loo_labels).document_degrees[index]
    assert np.isclose(degree, expected), "each mask must omit exactly one row of data.labelled"

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0):
    hidden_mean = train_degrees[data.hidden].mean()
    assert loo_degrees.mean() < train_degrees[indices].mean()
    assert abs(loo_degrees.mean() - hidden_mean) < train_degrees[indices].mean() - hidden_mean

# %% [markdown] tags=["solution"]
# The leave-one-out degrees give a noisy estimate of the hidden positives' mean, without any hidden
# label. It is the idea behind the {doc}`spies </book/methods/spies>`.

# %% [markdown] tags=["exercise"]
# Open: improve Specialty
#
# Specialty, $f(w, P) / (f(w, P) + f(w, U))$, rates a word seen once, in $P$, above a word seen 30
# times in $P$ and 70 times in hidden positives. Propose a score that does not. How would you
# evaluate it without bias?

# %% [markdown] tags=["solution"]
# One answer is smoothing, as in naive Bayes: add $m$ pseudo-counts, shared between $P$ and $U$ in
# proportion to their sizes. Rare words shrink towards a neutral score, and frequent ones keep
# theirs. Another is the lower end of a confidence interval.
#
# Select $m$ on some topics and seeds, and report on others, at small and large $k$. Compare the F1
# score too, since a better ranking need not give a better classifier.
