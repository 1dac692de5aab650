"""Finding memory that is wrong or said twice."""
