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
# # From your files to a ranked list
#
# You have a few dozen relevant documents, the *examples*, and a collection that you have not read.
# In 15 minutes you will rank the collection, and measure the result. You need no earlier chapter,
# only {doc}`pu-lib installed </book/course/start>`.
#
# Work in an empty directory. Type the lines that begin with `$` in a terminal, and the rest in one
# Python session.
#
# ## 1. Prepare the files
#
# Each input can be a directory of text files, a table, or {doc}`a database export
# </book/reference/find>`. We use SciPy's documentation. Every tenth page on statistics is an
# example, and all the other pages go in a table.

# %%
from pathlib import Path

import numpy as np
import pandas as pd

from pu_lib.datasets import load_scipy

corpus = load_scipy()
is_relevant = corpus.topics["stats"]  # true labels, used only to simulate the answers in step 4
positive_indices = np.flatnonzero(is_relevant)[::10]

positives_directory = Path("example_pages")
positives_directory.mkdir(exist_ok=True)
for index in positive_indices:
    (positives_directory / f"{index}.txt").write_text(corpus.texts[index], encoding="utf-8")

documents = pd.DataFrame({"id": range(len(corpus.texts)), "text": corpus.texts})
unlabeled = documents.drop(positive_indices)
unlabeled.to_csv("pages.csv", index=False)

# %% [markdown]
# ## 2. Run one command
#
# ```console
# $ pu-lib find example_pages pages.csv -o ranked_pages.csv
# ```

# %% tags=["remove-input"]
import subprocess
import sys
import textwrap

from pu_lib.metrics import confusion
from pu_lib.plots import HIDDEN, NEGATIVE, note, show, subplots


def run_command(command):
    arguments = [sys.executable, "-m", "pu_lib", *command.split()[1:]]
    process = subprocess.run(arguments, capture_output=True, text=True, check=True)
    for line in process.stderr.splitlines():
        if not line.startswith("Compiling"):  # printed only when the numba cache is cold
            print(textwrap.fill(line, 84, subsequent_indent="    ", break_on_hyphens=False))


run_command("pu-lib find example_pages pages.csv -o ranked_pages.csv")

# %% [markdown]
# Check the counts and the text column in the first lines; `--column` selects another. The next
# lines report the {doc}`preprocessing <messy_piles>`.
#
# The *shortlist* is the documents classified as positive. Its *recall* is the fraction of all
# relevant documents that it contains, and its *precision* is the fraction of it that is relevant.
# Examples alone measure neither: they include no negative, and may cover only part of the topic.
# So for now the summary gives an upper bound, or "not measured yet".
#
# ## 3. Inspect the ranking
#
# `ranked_pages.csv` has your rows, best first, with some new columns.

# %%
ranked = pd.read_csv("ranked_pages.csv", keep_default_na=False)
print(ranked[["id", "score", "positive", "words"]].iloc[[0, 1, 2, -1]])

# %% [markdown]
# `positive` marks the shortlist, and `words` lists what raised each score. If you see a signature
# or a date there, the model has learnt the examples' source instead of their topic.
#
# ## 4. Answer fifty rows
#
# The `ask` column marks a stratified random sample of fifty rows, denser near the top. Open the
# file in a spreadsheet, read those documents, and type yes, no or maybe under `answer`. Here
# `is_relevant` simulates the reader.

# %%
is_requested = ranked["ask"]
ranked.loc[is_requested, "answer"] = np.where(is_relevant[ranked["id"][is_requested]], "yes", "no")
ranked.to_csv("ranked_pages.csv", index=False)

# %% [markdown]
# Pass that file back as the collection, and save the model for step 6.
#
# ```console
# $ pu-lib find example_pages ranked_pages.csv -o ranked_pages.csv --save-model stats.json
# ```

# %% tags=["remove-input"]
run_command(
    "pu-lib find example_pages ranked_pages.csv -o ranked_pages.csv --save-model stats.json"
)

# %% [markdown]
# The command first copied your file to `.pu-lib-backups`.
#
# The ranking has learnt from the answers, precision and recall have 90% confidence intervals, and
# each row has a `probability`. We know the true labels, so we can check them.

# %% tags=["hide-input"]
reranked = pd.read_csv("ranked_pages.csv", keep_default_na=False)
unanswered = reranked[(reranked["answer"] == "") & (reranked["note"] == "")]
y_true, ranks = is_relevant[unanswered["id"]], np.arange(1, len(unanswered) + 1)
test_metrics = confusion(y_true, unanswered["positive"])
n_shortlisted = int(unanswered["positive"].sum())

figure, ax = subplots(height=3.2)
ax.plot(ranks, y_true.cumsum(), color=HIDDEN, label="actual")
ax.plot(ranks, unanswered["probability"].cumsum(), "k--", linewidth=1.2, label="predicted")
ax.plot(ranks, ranks * y_true.mean(), color=NEGATIVE, label="random order")
ax.axvline(n_shortlisted, color=NEGATIVE, linestyle=":", label="end of the shortlist")
ax.set(xlabel="unread documents, in rank order", ylabel="positives found")
ax.legend(loc="lower right")
show(
    figure,
    alt="Most positives are on the shortlist, about as many as predicted.",
    caption="Cumulative positives in the ranking after fifty answers: the actual count, and the "
    "sum of the predicted probabilities.",
)

# %% [markdown]
# The shortlist's true precision is {{ precision:.0% }} and its recall {{ recall:.0% }}, both inside
# the intervals. If you must find nearly everything, keep answering from the top and rerun the
# command, until the summary says that you can stop. {doc}`review` does so on a harder collection.
#
# ## 5. Use it from Python
#
# {func}`~pu_lib.find` takes two lists of strings, and gives the same ranking. The ranking and the
# answers are indexed by position in the collection.

# %%
from pu_lib import find

positives = [corpus.texts[index] for index in positive_indices]
ranking = find(positives, unlabeled["text"])

ids = unlabeled["id"].to_numpy()
answers = {index: is_relevant[ids[index]] for index in ranking.index[ranking["ask"]]}
ranking = find(positives, unlabeled["text"], answers=answers)
print(np.round(ranking.attrs["precision_interval"], 2), ranking.attrs["can_stop"])

# %% tags=["remove-cell"]
assert ids[ranking.index].tolist() == reranked["id"].tolist()
for name, true_value in [("precision", test_metrics.precision), ("recall", test_metrics.recall)]:
    low, high = ranking.attrs[f"{name}_interval"]
    assert low <= true_value <= high
note(precision=test_metrics.precision, recall=test_metrics.recall)

# %% [markdown]
# ## 6. Score new documents
#
# Step 4 saved the model; from Python, pass `save_model="stats.json"`. The file is plain data, so
# loading it runs no code. It lists the words of your collection that affect a score.

# %%
from pu_lib import load_model

new_documents = [
    "Design a lowpass filter with a given cutoff frequency.",
    "Test the null hypothesis that two samples come from the same distribution.",
]
Path("arrivals.txt").write_text("\n".join(new_documents), encoding="utf-8")

scored = load_model("stats.json").rank(new_documents)
print(scored[["probability", "words"]].round(2))

# %% tags=["remove-cell"]
assert scored.index[0] == 1
run_command("pu-lib score stats.json arrivals.txt -o scored.csv")

# %% [markdown]
# The sentence on statistics, at position 1, ranks first. The same works from the shell:
#
# ```console
# $ pu-lib score stats.json arrivals.txt -o scored.csv
# ```
#
# The probabilities hold for documents from the collection's source. For another source, run `find`
# again and answer fifty more rows.
#
# ## Troubleshooting
#
# | Symptom | Remedy |
# |---|---|
# | `words` is off topic | Use another column, or answer no to a few such rows |
# | One subtopic, as from a keyword search | Answer the rows marked `ask`, or vary the examples |
# | The shortlist is empty | There may be no positives. Answer the rows marked `ask` |
# | A good ranking, but a poor shortlist | Answer the rows marked `ask`, or set your own threshold |
# | Texts too short to share words | Try {doc}`PUClassifier <pu_classifier>` on embeddings |
#
# Table: Common faults of a ranking, and their remedies.
