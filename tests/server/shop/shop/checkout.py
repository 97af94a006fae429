"""Turns a basket into an amount to charge."""

from .pricing import add_tax, apply_discount


def charge_for(basket, code, today):
    total = sum(price * quantity for price, quantity in basket)
    return add_tax(apply_discount(total, code, today))
