"""The git hook scripts and their installer."""
