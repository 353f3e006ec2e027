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
# # MLEL's features and levels: Tables 1 and 2
#
# MLEL selects a few words that mark the positives, and uses them to sort $U$ into levels.
# {cite:t}`liu2011` supports each step with a table. Table 2 comes first, since it needs no
# classifier.
#
# ```{admonition} Goals
# :class: tip
# - Explain why two means over different runs can rank the levels wrongly, and pair them instead.
# - Say how much the choice of positive features matters.
#
# This builds on the {doc}`positive features </book/methods/positive_features>` and the {doc}`five
# levels </book/methods/levels>`. Allow 25 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True computes every run from the corpora; False reads the recorded runs.
corpora = ["reuters", "newsgroups-headers"]  # one of these names, or a list of them
seeds = 5  # number of seeds, starting from 0; at most 5
output_directory = "pu-lib-output"  # for the tables, as CSV and LaTeX

# %%
import pandas as pd

from pu_lib import MLEL, compare
from pu_lib.experiments.diagnostics import run_levels
from pu_lib.experiments.engine.experiment import Task
from pu_lib.experiments.papers.published_comparison import load_published_table_2011
from pu_lib.experiments.protocol import split_2011
from pu_lib.experiments.runner import results
from pu_lib.experiments.summaries import cells, interval, lead
from pu_lib.methods.levels import LEVELS
from pu_lib.plots import note, save_table, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_corpus_panels, plot_f1_curves

corpora = [corpora] if isinstance(corpora, str) else corpora

# %% [markdown]
# (liu2011-table-2)=
# ## Table 2: the precision of the levels
#
# MLEL labels the golden and potential positives (GP, PP) positive, and the strong, reliable and
# potential negatives (SN, RN, PN) negative. A level's **precision** is the fraction of its labels
# that is right.
#
# ### One run
#
# We hide half of one topic's labels, let MLEL assign the levels, and compare them with the true
# labels. The corpus is the SciPy docstrings, unless `recompute` is set.

# %%
example_corpus = corpora[0] if recompute else "scipy"
split = split_2011(example_corpus, seed=0)  # loads, splits and counts words
topic = list(split.topics)[2]
problem = split.problem(topic, fraction=0.5, seed=0)  # samples P, with k = 0.5

level_indices = MLEL().grade(split.train, problem.labelled).levels
document_levels = pd.Categorical.from_codes(level_indices, LEVELS)
is_correct = pd.Series(document_levels.isin(["GP", "PP"]) == problem.truth)

example = is_correct.groupby(document_levels, observed=False).agg(
    documents="size", correct="sum", precision="mean"
)
table(example, caption=f"The levels of one run: *{topic}* in `{example_corpus}`, at $k$ = 0.5.")

rows = pd.DataFrame(run_levels({"": MLEL()}, split, Task(example_corpus, 0.5, 0)))
rows = rows[rows["topic"] == topic]
assert list(rows["tp"]) == list(example["correct"])
assert list(rows["tp"] + rows["fp"]) == list(example["documents"])

# %% [markdown]
# ### Every run
#
# The experiment `levels` calls {source}`pu_lib.experiments.diagnostics.run_levels` for each $k$
# from 0.1 to 0.9 and each seed. In its rows, `tp` counts a level's correct documents, and `fp` the
# rest. Newsgroups keeps its headers, because {doc}`the published scores need them <headers>`.

# %%
level_runs = results("levels", seeds=seeds, corpora=corpora, recompute=recompute)
print(level_runs.attrs["provenance"])

level_runs = level_runs[level_runs["method"].isin(LEVELS)]  # excludes the variants of MLEL
level_size = level_runs["tp"] + level_runs["fp"]
level_runs = level_runs.assign(precision=level_runs["tp"] / level_size)  # NaN for an empty level

# One row per run, and one column per level.
precision = level_runs.pivot(
    index=["corpus", "topic", "fraction", "seed"], columns="method", values="precision"
)[list(LEVELS)]

# %% [markdown]
# A cell is a mean over all topics and all $k$, with its standard deviation (SD) over the seeds. An
# empty level has no precision, so we also count such runs.


# %%
def compare_with_published(runs, column, table_name):
    """Return the published values of `table_name` beside the means of `column` in `runs`."""
    seed_means = runs.groupby(["corpus", "method", "seed"])[column].mean()
    summary = seed_means.groupby(["corpus", "method"]).agg(
        reproduced="mean", SD="std", seeds="count"
    )
    published = load_published_table_2011(table_name).loc[corpora]
    comparison = published.to_frame("published").join(summary)
    comparison.insert(3, "difference", comparison["reproduced"] - comparison["published"])
    return comparison


table_2 = compare_with_published(level_runs, "precision", "liu2011-table-2")
empty_fraction = precision.isna().groupby("corpus").mean().stack()
table_2["empty"] = empty_fraction

table_2 = table_2.rename(index=CORPUS_NAMES).rename_axis(["corpus", "level"])
save_table(table_2, "liu2011-table-2", output_directory)
table(
    table_2,
    digits=3,
    caption="Reproduction of Table 2 of Liu et al. (2011): each level's precision, and the "
    "fraction of runs in which it is empty.",
    download="liu2011-table-2",
)

# %% tags=["remove-cell"]
REUTERS, NEWSGROUPS = "reuters", "newsgroups-headers"
has_paper_corpora = set(corpora) == {REUTERS, NEWSGROUPS}
level_differences = table_2["difference"].drop("GP", level="level")
note(mean_difference=level_differences.abs().mean())
if has_paper_corpora:
    means = precision.groupby("corpus").mean()
    assert (means[["SN", "RN"]].min(axis=1) > means[["PP", "PN"]].max(axis=1) + 0.05).all()
    assert (means["RN"] > means["SN"]).all()
    assert (level_differences.unstack().idxmax(axis=1) == "PP").all()
    assert (empty_fraction.drop("RN", level="method") == 0).all()
    note(
        reuters_empty_fraction=empty_fraction[REUTERS, "RN"],
        newsgroups_empty_fraction=empty_fraction[NEWSGROUPS, "RN"],
    )

# %% [markdown]
# Leaving aside GP, which is always right, the mean absolute difference is
# {{ mean_difference:.3f }}. It is largest for PP, whose reproduced precision is higher. As in the
# paper, SN and RN have almost no label noise, and PP and PN have much more.
#
# In the paper, precision falls from SN to RN, and here it *rises*. But RN is empty in
# {{ reuters_empty_fraction:.0% }} of the runs on Reuters, and in
# {{ newsgroups_empty_fraction:.0% }} on Newsgroups. Which runs are those?

# %% tags=["hide-input"]
precision_points = cells(level_runs, value="precision")
rn_empty_fraction = precision["RN"].isna().groupby(["corpus", "fraction"]).mean()

figure, axes = subplots(
    2, len(corpora), height=4.8, sharex=True, sharey="row", squeeze=False, height_ratios=[2, 1]
)
for (top_ax, bottom_ax), corpus in zip(axes.T, corpora, strict=True):
    plot_f1_curves(top_ax, precision_points.loc[corpus], LEVELS[1:])
    top_ax.set_title(CORPUS_NAMES[corpus])
    bars = rn_empty_fraction[corpus]
    bottom_ax.bar(bars.index, 100 * bars, width=0.06, color=top_ax.lines[2].get_color())
    bottom_ax.set(xlabel="label frequency $k$", xticks=bars.index[::2])
axes[0, 0].set_ylabel("precision")
axes[1, 0].set_ylabel("RN empty, % of runs")
figure.legend(*top_ax.get_legend_handles_labels(), loc="outside upper center", ncols=4)
show(
    figure,
    alt="As k grows, the precision of SN and PN rises, while that of PP peaks early and falls. "
    "RN is empty in every run at the smallest k, and much less often at large k.",
    caption="The precision of MLEL's levels where they are not empty, and how often RN is empty.",
)

# %% tags=["remove-cell"]
empty_by_k = precision["RN"].isna().groupby("fraction").mean()
note(low_k_empty_fraction=empty_by_k[0.1], high_k_empty_fraction=empty_by_k[0.9])
if has_paper_corpora:
    assert empty_by_k[0.1] == 1 and empty_by_k[0.9] < 0.4
    for corpus in corpora:
        curves = precision.loc[corpus].groupby("fraction").mean()
        assert curves.loc[0.9, "PP"] < curves.loc[0.5, "PP"]
        assert curves["PN"].idxmin() == curves["SN"].idxmin() == 0.1

# %% [markdown]
# As $k$ nears 1, few positives are left in $U$. The precision of the negative levels then rises,
# and that of PP falls.
#
# RN is empty in {{ low_k_empty_fraction:.0% }} of the runs at $k$ = 0.1, and in
# {{ high_k_empty_fraction:.0% }} at 0.9. That comes from {ref}`the raw counts in equation (1)
# <interpretation-frequency>`. So RN is absent from the hardest runs, where SN's precision is
# lowest, and the two means are not comparable.
#
# ### Paired differences
#
# The remedy is to **pair** the levels: subtract within each run that has both. We give a 95%
# interval over the topics.

# %%
rows = []
for corpus in corpora:
    for level, next_level in [("GP", "PP"), ("SN", "RN"), ("RN", "PN")]:
        first, second = precision.loc[corpus, level], precision.loc[corpus, next_level]
        differences = (first - second).dropna()  # NaN if either level is empty
        topic_differences = differences.groupby("topic").mean()
        paired, low, high = interval(topic_differences)
        rows.append(
            {
                "corpus": CORPUS_NAMES[corpus],
                "levels": f"{level} − {next_level}",
                "unpaired": first.mean() - second.mean(),
                "paired": paired,
                "95% low": low,
                "95% high": high,
                "runs": len(differences),
                "topics": len(topic_differences),
            }
        )
level_pairs = pd.DataFrame(rows).set_index(["corpus", "levels"])

# %% tags=["hide-input"]
save_table(level_pairs, "liu2011-table-2-paired", output_directory)
table(
    level_pairs,
    digits=3,
    caption="Differences in precision between MLEL's levels, and the numbers of runs and topics "
    "that have both.",
    download="liu2011-table-2-paired",
)

# %% tags=["remove-cell"]
if has_paper_corpora:
    sn_rn = level_pairs.xs("SN − RN", level="levels")
    assert (level_pairs["95% low"].drop("SN − RN", level="levels") > 0).all()
    assert ((sn_rn["95% low"] <= 0) & (sn_rn["95% high"] >= 0)).all()
    published = load_published_table_2011("liu2011-table-2").unstack()
    published_gaps = published["SN"] - published["RN"]
    assert (sn_rn["paired"] < published_gaps.rename(CORPUS_NAMES)[sn_rn.index]).all()
    sn_precision = precision.loc[REUTERS, "SN"].groupby(precision.loc[REUTERS, "RN"].notna()).mean()
    assert sn_precision[True] > sn_precision[False]
    note(
        published_reuters_gap=published_gaps[REUTERS],
        published_newsgroups_gap=published_gaps[NEWSGROUPS],
        sn_with_rn=sn_precision[True],
        sn_without_rn=sn_precision[False],
    )

# %% [markdown]
# RN's advantage is gone. On Reuters, SN's precision is {{ sn_with_rn:.3f }} in the runs that have
# an RN, and {{ sn_without_rn:.3f }} in those that do not.
#
# Paired, GP is clearly more precise than PP, and RN than PN, as the paper says. Over topics we
# cannot tell SN from RN, where the paper has SN ahead by {{ published_reuters_gap }} on Reuters and
# {{ published_newsgroups_gap }} on Newsgroups. It does not say whether its RN was ever empty.
#
# (liu2011-table-1)=
# ## Table 1: feature selection
#
# The paper replaces its positive features by 1-DNF's (System A) and by PNLH's (System B, {doc}`our
# reconstruction </book/methods/positive_features>`), and measures the classifier's test F1 score.

# %%
systems = {
    "System A": MLEL(features="1-dnf"),
    "System B": MLEL(features="pnlh"),
    "MLEL": MLEL(),
}
feature_runs = compare(
    systems,
    corpora,
    protocol="liu2011",
    fractions=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    seeds=seeds,
    recompute=recompute,
)
print(feature_runs.attrs["provenance"])

feature_comparison = compare_with_published(feature_runs, "f1", "liu2011-table-1")
table_1 = feature_comparison.rename(index=CORPUS_NAMES)
save_table(table_1, "liu2011-table-1", output_directory)
table(
    table_1,
    digits=3,
    caption="Reproduction of Table 1 of Liu et al. (2011): mean F1 score over all topics and $k$.",
    download="liu2011-table-1",
)

# %% tags=["remove-cell"]
if has_paper_corpora:
    mlel_differences = feature_comparison["difference"].xs("MLEL", level="method").abs()
    assert mlel_differences.max() < 0.03
    note(
        reuters_difference=mlel_differences[REUTERS],
        newsgroups_difference=mlel_differences[NEWSGROUPS],
    )

# %% [markdown]
# MLEL is {{ reuters_difference:.3f }} from its published score on Reuters, and
# {{ newsgroups_difference:.3f }} on Newsgroups. But the table's point is MLEL's *gain*, so we pair
# the runs again.

# %%
published_f1 = feature_comparison["published"]
feature_gains = {
    (corpus, system): lead(feature_runs[feature_runs["corpus"] == corpus], "MLEL", system)
    for corpus in corpora
    for system in ("System A", "System B")
}

# %% tags=["hide-input"]
gain_table = pd.DataFrame(
    {
        "corpus": CORPUS_NAMES[corpus],
        "gain": f"MLEL − {system}",
        "published": published_f1[corpus, "MLEL"] - published_f1[corpus, system],
        "reproduced [95% interval]": str(gain),
    }
    for (corpus, system), gain in feature_gains.items()
).set_index(["corpus", "gain"])
caption = "The gain in F1 score from MLEL's positive features, with 95% intervals over topics."
table(gain_table, digits=3, caption=caption, download="liu2011-feature-gains")

# %% [markdown]
# Every gain is smaller than the published one, and on Newsgroups we cannot tell it from 0.

# %% tags=["hide-input"]
f1_points = cells(feature_runs)
figure = plot_corpus_panels(
    corpora,
    lambda ax, corpus: plot_f1_curves(ax, f1_points.loc[corpus], ["MLEL", "System A", "System B"]),
    "label frequency $k$",
)
show(
    figure,
    alt="The three systems' curves lie close together, and meet as k grows.",
    caption="Test F1 score of MLEL with its own positive features, with 1-DNF's (System A) and "
    "with PNLH's (System B).",
)

# %% tags=["remove-cell"]
if has_paper_corpora:
    assert (gain_table["published"] > [gain.mean for gain in feature_gains.values()]).all()
    assert all(feature_gains[NEWSGROUPS, system].low < 0 for system in ("System A", "System B"))
    high_k_f1 = f1_points["ours"].xs(0.9, level="fraction").unstack("corpus")
    assert (high_k_f1.max() - high_k_f1.min()).max() < 0.02

# %% [markdown]
# With a large $P$ the choice of features makes almost no difference. The features only sort $U$
# into levels, and the SVM then sees every word.
#
# ## Topic by topic

# %% tags=["hide-input"]
topic_f1 = feature_runs.pivot_table("f1", ["corpus", "topic"], "method")[list(systems)]
topic_precision = precision.drop(columns="GP").groupby(["corpus", "topic"]).mean()
topic_table = pd.concat({"F1 score": topic_f1, "precision": topic_precision}, axis=1)
for corpus in corpora:
    table(
        topic_table.loc[corpus].rename_axis(index=None, columns=[None, None]),
        caption=f"{CORPUS_NAMES[corpus]}: each system's F1 score and each level's precision, over "
        "all $k$. A dash marks a level that is always empty.",
        download=f"liu2011-levels-{corpus}",
    )
note(min_pp_precision=topic_precision["PP"].min(), max_pp_precision=topic_precision["PP"].max())

# %% [markdown]
# PP's precision runs from {{ min_pp_precision }} on one topic to {{ max_pp_precision }} on another.
# That is a good reason to select its penalty for each problem, as MLEL does.
#
# ## Check your understanding
#
# ```{question}
# RN has a higher mean precision than SN. Why does that not show that its labels are more reliable?
#
# - [ ] Five seeds are too few.
#
#   More seeds would give the same gap, more precisely. It is a bias, and not noise.
# - [x] RN's mean leaves out the hardest runs.
#
#   RN is usually empty at small $k$, where $U$ hides the most positives. SN's mean includes those
#   runs.
# - [ ] An empty RN is counted as having precision 1.
#
#   It is not counted at all. To count it as 1 would raise RN's mean further.
# ```
#
# ## What to remember
#
# - SN and RN have a high precision, and PP and PN a lower one, as in the paper.
# - RN is often empty, so levels must be compared within a run. SN and RN are then about equal.
# - MLEL's scores are near the published ones, but its features matter less than in the paper.
#
