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
# # Sixteen two-step methods: Tables 1 and 2
#
# {cite:t}`liu2003` combined four first steps with four second steps, and added naive Bayes alone.
# Their Table 1 gives the results on Reuters, and Table 2 on Newsgroups. Do we get their numbers?
#
# ```{admonition} Goals
# :class: tip
# - Regenerate Table 1, and say what one of its cells averages.
# - Explain why the best second step depends on the label frequency γ.
# - Change one line of a method, and measure the effect on its column.
#
# This builds on {doc}`the protocol <protocol>`, {doc}`EM </book/methods/em>` and {doc}`the iterated
# SVM </book/methods/iterated_svm>`. Allow 45 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True fits each method on the corpus; False reads the recorded runs
corpora = ["reuters", "newsgroups"]  # or one of these names
seeds = 5  # the number of seeds
output_directory = "pu-lib-output"

exercise_corpus = "scipy"  # or "reuters"; used from "Change one line" onward
seed = 0  # the seed for exercise_corpus

# %% tags=["worksheet"]
import numpy as np
import pandas as pd

from pu_lib import NaiveBayes, PlainSVM, TwoStepClassifier, compare
from pu_lib.experiments.papers.published import load_published_table
from pu_lib.experiments.protocol import split_2003
from pu_lib.plots import note, save_table, table

# %% tags=["hide-input"]
TABLE_NAMES = {"reuters": "liu2003-table-1", "newsgroups": "liu2003-table-2"}
corpora = [corpora] if isinstance(corpora, str) else list(corpora)
if not corpora or not set(corpora) <= set(TABLE_NAMES):
    raise ValueError(f"corpora must be a non-empty subset of {list(TABLE_NAMES)}; got {corpora}.")

# %% [markdown]
# ## Seventeen methods
#
# Two loops give the sixteen, in the order of the paper's columns.

# %% tags=["worksheet"]
first_steps = ["1-DNF", "Spy", "Rocchio", "NB"]
second_steps = ["EM", "SVM", "SVM-I", "SVM-IS"]

methods = {
    f"{step1}+{step2}": TwoStepClassifier(step1.lower(), step2.lower())
    for step1 in first_steps
    for step2 in second_steps
}
methods["NB"] = NaiveBayes()  # the baseline, which treats all of U as negative
column_numbers = {name: number for number, name in enumerate(methods, start=1)}

# %% [markdown]
# Three pairs have names of their own: PEBL is 1-DNF+SVM-I, S-EM is Spy+EM, and Roc-SVM is
# Rocchio+SVM-IS.
#
# ## One run
#
# Here is S-EM on one topic, with 30% of the positives labelled. `split_2003` and `problem` are
# steps 1 to 3 of {doc}`the protocol <protocol>`. The corpus is the SciPy docstrings, unless
# `recompute` is set.

# %%
example_corpus = corpora[0] if recompute else "scipy"
split = split_2003(example_corpus, seed=0)  # loads, splits and counts words
split = split.with_unknown_column()  # counts the unseen test words, for naive Bayes
topic = list(split.topics)[2]
problem = split.problem(topic, fraction=0.3, seed=0)  # hides labels

model = TwoStepClassifier("spy", "em", random_state=problem.random_state)
y_pred = model.fit(split.train, problem.labelled).predict(split.test) == 1
y_true = problem.test_truth
counts = [(y_pred & y_true).sum(), (y_pred & ~y_true).sum(), (~y_pred & y_true).sum()]

example_runs = compare({"S-EM": methods["Spy+EM"]}, example_corpus, fractions=0.3, jobs=1)
example_runs = example_runs.set_index("topic")[["tp", "fp", "fn", "f1"]]
assert list(example_runs.loc[topic, ["tp", "fp", "fn"]]) == counts
table(example_runs, caption=f"S-EM on each topic of `{example_corpus}`, at γ = 0.3 and seed 0.")

# %% tags=["remove-cell"]
# The prose describes both corpora and the recorded seeds, so other parameters skip its assertions.
is_full_run = corpora == list(TABLE_NAMES) and seeds <= 5
note(topic=topic, min_f1=example_runs["f1"].min(), max_f1=example_runs["f1"].max())

# %% [markdown]
# {func}`~pu_lib.compare` repeats that run for each topic, and its row for *{{ topic }}* has our
# counts. The F1 score ranges from {{ min_f1 }} to {{ max_f1 }}. So we compare methods only on the
# same topics.
#
# ## From runs to cells
#
# One call runs each method, corpus, topic, seed and γ from 0.1 to 0.9.

# %%
runs = compare(methods, corpora, protocol="liu2003", seeds=seeds, recompute=recompute)
print(runs.attrs["provenance"])

# %% [markdown]
# You can {ref}`recompute these runs <rerun-a-chapter>`. A cell of the paper's tables is the mean F1
# score over the topics. This is a **macro-average**: a small topic counts as much as a large one.
# We compute it for each seed, and then take the mean and the standard deviation over the seeds.

# %%
row_key = ["corpus", "fraction"]
macro_f1 = runs.pivot_table("f1", [*row_key, "seed"], "method", aggfunc="mean")[list(methods)]

reproduced = macro_f1.groupby(row_key).mean()
seed_std = macro_f1.groupby(row_key).std()

published = load_published_table("liu2003-tables-1-2").pivot_table("f1", row_key, "method")
published = published.reindex_like(reproduced)
difference = reproduced - published

own_names = {"1-DNF+SVM-I": "PEBL", "Spy+EM": "S-EM", "Rocchio+SVM-IS": "Roc-SVM"}
numbered_names = {name: f"{own_names.get(name, name)} ({column_numbers[name]})" for name in methods}


def transpose_table(frame):
    """Return `frame` with one row per numbered method and one column per γ."""
    return frame.T.rename(index=numbered_names).rename_axis(columns="γ")


for corpus in corpora:
    save_table(transpose_table(reproduced.loc[corpus]), TABLE_NAMES[corpus], output_directory)

# %% [markdown]
# `reproduced` holds Tables 1 and 2, which we transpose to fit a page.

# %% tags=["hide-input"]
from pu_lib.experiments.papers.published_comparison import compare_literal_reuters_table
from pu_lib.experiments.runner import results
from pu_lib.experiments.summaries import by_topic
from pu_lib.plots import CYCLE, show, subplots, table_chooser
from pu_lib.plots.results import CORPUS_NAMES, plot_band, plot_heatmap


def show_reproduced_table(corpus):
    table(
        transpose_table(reproduced.loc[corpus]),
        digits=3,
        caption=f"Reproduction of Table {TABLE_NAMES[corpus][-1]} of Liu et al. (2003): mean F1 "
        f"score on {corpus.title()}, with the paper's column numbers in brackets.",
        download=TABLE_NAMES[corpus],
    )


def show_f1_curves(corpus):
    figure, axes = subplots(2, 2, height=5.2, sharex=True, sharey=True)
    for ax, step1 in zip(axes.flat, first_steps, strict=True):
        for step2, color, marker in zip(second_steps, CYCLE, "os^D", strict=False):
            name = f"{step1}+{step2}"
            mean, std = reproduced.loc[corpus, name], seed_std.loc[corpus, name].fillna(0)
            plot_band(ax, mean, mean - std, mean + std, color=color, marker="", label=step2)
            ax.plot(published.loc[corpus, name], marker, color=color, fillstyle="none")
        ax.set(title=f"step 1: {step1}", ylim=(-0.03, 0.95))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.supxlabel("label frequency γ", fontsize=10)
    figure.supylabel("mean F1 score", fontsize=10)
    show(
        figure,
        alt="Except after 1-DNF, the SVMs rise past EM as γ grows. The published points follow the "
        "reproduced lines.",
        caption=f"The sixteen two-step methods on {corpus.title()}, with a colour for each step 2. "
        "Lines are reproduced, and open marks published. Pink (SVM-IS) may cover orange (SVM).",
    )


def show_difference_heatmap(corpus, alt):
    figure, ax = subplots(height=4.6)
    plot_heatmap(ax, transpose_table(difference.loc[corpus]), 0.15, "reproduced − published")
    ax.set_xlabel("label frequency γ")
    show(
        figure,
        alt=f"A heat map of the reproduced minus the published F1 scores. {alt}",
        caption=f"{CORPUS_NAMES[corpus]}: reproduced minus published F1 score, in hundredths.",
    )


# %% [markdown]
# (liu2003-table-1)=
# ## Table 1: Reuters

# %% tags=["hide-input"]
if "reuters" in corpora:
    show_reproduced_table("reuters")
    show_f1_curves("reuters")

# %% [markdown]
# Except for 1-DNF, the panels have one shape. EM (blue) is ahead or level at γ = 0.1, and soon
# stops gaining from more labels. The SVMs overtake it. The iterated SVM (green) starts at almost 0,
# and ends among the best. To see why, we separate precision from recall.

# %%
rocchio_runs = runs.query("corpus == @corpora[0] and fraction in [0.1, 0.5, 0.9]")
rocchio_runs = rocchio_runs[rocchio_runs["method"].str.startswith("Rocchio")]
tp, fp, fn = (rocchio_runs[count] for count in ["tp", "fp", "fn"])

rates = rocchio_runs.assign(precision=tp / (tp + fp), recall=tp / (tp + fn))
rates = rates.pivot_table(["precision", "recall"], "method", "fraction")
table(
    rates.rename(index=own_names).rename_axis(index=None, columns=[None, "γ"]),
    caption=f"Mean precision and recall on {corpora[0].title()}, with Rocchio as step 1. Precision "
    "omits the runs that predict no positive.",
)

# %% tags=["remove-cell"]
if is_full_run:
    for corpus in corpora:
        low_gamma_f1, high_gamma_f1 = reproduced.loc[corpus, 0.1], reproduced.loc[corpus, 0.9]
        for step in first_steps[1:]:
            em_f1, svm_f1 = low_gamma_f1[f"{step}+EM"], low_gamma_f1[f"{step}+SVM"]
            assert em_f1 + 0.03 > svm_f1 > low_gamma_f1[f"{step}+SVM-I"]
            assert high_gamma_f1[f"{step}+SVM"] > high_gamma_f1[f"{step}+EM"]
        assert low_gamma_f1["1-DNF+SVM"] > high_gamma_f1["1-DNF+SVM"]
        assert low_gamma_f1[[f"{step}+SVM-I" for step in first_steps]].max() < 0.05
    assert reproduced.loc["reuters", 0.9].idxmax().endswith("SVM-I")
    precision, recall = rates["precision"], rates["recall"]
    assert precision.loc["Rocchio+EM"].is_monotonic_decreasing
    assert recall.loc["Rocchio+EM", 0.5] > 0.9 and recall.loc["Rocchio+SVM-I", 0.1] < 0.01
    assert precision.loc["Rocchio+SVM-I"].min() > 0.85
    first_svm_fraction = (
        runs.query("corpus == 'reuters' and method == 'Rocchio+SVM-IS'")
        .groupby("fraction")["iteration"]
        .agg(lambda iterations: (iterations == 1).mean())
    )
    assert first_svm_fraction[0.1] > 0.95 and first_svm_fraction[0.9] < 0.5
    note(em_precision=precision.loc["Rocchio+EM", 0.9], em_recall=recall.loc["Rocchio+EM", 0.9])
    note(first_at_low_gamma=first_svm_fraction[0.1], first_at_high_gamma=first_svm_fraction[0.9])

# %% [markdown]
# **EM is limited by precision.** At γ = 0.9 its recall is {{ em_recall:.0% }}, but its precision
# only {{ em_precision:.0% }}. More labels do not help with that.
#
# **The iterated SVM is limited by recall.** At γ = 0.1 it {doc}`collapses
# </book/methods/iterated_svm>`. At γ = 0.9 there are few hidden positives to lose.
#
# **SVM-IS detects that failure.** Roc-SVM ends with its first SVM in {{ first_at_low_gamma:.0% }}
# of the runs at γ = 0.1, and in {{ first_at_high_gamma:.0% }} at γ = 0.9.
#
# (liu2003-table-2)=
# ## Table 2: Newsgroups
#
# Reuters has short stories, and topics of very unequal size. Newsgroups has twenty topics of equal
# size. Does the pattern hold?

# %% tags=["hide-input"]
if "newsgroups" in corpora:
    show_reproduced_table("newsgroups")
    show_f1_curves("newsgroups")

# %% [markdown]
# It does, though the SVMs need more labels before they pass EM.
#
# ## Do we get the published numbers?
#
# We take the mean absolute difference of the cells, by first step.

# %%
absolute_difference = difference.abs().groupby("corpus").mean().T  # one row per method
mean_difference = absolute_difference.groupby(lambda name: name.split("+")[0], sort=False).mean()
mean_difference.loc["all seventeen"] = absolute_difference.mean()

# %% tags=["hide-input"]
difference_table = mean_difference[corpora].rename(columns=CORPUS_NAMES)
if "reuters" in corpora:
    literal_runs = results("literal-2003", seeds=seeds)
    print(f"literal-2003: {literal_runs.attrs['provenance']}")
    literal = compare_literal_reuters_table(literal_runs)["difference"].abs()
    literal = literal.groupby("method").mean()[list(methods)]
    by_step = literal.groupby(lambda name: name.split("+")[0]).mean()
    difference_table["Reuters, all 21,578"] = {**by_step, "all seventeen": literal.mean()}
table(
    difference_table.rename_axis(index=None, columns=None),
    digits=3,
    caption="Mean absolute difference from the published F1 scores, by step 1. NB includes naive "
    "Bayes alone.",
)

# %% [markdown]
# Mostly, yes. The average cell is off by {{ reuters_difference:.3f }} on Reuters, and by
# {{ newsgroups_difference:.3f }} on Newsgroups. The 1-DNF methods are the furthest off. But we
# {doc}`chose the Reuters stories <readings>` that match, and the last column follows the paper's
# text. Its runs ignore `recompute`: they come from `PU_LIB_RESULTS` if that is set, and otherwise
# from the recorded results.

# %% tags=["hide-input"]
heatmap_descriptions = {
    "reuters": "It is darkest for methods 2 and 4.",
    "newsgroups": "Methods 2 and 4 are well below the published values, and the rest are close.",
}
for corpus in corpora:
    show_difference_heatmap(corpus, heatmap_descriptions[corpus])

# %% tags=["remove-cell"]
if is_full_run:
    svm_gain = sum(reproduced[f"{step}+SVM"] - reproduced[f"{step}+EM"] for step in first_steps[1:])
    assert svm_gain["newsgroups", 0.3] < 0 < svm_gain["reuters", 0.3]
    overall_difference = mean_difference.loc["all seventeen"]
    assert overall_difference.max() < 0.03 and (mean_difference.idxmax() == "1-DNF").all()
    assert difference.loc["reuters", "1-DNF+SVM"].mean() > 0.02
    assert (difference.loc["newsgroups", "1-DNF+SVM"] < -0.03).all()
    bayes_methods = ["Spy+EM", "Rocchio+EM", "NB+EM", "NB"]
    assert difference.loc["newsgroups"].loc[0.5:, bayes_methods].mean().max() < 0
    assert difference.loc["reuters"].abs().max().idxmax() in ("1-DNF+SVM", "1-DNF+SVM-IS")

    one_dnf_runs = runs.query("corpus == 'reuters' and method == '1-DNF+SVM'")
    false_positives = one_dnf_runs.groupby("fraction")["fp"].mean()
    assert false_positives[0.9] > 2 * false_positives[0.1]
    note(
        reuters_difference=overall_difference["reuters"],
        newsgroups_difference=overall_difference["newsgroups"],
        reliable_negative_count=int(one_dnf_runs["negatives"].median()),
    )

# %% [markdown]
# 1-DNF+SVM is too high on Reuters and too low on Newsgroups. On Newsgroups, naive Bayes and EM are
# also a little low once γ is large.
#
# 1-DNF keeps only the documents without a single positive feature: on Reuters, typically
# {{ reliable_negative_count }}. Against so few negatives, a larger $P$ only gives the SVM more
# false positives, so its F1 score *falls* as γ grows, in the paper as here. Which documents are
# kept {doc}`depends on the tokenizer <readings>`, which the paper does not describe.
#
# (liu2003-supervised)=
# ## Supervised baselines
#
# In §6.2 the paper trains naive Bayes and an SVM on the true labels. That is the same call with
# γ = 1. It tests whether we have the paper's documents and words.

# %%
supervised_methods = {"NB": NaiveBayes(), "SVM": PlainSVM()}
supervised_runs = compare(
    supervised_methods, corpora, fractions=1.0, seeds=seeds, recompute=recompute
)
print(supervised_runs.attrs["provenance"])

method_key = ["corpus", "method"]
seed_f1 = supervised_runs.groupby([*method_key, "seed"])["f1"].mean()
supervised = seed_f1.groupby(method_key).agg(reproduced="mean", std="std").loc[corpora]
supervised["published"] = load_published_table("liu2003-supervised").set_index(method_key)["f1"]
supervised["difference"] = supervised["reproduced"] - supervised["published"]
save_table(supervised, "liu2003-supervised", output_directory)

# %% tags=["hide-input"]
table(
    supervised.rename(index=CORPUS_NAMES, columns={"std": "±"}).rename_axis([None, None]),
    digits=3,
    caption="Mean F1 score of the supervised baselines, beside the values of Liu et al. (2003).",
    download="liu2003-supervised",
    data=supervised,
)

# %% [markdown]
# The SVM is within {{ svm_difference:.3f }} of the published value, partly because this table
# guided our choice of Reuters stories. Naive Bayes is within {{ nb_difference:.3f }}. {doc}`The
# appendix <claims_appendix>` tests the remarks for which the paper gives no table.

# %% tags=["remove-cell"]
if is_full_run:
    max_difference = supervised["difference"].abs().groupby("method").max()
    note(svm_difference=max_difference["SVM"], nb_difference=max_difference["NB"])

# %% [markdown]
# ## Change one line
#
# Here is Roc-SVM again, as a subclass with {doc}`its first step </book/methods/rocchio>` written
# out. `fit` calls `find_negatives` with its own inputs, wrapped so that `documents.vectors` is the
# tf-idf matrix.


# %% tags=["worksheet"]
def compute_rocchio_scores(vectors, labelled):
    """Return each row's cosine similarity to the prototype of P, minus that to the one of U."""
    mean_p, mean_u = vectors[labelled].mean(axis=0), vectors[~labelled].mean(axis=0)
    prototype_p, prototype_u = 16 * mean_p - 4 * mean_u, 16 * mean_u - 4 * mean_p
    norm_p, norm_u = np.linalg.norm(prototype_p), np.linalg.norm(prototype_u)
    return vectors @ (prototype_p / norm_p - prototype_u / norm_u)


class EditedRocSVM(TwoStepClassifier):  # step2 defaults to "svm-is"
    def find_negatives(self, documents, labelled):
        scores = compute_rocchio_scores(documents.vectors, labelled)
        threshold = 0  # Change this line.
        return ~labelled & (scores <= threshold)


# %% [markdown]
# We add it to the seventeen, and build the table again. With `recompute=False`, `compare` fits only
# what is not recorded, such as a subclass. By default this section uses the SciPy docstrings, where
# it fits every column. Set `exercise_corpus = "reuters"` at the top to get Table 1 itself.


# %% tags=["worksheet"]
def compare_with_column_12(method):
    """Show the F1 scores of `method` beside the 17 columns, and return its gain over column 12."""
    # At γ = 0.1, a SciPy topic can have 1 labelled positive, and Spy requires 2.
    fractions = [0.3, 0.5, 0.7] if exercise_corpus == "scipy" else np.arange(1, 10) / 10
    all_methods = methods | {"edited": method}
    runs = compare(
        all_methods, exercise_corpus, fractions=fractions, seeds=[seed], jobs=1, recompute=False
    )
    print(runs.attrs["provenance"])

    f1 = runs.pivot_table("f1", "fraction", "method").rename(columns=column_numbers)
    f1["change"] = f1["edited"] - f1[12]
    column_order = [12, "edited", "change", *range(1, 12), *range(13, 18)]
    caption = f"Mean F1 score on `{exercise_corpus}` of the edited Roc-SVM and of the 17 columns."
    table(f1[column_order].rename_axis(index="γ", columns="column"), digits=3, caption=caption)
    return f1["change"]


f1_change = compare_with_column_12(EditedRocSVM())

# %% tags=["remove-cell"]
# This does not test f1_change, so that a reader can edit threshold in the chapter's source.
from pu_lib.methods.rocchio import fit_rocchio

random_vectors, is_labelled = np.random.default_rng(0).random((20, 5)), np.arange(20) < 5
expected_scores = fit_rocchio(random_vectors, is_labelled).scores(random_vectors)
assert np.allclose(compute_rocchio_scores(random_vectors, is_labelled), expected_scores)

# %% [markdown]
# Nothing has changed yet, and that is the control: our few lines *are* column 12. On Reuters the
# last digit can differ, because the SVM solver stops at a tolerance. The first exercise suggests an
# edit.
#
# ## What to remember
#
# - A cell is a macro-average over topics, and the topics differ widely.
# - With the matching Reuters stories, most published cells are reproduced closely.
# - No second step is best at every γ. EM is limited by precision, and the iterated SVM by recall
#   when most positives are hidden.
#
# ## The numbers in full

# %% tags=["hide-input"]
for corpus in corpora:
    statistics = {"published": published, "reproduced": reproduced, "±": seed_std}
    rows = pd.concat({key: transpose_table(frame.loc[corpus]) for key, frame in statistics.items()})
    rows = rows.swaplevel().loc[list(numbered_names.values())].dropna()
    filename = f"{TABLE_NAMES[corpus]}-comparison"
    # Without the standard deviations and with short labels, the LaTeX table fits on a page.
    saved_rows = rows.drop("±", level=1, errors="ignore")
    save_table(
        saved_rows.rename({"published": "pub.", "reproduced": "rep."}), filename, output_directory
    )
    table_chooser(
        {
            step: rows.loc[[numbered_names[name] for name in methods if name.startswith(step)]]
            for step in first_steps
        },
        label="step 1",
        digits=3,
        caption=f"Published and reproduced F1 scores on {corpus.title()}, with the standard "
        "deviation over the seeds.",
        download=filename,
    )

# %% [markdown]
# The paper has only the means. Here are the topics that they average.


# %% tags=["hide-input"]
def make_topic_table(subset, topic_order):
    """Return the mean and standard deviation over seeds of each topic's F1 score, times 100."""
    scores = subset.groupby(["topic", "method"])["f1"]
    statistics = {"F1": scores.mean().unstack(), "±": scores.std().unstack()}
    rows = pd.concat(statistics).swaplevel().loc[topic_order, list(methods)].dropna()
    headers = [(name.partition("+")[0], number) for name, number in column_numbers.items()]
    return (
        (100 * rows).set_axis(pd.MultiIndex.from_tuples(headers), axis=1).rename_axis([None, None])
    )


for corpus in corpora:
    corpus_runs = runs[runs["corpus"] == corpus]
    topic_order = by_topic(corpus_runs)["Spy+SVM"].sort_values(ascending=False).index
    table_chooser(
        {
            fraction: make_topic_table(subset, topic_order)
            for fraction, subset in corpus_runs.groupby("fraction")
        },
        label="γ",
        start=0.3,
        digits=0,
        caption=f"F1 score in hundredths on each topic of {corpus.title()}, by the paper's column "
        "numbers, with its standard deviation over the seeds.",
        download=f"two-step-{corpus}",
    )

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# Code: move column 12
#
# Roc-SVM puts a document of $U$ in $RN$ if its Rocchio score is at most 0. That is most of $U$,
# with some hidden positives. Change the line that sets `threshold`, so that $RN$ is the half of $U$
# with the lowest scores. Before you run it, predict whether this helps more at a small γ or at a
# large one. Then set `exercise_corpus = "reuters"`, and run it on Table 1.


# %% tags=["solution"]
class MedianRocSVM(TwoStepClassifier):
    def find_negatives(self, documents, labelled):
        scores = compute_rocchio_scores(documents.vectors, labelled)
        # BEGIN SOLUTION
        threshold = np.median(scores[~labelled])
        # END SOLUTION
        return ~labelled & (scores <= threshold)


f1_change = compare_with_column_12(MedianRocSVM())

# %% [markdown] tags=["solution"]
# A smaller $RN$ has fewer hidden positives, so the first SVM has a higher recall. It also lacks the
# negatives that are most like the topic, so its precision is lower. The edit pays when $P$ is very
# small, since recall is then what Roc-SVM lacks. Most SciPy topics are that small at any γ. On
# Reuters it helps at γ = 0.1, and hurts on average over the other rows. One seed is a small sample:
# try other values of `seed` before you trust a change of a few hundredths.

# %% tags=["remove-cell"]
if (exercise_corpus, seed) == ("scipy", 0):
    assert f1_change.mean() > 0
if (exercise_corpus, seed) == ("reuters", 0):
    assert f1_change[0.1] > 0.05 and f1_change.drop(0.1).mean() < 0

# %% tags=["check"]
from pu_lib.weighting import Documents

documents = Documents(np.random.default_rng(seed).poisson(1.0, size=(60, 30)))
labelled = np.arange(60) < 20
scores = compute_rocchio_scores(documents.vectors, labelled)
expected = 20 + np.argsort(scores[20:])[:20]
actual = np.flatnonzero(MedianRocSVM().find_negatives(documents, labelled))
assert set(actual) == set(expected), "threshold must be the median of the scores of U, without P"

# %% [markdown] tags=["exercise"]
# Pencil: two averages
#
# On a large topic a classifier has $tp = 900$, $fp = 100$ and $fn = 100$. On a small one it has
# $tp = 5$, $fp = 0$ and $fn = 40$. Compute the macro-average, which is the mean of the two F1
# scores. Then compute the **micro-average**, which is the F1 score of the summed counts. Which of
# them shows that the classifier fails on the small topic?

# %% [markdown] tags=["solution"]
# The two F1 scores are $1800/2000 = 0.9$ and $10/50 = 0.2$, so the macro-average is $0.55$. The
# summed counts give $1810/2050 \approx 0.88$, which hides the failure. Most topics of Reuters are
# small, so always check which average a paper reports before you compare your numbers with it.
