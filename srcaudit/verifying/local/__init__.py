"""A verifier that runs an entailment model on this machine."""
