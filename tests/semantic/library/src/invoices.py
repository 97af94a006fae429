def invoice_total(items, vat):
    """Sum the prices on an invoice and add sales tax."""
    return sum(item.price for item in items) * (1 + vat)
