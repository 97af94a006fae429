"""The coupons that customers can redeem."""

from dataclasses import dataclass
from datetime import date


@dataclass
class Coupon:
    code: str
    percent: int
    expires: date


COUPONS = {"SPRING": Coupon("SPRING", 10, date(2030, 5, 31))}


def find_coupon(code, today):
    coupon = COUPONS.get(code.upper())
    return coupon if coupon and today < coupon.expires else None
