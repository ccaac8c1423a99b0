"""Fitting from end to end: the fitted model, the estimator, reports and exports."""
