"""What the console works out about skills and traffic. No Django and no network."""
