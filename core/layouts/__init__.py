"""Each agent's conventions. Only this package may ask which layout a store has."""
