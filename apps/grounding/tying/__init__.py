"""Tie each value of a claim to the row, column, day and subject that its evidence gives it."""
