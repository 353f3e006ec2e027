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
# # The Newsgroups headers, and the sensitivity of MLEL
#
# Two results of {cite:t}`liu2011` are unexpected. Its scores on Newsgroups seem too high, and its
# gain over Biased-SVM is missing from {doc}`the reproduced figures <mlel_figures>`. For both, we
# list the choices that the paper leaves open, and vary them.
#
# ```{admonition} Goals
# :class: tip
# - Detect label leakage with a supervised baseline.
# - Test whether a failure to reproduce comes from your own choices.
#
# Allow 25 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True computes every run from the corpora; False reads the recorded runs.
seeds = 5  # number of seeds, starting from 0
output_directory = "pu-lib-output"  # for the figures and their CSV files

# %%
import pandas as pd

from pu_lib import MLEL, SEM, BiasedSVM, NaiveBayes, PlainSVM, RocSVM, WeightedLogistic, compare
from pu_lib.experiments.runner import results
from pu_lib.experiments.studies.interpretations_2011 import RELATIVE_MLEL
from pu_lib.experiments.studies.mlel_tuning import CoarseMLEL
from pu_lib.experiments.summaries import alongside, cells, lead, with_spread
from pu_lib.plots import note, save_figure, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_f1_curves, plot_intervals

ALL_FRACTIONS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]


def evaluate_methods(methods, corpora, fractions=ALL_FRACTIONS, seeds=seeds):
    """Return one row per method, corpus, topic, k and seed, under the protocol of Liu 2011."""
    runs = compare(
        methods, corpora, protocol="liu2011", fractions=fractions, seeds=seeds, recompute=recompute
    )
    print(runs.attrs["provenance"])
    return runs


# %% [markdown]
# (newsgroups-headers)=
# ## Why are the Newsgroups scores so high?

# %% tags=["remove-cell"]
from pu_lib.experiments.papers.published import load_published_table

published_f1 = load_published_table("liu2011-table-1").set_index("corpus").loc["newsgroups", "mlel"]
published_2003_f1 = load_published_table("liu2003-supervised").set_index(["corpus", "method"])["f1"]
note(published_f1=published_f1, published_supervised_f1=published_2003_f1["newsgroups", "SVM"])

# %% [markdown]
# The paper reports a mean F1 score of {{ published_f1:.3f }} for MLEL on Newsgroups, over $k$ from
# 0.1 to 0.9. {cite:t}`liu2003` reported {{ published_supervised_f1:.3f }} for a *supervised* SVM.
# How can fewer labels do so much better?
#
# A post in the archive begins with header lines. Two of them, `Newsgroups:` and `Xref:`, name its
# group, which is the label. That is **label leakage**, and the paper does not say whether it
# removed them.
#
# ### Supervised baselines
#
# At $k = 1$ the learning is supervised, and a PU method should not do much better. We take the
# bodies alone, with their subject lines, and with all their headers.

# %%
BODIES, SUBJECTS, HEADERS = "newsgroups", "newsgroups-subject", "newsgroups-headers"

supervised_runs = evaluate_methods(
    {"NB": NaiveBayes(), "SVM": PlainSVM()}, [BODIES, SUBJECTS, HEADERS], fractions=1
)

# %% tags=["hide-input"]
supervised_means = cells(supervised_runs, ["corpus", "method"])
supervised_table = with_spread(supervised_means).unstack().loc[[BODIES, SUBJECTS, HEADERS]]
table(
    supervised_table.rename(index=CORPUS_NAMES).rename_axis(index=None, columns=None),
    caption="Mean F1 score of supervised classifiers on three versions of Newsgroups.",
)

# %% tags=["remove-cell"]
supervised_f1 = supervised_means["ours"].xs("SVM", level="method")
assert supervised_f1[BODIES] < supervised_f1[SUBJECTS] < published_f1 < supervised_f1[HEADERS]

# %% [markdown]
# Even with every label and the subject lines, the SVM does not reach the published
# {{ published_f1:.3f }}. With all headers it passes it.
#
# ### Single-word classifiers
#
# If the label is in the text, one word should reveal it. For each group, we take the word with the
# highest training F1 score, and classify the test posts by its presence.
#
# ```{literalinclude} /pu_lib/experiments/diagnostics.py
# :pyobject: run_single_words
# ```

# %%
word_runs = results("single-words", recompute=recompute)
print(word_runs.attrs["provenance"])

# %% tags=["hide-input"]
best_words = word_runs.set_index(["corpus", "topic"]).rename(columns={"f1": "F1"})
word_tables = {
    CORPUS_NAMES[corpus]: best_words.loc[corpus, ["word", "F1"]] for corpus in (HEADERS, BODIES)
}
table(
    pd.concat(word_tables, axis=1).rename_axis(None),
    caption="The best single word for each newsgroup, and its test F1 score, at seed 0.",
)

# %% tags=["remove-cell"]
single_word_f1 = word_runs.groupby("corpus")["f1"].mean()
note(
    name_match_count=sum(
        word in group.replace("-", ".").split(".")
        for group, word in best_words.loc[HEADERS, "word"].items()
    ),
    header_word_f1=single_word_f1[HEADERS],
    body_word_f1=single_word_f1[BODIES],
    supervised_body_f1=supervised_f1[BODIES],
)
assert single_word_f1[HEADERS] > supervised_f1[BODIES]

# %% [markdown]
# With the headers, {{ name_match_count }} of the twenty words are a piece of the group's own name.
# One word then scores {{ header_word_f1 }} on average, which beats the {{ supervised_body_f1 }} of
# a supervised SVM that reads the whole body. Without the headers, the best words average
# {{ body_word_f1 }}.
#
# ### The main comparison, both ways
#
# Does the leak change which method wins? We repeat {ref}`Figure 1 <liu2011-figure-1>` and
# {ref}`Figure 4 <liu2011-figure-4>`, with the headers and without.

# %%
penalties = [2.0**exponent for exponent in range(-7, 6)]
tuned_methods = {"MLEL": MLEL(), "Biased-SVM": BiasedSVM(penalties, positive_cost=penalties)}
baselines = {"S-EM": SEM(), "Roc-SVM": RocSVM(), "WL": WeightedLogistic(scale=1.99)}
methods = tuned_methods | baselines

newsgroups_runs = evaluate_methods(methods, [HEADERS, BODIES])

# %% tags=["hide-input"]
points = cells(newsgroups_runs)
figure, axes = subplots(1, 2, height=3.9, sharey=True)
for ax, corpus in zip(axes, (HEADERS, BODIES), strict=True):
    plot_f1_curves(ax, points.loc[corpus], list(methods))
    ax.set(title=CORPUS_NAMES[corpus], xlabel="label frequency $k$")
axes[0].set_ylabel("mean F1 score")
figure.suptitle("Five PU methods on Newsgroups, with and without the headers")
legend_title = f"Mean ± 1 standard deviation over {seeds} seeds" if seeds > 1 else "One seed"
figure.legend(
    *ax.get_legend_handles_labels(), loc="outside lower center", ncols=5, title=legend_title
)
saved_points = points.rename(columns={"ours": "mean_f1", "spread": "std_f1"})
saved_points["seed_count"] = seeds
save_figure(figure, saved_points, "liu2011-figure-4-headers", output_directory)
show(
    figure,
    alt="Every method scores clearly higher with the headers than without.",
    caption="Test F1 score of MLEL and its baselines on Newsgroups, with and without headers. WL "
    "is the weaker form of weighted logistic regression.",
)

corpus_means = cells(newsgroups_runs, ["corpus", "method"])
columns = {}
for corpus in (HEADERS, BODIES):
    corpus_runs = newsgroups_runs[newsgroups_runs["corpus"] == corpus]
    gains = {name: str(lead(corpus_runs, "MLEL", name)) for name in methods if name != "MLEL"}
    columns[CORPUS_NAMES[corpus], "F1 score"] = with_spread(corpus_means.loc[corpus])
    columns[CORPUS_NAMES[corpus], "MLEL's gain"] = pd.Series(gains)
table(
    pd.DataFrame(columns).loc[list(methods)].rename_axis(None),
    caption="Mean F1 score on Newsgroups over all $k$, and MLEL's gain with its 95% interval.",
)

# %% tags=["remove-cell"]
mean_f1 = corpus_means["ours"].unstack("method")
best_pu_f1 = points.loc[(BODIES, 0.9), "ours"].max()
mlel_f1 = mean_f1["MLEL"]
note(mlel_header_f1=mlel_f1[HEADERS], mlel_body_f1=mlel_f1[BODIES], best_pu_f1=best_pu_f1)
assert abs(mlel_f1[HEADERS] - published_f1) < 0.03 < 0.1 < published_f1 - mlel_f1[BODIES]
assert (mlel_f1 - mean_f1["Biased-SVM"]).abs().max() < 0.015
assert (mean_f1.loc[HEADERS] > mean_f1.loc[BODIES] + 0.05).all()
assert (mlel_f1 > mean_f1[list(baselines)].max(axis=1)).all()
assert supervised_f1[BODIES] < best_pu_f1 < published_f1 - 0.03

# %% [markdown]
# MLEL scores {{ mlel_header_f1:.3f }} with the headers and {{ mlel_body_f1:.3f }} without. Either
# way it is level with Biased-SVM, and ahead of S-EM, Roc-SVM and the weaker WL. Tuning does not
# close the gap: on the bodies, the best of these methods reaches {{ best_pu_f1:.3f }} even at
# $k$ = 0.9.
#
# So it is likely that the paper kept the headers, but we have not seen its code. If they were
# there, every method had them, so its comparisons were still fair. Its Newsgroups scores would then
# say little about classifying text, and should not be compared with those of 2003.
#
# (mlel-chances)=
# ## Sensitivity of MLEL's gain over Biased-SVM
#
# ### The size of the search
#
# The paper does not say how it searched for its five penalties, so we use {doc}`a coordinate search
# </book/methods/levels>` from 32 starting points. On every seventh topic,
# {source}`pu_lib.experiments.studies.mlel_tuning.run_searches` compares it with the starting points
# alone, and with a search from the best of 2,048 random points.

# %%
search_runs = results("mlel-searches", recompute=recompute)
print(search_runs.attrs["provenance"])

search_means = search_runs.groupby("method")[["fits", "validation", "f1"]].mean()
search_gain = lead(search_runs, "MLEL [thorough]", "MLEL")

# %% tags=["hide-input"]
search_names = {
    "MLEL [coarse]": "starting points",
    "MLEL": "default search",
    "MLEL [thorough]": "large search",
}
search_table = search_means.loc[list(search_names)].astype({"fits": int}).rename(index=search_names)
table(
    search_table.set_axis(["SVMs", "best validation score", "test F1"], axis=1).rename_axis(None),
    digits=3,
    caption="Three searches for MLEL's penalties: means over "
    f"{search_runs['topic'].nunique()} topics and three values of $k$, at seed 0.",
)

# %% tags=["remove-cell"]
search_ratios = search_means.loc["MLEL"] / search_means.loc["MLEL [thorough]"]
note(
    validation_ratio=search_ratios["validation"],
    fit_count_ratio=1 / search_ratios["fits"],
    search_gain=str(search_gain),
)
assert search_ratios["validation"] < 1 and search_gain.mean < 0.01

# %% [markdown]
# A search {{ fit_count_ratio:.0f }} times the size finds higher validation scores: the default
# reaches {{ validation_ratio:.1% }} of them. But in this small trial it gives no better classifier,
# and the test F1 score changes by {{ search_gain }}. At small $k$ the validation set has few
# positives, and a larger search can overfit them.
#
# ### Four variants
#
# Relative frequencies
# : Equation (1) is normalised by the sizes of $P$ and $U$.
#
# Ordered penalties
# : A less certain level never has a higher penalty than a more certain one. This is the paper's own
#   intuition, and it limits overfitting.
#
# Starting points only
# : This limits overfitting further.
#
# The grid of 2003
# : The paper does not give its grid for Biased-SVM. Perhaps it was that of {cite:t}`liu2003`.
#
# We compare them at all nine values of $k$ on Reuters. Newsgroups is slower, so it has three values
# and one seed.

# %%
variants = {
    "ordered penalties": MLEL(ordered=True),
    "starting points only": CoarseMLEL(),
    "Biased-SVM, 2003 grid": BiasedSVM(),
}
reuters_runs = evaluate_methods(tuned_methods | variants, "reuters")
header_runs = evaluate_methods(variants, HEADERS, fractions=[0.1, 0.3, 0.7], seeds=1)

relative_runs = results("mlel-relative", seeds=seeds, recompute=recompute)
print(relative_runs.attrs["provenance"])

# alongside adds the runs that have the same corpus, k and seed.
reuters_runs = alongside(reuters_runs, relative_runs)
header_runs = alongside(header_runs, pd.concat([newsgroups_runs, relative_runs]))

method_pairs = {
    "default MLEL": ("MLEL", "Biased-SVM"),
    "relative frequencies": (RELATIVE_MLEL, "Biased-SVM"),
    "ordered penalties": ("ordered penalties", "Biased-SVM"),
    "starting points only": ("starting points only", "Biased-SVM"),
    "baseline on the grid of 2003": ("MLEL", "Biased-SVM, 2003 grid"),
}
runs_by_corpus = {"reuters": reuters_runs, HEADERS: header_runs}
variant_gains = {
    (corpus, label): lead(runs, method, baseline)
    for corpus, runs in runs_by_corpus.items()
    for label, (method, baseline) in method_pairs.items()
}

# %% tags=["hide-input"]
figure, axes = subplots(1, 2, height=3.2, sharey=True, sharex=True)
for ax, corpus in zip(axes, runs_by_corpus, strict=True):
    plot_intervals(ax, {label: variant_gains[corpus, label] for label in method_pairs})
    ax.set(title=CORPUS_NAMES[corpus], xlabel="paired difference in F1 score")
figure.suptitle("MLEL's gain over Biased-SVM, in five variants of the experiment")
figure.legend(
    ax.containers, ["mean, with its 95% interval over topics"], loc="outside lower center"
)
gain_points = pd.DataFrame(
    {"corpus": corpus, "variant": label, **gain._asdict()}
    | {"seed_count": runs_by_corpus[corpus]["seed"].nunique()}
    for (corpus, label), gain in variant_gains.items()
).set_index(["corpus", "variant"])
save_figure(figure, gain_points, "liu2011-figure-1-variants", output_directory)
show(
    figure,
    alt="Under every variant MLEL's gain is near zero, or below it.",
    caption="MLEL's F1 score minus Biased-SVM's in five variants, with 95% intervals over topics.",
)

# %% tags=["remove-cell"]
best_corpus, best_label = gain_points["mean"].idxmax()
note(
    best_variant=f"“{best_label}”, on {CORPUS_NAMES[best_corpus].partition(',')[0]}",
    best_gain=str(variant_gains[best_corpus, best_label]),
)
assert gain_points["mean"].max() < 0.025
gain_by_k = {
    k: lead(runs, "MLEL", "Biased-SVM").mean for k, runs in header_runs.groupby("fraction")
}
assert lead(header_runs.query("fraction == 0.1"), RELATIVE_MLEL, "Biased-SVM").mean > 0
assert gain_by_k[0.1] < -0.03 and min(gain_by_k[0.3], gain_by_k[0.7]) > -0.01

# %% [markdown]
# On Newsgroups, a third of these runs have $k$ = 0.1. There the default MLEL loses, and {ref}`with
# relative frequencies it wins <interpretation-frequency>`.
#
# The best of the ten estimates is {{ best_variant }}, with a gain of {{ best_gain }}. The maximum
# of ten estimates is biased upwards. The paper puts no number on its own gain, but treats a
# difference within 0.01 as a tie.
#
# ### More topics
#
# Ten topics are a small sample. We repeat the comparison on the next twenty of Reuters, over the
# range of $k$ in which the paper claims a gain.

# %%
extra_topic_runs = results("more-topics-2011", seeds=seeds, recompute=recompute)
print(extra_topic_runs.attrs["provenance"])

extra_topics_gain = lead(extra_topic_runs.query("fraction <= 0.8"), "MLEL", "Biased-SVM")

# %% tags=["remove-cell"]
note(extra_topics_gain=str(extra_topics_gain))
assert abs(extra_topics_gain.mean) < 0.02

# %% [markdown]
# MLEL's gain there is {{ extra_topics_gain }}. So on average, five penalties do not do much better
# than two. We cannot say where the difference from the paper lies.
#
# ## Check your understanding
#
# ```{question}
# The headers name the group. Why does a held-out test set not expose that leak?
#
# - [x] The test posts have headers too.
#
#   A test set measures success on more data of the same kind, leak and all.
# - [ ] The test set is too small.
#
#   A larger one would give the same high score, more precisely.
# - [ ] It does: the test scores fall.
#
#   They rise. They would fall only on posts without such headers.
# ```
#
# ```{question}
# Suppose that one of the ten estimates had an interval just above 0. What should we do?
#
# - [ ] Report that we have found the paper's method.
#
#   Among ten 95% intervals, one that misses the truth is no surprise.
# - [ ] Report only that variant, with its interval.
#
#   Without the other nine, a reader cannot allow for the selection bias.
# - [x] Report all ten, and test that one on new topics.
#
#   The runs that chose a variant cannot also confirm it.
# ```
#
# ## What to remember
#
# - A PU score far above the supervised one is a reason to look for a leak.
# - We come near the 2011 Newsgroups scores only with headers that name the group.
# - No variant that we tried gives MLEL a large mean gain over Biased-SVM. At $k$ = 0.1, the sign
#   depends on the interpretation of equation (1).
