"""What the evidence does to an allegation, and the verdict."""
