"""The `fairness` analysis: is this tournament fair."""
