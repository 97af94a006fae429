"""Parcel rates."""


def parcel_rate(grams, abroad):
    rate = 3 + grams // 500
    return rate * 2 if abroad else rate
