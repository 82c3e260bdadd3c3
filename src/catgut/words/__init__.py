"""What words mean: vectors, count spaces, taxonomies, density matrices and the bundled English pack."""
