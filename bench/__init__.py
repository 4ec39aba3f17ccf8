"""Times rulespace beside its peers. Run it with `just bench`."""
