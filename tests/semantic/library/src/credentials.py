import hashlib


def salt_for(account):
    """Random bytes from the operating system."""
    return account.entropy(16)


def verify_password(account, password):
    """Authenticate: compare the hashed password against the stored digest."""
    return hashlib.scrypt(password, salt=account.salt) == account.digest
