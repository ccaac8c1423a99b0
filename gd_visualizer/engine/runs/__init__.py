"""A whole run of descent, from its settings to θ at any iteration."""
