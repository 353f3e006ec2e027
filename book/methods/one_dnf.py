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
# # 1-DNF, and the first steps compared
#
# What if we took a document as negative only when it has *nothing* in common with the positives?
#
# That is the most conservative of the four first steps. It has no scores and no threshold, only a
# list of words.
#
# ```{admonition} Goals
# :class: tip
# - Find the positive features, and the documents that have none.
# - Explain why 1-DNF finds almost nothing among long documents.
# - Compare first steps by their true negative and false negative rates.
#
# This builds on {doc}`naive Bayes </book/methods/naive_bayes>`, {doc}`Rocchio
# </book/methods/rocchio>` and {doc}`the spies </book/methods/spies>`. Allow 35 minutes.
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
from scipy import sparse

from pu_lib import TwoStepClassifier, compare
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.one_dnf import one_dnf_features, one_dnf_negatives
from pu_lib.plots import CYCLE, HIDDEN, NEGATIVE, note, show, subplots, table
from pu_lib.plots.scores import KINDS
from pu_lib.weighting import Documents

# %% [markdown]
# ## Positive features
#
# A word $w$ is a **positive feature** if it is more frequent in $P$ than in $U$. The two sets
# differ in size, so we compare rates:
#
# $$
# \frac{\mathrm{freq}(w, P)}{|P|} > \frac{\mathrm{freq}(w, U)}{|U|}.
# $$
#
# {cite:t}`liu2003` take this rule from a system called PEBL {cite:p}`yu2002`. They do not define
# *freq*. We use the *document frequency*: the number of documents that contain the word. The other
# interpretation counts every occurrence, and {doc}`we measure that too
# </book/reproduction/readings>`.
#
# (liu2003-figure-3)=
# ```{prf:algorithm} Step 1 by 1-DNF, after Figure 3 of Liu et al. 2003
# :nonumber:
#
# 1. For each word, find the fraction of $P$ that contains it, and the fraction of $U$.
# 2. Let $PF$ be the words whose rate in $P$ is the larger.
# 3. Return as $RN$ the documents of $U$ that contain no word of $PF$.
# ```
#
# The name comes from logic. "*Rocket* or *orbit* or *moon* or …" is a formula in *disjunctive
# normal form*, an OR of terms, in which each term tests one word. $RN$ is where the formula is
# false.

# %%
pocket = pocket_lesson()
counts = pocket.counts.toarray()

# %% tags=["live"]
labelled = np.isin(np.arange(1, 15), [1, 2, 3, 4])  # P, by document number

has_word = counts > 0
rate_p, rate_u = has_word[labelled].mean(axis=0), has_word[~labelled].mean(axis=0)
features = rate_p > rate_u
pocket_rn = ~labelled & ~has_word[:, features].any(axis=1)
print("RN:", np.flatnonzero(pocket_rn) + 1)

# %% [markdown]
# **Try it.** Remove document 2, the only one with *star*, from $P$. Does $RN$ grow or shrink?

# %% tags=["hide-input"]
assert np.array_equal(pocket_rn, one_dnf_negatives(counts, labelled))

rates = pd.DataFrame(
    {"rate in P": rate_p, "rate in U": rate_u, "in PF": np.where(features, "yes", "")},
    index=pocket.words,
)
table(
    rates[rate_p > 0].sort_values("rate in P", ascending=False),
    caption="The pocket corpus's words that occur in $P$, with the fraction of each set "
    "that contains them.",
)

# %% tags=["remove-cell"]
assert np.array_equal(features, rate_p > 0)
assert list(rates.loc["star"].iloc[:2]) == [1 / 4, 2 / 10]
assert list(np.flatnonzero(pocket_rn) + 1) == [8, 12, 13, 14]
assert np.array_equal(labelled, pocket.labelled)
assert one_dnf_negatives(counts, labelled & (np.arange(1, 15) != 2)).sum() > pocket_rn.sum()

# %% [markdown]
# All of $P$'s words qualify, *star* only barely. The rule has no significance test.
#
# $RN$ has no hidden positive. But three of the four football documents were excluded, for a *star*,
# a *crew* or a *rocket*. So $RN$ is a small, biased sample of the negatives: it is mostly cooking.
# The *hard negatives*, which resemble the positives and which step 2 most needs, are the first to
# go.
#
# ## Real text
#
# Back to SciPy's `signal`, with $\gamma = 0.3$.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
setting = f"{corpus} corpus, *{data.topic}*, γ = {fraction}"  # for the captions
topics = list(data.topics)[:5]

# %%
feature_mask = one_dnf_features(data.counts, data.labelled)
rn_mask = one_dnf_negatives(data.counts, data.labelled)

print(f"PF: {feature_mask.sum():,} of {len(data.words):,} words")
print(f"RN: {rn_mask.sum():,} of {(~data.labelled).sum():,} unlabeled documents")

# %% [markdown]
# To see why $RN$ is almost empty, count the positive features in each document.

# %% tags=["hide-input"]
presence = (data.counts > 0).astype(int)
n_distinct, n_features = presence.sum(axis=1), presence @ feature_mask.astype(int)

figure, ax = subplots(height=3.4)
for kind in ("negative", "hidden"):
    mask = data.kinds == kind
    x, y = n_distinct[mask], n_features[mask]
    ax.plot(x, y, "o", color=KINDS[kind], ms=4, alpha=0.7, mew=0, label=kind)
ax.axhspan(-0.4, 0.4, color=CYCLE[2], alpha=0.2, linewidth=0, label="RN: no positive feature")
ax.set_xscale("log")
ax.set_yscale("symlog", linthresh=2, linscale=0.5)
ax.set_xticks([10, 30, 100, 300], [10, 30, 100, 300])
ax.set_yticks([0, 1, 3, 10, 30, 100], [0, 1, 3, 10, 30, 100])
ax.set(xlabel="distinct words in the document", ylabel="positive features among them")
ax.set_ylim(bottom=-0.4)
ax.legend(loc="upper left")
show(
    figure,
    alt="The number of positive features grows with a document's length, for negatives as for "
    "hidden positives. The hidden positives lie higher. Almost no document has none.",
    caption=f"Positive features against document length, in $U$ ({setting}). Both axes are "
    "logarithmic, except near 0.",
)
feature_rate = n_features[~data.truth].sum() / n_distinct[~data.truth].sum()
is_singleton = presence[data.labelled].sum(axis=0)[feature_mask] == 1
note(
    feature_rate=feature_rate,
    median_n_features=int(np.median(n_features[~data.truth])),
    singleton_fraction=is_singleton.mean(),
    n_p=data.labelled.sum(),
    rn_probability_10=(1 - feature_rate) ** 10,
)

# %% [markdown]
# The features are informative: at any length, the hidden positives have more than most negatives.
# But 1-DNF accepts only a count of *zero*, and the median negative has {{ median_n_features }}.
#
# $PF$ is too large, because an irrelevant word is often more frequent in $P$ by chance. A rare word
# needs to occur just once among the {{ n_p }} documents of $P$, and {{ singleton_fraction:.0% }} of
# $PF$ got in that way.
#
# Suppose that each distinct word of a negative is in $PF$ with probability $q$, independently. A
# document with $m$ distinct words then reaches $RN$ with probability $(1 - q)^m$. Here $q$ is about
# {{ feature_rate }}. Even at $m = 10$, that leaves {{ rn_probability_10:.1% }}.
#
# ## Shorter documents
#
# To test the effect of length, we keep each word of a document with a fixed probability. Two
# numbers evaluate $RN$. Its **true negative rate** (TNR) is the fraction of the negatives that it
# contains. Its **false negative rate** (FNR) is the fraction of the hidden positives that it
# contains.

# %%
rng = np.random.default_rng(seed)
mean_length = data.counts.sum() / data.counts.shape[0]

runs = []
for keep_probability in [0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1]:
    thinned_counts = data.counts.copy()
    thinned_counts.data = rng.binomial(thinned_counts.data.astype(int), keep_probability)
    thinned_counts.eliminate_zeros()
    for topic_name in topics:
        problem = lesson(corpus, topic_name, fraction, seed)
        rn = one_dnf_negatives(thinned_counts, problem.labelled)
        length = keep_probability * mean_length
        runs.append((length, rn[~problem.truth].mean(), rn[problem.hidden].mean()))

by_length = pd.DataFrame(runs, columns=["length", "tnr", "fnr"]).groupby("length").mean()

# %% tags=["hide-input"]
figure, ax = subplots(height=2.8)
ax.plot(by_length["tnr"], "o-", color=NEGATIVE, label="negatives (TNR)")
ax.plot(by_length["fnr"], "s-", color=HIDDEN, label="hidden positives (FNR)")
ax.set(xscale="log", xlabel="mean words in a document", ylabel="fraction in RN")
ax.set_xticks(by_length.index, [f"{length:.0f}" for length in by_length.index])
ax.minorticks_off()
ax.legend()
show(
    figure,
    alt="Both rates fall as documents get longer, to nearly zero at full length. In the shortest "
    "documents, RN has many of the negatives but also many hidden positives.",
    caption=f"1-DNF's $RN$ against the document length ({corpus} corpus, γ = {fraction}, "
    "mean of five topics).",
)
note(
    min_length=round(by_length.index[0]),
    tnr_short=by_length["tnr"].iloc[0],
    fnr_short=by_length["fnr"].iloc[0],
)

# %% [markdown]
# At about {{ min_length }} words, the length of a title, the TNR is {{ tnr_short:.0% }}. But the
# FNR is {{ fnr_short:.0% }}, since a short positive can lack positive features too. So the length
# of your documents sets this trade-off, and 1-DNF has no hyperparameter to change it.
#
# If $RN$ is empty, `TwoStepClassifier`, which joins any step 1 to any step 2, raises
# `NoReliableNegativesError`.
#
# ## The four first steps compared
#
# | Step 1 | Features | Puts a document in $RN$ if | Published method |
# |---|---|---|---|
# | Naive Bayes | counts | its log odds are not above 0 | new in the 2003 paper |
# | Rocchio | tf-idf | it is nearer to $U$'s prototype | Roc-SVM |
# | Spy | counts | it scores below the spies' threshold | S-EM |
# | 1-DNF | binary | it contains no positive feature | PEBL |
#
# Table: The four techniques that select reliable negatives.
#
# We need both rates: taking all of $U$ gives a perfect TNR, and taking nothing a perfect FNR. Spies
# are noisy, so we average over three splits as well as five topics.

# %%
steps = {"naive Bayes": "nb", "Rocchio": "rocchio", "Spy": "spy", "1-DNF": "1-dnf"}

runs = []
for split_seed in range(seed, seed + 3):
    documents = Documents(lesson(corpus, seed=split_seed).counts)
    for gamma in [0.1, 0.3, 0.5, 0.7, 0.9]:
        for topic_name in topics:
            problem = lesson(corpus, topic_name, gamma, split_seed)
            for name, step in steps.items():
                method = TwoStepClassifier(step1=step, random_state=split_seed)
                rn = method.find_negatives(documents, problem.labelled)
                runs.append((name, gamma, rn[~problem.truth].mean(), rn[problem.hidden].mean()))

runs = pd.DataFrame(runs, columns=["step", "γ", "tnr", "fnr"])
means = runs.groupby(["step", "γ"]).mean()

# %% tags=["hide-input"]
styles = dict(zip(steps, zip([CYCLE[i] for i in (3, 1, 2, 6)], "osd^", strict=True), strict=True))

figure, (left, right) = subplots(1, 2, height=3)
for name, (color, marker) in styles.items():
    left.plot(means.loc[name, "tnr"], color=color, marker=marker, label=name)
    right.plot(means.loc[name, "fnr"], color=color, marker=marker)
left.set(title="negatives (TNR): higher is better", ylabel="fraction in RN")
right.set(title="hidden positives (FNR): lower is better")
for ax in (left, right):
    ax.set(xlabel="label frequency γ", xticks=[0.1, 0.3, 0.5, 0.7, 0.9])
left.legend(loc="center")
show(
    figure,
    alt="Naive Bayes, Rocchio and Spy each find most negatives, and 1-DNF almost none. "
    "1-DNF has no false negatives and Rocchio few. Naive Bayes and Spy have the "
    "most, above all at small γ.",
    caption=f"The four first steps against the label frequency ({corpus} corpus, mean of "
    "five topics and three splits). The scales differ. At γ = 0.9 few positives are "
    "hidden, so the FNR is noisy.",
)
overall = runs.groupby("step")[["tnr", "fnr"]].mean()
note(
    tnr_nb=overall.loc["naive Bayes", "tnr"],
    fnr_nb_low_gamma=means.loc[("naive Bayes", 0.1), "fnr"],
    fnr_nb_high_gamma=means.loc[("naive Bayes", 0.9), "fnr"],
    tnr_rocchio=overall.loc["Rocchio", "tnr"],
    fnr_rocchio=overall.loc["Rocchio", "fnr"],
    fnr_spy=overall.loc["Spy", "fnr"],
    tnr_one_dnf=overall.loc["1-DNF", "tnr"],
)

# %% [markdown]
# - **Naive Bayes** has the highest TNR, {{ tnr_nb:.0% }} on average. Its FNR depends on the size of
#   $P$: {{ fnr_nb_low_gamma:.0% }} at $\gamma = 0.1$, and {{ fnr_nb_high_gamma:.0% }} at 0.9.
# - **Rocchio** has a TNR of {{ tnr_rocchio:.0% }}, and an FNR of only {{ fnr_rocchio:.0% }}.
# - **Spy** has an FNR of {{ fnr_spy:.0% }}. By design, a larger $P$ does not bring that near 0.
# - **1-DNF** has almost no false negatives, but a TNR of {{ tnr_one_dnf:.1% }}.

# %% tags=["remove-cell"]
if is_default_run:
    assert rn_mask.sum() < 15 and np.median(n_features[~data.truth]) > 5
    density = n_features / n_distinct
    assert np.median(density[data.hidden]) > np.quantile(density[~data.truth], 0.75)
    assert by_length["tnr"].iloc[0] > 0.3 and by_length["fnr"].iloc[0] > 0.1
    assert overall["tnr"].idxmax() == "naive Bayes" and overall.loc["Rocchio", "tnr"] > 0.9
    assert overall.loc["Rocchio", "fnr"] < overall.loc[["naive Bayes", "Spy"], "fnr"].min() - 0.05
    assert means.loc[("naive Bayes", 0.1), "fnr"] > 2 * means.loc[("naive Bayes", 0.9), "fnr"]
    assert means.loc["Spy", "fnr"].min() > 0.08 and overall.loc["1-DNF"].max() < 0.02

# %% [markdown]
# On this corpus, with its small $P$, Rocchio is the safe choice.
#
# ## Results on Reuters
#
# Reuters has many more positives, and so more spies. There {cite:t}`liu2003` rank the first steps
# by the F1 score after step 2. They find Spy and Rocchio the most robust, naive Bayes slightly
# weaker, and 1-DNF the weakest. These recorded runs use one SVM as step 2.

# %%
methods = {name: TwoStepClassifier(step, "svm") for name, step in steps.items()}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of each step 1 followed by one SVM on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
assert (reuters_f1[[0.3, 0.5, 0.7, 0.9]].idxmin() == "1-DNF").all()
assert reuters_f1.loc["1-DNF", 0.9] < reuters_f1.loc["1-DNF", 0.1] - 0.1


# %% [markdown]
# 1-DNF is last from $\gamma = 0.3$ on, and more labels make it worse. We {doc}`reproduce the whole
# comparison </book/reproduction/two_step>`, and {doc}`test the paper's conclusions
# </book/reproduction/claims>`.
#
# ## Check your understanding
#
# ```{question}
# A step 1 returns five reliable negatives, and all five are truly negative. Is it a good step 1?
#
# - [ ] Yes: no $RN$ can be purer than that.
#
#   An empty $RN$ has no positives either.
# - [x] No: it has found almost none of the negatives.
#
#   Step 2 needs the negatives that resemble $P$, and these five are the least like it.
# - [ ] Yes, if $P$ is small too, since the classes are then balanced.
#
#   Balance does not help when five documents must represent every other topic.
# ```
#
# ```{question}
# Your documents become ten times as long. What happens to 1-DNF's $RN$?
#
# - [ ] It grows, because there is more evidence about each document.
#
#   1-DNF does not add up evidence. One positive feature excludes a document.
# - [ ] It stays the same, because the rule compares rates.
#
#   Rates select the *words*. A document is then tested for any of them.
# - [x] It shrinks, perhaps to nothing.
#
#   Each further word may be a positive feature, so $(1-q)^m$ falls towards 0.
# ```
#
# ```{question}
# A word is in 1 of the 40 documents of $P$, and in 60 of the 4,000 of $U$. Is it a positive
# feature?
#
# - [x] Yes, because its rate in $P$ is the larger.
#
#   2.5% is more than 1.5%.
# - [ ] No, because it is in more documents of $U$.
#
#   The rule compares rates, and not counts.
# - [ ] No, because one occurrence is not significant.
#
#   That would be sensible, but 1-DNF has no such test.
# ```
#
# ## What to remember
#
# - 1-DNF keeps the documents without any positive feature. Its $RN$ is pure, tiny and biased,
#   unless the documents are short.
# - Evaluate a step 1 by both its TNR and its FNR. With a small $P$, Rocchio did best.
#
# We now have $P$, $RN$, and the remainder, $Q = U - RN$. Step 2 makes a classifier of them, and our
# first method is {doc}`EM </book/methods/em>`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: one word too many
#
# $P$ has 40 documents and $U$ has 4,000. A word occurs in just one document of $P$. In how many
# documents of $U$ can it occur, and still be a positive feature? Now suppose that someone forgets
# to remove the stop word *the*, which is in all of $P$ and 99% of $U$. What happens to $RN$?

# %% [markdown] tags=["solution"]
# Its rate in $P$ is $1/40 = 100/4000$, so it can occur in up to 99 documents of $U$. One chance
# occurrence in $P$ excludes all of them.
#
# *The* is more frequent in $P$, so it joins $PF$ and excludes 99% of $U$ by itself. That is why
# 1-DNF's results depend on the stop list.

# %% [markdown] tags=["exercise"]
# Code: give 1-DNF a parameter
#
# Write `select_negatives(counts, labelled, factor)`, in which a word is a positive feature only if
# its rate in $P$ is more than `factor` times its rate in $U$. Return the mask of $RN$. `counts` is
# sparse: `(counts[rows] > 0).sum(axis=0)` counts the documents that contain each word.


# %% tags=["solution"]
def select_negatives(counts, labelled, factor):
    # BEGIN SOLUTION
    rate_p = (counts[labelled] > 0).sum(axis=0) / labelled.sum()
    rate_u = (counts[~labelled] > 0).sum(axis=0) / (~labelled).sum()
    features = rate_p > factor * rate_u
    return ~labelled & (counts @ features.astype(int) == 0)
    # END SOLUTION


# %% tags=["check"]
pocket = pocket_lesson()
expected_by_factor = {1: [8, 12, 13, 14], 2: [8, 9, 12, 13, 14], 3: [8, 9, 10, 11, 12, 13, 14]}
for factor, expected in expected_by_factor.items():
    mask = select_negatives(pocket.counts, pocket.labelled, factor)
    hint = f"factor={factor} must select the documents {expected} of the pocket corpus"
    assert list(np.flatnonzero(mask) + 1) == expected, hint
mask = select_negatives(pocket.counts, pocket.labelled, 100)  # no word is a positive feature
assert np.array_equal(mask, ~pocket.labelled), "the mask must exclude labelled documents"

# %% [markdown] tags=["exercise"]
# Code: vary the factor
#
# For each of the `factors` 1, 2, 4, 8 and 16, run your `select_negatives` on `data.counts` and
# `data.labelled`. Set `true_negative_rates` to the list of the fractions of the negatives,
# `~data.truth`, that are in $RN$. Set `false_negative_rates` to the same for the hidden positives,
# `data.hidden`. Is any factor better than 1?

# %% tags=["solution"]
factors = [1, 2, 4, 8, 16]
# BEGIN SOLUTION
masks = [select_negatives(data.counts, data.labelled, factor) for factor in factors]
true_negative_rates = [mask[~data.truth].mean() for mask in masks]
false_negative_rates = [mask[data.hidden].mean() for mask in masks]
# END SOLUTION
columns = {"factor": factors, "TNR": true_negative_rates, "FNR": false_negative_rates}
table(
    pd.DataFrame(columns),
    index=False,
    caption=f"1-DNF's true and false negative rates as its factor varies ({setting}).",
)

# %% tags=["remove-cell"]
if is_default_run:
    assert true_negative_rates[2] > true_negative_rates[0] + 0.2
    assert false_negative_rates[2] < 0.1 and false_negative_rates[-1] > 0.2

# %% [markdown] tags=["solution"]
# A moderate factor drops the words that lead by chance, and finds far more negatives at little
# cost. A large one keeps only rare words, which many hidden positives lack. Choosing
# {doc}`better positive features </book/methods/positive_features>` is where the 2011 paper starts.

# %% tags=["check"]
hint = f"both lists must have length {len(factors)}: one rate for each of factors"
assert len(true_negative_rates) == len(false_negative_rates) == len(factors), hint
for factor, tnr, fnr in zip(factors, true_negative_rates, false_negative_rates, strict=True):
    # Padding P with empty rows divides its rates by factor, so plain 1-DNF gives the expected RN.
    n_empty = (factor - 1) * data.labelled.sum()
    padded = sparse.vstack([data.counts, sparse.csr_array((n_empty, len(data.words)))])
    expected_rn = one_dnf_negatives(padded, np.append(data.labelled, np.ones(n_empty, dtype=bool)))
    rates = pd.Series(expected_rn[: len(data.kinds)]).groupby(data.kinds).mean()
    assert np.isclose(tnr, rates["negative"]), "true_negative_rates: average over ~data.truth"
    assert np.isclose(fnr, rates["hidden"]), "false_negative_rates: average over data.hidden"

# %% [markdown] tags=["exercise"]
# Open: an ensemble
#
# Naive Bayes, Rocchio and Spy make different errors. Combine their three sets of reliable
# negatives, by taking the documents that one, two or all three of them choose. Which rule is best
# for step 2? `TwoStepClassifier(step).find_negatives(data.counts, data.labelled)` gives
# each set, for `step` in `"nb"`, `"rocchio"` and `"spy"`.

# %% tags=["solution"]
documents = Documents(data.counts)
ensemble_results = []
for topic_name in topics:
    problem = lesson(corpus, topic_name, fraction, seed)
    votes = sum(
        TwoStepClassifier(step, random_state=seed).find_negatives(documents, problem.labelled)
        for step in ("nb", "rocchio", "spy")
    )
    for min_votes in (1, 2, 3):
        rn = votes >= min_votes
        rates = rn[~problem.truth].mean(), rn[problem.hidden].mean()
        ensemble_results.append((min_votes, *rates))

ensemble_results = pd.DataFrame(ensemble_results, columns=["votes needed", "TNR", "FNR"])
ensemble_results = ensemble_results.groupby("votes needed", as_index=False).mean()
table(
    ensemble_results,
    index=False,
    caption="True and false negative rates of a voting ensemble of three first steps (γ = "
    f"{fraction}, mean of five topics).",
)

# %% [markdown] tags=["solution"]
# A unanimous vote has a TNR and an FNR no higher than any member's. That is usually the better
# trade-off, since step 2 can still reject a negative that was left out. A majority is weaker than
# it sounds: Spy is built on naive Bayes, so their errors are correlated.
