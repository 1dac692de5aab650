"""The parts of a Layout. Each has a default, which suits a plain folder of markdown."""
