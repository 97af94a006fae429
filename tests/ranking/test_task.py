import pytest

from homein.ranking.task.frames import Place
from homein.ranking.task.parsing import Zone, read_task

TRACES = {
    "python": (
        'Traceback (most recent call last):\n  File "/srv/app/main.py", line 3, in run\n    go()\n'
        '  File "C:\\srv\\app\\cart.py", line 9, in total\n    1 / 0\nZeroDivisionError: division by zero',
        Place("C:/srv/app/cart.py", 9, "total", 0),
    ),
    "javascript": (
        "TypeError: x is undefined\n    at Cart.total (/srv/app/cart.js:9:14)\n    at run (/srv/app/main.js:3:1)",
        Place("/srv/app/cart.js", 9, "total", 0),
    ),
    "java": (
        "java.lang.NullPointerException\n\tat com.shop.Cart.total(Cart.java:9)\n\tat com.shop.Main.run(Main.java:3)",
        Place("com/shop/Cart.java", 9, "total", 0),
    ),
    "go": (
        "shop.(*Cart).Total(0x0)\n\t/srv/shop/cart.go:9 +0x1d\nmain.main()\n\t/srv/main.go:3 +0x2",
        Place("/srv/shop/cart.go", 9, "Total", 0),
    ),
    "rust": (
        "stack backtrace:\n   0: shop::cart::total\n             at ./src/cart.rs:9:5",
        Place("./src/cart.rs", 9, "total", 0),
    ),
}


@pytest.mark.parametrize(("trace", "innermost"), TRACES.values(), ids=TRACES)
def test_the_innermost_frame_of_a_trace_comes_first(trace, innermost):
    assert read_task(f"The cart crashes\n\n{trace}").places[0] == innermost


def test_an_issue_is_split_into_zones():
    issue = (
        "Totals are off\n<!-- Please search first -->\n### Steps\nThe `total` is one short.\n```\ncart.total()\n```\n"
        '  File "cart.py", line 9, in total\n    return sum(rows)\nValueError: no rows\nnumpy: 2.1.0'
    )
    assert [zone for zone, _ in read_task(issue).lines] == [
        *(Zone.TITLE, Zone.NOISE, Zone.PROSE, Zone.CODE, Zone.TRACE, Zone.TRACE, Zone.MESSAGE, Zone.NOISE)
    ]


def test_a_link_to_source_names_a_file_and_a_line():
    assert Place("src/cart.py", 12) in read_task("See https://example.com/a/b/blob/main/src/cart.py#L12").places


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("Cart.total", "Cart.total"),
        ("`std::vector`", "std::vector"),
        ("find total_due()", "total_due"),
        ("where is logging", ""),
        ("cart total", ""),
    ],
)
def test_a_task_may_be_one_name(text, symbol):
    assert read_task(text).symbol == symbol
