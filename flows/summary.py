"""What a run tells the user at its end."""

import shlex
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from sensemill.schemas.release import Manifest, StageReport
from sensemill.schemas.tables import PUBLIC_TABLES

if TYPE_CHECKING:
    from sensemill.flows.run import Run


class Summary(BaseModel):
    command: str
    store: str
    release: int | None
    """The newest release after the run."""
    published: bool
    dry_run: bool
    stages: list[StageReport]
    rows: dict[str, int]
    results: dict[str, Any]
    next_steps: list[str]

    def as_json(self) -> dict[str, Any]:
        document = self.model_dump(mode="json")
        return {**document.pop("results"), **document}

    def as_text(self) -> str:
        if self.dry_run:
            plan = [f"  {s.name:<10} {'; '.join(s.reasons) or 'up to date'}" for s in self.stages]
            return "\n".join([f"Dry run on {self.store}; nothing was written.", *plan, *self._notes()])
        if self.published:
            lines = [f"Published release {self.release} in {self.store}"]
        elif self.release:
            lines = [f"Nothing changed; release {self.release} in {self.store} is current."]
        else:
            lines = [f"Nothing to publish in {self.store}."]
        for stage in self.stages:
            if stage.reasons:
                rows = ", ".join(f"{n:,} {table}" for table, n in stage.rows.items() if table != "rejects")
                lines.append(f"  {stage.name:<10} {stage.seconds:7.1f} s  {rows}".rstrip())
        if self.published:
            lines.append(f"  {'rejects':<10} {self.rows['rejects']:>7,}")
        plain = {k: v for k, v in self.results.items() if not isinstance(v, dict | list)}
        lines += [f"  {k}: {v:.3f}" if isinstance(v, float) else f"  {k}: {v}" for k, v in plain.items()]
        lines += self._notes()
        return "\n".join(lines + ["Next:"] * bool(self.next_steps) + [f"  {s}" for s in self.next_steps])

    def _notes(self) -> list[str]:
        return [f"Note ({stage.name}): {note}" for stage in self.stages for note in stage.notes]


def row_counts(manifest: Manifest) -> dict[str, int]:
    return {name: manifest.rows(table) for name, table in PUBLIC_TABLES.items()}


def summarise(run: "Run", published: bool) -> Summary:
    manifest = run.draft.manifest if published else run.draft.base
    rows = row_counts(manifest)
    steps = _next_steps(rows, run.command) if published and not run.results.get("report") else []
    return Summary(
        command=run.command,
        store=run.settings.store,
        release=manifest.number or None,
        published=published,
        dry_run=run.dry,
        stages=run.reports,
        rows=rows,
        results=run.results,
        next_steps=[f"sensemill {step} --store {shlex.quote(run.settings.store)}" for step in steps],
    )


def _next_steps(rows: dict[str, int], command: str) -> list[str]:
    candidates = {
        "export rejects --out rejects.jsonl": rows["rejects"] and command in ("run", "wiki", "rulings"),
        "train": rows["examples"] and command == "wiki",
        "rulings SRC": not rows["rulings"],
        "tag": rows["rulings"] and (command == "train" or (command == "rulings" and rows["sense_tags"])),
        "embed": rows["embeddings"] < rows["passages"],
        "serve": rows["rulings"],
        "export sense_tags --out tags.parquet": rows["sense_tags"],
        "wiki SRC": not rows["senses"],
    }
    return [step for step, applies in candidates.items() if applies][:3]
