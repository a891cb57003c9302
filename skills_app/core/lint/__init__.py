"""Faults in a catalogue that can be found without running it."""
