"""Chat models and embedders, behind the core's protocols."""
