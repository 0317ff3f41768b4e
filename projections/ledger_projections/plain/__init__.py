"""The parts that a subject gets unless it has its own."""
