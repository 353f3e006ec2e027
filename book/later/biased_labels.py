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
# # Biased labels: which methods survive?
#
# The recorded runs so far assume SCAR, but people label the documents that are obvious, or that a
# search returned. What does such a {doc}`biased propensity <bagging>` cost each method?
#
# ```{admonition} Goals
# :class: tip
# - Run a comparison under three biased label mechanisms.
# - Tell whether a bias has damaged a method's ranking or its threshold.
#
# Allow 20 minutes.
# ```

# %% tags=["parameters"]
recompute = False  # True fits the methods on the corpora; False reads the recorded runs
seeds = 3  # the number of seeds

# %% [markdown]
# ## Four label mechanisms
#
# Each mechanism labels the same number of positives, and uses only the training documents.
#
# - `"scar"` gives every positive the same propensity.
# - `"sar-easy"` ranks the positives by the cross-validated score of a supervised SVM. The
#   propensity at quantile $q$ is proportional to $q^4$, and is capped at 1.
# - `"sar-hard"` uses $(1 - q)^4$, as if people labelled only what a classifier had missed.
# - `"sar-keyword"` samples the positives that contain the topic's best keyword: the word whose
#   search has the highest precision × recall. If they are too few, it goes on to the next best.
#
# We follow the protocol of Liu 2003. *nnPU (abs)* is {doc}`our variant <risk>` of nnPU.

# %%
import pandas as pd

from pu_lib import (
    SEM,
    BaggingSVM,
    BiasedSVM,
    ElkanNoto,
    NonNegativePU,
    PUClassifier,
    RocSVM,
    compare,
)

methods = {
    "S-EM": SEM(),
    "Roc-SVM": RocSVM(),
    "Biased-SVM": BiasedSVM(),
    "Elkan–Noto": ElkanNoto(),
    "Bagging": BaggingSVM(),
    "nnPU (abs)": NonNegativePU(),
    "PUClassifier": PUClassifier(),
}
mechanisms = ["scar", "sar-easy", "sar-hard", "sar-keyword"]


def run_mechanisms(methods):
    options = {"fractions": [0.1, 0.3], "seeds": seeds, "recompute": recompute}
    for mechanism in mechanisms:
        runs = compare(methods, ["reuters", "newsgroups"], label_mechanism=mechanism, **options)
        print(f"{mechanism}: {runs.attrs['provenance']}")
        yield runs


runs = pd.concat(run_mechanisms(methods), ignore_index=True)

# %% [markdown]
# ## The F1 score

# %% tags=["hide-input"]
from pu_lib.experiments.summaries import lead
from pu_lib.plots import note, table, table_chooser
from pu_lib.plots.results import CORPUS_NAMES


def compute_means(runs, metric):
    means = runs.pivot_table(metric, ["corpus", "method"], "label_mechanism", sort=False)
    index = pd.MultiIndex.from_product([["reuters", "newsgroups"], list(methods)])
    return means.reindex(index=index, columns=mechanisms).rename_axis(columns=None)


def highlight_best(means):
    means = means.rename(index=lambda name: CORPUS_NAMES.get(name, name).partition(",")[0])
    is_best = means == means.groupby(level=0).transform("max")
    styles = is_best.map(lambda value: "font-weight: bold" if value else "")
    return means.style.apply(lambda _: styles, axis=None).format(precision=2)


f1, average_precision, roc_auc = (
    compute_means(runs, metric) for metric in ("f1", "average_precision", "roc_auc")
)
table(
    highlight_best(f1),
    caption="Mean F1 score under each label mechanism, over the topics, the seeds, and γ = 0.1 and "
    "0.3. The best method for each corpus and mechanism is in bold.",
)

# %% tags=["remove-cell"]
prior_based = ["Elkan–Noto", "Bagging", "nnPU (abs)"]
change = f1.sub(f1["scar"], axis=0).swaplevel()
easy_losses = -change.loc[prior_based, "sar-easy"]
assert easy_losses.min() > 0.15
assert (change.loc["S-EM", "sar-easy"] > 0).all()
assert (f1["scar"].groupby(level=0).idxmax().str[1] == "PUClassifier").all()
assert f1.loc["newsgroups", "sar-keyword"].idxmax() == "S-EM"
note(min_easy_loss=easy_losses.min(), max_easy_loss=easy_losses.max())

# %% [markdown]
# The order of the methods under SCAR does not carry over. Elkan–Noto, bagging and nnPU estimate
# the class prior, and with easy labels they lose {{ min_easy_loss }} to {{ max_easy_loss }}. S-EM
# gains from the same labels. EM extends the positive class to similar documents, whatever fraction
# of them is labelled, so it needs no estimate of γ.
#
# ## The ranking
#
# The F1 score depends on the ranking and on the threshold. Average precision and ROC AUC measure
# the ranking alone.

# %% tags=["hide-input"]
table_chooser(
    {"average precision": highlight_best(average_precision), "ROC AUC": highlight_best(roc_auc)},
    label="Metric",
    caption="Mean quality of the ranking under each label mechanism, over the same runs. The best "
    "method for each corpus and mechanism is in bold.",
)

# %% tags=["remove-cell"]
ranking_change = average_precision.sub(average_precision["scar"], axis=0).swaplevel()
max_ranking_loss = -ranking_change.loc[prior_based, "sar-easy"].min()
assert max_ranking_loss < easy_losses.min() / 2
assert (ranking_change.loc[prior_based, ["sar-hard", "sar-keyword"]] < 0).all(axis=None)
assert (average_precision["sar-easy"].groupby(level=0).idxmin().str[1] == "S-EM").all()
note(max_ranking_loss=max_ranking_loss)

# %% [markdown]
# With easy labels, those three methods lose at most {{ max_ranking_loss }} in average precision. So
# it is their threshold that fails. Nearly all the top-scoring documents are labelled, which looks
# like a high γ and so a small prior. S-EM has the worst ranking there, despite its F1 score.
#
# Hard labels and keyword labels damage the ranking too. No threshold can repair that.
#
# ## Does `PUClassifier` lead?
#
# We compare it with the best other method in each column, paired by topic.

# %%
differences = {}
for (corpus, mechanism), group in runs.groupby(["corpus", "label_mechanism"]):
    baseline = f1.loc[corpus, mechanism].drop("PUClassifier").idxmax()
    differences[corpus, mechanism] = (baseline, lead(group, "PUClassifier", baseline))

# %% tags=["hide-input"]
frame = pd.DataFrame(
    [(baseline, str(interval)) for baseline, interval in differences.values()],
    pd.MultiIndex.from_tuples(differences),
    ["best baseline", "difference"],
).reindex(pd.MultiIndex.from_product([["reuters", "newsgroups"], mechanisms]))
table(
    frame.rename(index=lambda name: CORPUS_NAMES.get(name, name).partition(",")[0]),
    caption="F1 score of `PUClassifier` minus that of the best other method, with a 95% interval "
    "paired by topic. The baseline is selected on the test set, which favours it.",
)

# %% tags=["remove-cell"]
intervals = [interval for _, interval in differences.values()]
assert differences["newsgroups", "sar-keyword"][1].high < 0
assert average_precision.loc["newsgroups", "sar-keyword"].idxmax() != "PUClassifier"
note(
    f1_lead_count=sum(interval.mean > 0 for interval in intervals),
    significant_count=sum(interval.low > 0 for interval in intervals),
    ranking_lead_count=int(
        (average_precision.groupby(level=0).idxmax().map(lambda key: key[1]) == "PUClassifier")
        .to_numpy()
        .sum()
    ),
)

# %% [markdown]
# Not everywhere. Of the eight settings, it has the best F1 score in {{ f1_lead_count }}, with an
# interval above zero in {{ significant_count }}, and the best average precision in
# {{ ranking_lead_count }}. It is furthest behind on Newsgroups with keyword labels, where it loses
# in the ranking too. A likely cause is its model selection: it prefers the blend that best ranks
# the labelled positives, and the keyword alone does that well.
#
# With easy labels, it corrects part of the damage. Put its held-out scores on a scale from 0, the
# median of $U$, to 1, the mean of $P$. Suppose that its threshold is above 0.85, although $P$ has
# at least 20 documents and 90% of them score above 0.5. Then the prior is estimated again, as the
# fraction of documents above 0.5. Let us switch that rule off.

# %%
from pu_lib.experiments.studies.label_mechanisms import UncorrectedPUClassifier

uncorrected_runs = pd.concat(run_mechanisms({"uncorrected": UncorrectedPUClassifier()}))
problem_key = ["label_mechanism", "corpus", "topic", "fraction", "seed"]
scores = pd.concat([runs, uncorrected_runs]).pivot_table("f1", problem_key, "method")
gains = (scores["PUClassifier"] - scores["uncorrected"]).groupby("label_mechanism")

# %% tags=["hide-input"]
effect = pd.DataFrame(
    {
        "runs": gains.size(),
        "changed": gains.agg(lambda gain: (gain != 0).sum()),
        "gain": gains.mean(),
    }
).loc[mechanisms]
table(
    effect.rename_axis(None),
    digits=3,
    caption="Effect of the correction for easy labels on `PUClassifier`: the number of runs whose "
    "F1 score it changes, and its mean gain over all runs.",
)

# %% tags=["remove-cell"]
assert effect.loc["sar-easy", "gain"] > 0.05
assert effect["gain"].drop("sar-easy").abs().max() < 0.002
note(easy_gain=effect.loc["sar-easy", "gain"])

# %% [markdown]
# It gains {{ easy_gain }} with easy labels, and has almost no effect on the other means. We
# selected its constants on other topics: twenty smaller Reuters topics, unions of newsgroups, SciPy
# and systematic reviews. One earlier, looser version was tried on these topics, with another seed.
#
# The rule is a heuristic, and it cannot be made exact. The easy half of a broad topic can look
# just like a random sample of a narrow one, so $P$ and $U$ alone do not identify the class. Only
# new labels do, which is why {doc}`pu-lib find </book/practice/own_files>` asks about a random
# sample of the whole collection.
#
# You can {doc}`add your own method </book/reproduction/your_method>` to these tables.
