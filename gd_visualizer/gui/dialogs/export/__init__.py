"""One dialog for everything that leaves the window: models, equations and figures."""
