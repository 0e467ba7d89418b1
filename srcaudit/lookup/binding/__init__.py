"""Whether the source gives a mention to the subject and label that the output gives it."""
