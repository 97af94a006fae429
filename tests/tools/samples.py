"""Projects and checks that the tests of the tools share."""

import re

SHOP = {
    "shop/pricing.py": '''"""Prices."""

from shop.coupons import find_coupon

VAT_RATE = 0.2


def apply_discount(total, code):
    """Takes a coupon's discount off the total."""
    coupon = find_coupon(code)
    return total - total * coupon.percent / 100


def add_vat(total):
    """Adds value added tax."""
    return total * (1 + VAT_RATE)
''',
    "shop/coupons.py": '''"""Coupons."""


class Coupon:
    def __init__(self, code, percent):
        self.code = code
        self.percent = percent

    def is_expired(self, today):
        return today > self.last_day


def find_coupon(code):
    """Looks a coupon up by its code."""
    return Coupon(code, 10)
''',
    "shop/checkout.py": """from shop.pricing import add_vat, apply_discount
from shop.shipping import shipping_cost


def checkout(cart, code):
    total = apply_discount(sum(cart), code)
    return add_vat(total) + shipping_cost(len(cart))
""",
    "shop/shipping.py": '''def shipping_cost(parcels):
    """The carrier charges for each parcel."""
    return 4 * parcels
''',
    "shop/mail.py": '''def send_receipt(address, body):
    """Mails the receipt to the customer."""
    print(address, body)
''',
    "tests/test_pricing.py": """from shop.pricing import apply_discount


def test_apply_discount():
    assert apply_discount(100, "TEN") == 90
""",
    "README.md": "# Shop\n\nA small shop.\n",
}


def functions(count, name="step", lines=3):
    """Python source of `count` functions that all differ."""
    body = "".join(f"    value = value * {{0}} + {line}\n" for line in range(lines))
    return "".join(f"def {name}_{at}(value):\n{body.format(at)}    return value\n\n\n" for at in range(count))


def spans(reply):
    return [(chunk["path"], chunk["start_line"], chunk["end_line"]) for chunk in reply["chunks"]]


def lines_sent(*replies):
    return [(path, line) for reply in replies for path, start, end in spans(reply) for line in range(start, end + 1)]


def hits(*replies):
    return [(match["path"], match["line"]) for reply in replies for match in reply["matches"]]


def paths(reply):
    return [file["path"] for file in reply["files"]]


def code(reply):
    return "\n".join(chunk["text"] for chunk in reply["chunks"])


def all_pages(served, max_tokens=300, **arguments):
    """The reply to a call and every `more` after it. Each page is within its cap, and there is a last one."""
    pages = [served.retrieve(max_tokens=max_tokens, budget_tokens=60_000, **arguments)]
    while pages[-1]["has_more"]:
        assert pages[-1]["status"] != "budget_exhausted"
        pages.append(served.retrieve(session_id=pages[0]["session_id"], more=True, max_tokens=max_tokens))
    assert max(served.count(page["text"]) for page in pages) <= max_tokens
    return pages


def is_cut_from(line, shown):
    """Whether `shown` is a part of the line, with the right count of what was cut on each side."""
    parts = re.fullmatch(r"(?:\[([\d,]+) characters cut\]…)?(.*?)(?:…\[([\d,]+) characters cut\])?", shown, re.S)
    before, after = (int((count or "0").replace(",", "")) for count in (parts[1], parts[3]))
    return line[before : len(line) - after] == parts[2]
