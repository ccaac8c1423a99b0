"""How α, β, the optimizer and the iteration count are chosen when they are left automatic."""
