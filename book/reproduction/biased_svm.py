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
# # Biased-SVM: Table 3
#
# (liu2003-table-3)=
# {cite:t}`liu2003` propose to skip step 1, and to train {doc}`one SVM with two penalties
# </book/methods/biased_svm>`. In each of the four rows of their Table 3, it beats all the earlier
# methods. Is that gain larger than the noise? And does it hold at the other label frequencies?
#
# ```{admonition} Goals
# :class: tip
# - Regenerate Table 3, and put a paired confidence interval on its gains.
# - Say at which label frequencies Biased-SVM is ahead, and how it fails at the others.
#
# This builds on {doc}`Tables 1 and 2 <two_step>`. Allow 25 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True fits Biased-SVM on the corpus; False reads the recorded runs
corpora = ["reuters", "newsgroups"]  # or one of these names
seeds = 5  # the number of seeds
output_directory = "pu-lib-output"

# %%
import numpy as np
import pandas as pd
from scipy import stats

from pu_lib import BiasedSVM, compare
from pu_lib.experiments.papers.claims.checks import get_display_name
from pu_lib.experiments.papers.published import load_published_table
from pu_lib.experiments.protocol import split_2003
from pu_lib.experiments.studies.two_step_methods import CORPORA, TABLE_METHODS
from pu_lib.experiments.summaries import Interval
from pu_lib.plots import CYCLE, note, save_table, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_band, plot_corpus_panels, plot_heatmap

# %% tags=["hide-input"]
corpora = [corpora] if isinstance(corpora, str) else list(corpora)
if not corpora or not set(corpora) <= set(CORPORA):
    raise ValueError(f"corpora must be a non-empty subset of {list(CORPORA)}; got {corpora}.")


def format_index(frame):
    """Return `frame`, which is indexed by (corpus, fraction), with its labels for display."""
    return frame.loc[corpora].rename(index=CORPUS_NAMES).rename_axis([None, "γ"])


# %% [markdown]
# ## One run
#
# The paper selects the penalty $c$ and the ratio $j$ by grid search, with {doc}`the PU criterion
# </book/methods/judging>`. Here is one run, on the SciPy docstrings unless `recompute` is set.

# %%
c_grid = np.arange(1, 62, 2) / 100  # 0.01, 0.03, ..., 0.61
j_grid = np.arange(10, 201, 10)  # 10, 20, ..., 200
methods = {"Biased-SVM": BiasedSVM(c=c_grid, j=j_grid)}

example_corpus = corpora[0] if recompute else "scipy"
split = split_2003(example_corpus, seed=0)  # loads, splits and counts words
topic = list(split.topics)[2]
problem = split.problem(topic, fraction=0.3, seed=0)  # hides labels

model = BiasedSVM(c=c_grid, j=j_grid, random_state=problem.random_state)
y_pred = model.fit(split.train, problem.labelled).predict(split.test) == 1
y_true = problem.test_truth
tp, fp, fn = (y_pred & y_true).sum(), (y_pred & ~y_true).sum(), (~y_pred & y_true).sum()

example_runs = compare(methods, example_corpus, fractions=0.3, jobs=1).set_index("topic")
assert list(example_runs.loc[topic, ["tp", "fp", "fn"]]) == [tp, fp, fn]
print(f"{example_corpus}, {topic}: F1 = {2 * tp / (2 * tp + fp + fn):.3f}")
note(candidate_count=len(c_grid) * len(j_grid))

# %% [markdown]
# ## The experiment
#
# Each run fits {{ candidate_count }} SVMs. The paper ran γ = 0.3 and 0.7. We run all nine values,
# and you can {ref}`recompute them <rerun-a-chapter>`. The baselines are the seventeen methods of
# {doc}`the last chapter <two_step>`.

# %%
all_runs = compare(methods | TABLE_METHODS, corpora, seeds=seeds, recompute=recompute)
print(all_runs.attrs["provenance"])

row_key = ["corpus", "fraction"]
f1 = all_runs.pivot_table("f1", [*row_key, "topic", "seed"], "method")

# %% [markdown]
# ## Table 3
#
# The paper's baseline is the "previous best": whichever of the seventeen has the highest score in
# that row. It is selected on the test set, so its score is biased upwards. We do the same.

# %%
macro_f1 = f1.groupby([*row_key, "seed"]).mean()
mean_f1, seed_std = macro_f1.groupby(row_key).mean(), macro_f1.groupby(row_key).std()
baseline_f1 = mean_f1[list(TABLE_METHODS)]

reproduced = pd.DataFrame(
    {"biased_svm": mean_f1["Biased-SVM"], "previous_best": baseline_f1.max(axis=1)}
)
published = load_published_table("liu2003-table-3").set_index(row_key).loc[corpora]

table_3 = reproduced.loc[published.index]
column_names = {"biased_svm": "Biased-SVM", "previous_best": "previous best"}
save_table(table_3.rename(columns=column_names), "liu2003-table-3", output_directory)

# %% tags=["hide-input"]
comparison = pd.DataFrame(
    {
        ("Biased-SVM", "published"): published["biased_svm"],
        ("Biased-SVM", "reproduced"): table_3["biased_svm"],
        ("Biased-SVM", "±"): seed_std.loc[published.index, "Biased-SVM"],
        ("previous best", "published"): published["previous_best"],
        ("previous best", "reproduced"): table_3["previous_best"],
    }
)
save_table(comparison, "liu2003-table-3-comparison", output_directory)
table(
    format_index(comparison),
    digits=3,
    caption="Reproduction of Table 3 of Liu et al. (2003): mean F1 score.",
    download="liu2003-table-3-comparison",
    data=comparison,
)
note(max_difference=(table_3 - published)["biased_svm"].abs().max())

# %% [markdown]
# Biased-SVM is within {{ max_difference:.3f }} of its published score in every row. But the
# published gains on Reuters are smaller than that.
#
# ## Is the gain larger than the noise?
#
# Scores vary far more between topics than between these methods. A **paired** comparison removes
# that variation: we subtract the two scores on each problem, and only then average. Student's $t$
# gives a 95% confidence interval for the mean of those differences.

# %%
best_baseline = baseline_f1.idxmax(axis=1)
gain = pd.concat(
    {row: f1.loc[row, "Biased-SVM"] - f1.loc[row, name] for row, name in best_baseline.items()},
    names=row_key,
)


def compute_interval(differences, unit):
    """Return the mean of `differences` and its 95% interval, with one sample per `unit`."""
    samples = differences.groupby(unit).mean()
    half_width = stats.t.ppf(0.975, len(samples) - 1) * samples.sem()
    return Interval(samples.mean(), samples.mean() - half_width, samples.mean() + half_width)


intervals = {
    unit: {row: compute_interval(gain.loc[row], unit) for row in published.index}
    for unit in ["seed", "topic"]
}

# %% tags=["hide-input"]
published_gain = published["biased_svm"] - published["previous_best"]
gain_columns = {
    "published gain": published_gain,
    "reproduced": [interval.mean for interval in intervals["seed"].values()],
    **{
        f"over {unit}s": [str(interval).partition(" ")[2] for interval in by_row.values()]
        for unit, by_row in intervals.items()
    },
    "previous best": best_baseline[published.index].map(get_display_name),
}
table(
    format_index(pd.DataFrame(gain_columns, published.index)),
    digits=3,
    caption="Biased-SVM's gain in F1 score over the best of 17 baselines, with 95% intervals.",
)

# %% tags=["remove-cell"]
# The prose describes the recorded runs, so other parameters or grids skip its assertions.
is_default_grid = np.array_equal(c_grid, BiasedSVM().c) and np.array_equal(j_grid, BiasedSVM().j)
is_full_run = corpora == list(CORPORA) and seeds <= 5 and is_default_grid
if is_full_run:
    for fraction in (0.3, 0.7):
        reuters, newsgroups = (intervals["topic"][corpus, fraction] for corpus in corpora)
        assert reuters.low < 0.005 and reuters.high > 0 and abs(reuters.mean) < 0.04
        assert newsgroups.mean > 0.01
    assert intervals["topic"]["newsgroups", 0.3].low < 0 < intervals["topic"]["newsgroups", 0.7].low
    assert published_gain["reuters"].max() < (table_3 - published)["biased_svm"].abs().max()
    note(
        published_gain=published_gain["newsgroups", 0.3],
        reproduced_gain=intervals["seed"]["newsgroups", 0.3].mean,
    )

# %% [markdown]
# On Reuters the gains are small, and their intervals reach to about 0 or beyond. On Newsgroups at
# γ = 0.7 the gain is clear. At γ = 0.3 it is {{ reproduced_gain:.3f }}, for a published
# {{ published_gain:.3f }}, and yet its interval over topics includes 0.
#
# ## At every γ
#
# The paper finds a larger gain at γ = 0.3 than at 0.7. What do you expect at 0.1?


# %% tags=["hide-input"]
def plot_f1_panel(ax, corpus):
    mean, std = mean_f1.loc[corpus, "Biased-SVM"], seed_std.loc[corpus, "Biased-SVM"].fillna(0)
    plot_band(ax, mean, mean - std, mean + std, color=CYCLE[0], label="Biased-SVM")
    ax.plot(reproduced.loc[corpus, "previous_best"], "--", color=CYCLE[1], label="previous best")
    for column, marker, color in zip(published, "os", CYCLE, strict=False):
        ax.plot(published.loc[corpus, column], marker, color=color, fillstyle="none", markersize=7)


show(
    plot_corpus_panels(corpora, plot_f1_panel, "label frequency γ", "mean F1 score"),
    alt="On Newsgroups Biased-SVM starts below the best of the seventeen, and then passes it.",
    caption="Test F1 score of Biased-SVM and of the best of 17 baselines, by label frequency. "
    "Lines are reproduced, and marks published.",
)

# %% [markdown]
# At γ = 0.1, about which the paper claims nothing, Biased-SVM has no gain on Reuters, and is
# {{ newsgroups_deficit }} behind on Newsgroups. Its errors and its selected hyperparameters, in the
# column `chosen`, show why.

# %%
runs = all_runs[all_runs["method"] == "Biased-SVM"]
selected_c = runs["chosen"].str.split().str[0].astype(float)
diagnostics = runs[row_key].assign(
    precision=runs["tp"] / (runs["tp"] + runs["fp"]),
    recall=runs["tp"] / (runs["tp"] + runs["fn"]),
    smallest_c=np.isclose(selected_c, c_grid.min()),
)
diagnostics = diagnostics.query("fraction in [0.1, 0.3, 0.7]").groupby(row_key).mean()
table(
    format_index(diagnostics).rename(columns={"smallest_c": "smallest c"}),
    caption="Biased-SVM's mean precision and recall, and how often it selects the smallest $c$.",
)

# %% [markdown]
# On Newsgroups at γ = 0.1, precision is {{ precision }} and recall only {{ recall }}. The SVM
# overfits its few labelled positives.
#
# A smaller $c$ regularises more, and {{ smallest_c_fraction:.0% }} of those runs selected the
# smallest one in the grid, which also wins any tie. When a grid search ends on the boundary, the
# optimum may lie outside. To test that, extend `c_grid` downwards. `compare` fits any method whose
# parameters differ from the recorded ones, even with `recompute = False`.
#
# ## Topic by topic

# %% tags=["hide-input"]
for corpus in corpora:
    topic_gain = gain.loc[corpus].groupby(["topic", "fraction"]).mean().unstack()
    figure, ax = subplots(height=1 + 0.21 * len(topic_gain))
    plot_heatmap(ax, topic_gain, 0.2, "Biased-SVM − previous best")
    ax.set_xlabel("label frequency γ")
    show(
        figure,
        alt="A heat map of the gain by topic and γ. The largest losses are at small γ.",
        caption=f"{CORPUS_NAMES[corpus]}: Biased-SVM's gain in F1 score over the best baseline, "
        "in hundredths.",
    )

# %% tags=["remove-cell"]
if is_full_run:
    mean_gain = gain.groupby([*row_key, "topic"]).mean()
    low_gamma_gain = mean_gain.xs(0.1, level="fraction")
    assert low_gamma_gain["newsgroups"].mean() < -0.1 and low_gamma_gain["reuters"].mean() < 0.02
    assert (low_gamma_gain["newsgroups"] < 0).mean() > 0.75
    win_counts = (mean_gain["newsgroups"] > 0).groupby("fraction").sum()
    assert win_counts[0.3] < 14 and win_counts[0.7] > 16
    assert mean_gain["newsgroups", 0.3].max() > 0.4 * mean_gain["newsgroups", 0.3].sum()
    precision, recall, smallest_c_fraction = diagnostics.loc["newsgroups", 0.1]
    assert precision > 2 * recall
    note(precision=precision, recall=recall, smallest_c_fraction=smallest_c_fraction)
    note(
        newsgroups_deficit=-low_gamma_gain["newsgroups"].mean(),
        reuters_loss_count=(low_gamma_gain["reuters"] < 0).sum(),
        newsgroups_loss_count=(low_gamma_gain["newsgroups"] < 0).sum(),
        wins_at_low_gamma=win_counts[0.3],
        wins_at_high_gamma=win_counts[0.7],
        outlier_topic=mean_gain["newsgroups", 0.3].idxmax(),
        outlier_gain=mean_gain["newsgroups", 0.3].max(),
    )

# %% [markdown]
# At γ = 0.7, Biased-SVM wins on {{ wins_at_high_gamma }} of the twenty newsgroups. At γ = 0.3 it
# wins on only {{ wins_at_low_gamma }}, and much of its mean gain is the {{ outlier_gain }} on
# *{{ outlier_topic }}*. That is why the interval over topics was so wide. At γ = 0.1 it loses on
# {{ newsgroups_loss_count }} newsgroups, and on {{ reuters_loss_count }} of the ten Reuters topics.
#
# ## What to remember
#
# - Biased-SVM's scores in Table 3 are reproduced. Over topics, its gain is clear only on Newsgroups
#   at γ = 0.7.
# - Compare two methods on the same problems, and put an interval on the differences.
# - Two label frequencies do not show a trend. With very few labels, Biased-SVM loses recall.
#
# ## The numbers in full

# %% tags=["hide-input"]
topic_f1 = runs.pivot_table("f1", ["corpus", "topic"], "fraction")
for corpus in corpora:
    table(
        topic_f1.loc[corpus].rename_axis(index=None, columns="γ"),
        caption=f"{CORPUS_NAMES[corpus]}: Biased-SVM's F1 score on each topic.",
    )
