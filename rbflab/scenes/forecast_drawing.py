"""What the forecasting scenes share: their looks, the shade past the horizon, their read-outs."""

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from rbflab.display import style

TRUE_ORBIT = style.like(style.TRUTH, marker="o", markersize=4, linewidth=1.2)
FORECAST = style.like(style.FIT, linewidth=1.8)
PAST_HORIZON = style.like(style.BAND, color=style.PALE, alpha=0.45)


def shade_past(ax: Axes, horizon: int, steps: int) -> None:
    """Shade the steps after the horizon. This is `axvspan` without its slow update of limits."""
    span = (horizon + 0.5, 0), steps - horizon, 1
    ax.add_artist(Rectangle(*span, transform=ax.get_xaxis_transform(), **PAST_HORIZON))


def horizon_text(horizon: int, steps: int) -> str:
    """A forecast that is still good at its last step gives only a bound."""
    return str(horizon) if horizon < steps else f"{steps} or more"


def condition_text(condition: float) -> str:
    """Near the limit of float64, κ itself is round-off."""
    return f"{condition:.0e}" if condition < 1e15 else "1e+15 or more"
