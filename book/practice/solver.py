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
# # The SVM solver
#
# Biased-SVM's grid search fits 620 SVMs, and the tables in this book need over a million. How can a
# laptop fit them in minutes?
#
# ```{admonition} Goals
# :class: tip
# In 30 minutes you will write a dual coordinate descent solver, stop it by the duality gap, and see
# why sixteen problems cost little more than one. It builds on {doc}`/book/methods/iterated_svm`.
# ```

# %% tags=["parameters"]
seed = 0

# %% tags=["hide-input"]
import numpy as np
import pandas as pd
from sklearn.svm import SVC

from pu_lib import WeightedSVM
from pu_lib.experiments.engine.store import get_recorded_directory
from pu_lib.experiments.lessons import lesson
from pu_lib.plots import CYCLE, NEGATIVE, note, show, subplots, table
from pu_lib.selection import MIN_SCREENING_NONZEROS, validation_split
from pu_lib.svm.screening import ScreeningSolver
from pu_lib.svm.solver import Solver
from pu_lib.weighting import Documents

# %% [markdown]
# ## The weighted SVM
#
# Give each row $x_i$ a label $y_i = \pm 1$ and a cost $C_i \ge 0$, and minimise
#
# $$
# \begin{aligned}
# L(w, b) = {} & \tfrac12 \|w\|^2 \\
# & + \sum_i C_i \max\bigl(0,\; 1 - y_i (w \cdot x_i + b)\bigr).
# \end{aligned}
# $$
#
# Biased-SVM uses two values of $C_i$, and MLEL five. A cost of 0 leaves a row out, as for
# validation. So all the SVMs for one training set share the *same matrix*.

# %%
data = lesson(seed=seed)
vectors = Documents(data.counts).vectors
y = np.where(data.labelled, 1, -1)
C = np.where(data.labelled, 3.0, 0.1)

# %% [markdown]
# ## Dual coordinate descent
#
# The optimal $w$ is $\sum_i \alpha_i y_i x_i$, where $\alpha$ maximises the dual
#
# $$
# D(\alpha) = \sum_i \alpha_i - \tfrac12 \|w\|^2,
# $$
#
# subject to $0 \le \alpha_i \le C_i$ and $s = \sum_i \alpha_i y_i = 0$. As a function of one
# $\alpha_i$, $D$ is a parabola, with slope $1 - y_i \, w \cdot x_i$ and curvature $\|x_i\|^2$. So
# we step to its maximum, clip to $[0, C_i]$, and add a multiple of $x_i$ to $w$. That touches only
# the words of one document.
#
# But the constraint $s = 0$, which comes from the bias, forbids moving one $\alpha_i$ alone. LIBSVM
# moves two, which is slow. LIBLINEAR regularises $b$, which changes the problem. We use an
# *augmented Lagrangian*: subtract $b s + \tfrac12 \rho s^2$ from $D$, and add $\rho s$ to $b$ after
# each pass. The multiplier $b$ is the bias itself.


# %%
def run_coordinate_descent(X, y, C, n_passes, rho=0.02):
    alpha, w, b, s = np.zeros(len(y)), np.zeros(X.shape[1]), 0.0, 0.0
    rng = np.random.default_rng(0)
    for _ in range(n_passes):
        for i in rng.permutation(len(y)):
            row = slice(X.indptr[i], X.indptr[i + 1])
            word_indices, x = X.indices[row], X.data[row]
            gradient = 1 - y[i] * (w[word_indices] @ x + b + rho * s)
            step = min(max(alpha[i] + gradient / (x @ x + rho), 0), C[i]) - alpha[i]
            alpha[i] += step
            w[word_indices] += step * y[i] * x
            s += step * y[i]
        b += rho * s
        yield alpha.copy(), w.copy(), b


def compute_primal(w, b):
    return w @ w / 2 + C @ np.maximum(0, 1 - y * (vectors @ w + b))


iterates = list(run_coordinate_descent(vectors, y, C, n_passes=40))
libsvm = SVC(kernel="linear", tol=1e-6).fit(vectors, y, sample_weight=C)
optimum = compute_primal(libsvm.coef_.toarray()[0], libsvm.intercept_[0])

assert np.isclose(compute_primal(*iterates[-1][1:]), optimum, rtol=1e-3)
assert np.isclose(WeightedSVM().fit(vectors, y, C).objective_, optimum, rtol=1e-3)

# %% [markdown]
# This code and the library both reach LIBSVM's optimum.
#
# ## The duality gap
#
# Any $L$ is above the optimum, and any feasible $D$ is below it. So their difference, the *duality
# gap*, bounds the error. To make $\alpha$ feasible while $s \ne 0$, we scale down the heavier
# class.


# %%
def compute_dual(alpha):
    class_sums = {label: alpha[y == label].sum() for label in (1, -1)}
    row_class_sums = np.where(y == 1, class_sums[1], class_sums[-1])
    feasible_alpha = alpha * min(class_sums.values()) / row_class_sums
    w = vectors.T @ (feasible_alpha * y)
    return feasible_alpha.sum() - w @ w / 2


primal_values = np.array([compute_primal(w, b) for _, w, b in iterates])
dual_values = np.array([compute_dual(alpha) for alpha, _, _ in iterates])
gap = (primal_values - dual_values) / primal_values

# %% tags=["hide-input"]
pass_numbers = np.arange(1, len(iterates) + 1)
figure, (objective_ax, gap_ax) = subplots(1, 2, height=3)
objective_ax.plot(pass_numbers[:12], primal_values[:12], marker="o", label="primal L")
objective_ax.plot(pass_numbers[:12], dual_values[:12], marker="s", label="dual D")
objective_ax.axhline(optimum, color=NEGATIVE, linestyle="--", label="LIBSVM's optimum")
objective_ax.set(xlabel="pass", ylabel="objective", xticks=pass_numbers[1:12:2])
objective_ax.legend()
gap_ax.semilogy(pass_numbers[:25], gap[:25], color=CYCLE[2])
gap_ax.axhline(1e-3, color=NEGATIVE, linestyle="--")
gap_ax.set(xlabel="pass", ylabel="relative gap (L − D) / L")
show(
    figure,
    alt="The primal falls and the dual rises to the optimum, and the gap falls below 0.1%.",
    caption="Convergence of dual coordinate descent: the primal and dual objectives (left), and "
    "the relative duality gap with the stopping tolerance (right).",
)

alpha = iterates[-1][0]
assert gap.min() < 1e-3
note(
    n_passes=int(np.argmax(gap < 1e-3)) + 1,
    at_bound_fraction=float(np.mean((alpha == 0) | np.isclose(alpha, C))),
    singleton_fraction=float(np.mean((data.counts > 0).sum(axis=0) == 1)),
)

# %% [markdown]
# After {{ n_passes }} passes the gap is under 0.1%, where the library stops.
#
# ## Sixteen SVMs at once
#
# A step spends most of its time fetching weights from memory. Each fetch brings a cache line of 64
# bytes: sixteen single-precision numbers, of which we use one.
#
# So we store sixteen problems' weights for a word side by side. One fetch and one vector (SIMD)
# instruction then serve all sixteen *lanes*; narrower vectors take two or four instructions. The
# lanes visit the rows in the same order, each with its own column of signed costs.

# %%
ratios = np.arange(10, 170, 10)
costs = np.where(data.labelled[:, None], 0.1 * ratios, -0.1)

solver = Solver(vectors)
scores = solver.solve(costs)

assert scores.shape == (len(y), 16)
assert np.isclose(solver.objective[ratios == 30], optimum, rtol=1e-3)

# %% [markdown]
# The lane with ratio 30 is the problem above, and has the same optimum. The inner loop uses a
# vector type that numba compiles for the host CPU:
#
# ```{literalinclude} /pu_lib/svm/kernels.py
# :pyobject: add_row
# ```
#
# Five smaller optimisations help.
#
# Shrinking
# : Here {{ at_bound_fraction:.0% }} of the $\alpha_i$ end at 0 or $C_i$. A row far from its margin
#   in every lane is skipped until the next check of the gap.
#
# Warm starts
# : Each `solve` starts from the previous $\alpha$. A grid search visits neighbouring points in
#   turn, so two or three passes often suffice.
#
# Singleton words
# : Here {{ singleton_fraction:.0% }} of the words occur in one document. They affect only that row,
#   and need no stored weight.
#
# Frequency order
# : Words are renumbered by frequency, so that common weights stay in the cache.
#
# Centring
# : A dense column, as in an embedding, has its mean removed. The unregularised bias makes that
#   exact.
#
# ## Early stopping in a grid search
#
# Model selection needs only the *signs* of the validation scores, which settle long before the gap
# closes. So each candidate gets one pass over all rows, and a few over those that moved.

# %%
is_held_out = validation_split(data.labelled, 0.3, seed)
groups = np.where(is_held_out, -1, data.labelled)  # group 0 is U, and group 1 is P
candidates = np.column_stack([np.full(16, -0.1), 0.1 * ratios])

approximate_scores = ScreeningSolver(vectors, groups, tol=1e-4).screen(candidates)
exact_scores = ScreeningSolver(vectors, groups, tol=1e-4).solve_groups(candidates)
agreement = np.mean((approximate_scores > 0) == (exact_scores > 0))

assert agreement > 0.97

# %% tags=["remove-cell"]
note(agreement=agreement, min_screening_nonzeros=MIN_SCREENING_NONZEROS)

# %% [markdown]
# The approximate and exact solutions agree on {{ agreement:.1% }} of the predictions. `BiasedSVM`
# and `MLEL` stop early on matrices with at least {{ min_screening_nonzeros:, }} non-zeros, and
# otherwise at a gap of 1%. The best candidate is refitted on all rows, to 0.1%. With few labelled
# positives, one validation prediction can change the best candidate, so an exact search often
# selects another one.
#
# Most candidates need no solve at all. If no $\alpha_i$ of $P$ has reached its cost, the bound is
# inactive, and a higher cost has the same solution. The search therefore raises $j$ for each $c$
# only until that happens, and gives the free lanes to the values of $c$ that are unfinished. An
# empty positive document is the worst case: it is misclassified at any cost, so nothing is skipped.
#
# ## Benchmarks
#
# Each speed-up is a ratio of CPU times on one core, on splits that the solver was not tuned on.
# `python -m benchmarks.speed` measures them on your machine. The baselines get every advantage:
#
# - `LinearSVC` has the loosest tolerance that matches our accuracy: in the objective for one SVM,
#   and in the validation predictions for a grid search.
# - `LogisticRegression` uses warm starts, and the baseline for Table 1 shares work between columns.
#
# `LinearSVC` regularises the bias, and each side draws its own validation set, so their
# hyperparameters and F1 scores can differ.

# %% tags=["hide-input"]
benchmarks = {
    name: pd.read_csv(get_recorded_directory().parent / "benchmarks" / f"{name}.csv")
    for name in ("ratios", "scaling", "threads", "interfaces", "formats")
}


def format_speedup(ratio):
    return f"{ratio:,.0f}×" if ratio >= 10 else f"{ratio:#.2g}×"


speedups = benchmarks["ratios"]
speedup_table = pd.DataFrame(
    {
        "task": speedups["task"],
        "baseline": speedups["baseline"],
        "data": speedups["data"].str.title(),
        "baseline (s)": speedups["baseline_seconds"].map("{:.3g}".format),
        "speed-up": speedups["ratio"].map(format_speedup),
        "accuracy": speedups["accuracy"],
    }
)
table(
    speedup_table,
    index=False,
    caption="Speed-up of `pu_lib` over scikit-learn, on "
    f"{speedups['machine'][0]}. Below 1, `pu_lib` is slower. Of two scores, its own is first.",
)

linear_svc_rows = speedups[speedups["baseline"].str.startswith("LinearSVC")]
speedups_by_task = linear_svc_rows.groupby("task")["ratio"]
assert speedups_by_task.min()["620-point search"] > speedups_by_task.max()["One SVM"] > 1
dense_speedups = speedups.set_index("task")["ratio"].filter(like="dense")
assert dense_speedups.filter(like="fit").max() < 1
note(dense_slowdown=1 / dense_speedups.filter(like="fit").min())
note(
    min_search_speedup=speedups_by_task.min()["620-point search"],
    max_single_speedup=speedups_by_task.max()["One SVM"],
)

# %% [markdown]
# The grid search is at least {{ min_search_speedup:.0f }} times as fast as with `LinearSVC`. One
# SVM gains at most {{ max_single_speedup:.1f }} times, because it fills one lane and has no warm
# start. On 384 dense LSA components, `PUClassifier` takes up to {{ dense_slowdown:.1f }} times as
# long to fit as `LogisticRegression`, since it trains sixteen classifiers in each of four rounds.
#
# This CPU has AVX2, with eight lanes, as most laptops do. We have not measured an ARM CPU.
#
# ### Scaling
#
# These documents are random passages of Newsgroups, and 1.5% are labelled.

# %% tags=["hide-input"]
scaling = benchmarks["scaling"].set_index(["task", "documents"])
seconds = scaling["seconds"].unstack().reindex(scaling.index.unique("task"))
growth_factors = (seconds / seconds.shift(axis=1)).dropna(axis=1)
largest_runs = scaling.xs(seconds.columns[-1], level="documents")
scaling_table = growth_factors.map("{:.0f}×".format).rename(columns="to {:,}".format)
scaling_table["seconds"] = largest_runs["seconds"].map("{:.3g}".format)
system_fraction = largest_runs["system_seconds"] / largest_runs["seconds"]
scaling_table["system time"] = system_fraction.map("{:.0%}".format)
scaling_table["MB added"] = largest_runs["megabytes"].map("{:,.0f}".format)
table(
    scaling_table.rename_axis(index=None, columns=None),
    caption=f"Growth of the running time with each tenfold step from {seconds.columns[0]:,} "
    "documents (best of two calls). The last three columns are for the largest "
    "size, and the last two rows are baselines.",
)

pu_lib_growth = growth_factors.drop(["SciPy: matrix times vector", "scikit-learn: LinearSVC"])
wall_seconds = benchmarks["threads"].pivot_table("seconds", index="task", columns="n_jobs")
thread_speedup = wall_seconds[1] / wall_seconds[2]
assert thread_speedup.between(1, 2).all()
note(
    min_growth=pu_lib_growth.min(axis=None),
    max_growth=pu_lib_growth.max(axis=None),
    threaded_documents=benchmarks["threads"]["documents"][0],
    search_thread_speedup=thread_speedup["620-point search"],
    classifier_thread_speedup=thread_speedup["PUClassifier"],
    find_thread_speedup=thread_speedup["Text to ranking"],
)

# %% [markdown]
# Ten times the documents take `pu_lib` {{ min_growth:.0f }} to {{ max_growth:.0f }} times as long.
# Profiles suggest three causes of factors above 10. The data outgrows the caches, which slows
# random access. New memory is slow to allocate on a virtual machine. And a larger collection has
# more near-duplicates.
#
# `BiasedSVM`, `PUClassifier` and `find` take `n_jobs`, which never changes the result. On
# {{ threaded_documents:, }} documents, two threads make them {{ search_thread_speedup:.1f }},
# {{ classifier_thread_speedup:.1f }} and {{ find_thread_speedup:.1f }} times as fast. Coordinate
# descent is sequential, and Python's global interpreter lock limits the text processing. The
# threads also share the memory bandwidth. MLEL's search is sequential, so it has no `n_jobs`.
#
# ### Time per call and per file format

# %% tags=["hide-input"]
call_seconds = benchmarks["interfaces"].pivot_table(
    "seconds", index="call", columns="input", sort=False
)
table(
    1000 * call_seconds.dropna().rename_axis(index=None, columns=None),
    digits=1,
    caption="CPU milliseconds per call on the SciPy corpus (small) and Newsgroups (large), with "
    f"compiled kernels, on {benchmarks['interfaces']['machine'][0]}.",
)
small_input_seconds = call_seconds["small"]
note(
    startup_seconds=small_input_seconds["pu-lib find"] - small_input_seconds["find"],
    first_run_seconds=small_input_seconds["pu-lib find, first run"],
)

# %% [markdown]
# From the shell, start-up and file handling add {{ startup_seconds:.1f }} seconds. The first run
# after an install also compiles the kernels, and takes {{ first_run_seconds:.1f }} seconds.

# %% tags=["hide-input"]
format_timings = benchmarks["formats"].query("input == 'large'").set_index("work")
format_timings["milliseconds"] = 1000 * format_timings["seconds"]
format_timings.index = format_timings.index.str.replace("records.", ".").rename(None)
table(
    format_timings[["records", "milliseconds", "ratio to pandas"]],
    digits=1,
    caption="Time to read or write synthetic abstracts in each format, and its ratio to the time "
    f"that pandas needs for CSV, on {format_timings['machine'].iloc[0]}.",
)

# %% [markdown]
# A directory costs most per document, since each file is opened and parsed separately. XML takes
# time in proportion to its elements: `pubmed-full.xml` adds authors, subject headings and cited
# references to each record, as an actual export does.
#
# ## Limitations
#
# Coordinate descent suits high-dimensional rows of similar length, as in text. It converges slowly
# on a few dense columns of very different scales, which you should standardise, or with huge costs
# on overlapping classes. A `ConvergenceWarning` then states the gap. In single precision, a
# tolerance below about $10^{-5}$ may be unreachable.
