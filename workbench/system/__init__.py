"""What differs between computers: folders, child processes, the log and last-resort messages."""
