"""What each agent loads when it starts in a folder: which files, in what order, and how much."""
