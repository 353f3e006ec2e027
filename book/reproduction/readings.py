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
# # Interpretations of the papers
#
# Wherever a paper is silent or ambiguous, we had to choose. This page measures the alternatives, at
# seed 0 and the label frequencies 0.1, 0.3 and 0.7 unless a caption says otherwise. With one seed,
# differences under about 0.02 mean little.
#
# **We often took the interpretation that matches the published tables,** so as to test a paper's
# conclusions on what its authors most likely did. Each such choice is marked below. The tokenizer
# was chosen on another seed than those that we report.
#
# We call the result the *matched* interpretation. The *literal* one differs only in the documents:
# all 21,578 Reuters stories for Liu 2003, and Newsgroups without headers for Liu 2011.
#
# ## Our copies of the papers
#
# We worked from extracted text, which has two defects.
#
# - **The formulas of Liu 2011 are garbled in our copy.** We decoded equations (1) to (10) from the
#   character codes of their font, and checked them against the surrounding text. That text does not
#   confirm the operator in equation (5), so {ref}`we measure an alternative
#   <interpretation-product>`. Our copy also lacks the four figures.
# - **§6.3 of our copy of Liu 2003 swaps the penalties in $c$ and $j$.** It has $c = C_+$ and
#   $j = C_-/C_+$. With $j \ge 10$, an unlabeled document would then have a higher penalty than a
#   labelled positive, contrary to §5. We take $c = C_-$ and $j = C_+/C_-$, as SVMlight defines
#   them.

# %% tags=["hide-input"]
import pandas as pd

from pu_lib.experiments.papers.claims import describe_all_seeds_provenance, load_all_seeds
from pu_lib.experiments.papers.published_comparison import (
    compare_levels_table,
    compare_mlel_baselines,
    compare_supervised_table,
    compare_two_step_tables,
    compute_mean_absolute_difference,
)
from pu_lib.experiments.runner import provenance, results
from pu_lib.experiments.studies.interpretations_2011 import RELATIVE_MLEL
from pu_lib.experiments.studies.mlel_baselines import CORPORA, WL_WITH_MOMENTUM
from pu_lib.experiments.studies.two_step_methods import TABLE_METHODS
from pu_lib.experiments.summaries import alongside, cells, lead
from pu_lib.plots import note, table
from pu_lib.plots.results import CORPUS_NAMES

variant_runs = pd.concat([results(f"{name}-readings") for name in ("two-step", "corpus")])
default_runs = pd.concat([results("two-step"), results("biased-svm")]).query("seed == 0")
runs_2003 = pd.concat(
    [variant_runs, default_runs[default_runs["fraction"].isin(variant_runs["fraction"])]]
)
supervised_f1 = pd.concat(
    [results("supervised-readings"), results("supervised").query("seed == 0")]
)
supervised_f1 = supervised_f1.pivot_table("f1", index="corpus", columns="method")


def show_corpus_variants(published_corpus, labels):
    """Show and return the difference from Table 1 or 2 for each corpus variant in `labels`."""
    rows = {}
    for corpus, label in labels.items():
        comparison = compare_two_step_tables(
            runs_2003[runs_2003["corpus"] == corpus].assign(corpus=published_corpus)
        )
        rows[label] = {
            "all columns": compute_mean_absolute_difference(comparison).item(),
            "1 to 4": compute_mean_absolute_difference(comparison, list(TABLE_METHODS)[:4]).item(),
            "5 to 17": compute_mean_absolute_difference(comparison, list(TABLE_METHODS)[4:]).item(),
            **supervised_f1.loc[corpus].add_prefix("supervised "),
        }
    rows["published"] = dict(
        compare_supervised_table().loc[published_corpus, "published"].add_prefix("supervised ")
    )
    summary = pd.DataFrame(rows).T
    table(
        summary,
        digits=3,
        caption=f"Variants of {published_corpus.title()}: mean absolute difference from the "
        "2003 table's columns, of which 1 to 4 use 1-DNF, and supervised F1 scores.",
    )
    return summary


def show_method_variants(runs, corpora, labels, subject):
    """Show and return the mean F1 score of each method variant in `labels`."""
    mean_f1 = cells(runs[runs["corpus"].isin(corpora)])["ours"].unstack(["corpus", "fraction"])
    summary = mean_f1.loc[list(labels), list(corpora)]
    display_table = summary.rename(index=labels, columns=CORPUS_NAMES)
    table(
        display_table.rename_axis(index=None, columns=[None, "label frequency"]),
        digits=3,
        caption=f"Mean F1 score of {subject}, at seed 0.",
    )
    return summary


def show_variants_2003(labels, subject):
    return show_method_variants(runs_2003, ("reuters", "newsgroups"), labels, subject)


note(source=provenance("corpus-readings"))

# %% [markdown]
# {{ source }} In each table, the matched interpretation comes first.
#
# ## The documents
#
# ### Which Reuters stories?
#
# Liu 2003 says that the collection has 21,578 documents, and splits it 70/30 at random. But
# thousands of those were never given topics, so some of their "negatives" are positives. We use the
# 12,902 stories of the ModApte split, cut at random as the paper says. **This departs from the
# text, and is chosen because it matches the published table.**

# %% tags=["hide-input"]
reuters_summary = show_corpus_variants(
    "reuters",
    {
        "reuters": "ModApte's 12,902",
        "reuters-with-body": "less those with only a title",
        "reuters-with-topic": "the 11,367 with a topic",
        "reuters-all": "all 21,578",
    },
)

# %% tags=["remove-cell"]
assert reuters_summary["all columns"].idxmax() == "all 21,578"
assert reuters_summary["all columns"].idxmin() == "ModApte's 12,902"
assert reuters_summary["1 to 4"].idxmax() == "less those with only a title"
assert (
    reuters_summary["supervised SVM"]["all 21,578"]
    < reuters_summary["supervised SVM"]["published"] - 0.05
)

# %% [markdown]
# With all the stories, even the supervised SVM is far below its published score. The stories that
# have only a title matter to columns 1 to 4, since 1-DNF's negatives are the shortest documents.
#
# Liu 2011 takes as negatives the stories of the other nine topics. So we leave out those that are
# in none of the ten, **as the text says**.

# %% tags=["remove-cell"]
runs_by_variant = {
    "left out": results("mlel", seeds=1, corpora="reuters"),
    "kept": results("mlel-topicless"),
}
topicless_f1 = pd.DataFrame(
    {
        variant: compare_mlel_baselines(runs)["reproduced"]
        for variant, runs in runs_by_variant.items()
    }
)
topicless_f1["published"] = compare_mlel_baselines()["published"]
topicless_f1 = topicless_f1.loc["reuters"].dropna()
differences = topicless_f1.sub(topicless_f1["published"], axis=0).abs()
assert (differences["left out"] < differences["kept"]).all()
note(left_out_difference=differences["left out"].max(), kept_difference=differences["kept"].max())

# %% [markdown]
# The mean F1 scores are then within {{ left_out_difference:.3f }} of the published ones. With those
# stories, every method is further off, by up to {{ kept_difference:.3f }}.
#
# ### Which newsgroup headers?
#
# Liu 2003 does not say. By {doc}`the account that we follow </book/reference/bibliography>`, the
# same authors removed them all in {cite:t}`liu2002` and {cite:t}`lee2003`, and so do we. For Liu
# 2011 we keep them, **because only that matches its Table 1**: see {doc}`headers`.

# %% tags=["hide-input"]
newsgroups_summary = show_corpus_variants(
    "newsgroups",
    {
        "newsgroups": "bodies only",
        "newsgroups-subject": "with subjects",
        "newsgroups-headers": "all headers",
    },
)

# %% tags=["remove-cell"]
assert newsgroups_summary["all columns"].idxmin() == "bodies only"

# %% [markdown]
# The bodies alone are the closest to the tables of 2003.
#
# ## The words
#
# Neither paper gives its tokenizer or its stop words. We keep digits and single letters, and use
# the stop list of {class}`~pu_lib.WordCounter`.
#
# A test document may also have words that no training document has. Equation (2) of 2003 can give
# such a word a probability, from its count of 0, or the word may be skipped. For the tables of 2003
# naive Bayes counts it. **Both choices were made because they match the published tables.** Neither
# uses a test document in training.

# %% tags=["hide-input"]
tokenizer_summaries = {}
for name in ("reuters", "newsgroups"):
    variant_labels = {"letters": "letters only", "known-words": "unseen words skipped"}
    variant_labels |= {"no-stop-list": "no stop list"}
    labels = {name: f"{name.title()}, matched"}
    tokenizer_summaries[name] = show_corpus_variants(
        name, labels | {f"{name}-{suffix}": label for suffix, label in variant_labels.items()}
    )

sem_runs = pd.concat({"skipped": results("mlel", seeds=1), "counted": results("sem-unknown-words")})
sem_differences = {
    variant: compare_mlel_baselines(sem_runs.loc[variant])["difference"].xs("S-EM", level="method")
    for variant in sem_runs.index.unique(0)
}
note(
    skipped_max_difference=sem_differences["skipped"].abs().max(),
    counted_min_difference=sem_differences["counted"].abs().min(),
)

# %% tags=["remove-cell"]
defaults = {name: summary.iloc[0] for name, summary in tokenizer_summaries.items()}
letters_only_change = {
    name: summary.loc["letters only"] - defaults[name]
    for name, summary in tokenizer_summaries.items()
}
assert letters_only_change["reuters"]["1 to 4"] > 0.03
assert letters_only_change["newsgroups"]["1 to 4"] < 0
assert (
    letters_only_change["reuters"]["all columns"] + letters_only_change["newsgroups"]["all columns"]
    > 0
)
assert all(summary["5 to 17"] > 0 for summary in letters_only_change.values())
for name, summary in tokenizer_summaries.items():
    assert summary.loc["unseen words skipped", "5 to 17"] > defaults[name]["5 to 17"]
    assert (
        summary.loc["unseen words skipped", "supervised NB"]
        > summary.loc["published", "supervised NB"]
    )
    assert summary.loc["no stop list", "1 to 4"] > defaults[name]["1 to 4"] + 0.03
assert sem_differences["skipped"].abs().max() < sem_differences["counted"].abs().min()

# %% [markdown]
# Digits and single letters halve the difference of the 1-DNF columns on Reuters. They widen it on
# Newsgroups, but help the other thirteen columns on both.
#
# If unseen words are skipped, even supervised naive Bayes is above its published score. Skipping
# them matches Liu 2011 better: S-EM is then within {{ skipped_max_difference:.3f }} of its
# published scores, and otherwise at least {{ counted_min_difference:.3f }} away. So we skip them
# for that paper.
#
# 1-DNF needs the stop list: one common positive feature almost empties RN.
#
# ## The methods of 2003
#
# ### The spy fraction and noise level
#
# The paper uses 15% of $P$ as spies, where {cite:t}`liu2002` used 10%. For the threshold it refers
# to that paper, which leaves 15% of the spies below it. We round their number to the nearest
# integer, which **matches the tables** better than rounding down.

# %% tags=["hide-input"]
options = {
    "": "",
    " [spy_share=0.1]": ", 10% spies",
    " [noise_level=0.05]": ", 5% noise",
    " [noise_level=0]": ", no noise",
}
labels = {
    f"Spy+{step}{key}": f"Spy+{step}{label}"
    for step in ("EM", "SVM")
    for key, label in options.items()
}
spy_f1 = show_variants_2003(
    labels
    | {f"Spy+SVM [rounded {variant}]": f"Spy+SVM, rounded {variant}" for variant in ("down", "up")},
    "variants of the spy technique",
)
f1_changes = (spy_f1 - spy_f1.loc["Spy+SVM"]).filter(like="Spy+SVM [", axis=0)
note(
    spy_fraction_effect=f1_changes.iloc[0].abs().max(),
    noise_level_effect=f1_changes.iloc[2].abs().max(),
)

# %% tags=["remove-cell"]
assert (f1_changes.iloc[1].xs(0.3, level="fraction") > 0.02).all()
assert (f1_changes.iloc[2].xs(0.7, level="fraction") < -0.05).all()
assert f1_changes.iloc[3:].xs(0.7, level="fraction", axis=1).abs().max(axis=None) < 0.02

# %% [markdown]
# The spy fraction changes Spy+SVM by {{ spy_fraction_effect }} at most, and the noise level by up
# to {{ noise_level_effect }}. A lower threshold leaves fewer positives in RN, which helps the SVM
# at γ = 0.3. With no noise, the threshold is the lowest spy score, which falls as the spies grow in
# number. The rounding matters only when the spies are few.
#
# ### Smaller choices
#
# - In 1-DNF, `freq` may count the documents that contain a word, as we do, or its occurrences.
# - Figure 4 keeps RN's labels fixed during EM, while {cite:t}`liu2002` revises them too. We follow
#   the figure.
# - The one-class SVM's ν is not given. We take LIBSVM's default of 0.5.
# - Section 5 states a noiseless Biased-SVM, but only the soft one is tested. We test both.
# - The paper says that λ = 1 is much worse than its 0.1, without measuring it.

# %% tags=["hide-input"]
minor_variant_f1 = show_variants_2003(
    {
        "Spy+EM": "S-EM, RN fixed",
        "Spy+EM [relabel_negatives=True]": "S-EM, RN revised",
        "One-class SVM": "one-class SVM, ν = 0.5",
        "One-class SVM [nu=0.1]": "one-class SVM, ν = 0.1",
        "Biased-SVM": "Biased-SVM, soft",
        "Biased-SVM [noiseless]": "Biased-SVM, noiseless",
        "NB": "NB, λ = 0.1",
        "NB [smoothing=1]": "NB, λ = 1",
        "1-DNF+SVM": "1-DNF+SVM, documents",
        "1-DNF+SVM [frequency=occurrences]": "1-DNF+SVM, occurrences",
        "1-DNF+SVM-I": "PEBL, documents",
        "1-DNF+SVM-I [frequency=occurrences]": "PEBL, occurrences",
    },
    "six methods of 2003 and a variant of each",
)

# %% tags=["remove-cell"]
assert (minor_variant_f1.iloc[0] - minor_variant_f1.iloc[1]).abs().max() < 0.01
assert (
    (minor_variant_f1.iloc[3] - minor_variant_f1.iloc[2]).xs(0.7, level="fraction") > 0.03
).all()
assert (minor_variant_f1.iloc[4] - minor_variant_f1.iloc[5])["newsgroups", 0.7] > 0.05
assert (minor_variant_f1.iloc[6] - minor_variant_f1.iloc[7]).drop(0.7, level="fraction").min() > 0.2

# %% [markdown]
# Revising RN changes nothing, because S-EM nearly always keeps its first classifier. A smaller ν
# helps the one-class SVM when $P$ is large. The noiseless form suffers on Newsgroups at γ = 0.7,
# where it must accept every outlier in $P$. And with a small $P$, $\lambda = 1$ is indeed far
# worse.
#
# ## The methods of 2011
#
# ### Positive features: equations (1) and (5)
#
# Equation (1) may use raw counts or relative frequencies, and the thresholds may average over the
# words of $P$ or over all words. We take raw counts and the words of $P$, **because they match
# Table 2.** We decoded equation (5) as a sum. Each other row changes one choice.

# %% tags=["hide-input"]
labels = {
    "": "matched",
    " [frequency=relative]": "relative frequencies",
    " [average_over=vocabulary]": "means over all words",
    " [product]": "product in (5)",
}
level_precision = pd.DataFrame(
    {label: compare_levels_table(key)["reproduced"] for key, label in labels.items()}
)
level_precision["published"] = compare_levels_table()["published"]
level_precision = level_precision.loc[list(CORPORA), ["PP", "SN", "RN", "PN"], :].T
table(
    level_precision.rename(columns=CORPUS_NAMES).rename_axis(columns=[None, None]),
    caption="The precision of MLEL's levels under four interpretations, over all $k$ and seeds.",
)

runs_2011 = alongside(
    results("mlel-readings"),
    pd.concat(results(name) for name in ("mlel", "mlel-variants", "mlel-relative")),
)
mlel_f1 = show_method_variants(
    runs_2011,
    CORPORA,
    {f"MLEL{key}": label for key, label in labels.items()},
    "MLEL under four interpretations",
)
product_change = mlel_f1.loc["MLEL [product]"] - mlel_f1.loc["MLEL"]
precision_change = level_precision.loc["product in (5)"] - level_precision.iloc[0]
note(
    product_f1_change=product_change.drop(0.1, level="fraction").abs().max(),
    product_small_k_change=product_change.xs(0.1, level="fraction").abs().max(),
    product_precision_change=precision_change.abs().max(),
)

# %% tags=["remove-cell"]
mean_differences = (level_precision - level_precision.loc["published"]).abs().mean(axis=1)
assert mean_differences.iloc[:3].idxmin() == "matched"
assert abs(mean_differences["product in (5)"] - mean_differences.iloc[0]) < 0.015
high_k_f1 = mlel_f1.drop(columns=0.1, level="fraction")
assert (high_k_f1.max() - high_k_f1.min()).max() < 0.04
pp_precision = level_precision.xs("PP", level="method", axis=1)
assert (pp_precision.iloc[1:3] < pp_precision.iloc[0] - 0.1).all(axis=None)

# %% [markdown]
# Relative frequencies and means over all words select far more words, so PP contains more
# negatives. Yet from $k$ = 0.3 the F1 score changes little, since model selection can give PP a
# small penalty.
#
# (interpretation-product)=
# ### A sum or a product in equation (5)?
#
# Table 2 cannot tell them apart: the product changes no level's precision by more than
# {{ product_precision_change }}. It changes the F1 score by at most {{ product_f1_change:.3f }} at
# $k$ = 0.3 and 0.7. At $k$ = 0.1, where one seed says little, the change is up to
# {{ product_small_k_change:.3f }}.
#
# (interpretation-frequency)=
# ### Raw counts or relative frequencies?
#
# Raw counts have a defect. When $P$ is small, few words are selected, and most documents of $U$
# contain none of them. The mean degree of $U$ is then below every nonzero degree, so equation (8)
# selects nothing. RN is empty in {{ empty_rn_fraction:.0% }} of the runs. With relative frequencies
# it never is. So we compare both with Biased-SVM, at every $k$. {{ frequency_source }}

# %% tags=["hide-input"]
level_runs = load_all_seeds("levels").query("corpus in @CORPORA")
empty_fraction = (level_runs["tp"] + level_runs["fp"] == 0).groupby(level_runs["method"]).mean()
frequency_runs = pd.concat(map(load_all_seeds, ("mlel", "mlel-relative")))
frequency_methods = {"raw": "MLEL", "relative": RELATIVE_MLEL}
gains = pd.DataFrame(
    {
        (CORPUS_NAMES[corpus], label): {
            fraction: lead(runs, method, "Biased-SVM", unit="seed")
            for fraction, runs in frequency_runs.query(f"corpus == '{corpus}'").groupby("fraction")
        }
        for corpus in CORPORA
        for label, method in frequency_methods.items()
    }
)
table(
    gains.map(lambda gain: str(gain).replace(", ", ",\xa0")).rename_axis("k"),
    caption="The F1 score of MLEL minus that of Biased-SVM, with 95% intervals over five seeds.",
    download="mlel-frequency",
)
newsgroups_gains = gains[CORPUS_NAMES["newsgroups-headers"]]
mean_gains = gains.map(lambda gain: gain.mean).mean()
note(
    frequency_source=describe_all_seeds_provenance("mlel-relative"),
    empty_rn_fraction=empty_fraction["RN"],
    raw_gain=str(newsgroups_gains["raw"][0.1]),
    relative_gain=str(newsgroups_gains["relative"][0.1]),
    max_mean_gain=mean_gains.abs().max(),
)

# %% tags=["remove-cell"]
assert empty_fraction["RN [frequency=relative]"] == 0
is_rn_empty = level_runs.query("method == 'RN'").set_index("fraction").eval("tp + fp == 0")
feature_counts = level_runs.query("method == 'RN'").groupby("fraction")["features"].median()
assert feature_counts.idxmin() == 0.1
assert is_rn_empty[0.1].mean() > is_rn_empty[0.9].mean() + 0.5
assert newsgroups_gains["raw"][0.1].mean < 0 < newsgroups_gains["relative"][0.1].low
assert mean_gains.abs().max() < 0.01

# %% [markdown]
# The choice matters most on Newsgroups at $k$ = 0.1. MLEL's gain there is {{ raw_gain }} with raw
# counts, and {{ relative_gain }} with relative frequencies. Only the second agrees with the paper,
# which reports its largest gains at small $k$.
# Averaged over $k$, the two methods are within {{ max_mean_gain:.3f }} of each other under both.
#
# ### Feature weights in Systems A and B
#
# The paper swaps the *selection* of features, and says nothing of their weight in equation (6). We
# keep PDword. A weight of 1 changes a system's mean F1 score by at most {{ weight_effect }}.

# %% tags=["remove-cell"]
method_f1 = cells(runs_2011.query("corpus in @CORPORA"))["ours"].groupby("method").mean()
weight_effects = [
    method_f1[f"System {name} [feature_weight=one]"] - method_f1[f"System {name}"] for name in "AB"
]
note(weight_effect=max(map(abs, weight_effects)))

# %% [markdown]
# (interpretation-wl)=
# ### WL's regularisation
#
# {cite:t}`lee2003` trains by gradient descent with momentum 0.99, and a weight decay $c$. We know
# it only {doc}`at second hand </book/reference/bibliography>`. As its update rule is said to be
# published, the momentum carries over the last *gradient*, and the fixed point is scikit-learn's
# $C = 1.99/(cn)$ for $n$ documents. Ordinary momentum carries over the last *step*, and gives
# $C = 100/(cn)$. For the paper's comparisons we take the first, **which is the nearer to its WL
# scores**. The library's default is the second, which is the stronger.

# %% tags=["hide-input"]
mean_f1 = cells(results("mlel"), ["corpus", "method"])["ours"].unstack("corpus")[list(CORPORA)]
wl_f1 = mean_f1.loc[["WL", WL_WITH_MOMENTUM, "MLEL"]].set_axis(
    ["weaker WL", "WL, ordinary momentum", "MLEL"]
)
wl_f1.loc["WL, published"] = compare_mlel_baselines()["published"].xs("WL", level="method")
table(
    wl_f1.rename(columns=CORPUS_NAMES).rename_axis(columns=None),
    digits=3,
    caption="Mean F1 score of MLEL and both interpretations of WL, over all $k$ and seeds.",
)

# %% tags=["remove-cell"]
assert (wl_f1.iloc[0] < wl_f1.loc["MLEL"]).all() and (wl_f1.loc["MLEL"] < wl_f1.iloc[1]).all()
differences = (wl_f1 - wl_f1.loc["WL, published"]).abs()
assert (differences.iloc[0] < differences.iloc[1]).all()
assert wl_f1.iloc[0, 1] < wl_f1.iloc[3, 1] < wl_f1.iloc[1, 1] and differences.iloc[0, 0] < 0.02

# %% [markdown]
# MLEL beats the first WL and loses to the second. On Reuters the published score is close to the
# first, and on Newsgroups it lies between the two.
#
# ## Other choices
#
# In Liu 2003:
#
# - The chapter on {doc}`spies </book/methods/spies>` lists our choices in Figure 2.
# - The SVM of step 2 is given no penalty. We take SVMlight's default, which is 1 at unit length.
# - Step 1 may find no negative. The estimator then raises an error, and a run in the tables
#   classifies every document as positive.
#
# In Liu 2011:
#
# - Its 30% for validation is drawn from $P$ and from $U$ alike.
# - After validation we select the features again, and refit.
# - The chapters on {doc}`features </book/methods/positive_features>` and {doc}`levels
#   </book/methods/levels>` list the cases that its equations leave undefined.
#
# In both:
#
# - Validation scores may tie. Biased-SVM then takes the smaller penalties, and MLEL keeps its
#   current ones. If every candidate scores 0, both take the one that most favours $P$.
# - A candidate that classifies every validation document as positive would score 1. We give it 0.
