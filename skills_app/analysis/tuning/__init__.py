"""Choosing router settings by how they do on the cases."""
