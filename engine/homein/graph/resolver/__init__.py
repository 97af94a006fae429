"""What a name means at a place."""

from homein.graph.resolver.evaluation import Resolver

__all__ = ["Resolver"]
