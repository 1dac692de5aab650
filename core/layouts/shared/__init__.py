"""The parts that several layouts are built from."""
