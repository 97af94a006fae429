"""What an order costs."""

from .coupons import find_coupon

TAX_RATE = 0.2


def apply_discount(total, code, today):
    """Takes the coupon's percentage off the total."""
    coupon = find_coupon(code, today)
    if coupon is None:
        return total
    return total * (100 - coupon.percent) / 100


def add_tax(total):
    return round(total * (1 + TAX_RATE), 2)
