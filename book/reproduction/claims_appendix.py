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
# # Appendix: all claims and their evidence
#
# This appendix tests all {{ claim_count }} empirical claims of the two papers. Each is paraphrased,
# written as code, and judged by that code.
#
# ## How a claim is tested
#
# A claim becomes one or more *checks*. A check is a quantity, usually a difference in F1 score, and
# the range in which the claim puts it. The check is *met* if its 95% confidence interval lies
# inside the range, *contradicted* if it lies outside, and otherwise *undecided*.
#
# - Two methods are compared on the same topics, splits and labels. A pair of runs is dropped if
#   either value is undefined, as the precision of an empty set is.
# - A claim about a range of γ or $k$, the label frequency, is checked at each
#   value, unless it says "on average".
# - "The best" is checked against every other method.
#
# We ask three questions.
#
# Does it *replicate*?
# : Does the claimed direction hold again on the paper's own topics? The interval is over five
#   seeds.
#
# Is the *effect size* as published?
# : It is *consistent* if the interval over seeds contains the published value. Otherwise the
#   reproduced effect is *smaller*, *larger* or *reversed*. If no value is published, an interval
#   within ±{{ tie_margin }} is marked *negligible*, since Liu 2011 treats that as a tie.
#
# Does it *generalise*?
# : Should you expect the direction on other topics of the same kind? This asks more than the
#   authors claimed. The interval is over topics. For the main comparisons, Reuters also has its
#   next {{ extra_topic_count }} topics, with {{ extra_seed_count }} seeds.
#
# | Verdict | The claim's checks |
# |---|---|
# | yes | All are met. |
# | undecided | None is contradicted, but some are undecided. |
# | in part | Some are met, and some are contradicted. |
# | no | Some are contradicted, and none is met. |
# | depends on interpretation | One is met under one interpretation, contradicted under another. |
#
# Table: The verdict on a claim, from the outcomes of its checks.
#
# The first four verdicts refer to the matched interpretation. A claim is also tested under each
# {doc}`alternative <readings>` that affects it and has the necessary runs.
#
# ```{admonition} Limits of these tests
# :class: warning
#
# Where a paper says "comparable" or "slightly", we usually allow {{ equivalence_margin }} in F1
# score. Such margins are our judgement. Those of 2003-1 and 2003-15 were set in the paper's favour
# after we saw the runs. We had also seen them when we chose which claims are "on average".
#
# The intervals are not corrected for multiple comparisons, so a few checks may be contradicted by
# chance. A published value has its own sampling error, which the papers do not report. So "smaller"
# or "larger" can mean little: compare the numbers.
#
# A check that the paper's own table fails is shown, but *not counted*. We do not test one remark of
# Liu 2011 §4.2, that supervised feature selection did badly, because it names no method.
# ```
#
# ## The verdicts

# %% tags=["hide-input"]
import inspect
from collections import Counter

import pandas as pd
from IPython.display import Markdown, display

from pu_lib.experiments.papers.claims import (
    MATCHED,
    QUESTIONS,
    count_verdicts,
    evaluate_claims,
    load_all_seeds,
)
from pu_lib.experiments.papers.claims.checks import EQUIVALENCE_MARGIN, TIE_MARGIN
from pu_lib.plots import note, table, table_chooser
from pu_lib.plots.results import CORPUS_NAMES

MAX_ROW_COUNT = 18  # A longer table shows only the checks that are closest to failing.
MIN_ROW_COUNT = 6

findings = evaluate_claims()
extra_runs = load_all_seeds("more-topics-2003")
PAPER_TOPIC_COUNTS = {"Reuters": 10, "Newsgroups": 20, "Both corpora": 30}


def select_findings(paper):
    return [finding for finding in findings.values() if finding.claim.paper == paper]


def get_corpus_name(evidence):
    return CORPUS_NAMES.get(evidence.corpus, "Both corpora").partition(",")[0]


def describe_topics(evidence, check):
    """Name the topics of ``check``. Only a check over topics can include additional ones."""
    corpus = get_corpus_name(evidence)
    if check is evidence.generalises:
        topic_count = check.values.count()
    else:
        topic_count = PAPER_TOPIC_COUNTS[corpus]
    return f"{'top' if corpus == 'Reuters' else 'all'}\xa0{topic_count}\xa0topics"


def describe_effect_sizes(finding):
    counts = Counter(each.effect_size for each in finding.matched_evidence if each.is_counted)
    parts = [f"{count}\xa0{name}" for name, count in counts.most_common() if name]
    return f"{', '.join(parts)}, of\xa0{counts.total()}" if parts else "not published"


def format_evidence(evidence):
    claimed_range = evidence.replicates.claimed_range.replace(" ", "\xa0")
    quantity = f"{get_corpus_name(evidence)}: {evidence.replicates.description}"
    row = {
        "check": f"{quantity}; claimed {claimed_range}",
        "published": str(evidence.published.confidence_interval) if evidence.is_published else "–",
    }
    for heading, question in zip(["over seeds", "over topics"], QUESTIONS, strict=True):
        check = getattr(evidence, question)
        outcome = check.get_outcome() if evidence.is_counted else "not counted"
        interval = str(check.confidence_interval).replace(" ", "\xa0")
        row[heading] = f"{outcome}, {describe_topics(evidence, check)} {interval}"
    return row | {"effect size": evidence.effect_size or "–"}


def is_met(evidence):
    return evidence.replicates.get_outcome() == evidence.generalises.get_outcome() == "met"


def make_evidence_table(evidence):
    if len(evidence) > MAX_ROW_COUNT:
        evidence = sorted(evidence, key=lambda each: (is_met(each), each.replicates.bound_distance))
        evidence = evidence[: max(MIN_ROW_COUNT, sum(not is_met(each) for each in evidence))]
    return pd.DataFrame(map(format_evidence, evidence))


def show_verdicts(paper):
    lines = ["| Claim | Replicates | Effect size of its checks | Generalises |", "|-|-|-|-|"]
    for finding in select_findings(paper):
        identifier = finding.claim.identifier
        replicates, generalises = map(finding.get_verdict, QUESTIONS)
        claim = f'<a href="#claim-{identifier}">{identifier}</a> {finding.claim.statement}'
        lines.append(
            f"| {claim} | {replicates} | {describe_effect_sizes(finding)} | {generalises} |"
        )
    lines += ["", f"Table: The verdict on each claim of {paper}."]
    display(Markdown("\n".join(lines)))


def format_verdicts(finding, interpretation=None):
    return " ".join(
        f"{question.capitalize()}: **{finding.get_verdict(question, interpretation)}**."
        for question in QUESTIONS
    )


def show_evidence(paper):
    for finding in select_findings(paper):
        claim, evidence = finding.claim, finding.evidence_by_interpretation
        anchor = f'<span id="claim-{claim.identifier}"></span>'
        lines = [f"{anchor}**{claim.identifier}. {claim.statement}** ({claim.section})\n"]
        lines.append(f"{format_verdicts(finding)} {claim.table_discrepancy}")
        if len(finding.matched_evidence) > MAX_ROW_COUNT:
            lines.append(f"Of its {len(finding.matched_evidence)} checks, those not shown are met.")
        verdicts = {name: format_verdicts(finding, name) for name in evidence}
        if set(verdicts.values()) != {format_verdicts(finding)}:
            lines += ["", *(f"- *{name}.* {text}" for name, text in verdicts.items())]
        display(Markdown("\n".join(lines)))
        tables = {name: make_evidence_table(rows) for name, rows in evidence.items()}
        caption = f"The checks of claim {claim.identifier}, with 95% intervals."
        options = {"index": False, "download": f"claim-{claim.identifier}", "caption": caption}
        if len(tables) > 1:
            table_chooser(tables, label="Interpretation", **options)
        else:
            table(tables[MATCHED], **options)
        source = inspect.getsource(claim.criterion)
        code = f"```python\n{source[source.index('def ') :]}```"
        display(Markdown(f"<details><summary>The criterion</summary>\n\n{code}\n\n</details>"))


all_evidence = pd.DataFrame(
    {"claim": finding.claim.identifier, "interpretation": name, **format_evidence(each)}
    for finding in findings.values()
    for name, evidence in finding.evidence_by_interpretation.items()
    for each in evidence
)
table(
    count_verdicts(findings.values()).reset_index(),
    index=False,
    caption="The number of claims with each verdict. The CSV file has every check of every claim. "
    "A verdict needs all five seeds, so a build that has fewer reads the recorded runs.",
    download="claims-evidence",
    data=all_evidence,
)
note(
    claim_count=len(findings),
    equivalence_margin=EQUIVALENCE_MARGIN,
    tie_margin=TIE_MARGIN,
    extra_topic_count=extra_runs["topic"].nunique(),
    extra_seed_count=extra_runs["seed"].nunique(),
)

# %% [markdown]
# ### Liu 2003
#
# The methods are named as in {doc}`two_step`.

# %% tags=["hide-input"]
show_verdicts("Liu 2003")


def find_check(name, corpus, description, interpretation=MATCHED):
    """Return the check over seeds of criterion ``name`` whose description ends as given."""
    (check,) = [
        each.replicates
        for each in findings[name].evidence_by_interpretation[interpretation]
        if get_corpus_name(each) == corpus and each.replicates.description.endswith(description)
    ]
    return check


first_em_step = find_check("check_em_degradation", "Newsgroups", "iteration 2, γ = 0.1")
note(em_gain=-first_em_step.confidence_interval.mean)

# %% tags=["remove-cell"]
assert first_em_step.get_outcome() == "contradicted"

# %% [markdown]
# One check is contradicted by a wide margin: on Newsgroups at γ = 0.1, the second iteration of EM
# is *better* than the first, by {{ em_gain }}.
#
# ### Liu 2011
#
# GP, PP, SN, RN and PN are {doc}`MLEL's levels </book/methods/levels>`. "PP unweighted" gives PP
# the penalty of GP.

# %% tags=["hide-input"]
show_verdicts("Liu 2011")

feature_evidence = findings["check_mlel_feature_gain"].matched_evidence
note(
    max_feature_gain=max(each.replicates.confidence_interval.mean for each in feature_evidence),
    min_published_gain=min(each.published.confidence_interval.mean for each in feature_evidence),
)

# %% tags=["remove-cell"]
assert [each.effect_size for each in feature_evidence] == ["smaller"] * 4
assert findings["check_mlel_feature_gain"].get_verdict("replicates") == "undecided"
assert find_check("check_pn_gain", "Newsgroups", "k = 0.2").get_outcome() == "contradicted"

# %% [markdown]
# The direction of 2011-1 is undecided, but the size is not. All four published gains lie above the
# reproduced intervals. The smallest of them is {{ min_published_gain:.3f }}, and the largest
# reproduced gain is {{ max_feature_gain:.3f }}. {doc}`mlel_tables` explains the levels' precision
# (2011-3), and {doc}`mlel_figures` the effect of PN (2011-11).
#
# ## The evidence for Liu 2003
#
# In a criterion's code, `scores` holds the runs on one corpus.

# %% tags=["hide-input"]
show_evidence("Liu 2003")

# %% [markdown]
# ## The evidence for Liu 2011

# %% tags=["hide-input"]
show_evidence("Liu 2011")
