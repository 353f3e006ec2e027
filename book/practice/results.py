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
# # Evaluation and choice of method
#
# **Start with {doc}`PUClassifier <pu_classifier>`**, or `pu-lib find`, which runs it. It needs no
# hyperparameter search, and gives a confidence interval for its recall.
#
# Its constants were tuned on half of the topics and on four systematic reviews, with other splits
# than those below. The other topics are *held out*, though not wholly unseen: the recall interval's
# width and the near-duplicate test were adjusted after we saw the results of seed 0.
#
# ## Comparison with the papers' methods
#
# All methods get the same splits and labels, under the protocol of {cite:t}`liu2003`. We add a
# common baseline: scikit-learn's logistic regression on tf-idf, with `class_weight="balanced"`.
# {{ source }}

# %% tags=["hide-input"]
import pandas as pd

from pu_lib.experiments.pu_classifier_runs import (
    DEVELOPMENT_TOPICS,
    LOGISTIC,
    NINE_POINT,
    add_true_values,
    compute_coverage,
)
from pu_lib.experiments.pu_classifier_runs import PU_CLASSIFIER as METHOD
from pu_lib.experiments.runner import provenance, results
from pu_lib.experiments.studies.known_prior import compute_reliability_table
from pu_lib.experiments.studies.label_bias import BIASED_CASES
from pu_lib.experiments.studies.pu_classifier_ablations import ABLATIONS, CONTROL
from pu_lib.experiments.studies.robustness_suite import SUITE
from pu_lib.experiments.studies.two_step_methods import CORPORA
from pu_lib.experiments.summaries import alongside, cells, lead
from pu_lib.plots import CYCLE, PUBLISHED, note, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_corpus_panels, plot_f1_curves

runs = pd.concat([results(name) for name in ("pu-classifier", "biased-svm", "two-step")])
cell_means = cells(runs)
f1_scores = cell_means["ours"].unstack("method")
baseline_f1 = f1_scores.drop(columns=[METHOD, LOGISTIC])
supervised_f1 = cells(results("supervised-ceiling"), ["corpus"])["ours"]


def plot_f1_panel(ax, corpus):
    plot_f1_curves(ax, cell_means.loc[corpus], [METHOD, "Biased-SVM"])
    best_other_f1 = baseline_f1.loc[corpus].drop(columns="Biased-SVM").max(axis=1)
    ax.plot(best_other_f1, "^-", color=CYCLE[3], markersize=3.5, label="Best other")
    ax.axhline(supervised_f1[corpus], color=PUBLISHED, linestyle="--", label="Supervised")


show(
    plot_corpus_panels(CORPORA, plot_f1_panel, "label frequency γ", "mean F1 score"),
    alt="On both corpora, PUClassifier's curve is the highest and the flattest, and rises towards "
    "the supervised line. The others start far below it.",
    caption="Test F1 score against label frequency, ± one standard deviation over seeds. *Best "
    "other* is the best other method of 2003 at each γ, by test score. *Supervised* is "
    "`PUClassifier`'s learner with all true labels and a cross-validated threshold.",
)
display_names = {"Rocchio+SVM-IS": "Roc-SVM", "Spy+EM": "S-EM", "1-DNF+SVM-I": "PEBL"}
methods = [METHOD, LOGISTIC, "Biased-SVM", "Roc-SVM", "S-EM", "Rocchio", "PEBL", "SVM"]
summary = f1_scores.rename(columns=display_names).loc[(list(CORPORA), [0.1, 0.3, 0.7]), methods]
table(
    summary.rename(index=CORPUS_NAMES).T.rename_axis(index=None, columns=[None, "γ"]),
    caption="Mean test F1 score of the main methods at three label frequencies γ. *SVM* treats "
    "all unlabeled documents as negative.",
)

# %% tags=["remove-cell"]
f1_gain = f1_scores[METHOD] - baseline_f1.max(axis=1)
supervised_gap = supervised_f1 - f1_scores[METHOD].xs(0.9, level="fraction")
assert f1_gain.min() > 0 and (f1_scores[METHOD] - f1_scores[LOGISTIC]).min() > 0
assert (f1_gain.xs(0.1, level="fraction") > f1_gain.xs(0.9, level="fraction") + 0.05).all()
note(min_gain=f1_gain.min(), max_gain=f1_gain.max(), supervised_gap=supervised_gap.max())

topic_f1 = runs.pivot_table("f1", ["corpus", "fraction", "topic"], "method")
topic_gains = pd.concat(
    topic_f1.loc[cell, METHOD] - topic_f1.loc[cell, baseline]
    for cell, baseline in baseline_f1.idxmax(axis=1).items()
)
is_development = topic_gains.index.isin(DEVELOPMENT_TOPICS)
held_out_gain, development_gain = topic_gains.groupby(is_development).mean()
assert held_out_gain > 0.6 * development_gain
note(held_out_gain=held_out_gain, development_gain=development_gain)
note(source=provenance("pu-classifier"), suite_source=provenance("suite"))

svm_runs = runs[runs["method"].isin(["1-DNF+SVM-I", "SVM"]) & (runs["fraction"] <= 0.3)]
svm_runs = svm_runs.assign(recall=svm_runs["tp"] / (svm_runs["tp"] + svm_runs["fn"]))
assert cells(svm_runs, value="recall")["ours"].max() < 0.5

# %% [markdown]
# At every tested γ, `PUClassifier` beats logistic regression, and beats the best method of 2003 by
# {{ min_gain:.3f }} to {{ max_gain:.3f }}. The choice matters most when labels are scarce. At
# γ = 0.9, full supervision would add at most {{ supervised_gap:.3f }}. {doc}`Another chapter
# </book/later/twenty_years>` has the later methods.
#
# If the constants were overfitted, the gain would shrink on held-out topics. It averages
# {{ held_out_gain:.3f }} on those, and {{ development_gain:.3f }} on the development topics. Both
# come from the same corpora, so a new corpus would be stronger evidence.
#
# ## Ablation study
#
# The papers use plain tf-idf, whereas `PUClassifier` takes the logarithm of each count and drops
# words that occur in one document. So we give Biased-SVM the same features, with its full grid
# search. Then we remove `PUClassifier`'s components one at a time.

# %% tags=["hide-input"]
control_runs = alongside(results("same-weights"), runs)
control_gains = pd.DataFrame(
    {
        cell: {
            "tf-idf": lead(subset, METHOD, "Biased-SVM"),
            "same features": lead(subset, METHOD, CONTROL),
        }
        for cell, subset in control_runs.groupby(["corpus", "fraction"])
    }
).T.loc[list(CORPORA)]
table(
    control_gains.astype(str).rename(index=CORPUS_NAMES).rename_axis([None, "γ"]),
    caption="Gain in F1 score of `PUClassifier` over Biased-SVM with two kinds of features, and "
    "95% confidence intervals over topics.",
)
ablation_runs = alongside(results("pu-classifier-parts"), runs)
ablations = pd.DataFrame(
    {
        corpus: {name: lead(subset, name, METHOD) for name in ABLATIONS}
        for corpus, subset in ablation_runs.groupby("corpus")
    }
)[list(CORPORA)]
table(
    ablations.astype(str).rename(columns=CORPUS_NAMES),
    caption="Change in `PUClassifier`'s F1 score at γ = 0.1 when components are removed, and 95% "
    "confidence intervals over topics.",
)

# %% tags=["remove-cell"]
gains = control_gains["same features"].map(lambda interval: interval.mean).unstack()
losses = -ablations.map(lambda interval: interval.mean)
assert gains[0.1].min() > 0.05 and gains[0.9].max() < 0.04 and abs(gains[0.9]["reuters"]) < 0.01
assert (losses.idxmax() == "No relabelling").all()
assert ablations["newsgroups"]["No naive Bayes"].high < 0
assert ablations["reuters"]["The SVM alone"].high > 0
note(low_gamma_gain=gains[0.1].min())

# %% [markdown]
# With many labels, the features explain much of the gain: at γ = 0.9 on Reuters, the two methods
# tie. At γ = 0.1, at least {{ low_gamma_gain:.3f }} remains. Relabelling is the most important
# component, and naive Bayes helps on Newsgroups. On Reuters, we cannot show that the ensemble beats
# its SVM alone.
#
# ## Robustness
#
# Our test suite varies the document length, the collection's size, the class prior and the number
# of labels. *Posts*, their *subject lines* and 30-word *passages* come from Newsgroups, *stories*
# and *titles* from Reuters, and *docstrings* from SciPy. Frequent classes are unions of topics. The
# method was developed on problems of these same kinds.
#
# The baselines are balanced logistic regression, and Biased-SVM from `LinearSVC` with
# $c \in \{0.01, 0.1, 1\}$ and $j \in \{10, 50, 200\}$. {{ suite_source }}

# %% tags=["hide-input"]
suite_runs = results("suite")
method_runs = suite_runs[suite_runs["method"] == METHOD]
cases = [name for name, case in SUITE.items() if case.share != 0]


def compute_gain_by_case(rows, metric):
    frame = rows.pivot_table(metric, "corpus", "method").loc[cases]
    return frame[METHOD] - frame[[LOGISTIC, NINE_POINT]].max(axis=1)


held_out_runs = suite_runs[~suite_runs["topic"].isin(DEVELOPMENT_TOPICS)]
suite_summary = pd.DataFrame(
    {
        "F1 score": method_runs.groupby("corpus")["f1"].mean()[cases],
        "gain": compute_gain_by_case(suite_runs, "f1"),
        "gain, held out": compute_gain_by_case(held_out_runs, "f1"),
        "gain in AP": compute_gain_by_case(suite_runs, "average_precision"),
    }
)
table(
    suite_summary.rename(lambda name: name.replace("pile", "collection")).rename_axis(None),
    digits=3,
    caption="`PUClassifier`'s mean test F1 score, and its gain over the better baseline: on all "
    "topics, on held-out topics, and in average precision (AP). A held-out union may contain "
    "development topics.",
)

# %% tags=["remove-cell"]
suite_gains, ap_gain = suite_summary["gain"], suite_summary["gain in AP"].mean()
assert suite_gains.mean() > 3 * ap_gain > 0
assert suite_gains.idxmin() == "Subject lines, 30% labelled" and suite_gains.min() < -0.01
note(suite_gain=suite_gains.mean(), ap_gain=ap_gain)

duplicate_f1 = results("repeated-rows").groupby("corpus")["f1"].mean()
note(duplicate_loss=(duplicate_f1["No copies"] - duplicate_f1).max())

false_positives = method_runs[~method_runs["corpus"].isin(cases)].groupby("corpus")["pile_fp"]
median_counts = false_positives.median()
ten_label_count = median_counts.pop("Posts, no positives, 10 labelled")
assert ten_label_count > median_counts.max()
note(forty_label_count=median_counts.max(), ten_label_count=ten_label_count)
note(max_count=false_positives.max().max())

# %% [markdown]
# The mean gain is {{ suite_gain }} in F1 score, but only {{ ap_gain }} in average precision, which
# measures the ranking alone. With few labels the baselines classify almost nothing as positive, so
# **most of the gain comes from the threshold**. On subject lines with many labels, logistic
# regression wins: the posts of a thread repeat one line, so memorising it helps, whereas
# `PUClassifier` counts duplicates once.
#
# Near-duplicates
# : With 40 labelled and 3,000 unlabeled posts, we repeat rows on either side, and add two random
#   words to each copy. The mean F1 score falls by at most {{ duplicate_loss:.3f }}.
#
# A collection without positives
# : Among 3,000 negatives, the median run has at most {{ forty_label_count:.0f }} false positives
#   with 40 labels, but {{ ten_label_count:.0f }} with ten. The worst has {{ max_count:.0f }}.
#   **This is a weakness.** Ten labels cannot separate a topic from related ones, and only reading
#   some results reveals that.
#
# ## Coverage and calibration
#
# Each interval and bound should contain the true value in 90% of the runs.

# %% tags=["hide-input"]
groups = {CORPUS_NAMES[corpus]: runs[runs["corpus"] == corpus] for corpus in CORPORA}
groups["Test suite"] = suite_runs
coverage = pd.DataFrame({name: compute_coverage(rows) for name, rows in groups.items()})
table(
    coverage.map("{:.0%}".format),
    caption="Coverage of `PUClassifier`'s 90% confidence intervals and upper bounds.",
)

# %% tags=["remove-cell"]
estimates = pd.concat(add_true_values(rows) for rows in groups.values())
median_bound = estimates.query("precision < 0.6")["precision_bound"].median()
assert coverage.min(axis=None) >= 0.85 and median_bound > 0.9
note(min_coverage=coverage.min(axis=None), median_bound=median_bound)
note(calibration_source=provenance("known-prior"))

# %% [markdown]
# The lowest coverage is {{ min_coverage:.0% }}. But where the true precision is below 0.6, the
# median of `precision_bound_` is still {{ median_bound }}: negatives that score like positives are
# invisible to it. **A high bound is no evidence of a high precision.**
#
# To test `predict_proba` we give the true class prior, with 30 labels for a news topic and 10 for
# each of {doc}`eight reviews <review>`. {{ calibration_source }}

# %% tags=["hide-input"]
calibration_runs = results("known-prior")
corpus_names = calibration_runs["corpus"].map(CORPUS_NAMES).fillna("Reviews")
figure, ax = subplots(height=3.4)
calibration_errors = {}
for (label, rows), marker in zip(calibration_runs.groupby(corpus_names), "os^", strict=True):
    bins = compute_reliability_table(rows["bins"]).query("rows >= 20")
    predicted, observed = bins["expected"] / bins["rows"], bins["positives"] / bins["rows"]
    ax.plot(predicted, observed, marker=marker, markersize=4, label=label)
    calibration_errors[label] = (predicted - observed).abs().max()
ax.plot([0, 1], [0, 1], color=PUBLISHED, linewidth=0.8)
ax.set(xlabel="predicted probability", ylabel="fraction of positives")
ax.legend()
show(
    figure,
    alt="Reuters follows the diagonal. Newsgroups, and the reviews even more, fall below it at "
    "high probabilities.",
    caption="Reliability diagram of `predict_proba` with the true prior, in bins of at least 20 "
    "test documents. Calibrated probabilities lie on the diagonal.",
)

# %% tags=["remove-cell"]
review_error = calibration_errors.pop("Reviews")
assert max(calibration_errors.values()) < 0.2 and review_error > 0.1
note(news_error=max(calibration_errors.values()), review_error=review_error)

# %% [markdown]
# On news, no bin is off by more than {{ news_error }}. On the reviews, high probabilities are too
# high, by up to {{ review_error }}: the prior fixes the curve's mean, but ten labels cannot fix its
# slope.
#
# ## Selection bias in the labels
#
# Does the recall interval survive {doc}`biased labels </book/later/biased_labels>`? In four broad
# classes of newsgroups, we label 60 posts: random ones, the longest, those with the class's most
# typical word, or those of one group.

# %% tags=["hide-input"]
biased_runs = results("skewed-labels")
means = add_true_values(biased_runs).groupby("corpus").mean(numeric_only=True)
biased_f1 = biased_runs.pivot_table("f1", "corpus", "method")
low, high = means["recall_low"], means["recall_high"]
columns = {
    "F1 score": biased_f1[METHOD],
    "baseline's F1": biased_f1.drop(columns=METHOD).max(axis=1),
    "true recall": means["recall"],
    "recall_interval_": low.map("{:.2f} to ".format) + high.map("{:.2f}".format),
}
table(
    pd.DataFrame(columns).loc[list(BIASED_CASES)].rename_axis(None),
    caption="`PUClassifier` and the better baseline under four ways of selecting the labelled "
    "positives. Values are means over classes and seeds.",
)

# %% tags=["remove-cell"]
assert biased_f1[METHOD].idxmax() == "At random" and biased_f1[METHOD].idxmin() == "The longest"
assert (low > means["recall"]).drop("At random").all()

# %% [markdown]
# Every bias lowers the F1 score, and labelling only the longest posts is worst, since few other
# posts resemble them. **The recall interval gives no warning**, since it describes only positives
# like the labelled ones. If recall matters, label some positives that you met by chance. `find` can
# {ref}`detect and reduce this bias <review-selection-bias>` from your answers.
#
# ## Choosing a method
#
# You know some negatives
# : Pass `fit(X, y, negatives=mask)`, or give `find` answers. With a large random sample of both
#   classes, use a supervised classifier such as {class}`~pu_lib.WeightedSVM`.
#
# You know the class prior, or have embeddings
# : Use `PUClassifier(prior=...)`, or `PUClassifier(features="vectors")`.
#
# You need a published baseline
# : Report both {class}`~pu_lib.BiasedSVM` and {class}`~pu_lib.WeightedLogistic`.
#   {class}`~pu_lib.MLEL` {doc}`scores like the first </book/reproduction/mlel_figures>`. With ten
#   or twenty labels, all three can miss nearly every positive; they warn when their held-out recall
#   is low. Avoid PEBL and the plain SVM, which miss most positives at γ ≤ 0.3.
#
# You want likely negatives
# : Take `reliable_negatives_` from {class}`~pu_lib.TwoStepClassifier`.
#
# You need the simplest explanation
# : {class}`~pu_lib.Rocchio` picks the nearer of two prototypes.
#
# With any method, remove what marks a document's source, because a model {doc}`learns that first
# </book/reproduction/headers>`. And select models by {doc}`the PU criterion
# </book/methods/judging>`, every PU estimator's `score`, not by accuracy or F1 score on PU labels.
