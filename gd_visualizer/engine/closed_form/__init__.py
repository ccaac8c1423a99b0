"""Any iterate of full-batch descent by a formula, without taking the steps."""
