"""Every method written out plainly, from `torch.optim`'s documentation, sharing no engine code."""

import math

import numpy as np

SHARES = {
    "constant": lambda k, n: 1,
    "step": lambda k, n: 0.5 ** (10 * k // n),
    "inverse-time": lambda k, n: n / (n + 20 * k),
    "cosine": lambda k, n: math.cos(math.pi * k / n / 2) ** 2,
}


def plain_path(Z, y, settings, updates=None):
    """θ at every iteration, for the design matrix Z and settings with nothing automatic.

    Each update's θ, rows, gradient and momentum's part are added to the list `updates`.
    """
    name, beta, size = settings.optimizer, settings.momentum, settings.batch_size or len(y)
    theta = np.array(settings.initial or np.zeros(Z.shape[1]))
    is_weight = np.arange(len(theta)) > 0
    path, first, second, t, base = [theta], 0, 0, 0, settings.alpha
    for k in range(settings.iterations):
        base = dict(settings.alpha_changes).get(k, base)
        alpha = base * SHARES[settings.schedule](k, settings.iterations)
        order = np.random.default_rng([settings.shuffle_seed, k]).permutation(len(y))
        for start in range(0, len(y), size):
            rows, t = order[start : start + size], t + 1
            g = Z[rows].T @ (Z[rows] @ theta - y[rows]) / len(rows)
            g = g + settings.l2 * theta * is_weight
            if name == "gd":
                step = g
            elif name in ("momentum", "nesterov"):
                first = beta * first + g
                step = first if name == "momentum" else g + beta * first
            elif name == "adagrad":
                second = second + g**2
                step = g / (second**0.5 + 1e-10)
            elif name == "rmsprop":
                second = 0.99 * second + (1 - 0.99) * g**2
                step = g / (second**0.5 + 1e-8)
            else:
                b1, b2 = settings.beta1, settings.beta2
                first, second = first + (1 - b1) * (g - first), second + (1 - b2) * (g**2 - second)
                step = first / (1 - b1**t) / ((second / (1 - b2**t)) ** 0.5 + 1e-8)
            moved = theta - alpha * step
            if settings.l1:
                moved = np.sign(moved) * (abs(moved) - alpha * settings.l1 * is_weight).clip(0)
                first = (theta - moved) / alpha
            if updates is not None:
                updates.append((theta, rows, g, -alpha * (step - g)))
            theta = moved
        path.append(theta)
    return np.array(path)
