"""How many unsound drafts get past mining's check, and how many sound ones it costs."""

from prism_local import Analyzer
from prism_local.mining.check import DraftCheck
from prism_local.mining.prompt import Draft
from prism_train.data.files import read_labels
from prism_train.figures import Blocks, share, table

FAULTS = ("swapped", "agreeing", "garbled")


def mining_figures(analyzer: Analyzer) -> Blocks:
    check = DraftCheck(analyzer.reader, analyzer.embedder)

    def passing(rows: list[dict[str, str]]) -> list[dict[str, str]]:
        return [row for row in rows if not check.fault(Draft(row["name"], row["left"], row["right"]))]

    drafts = read_labels("mined-drafts.tsv")
    unseen = [row for row in read_labels("checks/unseen-topics.tsv") if row["split"] == "test"]
    aside = f"Of {len(unseen)} sound, model-written topics on issues that the default pack lacks, it keeps"
    version = f"Model `{analyzer.versions['prism']}`."
    return {"mining": f"{kept_table(drafts, passing(drafts))}\n\n{aside} {len(passing(unseen))}. {version}"}


def kept_table(drafts: list[dict[str, str]], kept: list[dict[str, str]]) -> str:
    def row(name: str, rows: list[dict[str, str]]) -> list[object]:
        labels = [row["label"] for row in rows]
        return [name, *map(labels.count, ("sound", *FAULTS)), share(label in FAULTS for label in labels)]

    held_out, kept_of_those = ([row for row in rows if row["split"] == "test"] for rows in (drafts, kept))
    rows = [
        row("All", drafts),
        row("Kept", kept),
        row("The half that did not shape the rule", held_out),
        row("Kept of that half", kept_of_those),
    ]
    return table(["Drafts", "Sound", *map(str.capitalize, FAULTS), "Unsound"], rows)
