"""The pages about leagues."""
