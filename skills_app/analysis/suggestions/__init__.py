"""Better wording for one skill: drawn from its failing cases, and tested on others."""
