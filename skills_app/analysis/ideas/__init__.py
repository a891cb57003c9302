"""Cases that a skill lacks, offered for a person to accept."""
