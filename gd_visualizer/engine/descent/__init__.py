"""One step of gradient descent: the optimizers, schedules and batches."""
