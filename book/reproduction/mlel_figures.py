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
# # MLEL against its baselines: Figures 1 to 4
#
# Do MLEL's {doc}`five penalties </book/methods/levels>` beat Biased-SVM's two? {cite:t}`liu2011`
# answers with four figures. We have the paper's text but not the points of its curves, so we
# compare with the shapes that it describes, and with the mean gains that it states.
#
# ```{admonition} Goals
# :class: tip
# - Compare two methods whose curves overlap, by pairing their runs.
# - Say which of the paper's four findings are reproduced.
#
# This builds on {doc}`the protocol <protocol>`. Allow 30 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True fits every model on the corpora; False reads the recorded runs.
corpora = ["reuters", "newsgroups-headers"]  # one name, or a list of names
seeds = 5  # number of seeds, starting from 0
output_directory = "pu-lib-output"  # for the figures and their CSV files

# %%
import pandas as pd

from pu_lib import MLEL, SEM, BiasedSVM, RocSVM, WeightedLogistic, compare
from pu_lib.experiments.papers.published import load_published_table
from pu_lib.experiments.protocol import split_2011
from pu_lib.experiments.summaries import interval
from pu_lib.plots import REPRODUCED, note, save_figure, save_table, show, subplots, table
from pu_lib.plots.results import CORPUS_NAMES, plot_band

corpora = [corpora] if isinstance(corpora, str) else corpora

# %% [markdown]
# ## One run
#
# We fit MLEL to one topic. The corpus is the SciPy docstrings, unless `recompute` is set.

# %%
example_corpus = corpora[0] if recompute else "scipy"
split = split_2011(example_corpus, seed=0)  # loads, splits and counts words
topic = list(split.topics)[2]
problem = split.problem(topic, fraction=0.3, seed=0)  # samples P, with k = 0.3

model = MLEL(random_state=problem.random_state).fit(split.train, problem.labelled)
y_pred, y_true = model.predict(split.test) == 1, problem.test_truth

tp, fp, fn = (y_pred & y_true).sum(), (y_pred & ~y_true).sum(), (~y_pred & y_true).sum()

example_runs = compare(
    {"MLEL": MLEL()}, example_corpus, protocol="liu2011", fractions=0.3, jobs=1
).set_index("topic")
assert list(example_runs.loc[topic, ["tp", "fp", "fn"]]) == [tp, fp, fn]
print(f"{example_corpus}, {topic}: F1 = {2 * tp / (2 * tp + fp + fn):.3f}")

# %% [markdown]
# MLEL selected its five penalties by {ref}`pseudo-F <liu2011-pseudo-f>`.
#
# ## From runs to a curve
#
# {func}`~pu_lib.compare` repeats that run for each topic, $k$ and seed. Newsgroups keeps its
# headers, and {doc}`the next page <headers>` says why.


# %%
def evaluate_methods(methods):
    """Return one row per method, corpus, topic, k and seed, under the protocol of Liu 2011."""
    runs = compare(
        methods,
        corpora,
        protocol="liu2011",
        fractions=[0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
        seeds=seeds,
        recompute=recompute,
    )
    print(runs.attrs["provenance"])
    return runs


mlel_runs = evaluate_methods({"MLEL": MLEL()})

# %% [markdown]
# You can {ref}`recompute these runs <rerun-a-chapter>`. A point of a curve is the macro-average
# over the topics, with its mean and standard deviation over the seeds.


# %%
def compute_points(runs):
    """Return the mean and standard deviation over seeds of the macro-averaged F1 score."""
    key = ["corpus", "method", "fraction"]
    macro_f1 = runs.groupby([*key, "seed"])["f1"].mean()
    return macro_f1.groupby(key).agg(mean_f1="mean", std_f1="std", seed_count="count")


# %% tags=["hide-input"]
def create_panels(title, ylabel):
    """Return a figure with one labelled panel per corpus, and its axes by corpus."""
    figure, axes = subplots(1, len(corpora), height=3.9, sharey=True, squeeze=False)
    figure.suptitle(title)
    for ax, corpus in zip(axes[0], corpora, strict=True):
        ax.set(title=CORPUS_NAMES[corpus], xlabel="label frequency $k$")
        ax.set_xticks([0.1, 0.3, 0.5, 0.7, 0.9])
    axes[0, 0].set_ylabel(ylabel)
    return figure, dict(zip(corpora, axes[0], strict=True))


def plot_points(points, methods, title):
    """Plot one curve per name in `methods`, with a band of ± 1 standard deviation."""
    figure, axes = create_panels(title, "mean F1 score")
    for corpus, ax in axes.items():
        for index, method in enumerate(methods):
            curve = points.loc[corpus, method]
            mean, std = curve["mean_f1"], curve["std_f1"].fillna(0)
            # Markers and line styles distinguish the curves in greyscale.
            style = {"marker": "osD^v"[index % 5], "linestyle": ["-", "--", "-.", ":"][index % 4]}
            plot_band(ax, mean, mean - std, mean + std, label=method, **style)
    legend_title = f"Mean ± 1 standard deviation over {seeds} seeds" if seeds > 1 else "One seed"
    handles, labels = ax.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=5, title=legend_title)
    return figure


def show_figure(number, runs, title, alt):
    """Plot `runs` as Figure `number`, save it in `output_directory`, and display it."""
    points = compute_points(runs)
    figure = plot_points(points, runs["method"].unique(), title)
    save_figure(figure, points, f"liu2011-figure-{number}", output_directory)
    show(figure, alt=alt, caption=f"Reproduction of Figure {number} of Liu et al. (2011): {title}.")


# %% [markdown]
# (liu2011-figure-1)=
# ## Figure 1: against Biased-SVM
#
# This is the paper's central claim: five penalties beat two for every $k$ up to 0.8, and by most
# when $k$ is small. Both methods must have the same model selection. So Biased-SVM selects its
# penalties from MLEL's grid, $2^{-7}, \dots, 2^5$, by the same criterion, on the same validation
# set.

# %%
penalties = [2.0**exponent for exponent in range(-7, 6)]
biased_svm_runs = evaluate_methods({"Biased-SVM": BiasedSVM(penalties, positive_cost=penalties)})

figure_1_runs = pd.concat([mlel_runs, biased_svm_runs])
show_figure(
    1,
    figure_1_runs,
    title="MLEL and Biased-SVM",
    alt="The curves of MLEL and Biased-SVM rise with k, almost on top of each other.",
)

# %% [markdown]
# Both methods get the same $P$, so we pair the runs, and give a 95% interval over the topics.


# %%
def compute_gains(runs, baseline, min_k=0.1, max_k=0.9):
    """Return each corpus's 95% interval, over topics, for MLEL's F1 score minus `baseline`'s."""
    runs = runs[runs["fraction"].between(min_k, max_k)]
    f1 = runs.pivot(index=["corpus", "topic", "fraction", "seed"], columns="method", values="f1")
    topic_gains = (f1["MLEL"] - f1[baseline]).groupby(["corpus", "topic"]).mean()
    return {corpus: interval(topic_gains[corpus]) for corpus in corpora}


gain_points = pd.DataFrame(
    {"corpus": corpus, "fraction": k, **gain._asdict(), "seed_count": seeds}
    for k in sorted(figure_1_runs["fraction"].unique())
    for corpus, gain in compute_gains(figure_1_runs, "Biased-SVM", k, k).items()
).set_index(["corpus", "fraction"])

# %% tags=["hide-input"]
figure, axes = create_panels("MLEL's gain over Biased-SVM", "paired difference in F1 score")
for corpus, ax in axes.items():
    curve = gain_points.loc[corpus]
    ax.axhline(0, color="black", linewidth=0.8)
    plot_band(ax, curve["mean"], curve["low"], curve["high"], color=REPRODUCED, marker="o")
label = f"MLEL − Biased-SVM, with its 95% interval over topics (seeds: {seeds})"
figure.legend(ax.lines[-1:], [label], loc="outside lower center")
save_figure(figure, gain_points.sort_index(), "liu2011-figure-1-difference", output_directory)
show(
    figure,
    alt="The difference stays near zero, and is least favourable to MLEL at the smallest k.",
    caption="MLEL's F1 score minus Biased-SVM's, with its 95% interval over topics.",
)

# %% tags=["remove-cell"]
REUTERS, NEWSGROUPS = "reuters", "newsgroups-headers"
has_paper_corpora = set(corpora) == {REUTERS, NEWSGROUPS}
if has_paper_corpora:
    gains = compute_gains(figure_1_runs, "Biased-SVM", max_k=0.8)
    note(reuters_gain=str(gains[REUTERS]), newsgroups_gain=str(gains[NEWSGROUPS]))
    assert all(abs(gain.mean) < 0.02 for gain in gains.values())
    assert (gain_points["low"].xs(0.1, level="fraction") < 0).all()

# %% [markdown]
# Over $k$ = 0.1 to 0.8, MLEL's gain is {{ reuters_gain }} on Reuters, and {{ newsgroups_gain }} on
# Newsgroups. At $k$ = 0.1, where it should be largest, we find none. But that {ref}`depends on our
# interpretation <interpretation-frequency>` of equation (1), and the next page {ref}`varies our
# other choices <mlel-chances>`.
#
# (liu2011-figure-2)=
# ## Figure 2: the potential positives
#
# This figure and the next are **ablations**: each removes one part of the method. PP can have its
# own penalty, as in MLEL, or share that of the labelled positives, or be discarded. The paper finds
# the first best on both corpora.

# %%
pp_variants = {
    "PP unweighted": MLEL(potential_positives="unweighted"),
    "PP discarded": MLEL(potential_positives="discarded"),
}
figure_2_runs = pd.concat([mlel_runs, evaluate_methods(pp_variants)])
show_figure(
    2,
    figure_2_runs,
    title="MLEL with three treatments of the potential positives (PP)",
    alt="The three curves nearly coincide, except at the smallest k.",
)

# %% tags=["remove-cell"]
if has_paper_corpora:
    pp_gain = compute_gains(figure_2_runs, "PP discarded", max_k=0.1)[NEWSGROUPS]
    variant_f1 = figure_2_runs.query("fraction >= 0.3").pivot_table("f1", "method", "corpus")
    max_variant_range = (variant_f1.max() - variant_f1.min()).max()
    unweighted_gain = compute_gains(figure_2_runs, "PP unweighted", max_k=0.1)[NEWSGROUPS]
    note(pp_gain=str(pp_gain), max_variant_range=max_variant_range)
    note(unweighted_gain=str(unweighted_gain))
    assert pp_gain.mean > 0 and max_variant_range < 0.015
    assert unweighted_gain.low < 0

# %% [markdown]
# If PP helps, it is when labels are scarce. On Newsgroups at $k$ = 0.1, MLEL's gain over discarding
# it is {{ pp_gain }}. But the separate penalty adds nothing there: the gain over an unweighted PP
# is {{ unweighted_gain }}. From $k$ = 0.3 on, the three are within {{ max_variant_range:.3f }} of
# each other on average.
#
# (liu2011-figure-3)=
# ## Figure 3: the potential negatives
#
# PN is the least certain negative level. Is it better to discard it at small $k$, or at large $k$?

# %%
pn_variants = {"PN discarded": MLEL(potential_negatives="discarded")}
figure_3_runs = pd.concat([mlel_runs, evaluate_methods(pn_variants)])
show_figure(
    3,
    figure_3_runs,
    title="MLEL with and without the potential negatives (PN)",
    alt="Without PN the score starts higher, and stops rising in the middle of the range. With PN "
    "it goes on rising.",
)

# %% tags=["remove-cell"]
if has_paper_corpora:
    gains = compute_gains(figure_3_runs, "PN discarded", min_k=0.7)
    note(pn_reuters_gain=gains[REUTERS].mean, pn_newsgroups_gain=gains[NEWSGROUPS].mean)
    assert all(gain.mean > 0.01 for gain in gains.values())
    for min_k, max_k, max_gain in [(0.1, 0.1, 0), (0.2, 0.3, 0.02)]:
        gains = compute_gains(figure_3_runs, "PN discarded", min_k, max_k)
        assert all(gain.mean < max_gain for gain in gains.values())

# %% [markdown]
# When $k$ is small, PN contains many hidden positives, and training on them as negatives does harm.
# As $k$ grows they move to $P$. What remains are the negatives nearest to the decision boundary,
# which the SVM needs. From $k$ = 0.7, PN adds {{ pn_reuters_gain }} on Reuters and
# {{ pn_newsgroups_gain }} on Newsgroups.
#
# The paper's curves cross earlier: there, PN helps from $k$ = 0.2. At that value, {doc}`claim
# 2011-11 <claims_appendix>` is contradicted on Newsgroups.
#
# (liu2011-figure-4)=
# ## Figure 4: against S-EM, Roc-SVM and WL
#
# S-EM and Roc-SVM are {doc}`two-step methods <two_step>`. Weighted logistic regression has
# {ref}`two interpretations <interpretation-wl>`. We call the weaker one WL, as it is nearer to the
# published scores.

# %%
baselines = {
    "S-EM": SEM(),
    "Roc-SVM": RocSVM(),
    "WL": WeightedLogistic(scale=1.99),  # The momentum term is the previous gradient.
    "WL, ordinary momentum": WeightedLogistic(),  # The momentum term is the previous update.
}
figure_4_runs = pd.concat([mlel_runs, evaluate_methods(baselines)])
show_figure(
    4,
    figure_4_runs,
    title="MLEL, S-EM, Roc-SVM and weighted logistic regression (WL)",
    alt="S-EM and WL are flat. MLEL passes them as k grows, and WL with ordinary momentum is "
    "level with MLEL or ahead.",
)

# %% [markdown]
# For this figure the paper gives MLEL's mean gain over each baseline, in percent. We interpret
# those as percentage points of the F1 score.

# %%
baseline_gains = {baseline: compute_gains(figure_4_runs, baseline) for baseline in baselines}

# %% tags=["hide-input"]
margins = load_published_table("liu2011-mean-margins").replace("newsgroups", "newsgroups-headers")
published_gains = margins.set_index(["corpus", "baseline"])["mlel_ahead_by_percent"] / 100
mean_f1 = figure_4_runs.groupby(["corpus", "method"])["f1"].mean()

gain_table = pd.DataFrame(
    {
        "corpus": CORPUS_NAMES[corpus],
        "baseline": baseline,
        "F1 score": mean_f1[corpus, baseline],
        "published": published_gains.get((corpus, baseline), float("nan")),
        "reproduced": baseline_gains[baseline][corpus].mean,
        "95% low": baseline_gains[baseline][corpus].low,
        "95% high": baseline_gains[baseline][corpus].high,
    }
    for corpus in corpora
    for baseline in baselines
).set_index(["corpus", "baseline"])

# Short labels keep the LaTeX table within a page's width.
short_labels = {"Newsgroups, all headers": "Newsgroups", "WL, ordinary momentum": "WL, momentum"}
save_table(gain_table.rename(short_labels), "liu2011-figure-4-gains", output_directory)
gain_labels = {"published": "published gain", "reproduced": "reproduced gain"}
for corpus in corpora:
    table(
        gain_table.xs(CORPUS_NAMES[corpus]).rename(columns=gain_labels).rename_axis(None),
        digits=3,
        caption=f"{CORPUS_NAMES[corpus]}: each baseline's mean F1 score over all $k$, and MLEL's "
        "gain over it, with its 95% interval over topics.",
        download=f"liu2011-gains-{corpus}",
    )

# %% tags=["remove-cell"]
if has_paper_corpora:
    gains = baseline_gains["WL, ordinary momentum"]
    note(wl_reuters_gain=-gains[REUTERS].mean, wl_newsgroups_gain=-gains[NEWSGROUPS].mean)
    assert all(gain.mean < 0 for gain in gains.values())
    for baseline in ("S-EM", "Roc-SVM", "WL"):
        assert all(gain.mean > 0 for gain in baseline_gains[baseline].values())
    assert all(baseline_gains[baseline][REUTERS].low < 0 for baseline in ("S-EM", "WL"))
    assert all(gain.mean < -0.05 for gain in compute_gains(figure_4_runs, "WL", max_k=0.1).values())

# %% [markdown]
# On average MLEL is ahead of S-EM, Roc-SVM and the weaker WL, though on the ten Reuters topics the
# intervals for S-EM and WL include 0. And at $k$ = 0.1, WL is well ahead of MLEL.
#
# WL with ordinary momentum, the default of {class}`~pu_lib.WeightedLogistic`, is *ahead* of MLEL,
# by {{ wl_reuters_gain:.3f }} on Reuters and {{ wl_newsgroups_gain:.3f }} on Newsgroups. We do not
# know which WL the authors ran.
#
# ## Topic by topic
#
# A tie on average could hide large gains on some topics and large losses on others. Does it?

# %% tags=["hide-input"]
all_runs = pd.concat([figure_1_runs, figure_2_runs, figure_3_runs, figure_4_runs])
all_runs = all_runs.drop_duplicates(["corpus", "topic", "fraction", "seed", "method"])
method_names = ["MLEL", "Biased-SVM", *pp_variants, *pn_variants, *baselines]
topic_f1 = all_runs.pivot_table("f1", ["corpus", "topic"], "method")[method_names]
for corpus in corpora:
    table(
        topic_f1.loc[corpus].rename_axis(index=None, columns=None),
        caption=f"{CORPUS_NAMES[corpus]}: each method's mean F1 score over all $k$, by topic.",
        download=f"liu2011-topics-{corpus}",
    )

# %% tags=["remove-cell"]
topic_gains = topic_f1["MLEL"] - topic_f1["Biased-SVM"]
note(win_count=(topic_gains > 0).sum(), topic_count=len(topic_gains))
note(max_topic_gain=topic_gains.max(), max_topic_loss=-topic_gains.min())
if has_paper_corpora:
    assert topic_gains.abs().max() < 0.1

# %% [markdown]
# It does not. MLEL is ahead of Biased-SVM on {{ win_count }} of the {{ topic_count }} topics. Its
# largest gain is {{ max_topic_gain:.3f }}, and its largest loss {{ max_topic_loss:.3f }}.
#
# ## Check your understanding
#
# ```{question}
# The bands of two methods overlap at every $k$. What follows?
#
# - [ ] Neither method is better.
#
#   One could win on every seed, if both rise and fall together with the draw of $P$.
# - [x] Little, until we look at the paired differences.
#
#   The methods share each draw of $P$. Subtracting their scores cancels what that draw does to
#   both.
# - [ ] We need more seeds, to make the bands narrower.
#
#   A band is a standard deviation. More seeds estimate it better, but do not shrink it.
# ```
#
# ```{question}
# MLEL can give PN a tiny penalty, which almost discards it. How can it lose to "PN discarded"?

#
# - [ ] It is trained on fewer documents.
#
#   It is trained on more: it keeps PN.
# - [ ] It cannot, so the gap at $k$ = 0.1 must be a bug.
#
#   That would follow only if it selected its penalties by their test F1 score.
# - [x] It must select that penalty without the true labels.
#
#   It has only pseudo-F, on a few validation positives. More hyperparameters allow a better model,
#   and also more overfitting in model selection.
# ```
#
# ## What to remember
#
# - With the same model selection, MLEL and Biased-SVM are nearly level on average.
# - PP makes little difference. PN harms at small $k$, and helps at large $k$.
# - Over all $k$, MLEL is ahead of S-EM, Roc-SVM and the weaker WL, but not of the stronger.
