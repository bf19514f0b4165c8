"""The frequency chart. matplotlib is needed only here."""

import importlib.util
import io
from collections.abc import Mapping

FORMATS = ("png", "svg", "pdf", "jpg", "jpeg")


def require(file_format: str) -> None:
    """Raise ValueError if the chart cannot be drawn, so that this is known before counting."""
    if file_format not in FORMATS:
        raise ValueError(f"the name of the plot must end in one of: .{', .'.join(FORMATS)}")
    if importlib.util.find_spec("matplotlib") is None:
        raise ValueError(
            '--plot needs matplotlib. In pokerlab\'s folder, run: python -m pip install ".[plot]"'
        )


def chart(title: str, series: Mapping[str, Mapping[str, float]], file_format: str) -> bytes:
    """Draw each series of {hand type: count} as bars on a log scale."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 5.5), layout="constrained")
    axes = figure.subplots()
    values = [value for counts in series.values() for value in counts.values() if value]
    floor, height = min(values) / 3, 0.8 / len(series)
    for number, (label, counts) in enumerate(series.items()):
        rows = [row + (number + 0.5) * height - 0.4 for row in range(len(counts))]
        # A log scale has no zero: draw a zero count at the left edge, labelled 0.
        lengths = [max(value, floor) for value in counts.values()]
        labels = [f"{v:,.0f}" if v >= 10 else f"{v:.2g}" for v in counts.values()]
        axes.bar_label(axes.barh(rows, lengths, height, label=label), labels, padding=3)
        axes.set_yticks(range(len(counts)), list(counts))
    axes.set(title=title, xscale="log", xlabel="Hands (log scale)", xlim=(floor, max(values) * 6))
    axes.invert_yaxis()
    if len(series) > 1:
        axes.legend(loc="upper right")
    picture = io.BytesIO()
    figure.savefig(picture, format=file_format, dpi=120)
    return picture.getvalue()
