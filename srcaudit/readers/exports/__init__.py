"""A module per evaluation tool. `registry` lists them, and `tool` says what each provides."""
