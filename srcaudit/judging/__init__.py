"""Live judges, rubrics and probes."""
