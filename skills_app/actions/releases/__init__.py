"""What assistants are served: importing, publishing, trials, rollbacks and withdrawals."""
