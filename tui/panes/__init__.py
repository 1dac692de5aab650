"""The parts of the browser's screen."""
