"""A package for each agent or format. Only this one may ask which agent a store has."""
