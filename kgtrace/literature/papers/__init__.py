"""Papers, from files and from NCBI."""
