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
# # Twenty years later: a comparison
#
# The later methods have better theory than those of 2003. Are they more accurate? We run them under
# the protocol of {cite:t}`liu2003`, with the same splits, labelled documents and tf-idf vectors as
# the paper's own SVMs.
#
# ```{admonition} Goals
# :class: tip
# Say when the later methods help, and how much F1 score is lost by estimating the class prior.
#
# This builds on {doc}`the class prior <class_prior>`, {doc}`risk estimators <risk>` and
# {doc}`bagging <bagging>`. Allow 15 minutes.
# ```
#
# These are our linear versions of the methods, and *nnPU (abs)* is {doc}`our variant <risk>` of
# nnPU.
#
# Every run uses the default hyperparameters. We selected them on a third of the topics, with
# another split, and on the small examples of the earlier chapters. {{ source }}

# %% tags=["hide-input"]
import numpy as np
import pandas as pd

from pu_lib.experiments.engine.store import get_recorded_directory
from pu_lib.experiments.runner import provenance, results
from pu_lib.experiments.studies.later_methods import (
    CORPORA,
    DEVELOPMENT_TOPICS,
    METHODS,
    ORACLE,
    PU_CLASSIFIER_FEATURES,
)
from pu_lib.experiments.summaries import alongside, cells, lead
from pu_lib.plots import CYCLE, PUBLISHED, note, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_corpus_panels, plot_f1_curves, plot_intervals

LATER_METHODS = list(METHODS)
PU_CLASSIFIER = "PUClassifier"
BIASED_SVM = "Biased-SVM"
BEST_TWO_STEP = "Best two-step"
NNPU_NOTE = "Our nnPU (abs) has $|\\hat R_-|$ in place of Kiryo et al.'s $\\max(0, \\hat R_-)$."
later_runs, two_step_runs = results("later-methods"), results("two-step")
two_step_runs = two_step_runs[two_step_runs["method"].str.contains("+", regex=False)]
runs = alongside(
    later_runs, pd.concat([two_step_runs, results("biased-svm"), results("pu-classifier")])
)
cell_means = cells(runs)
f1_scores = cell_means["ours"].unstack("method")
f1_scores[BEST_TWO_STEP] = f1_scores[two_step_runs["method"].unique()].max(axis=1)
supervised_f1 = results("supervised").query("method == 'SVM' and seed <= @later_runs.seed.max()")
supervised_f1 = supervised_f1.groupby("corpus")["f1"].mean()
note(source=provenance("later-methods"))


def format_method(name):
    return name.replace("nnPU", "nnPU (abs)")


def format_by_corpus(frame):
    """Transpose `frame` to one row per method and one column per corpus and γ."""
    frame = frame.loc[list(CORPORA)].rename(index=CORPUS_NAMES, columns=format_method)
    frame = frame.rename(index="γ = {}".format, level="fraction")
    return frame.rename_axis(index=[None, None], columns=None).T


# %% [markdown]
# ## Comparison with the methods of 2003


# %% tags=["hide-input", "slide:twenty-years"]
def plot_f1_panel(ax, corpus):
    names = [*LATER_METHODS, BIASED_SVM, PU_CLASSIFIER]
    plot_f1_curves(ax, cell_means.loc[corpus], {name: format_method(name) for name in names})
    ax.axhline(
        supervised_f1[corpus], color=PUBLISHED, linestyle="--", linewidth=1, label="Supervised"
    )
    ax.set_xticks(sorted(later_runs["fraction"].unique()))


show(
    plot_corpus_panels(CORPORA, plot_f1_panel, "label frequency γ", "mean F1 score"),
    alt="Mean F1 score against the label frequency, on both corpora. At 0.1 the three later "
    "methods are far above Biased-SVM. At 0.7 it has caught up. PUClassifier is always highest.",
    caption="Test F1 score of five PU methods against the label frequency, averaged over topics. "
    "Bands show one standard deviation over seeds. No method is given the class prior. "
    "*Supervised* is an SVM trained on all the true labels.",
)

# %% tags=["hide-input"]
table(
    format_by_corpus(f1_scores[[BEST_TWO_STEP, BIASED_SVM, *LATER_METHODS, PU_CLASSIFIER]]),
    digits=3,
    caption="Test F1 score of the methods of 2003 and of later ones, by label frequency γ, "
    "averaged over topics and seeds. *Best two-step* is the maximum over sixteen combinations, so "
    f"it is biased upwards. {NNPU_NOTE}",
    download="later-methods",
)
best_2003_f1 = f1_scores[[BEST_TWO_STEP, BIASED_SVM]].max(axis=1)
f1_gain = f1_scores[LATER_METHODS].sub(best_2003_f1, axis=0)
low_gamma_gain = f1_gain.xs(0.1, level="fraction")
high_gamma_gain = f1_gain.xs(0.7, level="fraction")
note(
    min_low_gamma_gain=low_gamma_gain.min(axis=None),
    max_low_gamma_gain=low_gamma_gain.max(axis=None),
)
note(
    min_high_gamma_gain=high_gamma_gain.min(axis=None),
    max_high_gamma_gain=high_gamma_gain.max(axis=None),
)

# %% [markdown]
# **The gain is where labels are scarce.** At $\gamma = 0.1$, the later methods exceed the best F1
# score of 2003 by {{ min_low_gamma_gain }} to {{ max_low_gamma_gain }}. At $\gamma = 0.7$ the
# difference ranges from ${{ min_high_gamma_gain:+.2f }}$ to ${{ max_high_gamma_gain:+.2f }}$.
#
# To check for overfitted hyperparameters, we keep only the topics that were not used for tuning.

# %% tags=["hide-input"]
held_out_runs = runs[~runs["topic"].isin(DEVELOPMENT_TOPICS)]
differences = {
    (name, fraction): lead(subset, name, BIASED_SVM)
    for fraction, subset in held_out_runs.groupby("fraction")
    for name in LATER_METHODS
}
figure, ax = subplots(height=3.2)
labels = [f"{format_method(name)}, γ = {fraction}" for name, fraction in differences]
plot_intervals(ax, dict(zip(labels, differences.values(), strict=True)))
ax.set_xlabel("F1 score minus Biased-SVM's")
show(
    figure,
    alt="Nine intervals. The three for γ = 0.1 lie far to the right of zero. Those for 0.3 and 0.7 "
    "are close to zero.",
    caption="Difference in test F1 score between each later method and Biased-SVM, by label "
    f"frequency γ. Dots are means over the {held_out_runs['topic'].nunique()} topics of Reuters "
    "and Newsgroups that were not used for tuning, and bars are paired 95% confidence intervals.",
)
pu_classifier_gain = f1_scores[LATER_METHODS].rsub(f1_scores[PU_CLASSIFIER], axis=0)
same_features_f1 = f1_scores[[name + PU_CLASSIFIER_FEATURES for name in LATER_METHODS]]
same_features_gain = same_features_f1.rsub(f1_scores[PU_CLASSIFIER], axis=0)
note(
    pu_classifier_gain=pu_classifier_gain.mean(axis=None),
    same_features_gain=same_features_gain.mean(axis=None),
)

# %% [markdown]
# The pattern holds. A likely reason is that Biased-SVM's grid search selects two hyperparameters
# from a few held-out positives, whereas the later methods use all of $P$ to estimate one number.
# The gains over all methods of 2003 were smaller, because a two-step method does better where
# Biased-SVM is weakest.
#
# {doc}`PUClassifier </book/practice/pu_classifier>` joins the two lines of work: it estimates the
# label frequency, and then relabels $U$ and trains again. Its F1 score exceeds the later methods'
# by {{ pu_classifier_gain:.3f }} on average, or by {{ same_features_gain:.3f }} when we give them
# its term weighting. It is our own method, and had more tuning than the baselines.
#
# ## The cost of estimating the prior
#
# Papers on risk estimators often take the class prior as known. A method that is given the true
# prior is an **oracle**: an experimenter can run it, but a user cannot.

# %% tags=["hide-input"]
names = [name + suffix for name in LATER_METHODS for suffix in ("", ORACLE)]
table(
    format_by_corpus(f1_scores[[*names, "uPU" + ORACLE]]),
    digits=3,
    caption="Test F1 score with an estimated class prior and with the true one (*oracle*), by "
    f"label frequency γ, averaged over topics and seeds. {NNPU_NOTE}",
    download="later-methods-oracle",
)
oracle_gain = pd.DataFrame(
    {name: f1_scores[name + ORACLE] - f1_scores[name] for name in LATER_METHODS}
)
note(
    mean_oracle_gain=oracle_gain.mean(axis=None), max_oracle_change=oracle_gain.abs().max(axis=None)
)

# %% [markdown]
# The true prior changes the F1 score by ${{ mean_oracle_gain:+.3f }}$ on average, and no entry by
# more than {{ max_oracle_change }}. It can lower the score, since no method here sets its threshold
# to maximise F1. The last row matters far more. Without the non-negative correction, the same model
# with the same prior and the same weak regularisation overfits when labels are scarce.
#
# That the oracle does no better does not mean that the estimates are accurate.

# %% tags=["hide-input"]
estimators = {"Elkan–Noto": "mean of g", "nnPU": "top bin"}
priors = later_runs[later_runs["method"].isin(estimators)].replace({"method": estimators})
priors["ratio"] = priors["prior"] / priors["true_prior"]


def plot_prior_ratios(ax, corpus):
    for offset, color, name in zip((-0.17, 0.17), CYCLE[2:0:-1], estimators.values(), strict=True):
        subset = priors[(priors["corpus"] == corpus) & (priors["method"] == name)]
        x_coordinates, fractions = pd.factorize(subset["fraction"], sort=True)
        jitter = 0.2 * (np.arange(len(subset)) * 0.618 % 1 - 0.5)
        marker = "o" if offset < 0 else "s"
        ax.plot(
            x_coordinates + offset + jitter, subset["ratio"], marker, color=color, ms=3, label=name
        )
    ax.axhline(1, color=PUBLISHED, linewidth=1)
    ax.set_xticks(range(len(fractions)), fractions)
    ax.set_yscale("log", base=2)
    ax.set_yticks([0.5, 1, 2], ["½", "1", "2"])


show(
    plot_corpus_panels(
        CORPORA, plot_prior_ratios, "label frequency γ", "estimated prior / true prior"
    ),
    alt="Strips of dots around a line at 1. The top bin's dots are centred near the line, and the "
    "mean of g's lie above it. Both spread most at the lowest label frequency.",
    caption="Ratio of the estimated to the true class prior, on a logarithmic axis. Each dot is "
    "one topic with one seed. *Top bin* is `estimate_prior`, and *mean of g* is Elkan and Noto's "
    "estimator.",
)
median_ratios = priors.groupby("method")["ratio"].median()
top_bin_priors = priors[priors["method"] == "top bin"]
is_accurate = top_bin_priors["ratio"].between(0.8, 1.25)
accurate_fraction = is_accurate.groupby(top_bin_priors["fraction"]).mean()
note(
    elkan_noto_ratio=median_ratios["mean of g"],
    top_bin_ratio=median_ratios["top bin"],
    low_gamma_accurate_fraction=accurate_fraction[0.1],
    high_gamma_accurate_fraction=accurate_fraction[0.7],
)

# %% [markdown]
# The median estimate is {{ elkan_noto_ratio }} times the truth for the mean of $g$, and
# {{ top_bin_ratio }} times for the top bin. The top bin is within a factor of 1.25 in
# {{ high_gamma_accurate_fraction:.0% }} of the runs at $\gamma = 0.7$, but in only
# {{ low_gamma_accurate_fraction:.0% }} at $\gamma = 0.1$. That is enough to set a threshold, since
# the F1 score is flat near its maximum. It is too noisy to report as a count of the positives.
#
# ## Comparison with another library
#
# Are our implementations competitive? The package pulearn 0.2.0 has all three methods. Two of them
# need dense arrays, so both libraries get the most frequent words, or else a dense projection of
# all the words by latent semantic analysis (LSA), in `float32`. Ours run with their defaults. For
# pulearn we try three or four hyperparameter settings, some of them with few bags or steps. Its
# nnPU gets standardised features, without which it classifies nothing as positive.
#
# Times are comparable only at equal accuracy. So we report pulearn's fastest setting whose test F1
# score is at most {{ f1_tolerance }} below ours. If there is none, we report its most accurate one.

# %% tags=["hide-input"]
benchmark_directory = get_recorded_directory().parent / "benchmarks"
library_runs = pd.read_csv(benchmark_directory / "later_methods.csv")
F1_TOLERANCE = 0.01
SPARSE, DENSE = "1,000 words", "384 LSA components"
setting_means = library_runs.groupby(["library", "features", "method", "settings"]).mean(
    numeric_only=True
)
defaults = setting_means.loc["pu_lib"].loc[[SPARSE, DENSE]].droplevel("settings")
comparison_rows = {}
for key, default in defaults.dropna(subset="f1").iterrows():
    candidates = setting_means.loc["pulearn", *key]
    min_f1 = min(default["f1"] - F1_TOLERANCE, candidates["f1"].max())
    baseline = candidates[candidates["f1"] >= min_f1].sort_values("seconds").iloc[0]
    comparison_rows[key] = {
        "our F1": default["f1"],
        "pulearn's F1": baseline["f1"],
        "our ms": round(1000 * default["seconds"]),
        "pulearn's ms": round(1000 * baseline["seconds"]),
    }
comparison = pd.DataFrame.from_dict(comparison_rows, orient="index")
table(
    comparison,
    digits=3,
    caption="Test F1 score and CPU milliseconds per fit of `pu_lib` and pulearn, averaged over "
    f"{library_runs['topic'].nunique()} topics at label frequency γ = 0.3. Both nnPUs are given "
    f"the true class prior. {NNPU_NOTE}",
    download="later-methods-pulearn",
)
speedup = comparison["pulearn's ms"] / comparison["our ms"]
f1_deficit = comparison["pulearn's F1"] - comparison["our F1"]
prior_errors = setting_means["prior_error"].groupby("library").min()
logistic_seconds = setting_means.loc["scikit-learn", DENSE, "Logistic"]["seconds"].item()
note(
    f1_tolerance=F1_TOLERANCE,
    max_f1_deficit=f1_deficit.max(),
    bagging_speedup=speedup[:, "Bagging"].min(),
    sparse_elkan_noto_speedup=speedup[SPARSE, "Elkan–Noto"],
    nnpu_logistic_ratio=defaults.loc[(DENSE, "nnPU"), "seconds"] / logistic_seconds,
    max_memory_ratio=library_runs["memory_ratio"].max(),
)
note(pu_lib_error=prior_errors["pu_lib"], pulearn_error=prior_errors["pulearn"])

# %% tags=["remove-cell"]
assert 3 * len(DEVELOPMENT_TOPICS) == later_runs["topic"].nunique()
assert two_step_runs["method"].nunique() == 16
assert low_gamma_gain.min(axis=None) > 0 and high_gamma_gain.abs().max(axis=None) < 0.06
assert all(
    differences[name, 0.1].low > 0.1 > abs(differences[name, 0.7].mean) for name in LATER_METHODS
)
min_f1_cell = f1_scores[BIASED_SVM].idxmin()
assert f1_scores.loc[min_f1_cell, BEST_TWO_STEP] > f1_scores.loc[min_f1_cell, BIASED_SVM]
assert pu_classifier_gain.min(axis=None) > 0 and same_features_gain.mean(axis=None) > 0
assert abs(oracle_gain.mean(axis=None)) < 0.02
correction_gain = f1_scores["nnPU" + ORACLE] - f1_scores["uPU" + ORACLE]
assert (correction_gain.xs(0.1, level="fraction") > 0.3).all()
assert median_ratios["mean of g"] > median_ratios["top bin"] + 0.1
assert accurate_fraction[0.1] < accurate_fraction[0.7]
assert speedup[:, "Bagging"].min() > 2 and speedup[SPARSE, "Elkan–Noto"] > 2
assert speedup[DENSE, "Elkan–Noto"] < 1 and speedup[DENSE, "nnPU"] < 1

# %% [markdown]
# Our F1 score is never lower by more than {{ max_f1_deficit:.3f }}. Our bagging is at least
# {{ bagging_speedup:.0f }} times as fast, and on sparse features our Elkan–Noto is
# {{ sparse_elkan_noto_speedup:.0f }} times as fast. On dense features, two of pulearn's methods are
# faster. Its Elkan–Noto fits one logistic regression, where we fit sixteen SVMs. Its nnPU is
# accurate after a few gradient steps, where ours takes up to fifty L-BFGS iterations and costs
# {{ nnpu_logistic_ratio:.0f }} logistic regressions. Our dense fits allocate at most
# {{ max_memory_ratio:.1f }} times the size of their input.
#
# On the leading LSA components, the mean relative error of `estimate_prior` is
# {{ pu_lib_error:.0% }}. That of the better of two estimators in pulearn, at their defaults, is
# {{ pulearn_error:.0% }}.
#
# These are saved measurements. The extra `benchmarks` installs pulearn, and
# `python -m benchmarks.later_methods --save book/benchmarks` repeats them.
#
# ## What to remember
#
# - On these corpora, the later methods gain much when labels are scarce, and little when they are
#   plentiful.
# - An estimated class prior sets the threshold about as well as the true one.
# - All of this was measured under SCAR. You must still ask how $P$ was collected.
#
# We kept the features of 2003. {doc}`Pretrained models <pretrained>` change them.
#
# ## Further reading
#
# The survey of {cite:t}`bekker2020` maps the field, and names other uses: medical records, where a
# missing diagnosis is not good health, and knowledge bases, where a missing fact is not false.
# {cite:t}`peng2019` train a named-entity recogniser from a dictionary, whose entries are the
# positives. {cite:t}`garg2021` alternate between estimating the prior and training the classifier.
