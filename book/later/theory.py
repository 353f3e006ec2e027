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
# # Theory
#
# The methods so far came with arguments and experiments. What can we *prove*? Here are five
# theorems, each with a short proof and a simulation that could contradict it.
#
# ```{admonition} Goals
# :class: tip
# - Bound the error of a classifier trained without negatives.
# - Say what PU data identify, and which losses recover it.
# - Prove the guarantees of EM and of the spy threshold.
#
# This builds on {doc}`spies </book/methods/spies>` and {doc}`EM </book/methods/em>`. Allow 75
# minutes.
# ```

# %% tags=["parameters"]
seed = 0

# %% tags=["worksheet"]
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax, xlogy
from scipy.stats import betabinom

from pu_lib.experiments.lessons import pocket_lesson
from pu_lib.methods.naive_bayes import class_priors, hard_memberships, word_probabilities
from pu_lib.methods.spy import initial_em, spy_threshold
from pu_lib.plots import CYCLE, HIDDEN, note, show, subplots, table

# %% [markdown]
# (theory-bound)=
# ## Why P and U suffice
#
# Try every rule "positive if it contains word A or word B" on the pocket corpus, and keep those
# that accept all of $P$.

# %% tags=["hide-input"]
pocket = pocket_lesson()
has_word = pocket.frame() > 0
rules = pd.DataFrame(
    {f"{a} or {b}": has_word[a] | has_word[b] for a, b in combinations(has_word, 2)}
)
rules = rules.loc[:, rules[pocket.labelled].all()]
rule_counts = pd.DataFrame(
    {
        "accepted in U": rules[~pocket.labelled].sum(),
        "FP": rules[~pocket.truth].sum(),
        "FN": (~rules[pocket.hidden]).sum(),
    }
).sort_values("accepted in U", kind="stable")
table(
    rule_counts,
    caption="Two-word rules that accept all of $P$ in the pocket corpus. A learner cannot see "
    "their false positives (FP) and false negatives (FN).",
)

# %% tags=["remove-cell"]
assert list(rule_counts.index[:2]) == ["moon or orbit", "orbit or rocket"]
assert rule_counts[:2].to_numpy().tolist() == [[3, 0, 0], [3, 1, 1]]

# %% [markdown]
# The first rule is perfect, and no rule accepts less of $U$. The second ties with it, but only
# because a false negative offsets its false positive. A large $P$ makes false negatives rare, and
# then minimising the count removes the false positives.
#
# {cite:t}`liu2002` turned this into a sample complexity bound. We know it only from
# {cite:t}`liu2003` and {doc}`a summary </book/reference/bibliography>`. So we prove a version for
# finitely many classifiers, with our own constants.
#
# ```{prf:theorem} Error bound
# :nonumber:
#
# Let $P$ be an i.i.d. sample of the positives, and $U$ an i.i.d. sample of a mixture in which a
# fraction $\pi_U > 0$ is positive. Let $\mathcal{F}$ be a finite set of classifiers, fixed in
# advance, of which one is always correct.
#
# Among those that accept all of $P$, let $\hat f$ accept the fewest documents of $U$. With
# probability at least $1 - \delta$, its error rate on the mixture is at most
#
# $$
# \left(\frac{3\pi_U}{|P|} + \frac{2}{|U|}\right) \ln\frac{2|\mathcal{F}|}{\delta}.
# $$
# ```
#
# *Proof.* Write $\kappa$ for the logarithm. Fix a classifier, and let $a$ and $b$ be the
# probabilities that a document of the mixture is a false positive and a false negative.
#
# 1. It accepts all of $P$ with probability $(1 - b/\pi_U)^{|P|}$. If $b > \pi_U\kappa/|P|$, that is
#    below $e^{-\kappa}$, since $1 + z \le e^z$.
# 2. To be chosen, it must accept no more of $U$ than the correct classifier does, so
#    $\mathrm{FP} \le \mathrm{FN}$ on $U$. Each document multiplies $2^{\mathrm{FN} - \mathrm{FP}}$
#    by 2, ½ or 1. So by Markov's inequality,
#
#    $$
#    \begin{aligned}
#    \Pr[\mathrm{FP} \le \mathrm{FN}] &\le \mathbb{E}\big[2^{\mathrm{FN} - \mathrm{FP}}\big] \\
#    &= (1 + b - a/2)^{|U|}.
#    \end{aligned}
#    $$
#
#    If $a > 2b + 2\kappa/|U|$, that too is below $e^{-\kappa}$.
#
# By the union bound, the probability that any classifier passes either test with such an $a$ or $b$
# is at most $2|\mathcal{F}|e^{-\kappa} = \delta$. Otherwise $\hat f$ has
# $a + b \le 3b + 2\kappa/|U|$ and $b \le \pi_U\kappa/|P|$. ∎
#
# To test it, take ten words that occur independently. A rule accepts a document that contains any
# of the rule's words. We enumerate all rules and documents, so the error rates are exact. Ties go
# to the worst rule.

# %% tags=["live"]
n_p, n_u, delta = 200, 1000, 0.05

word_sets = np.arange(1024)  # bit masks: each is a document and a rule
word_probs = 0.3 * 0.6 ** np.arange(10)
is_present = (word_sets[:, None] >> np.arange(10)) % 2 == 1
density = np.where(is_present, word_probs, 1 - word_probs).prod(axis=1)
predictions = (word_sets[:, None] & word_sets) > 0  # shape (n_documents, n_rules)
y_true = predictions[:, 0b1010101010]  # the correct rule has every second word
error_rates = density @ (predictions != y_true[:, None])
prior = density @ y_true


def simulate_errors(n_p, n_u, n_trials=200):
    """Return the selected rule's error rate in each trial, and the bound."""
    rng, errors = np.random.default_rng(seed), []
    for _ in range(n_trials):
        positives = np.unique(rng.choice(1024, n_p, p=density * y_true / prior))
        unlabeled, counts = np.unique(rng.choice(1024, n_u, p=density), return_counts=True)
        is_consistent = predictions[positives].all(axis=0)
        n_accepted = np.where(is_consistent, counts @ predictions[unlabeled], np.inf)
        errors.append(error_rates[n_accepted == n_accepted.min()].max())
    return np.array(errors), (3 * prior / n_p + 2 / n_u) * np.log(2 * 1024 / delta)


errors, bound = simulate_errors(n_p, n_u)
print(f"mean error {errors.mean():.4f}, maximum {errors.max():.4f}, bound {bound:.4f}")

# %% [markdown]
# **Try it.** Set `n_u` to 5. Can a larger `n_p` make up for it?

# %% tags=["hide-input"]
sizes = [25, 50, 100, 200, 400]
figure, axes = subplots(1, 2, height=2.8, sharey=True)
panels = {"|P| = |U|": [(n, n) for n in sizes], "|P|, with |U| = 50": [(n, 50) for n in sizes]}
quantiles, bounds = np.zeros((2, 2, len(sizes)))
for row, (ax, (label, pairs)) in enumerate(zip(axes, panels.items(), strict=True)):
    trials, bounds[row] = zip(*(simulate_errors(*pair) for pair in pairs), strict=True)
    quantiles[row] = np.quantile(trials, 1 - delta, axis=1)
    ax.loglog(sizes, bounds[row], "--", color="black", label="bound")
    ax.loglog(sizes, quantiles[row], "o-", color=CYCLE[0], label="simulation")
    ax.set(xlabel=label, xticks=sizes, xticklabels=sizes)
    ax.minorticks_off()
axes[0].set_ylabel("error rate")
axes[0].legend()
show(
    figure,
    alt="The simulated error stays below the bound. Both fall as P and U grow, and level off if "
    "only P grows.",
    caption=f"Error rate of the best of 1,024 rules on $P$ and $U$, by sample size: the "
    f"{1 - delta:.0%} quantile of 200 simulations, and the bound with δ = {delta}.",
)

# %% tags=["remove-cell"]
assert (quantiles < bounds).all()
assert quantiles[0, -1] < quantiles[0, 0] / 10 and quantiles[1, -1] > 4 * quantiles[0, -1]
note(max_ratio=(quantiles / bounds).max())

# %% [markdown]
# The bound is loose: the simulation reaches at most {{ max_ratio:.0% }} of it. But its message
# holds: both samples must grow. The term $\ln|\mathcal{F}|$ measures **capacity**. For infinite
# classes, such as {doc}`Biased-SVM's </book/methods/biased_svm>` hyperplanes, the VC dimension
# takes its role.
#
# (theory-identifiability)=
# ## What is identifiable
#
# That theorem assumed that a document determines its class. Without this, even unlimited data
# leave a question open. They reveal only the density $p(x)$ and $g(x) = \Pr[s=1 \mid x]$. A
# quantity is **identifiable** if these two determine it.
#
# ```{prf:theorem} Identifiability
# :nonumber:
#
# Assume SCAR and a single training set. Let $g_{\max} > 0$ be the maximum (strictly, the essential
# supremum) of $g$. The label frequencies that fit $p$ and $g$ are exactly those in $[g_{\max}, 1]$.
# So the class priors that fit are
#
# $$
# \Pr[s=1] \le \pi \le \frac{\Pr[s=1]}{g_{\max}}.
# $$
# ```
#
# *Proof.* SCAR gives $g(x) = \gamma \Pr[y=1 \mid x]$, so $g_{\max} \le \gamma$. Conversely, for any
# $\gamma$ in the interval, $g(x)/\gamma$ is a valid posterior, and labelling at the rate $\gamma$
# reproduces $g$. Finally, $\pi = \Pr[s=1]/\gamma$. ∎
#
# We simulate two populations, each with four equally common documents. The second has half the
# posterior and twice the label frequency.

# %%
rng = np.random.default_rng(seed)
posterior, gamma = np.array([0.1, 0.3, 0.7, 1]), 0.4


def simulate_label_rates(posterior, gamma, n_copies=100_000):
    n_positive = rng.binomial(n_copies, posterior)
    return rng.binomial(n_positive, gamma) / n_copies


g = simulate_label_rates(posterior, gamma)
g_second = simulate_label_rates(posterior / 2, 2 * gamma)

# %% tags=["hide-input"]
columns = {"posterior 1": posterior, "g 1": g, "posterior 2": posterior / 2, "g 2": g_second}
table(
    pd.DataFrame(columns),
    index=False,
    caption=f"Posteriors and simulated label rates $g$ in population 1 (γ = {gamma}) and "
    f"population 2 (γ = {2 * gamma}).",
)
note(prior=posterior.mean(), half_prior=posterior.mean() / 2, max_prior=g.mean() / g.max())

# %% tags=["remove-cell"]
assert np.allclose(g, g_second, atol=0.01)
assert abs(g.mean() / g.max() - posterior.mean()) < 0.01

# %% [markdown]
# The class priors are {{ prior:.3f }} and {{ half_prior:.3f }}, yet the labels look the same. The
# upper bound, estimated as {{ max_prior:.3f }}, is right for the first population, which has a
# document that is certainly positive. {doc}`The next chapter </book/later/class_prior>` makes that
# an assumption.
#
# The *ranking* by posterior is identifiable, since it is the ranking by $g$. So is any classifier's
# recall, since $P$ is a random sample of the positives. Precision, in general, is not.
#
# (theory-proper-losses)=
# ## Proper losses
#
# Which losses recover $g$? Let a prediction $q$ cost $\ell_+(q)$ on a labelled document and
# $\ell_-(q)$ on an unlabeled one. The loss is **strictly proper** if, for every $g$, the
# *conditional risk*
#
# $$
# g\,\ell_+(q) + (1-g)\,\ell_-(q)
# $$
#
# is least only at $q = g$.
#
# ```{prf:theorem} Population minimisers
# :nonumber:
#
# Assume SCAR, and minimise the risk of $P$ against $U$ over all functions.
#
# 1. A strictly proper loss, such as the log loss, gives $\gamma \Pr[y=1 \mid x]$.
# 2. The hinge loss, with weight $j$ on $P$, gives the score $+1$ where $g(x) > 1/(1+j)$, and $-1$
#    where $g(x) < 1/(1+j)$.
# ```
#
# *Proof.* We may minimise at each $x$ separately, so the first claim is the definition. The log
# loss qualifies: its conditional risk has the derivative $(q-g)/(q(1-q))$, which changes sign at
# $g$. The hinge's is linear for scores in $[-1, 1]$, with slope $1 - (1+j)g$, and is no lower
# outside. So the slope's sign selects an end. ∎
#
# We minimise each empirical risk on the first population's labels, by exhaustive search.

# %%
q = np.linspace(0.001, 0.999, 999)
f = np.linspace(-2, 2, 401)
hinge_positive, hinge_negative = np.maximum(0, 1 - f), np.maximum(0, 1 + f)
losses = {
    "log": (q, -np.log(q), -np.log(1 - q)),
    "hinge, j = 1": (f, hinge_positive, hinge_negative),
    "hinge, j = 2/γ − 1": (f, (2 / gamma - 1) * hinge_positive, hinge_negative),
}
minimisers = {
    name: grid[(np.outer(g, positive_loss) + np.outer(1 - g, negative_loss)).argmin(axis=1)]
    for name, (grid, positive_loss, negative_loss) in losses.items()
}

# %% tags=["hide-input"]
table(
    pd.DataFrame({"posterior": posterior} | minimisers),
    index=False,
    caption=f"The prediction that minimises each loss of $P$ against $U$, with γ = {gamma}.",
)

# %% tags=["remove-cell"]
expected = [gamma * posterior, [-1] * 4, np.sign(posterior - 0.5)]
assert np.allclose(list(minimisers.values()), expected, atol=0.01)

# %% [markdown]
# The log loss keeps the order. The plain hinge is constant when $\gamma < ½$, which is
# {doc}`why the SVM failed </book/methods/problem>`. With $j = 2/\gamma - 1$ it gives the Bayes
# classifier. But that weight needs $\gamma$: no loss avoids the identifiability theorem.
#
# (theory-em)=
# ## EM by Jensen's inequality
#
# Naive Bayes with parameters $\theta$ gives a document $d$ and a class $c$ the probability
# $\Pr(d, c)$. With Lidstone smoothing $\lambda > 0$, the **log posterior** of $\theta$ is, up to a
# constant,
#
# $$
# \begin{aligned}
# J(\theta) = {} & \sum_d \log \sum_c \Pr(d, c) \\
# & + \lambda \sum_{t, c} \log \Pr(x_t \mid c).
# \end{aligned}
# $$
#
# The first line is the log likelihood. For a document of $P$ or $RN$, its inner sum covers only the
# assigned class. The second line is the log density of a Dirichlet prior.
#
# ```{prf:theorem} Monotonicity of EM
# :nonumber:
#
# If one E step and one M step take $\theta$ to $\theta'$, then $J(\theta') \ge J(\theta)$.
# ```
#
# *Proof.* Let $q_d(c)$ be the soft labels that the E step computes from $\theta$. The logarithm is
# concave, so for any parameters Jensen's inequality gives
#
# $$
# \begin{aligned}
# & \log \sum_c q_d(c) \frac{\Pr(d, c)}{q_d(c)} \\
# & \quad \ge \sum_c q_d(c) \log \frac{\Pr(d, c)}{q_d(c)}.
# \end{aligned}
# $$
#
# Substituting the right side into $J$ gives a lower bound $B$, the **evidence lower bound**. At
# $\theta$ the ratio is the same for every class, so $B(\theta) = J(\theta)$.
#
# Up to a constant, $B$ is a sum of terms $\sum_k n_k \log \theta_k$, one for each distribution in
# the model. The $n_k$ are soft counts, plus $\lambda$ for words. Such a term is greatest at
# $\theta_k \propto n_k$, which is the M step. Hence
#
# $$
# J(\theta') \ge B(\theta') \ge B(\theta) = J(\theta). \quad ∎
# $$
#
# The model need not be true, so we check both inequalities on random word counts.

# %%
rng = np.random.default_rng(seed)
in_p, in_rn = np.arange(20) < 3, np.arange(20) >= 17
is_allowed = np.column_stack([~in_p, ~in_rn])  # columns: negative, positive


def run_em_step(counts, soft_labels, smoothing=1):
    """Run an M step and an E step. Return the soft labels, log likelihood, J and B."""
    log_probs = np.log(word_probabilities(counts, soft_labels, smoothing))
    log_joint = counts @ log_probs.T + np.log(class_priors(soft_labels))
    masked = np.where(is_allowed, log_joint, -np.inf)
    log_likelihood, log_prior = logsumexp(masked, axis=1).sum(), smoothing * log_probs.sum()
    lower_bound = (soft_labels * log_joint - xlogy(soft_labels, soft_labels)).sum() + log_prior
    return softmax(masked, axis=1), log_likelihood, log_likelihood + log_prior, lower_bound


history = np.zeros((100, 10, 3))  # corpus, iteration, objective
for corpus_index in range(100):
    counts = rng.poisson(rng.exponential(size=(20, 8)))
    soft_labels = hard_memberships(in_p, in_rn)
    for iteration in range(10):
        soft_labels, *objectives = run_em_step(counts, soft_labels)
        history[corpus_index, iteration] = objectives

L, J, B = history.T
assert (J[1:] >= B[1:] - 1e-9).all() and (B[1:] >= J[:-1] - 1e-9).all()

# %% tags=["remove-cell"]
n_decreasing = (np.diff(L, axis=0) < -1e-6).any(axis=0).sum()
assert n_decreasing > 0
note(n_decreasing=n_decreasing, n_corpora=len(history))

# %% [markdown]
# $J$ never falls. The log likelihood alone falls at some iteration in {{ n_decreasing }} of the
# {{ n_corpora }} corpora. The theorem promises neither a global maximum nor
# {doc}`a better F1 score </book/methods/em>`.
#
# (theory-conformal)=
# ## Spies as conformal prediction
#
# **Split conformal prediction** fits a model, scores a separate *calibration set*, and takes a
# quantile of those scores as a threshold. Its guarantee needs **exchangeability**: every ordering
# of the calibration scores and a test score is equally likely.
#
# The spies are a calibration set, but they are not held out: the model is fitted with them in $U$.
# So are the hidden positives, and that symmetry is enough.
#
# ```{prf:theorem} False negative rate of the spy threshold
# :nonumber:
#
# Let $P$ be a uniformly random subset of the positives (SCAR), and draw $n$ spies $S$ uniformly
# from $P$. Compute scores from $P - S$ and $U \cup S$, without using which documents are spies. Let
# $RN$ be the documents of $U$ that score strictly below the $(m+1)$th lowest spy, for a fixed
# $m < n$.
#
# The expected fraction of the hidden positives in $RN$ is at most $(m+1)/(n+1)$, with equality if
# no scores tie.
# ```
#
# *Proof.* Condition on the documents, their classes, $P - S$ and all scores. Then $S$ is still a
# uniformly random subset of the positives in $U \cup S$. Add one hidden positive, chosen at random.
# It is equally likely to be any of these $n + 1$ documents, so its rank among them is uniform, with
# ties broken at random. It lands in $RN$ only if it has one of the lowest $m + 1$ ranks. Without
# ties, the converse holds too. ∎
#
# Does the symmetry matter? On synthetic documents, we train with and without the spies in $U$. We
# apply each threshold to the hidden positives, and to new ones that training never saw.

# %%
rng = np.random.default_rng(seed)
n, m, n_hidden = 19, 3, 60
topics = rng.dirichlet(np.full(300, 5), size=2)  # two similar word distributions
roles = np.repeat(["labelled", "spy", "hidden", "new", "negative"], [40, n, n_hidden, 60, 100])
designs = {"spies in U": roles != "new", "spies held out": ~np.isin(roles, ["new", "spy"])}

records = []
for _ in range(400):
    counts = rng.poisson(30 * topics[(roles != "negative").astype(int)])
    for design, in_training in designs.items():
        scores = initial_em(counts[in_training], roles[in_training] == "labelled").scores(counts)
        is_below = scores < spy_threshold(scores[roles == "spy"], m / n)
        records.append((design, *(is_below[roles == role].mean() for role in ("hidden", "new"))))

fnr = pd.DataFrame(records, columns=["design", "hidden", "new"]).set_index("design")

# %% tags=["hide-input"]
mean_fnr = fnr.groupby("design", sort=False).mean().rename_axis(None)
table(
    mean_fnr,
    caption="Fraction of the hidden and of the new positives below the spy threshold, in 400 "
    f"simulations. Exchangeability predicts {(m + 1) / (n + 1):.2f}.",
)

# %% [markdown]
# The formula holds on the diagonal, where spies and positives are treated alike. Training on a
# document as a negative tends to lower its score. So held-out spies set too high a threshold for
# the hidden positives, and spies in $U$ set a conservative one for new documents.
#
# The theorem gives a mean. Without ties, counting the orderings shows that the *number* lost is
# beta-binomial, with parameters $m + 1$ and $n - m$. As in split conformal prediction
# {cite:p}`marques2023`, the distribution does not depend on the model.

# %% tags=["hide-input"]
n_lost = (n_hidden * fnr.loc["spies in U", "hidden"]).round()
support, distribution = np.arange(n_hidden + 1), betabinom(n_hidden, m + 1, n - m)
figure, ax = subplots(height=2.6)
ax.hist(n_lost, support - 0.5, density=True, color=HIDDEN, label="simulation")
ax.plot(support, distribution.pmf(support), color="black", label="beta-binomial")
ax.set(xlabel="hidden positives in RN", ylabel="probability", xlim=(-1, 45))
ax.legend()
show(
    figure,
    alt="A wide, right-skewed histogram follows the beta-binomial curve.",
    caption=f"How many of {n_hidden} hidden positives the spy threshold loses, with {n} spies and "
    f"$m = {m}$, in 400 simulations.",
)
note(low=distribution.ppf(0.05), high=distribution.ppf(0.95), mean=distribution.mean())

# %% tags=["remove-cell"]
deviation = mean_fnr.to_numpy() - (m + 1) / (n + 1)
assert np.abs(deviation.diagonal()).max() < 0.02
assert deviation[0, 1] < -0.05 and deviation[1, 0] > 0.05
empirical_cdf = (n_lost.to_numpy()[:, None] <= support).mean(axis=0)
assert np.abs(empirical_cdf - distribution.cdf(support)).max() < 0.08

# %% [markdown]
# The mean is {{ mean:.0f }}, but the central 90% of runs lose between {{ low:.0f }} and
# {{ high:.0f }}. A better classifier cannot narrow that range. More spies can.
#
# ## Check your understanding
#
# ```{question}
# One classifier memorises $P$ and rejects everything else. Why does the error bound not make it
# accurate?
#
# - [ ] It accepts too much of $U$.
#
#   It accepts almost none.
# - [x] $\mathcal{F}$ must be fixed before $P$ is drawn.
#
#   A class that can memorise any $P$ is so large that the bound is vacuous.
# ```
#
# ```{question}
# You replace the spy method's scores by random numbers. Does its theorem still hold?
#
# - [x] Yes.
#
#   It limits the positives lost. It does not promise that $RN$ contains many negatives.
# - [ ] No, the scores must separate the classes.
#
#   The proof uses only symmetry.
# ```
#
# ## What to remember
#
# - With limited capacity, $P$ controls the false negatives, and then $U$ controls the false
#   positives.
# - Under SCAR, PU data identify the ranking, which a proper loss recovers, but only an interval for
#   the class prior.
# - EM never lowers the log posterior.
# - The spy threshold's guarantee needs spies and hidden positives to be exchangeable.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# Pencil: the precision
#
# Under SCAR, 10% of the documents are labelled, and $\Pr[s=1 \mid x]$ has the maximum 0.4. A
# classifier has recall 0.8, and accepts 25% of all documents. What can its precision be?

# %% [markdown] tags=["solution"]
# The class prior lies between 0.1 and $0.1/0.4 = 0.25$. By Bayes' rule the precision is
# $0.8\pi/0.25$, so anything from 0.32 to 0.8.

# %% [markdown] tags=["exercise"]
# Code: is it proper?
#
# `loss(q, s)` is the loss of the predictions `q` for the label `s`, 0 or 1. Write
# `minimise_risk(loss, g, grid)`: the value in `grid` with the least expected loss when
# $\Pr[s=1] = g$. Are the squared and the absolute error proper?


# %% tags=["solution"]
def minimise_risk(loss, g, grid):
    # BEGIN SOLUTION
    return grid[np.argmin(g * loss(grid, 1) + (1 - g) * loss(grid, 0))]
    # END SOLUTION


# %% [markdown] tags=["solution"]
# The squared error is least at the mean, $g$, so it is proper. The absolute error is least at the
# median, 0 or 1, so it is not.

# %% tags=["check"]
grid, hint = np.linspace(0, 1, 101), "weight loss(grid, 1) by g and loss(grid, 0) by 1 - g"
for rate in (0.2, 0.7):
    assert np.isclose(minimise_risk(lambda q, s: (q - s) ** 2, rate, grid), rate), hint
    assert minimise_risk(lambda q, s: abs(q - s), rate, grid) == round(rate), hint

# %% [markdown] tags=["exercise"]
# Code: lose nothing
#
# The threshold is the lowest score of `n_spies` spies. They are exchangeable with `n_hidden` hidden
# positives, and no scores tie. Write `compute_no_loss_probability`: the probability that no hidden
# positive scores below the threshold.


# %% tags=["solution"]
def compute_no_loss_probability(n_spies, n_hidden):
    # BEGIN SOLUTION
    return n_spies / (n_spies + n_hidden)  # the lowest score must belong to a spy
    # END SOLUTION


# %% tags=["check"]
for n_spies, n_hidden in [(1, 3), (19, 60)]:
    actual = compute_no_loss_probability(n_spies, n_hidden)
    hint = "consider which document has the lowest score"
    assert np.isclose(actual, betabinom.pmf(0, n_hidden, 1, n_spies)), hint

# %% [markdown] tags=["exercise"]
# Open: tuning on the spies
#
# You try many smoothing values, and keep the one under which the spies rank highest. Does the spy
# threshold keep its guarantee?

# %% [markdown] tags=["solution"]
# No. The scores now depend on which documents are spies, so exchangeability fails. Expect to lose
# more hidden positives than predicted. Use separate spies for model selection.
