"""What a Layout is, and the parts and helpers that layouts are made of."""
