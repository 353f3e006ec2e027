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
# # Screening for a systematic review
#
# Your answers to {doc}`pu-lib find <own_files>` give confidence intervals, calibrated probabilities
# and a stopping rule. This chapter derives and tests them.
#
# A systematic review tries to find *every* study on a question, by screening the thousands of
# abstracts that a database search returns. The reviewer starts with a few known papers and no
# negatives. That is a PU problem, and a hard one, since every paper matched the same search.
#
# We follow the review of animal models of depression by {cite:t}`bannachbrown2019`, which included
# {{ n_included }} of {{ n_papers }} papers. We start from five, and take the authors' decisions as
# the answers.

# %% tags=["parameters"]
seed = 0  # varies the last exercise

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from pu_lib.experiments.engine.store import get_recorded_directory
from pu_lib.experiments.runner import provenance, results
from pu_lib.experiments.studies import keyword_positives, screening
from pu_lib.plots import HIDDEN, NEGATIVE, REPRODUCED, note, show, subplots, table
from pu_lib.ranking.stopping import SIGNIFICANCE


def load_runs(experiment):
    runs = results(experiment)
    runs["n_shortlisted"] = runs["tp"] + runs["fp"]
    runs["true_precision"] = runs["tp"] / runs["n_shortlisted"]
    runs["true_recall"] = runs["tp"] / (runs["tp"] + runs["fn"])
    for name in ("precision", "recall"):
        low, high, actual = runs[f"{name}_low"], runs[f"{name}_high"], runs[f"true_{name}"]
        runs[f"{name} coverage"] = (1.0 * actual.round(4).between(low, high)).where(actual.notna())
        runs[f"{name} width"] = high - low
    return runs


def parse_numbers(cell):
    return np.array(str(cell).split(), dtype=float)


INTERVAL_METRICS = ["precision coverage", "precision width", "recall coverage", "recall width"]
runs = load_runs("screening")
is_development = runs["review"].isin(screening.DEVELOPMENT_REVIEWS)
runs["split"] = np.where(is_development, "development", "held out")
example_runs = runs.query("review == 'Bannach-Brown_2019' and seed == 0 and examples == 5")
example_runs = example_runs.set_index("stage")
final_run = example_runs.loc[screening.UNTIL_STOP]

# %% tags=["remove-cell"]
note(source=provenance("screening"), n_papers=int(final_run.documents) + 5)
note(n_included=int(final_run.tp + final_run.fn) + 5)
for label, stage in [("initial", screening.NO_ANSWERS), ("answered", screening.ASKED)]:
    values = example_runs.loc[stage].filter(regex="^(n_short|true_)|_(low|high)$")
    note(**values.add_prefix(f"{label}_"))

# %% [markdown]
# {{ source }} The abstracts belong to their publishers, so none is shown. To repeat the review, run
# the next three blocks in one session; the first {doc}`downloads it </book/reference/data>`.
# Another processor's rounding can change your numbers a little.
#
# ## The first ranking
#
# ```python
# import numpy as np
#
# from pu_lib import find
# from pu_lib.datasets import load_screening
# from pu_lib.ranking import summary
#
# review = load_screening("Bannach-Brown_2019")
# texts, included = np.array(review.texts, dtype=object), review.topics["included"]
# known_indices = np.random.default_rng(0).choice(np.flatnonzero(included), 5, replace=False)
# positives, unlabeled = texts[known_indices], np.delete(texts, known_indices)
# y_true = np.delete(included, known_indices)
#
# ranking = find(positives, unlabeled)
# print(*summary(ranking), sep="\n")
# ```
#
# It classifies {{ initial_n_shortlisted }} papers as positive: the *shortlist*. Its true precision
# is {{ initial_true_precision:.0% }} and its recall {{ initial_true_recall:.0% }}, but `find` can
# give at best upper bounds. Papers just like the examples may be excluded, and papers unlike them
# included. Either way, the input would look exactly as it does now.
#
# ## Learning from fifty answers
#
# ```python
# answers = {index: y_true[index] for index in ranking.index[ranking["ask"]]}
# ranking = find(positives, unlabeled, answers=answers)
# print(*summary(ranking), sep="\n")
# ```
#
# The new shortlist has {{ answered_n_shortlisted }} unread papers. The interval for its precision
# is {{ answered_precision_low:.0% }} to {{ answered_precision_high:.0% }}, and the true value is
# {{ answered_true_precision:.0% }}. The answers were used in three ways.
#
# ### Stratified sampling
#
# The first ranking is cut into three *strata*: the shortlist, the papers just below it, and the
# rest. `ask` marks {{ n_top }}, {{ n_middle }} and {{ n_bottom }} random papers from them, and
# later rounds extend that sample. If $k$ of a stratum's $n$ sampled papers are positive, we draw
# its positive rate from
#
# $$
# \tfrac12 \operatorname{Beta}(k,\; n - k + 1) + \tfrac12 \operatorname{Beta}(k + 1,\; n - k),
# $$
#
# a mixture of the distributions behind the two Clopper–Pearson limits. We do so separately on and
# off the current shortlist, and draw the unread papers' labels at those rates. Each draw gives a
# precision and a recall. The intervals are the central {{ central_mass:.0% }} of the draws: more
# than the nominal 90%, because the shortlist was fitted to the same answers. Nothing here depends
# on how the examples were selected.
#
# Papers that you choose yourself are not a random sample. To tell them apart, each stratum is asked
# in the order of a *permanent random number*, a hash of the paper's words. The sample is the
# answered prefix of that order, so it survives sorting, and mostly survives new rows. A sampled
# paper left blank may have either label, and widens the intervals.
#
# ### Relevance feedback
#
# Let $P$ be the examples and the positive answers, $N$ the negative answers, and $U$ the unread
# papers. We fit {doc}`Biased-SVM </book/methods/biased_svm>` to $P$ against the rest, with a third
# cost. An unread paper is only probably negative, so its errors cost least:
#
# $$
# \begin{aligned}
# C_P &= {{ cost:g }}, \\
# C_N &= \min\bigl(C_P,\; {{ negative_weight_ratio:g }}\, C_P |P| / |N|\bigr), \\
# C_U &= \min\bigl(C_N,\; {{ unanswered_weight_ratio:g }}\, C_P |P| / |U|\bigr).
# \end{aligned}
# $$
#
# The score $z$ is a weighted mean of the standardised scores of this SVM and
# {doc}`PUClassifier <pu_classifier>`. The SVM's weight rises from 0 to ½ over the first
# {{ half_weight_answers }} answers. It reaches 1 when they are as many as the first shortlist, and
# at least {{ full_weight_answers }}. Papers in $P$ and $N$ are scored by 16-fold cross-validation,
# or their scores would only repeat their labels.
#
# ### Calibration
#
# We model the probability that a paper is positive as
#
# $$
# p(z) = f + (1 - f)\, \sigma\bigl(a + b\, t(z)\bigr).
# $$
#
# Here $\sigma$ is the logistic function, and $t$ an inverse hyperbolic sine that compresses high
# scores. The floor $f$ allows for positives without informative words. The likelihood has two
# parts.
#
# - **The answers give the curve's height.** A yes has likelihood $p(z)$, and a no $1 - p(z)$. This
#   holds for any selection that depends only on scores, such as reading from the top. The curve is
#   then less certain further down.
# - **The examples give its shape.** If the $m$ examples are a random sample of the positives, a
#   paper is an example at odds of $m\, p(z) / \sum_j p(z_j)$, where $j$ runs over the collection.
#   Doubling $p$ leaves these odds unchanged, which is why examples alone give no precision.
#   Positive answers are not a random sample, and do not count as examples.
#
# The `probability` column is the posterior mean over a grid of curves, under a broad prior. The
# shortlist maximises the expected $F_\beta$ score with $\beta^2 = 2$, which weights a false
# negative twice as much as a false positive.

# %% tags=["remove-cell"]
from pu_lib.ranking import estimates, sampling, scoring

note(**dict(zip(["n_top", "n_middle", "n_bottom"], sampling.ALLOCATION, strict=True)))
note(
    central_mass=1 - 2 * estimates.TAIL_PROBABILITY,
    bias_confidence=estimates.BIAS_CONFIDENCE,
    cost=scoring.POSITIVE_COST,
    negative_weight_ratio=scoring.NEGATIVE_WEIGHT_RATIO,
    unanswered_weight_ratio=scoring.UNANSWERED_WEIGHT_RATIO,
    half_weight_answers=scoring.HALF_WEIGHT_ANSWER_COUNT,
    full_weight_answers=2 * scoring.HALF_WEIGHT_ANSWER_COUNT,
)

# %% [markdown]
# ## The stopping rule
#
# Now read from the top, 2% of the collection at a time, and rank again after each batch.
#
# ```python
# while not ranking.attrs["can_stop"]:
#     batch = ranking.index.drop(list(answers))[: len(unlabeled) // 50]
#     answers |= {index: y_true[index] for index in batch}
#     ranking = find(positives, unlabeled, answers=answers)
# print(*summary(ranking), sep="\n")
# ```

# %% tags=["hide-input"]
positive_ranks = parse_numbers(final_run.found_at)
n_hidden, n_read_at_stop = len(positive_ranks), int(final_run.n_shortlisted)
n_read_at_target = int(positive_ranks[int(np.ceil(0.95 * n_hidden)) - 1])

figure, (top_ax, bottom_ax) = subplots(2, 1, height=4.6, sharex=True)
top_ax.step([0, *positive_ranks], range(n_hidden + 1), where="post", color=HIDDEN, label="by rank")
top_ax.plot([0, final_run.documents], [0, n_hidden], color=NEGATIVE, label="random order")
top_ax.axvline(n_read_at_target, color="black", linestyle=":", label="95% recall")
top_ax.axvline(n_read_at_stop, color="black", linestyle="--", label="stop")
top_ax.set(ylabel="positives found")
figure.legend(loc="outside upper center", ncols=4)
bottom_ax.plot(
    parse_numbers(final_run.checked_at), parse_numbers(final_run.p_values), ".-", color=REPRODUCED
)
bottom_ax.axhline(SIGNIFICANCE, color=NEGATIVE)
bottom_ax.set(xlabel="papers read", ylabel="p-value")
show(
    figure,
    alt="Positives are found quickly, then rarely. The p-value reaches 0.01 well after 95% recall.",
    caption="Screening the review on depression: the positives found (top), and the stopping "
    "test's p-value after each batch, with the significance level in grey (bottom).",
)

# %% [markdown]
# Recall reaches 95% after {{ n_read_at_target }} papers, but the reader cannot see that.
# {cite:t}`callaghan2020` give a hypothesis test. Suppose that you have found 40 positives, the last
# 720 answers were negative, and 180 papers are unread. For recall to be under 95%, at least 3 of
# those must be positive. How likely is a random sample of 720 from the 900 to miss all three?

# %% tags=["worksheet"]
from scipy.stats import hypergeom

from pu_lib.ranking.stopping import stopping_p_value

p_value = hypergeom.cdf(0, 900, 3, 720)
assert abs(p_value - stopping_p_value([True] * 40 + [False] * 720, n_unread=180)) < 1e-9

# %% tags=["remove-cell"]
assert n_read_at_target + 100 < n_read_at_stop < final_run.documents
note(p_value=p_value, n_read_at_target=n_read_at_target, n_read_at_stop=n_read_at_stop)
note(final_recall=final_run.true_recall)

# %% [markdown]
# The probability is {{ p_value:.3f }}, and lower still if you read the likeliest papers first. So
# you may reject the hypothesis that recall is under 95%, and stop.
#
# In general, with $r$ found and $u$ unread, that hypothesis needs
# $M = \lfloor r / 0.95 \rfloor + 1 - r$ missed positives. If the last $n$ answers include $k$
# positives, the hypergeometric p-value is
#
# $$
# p_n = \sum_{j=0}^{k} \frac{\binom{k + M}{j} \binom{n + u - k - M}{n - j}}{\binom{n + u}{n}}.
# $$
#
# `can_stop` is true when the smallest $p_n$ is under 0.01: here after {{ n_read_at_stop }} papers,
# at a recall of {{ final_recall:.0% }}. The test does not use the calibration. But the last $n$
# answers are evidence only about papers that could have been among them. So an unread paper counts
# towards $M$ if it is marked `maybe`, was added later, or ranks above their mean rank.
#
# ## Results on eight reviews
#
# We add seven reviews of drugs {cite:p}`cohen2006`. `find` was tuned on four of them and on news
# topics, and the other reviews are held out. *Work saved over sampling*, WSS@95, is the fraction
# unread at 95% recall, minus the 5% that a random order leaves. The baseline is the default model
# of the screening program ASReview {{ asreview_version }}, in its own simulator, with the same five
# papers and batch size.

# %% tags=["hide-input"]
benchmark_directory = get_recorded_directory().parent / "benchmarks"
asreview_runs = pd.read_csv(benchmark_directory / "asreview-reading.csv")
stop_runs = runs[runs["stage"] == screening.UNTIL_STOP].merge(
    asreview_runs, on=["review", "seed"], suffixes=("", "_asreview")
)
stop_runs["read_fraction"] = stop_runs["n_shortlisted"] / stop_runs["documents"]
stop_runs["n_hidden"] = stop_runs["tp"] + stop_runs["fn"]
aggregations = {
    "papers": ("documents", "first"),
    "positives": ("n_hidden", "first"),
    "WSS, find": ("wss", "mean"),
    "WSS, ASReview": ("wss_asreview", "mean"),
    "fraction read": ("read_fraction", "mean"),
    "lowest recall": ("true_recall", "min"),
}
by_review = stop_runs.groupby(["split", "review"]).agg(**aggregations)
table(
    by_review.droplevel(0).astype({"papers": int}).rename_axis(None),
    caption="Mean WSS@95 over draws of five known papers, and the fraction read and the recall "
    "when `find` allows a stop. The last four reviews are held out.",
    download="screening",
)


# %% tags=["remove-cell"]
def compute_recall_at_stop(run, significance):
    n_read = parse_numbers(run.checked_at)[np.argmax(parse_numbers(run.p_values) < significance)]
    return (parse_numbers(run.found_at) <= n_read).mean()


wss_gain, has_empty = stop_runs["wss"] - stop_runs["wss_asreview"], stop_runs["empty_positives"] > 0
assert wss_gain[has_empty].mean() > 0.05 > abs(wss_gain[~has_empty].mean())
assert stop_runs["read_fraction"].mean() > 0.75
asreview_timing = pd.read_csv(benchmark_directory / "asreview-speed.csv").iloc[0]
note(
    asreview_version=asreview_runs["asreview"][0],
    wss_gain=wss_gain.mean(),
    held_out_gain=wss_gain[stop_runs["split"] == "held out"].mean(),
    gain_without_empty=wss_gain[~has_empty].mean(),
    n_premature_stops=sum(
        int(compute_recall_at_stop(run, 0.05) < 0.95) for run in stop_runs.itertuples()
    ),
    n_stops=len(stop_runs),
    n_stops_at_target=int((stop_runs["true_recall"] >= 0.95).sum()),
    read_fraction=stop_runs["read_fraction"].mean(),
    n_abstracts=int(asreview_timing["abstracts"]),
    speed_ratio=asreview_timing["ratio"],
)

initial_runs = runs[runs["stage"] == screening.NO_ANSWERS]
average_precision = initial_runs[["ap_find", "ap_centroid", "ap_logistic"]].mean()
assert abs(average_precision["ap_find"] - average_precision["ap_centroid"]) < 0.02
note(**average_precision)

# %% [markdown]
# `find`'s WSS is higher by {{ wss_gain }} on average, and by {{ held_out_gain }} on the held-out
# reviews. Single rows are noisy: with forty positives, WSS depends on the last few.
#
# **The gain comes from empty records.** Some included papers have neither title nor abstract.
# ASReview reaches them late, whereas `find` gives them the collection's base rate. Where no
# positive is empty, the difference is {{ gain_without_empty:+.2f }}. Before any answer, `find`'s
# average precision of {{ ap_find }} is also close to that of simple tf-idf baselines:
# {{ ap_centroid }} for cosine similarity to the examples' centroid, and {{ ap_logistic }} for
# balanced logistic regression.
#
# Of the {{ n_stops }} stops, {{ n_stops_at_target }} had reached 95% recall. But **a safe stop is
# costly**: it took {{ read_fraction:.0% }} of the collection on average. With few positives, one or
# two misses break the target, and only reading nearly everything excludes them.
#
# One round on {{ n_abstracts }} abstracts is {{ speed_ratio:.1f }} times as fast as ASReview's,
# including feature extraction, which its application does only once.
# `python -m benchmarks.screening` repeats both comparisons.
#
# ### Coverage and calibration
#
# We start each review from 5, 10 and, where possible, 30 examples. Its runs share their permanent
# random numbers, so their errors are correlated.

# %% tags=["hide-input"]
stages = [screening.ASKED, screening.FROM_TOP]
answered_runs = runs[runs["stage"].isin(stages) & (runs["n_shortlisted"] > 0)]
coverage = answered_runs.groupby(["stage", "split"])[INTERVAL_METRICS].mean()
table(
    coverage.rename_axis([None, None]),
    caption="Coverage and mean width of `find`'s 90% intervals on the reviews, after answering "
    "the 50 rows marked `ask` or the top 30 rows.",
)

# %% tags=["remove-cell"]
calibration_errors = []
for _, stage_runs in runs.dropna(subset="precision").query("stage in @stages").groupby("stage"):
    row_counts, expected_counts, positive_counts = (
        sum(map(parse_numbers, stage_runs[f"bin_{name}"]))
        for name in ("rows", "expected", "positives")
    )
    is_large = row_counts >= 100
    calibration_errors += list(
        abs(expected_counts - positive_counts)[is_large] / row_counts[is_large]
    )
assert coverage.loc[screening.FROM_TOP, "precision width"].min() > 0.9
no_positive_runs = runs[runs["stage"] == screening.NO_POSITIVES]
note(
    min_coverage=coverage.filter(like="coverage").min(axis=None),
    calibration_error=max(calibration_errors),
    n_no_positive_runs=len(no_positive_runs),
    n_empty_shortlists=int((no_positive_runs["n_shortlisted"] == 0).sum()),
)

# %% [markdown]
# The lowest coverage is {{ min_coverage:.0% }}, against a nominal 90%. The top rows are not a
# random sample, so their intervals say almost nothing. In bins of at least 100 papers,
# `probability` is within {{ calibration_error }} of the observed rate. With every positive removed,
# one round of answers emptied the shortlist in {{ n_empty_shortlists }} of {{ n_no_positive_runs }}
# runs.
#
# (review-selection-bias)=
# ## Selection bias in the examples
#
# From 15 posts on recreation that contain "hockey", a classifier learns hockey, and misses cars and
# baseball. The held-out examples cannot reveal this {doc}`selection bias
# </book/later/biased_labels>`.
#
# The stratified sample can. If the first shortlist's recall is lower on the sample than on the
# held-out examples, with probability above {{ bias_confidence:.0% }}, the summary says so. Then:
#
# 1. `PUClassifier` is refitted, with the sample's estimate of the prior. Its labelled set is the
#    sample's positives, with the top stratum subsampled to its weight. The examples remain
#    positives, but not representative ones.
# 2. The calibration ignores the examples.
# 3. Later rounds sample mostly below the first shortlist.

# %% tags=["hide-input"]
keyword_runs = load_runs("keyword-positives").query("held_out == 1")
is_random = keyword_runs["keyword"] == keyword_positives.RANDOM
selection = is_random.map({False: "by keyword", True: "random"}).rename("examples")
by_round = keyword_runs.groupby([selection, "round"])[["f1", "selection_bias", *INTERVAL_METRICS]]
by_round = by_round.mean()
table(
    by_round.rename(columns={"f1": "F1 score", "selection_bias": "bias detected"}),
    caption="`find` on the unanswered documents after 0, 1 and 2 rounds of 50 answers, with its "
    "90% intervals. Each run has 15 examples and 4,000 unlabeled documents, on a held-out topic "
    "of Newsgroups or Reuters.",
    download="keyword-examples",
)

# %% tags=["remove-cell"]
keyword_f1, random_f1 = by_round.loc["by keyword", "f1"], by_round.loc["random", "f1"]
assert random_f1[2] > keyword_f1[2] > keyword_f1[0] + 0.1
note(n_keywords=keyword_runs.loc[~is_random, "keyword"].nunique(), random_f1=random_f1[2])
note(keyword_initial_f1=keyword_f1[0], keyword_final_f1=keyword_f1[2])

# %% [markdown]
# Over {{ n_keywords }} keywords, two rounds raise the F1 score from {{ keyword_initial_f1 }} to
# {{ keyword_final_f1 }}. That is still below the {{ random_f1 }} of random examples.
#
# ## Limitations
#
# - Recall intervals stay wide, and a small missed subtopic can go unnoticed:
#   {{ n_bottom }} random papers cannot rule out a few positives among thousands.
# - Our simulated reader never errs, and knows decisions that were made on the full text. The test
#   covers only the papers that *you* would accept.
# - The test is repeated for many $n$ and after each batch, which inflates its error rate. Nor is
#   the end of a ranking always better than random. At a significance level of 0.05,
#   {{ n_premature_stops }} of the {{ n_stops }} runs would have stopped early. We then chose 0.01
#   on all eight reviews, so it has no held-out evaluation.
#
# ```{question}
# A reader sorts the sheet so that all 100 positive answers come first, followed by 800 negatives.
# Why must the test not use that order?
#
# - [ ] The classifier would learn something else from it.
#
#   The ranking does not depend on the order of the answers.
# - [x] It would show 800 consecutive negatives that never occurred.
#
#   So the column `order` records the order of reading. Without it, the positives count as last.
# ```
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: a small review
#
# You have found 15 positives, so one miss would put recall under 95%. After the last one, 1,000
# papers were unread. How many consecutive negatives bring the p-value down to 0.01?

# %% [markdown] tags=["solution"]
# A random sample of $n$ misses one given paper with probability $1 - n/1000$, so you must read 990.
# With fewer than 19 positives, the test saves only 1% of what is left.

# %% [markdown] tags=["exercise"]
# Code: a large review
#
# You have found 200 positives, and `n_unread` papers were unread after the last one. Set
# `n_negatives` to the fewest consecutive negatives that bring the p-value under 0.01.
# `stopping_p_value(answers, n_unread)` takes a list of booleans in the order of reading.

# %% tags=["solution"]
n_unread = 1000 + 10 * (seed % 100)
# BEGIN SOLUTION
n_negatives = 0
while stopping_p_value([True] * 200 + [False] * n_negatives, n_unread - n_negatives) >= 0.01:
    n_negatives += 1
# END SOLUTION
print(n_negatives)

# %% tags=["check"]
p_values = hypergeom.cdf(0, n_unread, 11, [n_negatives - 1, n_negatives])
assert p_values[0] >= 0.01 > p_values[1], "subtract n_negatives from n_unread"
