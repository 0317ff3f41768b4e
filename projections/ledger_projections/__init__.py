"""What the events mean: pure folds, statistics and renderers. No git, files, clock or environment."""
