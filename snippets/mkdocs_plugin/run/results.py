"""What a run is given, and what it leaves behind. It holds no page and no language."""

from dataclasses import dataclass, field
from pathlib import Path

from snippets.mkdocs_plugin.outputs.output import Output

Frames = tuple[tuple[int | str, int], ...]  # calls, each a block or file and a line


@dataclass(frozen=True)
class Settings:
    """What is the same for every run of a site."""

    root: Path
    setup: str
    timeout: float = 60


@dataclass(frozen=True)
class Unprintable:
    """Stands for a variable that cannot be an inline value."""

    description: str


@dataclass(frozen=True)
class Step:
    """One block's outputs, the variables that it changed, and its checks."""

    outputs: list[Output]
    variables: dict[str, object]
    checks: frozenset[tuple[int | str, int]]  # the block or file, and line, of each
    last_value: str  # its kind of output, which a script must print


@dataclass(frozen=True)
class Failure:
    """Why the block after the last finished one did not finish."""

    cause: str
    line: int | None = None
    frames: Frames = ()  # deeper calls


@dataclass
class Result:
    """A whole run, with a digest of each file that it read, and those that it wrote."""

    steps: list[Step] = field(default_factory=list)
    failure: Failure | None = None
    reads: dict[str, str] = field(default_factory=dict)
    writes: set[str] = field(default_factory=set)
    starts_programs: bool = False
    cpu_seconds: float = 0.0


def step_file(folder: Path, index: int) -> Path:
    """Where a block's Step or Failure is saved."""
    return folder / f"step-{index}.pickle"
