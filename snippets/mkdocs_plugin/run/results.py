"""What running a page's code leaves behind. It holds no page and no language."""

from dataclasses import dataclass, field

from snippets.mkdocs_plugin.outputs.output import Output


@dataclass(frozen=True)
class Unprintable:
    """Stands for a variable that cannot be an inline value."""

    description: str


@dataclass(frozen=True)
class Step:
    """One block's outputs, and the variables that it changed."""

    outputs: list[Output]
    variables: dict[str, object] = field(default_factory=dict)
    ends_in_value: bool = False  # which a script must print, unlike a notebook


@dataclass(frozen=True)
class Failure:
    """Why the block after the last finished one did not finish."""

    cause: str
    line: int | None = None
    frames: tuple[tuple[int | str, int], ...] = ()  # deeper calls: block or file, line


@dataclass
class Result:
    """A whole run, with a digest of each project file that it read."""

    steps: list[Step] = field(default_factory=list)
    failure: Failure | None = None
    reads: dict[str, str] = field(default_factory=dict)
    cpu_seconds: float = 0.0
