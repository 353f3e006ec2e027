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
# # Multinomial naive Bayes
#
# *Orbit* suggests space, and *soup* suggests something else. Can we let each word of a document
# vote, and add up the votes?
#
# That is naive Bayes. The hidden positives harm it far less than they harmed the SVM. It gives us a
# first way to select negatives from $U$, and two later methods build on it.
#
# ```{admonition} Goals
# :class: tip
# - Turn text into word counts and tf-idf vectors.
# - Train naive Bayes by hand, and explain its smoothing hyperparameter $\lambda$.
# - Use it to find reliable negatives, and say when they are not reliable.
#
# This builds on {doc}`the first chapter </book/methods/problem>` and on Bayes' rule. Allow 45
# minutes.
# ```

# %% tags=["parameters"]
seed = 0
corpus = "scipy"
topic = ""  # the positive class; "" selects the corpus's example topic
fraction = 0.3  # γ: the fraction of the positives that is labelled

# %% tags=["remove-cell"]
is_default_run = (corpus, topic, fraction, seed) == ("scipy", "", 0.3, 0)

# %% tags=["worksheet"]
import numpy as np
import pandas as pd

from pu_lib import NaiveBayes, PlainSVM, WordCounter, compare
from pu_lib.datasets import load_pocket
from pu_lib.experiments.lessons import lesson, pocket_lesson
from pu_lib.methods.naive_bayes import nb_negatives, word_probabilities
from pu_lib.metrics import confusion
from pu_lib.plots import note, score_strips, show, slider, subplots, table
from pu_lib.plots.style import CYCLE, LABELLED, NEGATIVE
from pu_lib.weighting import Documents

# %% [markdown]
# ## From text to counts
#
# We *tokenise* the text: put it in lower case and split it into words. We drop the *stop words*,
# such as *the* and *into*. Then we count what is left, and forget its order. The result is a *bag
# of words*.

# %% tags=["worksheet"]
pocket = pocket_lesson()
labelled = pocket.labelled

counter = WordCounter()
counts = counter.fit_transform(load_pocket().texts).toarray()
words = [str(word) for word in counter.get_feature_names_out()]

# %% tags=["hide-input"]
figure, ax = subplots(height=3.9)
ax.imshow(counts, cmap="Greys", vmax=7, aspect="auto")
for row, column in zip(*counts.nonzero(), strict=True):
    ax.text(column, row, counts[row, column], ha="center", va="center")
ax.axhline(labelled.sum() - 0.5, color=LABELLED)
ax.set_xticks(range(len(words)), words, rotation=45, ha="right", rotation_mode="anchor")
ax.set_yticks(range(len(counts)), [f"{kind} {i}" for i, kind in enumerate(pocket.kinds, 1)])
show(
    figure,
    alt="A grid of word counts, with a row for each of the fourteen documents and a column for "
    "each word. Most cells are empty.",
    caption="The document-term matrix of the pocket corpus. $P$ is above the line, and $U$ "
    "below. Blanks are zeros.",
)
note(n_words=len(words))

# %% [markdown]
# "A rocket to the moon, a rocket to a star" has become row 2. The columns are the *vocabulary* $V$,
# here {{ n_words }} words. In real text nearly all cells are zero, so `pu_lib` uses a *sparse*
# matrix.
#
# ## From counts to tf-idf
#
# Naive Bayes works on counts. Rocchio and the SVMs treat a document as a vector, and there counts
# have two faults. Common words weigh as much as informative ones, and a long document lies far from
# a short one on the same subject.
#
# The *tf-idf* weighting fixes both. It multiplies a word's count (the *term frequency*) by its
# *inverse document frequency*. If $\mathrm{df}(w)$ of the $|D|$ documents contain $w$, that is
#
# $$
# \mathrm{idf}(w) = \ln \frac{|D|}{\mathrm{df}(w)}.
# $$
#
# Then it normalises each document to length 1. {cite:t}`liu2003` do not say which variant they use,
# so we take this plain one.

# %%
idf = np.log(len(counts) / (counts > 0).sum(axis=0))
tfidf = counts * idf
vectors = tfidf / np.linalg.norm(tfidf, axis=1, keepdims=True)

assert np.allclose(vectors, Documents(counts).vectors.toarray())

# %% tags=["hide-input"]
tfidf_columns = {
    "count": counts[1],
    "df": (counts > 0).sum(axis=0),
    "idf": idf,
    "count × idf": tfidf[1],
    "normalised": vectors[1],
}
table(
    pd.DataFrame(tfidf_columns, words)[counts[1] > 0],
    caption="Document 2 of the pocket corpus, from counts to tf-idf.",
)

# %% [markdown]
# *Rocket* occurs twice here and *moon* once. But *rocket* is commoner in the corpus, so they end
# with nearly the same weight. We now return to the counts.
#
# ## The multinomial model
#
# Suppose that a document is generated like this. First draw a class $c_j$. Then draw each word
# $x_t$ with probability $\Pr(x_t \mid c_j)$, so that the counts are **multinomial**. The words are
# *conditionally independent* given the class, which is the *naive* part.
#
# Training estimates these probabilities by counting, with the equations of {cite:t}`liu2003`. The
# **prior** is each class's fraction of the training documents $D$:
#
# $$
# \Pr(c_j) = \frac{\sum_i \Pr(c_j \mid d_i)}{|D|}. \tag{1}
# $$
#
# Here $\Pr(c_j \mid d_i)$ is the label of document $d_i$: 1 if it is in class $c_j$, and 0 if not.
# Later chapters allow values in between.
#
# The **likelihood** of a word is its relative frequency in the class. With $N(x_t, d_i)$ for the
# count of word $x_t$ in document $d_i$,
#
# $$
# \begin{aligned}
# & \Pr(x_t \mid c_j) = \\
# & \frac{\lambda + \sum_i N(x_t, d_i) \Pr(c_j \mid d_i)}
# {\lambda |V| + \sum_{s,i} N(x_s, d_i) \Pr(c_j \mid d_i)}.
# \end{aligned} \tag{2}
# $$
#
# Why $\lambda$? *Water* never occurs in $P$. Without $\lambda$ its probability there would be 0,
# and one *water* would rule a document out. So we add a *pseudocount* $\lambda$ for every word in
# each class. This is **Lidstone smoothing**, and the paper takes $\lambda = 0.1$.
#
# We have no negatives, so our two classes are $U$ and $P$. The prior of $P$ is therefore
# $\gamma\pi$, and not $\pi$. $P$ has {{ pocket_tokens_p }} words, of which {{ orbit_count_p }} are
# *orbit*, so
#
# $$
# \begin{aligned}
# \Pr(\textit{orbit} \mid P)
# &= \frac{0.1 + {{ orbit_count_p }} }{0.1 \times {{ n_words }} + {{ pocket_tokens_p }} } \\
# &= {{ orbit_probability:.3f }}.
# \end{aligned}
# $$
#
# ## The posterior and the log odds
#
# With $x_{d_i,k}$ for the $k$-th word of a document, Bayes' rule gives the **posterior
# probability** of each class:
#
# $$
# \begin{aligned}
# & \Pr(c_j \mid d_i) = \\
# & \frac{\Pr(c_j) \prod_k \Pr(x_{d_i,k} \mid c_j)}
# {\sum_r \Pr(c_r) \prod_k \Pr(x_{d_i,k} \mid c_r)}.
# \end{aligned} \tag{3}
# $$
#
# The left side is now a prediction, and not a label.
#
# A product of a few hundred small numbers *underflows* to 0. So divide equation (3) for $P$ by the
# same for $U$, which cancels the denominators, and take the logarithm:
#
# $$
# \begin{aligned}
# & \log \frac{\Pr(P \mid d)}{\Pr(U \mid d)} = \log \frac{\Pr(P)}{\Pr(U)} \\
# & \quad + \sum_{t} N(x_t, d)
# \underbrace{\log \frac{\Pr(x_t \mid P)}{\Pr(x_t \mid U)}}_{\text{weight}}.
# \end{aligned}
# $$
#
# This is the document's **log odds**. Each occurrence of a word adds its **log-likelihood ratio**,
# or *weight*. A document whose total is above 0 is classified as positive.

# %% tags=["live"]
smoothing = 0.1  # λ
memberships = np.column_stack([~labelled, labelled]).astype(float)  # Pr(c|d): U, then P

prior = memberships.mean(axis=0)  # equation (1)
class_counts = memberships.T @ counts  # shape (n_classes, n_words)
smoothed = smoothing + class_counts
likelihood = smoothed / smoothed.sum(axis=1, keepdims=True)  # equation (2)

weights = np.log(likelihood[1] / likelihood[0])
log_prior_odds = np.log(prior[1] / prior[0])
log_odds = log_prior_odds + counts @ weights  # equation (3), as log odds
for number in (5, 6, 7):  # the hidden positives
    print(f"document {number}: {log_odds[number - 1]:+.2f}")

# %% [markdown]
# **Try it.** Set `smoothing` to 1. Which hidden positive changes class?

# %% tags=["hide-input"]
pocket_model = NaiveBayes(smoothing).fit(counts, labelled)
assert np.allclose(log_odds, pocket_model.decision_function(counts))
assert np.allclose(likelihood, word_probabilities(counts, memberships, smoothing))

# These documents are short enough to evaluate equation (3) directly, without underflow.
joint = prior * (likelihood ** counts[:, None, :]).prod(axis=2)
assert np.allclose(joint / joint.sum(axis=1, keepdims=True), pocket_model.predict_proba(counts))

word_table = pd.DataFrame(
    {
        "count in P": class_counts[1].astype(int),
        "count in U": class_counts[0].astype(int),
        "Pr(word | P)": likelihood[1],
        "Pr(word | U)": likelihood[0],
        "weight": weights,
    },
    index=words,
)
table(
    word_table.sort_values("weight", ascending=False),
    digits=3,
    caption="Naive Bayes on the pocket corpus: each word's counts, likelihoods and weight.",
)
note(
    pocket_tokens_p=int(class_counts[1].sum()),
    orbit_count_p=word_table.loc["orbit", "count in P"],
    orbit_probability=word_table.loc["orbit", "Pr(word | P)"],
)

# %% tags=["hide-input"]
figure, axes = subplots(1, 3, height=2.7, sharey=True)
for ax, row in zip(axes, np.flatnonzero(pocket.hidden), strict=True):
    columns = sorted(np.flatnonzero(counts[row]), key=lambda column: -weights[column])
    increments = np.array([log_prior_odds, *(counts[row] * weights)[columns]])
    tick_labels = ["prior", *(words[column] for column in columns)]
    for index, (increment, total) in enumerate(zip(increments, increments.cumsum(), strict=True)):
        color = LABELLED if increment > 0 else NEGATIVE
        ax.arrow(
            index, total - increment, 0, increment, width=0.3, head_width=0.6, head_length=0.25,
            length_includes_head=True, color=color, linewidth=0,
        )  # fmt: skip
    ax.axhline(0, color="black", linewidth=1)
    ax.set_xticks(
        range(len(tick_labels)), tick_labels, rotation=45, ha="right", rotation_mode="anchor"
    )
    ax.set(title=f"document {row + 1}: {log_odds[row]:+.2f}", xlim=(-0.6, 4.6))
axes[0].set_ylabel("cumulative log odds")
show(
    figure,
    alt="Arrows sum the weights for three documents. Document 5 ends above zero. Documents 6 and "
    "7 climb above zero, and are pulled below it by the words water and goal.",
    caption="The log odds of the pocket corpus's three hidden positives, as the prior plus "
    "each word's weight.",
)
note(
    log_prior_odds=log_prior_odds,
    orbit_weight=word_table.loc["orbit", "weight"],
    rocket_weight=word_table.loc["rocket", "weight"],
)
note(log_odds_5=log_odds[4])

# %% [markdown]
# Document 5, "A rocket is in orbit", scores ${{ log_prior_odds }} + {{ orbit_weight }} +
# {{ rocket_weight }}$, or about ${{ log_odds_5 }}$. It was trained as a negative, and is still
# classified as positive.
#
# Documents 6 and 7 are misclassified, each because of one word that is unseen in $P$. A small $P$
# lacks many harmless words.
#
# ## Reliable negatives
#
# Step 1 of a two-step method need not classify everything correctly. It must supply **reliable
# negatives**, $RN$, to train a better classifier on. A good $RN$ contains many of the negatives and
# few of the hidden positives.
#
# (liu2003-figure-1)=
# ```{prf:algorithm} Step 1 by naive Bayes, after Figure 1 of Liu et al. 2003
# :nonumber:
#
# 1. Treat $P$ as one class and the whole of $U$ as the other.
# 2. Estimate equations (1) and (2).
# 3. Score every document of $U$ by equation (3).
# 4. Return as $RN$ those that are classified as negative.
# ```

# %%
rn = ~labelled & (log_odds <= 0)

assert np.array_equal(rn, nb_negatives(counts, labelled, smoothing))
print("RN:", np.flatnonzero(rn) + 1)

# %% tags=["remove-cell"]
assert list(np.flatnonzero(rn) + 1) == list(range(6, 15))
assert list(np.flatnonzero(rn & ~nb_negatives(counts, labelled, 1)) + 1) == [7]
assert abs(vectors[1, words.index("rocket")] - vectors[1, words.index("moon")]) < 0.1
for row, word in [(5, "water"), (6, "goal")]:
    assert word_table.loc[word, "count in P"] == 0 < log_odds[row] - word_table.loc[word, "weight"]

# %% [markdown]
# $RN$ has all the negatives, but also documents 6 and 7.
#
# ## Real text
#
# Now the problem on which the SVM failed: SciPy's `signal`, with $\gamma = 0.3$.

# %% tags=["worksheet"]
data = lesson(corpus, topic, fraction, seed)
setting = f"{corpus} corpus, *{data.topic}*, γ = {fraction}"  # for the captions
documents = Documents(data.counts)
nb_model = NaiveBayes().fit_documents(documents, data.labelled)
scores = nb_model.decision_function(data.counts)

# %% tags=["hide-input"]
figure, ax = subplots(height=2.5)
score_strips(ax, scores, data.kinds, threshold=0, limits=(-500, 500), xlabel="log odds")
show(
    figure,
    alt="The labelled positives score above zero and nearly all negatives below it. Most hidden "
    "positives are above zero, with a tail below.",
    caption=f"Training log odds of naive Bayes, clipped to ±500 ({setting}). The unlabeled "
    "documents left of the line are $RN$. The labels count those right of it.",
)
extreme_fraction = (np.abs(scores[~data.labelled]) > np.log(999)).mean()
note(
    f1_nb=data.test(nb_model).f1,
    f1_svm=data.test(PlainSVM().fit_documents(documents, data.labelled)).f1,
    n_recovered=(scores[data.hidden] > 0).sum(),
    n_hidden=data.hidden.sum(),
    extreme_fraction=extreme_fraction,
    log_gamma=np.log(fraction),
)

# %% [markdown]
# Of the {{ n_hidden }} hidden positives, {{ n_recovered }} score above 0. The test F1 score is
# {{ f1_nb }}, where the SVM had {{ f1_svm }}. Why does the factor $\gamma$ not ruin this classifier
# too?
#
# **The weights keep their signs.** Naive Bayes does not fit each training document. It only pools
# their words. Write $+$ and $-$ for the true classes. If a fraction $h$ of $U$'s words comes from
# hidden positives, then for any word $w$,
#
# $$
# \begin{aligned}
# \Pr(w \mid U) = {} & h \Pr(w \mid +) \\
# & + (1-h) \Pr(w \mid -).
# \end{aligned}
# $$
#
# This mixture lies between the two true probabilities, while $P$ still estimates $\Pr(w \mid +)$.
# So, given enough text, the hidden positives shrink a weight without changing its sign.
#
# **The prior hardly matters.** It is too small by a factor of about $\gamma$, which shifts the log
# odds by about $\log \gamma = {{ log_gamma:.1f }}$. But the weights add up to hundreds. The model
# takes each word as independent evidence, so it is overconfident, or badly *calibrated*. For
# {{ extreme_fraction:.0% }} of $U$, the posterior is below 0.001 or above 0.999. Use it only to
# rank documents.
#
# ## The smoothing hyperparameter
#
# $\lambda$ is a **hyperparameter**: we set it, and training does not. It decides the weight of a
# word that is unseen in $P$. Move the slider. Dividing the scores by the document's length keeps
# them on one scale, and changes no decision.

# %%
smoothings = [0.0001, 0.001, 0.01, 0.1, 0.3, 1, 3, 10]
models = {
    smoothing: NaiveBayes(smoothing).fit_documents(documents, data.labelled)
    for smoothing in smoothings
}
f1_by_smoothing = pd.Series({smoothing: data.test(model).f1 for smoothing, model in models.items()})

# %% tags=["hide-input"]
lengths = np.maximum(data.counts.sum(axis=1), 1)


def plot_smoothed_scores(smoothing):
    figure, ax = subplots(height=2.7)
    scores_per_word = models[smoothing].decision_function(data.counts) / lengths
    score_strips(
        ax, scores_per_word, data.kinds, threshold=0, limits=(-5, 3), xlabel="log odds per word"
    )
    ax.set_title(f"λ = {smoothing:g}: test F1 = {f1_by_smoothing[smoothing]:.2f}")
    return figure


slider(
    plot_smoothed_scores,
    smoothings,
    start=0.1,
    label="smoothing λ",
    alt="Strips of scores. A tiny λ drags many hidden positives below zero. A large λ squeezes all "
    "the scores together, and below zero.",
    caption=f"Training scores of naive Bayes as λ varies ({setting}). The labels count the "
    "documents classified as positive.",
)
n_tokens_p = int(data.counts[data.labelled].sum())
note(vocabulary_size=len(data.words), n_tokens_p=n_tokens_p)

# %% [markdown]
# Both extremes misclassify the hidden positives.
#
# - **Too little.** One word unseen in $P$ is almost enough to reject a document. The labelled
#   documents have no such words, so only the hidden ones fall.
# - **Too much.** Smoothing adds $\lambda |V|$ pseudocounts to each class. Here $|V|$ is
#   {{ vocabulary_size }}, and $P$ has only {{ n_tokens_p }} real words. At $\lambda = 10$ its
#   distribution is close to uniform, so the much larger $U$ explains nearly every document better.
#
# ## Where it fails
#
# Both effects should grow as $P$ shrinks. We vary $\gamma$ over five topics, and include
# $\lambda = 1$, or *Laplace smoothing*, a common default.

# %%
runs = []
for gamma in [0.1, 0.2, 0.3, 0.5, 0.7, 0.9]:
    for topic_name in list(data.topics)[:5]:
        problem = lesson(corpus, topic_name, gamma, seed)
        for smoothing in [0.01, 0.1, 1]:
            f1 = problem.test(NaiveBayes(smoothing).fit_documents(documents, problem.labelled)).f1
            # False negative rate: the fraction of the hidden positives that is in RN.
            fnr = nb_negatives(data.counts, problem.labelled, smoothing)[problem.hidden].mean()
            runs.append({"γ": gamma, "λ": smoothing, "F1": f1, "fnr": fnr})

means = pd.DataFrame(runs).groupby(["λ", "γ"]).mean()

# %% tags=["hide-input"]
figure, (left, right) = subplots(1, 2, height=2.9, sharey=True)
for smoothing, color, marker in zip([0.01, 0.1, 1], CYCLE[1:], "sod", strict=False):
    left.plot(means.loc[smoothing, "F1"], marker=marker, color=color)
    right.plot(means.loc[smoothing, "fnr"], marker=marker, color=color, label=f"λ = {smoothing:g}")
left.set(title="test F1 score", xlabel="label frequency γ", ylim=(0, 1))
right.set(title="fraction of the hidden positives in RN", xlabel="label frequency γ")
right.legend()
show(
    figure,
    alt="At large γ all three values of λ do well. At γ = 0.1, λ = 1 collapses, and even λ = 0.1 "
    "puts over a third of the hidden positives in RN.",
    caption=f"Naive Bayes against the label frequency, for three values of λ ({corpus} "
    "corpus, mean of five topics).",
)
note(
    f1_lidstone=means.loc[(0.1, 0.1), "F1"],
    f1_laplace=means.loc[(1, 0.1), "F1"],
    fnr_low_gamma=means.loc[(0.1, 0.1), "fnr"],
)

# %% tags=["remove-cell"]
if is_default_run:
    assert data.test(PlainSVM().fit_documents(documents, data.labelled)).f1 < 0.3
    assert data.test(nb_model).f1 > 0.65 and (scores[data.hidden] > 0).mean() > 0.6
    assert np.median(np.abs(scores)) > 100 and 10 * len(data.words) > 3 * n_tokens_p
    hidden_recall = {
        smoothing: model.predict(data.counts)[data.hidden].mean()
        for smoothing, model in models.items()
    }
    assert hidden_recall[0.1] > max(hidden_recall[0.0001], hidden_recall[10]) + 0.15
    assert np.ptp(means.xs(0.7, level="γ")["F1"]) < 0.08
    assert means.loc[(0.1, 0.1), "F1"] > means.loc[(1, 0.1), "F1"] + 0.3
    assert means.loc[(0.1, 0.1), "fnr"] > 1 / 3

# %% [markdown]
# With a large $P$ the choice of $\lambda$ matters little. At $\gamma = 0.1$ the F1 score is
# {{ f1_lidstone }} with the paper's value, and {{ f1_laplace }} with Laplace's. Even with the
# paper's value, {{ fnr_low_gamma:.0% }} of the hidden positives are then in $RN$. A small $P$ has
# too little text to estimate a probability for every word.
#
# ## Results on Reuters

# %%
methods = {"naive Bayes": NaiveBayes(), "SVM": PlainSVM()}
gammas = [0.1, 0.3, 0.5, 0.7, 0.9]
reuters_runs = compare(methods, "reuters", fractions=gammas, seeds=5, recompute=False)
reuters_f1 = reuters_runs.pivot_table("f1", "method", "fraction").rename_axis(columns="γ")
caption = "Test F1 score of naive Bayes and a plain SVM on Reuters (ten topics, five seeds)."
table(reuters_f1, caption=caption)

# %% tags=["remove-cell"]
advantage = reuters_f1.loc["naive Bayes"] - reuters_f1.loc["SVM"]
assert (advantage[[0.1, 0.3, 0.5]] > 0.2).all() and advantage[0.9] < -0.1

# %% [markdown]
# In these recorded runs, naive Bayes beats the SVM of $P$ against $U$ until most positives are
# labelled. The {doc}`reproduction </book/reproduction/two_step>` compares it with the published
# values.
#
# ## Check your understanding
#
# ```{question}
# Naive Bayes gives a long document a posterior probability of 0.9999. How should you interpret
# that?
#
# - [ ] About one such document in 10,000 is negative.
#
#   That would need a calibrated model. This one counts related words as independent evidence.
# - [x] It ranks high, but the number is far too extreme.
#
#   Hundreds of weights add up, as if each were new evidence.
# - [ ] The true probability is higher still, by the factor $1/\gamma$.
#
#   That correction needs a calibrated $\Pr[s=1 \mid x]$, which could never be above $\gamma$.
# ```
#
# ```{question}
# A word is ten times as frequent in the positives as in the negatives. With plenty of text, what do
# the hidden positives do to its weight?
#
# - [ ] They make it negative, if they outnumber $P$.
#
#   Weights compare *relative* frequencies, and the word's is still higher in $P$.
# - [ ] Nothing, because they are not in $P$.
#
#   They are in $U$, so they raise the word's probability there.
# - [x] They make it smaller, but it stays positive.
#
#   $\Pr(w \mid U)$ is a mixture of the two true probabilities, so it stays below $\Pr(w \mid P)$.
# ```
#
# ```{question}
# $P$ is small, so many words are unseen in it. Is a very large $\lambda$, such as 10, the safe
# choice?
#
# - [x] No: it flattens the distribution of $P$ long before that of $U$.
#
#   Both classes get $\lambda |V|$ pseudocounts, and $P$ has far fewer real words.
# - [ ] Yes: it treats both classes alike, so it favours neither.
#
#   The same addition changes a small class much more than a large one.
# - [ ] No: it makes the weights of unseen words more extreme.
#
#   That is the fault of a *small* $\lambda$.
# ```
#
# ## What to remember
#
# - Multinomial naive Bayes adds one log-likelihood ratio for each word.
# - Hidden positives shrink these weights without reversing them, so $P$ against $U$ works fairly
#   well.
# - The documents of $U$ that it classifies as negative are our first $RN$.
# - A small $P$ lacks many words. Then $\lambda$ matters, and many positives end in $RN$.
#
# Can we find negatives without letting one unseen word decide? {doc}`Rocchio's method
# </book/methods/rocchio>` can.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: a new document
#
# In the pocket corpus, $P$ has 4 documents and 15 words, and $U$ has 10 documents and 33 words. The
# vocabulary has 14 words. *Moon* occurs twice in $P$ and once in $U$. *Soup* occurs three times in
# $U$ only. With $\lambda = 0.1$, what are the log odds of "moon soup"? How many times must *moon*
# occur for the document to be classified as positive?

# %% tags=["solution"]
moon_weight = np.log((2.1 / 16.4) / (1.1 / 34.4))
soup_weight = np.log((0.1 / 16.4) / (3.1 / 34.4))
for n_repeats in (1, 2, 3):
    score = np.log(4 / 10) + n_repeats * moon_weight + soup_weight
    new_counts = counter.transform(["moon " * n_repeats + "soup"])
    assert np.isclose(score, NaiveBayes().fit(counts, labelled).decision_function(new_counts)[0])
    print(f"{n_repeats} × moon: {score:+.2f}")

# %% [markdown] tags=["solution"]
# It takes three *moons* to outweigh one *soup* and the prior.

# %% [markdown] tags=["exercise"]
# Pencil: an unseen word
#
# A word is in the vocabulary, but occurs in neither $P$ nor $U$. $P$ has $L_P$ words in all, and
# $U$ has $L_U$, which is far more. What is the word's weight? What happens to every weight as
# $\lambda$ grows without limit, and which class then wins?

# %% [markdown] tags=["solution"]
# Both numerators of equation (2) are $\lambda$, so the weight is
#
# $$
# \log \frac{\lambda |V| + L_U}{\lambda |V| + L_P} > 0.
# $$
#
# Unseen words thus favour the minority class, $P$: a word's absence from a small sample says less
# than its absence from a large one. So it matters what we do with out-of-vocabulary test words.
# This chapter skips them. The paper does not say, and {doc}`we measure both interpretations
# </book/reproduction/readings>`.
#
# As $\lambda$ grows, every probability tends to $1/|V|$, and every weight to 0. The prior decides,
# and the class with more documents, $U$, takes them all.

# %% [markdown] tags=["exercise"]
# Code: the largest weights
#
# `data.counts` is a sparse matrix of word counts, and `data.labelled` marks $P$. Set `log_ratios`
# to the weight of each word, with $\lambda = 0.1$. Do not make the matrix dense:
# `data.counts[rows].sum(axis=0)` is all that you need.

# %% tags=["solution"]
# BEGIN SOLUTION
counts_p = 0.1 + data.counts[data.labelled].sum(axis=0)
counts_u = 0.1 + data.counts[~data.labelled].sum(axis=0)
log_ratios = np.log(counts_p / counts_p.sum()) - np.log(counts_u / counts_u.sum())
# END SOLUTION
print("for P:", *data.words[np.argsort(-log_ratios)[:6]])
print("for U:", *data.words[np.argsort(log_ratios)[:6]])

# %% tags=["check"]
hint = "log_ratios: add λ to the counts, normalize each class to sum to 1, then take the log ratio"
assert np.allclose(log_ratios, nb_model.coef_[0]), hint


# %% [markdown] tags=["exercise"]
# Code: soft labels
#
# Equations (1) and (2) allow labels between 0 and 1. Write `fit_weights(counts, soft_labels)`,
# where `soft_labels` gives each document's probability of being positive. Return the words'
# weights, with $\lambda = 0.1$. The check makes document 6 of the pocket corpus half positive.


# %% tags=["solution"]
def fit_weights(counts, soft_labels):
    # BEGIN SOLUTION
    smoothed = 0.1 + np.array([1 - soft_labels, soft_labels]) @ counts
    word_probs = smoothed / smoothed.sum(axis=1, keepdims=True)
    return np.log(word_probs[1] / word_probs[0])
    # END SOLUTION


# %% tags=["check"]
soft_labels = labelled.astype(float)
soft_labels[5] = 0.5
probabilities = word_probabilities(counts, np.column_stack([1 - soft_labels, soft_labels]))
expected = np.log(probabilities[1] / probabilities[0])
hint = "weight the counts by soft_labels for P, and by 1 - soft_labels for U"
assert np.allclose(fit_weights(counts, soft_labels), expected), hint

# %% [markdown] tags=["exercise"]
# Open: does repetition help?
#
# A document that uses a word once tends to use it again, yet naive Bayes counts each use as new
# evidence. Replace every count above 1 by 1. Does the F1 score improve? Try several topics before
# you decide.

# %% tags=["solution"]
binary_documents = Documents((data.counts > 0).astype(int))
comparison = {}
for topic_name in list(data.topics)[:5]:
    problem = lesson(corpus, topic_name, fraction, seed)
    count_model = NaiveBayes().fit_documents(documents, problem.labelled)
    binary_model = NaiveBayes().fit_documents(binary_documents, problem.labelled)
    y_pred = binary_model.predict((problem.test_counts > 0).astype(int))
    comparison[topic_name] = {
        "counts": problem.test(count_model).f1,
        "binary": confusion(problem.test_truth, y_pred).f1,
    }
table(
    pd.DataFrame(comparison).T,
    caption="Test F1 score of naive Bayes on counts and on binary features, by topic (γ = "
    f"{fraction}).",
)

# %% tags=["remove-cell"]
if is_default_run:
    differences = [row["binary"] - row["counts"] for row in comparison.values()]
    assert min(differences) < 0 < max(differences)

# %% [markdown] tags=["solution"]
# The topics disagree, so one of them alone would have misled us. Clipping stops one repeated word
# from deciding a document. But it also leaves $P$ with fewer words, so $\lambda$ smooths more.
# A fair comparison tunes $\lambda$ for each, and repeats over seeds.
