"""`memtend check`: the health checks and their repairs, and the registry of every Check."""
