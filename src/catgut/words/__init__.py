"""What words mean: vectors, count spaces, taxonomies, density matrices and the English pack."""
