"""The calibration plot, as a small SVG."""

from collections.abc import Sequence

SIDE, MARGIN = 300, 50


def calibration_svg(bins: Sequence[tuple[float, float, int]]) -> str:
    def x(value: float) -> str:
        return f"{MARGIN + SIDE * value:.0f}"

    def y(value: float) -> str:
        return f"{MARGIN / 2 + SIDE * (1 - value):.0f}"

    most, size = max(count for _, _, count in bins), SIDE + 1.5 * MARGIN
    ticks = [at / 5 for at in range(6)]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size:.0f}" height="{size:.0f}" font-family="sans-serif" '
        'font-size="12" text-anchor="middle">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<rect x="{x(0)}" y="{y(1)}" width="{SIDE}" height="{SIDE}" fill="none" stroke="#888"/>',
        f'<path d="M{x(0)} {y(0)}L{x(1)} {y(1)}" stroke="#888" stroke-dasharray="4"/>',
        *(f'<text x="{x(tick)}" y="{y(-0.06)}">{tick:.1f}</text>' for tick in ticks),
        *(f'<text x="{x(-0.05)}" y="{y(tick - 0.012)}">{tick:.1f}</text>' for tick in ticks),
        f'<text x="{x(0.5)}" y="{y(-0.13)}">confidence (a circle\'s area shows its number of replies)</text>',
        f'<text transform="translate({x(-0.12)} {y(0.5)}) rotate(-90)">share with code from every gold file</text>',
        *(
            f'<circle cx="{x(said)}" cy="{y(right)}" r="{max(2, 14 * (count / most) ** 0.5):.1f}" '
            'fill="#2563eb" opacity=".7"/>'
            for said, right, count in bins
        ),
        "</svg>\n",
    ]
    return "\n".join(parts)
