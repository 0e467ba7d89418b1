"""Plug-ins for evaluation tools. Each module imports its tool, so import only the one that you use.

`scripts/check_integrations` runs the plug-ins inside Inspect 0.3.298, DeepEval 4.3.1, ragas 0.4.3 and MLflow 3.19.0,
with scripted judges. The promptfoo assertion is tested against its documented call. In ragas, `evaluate` keeps only the
number, in the column `srcaudit`, while `score` and `ascore` give a `reason` too. In Inspect, the score's
`metadata["verdict"]` holds the verdict.
"""
