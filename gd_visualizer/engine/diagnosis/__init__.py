"""How a run went, why, and which change of settings would mend it."""
