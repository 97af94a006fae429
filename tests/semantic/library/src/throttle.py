class TokenBucket:
    """Rate limiter: rejects a client's requests once its quota per second is exceeded."""

    def admit(self, client):
        self.tokens[client] -= 1
        return self.tokens[client] >= 0
