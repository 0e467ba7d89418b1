"""The verifiers that come with srcaudit. Their protocol is `srcaudit.pipeline.verification.protocol`."""
