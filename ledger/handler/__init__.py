"""Carries any command from the branch's tip to a durable commit, here and on a remote."""
