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
# # Learning from positive and unlabeled examples
#
# You can often say what you want, and rarely what you do not. You have the papers that you saved,
# or the complaints that were escalated. Beside them is an unlabeled collection, with more of the
# same hidden in it. How do you train a classifier with no negative examples?
#
# This book is a **course** on that problem, and a **reproduction** of two papers by different
# teams, {cite:t}`liu2003` and {cite:t}`liu2011`. It derives their methods, recomputes their tables,
# and tests their claims. Then it goes on to today's methods.

# %% tags=["hide-input"]
import pandas as pd

from pu_lib.experiments.papers.claims import (
    DEPENDS,
    count_verdicts,
    describe_all_seeds_provenance,
    evaluate_claims,
)
from pu_lib.experiments.papers.published_comparison import (
    compare_features_table,
    compare_literal_reuters_table,
    compare_two_step_tables,
    compute_mean_absolute_difference,
)
from pu_lib.experiments.runner import results
from pu_lib.experiments.studies.two_step_methods import SINGLE_STEP_METHODS, TABLE_METHODS
from pu_lib.experiments.summaries import cells
from pu_lib.plots import note, show, table
from pu_lib.plots.overview import plot_overview

show(
    plot_overview(),
    alt="With few labels a plain SVM fails, the papers' methods do better, and PUClassifier best.",
    caption="Test F1 score (1 is perfect) as more of the positives are labelled. An SVM that "
    "treats the unlabeled documents as negative (pink) fails until most are. S-EM and Biased-SVM "
    "are methods of Liu et al. (2003).",
)

# %% [markdown]
# ## Where to start
#
# The course
# : Begin with {doc}`methods/problem`. You need some probability and NumPy, and {doc}`nothing to
#   install <course/start>`: each method's equation is a cell with a Run button. Later chapters
#   cover {doc}`the theory </book/later/theory>`, {doc}`biased labels </book/later/biased_labels>`
#   and {doc}`pretrained models </book/later/pretrained>`.
#
# The reproduction
# : {doc}`reproduction/claims` answers on one screen. From {doc}`the protocol
#   <reproduction/protocol>` on, the chapters compute the papers' tables and figures, which are also
#   {ref}`files <result-files>`. You can add {doc}`your own method <reproduction/your_method>`, or
#   look up an equation in {doc}`the index <reference/paper_index>`.
#
# Teaching
# : There are plans for {doc}`one lecture <course/lecture>` and for {doc}`four weeks <course/unit>`,
#   with {doc}`slides <course/slides>`, {ref}`worksheets <worksheets>` and {doc}`a lab
#   <course/lab>`.
#
# The library
# : {doc}`One command <practice/own_files>` ranks your own documents.
#
# ## What we found

# %% tags=["hide-input"]
findings = evaluate_claims()
means = cells(pd.concat(results(name) for name in ("pu-classifier", "biased-svm", "two-step")))
few_labels = means["ours"].xs(0.1, level="fraction").unstack("method")
baseline = few_labels[[*TABLE_METHODS, *SINGLE_STEP_METHODS, "Biased-SVM"]].max(axis=1)
mlel = cells(results("mlel"), ["corpus", "method"])["ours"].unstack("method")
published = compare_features_table()["published"].xs("MLEL", level="method")
max_difference = (mlel["MLEL"] - mlel["Biased-SVM"]).abs().max()
note(
    matched_difference=compute_mean_absolute_difference(compare_two_step_tables()).max(),
    literal_difference=compute_mean_absolute_difference(compare_literal_reuters_table()).item(),
    max_difference=max_difference,
    reuters=mlel["MLEL"]["reuters"],
    published_reuters=published["reuters"],
    published=published["newsgroups-headers"],
    headers=mlel["MLEL"]["newsgroups-headers"],
    bodies=mlel["MLEL"]["newsgroups"],
    method=few_labels["PUClassifier"].mean(),
    baseline=baseline.mean(),
    source=describe_all_seeds_provenance("two-step"),
)

# %% tags=["remove-cell"]
assert (few_labels["PUClassifier"] > baseline + 0.05).all()
assert max_difference < 0.02 and mlel["MLEL"]["newsgroups"] < published["newsgroups-headers"] - 0.1
for name in ("check_mlel_gain_over_s_em", "check_mlel_gain_over_roc_svm"):
    assert findings[name].get_verdict("replicates") == "yes"
    assert all(
        each.replicates.confidence_interval.mean < each.published.confidence_interval.mean
        for each in findings[name].matched_evidence
    )
for name in ("check_mlel_gain_over_biased_svm", "check_mlel_gain_over_wl"):
    assert findings[name].get_verdict("replicates") == DEPENDS
assert {each.effect_size for each in findings["check_mlel_feature_gain"].matched_evidence} == {
    "smaller"
}
biased_svm_outcomes = {
    (each.corpus, each.replicates.get_outcome())
    for each in findings["check_biased_svm_is_best"].matched_evidence
}
assert biased_svm_outcomes == {("newsgroups", "met"), ("reuters", "met"), ("reuters", "undecided")}
assert any(
    each.generalises.confidence_interval.low < 0
    for each in findings["check_biased_svm_is_best"].matched_evidence
    if each.corpus == "newsgroups" and each.generalises.description.endswith("γ = 0.3")
)
assert not count_verdicts(findings.values())["no"].any()

# %% [markdown]
# Both papers test on two corpora: Reuters news stories, and Newsgroups posts.
#
# - **The 2003 paper mostly replicates.** We reproduce {doc}`its tables of seventeen methods
#   <reproduction/two_step>` to within {{ matched_difference:.3f }} in F1 score on average, after
#   choosing the Reuters stories that match. With all 21,578 stories, as its text says, Reuters is
#   {{ literal_difference:.3f }} off.
# - **The gain of its own method, {doc}`Biased-SVM <reproduction/biased_svm>`, is less certain.** It
#   replicates on the twenty newsgroups. But with 30% of the positives labelled, its 95% interval
#   over topics includes 0. On Reuters the gain is undecided.
# - **The scores of the 2011 paper replicate, but most of its gains are smaller.** Its method, MLEL,
#   gives each of five confidence levels its own penalty. On Reuters we get {{ reuters:.3f }}, for a
#   published {{ published_reuters:.3f }}. Its feature selection, and its gains {doc}`over S-EM and
#   Roc-SVM <reproduction/mlel_figures>`, are worth less than published.
# - **Two of MLEL's gains {doc}`depend on the interpretation <reproduction/readings>`.** It beats
#   only the weaker of two versions of weighted logistic regression. It is within
#   {{ max_difference:.3f }} of Biased-SVM on average, and one ambiguous equation decides which is
#   ahead with few labels.
# - **The 2011 scores on Newsgroups seem to need the posts' headers,** which name the group. The
#   paper reports {{ published:.3f }}. We get {{ headers:.3f }} {doc}`with them
#   <reproduction/headers>`, and {{ bodies:.3f }} without.
# - **One can do much better with few labels.** With a tenth of the positives labelled,
#   {doc}`PUClassifier <practice/pu_classifier>` scores {{ method }} over the two corpora. The best
#   reproduced method of 2003 on each scores {{ baseline }}.

# %% tags=["hide-input"]
table(
    count_verdicts(findings.values()).rename_axis([None, None]),
    caption="The number of each paper's claims with each verdict.",
)

# %% [markdown]
# A claim *replicates* if it holds again on the paper's own topics, and *generalises* if it can be
# expected on others. It is *undecided* if a confidence interval allows both answers. {doc}`The
# appendix <reproduction/claims_appendix>` has the evidence, from every seed's runs. {{ source }}
