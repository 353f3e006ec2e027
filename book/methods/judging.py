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
# # Model selection without negatives
#
# So far we have evaluated each classifier by its F1 score on a labelled test set. A real user has
# no such set. An unlabeled document that is classified as positive may be a false positive, or a
# discovery. With only $P$ and $U$, can we still select the better of two classifiers?
#
# ```{admonition} Goals
# :class: tip
# - Derive the criterion $r^2/\Pr[f=1]$, and compare it with the F1 score.
# - Use it for model selection in scikit-learn.
# - Recognise four ways in which it misleads.
#
# Builds on {doc}`precision, recall and SCAR </book/methods/problem>`. About 40 minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.5  # the label frequency γ

# %% tags=["hide-input", "worksheet"]
import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, StratifiedKFold

from pu_lib import (
    BiasedSVM,
    DegenerateFitWarning,
    NaiveBayes,
    OneClassSVM,
    PlainSVM,
    Rocchio,
    TwoStepClassifier,
    compare,
    pu_score,
    pu_scorer,
)
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.metrics import confusion
from pu_lib.plots import CYCLE, note, score_strips, show, subplots, table
from pu_lib.selection import validation_split
from pu_lib.weighting import Documents

# Some candidates below predict no positives. They are part of the comparison.
warnings.simplefilter("ignore", DegenerateFitWarning)

pocket = pocket_lesson()
counts, words, labelled = pocket.counts.toarray(), pocket.words, pocket.labelled

# %% [markdown]
# (liu2003-criterion)=
# ## Two things that we can count
#
# Classify a pocket document as positive if it contains *rocket*. We can count two things without
# any hidden label.
#
# - The rule accepts 3 of the 4 labelled positives. Under SCAR they are a random sample of the
#   positives, so this estimates its **recall**: $r \approx 3/4$.
# - It accepts 6 of all 14 documents. This is its **predicted positive rate**, $\Pr[f=1] = 6/14$.
#   Here $f$ is the predicted class, and not an SVM's score.
#
# A classifier with a high recall *at a low rate* must be accepting the right documents. By Bayes'
# rule, with the class prior $\pi = \Pr[y=1]$, the precision is
#
# $$
# \begin{aligned}
# p &= \Pr[y=1 \mid f=1] \\
# &= \frac{\Pr[f=1 \mid y=1] \, \Pr[y=1]}{\Pr[f=1]} \\
# &= \frac{r\,\pi}{\Pr[f=1]}.
# \end{aligned}
# $$
#
# We do not know $\pi$, so we cannot compute $p$, nor $F_1 = 2pr/(p + r)$. But multiply both sides
# by $r/\pi$:
#
# $$
# \frac{p\,r}{\pi} = \frac{r^2}{\Pr[f=1]}.
# $$
#
# We can estimate the right side. On the left, $pr$ is large only if precision and recall both are,
# like the F1 score. The unknown $\pi$ is the same for every classifier, so it cannot change their
# order.
#
# (liu2011-pseudo-f)=
# {cite:t}`liu2003` use this criterion in §5, and credit it to {cite:t}`lee2003`. {cite:t}`liu2011`
# call it *pseudo-F*. We call it the *PU criterion*.


# %% tags=["worksheet", "live"]
def compute_criterion(labelled, y_pred):
    return y_pred[labelled].mean() ** 2 / y_pred.mean() if y_pred.any() else 0.0


keywords = ["rocket"]
y_pred = counts[:, np.isin(words, keywords)].any(axis=1)
print(f"recall on P: {y_pred[labelled].mean():.2f}, Pr[f=1]: {y_pred.mean():.2f}")
print(f"criterion: {compute_criterion(labelled, y_pred):.2f}")

# %% [markdown]
# **Try it.** Add `"moon"` to `keywords`. Can you find a pair of words that scores higher still?

# %% tags=["hide-input"]
has_word = pocket.frame() > 0
rules = {
    "rocket": has_word["rocket"],
    "orbit": has_word["orbit"],
    "crew": has_word["crew"],
    "orbit or moon": has_word["orbit"] | has_word["moon"],
    "launch": has_word["launch"],
    "everything": has_word.any(axis=1),
}
rule_metrics = {}
for name, y_pred in rules.items():
    y_pred = y_pred.to_numpy()
    result = confusion(pocket.truth, y_pred)
    score = compute_criterion(pocket.labelled, y_pred)
    true_score = compute_criterion(pocket.truth, y_pred)
    assert np.isclose(score, pu_score(pocket.labelled, y_pred))
    assert np.isclose(true_score, result.precision * result.recall / pocket.truth.mean())
    rule_metrics[name] = y_pred[pocket.labelled].mean(), y_pred.mean(), score, true_score, result.f1

columns = ["r on P", "Pr[f=1]", "criterion", "true pr/π", "true F1"]
rule_metrics = pd.DataFrame.from_dict(rule_metrics, orient="index", columns=columns)
table(
    rule_metrics,
    caption="The PU criterion of six keyword rules on the pocket corpus. The last two columns need "
    "the hidden labels.",
)

# %% tags=["remove-cell"]
assert np.allclose(rule_metrics.loc["rocket"].iloc[:2], [3 / 4, 6 / 14])
assert rule_metrics["criterion"].idxmax() == rule_metrics["true F1"].idxmax() == "orbit or moon"
assert rule_metrics.loc["orbit or moon", "true F1"] == 1
assert confusion(pocket.truth, has_word["launch"]) == (2, 0, 5)
assert rule_metrics.loc["launch", ["criterion", "true pr/π"]].max() < 1
note(launch_criterion=rule_metrics.loc["launch", "criterion"])

# %% [markdown]
# The criterion selects the perfect rule, *orbit or moon*, without a known negative. For the other
# rules it differs from the true $pr/\pi$, because $r$ is estimated from four labelled documents.
#
# Accepting everything scores 1, and a perfect classifier scores $1/\pi$. So scores from different
# problems cannot be compared.
#
# A random classifier scores at most 1, apart from sampling noise. But a score below 1 need not be
# chance. *Launch* has a precision of 1, and scores only {{ launch_criterion }} because its recall
# is low. To test against chance, compare $r$ with $\Pr[f=1]$: for a random classifier they are
# equal.
#
# ## On real text
#
# We hold out part of $P$ and $U$ as a *validation set*. Unlike the test set, it needs no true
# classes.
#
# ```{prf:algorithm} Model selection, after §5 and §6.3 of Liu 2003
# :nonumber:
#
# 1. Hold out 30% of $P$ and 30% of $U$ for validation.
# 2. Train each candidate on the rest.
# 3. Measure $r$ on the held-out part of $P$, and $\Pr[f=1]$ on all held-out documents.
# 4. Refit the candidate with the highest $r^2/\Pr[f=1]$ on all of $P$ and $U$.
# ```
#
# Our first candidates are thresholds on one Rocchio score.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
val_mask = validation_split(data.labelled, 0.3, seed)
rocchio = Rocchio().fit(data.counts[~val_mask], data.labelled[~val_mask])
val_scores, val_labelled = rocchio.decision_function(data.counts[val_mask]), data.labelled[val_mask]

# %%
thresholds = np.linspace(val_scores.min(), val_scores.max(), 200)
criterion_curve = np.array([compute_criterion(val_labelled, val_scores >= t) for t in thresholds])
f1_curve = np.array([confusion(data.truth[val_mask], val_scores >= t).f1 for t in thresholds])

# %% tags=["hide-input", "slide:thresholds"]
figure, (top, middle, bottom) = subplots(3, height=5, sharex=True, height_ratios=[1.5, 1, 1])
score_strips(
    top, val_scores, data.kinds[val_mask], threshold=thresholds[criterion_curve.argmax()], xlabel=""
)
middle.plot(thresholds, criterion_curve, color=CYCLE[0])
middle.set(ylabel="$r^2/\\Pr[f=1]$", ylim=(0, None))
bottom.plot(thresholds, f1_curve, color=CYCLE[1])
bottom.set(ylabel="true F1", ylim=(0, 1), xlabel="threshold on Rocchio's score")
for ax in (middle, bottom):
    ax.axvline(thresholds[criterion_curve.argmax()], color="black", linewidth=1.2)
show(
    figure,
    alt="The validation documents' scores, above two curves against the threshold. The criterion "
    "is jagged and the true F1 score smoother. Both peak near where the negatives end.",
    caption=f"Rocchio's validation scores for *{data.topic}*, with the PU criterion and the true "
    "F1 score of each threshold. The line is the selected threshold.",
)

# %% tags=["remove-cell"]
note(f1_selected_threshold=f1_curve[criterion_curve.argmax()], f1_best_threshold=f1_curve.max())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert f1_curve[criterion_curve.argmax()] > f1_curve.max() - 0.05

# %% [markdown]
# While the threshold passes negatives, the rate falls at no cost in recall, and the criterion
# rises. Each labelled positive that it passes lowers the criterion by a step. The hidden positives
# lie among the labelled ones, so the true F1 score peaks nearby. It is {{ f1_selected_threshold }}
# at the selected threshold, and {{ f1_best_threshold }} at the best.
#
# Now we select among the earlier methods, with good and bad hyperparameters, and a one-class SVM,
# which learns from $P$ alone. We skip the refit, so that the criterion and the test set evaluate
# the same classifiers.

# %%
candidates = [
    *(NaiveBayes(smoothing) for smoothing in (0.001, 0.01, 0.03, 0.1, 0.3, 1)),
    *(Rocchio(beta=beta) for beta in (0, 4, 16)),
    *(PlainSVM(C) for C in (1, 3, 10)),
    *(OneClassSVM(nu) for nu in (0.1, 0.5)),
    *(
        TwoStepClassifier(step1, step2)
        for step1 in ("spy", "rocchio", "nb")
        for step2 in ("em", "svm", "svm-i")
    ),
]


def evaluate_candidates(data):
    """Return the validation mask, and each candidate's validation predictions and test result."""
    val_mask = validation_split(data.labelled, 0.3, seed)
    train_set, val_set = Documents(data.counts[~val_mask]), data.counts[val_mask]
    models = [model.fit_documents(train_set, data.labelled[~val_mask]) for model in candidates]
    return val_mask, [model.predict(val_set) for model in models], [data.test(m) for m in models]


val_mask, predictions, results = evaluate_candidates(data)
val_criteria = np.array(
    [compute_criterion(data.labelled[val_mask], y_pred) for y_pred in predictions]
)
test_f1 = np.array([result.f1 for result in results])

# %% tags=["hide-input"]
test_criteria = np.array([r.precision * r.recall for r in results]) / data.test_truth.mean()
figure, (left, right) = subplots(1, 2, height=3.2, sharex=True, sharey=True)
left.plot(test_criteria, test_f1, "o", alpha=0.7)
left.set(title="True value", xlabel="$pr/\\pi$ on the test set", ylabel="test F1")
right.plot(val_criteria, test_f1, "o", alpha=0.7)
right.set(title="Estimate", xlabel="$r^2/\\Pr[f=1]$ on validation", ylim=(-0.04, 1))
best_index = val_criteria.argmax()
best_point = val_criteria[best_index], test_f1[best_index]
right.annotate(
    "selected", best_point, (25, -25), textcoords="offset points", arrowprops={"arrowstyle": "->"}
)
show(
    figure,
    alt="Two scatter plots. The test F1 score rises with pr over π along a tight curve, and with "
    "the validation criterion along a looser one. The selected classifier is a good one.",
    caption=f"Test F1 score against the PU criterion, for {len(candidates)} classifiers of "
    f"*{data.topic}* at $\\gamma = {fraction}$.",
)

# %% tags=["remove-cell"]
correlations = pd.DataFrame([test_f1, test_criteria, val_criteria]).T.corr("spearman")[0]
note(
    test_correlation=correlations[1],
    val_correlation=correlations[2],
    n_val_positives=data.labelled[val_mask].sum(),
)
note(f1_selected=test_f1[best_index], f1_best=test_f1.max(), f1_median=np.median(test_f1))
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert correlations[1] > 0.95 and 0.2 < correlations[2] < 0.9
    is_near_best = val_criteria > 0.8 * val_criteria.max()
    assert test_f1[is_near_best].mean() > test_f1[val_criteria < 2].mean() + 0.15
    assert (val_criteria[np.argsort(test_f1)[:4]] < 0.7 * val_criteria.max()).all()
    assert test_f1[best_index] > 0.8

# %% [markdown]
# On the left, $pr/\pi$ orders the classifiers almost as the F1 score does: the rank correlation is
# {{ test_correlation }}. On the right we estimate it from {{ n_val_positives }} labelled positives,
# and the correlation is {{ val_correlation }}. That rejects the worst classifiers, but is too noisy
# to order the good ones. The selected one has an F1 score of {{ f1_selected }}, against
# {{ f1_best }} for the best and {{ f1_median }} for the median.
#
# ## Grid search in scikit-learn
#
# A *grid search* tries every listed combination of hyperparameters. Here it selects a second step
# for Rocchio by *cross-validation*: each third of the documents takes a turn as the validation set.
# We score by accuracy, and by {func}`~pu_lib.pu_scorer`, the criterion, which is the default
# `score` of every PU estimator.

# %%
low_gamma_data = lesson(corpus, topic, 0.2, seed)
grid = {"step2": ["em", "svm", "svm-i"]}
folds = StratifiedKFold(3, shuffle=True, random_state=seed)
search_results = {}
for name, scoring in [("accuracy", "accuracy"), ("pu_scorer", pu_scorer)]:
    search = GridSearchCV(TwoStepClassifier("rocchio"), grid, scoring=scoring, cv=folds)
    search.fit(low_gamma_data.counts, low_gamma_data.labelled)
    search_results[name] = search.best_params_ | {"test F1": low_gamma_data.test(search).f1}
table(
    pd.DataFrame.from_dict(search_results, orient="index"),
    caption="The second step that each scorer selects at $\\gamma = 0.2$, and its test F1 score.",
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert search_results["accuracy"]["step2"] == "svm-i"
    assert search_results["pu_scorer"]["test F1"] > search_results["accuracy"]["test F1"] + 0.1

# %% [markdown]
# Accuracy counts every recovered hidden positive as an error, so it selects SVM-I, which has
# collapsed. It is the default for scikit-learn's own classifiers, so give those `pu_scorer`.
#
# ## Where it misleads
#
# ### Few labelled positives
#
# With $n$ labelled validation positives, the estimate of $r$ has a standard error of
# $\sqrt{r(1-r)/n}$. Squaring doubles the *relative* error. At $r = 0.8$ and $n = 10$, the criterion
# is uncertain by about a third of its value.
#
# We keep the candidates fixed, and label $n$ validation positives at random. The *regret* is the
# best candidate's F1 score minus the selected one's.


# %% tags=["hide-input"]
def compute_regrets(data, sizes, rng):
    """Return the best minus the selected test F1 score, for 200 random draws per sample size."""
    val_mask, predictions, results = evaluate_candidates(data)
    predictions, f1 = np.array(predictions), np.array([result.f1 for result in results])
    positive_indices = np.flatnonzero(data.truth[val_mask])
    positive_rate = predictions.mean(axis=1).clip(1e-9)
    draws = np.array([rng.permutation(positive_indices) for _ in range(200)])
    best_indices = [
        (predictions[:, draws[:, :n]].mean(axis=2).T ** 2 / positive_rate).argmax(axis=1)
        for n in sizes
    ]
    return f1.max() - f1[np.array(best_indices)]


sizes, rng = [1, 2, 3, 5, 10, 20, 30], np.random.default_rng(seed)
problems = [lesson(corpus, name, fraction, seed) for name in list(data.topics)[:3]]
regrets = np.hstack([compute_regrets(problem, sizes, rng) for problem in problems])

figure, ax = subplots(height=2.8)
ax.plot(sizes, np.quantile(regrets, 0.95, axis=1), "s--", color=CYCLE[1], label="95th percentile")
ax.plot(sizes, regrets.mean(axis=1), "o-", color=CYCLE[0], label="mean")
ax.set(xscale="log", xlabel="labelled positives in the validation set", ylabel="regret in F1")
ax.set_xticks(sizes, sizes)
ax.set_ylim(bottom=0)
ax.minorticks_off()
ax.legend()
show(
    figure,
    alt="The regret falls as the validation set gets more labelled positives. Its 95th percentile "
    "is far above its mean.",
    caption="Test F1 score lost by selecting with the PU criterion: three topics, 200 draws each.",
)

# %% tags=["remove-cell"]
note(regret_3=regrets[2].mean(), regret_30=regrets[-1].mean())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert regrets[2].mean() > regrets[-1].mean() + 0.02

# %% [markdown]
# The mean regret is {{ regret_3 }} with 3 positives, and {{ regret_30 }} with 30. A 30% split of
# ten labelled documents leaves just 3. With a small $P$, cross-validate, so that every labelled
# positive is used.
#
# ### Evaluating on the training set
#
# A classifier that memorises $P$ has a training recall of 1, at the lowest possible rate. An SVM
# with a large $C$ comes close.

# %%
train_set = data.counts[~val_mask], data.labelled[~val_mask]
val_set = data.counts[val_mask], data.labelled[val_mask]
models = {
    "SVM, C = 100": PlainSVM(C=100).fit(*train_set),
    "naive Bayes": NaiveBayes().fit(*train_set),
}
scores = {
    name: [pu_scorer(model, *train_set), pu_scorer(model, *val_set), data.test(model).f1]
    for name, model in models.items()
}
table(
    pd.DataFrame(scores, ["on training", "on validation", "test F1"]).T,
    caption="Two classifiers' PU criterion in training and in validation, and their test F1 score.",
)

# %% tags=["remove-cell"]
note(perfect_criterion=1 / data.truth.mean())
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    svm_row, nb_row = np.array(list(scores.values()))
    assert svm_row[0] > max(nb_row[0], 1 / data.truth.mean())
    assert (svm_row[1:] < nb_row[1:]).all()

# %% [markdown]
# On the training set the SVM wins, and even exceeds a perfect classifier's
# {{ perfect_criterion:.1f }}. The validation set gives the right order.
#
# ### Labels that are not SCAR
#
# The derivation assumes that recall on $P$ is recall on all the positives. If $P$ was collected by
# a keyword search, the keyword alone has a recall of 1 on $P$, whatever it misses.

# %%
presence = data.counts > 0
keyword = (presence[data.truth].sum(axis=0) - presence[~data.truth].sum(axis=0)).argmax()
has_keyword = presence[:, [keyword]].toarray().ravel()

rule_predictions = {
    "the keyword": has_keyword[val_mask],
    "naive Bayes": models["naive Bayes"].predict(data.counts[val_mask]),
}
label_masks = {
    "random P": data.labelled[val_mask],
    "P found by keyword": (data.truth & has_keyword)[val_mask],
}
comparison = pd.DataFrame(
    {
        labelling: {rule: compute_criterion(s, y_pred) for rule, y_pred in rule_predictions.items()}
        for labelling, s in label_masks.items()
    }
)
comparison["true F1"] = [
    confusion(data.truth[val_mask], y_pred).f1 for y_pred in rule_predictions.values()
]
table(
    comparison,
    caption="The PU criterion of two classifiers when $P$ is random, and when it is found by the "
    f"keyword *{data.words[keyword]}*.",
)

# %% tags=["remove-cell"]
if (corpus, topic, fraction, seed) == ("scipy", "", 0.5, 0):
    assert comparison.idxmax().tolist() == ["naive Bayes", "the keyword", "naive Bayes"]

# %% [markdown]
# A random $P$ selects the better classifier. The biased $P$ selects the search that made it, and
# the scores give no warning. You must know where your positives came from.
#
# ### Precision far from recall
#
# $\sqrt{pr}$ is the geometric mean of precision and recall, and the F1 score is their harmonic
# mean. That is lower unless $p = r$, so the criterion favours unbalanced classifiers.
#
# The extreme case is accepting everything, which beats any classifier with $pr < \pi$. So the
# searches inside `pu_lib` give 0 to a candidate that accepts every validation row.
# {func}`~pu_lib.pu_score` and the scorer keep to the formula.
#
# ## Results on Reuters
#
# The 2003 paper uses the criterion to select two hyperparameters of an SVM, the next chapter's
# Biased-SVM. These are recorded runs.

# %%
reuters_methods = {"SVM, no selection": PlainSVM(), "Biased-SVM, selected": BiasedSVM()}
reuters_runs = compare(
    reuters_methods, "reuters", fractions=[0.1, 0.3, 0.7], seeds=5, recompute=False
)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction")
table(
    reuters_f1.rename_axis(columns="γ"),
    caption="Test F1 score on Reuters with and without model selection by the PU criterion: means "
    "over ten topics and five seeds.",
)

# %% tags=["remove-cell"]
assert (reuters_f1.loc["Biased-SVM, selected"] > reuters_f1.loc["SVM, no selection"] + 0.05).all()

# %% [markdown]
# The selected model is better at each $\gamma$, with no known negative.
# {doc}`The reproduction </book/reproduction/biased_svm>` has the full experiment.
#
# ## Check your understanding
#
# ```{question}
# On a large validation set, a classifier has $r^2/\Pr[f=1] = 0.5$. What can you conclude?
#
# - [ ] It is no better than chance.
#
#   With precision 1, $r = 0.1$ and $\pi = 0.2$, a classifier also scores 0.5.
# - [x] Its $pr$ is lower than that of accepting everything.
#
#   It may be a fair coin, or a precise classifier with a low recall.
# - [ ] Its F1 score is about 0.5.
#
#   The criterion estimates $pr/\pi$, which has another scale.
# ```
#
# ```{question}
# One classifier scores 8 on the topic *wheat*, and another scores 2 on *earnings*. Which is better?
#
# - [ ] The first, by a factor of four.
#
#   Each score is divided by its own topic's class prior.
# - [ ] The second, since a score near 1 is best.
#
#   On one problem, higher is better, up to $1/\pi$.
# - [x] We cannot tell without the class priors.
#
#   If $\pi = 0.5$, a score of 2 is perfect. If $\pi = 0.01$, a score of 8 means $pr = 0.08$.
# ```
#
# ```{question}
# Under SCAR alone, which of these can you estimate from held-out documents of $P$ and $U$?
#
# - [x] Recall.
#
#   The held-out part of $P$ is a random sample of the positives.
# - [ ] Precision.
#
#   It is $r\pi/\Pr[f=1]$, and so needs the class prior.
# - [ ] Accuracy, by counting $U$ as negative.
#
#   That counts every recovered hidden positive as an error.
# ```
#
# ## What to remember
#
# - $r^2/\Pr[f=1] = pr/\pi$ can be estimated without negatives.
# - It ranks classifiers on one problem much as the F1 score does, but does not estimate that score.
# - It needs held-out documents, enough labelled positives, and SCAR.
#
# Now we can tune hyperparameters. {doc}`Do we still need two steps? </book/methods/biased_svm>`
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: tossing a coin
#
# A classifier ignores the document, and predicts positive with probability $q$. What is its
# $r^2/\Pr[f=1]$? Why would the simpler $r/\Pr[f=1]$ be a poor criterion?

# %% [markdown] tags=["solution"]
# Both $r$ and $\Pr[f=1]$ are $q$, so it scores $q$. The simpler ratio is $p/\pi$, which measures
# precision alone. Accepting one certain positive would maximise it.

# %% [markdown] tags=["exercise"]
# Pencil: a disagreement
#
# Classifier A has $p = 0.4$ and $r = 1$. Classifier B has $p = r = 0.6$. Which has the higher F1
# score, and which the higher $pr/\pi$?

# %% [markdown] tags=["solution"]
# The F1 score prefers B, with 0.6 against $0.8/1.4 \approx 0.57$. The criterion prefers A, with
# $0.4/\pi$ against $0.36/\pi$. No amount of validation data removes this disagreement.

# %% [markdown] tags=["exercise"]
# Code: F1, if you know π
#
# Write `compute_f1(recall, positive_rate, prior)`, which gives the F1 score from $r$, $\Pr[f=1]$
# and the class prior $\pi$.


# %% tags=["solution"]
def compute_f1(recall, positive_rate, prior):
    # BEGIN SOLUTION
    return 2 * recall * prior / (positive_rate + prior)
    # END SOLUTION


# %% tags=["check"]
for probability in (0.1, 0.6):  # two random classifiers
    y_pred = np.random.default_rng(seed).random(len(data.truth)) < probability
    actual = compute_f1(y_pred[data.truth].mean(), y_pred.mean(), data.truth.mean())
    hint = "derive the precision from recall, positive_rate and prior first"
    assert np.isclose(actual, confusion(data.truth, y_pred).f1), hint

# %% [markdown] tags=["exercise"]
# Code: choose a threshold
#
# `val_scores` holds Rocchio's validation scores, and `val_labelled` marks the labelled documents.
# Set `threshold` to the $t$ for which the prediction `val_scores >= t` has the highest criterion.
# How few values of $t$ need you try?

# %% tags=["solution"]
# BEGIN SOLUTION
positive_scores = val_scores[val_labelled]
threshold = max(positive_scores, key=lambda t: compute_criterion(val_labelled, val_scores >= t))
# END SOLUTION
for t in (0, threshold):
    f1 = confusion(data.test_truth, rocchio.decision_function(data.test_counts) >= t).f1
    print(f"threshold {t:6.3f}: test F1 = {f1:.2f}")

# %% tags=["check"]
expected = max(compute_criterion(val_labelled, val_scores >= t) for t in val_scores)
actual = compute_criterion(val_labelled, val_scores >= threshold)
hint = f"the criterion at threshold is {actual:.3f}; its maximum is {expected:.3f}"
assert np.isclose(actual, expected), hint

# %% [markdown] tags=["solution"]
# Only the labelled documents' scores need be tried. Between two of them, lowering the threshold
# raises the rate and leaves the recall as it was.

# %% [markdown] tags=["exercise"]
# Open: when false negatives cost more
#
# Recall matters twice as much to you as precision. Design a criterion that still needs no
# negatives. What happens to its variance?

# %% [markdown] tags=["solution"]
# One answer is $r^3/\Pr[f=1] = p\,r^2/\pi$: losing 1% of recall now costs as much as 2% of
# precision. In general $r^{a+1}/\Pr[f=1] = p\,r^a/\pi$. The relative error of the estimated recall
# is multiplied by $a + 1$, so you need more labelled positives.
