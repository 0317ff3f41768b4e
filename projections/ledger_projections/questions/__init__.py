"""Questions, their forecasts, and the scores of those who made them."""
