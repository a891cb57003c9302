"""Records as pages show them: their words, and the geometry of their charts."""
