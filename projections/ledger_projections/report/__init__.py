"""The static site. It is a function of one commit and its history, down to the byte."""
